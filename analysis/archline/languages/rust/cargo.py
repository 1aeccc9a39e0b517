"""Reads the packages of Cargo workspaces as the modules of a build."""

from archline.graph.build_modules import BuildModule
from archline.graph.paths import ancestors, join, parent
from archline.languages.protocol import PathTest, View
from archline.languages.rust import cargo_toml
from archline.languages.rust.roles_and_suffixes import MANIFEST


def read_modules(view: View, is_fixture: PathTest) -> tuple[BuildModule, ...]:
    folders = [parent(path) for path in view.named(MANIFEST)]
    modules = []
    for top in folders:
        if view.memo(cargo_toml.workspace_of, top) == top and not is_fixture(join(top, MANIFEST)):
            members = frozenset(view.memo(cargo_toml.members_of, top))
            others = [folder for folder in folders if folder not in members]
            modules += [_module(view, top, folder, members, others) for folder in sorted(members)]
    return tuple(modules)


def _module(view: View, top: str, folder: str, members: frozenset[str], others: list[str]) -> BuildModule:
    package = view.memo(cargo_toml.package_at, folder)
    assert package is not None
    local = [(each.folder, each) for each in package.dependencies if each.folder is not None]
    local = [(place, each) for place, each in local if place in members and place != folder]
    needed = frozenset(place for place, each in local if each.section == cargo_toml.PRODUCT)
    shipped = [crate for crate in view.memo(cargo_toml.crates_at, folder) if crate.kind in ("lib", "bin")]
    return BuildModule(
        name=package.name,
        folder=folder,
        manifest=join(folder, MANIFEST),
        build=join(top, MANIFEST),
        dependencies=needed,
        dev_dependencies=frozenset(place for place, _ in local) - needed,
        available=needed,
        foreign_folders=tuple(other for other in others if folder in ancestors(other)),
        product_folder=parent(shipped[0].root) if shipped else None,
    )
