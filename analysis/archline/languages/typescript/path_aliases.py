"""Where an alias may lead: by a `tsconfig.json`'s `paths` or `baseUrl`, a tool's settings, or a framework."""

from collections.abc import Iterator

from msgspec import Struct

from archline.graph.paths import join
from archline.languages.protocol import View
from archline.languages.typescript import package_json
from archline.languages.typescript.manifests import best_key
from archline.languages.typescript.suffix_lookup import workspace_paths
from archline.languages.typescript.tool_configs.alias import is_path
from archline.languages.typescript.tool_configs.lookup import Audience, aliases_for
from archline.languages.typescript.tool_configs.values import place_of
from archline.languages.typescript.tsconfig import TsConfig

# The aliases that frameworks put in a generated `tsconfig.json`, by the name of the framework's package.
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
    "@docusaurus/core": {"@site": (".",)},
}


def by_tsconfig(view: View, config: TsConfig, specifier: str) -> tuple[list[str], bool]:
    """The places to try, and whether an alias names them. `baseUrl` and `*` also match any package."""
    if match := best_key(config.paths, specifier):
        key, rest = match
        written = (each.replace("*", rest, 1) for each in config.paths[key])
        return [
            _as_written(place, each) for each in written for place in workspace_paths(view, "", [each])
        ], key != "*"
    return [] if config.base_url is None else list(workspace_paths(view, config.base_url, [specifier])), False


class Aliased(Struct, frozen=True):
    """What the settings of bundlers and of Deno make of a specifier."""

    places: tuple[str, ...] = ()  # By the aliases that name it.
    in_roots: tuple[str, ...] = ()  # By the folders in which any specifier is looked for.
    replacement: str | None = None  # Another specifier, which the first alias gives instead of a path.
    is_computed: bool = False  # An alias names it, but where that leads cannot be read.
    may_be_computed: bool = False  # There are aliases whose names cannot be read.


def by_settings(view: View, home: str, audience: Audience, specifier: str) -> Aliased:
    named: list[str] = []
    rooted: list[str] = []
    for alias in view.memo(aliases_for, home, audience):
        if (target := alias.applied(specifier)) is not None:
            (named if alias.name else rooted).append(target)
    is_replaced = named and named[0] and not named[0].startswith("/")
    return Aliased(
        _places(named),
        _places(rooted),
        named[0] if is_replaced else None,
        any(not each or (each.startswith("/") and not _places([each])) for each in named),
        "" in rooted,
    )


def _places(targets: list[str]) -> tuple[str, ...]:
    found = ((place_of("", each), each) for each in targets if is_path(each))
    return tuple(_as_written(place, each) for place, each in found if place is not None)


def _as_written(place: str, written: str) -> str:
    """With the `/` that says that only a folder is meant."""
    return f"{place}/" if place and written.endswith("/") else place


def by_framework(view: View, package_folder: str, specifier: str) -> Iterator[str]:
    alias, _, rest = specifier.partition("/")
    for framework, aliases in _FRAMEWORKS.items():
        # Only SvelteKit uses `$lib`, so it need not be among the dependencies.
        if alias in aliases and (
            alias == "$lib" or package_json.requirement(view, package_folder, framework)
        ):
            yield from workspace_paths(view, package_folder, (join(each, rest) for each in aliases[alias]))
    if specifier.startswith("/"):  # An absolute path, or one from the root of a development server.
        yield from workspace_paths(view, package_folder, (specifier, specifier[1:]))
