"""Finds the settings that apply to a file, and gathers their aliases."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from msgspec.structs import replace

from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.protocol import View
from archline.languages.typescript import package_json
from archline.languages.typescript.manifests import read_json
from archline.languages.typescript.roles_and_suffixes import LANGUAGE
from archline.languages.typescript.suffix_lookup import workspace_paths
from archline.languages.typescript.summary import MODULE_ALIAS
from archline.languages.typescript.tool_configs import bundlers, deno, jest, nuxt
from archline.languages.typescript.tool_configs.alias import Alias
from archline.languages.typescript.tool_configs.values import from_json

_BUNDLERS = "vite|rspack|rsbuild|rollup|rolldown|tsdown|tsup"
_TOOLS = f"{_BUNDLERS}|vitest|jest|metro|babel|svelte|nuxt|astro|vue|next|craco|quasar|wxt"
_SETTINGS = re.compile(
    rf"""(?:(?:electron\.)?(?:{_TOOLS})(?:\.[\w-]+)?\.config(?:\.[\w-]+)?|webpack(?:\.[\w-]+)+
           |\.babelrc|config-overrides|gatsby-node)
         (?<!\.d)\.[cm]?[jt]s
      | \.babelrc(?:\.json)?|(?:babel|jest)\.config\.json|deno\.jsonc?""",
    re.VERBOSE,
)
# Its settings often lie in one of these.
_WEBPACK_FOLDERS = ("build", "config", "configs", "webpack", "config/webpack")
_GIVEN_IN_SCRIPT = re.compile(
    rf"""\b(?:webpack|{_BUNDLERS})\b[^"&|;\n]*? (?:--config[ =]|-c )([\w./-]+\.[cm]?[jt]s)\b"""
)
_TEST_NAME = re.compile(LANGUAGE.test_files)
_FOR_TESTS = re.compile(r"vitest|jest|\.(?:test|spec|e2e|karma)\.")
_TEST_FOLDERS = frozenset(LANGUAGE.test_folders)


class Audience(Enum):
    """What runs a file, which decides the aliases that it can use."""

    PRODUCT = auto()
    TEST = auto()
    TOOL = auto()  # It is itself a settings file.


def audience_of(path: str) -> Audience:
    *folders, name = path.split("/")
    if _SETTINGS.fullmatch(name):
        return Audience.TOOL
    is_test = not _TEST_FOLDERS.isdisjoint(folders) or _TEST_NAME.search(name)
    return Audience.TEST if is_test else Audience.PRODUCT


def files_in(view: View, folder: str) -> tuple[str, ...]:
    """The settings of the tools that run in a folder."""
    names = view.children(folder)
    found = [join(folder, name) for name in filter(_SETTINGS.fullmatch, names)]
    if package_json.MANIFEST in names:
        found += _named_elsewhere(view, folder)
        found.append(join(folder, package_json.MANIFEST))
        if MODULE_ALIAS in view.memo(package_json.load, folder).dependencies:
            found += [each for each in view.providers(MODULE_ALIAS) if is_within(each, folder)]
    return tuple(dict.fromkeys(found))


def _named_elsewhere(view: View, folder: str) -> Iterator[str]:
    """A package's settings that lie in webpack's usual folders, or that its scripts give to a bundler."""
    for inner in (join(folder, name) for name in _WEBPACK_FOLDERS):
        for name in view.children(inner):
            if name.endswith(LANGUAGE.suffixes) and (inner.endswith("webpack") or name.startswith("webpack")):
                yield join(inner, name)
    given = _GIVEN_IN_SCRIPT.findall(view.text(join(folder, package_json.MANIFEST)) or "")
    yield from (path for path in workspace_paths(view, folder, given) if view.is_file(path))


def home_of(view: View, folder: str) -> str:
    """The outermost folder, from this one up, whose files have the same aliases as this one's."""
    if not folder or view.memo(files_in, folder):
        return folder
    home = view.memo(home_of, parent(folder))
    return folder if view.memo(_has_scopes, home) else home


def _has_scopes(view: View, home: str) -> bool:
    """Deno's import maps can differ from folder to folder."""
    return any(basename(path) in deno.NAMES for path, _ in view.memo(_files_for, home))


def _files_for(view: View, home: str) -> tuple[tuple[str, str], ...]:
    """Each with its folder, nearest first. Those above the package hold if it is in their workspace."""
    package = next(iter(view.memo(package_json.enclosing, home)), "")
    return tuple(
        (path, folder)
        for folder in (home, *ancestors(home))
        for path in view.memo(files_in, folder)
        if is_within(folder, package)
        or basename(path) in deno.NAMES
        or package_json.is_member(view, folder, package)
    )


def aliases_for(view: View, home: str, audience: Audience) -> tuple[Alias, ...]:
    """In the order in which they are tried."""
    found: list[Alias] = []
    for path, folder in view.memo(_files_for, home):
        if basename(path) in deno.NAMES:
            found += deno.aliases(view, path, home)
        elif audience is Audience.TEST:
            found += view.memo(aliases_in, path, folder)
        elif audience is Audience.PRODUCT and not _FOR_TESTS.search(basename(path)):
            found += (each for each in view.memo(aliases_in, path, folder) if not each.is_for_tests)
    return tuple(sorted(dict.fromkeys(found), key=lambda alias: not alias.name))


def aliases_in(view: View, path: str, folder: str) -> tuple[Alias, ...]:
    """An alias that leads from another folder into that of tests puts a mock in a module's place."""

    def is_mock(alias: Alias) -> bool:
        return not _TEST_FOLDERS.difference(folder.split("/")).isdisjoint((alias.target or "").split("/"))

    return tuple(
        replace(each, is_for_tests=True) if is_mock(each) else each for each in _read(view, path, folder)
    )


def _read(view: View, path: str, folder: str) -> Iterator[Alias]:
    if basename(path) == package_json.MANIFEST:
        yield from bundlers.in_package_json(view, path, folder)
        if "@nuxt/kit" in view.memo(package_json.load, folder).dependencies:  # It is a module for Nuxt.
            yield from nuxt.generated(view, folder)
    elif basename(path) == jest.JSON_NAME:
        yield from jest.aliases(folder, from_json(read_json(view, path)))
    elif not path.endswith(LANGUAGE.suffixes):
        yield from bundlers.in_babel_json(view, path, folder)
    else:
        yield from bundlers.in_script(view, path, folder)
        if basename(path) in nuxt.NAMES:
            yield from nuxt.aliases(view, folder)


def nuxt_app_of(view: View, home: str) -> str | None:
    """The folder of the Nuxt application that the files of this home are in, if only through a layer."""
    folders = [folder for path, folder in view.memo(_files_for, home) if basename(path) in nuxt.NAMES]
    hosts = (
        each
        for each in reversed(folders)
        if any(layer.folder == folders[0] for layer in view.memo(nuxt.stack, each))
    )
    return next(hosts, None)
