"""`tsconfig.json` and `jsconfig.json`: what they say, and which of them speaks for a file."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.protocol import View
from archline.languages.typescript import packages
from archline.languages.typescript.files import located, suffix_of
from archline.languages.typescript.manifests import Table, line_of, matches, read_json, strings, table

LONGEST_CHAIN = 30
_NAMES = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")  # Nx leaves only the last at its root.
_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs")
_OWN_FOLDER = "${configDir}"
_SHAPES: dict[str, tuple[type | tuple[type, ...], str]] = {
    "compilerOptions": (dict, "an object"),
    "paths": (dict, "an object"),
    "baseUrl": (str, "a string"),
    "extends": ((str, list), "a string or a list"),
    "references": (list, "a list"),
    "include": (list, "a list"),
}

# Each option's value, and the folder of the file that set it.
_Options = dict[str, tuple[Any, str]]


class Config(Struct, frozen=True):
    """A configuration with all that it extends. Every path in it is a workspace path."""

    base_url: str | None = None
    paths: dict[str, tuple[str, ...]] = {}
    root_dirs: tuple[str, ...] = ()
    variants: tuple[str, ...] = ("",)
    conditions: tuple[str, ...] = ()
    resolution: str = ""  # `moduleResolution` in lower case, as given or as `module` implies.
    source_folder: str | None = None
    output_folders: tuple[str, ...] = ()
    keeps_imports: bool = False
    decorator_metadata: bool = False
    allows_scripts: bool = False
    files: frozenset[str] = frozenset()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def reaches(self, folder: str) -> bool:
        """False if it can own no file there."""
        starts = (pattern.replace("?", "*").partition("*")[0] for pattern in (*self.include, *self.files))
        return any(f"{folder}/".startswith(start) or parent(start) == folder for start in starts)

    def owns(self, file: str) -> bool:
        if file in self.files:
            return True
        if suffix_of(file) in _SCRIPTS and not self.allows_scripts:
            return False
        return _covers(self.include, file) and not _covers(self.exclude, file)


DEFAULTS = Config()


def _covers(patterns: tuple[str, ...], file: str) -> bool:
    """A pattern that names a folder covers all below it."""
    return any(
        matches(pattern if pattern.endswith("*") else f"{pattern}/**", file)
        if "*" in pattern or "?" in pattern
        else is_within(file, pattern)
        for pattern in patterns
    )


def configs_for(view: View, file: str) -> tuple[str, ...]:
    """The nearest configuration or its project that includes the file, and those to fall back on."""
    claimants, nearest = view.memo(_candidates, parent(file))
    owner = next((path for path in claimants if view.memo(load, path).owns(file)), None)
    if owner is None:
        return nearest
    is_near = is_within(owner, parent(nearest[0])) or owner in view.memo(projects, nearest[0])
    return tuple(dict.fromkeys((owner, *nearest) if is_near else (*nearest, owner)))


def _candidates(view: View, folder: str) -> tuple[list[str], tuple[str, ...]]:
    """The configurations that may include a folder's files, in the order of their claims, and the nearest."""
    found = [path for above in (folder, *ancestors(folder)) for path in view.memo(_configs_in, above)]
    claimants = [each for path in found for each in view.memo(projects, path)]
    claimants = [each for each in claimants if view.memo(load, each).reaches(folder)]
    return claimants, _stand_ins(view, found[0]) if found else ()


def _configs_in(view: View, folder: str) -> tuple[str, ...]:
    found = tuple(path for name in _NAMES if view.text(path := join(folder, name)) is not None)
    return tuple(path for path in found if not path.endswith(_NAMES[-1])) or found


def _stand_ins(view: View, path: str) -> tuple[str, ...]:
    """For a file that nothing includes. A solution has no options, so its projects beside it serve too."""
    return (path, *[each for each in view.memo(projects, path)[:-1] if parent(each) == parent(path)])


def projects(view: View, path: str) -> tuple[str, ...]:
    """All that a configuration refers to, and last itself, since those have the first claim on a file."""
    found, seen = [path], {path}
    for project in found:
        for each in view.memo(_references, project):
            if each not in seen:
                seen.add(each)
                found.append(each)
            elif each == path:
                message = f'"references" go in a circle, back to {path}'
                view.complain(project, message, line_of(view, project, "references"))
    return (*found[1:], path)


def _references(view: View, path: str) -> tuple[str, ...]:
    listed = view.memo(_content, path).get("references")
    found = []
    for entry in listed if isinstance(listed, list) else ():
        for written in strings(table(entry).get("path")):
            if (place := located(view, parent(path), written)) is not None:
                target = view.real(place if place.endswith(".json") else join(place, _NAMES[0]))
                if view.text(target) is not None:
                    found.append(target)
    return tuple(found)


def _content(view: View, path: str) -> Table:
    content = read_json(view, path)
    for key, value in (*content.items(), *table(content.get("compilerOptions")).items()):
        if key in _SHAPES and value is not None and not isinstance(value, _SHAPES[key][0]):
            view.complain(path, f'"{key}" should be {_SHAPES[key][1]}', line_of(view, path, key))
    return content


def load(view: View, path: str) -> Config:
    options, folder = _inherited(view, (path,), {}), parent(path)

    def value(name: str) -> Any:
        return options.get(name, (None, ""))[0]

    def places(written: object, start: str) -> Iterator[str]:
        for each in strings(written):
            is_own = each.startswith(_OWN_FOLDER)
            place = located(
                view, folder if is_own else start, "." + each[len(_OWN_FOLDER) :] if is_own else each
            )
            if place is not None:
                yield place

    def option(*names: str) -> tuple[str, ...]:
        return tuple(place for name in names if name in options for place in places(*options[name]))

    base_url = next(iter(option("baseUrl")), None)
    paths, paths_folder = options.get("paths", (None, ""))
    paths_folder = paths_folder if base_url is None else base_url
    module = str(value("module")).lower()
    implied = "node16" if module.startswith("node") else "node" if module == "commonjs" else ""
    return Config(
        base_url=base_url,
        paths={key: tuple(places(targets, paths_folder)) for key, targets in table(paths).items()},
        root_dirs=option("rootDirs"),
        variants=strings(value("moduleSuffixes")) or ("",),
        conditions=strings(value("customConditions")),
        resolution=str(value("moduleResolution") or implied).lower(),
        source_folder=next(iter(option("rootDir")), None),
        output_folders=option("outDir", "declarationDir"),
        keeps_imports=bool(value("verbatimModuleSyntax") or value("preserveValueImports"))
        or value("importsNotUsedAsValues") in ("preserve", "error"),
        decorator_metadata=bool(value("emitDecoratorMetadata")),
        allows_scripts=bool(value("allowJs") or value("checkJs")) or basename(path).startswith("jsconfig"),
        files=frozenset(option("files")),
        include=option("include")
        if value("include") is not None or value("files") is not None
        else (folder,),
        exclude=option("exclude"),
    )


def _inherited(view: View, chain: tuple[str, ...], known: dict[str, _Options]) -> _Options:
    """The options of the last file in the chain, laid over those of its bases."""
    path = chain[-1]
    if path not in known:
        content = view.memo(_content, path)
        options: _Options = {}
        for written in strings(content.get("extends")):
            base = view.memo(_base, path, written)
            if base in chain:
                circle = " -> ".join((*chain[chain.index(base) :], base))
                view.complain(path, f'"extends" goes in a circle: {circle}', line_of(view, path, "extends"))
            elif len(chain) > LONGEST_CHAIN:
                view.complain(
                    path, f'"extends" goes over {LONGEST_CHAIN} files deep', line_of(view, path, "extends")
                )
            elif base:
                options |= _inherited(view, (*chain, base), known)
        own: Table = {key: content[key] for key in ("files", "include", "exclude") if key in content}
        own |= table(content.get("compilerOptions"))
        known[path] = options | {key: (value, parent(path)) for key, value in own.items()}
    return known[path]


def _base(view: View, path: str, written: str) -> str | None:
    """The file that `extends` names. It is no fault if that has yet to be installed or generated."""
    is_path = written.startswith(("./", "../", ".\\", "..\\", "/"))
    places = [located(view, parent(path), written)] if is_path else _in_packages(view, parent(path), written)
    for place in places:
        for file in (place, f"{place}.json", join(place, _NAMES[0])) if place is not None else ():
            if view.text(file) is not None:
                return view.real(file)
    if is_path and (place := places[0]) and "/." not in f"/{place}" and "node_modules/" not in place:
        view.complain(path, f"extends {written!r}, which does not exist", line_of(view, path, "extends"))
    return None


def _in_packages(view: View, folder: str, written: str) -> list[str | None]:
    name, subpath = packages.split(written)
    local = packages.find(view, folder, name)
    places = []
    for home in [local] if local is not None else packages.installation_folders(view, folder, name):
        package = view.memo(packages.load, home)
        exported = packages.targets(package.exports, subpath, ("require", "types", "node"))
        named = package.tsconfig if subpath == "." else ()
        places += [located(view, home, each) for each in (*exported, *named, subpath)]
    return places
