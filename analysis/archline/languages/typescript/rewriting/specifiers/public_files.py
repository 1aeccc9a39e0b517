"""Which files are reached from outside the project: through a manifest, or by a tool that knows the path."""

import re

from archline.graph.paths import is_within, join, parent
from archline.languages.protocol import View
from archline.languages.rewriting import Sources
from archline.languages.typescript import build_outputs, package_json
from archline.languages.typescript.module_lookup import package_entries
from archline.languages.typescript.rewriting.specifiers.targets import package_of, target_of
from archline.languages.typescript.suffix_lookup import is_declaration, stem_of
from archline.languages.typescript.tool_configs.lookup import home_of, nuxt_app_of
from archline.languages.typescript.tool_configs.nuxt import stack

_FOUND_BY_PATH = re.compile(
    r"(?:^|/)(?:\+\w+(?:\.server)?|hooks\.(?:server|client)|middleware|[^/]+\.(?:stories|config)|\.\w+rc"
    r"|app/(?:.*/)?(?:page|layout|route|loading|error|template|not-found)|(?:pages|routes)/.+)"
    r"\.(?:[cm]?[jt]sx?|vue|svelte|astro|mdx)$"
)
# The files that each framework serves by default, by their paths within the package.
_ROUTES = {
    "next": re.compile(r"(?:src/)?(?:pages/.+|app/(?:.+/)?(?:page|route|layout))\.[jt]sx?"),
    "nuxt": re.compile(r"(?:app/)?pages/.+\.vue"),
    "astro": re.compile(r"src/pages/(?!_|.*/_).+"),
    "@sveltejs/kit": re.compile(r"src/routes/(?:.+/)?\+[^/]+"),
}


def router_of(view: View, path: str) -> str | None:
    """The framework, among the dependencies of the file's package, that serves it as a route."""
    folder = package_of(view, path)
    dependencies, inner = view.memo(package_json.load, folder).dependencies, build_outputs.below(path, folder)
    return next(
        (name for name, routes in _ROUTES.items() if name in dependencies and routes.fullmatch(inner)), None
    )


def is_found_by_path(path: str) -> bool:
    """Do frameworks or tools look for a file with such a path, as they do for routes and their settings?"""
    return _FOUND_BY_PATH.search(path) is not None


def is_named_by_nuxt(view: View, path: str) -> bool:
    """Is it a layout, a plugin, an endpoint or the like, which Nuxt knows by its place?"""
    app = view.memo(nuxt_app_of, view.memo(home_of, parent(path)))
    for layer in view.memo(stack, app) if app is not None else ():
        folders = [join(layer.sources, name) for name in ("layouts", "middleware", "plugins")]
        folders += (join(layer.server or "", name) for name in ("api", "middleware", "plugins"))
        if any(is_within(path, folder) for folder in folders):
            return True
    return False


def is_package_entry(sources: Sources, path: str) -> bool:
    """Does its manifest offer it under any condition, to other packages or as one choice for `#name`?"""
    return path in sources.view.memo(_entries, package_of(sources.view, path))


def _entries(view: View, folder: str) -> frozenset[str | None]:
    package = view.memo(package_json.load, folder)
    choices = [each for each in package.imports.values() if len({target for _, target in each}) > 1]
    written = [target for each in (*package.exports.values(), *choices) for _, target in each if target]
    manifest = join(folder, package_json.MANIFEST)
    found = {
        target_of(view, manifest, f"./{each}") for each in (*written, *package.entries) if "*" not in each
    }
    if package.entries or package.exports:
        found.add(build_outputs.main_source(view, folder))
    return frozenset({*found, *package_entries(view, folder)})


def is_through_manifest(view: View, path: str, specifier: str) -> bool:
    """Such a specifier can lead to another file under other conditions."""
    own_name = view.memo(package_json.load, package_of(view, path)).name
    return specifier.startswith("#") or package_json.split(specifier)[0] == own_name


def wildcard_export(view: View, path: str) -> tuple[str, str] | None:
    """The key with a `*` in `exports` by which a published package offers the file, and the file's subpath.

    A pattern that only offers types does not count. Nor does `"./*": "./*"`, which promises no more than a
    package with no `exports` does.
    """
    folder = package_of(view, path)
    package, manifest = view.memo(package_json.load, folder), join(folder, package_json.MANIFEST)
    names = build_outputs.below(stem_of(path), folder).split("/")
    tails = ["/".join(names[start:]) + ending for start in range(len(names)) for ending in ("", ".js")]
    keys = [] if package.is_private else [key for key in package.exports if "*" in key]
    for key, subpath in ((key, key.replace("*", tail)) for key in keys for tail in tails):
        for target in package_json.targets(package.exports, subpath, None):
            if target != subpath and not is_declaration(target) and target_of(view, manifest, target) == path:
                return key, subpath
    return None
