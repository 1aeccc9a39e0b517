"""`package.json`, and which folder of the workspace a package's name stands for."""

import re
from collections.abc import Container, Iterator

from msgspec import Struct

from archline.graph.paths import ancestors, is_within, join, parent
from archline.languages.protocol import View
from archline.languages.typescript.files import located
from archline.languages.typescript.manifests import best_key, matches, read_json, read_yaml, strings, table

MANIFEST = "package.json"
_DEPENDENCIES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_ENTRIES = ("source", "types", "typings", "main", "module", "svelte", "browser")
_BY_PATH = re.compile(r"(?:file|link|portal):(.*)|(?:workspace:)?(\.\.?/.*)")
_BY_ALIAS = re.compile(r"workspace:(@?[^@]+)@.*")
_ONE_MAJOR = re.compile(r"[~^=v]?(\d+)(?:\.[\w.+-]*)?")

# Each subpath's targets in the order written, with the conditions that lead to them. None bars the way.
Routes = dict[str, tuple[tuple[tuple[str, ...], str | None], ...]]


class Package(Struct, frozen=True):
    name: str = ""
    version: str = ""
    is_module: bool = False
    entries: tuple[str, ...] = ()
    exports: Routes = {}
    imports: Routes = {}
    typed_paths: Routes = {}  # From `typesVersions`.
    dependencies: dict[str, str] = {}
    workspaces: tuple[str, ...] = ()
    tsconfig: tuple[str, ...] = ()


def load(view: View, folder: str) -> Package:
    content = read_json(view, join(folder, MANIFEST))
    exports, workspaces = content.get("exports"), content.get("workspaces")
    if exports is not None and not any(key.startswith(".") for key in table(exports)):
        exports = {".": exports}
    versions = table(content.get("typesVersions"))
    current = (paths for compilers, paths in versions.items() if "<" not in compilers)
    return Package(
        name="".join(strings(content.get("name"))),
        version="".join(strings(content.get("version"))),
        is_module=content.get("type") == "module",
        entries=tuple(entry for field in _ENTRIES for entry in strings(content.get(field))),
        exports=_routes(exports),
        imports=_routes(content.get("imports")),
        typed_paths=_routes(next(current, None)),
        dependencies={
            name: str(wanted) for field in _DEPENDENCIES for name, wanted in table(content.get(field)).items()
        },
        workspaces=strings(table(workspaces).get("packages", workspaces)),
        tsconfig=strings(content.get("tsconfig")),
    )


def _routes(written: object) -> Routes:
    routes = {}
    for key, value in table(written).items():
        star = "*" if key.endswith("/") else ""  # The old way to export a folder.
        routes[key + star] = tuple((way, target and target + star) for way, target in _leaves(value, ()))
    return routes


def _leaves(value: object, way: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str | None]]:
    if isinstance(value, dict):
        for condition, inner in value.items():
            yield from _leaves(inner, way if condition == "default" else (*way, condition))
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, way)
    else:
        yield way, value if isinstance(value, str) else None


def targets(routes: Routes, subpath: str, conditions: Container[str] | None) -> list[str]:
    """Where a subpath may lead under these conditions, or with None, under any."""
    found = []
    if match := best_key(routes, subpath):
        for way, target in routes[match[0]]:
            if conditions is None or all(condition in conditions for condition in way):
                if target is not None:
                    found.append(target.replace("*", match[1]))
                elif conditions is not None:
                    break
    return found


def split(specifier: str) -> tuple[str, str]:
    """A package's name, and the rest as `exports` would spell it."""
    parts = specifier.split("/")
    size = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:size]), "/".join([".", *parts[size:]])


def enclosing(view: View, folder: str) -> tuple[str, ...]:
    """The folders with a `package.json`, from this one up."""
    return tuple(each for each in (folder, *ancestors(folder)) if view.is_file(join(each, MANIFEST)))


def requirement(view: View, folder: str, name: str) -> tuple[str, str] | None:
    """The nearest package that depends on this name, and the version that it asks for."""
    for home in view.memo(enclosing, folder):
        if (wanted := view.memo(load, home).dependencies.get(name)) is not None:
            return home, wanted
    return None


def installation_folders(view: View, folder: str, name: str) -> list[str]:
    """Where Node looks for a package, nearest first, with links followed."""
    places = (located(view, above, f"node_modules/{name}") for above in (folder, *ancestors(folder)))
    return [place if (real := view.installed(place)) is None else real for place in places if place]


def find(view: View, folder: str, name: str) -> str | None:
    """The folder in the workspace that a package manager would link under this name, if there is one."""
    for home in view.memo(enclosing, folder)[:1]:
        if (own := view.memo(load, home)).name == name and own.exports:
            return home
    asker, wanted = requirement(view, folder, name) or ("", "*")
    if by_path := _BY_PATH.fullmatch(wanted):
        place = located(view, asker, by_path[1] or by_path[2] or ".")
        return view.real(place) if place is not None and view.is_folder(place) else None
    if by_alias := _BY_ALIAS.fullmatch(wanted):
        name = by_alias[1]
    namesakes = view.memo(_namesakes, name)
    for top in (folder, *ancestors(folder)) if namesakes else ():
        for home in namesakes:
            if _is_member(view, top, home) and _satisfies(view.memo(load, home).version, wanted):
                return home
    if wanted.startswith("workspace:") and len(namesakes) == 1:
        return namesakes[0]  # The list of workspaces lies above the folder that was opened.
    return next(filter(view.is_folder, installation_folders(view, folder, name)), None)  # Linked by hand.


def _namesakes(view: View, name: str) -> list[str]:
    return view.memo(_by_name).get(name, [])


def _by_name(view: View) -> dict[str, list[str]]:
    homes: dict[str, list[str]] = {}
    for manifest in view.named(MANIFEST):
        if name := view.memo(load, parent(manifest)).name:
            homes.setdefault(name, []).append(parent(manifest))
    return homes


def _is_member(view: View, top: str, home: str) -> bool:
    patterns = view.memo(_workspaces, top)
    if not patterns or not is_within(home, top):
        return False
    verdicts = [is_wanted for pattern, is_wanted in patterns if matches(pattern, home)]
    return home == top or (bool(verdicts) and all(verdicts))


def _workspaces(view: View, top: str) -> list[tuple[str, bool]]:
    """The patterns of the packages that are linked below a folder, and whether each adds or removes."""
    written = view.memo(load, top).workspaces if view.is_file(join(top, MANIFEST)) else ()
    if view.is_file(path := join(top, "pnpm-workspace.yaml")):
        written += strings(read_yaml(view, path).get("packages"))
    if view.is_file(path := join(top, "lerna.json")) and not written:
        written += strings(read_json(view, path).get("packages", "packages/*"))
    places = ((located(view, top, each.removeprefix("!")), not each.startswith("!")) for each in written)
    return [(place, is_wanted) for place, is_wanted in places if place is not None]


def _satisfies(version: str, wanted: str) -> bool:
    """False where the registry's copy is plainly meant: under an alias, or of another major version."""
    asked, held = _ONE_MAJOR.fullmatch(wanted), _ONE_MAJOR.fullmatch(version)
    return asked[1] == held[1] if asked and held else not wanted.startswith(("npm:", "git", "http"))
