"""What a module will be called in a new place, and whether it can go there."""

from collections.abc import Iterable, Mapping

from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.python import resolution
from archline.languages.python.rewriting.reading.module_locations import Locator, Referent, location_of
from archline.languages.python.rewriting.reading.scopes import names_in
from archline.languages.python.rewriting.repointing.relative_or_absolute import is_identifier
from archline.languages.python.rewriting.repointing.relocation import Relocation
from archline.languages.python.roles_and_suffixes import LANGUAGE
from archline.languages.python.source_roots import import_root, is_certain_root, is_package
from archline.languages.rewriting import Refusal, Sources


def new_package_markers(sources: Sources, new_paths: Iterable[str]) -> list[str]:
    """The `__init__.py` files for the new folders above these paths, where regular packages are around."""
    view, paths = sources.view, set(new_paths)
    markers: set[str] = set()
    for folder in sorted({folder for path in paths for folder in ancestors(path)}):
        above, marker = parent(folder), join(folder, "__init__.py")
        if not folder or view.is_folder(folder) or marker in paths or is_certain_root(view, folder):
            continue
        is_inside = is_package(view, above) or join(above, "__init__.py") in markers
        if is_inside or any(is_package(view, join(above, child)) for child in view.children(above)):
            markers.add(marker)
    return sorted(markers)


def new_module_name(locator: Locator, old: str, new: str, files: Mapping[str, str]) -> str:
    """The absolute name of the location `new`, for the users of the one at `old`."""
    view, codebase = locator.view, locator.sources.codebase
    root, old_root = view.memo(import_root, parent(new)), locator.root_of(old)
    if root is None or locator.file_at(new):
        return locator.name_of(new)
    # A plain folder is a root for the scripts in it, and a package for the code outside.
    users = (files.get(user, user) for user in codebase.importers.get(locator.file_at(old) or "", ()))
    becomes_package = bool(new_package_markers(locator.sources, [join(root, "_")]))
    if becomes_package or not all(is_within(user, root) for user in users):
        roots = (root, *ancestors(root))
        root = next(each for each in roots if each == old_root or is_certain_root(view, each))
    return new[len(root) :].strip("/").replace("/", ".")


def check_destination(relocation: Relocation, old: str) -> None:
    """Refuse a new name under which the module would not be found, or would hide something else."""
    locator, new = relocation.locator, relocation.modules[old]
    old_parts, parts = locator.name_of(old).split("."), relocation.name_after(new).split(".")
    if parts == old_parts:
        return
    is_imported = len(old_parts) > 1 or locator.sources.codebase.importers.get(locator.file_at(old) or "")
    for part in parts if is_imported and all(map(is_identifier, old_parts)) else ():
        if not is_identifier(part):
            raise Refusal(
                f"`{part}` is not a Python identifier, so `{'.'.join(parts)}` could not be imported."
            )
    if parts[0] != old_parts[0]:
        _check_top_level(locator, parts[0])
    for location in (new, *ancestors(new))[: len(parts)]:
        _check_place(relocation, location, old, is_package=location != new)


def _check_top_level(locator: Locator, name: str) -> None:
    if resolution.is_standard(name):
        raise Refusal(f"`{name}` is also a module of the standard library, and one would hide the other.")
    for path, links in locator.sources.codebase.links.items():
        for link in links if path.endswith(LANGUAGE.suffixes) else ():
            is_outside = not link.target and not link.unresolved and link.module.partition(".")[0] == name
            if is_outside and locator.module(path, link.module) is None:
                raise Refusal(
                    f"{path} imports an installed `{name}`, which a module of that name would hide."
                )


def _check_place(relocation: Relocation, location: str, old: str, is_package: bool) -> None:
    """`location` is the module's new one, or that of a package above it."""
    locator, name = relocation.locator, basename(location)
    occupant = locator.file_at(location)
    if occupant and occupant not in relocation.files:
        if is_package and location_of(occupant) == parent(occupant):
            return
        raise Refusal(f"{occupant} already has the module name `{locator.name_of(location)}`.")
    if locator.view.is_folder(location) and not occupant:
        if is_package or join(location, "__init__.py") in relocation.files.values():
            return
        if not is_within(old, location) and not locator.view.is_folder(old):
            raise Refusal(f"The folder {location} already has the module name `{locator.name_of(location)}`.")
    package = locator.parsed(parent(location))
    if package is None or name not in package.text or occupant:
        return
    # Loading a submodule sets it as a variable of its package.
    names = names_in(package)
    meanings = locator.bound(package.path, names.module.bindings.get(name, []))
    is_read = any(use.name == name and use.owner is names.module for use in names.uses)
    is_starred = any(
        locator.has(source, name) and locator.star_gives(source, name)
        for _, source in locator.stars_in(package)
    )
    if (meanings or is_read or is_starred) and meanings != {Referent(old)}:
        raise Refusal(f"{package.path} already uses the name `{name}`, which the module would take over.")
