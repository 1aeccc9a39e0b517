"""Where an alias may lead: by a `tsconfig.json`'s `paths` or `baseUrl`, or by a framework's own aliases."""

from collections.abc import Iterator

from archline.graph.paths import join
from archline.languages.protocol import View
from archline.languages.typescript import packages
from archline.languages.typescript.file_lookup import workspace_paths
from archline.languages.typescript.manifests import best_key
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
}


def by_tsconfig(view: View, config: TsConfig, specifier: str) -> tuple[list[str], bool]:
    """The places to try, and whether an alias names them. `baseUrl` and `*` also match any package."""
    if match := best_key(config.paths, specifier):
        key, rest = match
        written = (each.replace("*", rest, 1) for each in config.paths[key])
        return list(workspace_paths(view, "", written)), key != "*"
    return [] if config.base_url is None else list(workspace_paths(view, config.base_url, [specifier])), False


def by_framework(view: View, package_folder: str, specifier: str) -> Iterator[str]:
    alias, _, rest = specifier.partition("/")
    for framework, aliases in _FRAMEWORKS.items():
        # Only SvelteKit uses `$lib`, so it need not be among the dependencies.
        if alias in aliases and (alias == "$lib" or packages.requirement(view, package_folder, framework)):
            yield from workspace_paths(view, package_folder, (join(each, rest) for each in aliases[alias]))
    if specifier.startswith("/"):  # An absolute path, or one from the root of a development server.
        yield from workspace_paths(view, package_folder, (specifier, specifier[1:]))
