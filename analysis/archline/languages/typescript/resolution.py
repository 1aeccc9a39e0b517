"""Resolves a specifier, by the rules of the compiler, Node and the package managers."""

import re

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.paths import basename, is_within, join, parent
from archline.languages.protocol import View
from archline.languages.typescript import (
    package_json,
    path_aliases,
    platforms,
    suffix_lookup,
    tsconfig,
)
from archline.languages.typescript.built_in import is_built_in
from archline.languages.typescript.module_lookup import (
    ResolvedSpecifier,
    exported_module,
    first_module,
    first_source,
    missing_module,
    through_subpaths,
)
from archline.languages.typescript.roles_and_suffixes import LANGUAGE
from archline.languages.typescript.suffix_lookup import AS_WORKER, workspace_path, workspace_paths
from archline.languages.typescript.summary import UNPLUGINS
from archline.languages.typescript.tool_configs.lookup import Audience, audience_of, home_of, nuxt_app_of
from archline.languages.typescript.tsconfig import TsConfig

RELATIVE = re.compile(r"\.\.?(?:[/\\]|$)")
_FOLDER_ONLY = re.compile(r"(?:^|/)\.{0,2}$")
_PACKAGE = re.compile(r"(?:@[\w.-]+/)?\w|\$(?:app|env|service-worker)\b|@theme\b|~icons/")
_PROVIDED = re.compile(
    r"[a-z][a-z+-]*:|\$(?:app|env|service-worker)\b|@(?:theme|docusaurus)\b|~icons/"
)  # By a tool.
_LIKE_A_MOCK = re.compile(r"(?i)mock|stub|fake|shim")
_URL = re.compile(r"[a-z][a-z+-]*:")
_AS_ASSET = re.compile(r"(?:^|&)(?:raw|url|inline)(?:&|$)")
_ALIASED_FOLDERS = ("", "src", "app", "lib")


class ImportingFile(Struct, frozen=True, gc=False, cache_hash=True):
    """All that resolution needs to know of an importing file, so that many files share each answer."""

    package_folder: str  # The root, if it is in no package.
    configs: tuple[str, ...]
    is_commonjs: bool
    home: str = ""  # The folder whose settings give it aliases.
    audience: Audience = Audience.TOOL
    has_platforms: bool = False
    app: str | None = None  # The folder of the application whose auto-imports it gets.


def importer_of(view: View, path: str) -> ImportingFile:
    package_folder, home, has_platforms, app = view.memo(_surroundings, parent(path))
    configs = tsconfig.configs_for(view, path)
    is_commonjs = path.endswith((".cts", ".cjs"))
    if configs and not path.endswith((".mts", ".mjs")) and follows_node(view.memo(tsconfig.load, configs[0])):
        is_commonjs = is_commonjs or not view.memo(package_json.load, package_folder).is_module
    return ImportingFile(package_folder, configs, is_commonjs, home, audience_of(path), has_platforms, app)


def _surroundings(view: View, folder: str) -> tuple[str, str, bool, str | None]:
    package_folder = next(iter(view.memo(package_json.enclosing, folder)), "")
    home = view.memo(home_of, folder)
    app = view.memo(nuxt_app_of, home)
    if app is None and any(package_json.requirement(view, package_folder, name) for name in UNPLUGINS):
        app = package_folder
    return package_folder, home, view.memo(platforms.has_platforms, package_folder), app


def follows_node(config: TsConfig) -> bool:
    return config.resolution in ("node16", "nodenext")


def resolve_specifier(
    view: View, importer: ImportingFile, folder: str, written: str, is_required: bool = False
) -> ResolvedSpecifier | None:
    """Resolve what is written in a file of this folder. None for an asset, such as a style sheet."""
    # Bundlers allow `loader!` before a specifier, and `?query` after it.
    specifier, _, query = written.rpartition("!")[2].partition("?")
    if not specifier or (query and _AS_ASSET.search(query) and not AS_WORKER.search(written)):
        return None
    if not RELATIVE.match(specifier):
        return view.memo(_non_relative, importer, specifier, is_required or importer.is_commonjs)
    if (path := workspace_path(view, folder, specifier)) is None:
        return None if suffix_lookup.is_asset(specifier) else ResolvedSpecifier(specifier)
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
    if found := first_module(view, places, config, is_folder) or first_source(view, places):
        return found
    if "node_modules/" in path:
        return ResolvedSpecifier(path.rpartition("node_modules/")[2])
    return missing_module(view, path, places)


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
        if found := first_module(view, places, config, is_folder):
            return found
    aliased = path_aliases.by_settings(view, importer.home, importer.audience, specifier)
    if aliased.replacement is not None:
        return _replaced(view, importer, configs[0], specifier, aliased.replacement, is_required)
    places = [*aliased.places, *path_aliases.by_framework(view, importer.package_folder, specifier)]
    expected += [each for each in aliased.places if "node_modules" not in each]
    # A root often has a folder with a library's name, such as `src/redux`, which is not what `redux` means.
    is_library = aliased.in_roots and package_json.requirement(view, importer.package_folder, specifier)
    in_roots = () if is_library else aliased.in_roots
    if found := first_module(view, [*places, *in_roots], configs[0], is_folder) or first_source(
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
    if found is None or found.target:
        return found
    is_provided = _PROVIDED.match(specifier)
    for_tests = None if is_provided else _by_aliases_of_tests(view, importer, configs[0], specifier)
    is_in_doubt = aliased.is_computed or (aliased.may_be_computed and not is_provided)
    if (for_tests or is_in_doubt) and not _is_known(view, importer, specifier):
        return for_tests or missing_module(view, specifier, [*expected, *in_roots])
    return found


def _by_aliases_of_tests(
    view: View, importer: ImportingFile, config: TsConfig, specifier: str
) -> ResolvedSpecifier | None:
    """A test runner's settings repeat the build's aliases, beside those that lead to mocks."""
    places = path_aliases.by_settings(view, importer.home, Audience.TEST, specifier).places
    real = [
        each for each in places if audience_of(each) is Audience.PRODUCT and not _LIKE_A_MOCK.search(each)
    ]
    return first_module(view, real, config) if importer.audience is Audience.PRODUCT else None


def _replaced(
    view: View, importer: ImportingFile, config: TsConfig, specifier: str, replacement: str, is_required: bool
) -> ResolvedSpecifier | None:
    """For an alias that gives another specifier. Rules know a library by the name that is written."""
    again = path_aliases.by_settings(view, importer.home, importer.audience, replacement).places
    places = [*again, *path_aliases.by_tsconfig(view, config, replacement)[0]]
    found = first_module(view, places, config) or _in_package(
        view, importer, config, replacement, is_required, list(again)
    )
    return found if found is None or found.target else replace(found, module=specifier)


def _is_known(view: View, importer: ImportingFile, specifier: str) -> bool:
    """Is it built in, or is its package, or that package's types, listed or locked?"""
    name = package_json.split(specifier)[0]
    names = name, f"@types/{name.removeprefix('@').replace('/', '__')}"
    return is_built_in(specifier) or any(
        package_json.is_installed(view, importer.package_folder, each) for each in names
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
        subpaths = view.memo(package_json.load, importer.package_folder).imports
        written = package_json.targets(subpaths, specifier, conditions) or package_json.targets(
            subpaths, specifier, None
        )
        if not written or written[0].startswith("."):
            found = through_subpaths(view, importer.package_folder, subpaths, specifier, conditions, config)
            return found or missing_module(
                view, specifier, [*expected, *workspace_paths(view, importer.package_folder, written)]
            )
        specifier = written[0]
    if _URL.match(specifier):
        return ResolvedSpecifier(specifier.removeprefix("node:"))
    name, subpath = package_json.split(specifier)
    if (package_folder := package_json.find(view, importer.package_folder, name)) is not None:
        found = exported_module(view, package_folder, subpath, conditions, config)
        written = package_json.targets(view.memo(package_json.load, package_folder).exports, subpath, None)
        return found or missing_module(
            view, specifier, list(workspace_paths(view, package_folder, [*written, subpath]))
        )
    if package_json.requirement(view, importer.package_folder, name) or (
        _PACKAGE.match(specifier)
        and not expected
        and not _looks_like_alias(view, importer, config, specifier)
    ):
        return ResolvedSpecifier(specifier)
    return missing_module(view, specifier, expected)


def _looks_like_alias(view: View, importer: ImportingFile, config: TsConfig, specifier: str) -> bool:
    """For a package that no manifest lists: would a bundler's alias, such as `@ui/x`, lead to a source?"""
    folder, (first, _, rest) = importer.package_folder, specifier.partition("/")
    # With no manifest, a bare name is more likely that of a package.
    if is_built_in(specifier) or not (
        rest or first[0] == "@" or view.is_file(join(folder, package_json.MANIFEST))
    ):
        return False
    # A scope can stand for the whole of the sources, as in `@app/ui/x`. Two more parts make that no accident.
    paths = (specifier.removeprefix("@"), *([rest] if first[0] == "@" and "/" in rest else ()))
    places = workspace_paths(view, folder, (join(top, path) for top in _ALIASED_FOLDERS for path in paths))
    if first_module(view, list(places), config):
        return True
    # Any other name can stand for any folder. Only a manifest shows that no package has it.
    is_likely = view.is_file(join(folder, package_json.MANIFEST)) or specifier.endswith((".ts", ".tsx"))
    if not (rest and is_likely) or _PROVIDED.match(specifier):
        return False
    return _has_source_ending_in(view, folder, rest) and not _is_known(view, importer, specifier)


def may_name_source(view: View, importer: ImportingFile, specifier: str) -> bool:
    """Could what passes for a package be a path from some base folder, as AMD's names are?"""
    is_found = _has_source_ending_in(view, importer.package_folder, specifier)
    return is_found and not _is_known(view, importer, specifier)


def _has_source_ending_in(view: View, folder: str, written: str) -> bool:
    stem = suffix_lookup.stem_of(written.rstrip("/"))
    stems = (stem, f"{stem}/index") if view.has_folder_named(basename(stem)) else (stem,)
    return any(
        is_within(path, folder) and f"/{path}".endswith(f"/{ending}")
        for ending in (each + suffix for each in stems for suffix in LANGUAGE.suffixes)
        for path in view.named(basename(ending))
    )
