"""Reads `tsconfig.json` and `jsconfig.json`, and finds the one that applies to a file."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.globs import matches
from archline.languages.protocol import View
from archline.languages.typescript import package_json
from archline.languages.typescript.manifests import (
    OBJECT,
    STRING,
    STRINGS,
    JsonObject,
    Shape,
    as_object,
    check_shapes,
    line_of,
    read_json,
    strings,
)
from archline.languages.typescript.suffix_lookup import suffix_of, workspace_path

_DEEPEST_EXTENDS = 30
_NAMES = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")  # Nx leaves only the last at its root.
_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs")
_OWN_FOLDER = "${configDir}"
_SHAPES: dict[str, Shape] = {
    "compilerOptions": OBJECT,
    "extends": (str | list[str], "a string or a list"),
    "references": (list[dict[str, Any]], "a list of objects"),
    **dict.fromkeys(("files", "include", "exclude"), STRINGS),
}
_OPTION_SHAPES: dict[str, Shape] = {
    "paths": (dict[str, list[str] | str], "an object that holds lists of strings"),
    **dict.fromkeys(("baseUrl", "rootDir", "outDir", "declarationDir", "moduleResolution"), STRING),
    **dict.fromkeys(("rootDirs", "moduleSuffixes", "customConditions"), STRINGS),
}

# Each option's value, and the folder of the file that set it.
_InheritedOptions = dict[str, tuple[Any, str]]


class TsConfig(Struct, frozen=True):
    """A configuration with all that it extends. Every path in it is a workspace path."""

    base_url: str | None = None
    paths: dict[str, tuple[str, ...]] = {}
    root_dirs: tuple[str, ...] = ()
    module_suffixes: tuple[str, ...] = ("",)
    conditions: tuple[str, ...] = ()
    resolution: str = ""  # `moduleResolution` in lower case, as given or as `module` implies.
    source_folder: str | None = None
    output_folders: tuple[str, ...] = ()
    keeps_imports: bool = False
    emits_commonjs: bool = False
    decorator_metadata: bool = False
    # The names that JSX compiles to, if the options tell. There are none with the automatic runtime.
    jsx_factories: tuple[str, ...] | None = None
    allows_scripts: bool = False
    files: frozenset[str] = frozenset()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def reaches(self, folder: str) -> bool:
        """Might it include a file in this folder? A quick test, which errs towards yes."""
        starts = (pattern.replace("?", "*").partition("*")[0] for pattern in (*self.include, *self.files))
        return any(f"{folder}/".startswith(start) or parent(start) == folder for start in starts)

    def owns(self, file: str) -> bool:
        if file in self.files:
            return True
        if suffix_of(file) in _SCRIPTS and not self.allows_scripts:
            return False
        return _covers(self.include, file) and not _covers(self.exclude, file)


DEFAULTS = TsConfig()


def _covers(patterns: tuple[str, ...], file: str) -> bool:
    """A pattern that names a folder covers all below it."""
    return any(
        matches(pattern if pattern.endswith("*") else f"{pattern}/**", file)
        if "*" in pattern or "?" in pattern
        else is_within(file, pattern)
        for pattern in patterns
    )


def configs_for(view: View, file: str) -> tuple[str, ...]:
    """The configurations to try for a file, in order: the one that includes it, and the nearest ones."""
    candidates, nearest = view.memo(_candidates, parent(file))
    owner = next((path for path in candidates if view.memo(load, path).owns(file)), None)
    if owner is None:
        return nearest
    is_near = is_within(owner, parent(nearest[0])) or owner in view.memo(projects, nearest[0])
    return tuple(dict.fromkeys((owner, *nearest) if is_near else (*nearest, owner)))


def _candidates(view: View, folder: str) -> tuple[list[str], tuple[str, ...]]:
    """The configurations that may include a folder's files, in order of priority, and the nearest ones."""
    found = [path for above in (folder, *ancestors(folder)) for path in view.memo(_configs_in, above)]
    candidates = [each for path in found for each in view.memo(projects, path)]
    candidates = [each for each in candidates if view.memo(load, each).reaches(folder)]
    return candidates, _fallbacks(view, found[0]) if found else ()


def _configs_in(view: View, folder: str) -> tuple[str, ...]:
    found = tuple(path for name in _NAMES if _exists(view, path := join(folder, name)))
    return tuple(path for path in found if not path.endswith(_NAMES[-1])) or found


def _exists(view: View, path: str) -> bool:
    """An ignored file has only a text, and a link that leads nowhere has none."""
    return view.text(path) is not None or view.is_file(path)


def _report_missing(view: View, path: str, key: str, written: str, place: str) -> None:
    """It is no fault if the place has yet to be installed or generated, as `.nuxt` is."""
    if "/." not in f"/{place}" and "node_modules/" not in place:
        message = f'"{key}" names {written!r}, which does not exist or cannot be read'
        view.complain(path, message, line_of(view, path, key))


def _fallbacks(view: View, path: str) -> tuple[str, ...]:
    """The configurations for a file that none includes: this one, and its references in the same folder.

    Those are needed because a "solution" configuration has references and no options.
    """
    return (path, *[each for each in view.memo(projects, path)[:-1] if parent(each) == parent(path)])


def projects(view: View, path: str) -> tuple[str, ...]:
    """All that a configuration refers to, directly or not, and then itself: the order of priority."""
    found, seen = [path], {path}
    for project in found:
        for each in view.memo(_references, project):
            if each not in seen:
                seen.add(each)
                found.append(each)
            elif each == path:
                message = f'"references" go in a circle, back to {path}'
                view.complain(project, message, line_of(view, project, "references"), may_hide_imports=False)
    return (*found[1:], path)


def _references(view: View, path: str) -> tuple[str, ...]:
    listed = view.memo(_content, path).get("references")
    found = []
    for entry in listed if isinstance(listed, list) else ():
        for written in strings(as_object(entry).get("path")):
            if (place := workspace_path(view, parent(path), written)) is not None:
                target = view.real(place if place.endswith(".json") else join(place, _NAMES[0]))
                if _exists(view, target):
                    found.append(target)
                else:
                    _report_missing(view, path, "references", written, target)
    return tuple(found)


def _content(view: View, path: str) -> JsonObject:
    content = read_json(view, path)
    check_shapes(view, path, content, _SHAPES)
    check_shapes(view, path, as_object(content.get("compilerOptions")), _OPTION_SHAPES)
    return content


def load(view: View, path: str) -> TsConfig:
    options, folder = _inherited(view, (path,), {}), parent(path)

    def value(name: str) -> Any:
        return options.get(name, (None, ""))[0]

    def places(written: object, start: str) -> Iterator[str]:
        for each in strings(written):
            is_own = each.startswith(_OWN_FOLDER)
            place = workspace_path(
                view, folder if is_own else start, "." + each[len(_OWN_FOLDER) :] if is_own else each
            )
            if place is not None:
                yield place

    def option(*names: str) -> tuple[str, ...]:
        return tuple(place for name in names if name in options for place in places(*options[name]))

    base_url = next(iter(option("baseUrl")), None)
    paths, paths_folder = options.get("paths", (None, ""))
    paths_folder = paths_folder if base_url is None else base_url

    def aliased(key: str, targets: object) -> tuple[str, tuple[str, ...]]:
        """A target that ends in `/` is a folder. A key that does so stands for all below it."""
        star = "*" if key.endswith("/") and "*" not in key else ""
        return key + star, tuple(
            join(place, star) if star else place + "/" * (bool(place) and each.endswith("/"))
            for each in strings(targets)
            for place in places(each, paths_folder)
        )

    module = str(value("module")).lower()
    implied = "node16" if module.startswith("node") else "node" if module == "commonjs" else ""
    return TsConfig(
        base_url=base_url,
        paths=dict(aliased(key, targets) for key, targets in as_object(paths).items()),
        root_dirs=option("rootDirs"),
        module_suffixes=strings(value("moduleSuffixes")) or ("",),
        conditions=strings(value("customConditions")),
        resolution=str(value("moduleResolution") or implied).lower(),
        source_folder=next(iter(option("rootDir")), None),
        output_folders=option("outDir", "declarationDir"),
        keeps_imports=bool(value("verbatimModuleSyntax") or value("preserveValueImports"))
        or value("importsNotUsedAsValues") in ("preserve", "error"),
        emits_commonjs=module == "commonjs",
        decorator_metadata=bool(value("emitDecoratorMetadata")),
        jsx_factories=()
        if str(value("jsx")).startswith("react-jsx")
        else (*strings(value("jsxFactory")), *strings(value("jsxFragmentFactory"))) or None,
        allows_scripts=bool(value("allowJs") or value("checkJs")) or basename(path).startswith("jsconfig"),
        files=frozenset(option("files")),
        include=option("include")
        if value("include") is not None or value("files") is not None
        else (folder,),
        exclude=option("exclude"),
    )


def _inherited(
    view: View, extending: tuple[str, ...], known: dict[str, _InheritedOptions]
) -> _InheritedOptions:
    """The options of the last file, over those of its bases. In `extending`, each file extends the next."""
    path = extending[-1]
    if path not in known:
        content = view.memo(_content, path)
        options: _InheritedOptions = {}
        for written in strings(content.get("extends")):
            base = view.memo(_base, path, written)
            if base in extending:
                cycle = " -> ".join((*extending[extending.index(base) :], base))
                view.complain(path, f'"extends" goes in a circle: {cycle}', line_of(view, path, "extends"))
            elif len(extending) > _DEEPEST_EXTENDS:
                view.complain(
                    path, f'"extends" goes over {_DEEPEST_EXTENDS} files deep', line_of(view, path, "extends")
                )
            elif base:
                options |= _inherited(view, (*extending, base), known)
        own: JsonObject = {key: content[key] for key in ("files", "include", "exclude") if key in content}
        own |= as_object(content.get("compilerOptions"))
        known[path] = options | {key: (value, parent(path)) for key, value in own.items()}
    return known[path]


def _base(view: View, path: str, written: str) -> str | None:
    """The file that `extends` names."""
    is_path = written.startswith(("./", "../", ".\\", "..\\", "/"))
    places = (
        [workspace_path(view, parent(path), written)]
        if is_path
        else _in_packages(view, parent(path), written)
    )
    for place in places:
        for file in (place, f"{place}.json", join(place, _NAMES[0])) if place is not None else ():
            if _exists(view, file):
                return view.real(file)
    if places and (place := places[0]):
        _report_missing(view, path, "extends", written, place)
    return None


def _in_packages(view: View, folder: str, written: str) -> list[str | None]:
    name, subpath = package_json.split(written)
    local = package_json.find(view, folder, name)
    places = []
    for package_folder in (
        [local] if local is not None else package_json.installation_folders(view, folder, name)
    ):
        package = view.memo(package_json.load, package_folder)
        exported = package_json.targets(package.exports, subpath, ("require", "types", "node"))
        named = package.tsconfig if subpath == "." else ()
        places += [workspace_path(view, package_folder, each) for each in (*exported, *named, subpath)]
    return places
