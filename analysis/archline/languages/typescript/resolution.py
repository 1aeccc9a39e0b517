"""Where a specifier leads, by the rules of the compiler, Node and the package managers."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from archline.graph.paths import is_within, join, parent
from archline.languages.protocol import View
from archline.languages.typescript import files, outputs, packages, tsconfig
from archline.languages.typescript.files import located
from archline.languages.typescript.manifests import best_key
from archline.languages.typescript.tsconfig import Config

_RELATIVE = re.compile(r"\.\.?(?:[/\\]|$)")
_FOLDER_ONLY = re.compile(r"(?:^|/)\.{0,2}$")
_PACKAGE = re.compile(r"(?:@[\w.-]+/)?\w|\$(?:app|env|service-worker)\b|@theme\b")
_URL = re.compile(r"[a-z][a-z+-]*:")
_AS_ASSET = re.compile(r"(?:^|&)(?:raw|url|inline)(?:&|$)")
# The aliases that a framework writes into a configuration of its own making, by the package that brings it.
_FRAMEWORKS: dict[str, dict[str, tuple[str, ...]]] = {
    "@sveltejs/kit": {"$lib": ("src/lib",)},
    "nuxt": {
        "~": ("app", ".", "src"),
        "@": ("app", ".", "src"),
        "~~": (".",),
        "@@": (".",),
        "#shared": ("shared",),
    },
    "@vue/cli-service": {"@": ("src",)},
}


class Lead(Struct, frozen=True, gc=False):
    """A link without its place in the text."""

    module: str
    target: str | None = None
    unresolved: bool = False


class Importer(Struct, frozen=True, gc=False):
    """All that resolution needs to know of an importing file, so that many files share each answer."""

    home: str  # The folder of its package, or the root.
    configs: tuple[str, ...]
    is_commonjs: bool


def importer_of(view: View, path: str) -> Importer:
    home = next(iter(view.memo(packages.enclosing, parent(path))), "")
    configs = tsconfig.configs_for(view, path)
    is_commonjs = path.endswith((".cts", ".cjs"))
    if (
        configs
        and not path.endswith((".mts", ".mjs"))
        and _follows_node(view.memo(tsconfig.load, configs[0]))
    ):
        is_commonjs = is_commonjs or not view.memo(packages.load, home).is_module
    return Importer(home, configs, is_commonjs)


def _follows_node(config: Config) -> bool:
    return config.resolution in ("node16", "nodenext")


def follow(
    view: View, importer: Importer, folder: str, written: str, is_required: bool = False
) -> Lead | None:
    """None for an asset of the project's own, which is no module."""
    specifier, _, query = written.rpartition("!")[2].partition("?")  # Without a bundler's additions.
    if not specifier or (query and _AS_ASSET.search(query)):
        return None
    if not _RELATIVE.match(specifier):
        return view.memo(_named, importer, specifier, is_required or importer.is_commonjs)
    if (path := located(view, folder, specifier)) is None:
        return None if files.is_asset(specifier) else Lead(specifier)
    return view.memo(_relative, importer.configs[:1], path, bool(_FOLDER_ONLY.search(specifier)))


def _relative(view: View, configs: tuple[str, ...], path: str, is_folder: bool) -> Lead | None:
    config = view.memo(tsconfig.load, configs[0]) if configs else tsconfig.DEFAULTS
    places = [path]
    if roots := [root for root in config.root_dirs if is_within(path, root)]:
        rest = path[len(max(roots, key=len)) :].lstrip("/")
        places += [join(root, rest) for root in config.root_dirs]
    if found := _first_module(view, places, config, is_folder) or _first_source(view, places):
        return found
    if "node_modules/" in path:
        return Lead(path.rpartition("node_modules/")[2])
    return _missing(view, path, places)


def _named(view: View, importer: Importer, specifier: str, is_required: bool) -> Lead | None:
    configs = [view.memo(tsconfig.load, path) for path in importer.configs] or [tsconfig.DEFAULTS]
    expected: list[str] = []  # Where an alias says that it is.
    for config in configs:
        match = best_key(config.paths, specifier)
        if match:
            places = list(
                _located(view, "", (each.replace("*", match[1], 1) for each in config.paths[match[0]]))
            )
            expected += [each for each in places if match[0] != "*" and "node_modules" not in each]
        else:
            places = list(_located(view, config.base_url, [specifier])) if config.base_url is not None else []
        if found := _first_module(view, places, config):
            return found
    places = list(_by_framework(view, importer, specifier))
    if found := _first_module(view, places, configs[0]) or _first_source(view, expected):
        return found
    return _in_package(view, importer, configs[0], specifier, is_required, expected + places)


def _by_framework(view: View, importer: Importer, specifier: str) -> Iterator[str]:
    alias, _, rest = specifier.partition("/")
    for framework, aliases in _FRAMEWORKS.items():
        # Nothing else is called `$lib`, so that needs no proof.
        if alias in aliases and (alias == "$lib" or packages.requirement(view, importer.home, framework)):
            yield from _located(view, importer.home, (join(each, rest) for each in aliases[alias]))
    if specifier.startswith("/"):  # An absolute path, or one from the root that a development server has.
        yield from _located(view, importer.home, (specifier, specifier[1:]))


def _in_package(
    view: View, importer: Importer, config: Config, specifier: str, is_required: bool, expected: list[str]
) -> Lead | None:
    conditions = ("types", "require" if is_required else "import", *config.conditions)
    conditions += () if config.resolution == "bundler" else ("node",)
    if specifier.startswith("#"):
        routes = view.memo(packages.load, importer.home).imports
        written = packages.targets(routes, specifier, conditions) or packages.targets(routes, specifier, None)
        if not written or written[0].startswith("."):
            found = _routed(view, importer.home, routes, specifier, conditions, config)
            return found or _missing(view, specifier, [*expected, *_located(view, importer.home, written)])
        specifier = written[0]
    if _URL.match(specifier):
        return Lead(specifier.removeprefix("node:"))
    name, subpath = packages.split(specifier)
    if (home := packages.find(view, importer.home, name)) is not None:
        found = _exported(view, home, subpath, conditions, config)
        written = packages.targets(view.memo(packages.load, home).exports, subpath, None)
        return found or _missing(view, specifier, list(_located(view, home, [*written, subpath])))
    if packages.requirement(view, importer.home, name) or (_PACKAGE.match(specifier) and not expected):
        return Lead(specifier)
    return _missing(view, specifier, expected)


def _exported(
    view: View, home: str, subpath: str, conditions: tuple[str, ...], config: Config
) -> Lead | None:
    package = view.memo(packages.load, home)
    found = _routed(view, home, package.exports, subpath, conditions, config)
    written = packages.targets(package.exports, subpath, None)
    if package.exports and config.resolution not in ("node", "node10"):  # Those two ignore `exports`.
        if subpath == "." and written and not all(map(files.is_asset, written)):
            return _or_main_source(view, home, found)
        return found
    if found:
        return found
    if subpath == ".":
        return _or_main_source(view, home, _entry(view, home, package.entries or ["index"], config))
    typed = packages.targets(package.typed_paths, subpath[2:], None)
    return _entry(view, home, [subpath, *typed, f"src/{subpath}"], config)


def _or_main_source(view: View, home: str, found: Lead | None) -> Lead | None:
    if found and not outputs.is_built(home, found.module):
        return found
    return _lead(outputs.main_source(view, home)) or found


def _routed(
    view: View, home: str, routes: packages.Routes, subpath: str, conditions: tuple[str, ...], config: Config
) -> Lead | None:
    """Where the conditions that hold lead to nothing, one that a build turns on may, such as `source`."""
    found = _entry(view, home, packages.targets(routes, subpath, conditions), config)
    if found and not outputs.is_built(home, found.module):
        return found
    return _entry(view, home, packages.targets(routes, subpath, None), config) or found


def _entry(view: View, home: str, written: Iterable[str], config: Config) -> Lead | None:
    """The first of a manifest's entries that leads to a source, else to a built or declaration file."""
    found = []
    for place in _located(view, home, written):
        there = _module(view, place, config, False, has_entries=False)
        if target := outputs.source_of(view, there or place) or there:
            found.append(files.implementation(view, target))
    return _lead(
        min(found, key=lambda each: (outputs.is_built(home, each), files.is_declaration(each)), default=None)
    )


def _first_module(view: View, places: list[str], config: Config, is_folder: bool = False) -> Lead | None:
    return _first(_module(view, place, config, is_folder) for place in places)


def _first_source(view: View, built: list[str]) -> Lead | None:
    return _first(outputs.source_of(view, place) for place in built)


def _first(targets: Iterable[str | None]) -> Lead | None:
    return _lead(next(filter(None, targets), None))


def _module(view: View, path: str, config: Config, is_folder: bool, has_entries: bool = True) -> str | None:
    """A file, else a folder's entry or index."""
    if not is_folder and (found := files.source_file(view, path, config.variants)):
        return found
    if not path or view.is_folder(path):
        if has_entries and view.is_file(join(path, packages.MANIFEST)):
            home = view.real(path)
            if entry := _entry(view, home, view.memo(packages.load, home).entries, config):
                return entry.target
        index = join(path, "index")
        if found := files.source_file(view, index, config.variants) or files.bundled_file(view, index):
            return found
    return None if is_folder else files.bundled_file(view, path)


def _missing(view: View, module: str, places: list[str]) -> Lead | None:
    """Assets are not missed, and nor is what SvelteKit generates."""
    if files.is_asset(module) or module.endswith(("$types", "$types.js")) or any(map(files.is_asset, places)):
        return None
    for place in places:
        others = (place, f"{place}.json", join(place, "index.json"))
        if any(view.text(other) is not None for other in others):
            return None  # It is there, and is not a source that we read.
    return Lead(module, None, True)


def _located(view: View, folder: str, written: Iterable[str]) -> Iterator[str]:
    return (place for each in written if (place := located(view, folder, each)) is not None)


def _lead(target: str | None) -> Lead | None:
    return Lead(target, target) if target else None
