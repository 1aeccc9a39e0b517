"""Resolves a specifier, by the rules of the compiler, Node and the package managers."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.paths import is_within, join, parent
from archline.languages.protocol import View
from archline.languages.typescript import (
    build_outputs,
    file_lookup,
    packages,
    path_aliases,
    platforms,
    tsconfig,
)
from archline.languages.typescript.built_in import is_built_in
from archline.languages.typescript.file_lookup import workspace_path, workspace_paths
from archline.languages.typescript.settings.lookup import Audience, audience_of, home_of, nuxt_app_of
from archline.languages.typescript.tsconfig import TsConfig

RELATIVE = re.compile(r"\.\.?(?:[/\\]|$)")
_FOLDER_ONLY = re.compile(r"(?:^|/)\.{0,2}$")
_PACKAGE = re.compile(r"(?:@[\w.-]+/)?\w|\$(?:app|env|service-worker)\b|@theme\b|~icons/")
_PROVIDED = re.compile(
    r"[a-z][a-z+-]*:|\$(?:app|env|service-worker)\b|@(?:theme|docusaurus)\b|~icons/"
)  # By a tool.
_URL = re.compile(r"[a-z][a-z+-]*:")
_AS_ASSET = re.compile(r"(?:^|&)(?:raw|url|inline)(?:&|$)")
_ALIASED_FOLDERS = ("", "src", "app", "lib")


class ResolvedSpecifier(Struct, frozen=True, gc=False):
    """A `Link` less its position and names, so that files can share it."""

    module: str
    target: str | None = None
    unresolved: bool = False


class ImportingFile(Struct, frozen=True, gc=False, cache_hash=True):
    """All that resolution needs to know of an importing file, so that many files share each answer."""

    package_folder: str  # The root, if it is in no package.
    configs: tuple[str, ...]
    is_commonjs: bool
    home: str = ""  # The folder whose settings give it aliases.
    audience: Audience = Audience.TOOL
    has_platforms: bool = False
    nuxt_app: str | None = None


def importer_of(view: View, path: str) -> ImportingFile:
    package_folder, home, has_platforms, nuxt_app = view.memo(_surroundings, parent(path))
    configs = tsconfig.configs_for(view, path)
    is_commonjs = path.endswith((".cts", ".cjs"))
    if configs and not path.endswith((".mts", ".mjs")) and follows_node(view.memo(tsconfig.load, configs[0])):
        is_commonjs = is_commonjs or not view.memo(packages.load, package_folder).is_module
    return ImportingFile(
        package_folder, configs, is_commonjs, home, audience_of(path), has_platforms, nuxt_app
    )


def _surroundings(view: View, folder: str) -> tuple[str, str, bool, str | None]:
    package_folder, home = next(iter(view.memo(packages.enclosing, folder)), ""), view.memo(home_of, folder)
    return (
        package_folder,
        home,
        view.memo(platforms.has_platforms, package_folder),
        view.memo(nuxt_app_of, home),
    )


def follows_node(config: TsConfig) -> bool:
    return config.resolution in ("node16", "nodenext")


def resolve_specifier(
    view: View, importer: ImportingFile, folder: str, written: str, is_required: bool = False
) -> ResolvedSpecifier | None:
    """Resolve what is written in a file of this folder. None for an asset, such as a style sheet."""
    # Bundlers allow `loader!` before a specifier, and `?query` after it.
    specifier, _, query = written.rpartition("!")[2].partition("?")
    if not specifier or (query and _AS_ASSET.search(query)):
        return None
    if not RELATIVE.match(specifier):
        return view.memo(_non_relative, importer, specifier, is_required or importer.is_commonjs)
    if (path := workspace_path(view, folder, specifier)) is None:
        return None if file_lookup.is_asset(specifier) else ResolvedSpecifier(specifier)
    return view.memo(
        _relative, importer.configs[:1], importer.has_platforms, path, bool(_FOLDER_ONLY.search(specifier))
    )


def _config(view: View, configs: tuple[str, ...], has_platforms: bool) -> TsConfig:
    """The options of the first configuration, if any. With platforms, a module need have no plain file."""
    config = view.memo(tsconfig.load, configs[0]) if configs else tsconfig.DEFAULTS
    return (
        replace(config, module_suffixes=(*config.module_suffixes, *platforms.PLATFORMS))
        if has_platforms
        else config
    )


def _relative(
    view: View, configs: tuple[str, ...], has_platforms: bool, path: str, is_folder: bool
) -> ResolvedSpecifier | None:
    config = _config(view, configs, has_platforms)
    places = [path]
    if roots := [root for root in config.root_dirs if is_within(path, root)]:
        rest = path[len(max(roots, key=len)) :].lstrip("/")
        places += [join(root, rest) for root in config.root_dirs]
    if found := _first_module(view, places, config, is_folder) or _first_source(view, places):
        return found
    if "node_modules/" in path:
        return ResolvedSpecifier(path.rpartition("node_modules/")[2])
    return _missing(view, path, places)


def _non_relative(
    view: View, importer: ImportingFile, specifier: str, is_required: bool
) -> ResolvedSpecifier | None:
    """Resolve a specifier that is not relative: by `paths`, `baseUrl`, an alias, or as a package."""
    configs = [_config(view, (path,), importer.has_platforms) for path in importer.configs]
    configs = configs or [_config(view, (), importer.has_platforms)]
    is_folder = specifier.endswith("/")
    expected: list[str] = []  # Where an alias says that it is.
    for config in configs:
        places, is_named = path_aliases.by_tsconfig(view, config, specifier)
        expected += [each for each in places if is_named and "node_modules" not in each]
        if found := _first_module(view, places, config, is_folder):
            return found
    aliased = path_aliases.by_settings(view, importer.home, importer.audience, specifier)
    if aliased.replacement is not None:
        return _replaced(view, importer, configs[0], specifier, aliased.replacement, is_required)
    places = [*aliased.places, *path_aliases.by_framework(view, importer.package_folder, specifier)]
    expected += [each for each in aliased.places if "node_modules" not in each]
    # A root often has a folder with a library's name, such as `src/redux`, which is not what `redux` means.
    is_library = aliased.in_roots and packages.requirement(view, importer.package_folder, specifier)
    in_roots = () if is_library else aliased.in_roots
    if found := _first_module(view, [*places, *in_roots], configs[0], is_folder) or _first_source(
        view, expected
    ):
        return found
    found = _in_package(
        view,
        importer,
        configs[0],
        specifier,
        is_required,
        [each for each in expected + places if "node_modules" not in each],
    )
    is_in_doubt = aliased.is_computed or (aliased.may_be_computed and not _PROVIDED.match(specifier))
    if is_in_doubt and found and not found.target and not _is_known(view, importer, specifier):
        return _missing(view, specifier, [*expected, *in_roots])
    return found


def _replaced(
    view: View, importer: ImportingFile, config: TsConfig, specifier: str, replacement: str, is_required: bool
) -> ResolvedSpecifier | None:
    """For an alias that gives another specifier. Rules know a library by the name that is written."""
    again = path_aliases.by_settings(view, importer.home, importer.audience, replacement).places
    places = [*again, *path_aliases.by_tsconfig(view, config, replacement)[0]]
    found = _first_module(view, places, config) or _in_package(
        view, importer, config, replacement, is_required, list(again)
    )
    return found if found is None or found.target else replace(found, module=specifier)


def _is_known(view: View, importer: ImportingFile, specifier: str) -> bool:
    """Is it built in, or is its package, or that package's types, listed or locked?"""
    name = packages.split(specifier)[0]
    names = name, f"@types/{name.removeprefix('@').replace('/', '__')}"
    return is_built_in(specifier) or any(
        packages.is_installed(view, importer.package_folder, each) for each in names
    )


def _in_package(
    view: View,
    importer: ImportingFile,
    config: TsConfig,
    specifier: str,
    is_required: bool,
    expected: list[str],
) -> ResolvedSpecifier | None:
    conditions = ("types", "require" if is_required else "import", *config.conditions)
    conditions += () if config.resolution == "bundler" else ("node",)
    if specifier.startswith("#"):
        subpaths = view.memo(packages.load, importer.package_folder).imports
        written = packages.targets(subpaths, specifier, conditions) or packages.targets(
            subpaths, specifier, None
        )
        if not written or written[0].startswith("."):
            found = _through_subpaths(view, importer.package_folder, subpaths, specifier, conditions, config)
            return found or _missing(
                view, specifier, [*expected, *workspace_paths(view, importer.package_folder, written)]
            )
        specifier = written[0]
    if _URL.match(specifier):
        return ResolvedSpecifier(specifier.removeprefix("node:"))
    name, subpath = packages.split(specifier)
    if (package_folder := packages.find(view, importer.package_folder, name)) is not None:
        found = _exported(view, package_folder, subpath, conditions, config)
        written = packages.targets(view.memo(packages.load, package_folder).exports, subpath, None)
        return found or _missing(
            view, specifier, list(workspace_paths(view, package_folder, [*written, subpath]))
        )
    if packages.requirement(view, importer.package_folder, name) or (
        _PACKAGE.match(specifier)
        and not expected
        and not _looks_like_alias(view, importer, config, specifier)
    ):
        return ResolvedSpecifier(specifier)
    return _missing(view, specifier, expected)


def _looks_like_alias(view: View, importer: ImportingFile, config: TsConfig, specifier: str) -> bool:
    """For a package that no manifest lists: would a bundler's alias, such as `@ui/x`, lead to a source?"""
    folder, (first, _, rest) = importer.package_folder, specifier.partition("/")
    # With no manifest, a bare name is more likely that of a package.
    if is_built_in(specifier) or not (
        rest or first[0] == "@" or view.is_file(join(folder, packages.MANIFEST))
    ):
        return False
    # A scope can stand for the whole of the sources, as in `@app/ui/x`. Two more parts make that no accident.
    paths = (specifier.removeprefix("@"), *([rest] if first[0] == "@" and "/" in rest else ()))
    places = workspace_paths(view, folder, (join(top, path) for top in _ALIASED_FOLDERS for path in paths))
    return _first_module(view, list(places), config) is not None


def package_entries(view: View, package_folder: str) -> list[str]:
    """The files that an import of the package, or of a subpath that it names in full, leads to."""
    package = view.memo(packages.load, package_folder)
    subpaths = [each for each in package.exports if "*" not in each] or ["."] * bool(package.entries)
    found = (
        _exported(view, package_folder, each, ("import", "node"), tsconfig.DEFAULTS) for each in subpaths
    )
    return [view.real(each.target) for each in found if each and each.target]


def _exported(
    view: View, package_folder: str, subpath: str, conditions: tuple[str, ...], config: TsConfig
) -> ResolvedSpecifier | None:
    """Resolve a subpath of a package that is in the workspace."""
    package = view.memo(packages.load, package_folder)
    found = _through_subpaths(view, package_folder, package.exports, subpath, conditions, config)
    written = packages.targets(package.exports, subpath, None)
    if package.exports and config.resolution not in ("node", "node10"):  # Those two ignore `exports`.
        if subpath == "." and written and not all(map(file_lookup.is_asset, written)):
            return _or_main_source(view, package_folder, found)
        return found
    if found:
        return found
    if subpath == ".":
        return _or_main_source(
            view, package_folder, _entry(view, package_folder, package.entries or ["index"], config)
        )
    typed = packages.targets(package.typed_paths, subpath[2:], None)
    return _entry(view, package_folder, [subpath, *typed, f"src/{subpath}"], config)


def _or_main_source(
    view: View, package_folder: str, found: ResolvedSpecifier | None
) -> ResolvedSpecifier | None:
    if found and not build_outputs.is_output(package_folder, found.module):
        return found
    return _to_file(build_outputs.main_source(view, package_folder)) or found


def _through_subpaths(
    view: View,
    package_folder: str,
    subpaths: packages.SubpathMap,
    subpath: str,
    conditions: tuple[str, ...],
    config: TsConfig,
) -> ResolvedSpecifier | None:
    """Resolve a subpath through `exports` or `imports`.

    If the conditions that hold lead to no source, all are tried, since a build may turn on one such as
    `source`.
    """
    found = _entry(view, package_folder, packages.targets(subpaths, subpath, conditions), config)
    if found and not build_outputs.is_output(package_folder, found.module):
        return found
    return _entry(view, package_folder, packages.targets(subpaths, subpath, None), config) or found


def _entry(
    view: View, package_folder: str, written: Iterable[str], config: TsConfig
) -> ResolvedSpecifier | None:
    """The first of a manifest's entries that leads to a source, else to a built or declaration file."""
    found = []
    for place in workspace_paths(view, package_folder, written):
        there = _module(view, place, config, False, has_entries=False)
        if target := build_outputs.source_of(view, there or place) or there:
            found.append(file_lookup.implementation(view, target))
    return _to_file(
        min(
            found,
            key=lambda each: (
                build_outputs.is_output(package_folder, each),
                file_lookup.is_declaration(each),
            ),
            default=None,
        )
    )


def _first_module(
    view: View, places: list[str], config: TsConfig, is_folder: bool = False
) -> ResolvedSpecifier | None:
    return _first(
        _module(view, place.rstrip("/"), config, is_folder or place.endswith("/")) for place in places
    )


def _first_source(view: View, built: list[str]) -> ResolvedSpecifier | None:
    return _first(build_outputs.source_of(view, place.rstrip("/")) for place in built)


def _first(targets: Iterable[str | None]) -> ResolvedSpecifier | None:
    return _to_file(next(filter(None, targets), None))


def _module(view: View, path: str, config: TsConfig, is_folder: bool, has_entries: bool = True) -> str | None:
    """A file, else a folder's entry or index."""
    if not is_folder and (found := file_lookup.source_file(view, path, config.module_suffixes)):
        return found
    if not path or view.is_folder(path):
        if has_entries and view.is_file(join(path, packages.MANIFEST)):
            package_folder = view.real(path)
            if entry := _entry(
                view, package_folder, view.memo(packages.load, package_folder).entries, config
            ):
                return entry.target
        index = join(path, "index")
        if found := file_lookup.source_file(view, index, config.module_suffixes) or file_lookup.bundled_file(
            view, index
        ):
            return found
    return None if is_folder else file_lookup.bundled_file(view, path)


def _missing(view: View, module: str, places: list[str]) -> ResolvedSpecifier | None:
    """An unresolved specifier. None if it names an asset, a file that SvelteKit generates, or other data."""
    if (
        file_lookup.is_asset(module)
        or module.endswith(("$types", "$types.js"))
        or any(map(file_lookup.is_asset, places))
    ):
        return None
    for place in (each.rstrip("/") for each in places):
        others = (place, f"{place}.json", join(place, "index.json"))
        if any(view.text(other) is not None for other in others):
            return None  # It is there, and is not a source that we read.
    return ResolvedSpecifier(module, None, True)


def _to_file(target: str | None) -> ResolvedSpecifier | None:
    return ResolvedSpecifier(target, target) if target else None
