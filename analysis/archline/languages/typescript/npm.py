"""Reads the packages of npm, pnpm, Yarn and Lerna workspaces as the modules of a build."""

from collections.abc import Iterable, Mapping

from archline.graph.build_modules import BuildModule, Exports
from archline.graph.paths import ancestors, basename, join, parent
from archline.languages.protocol import PathTest, View
from archline.languages.typescript import build_outputs, packages, tsconfig
from archline.languages.typescript.file_lookup import workspace_path
from archline.languages.typescript.manifests import best_key
from archline.languages.typescript.packages import MANIFEST
from archline.languages.typescript.resolution import ImportingFile, resolve_specifier


def read_modules(view: View, is_fixture: PathTest) -> tuple[BuildModule, ...]:
    tops = {folder: _top_of(view, folder, is_fixture) for folder in map(parent, view.named(MANIFEST))}
    members = {folder: top for folder, top in tops.items() if top is not None}
    foreign: dict[str, list[str]] = {}
    for folder in sorted(tops.keys() - members.keys()):
        holder = next((above for above in ancestors(folder) if above in members), None)
        # A manifest that only sets `type`, or an entry, makes no project of its folder.
        if holder is not None and (view.memo(packages.load, folder).dependencies or is_fixture(f"{folder}/")):
            foreign.setdefault(holder, []).append(folder)
    by_name = {(top, view.memo(packages.load, folder).name): folder for folder, top in members.items()}
    return tuple(_module(view, folder, members, by_name, foreign.get(folder, ())) for folder in members)


def _top_of(view: View, folder: str, is_fixture: PathTest) -> str | None:
    """The outermost folder that lists this package among its workspaces."""
    tops = (top for top in reversed((folder, *ancestors(folder))) if not is_fixture(join(top, MANIFEST)))
    return next((top for top in tops if packages.is_member(view, top, folder)), None)


def _module(
    view: View,
    folder: str,
    members: Mapping[str, str],
    by_name: Mapping[tuple[str, str], str],
    foreign_folders: Iterable[str],
) -> BuildModule:
    package, top = view.memo(packages.load, folder), members[folder]

    def declared_by(dependent: str, names: Iterable[str]) -> frozenset[str]:
        wanted = view.memo(packages.load, dependent).dependencies
        # Only a member's name, a path or an alias can lead to a member, and most names are none of these.
        local = (
            name for name in names if (top, name) in by_name or ":" in wanted[name] or "/" in wanted[name]
        )
        found = (packages.find(view, dependent, name) for name in local)
        return frozenset(each for each in found if each is not None and each in members) - {folder}

    def named_by(dependent: str) -> frozenset[str]:
        """With the members that it takes from a registry, which an alias may still lead to."""
        names = view.memo(packages.load, dependent).dependencies
        return declared_by(dependent, names) | {by_name[top, n] for n in names if (top, n) in by_name}

    dependencies = declared_by(folder, package.dependencies.keys() - package.dev_only)
    optional = declared_by(folder, package.optional)
    dev_dependencies = declared_by(folder, package.dev_only) - dependencies
    # Node looks in each `node_modules` above a file, so what the folders above declare is always there.
    # That a package manager hoists other packages is an accident, and gives nothing.
    holders = (above for above in (folder, *ancestors(folder)) if above in members)
    installed = frozenset[str]().union(*map(named_by, holders)) - {folder}
    # A package that is never published, or that requires no member at all, may leave it to its bundler.
    aliases = _aliases(view, folder) if package.is_private or dependencies <= optional else ()
    aliased_names = _aliased(aliases, (name for build, name in by_name if build == top)) if aliases else ()
    sources = join(folder, "src")
    return BuildModule(
        name=package.name or basename(folder) or "the root package",
        folder=folder,
        manifest=join(folder, MANIFEST),
        build=join(top, MANIFEST),
        dependencies=dependencies,
        optional_dependencies=optional,
        dev_dependencies=dev_dependencies,
        available=installed - dev_dependencies if _ships_sources(view, folder) else installed,
        aliased=frozenset(by_name[top, name] for name in aliased_names) - {folder},
        is_understood=package != packages.PackageJson(),
        foreign_folders=tuple(foreign_folders),
        # The root also holds whatever is in no member, such as scripts.
        product_folder=folder if folder != top else sources if view.is_folder(sources) else None,
        exports=view.memo(_exports, folder),
    )


def _aliases(view: View, folder: str) -> set[str]:
    """The keys of the compiler's `paths`, less any that catches every name."""
    configs = tsconfig.configs_for(view, join(folder, "src/index.ts"))
    return {key for path in configs for key in view.memo(tsconfig.load, path).paths} - {"*"}


def _aliased(aliases: Iterable[str], names: Iterable[str]) -> list[str]:
    return [name for name in names if best_key(aliases, name) or best_key(aliases, f"{name}/")]


def _exports(view: View, folder: str) -> Exports | None:
    package = view.memo(packages.load, folder)
    if not package.name or not (package.exports or package.entries):
        return None
    if not package.exports:
        return Exports((("*", True),))
    # Node prefers an exact subpath, and then the pattern with the longest start.
    subpaths = sorted(package.exports, key=lambda key: ("*" in key, -key.find("*"), -len(key)))
    specifiers = {
        package.name + key[1:]: any(target for _, target in package.exports[key]) for key in subpaths
    }
    given = [specifier for specifier, is_given in specifiers.items() if is_given]
    if any("*" in specifier for specifier in given):
        return Exports(tuple(specifiers.items()))
    found = (resolve_specifier(view, ImportingFile(folder, (), False), folder, each) for each in given)
    return Exports(
        tuple(specifiers.items()), frozenset(each.target for each in found if each and each.target)
    )


def _ships_sources(view: View, folder: str) -> bool:
    """Is the package published as it is written? Any other may bundle its `devDependencies`."""
    package = view.memo(packages.load, folder)
    entries = [*package.entries, *packages.targets(package.exports, ".", None)]
    places = [workspace_path(view, folder, entry) or "" for entry in entries]
    return (
        bool(package.version and places)
        and not package.is_private
        and all(
            place.endswith((".js", ".mjs", ".cjs", ".d.ts"))
            and view.is_file(place)
            and not build_outputs.is_output(folder, place)
            for place in places
        )
    )
