"""Finds the source file that a written path names, by trying suffixes as the compiler and bundlers do."""

import re
from collections.abc import Iterable, Iterator

from archline.graph.paths import join, normalised
from archline.languages.protocol import View
from archline.languages.typescript.roles_and_suffixes import LANGUAGE

# Vite bundles what is imported with this query as a program of its own.
AS_WORKER = re.compile(r"[?&](?:shared)?worker(?:&|$)")
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
# The compiler's order, except that an implementation comes before its declarations.
_COMPILED = (".ts", ".tsx", ".js", ".jsx", ".d.ts")
_STANDS_FOR = {
    ".js": _COMPILED,
    ".jsx": (".tsx", ".ts", ".jsx", ".js", ".d.ts"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
_BUNDLED = (".mjs", ".mts", ".cjs", ".cts", ".vue", ".svelte")  # Only bundlers try these.
_ASSETS = frozenset(
    f".{suffix}"
    for group in (
        "css scss sass less styl stylus pcss postcss",
        "json json5 jsonc yaml yml toml csv tsv xml txt graphql gql sql proto po webmanifest",
        "svg png jpg jpeg gif webp avif ico bmp apng tiff pdf",
        "woff woff2 ttf otf eot mp3 mp4 webm wav ogg flac mov m4a vtt",
        "html htm md hbs ejs pug njk wasm node glsl wgsl vert frag glb gltf hdr",
    )
    for suffix in group.split()
)


def suffix_of(path: str) -> str:
    dot = path.rfind(".")
    return path[dot:] if dot > path.rfind("/") else ""


def is_declaration(path: str) -> bool:
    return path.endswith(_DECLARATIONS)


def is_asset(path: str) -> bool:
    return suffix_of(path).lower() in _ASSETS


def stem_of(path: str) -> str:
    """Without the suffix of a source or a declaration."""
    if is_declaration(path):
        return path.rpartition(".d.")[0]
    return path.removesuffix(suffix_of(path)) if path.endswith(LANGUAGE.suffixes) else path


def workspace_path(view: View, folder: str, written: str) -> str | None:
    """The workspace path of a path that is written relative to a folder, or None if it lies outside."""
    if not written.isprintable():
        return None
    written = written.replace("\\", "/")
    if written.startswith(view.root + "/"):
        return normalised(written[len(view.root) + 1 :])
    return None if written.startswith("/") else normalised(join(folder, written))


def source_file(view: View, path: str, module_suffixes: tuple[str, ...] = ("",)) -> str | None:
    """The file that the compiler takes a path to name, given its `moduleSuffixes` option."""
    suffix = suffix_of(path)
    if suffix in LANGUAGE.suffixes:
        suffixes = _STANDS_FOR.get(suffix, (suffix,))
        if found := _first(view, path.removesuffix(suffix), suffixes, (*module_suffixes, "")):
            return found
    # `theme.css.ts` is code, but `theme.css.d.ts` only describes an asset.
    return _first(view, path, _COMPILED[:-1] if is_asset(path) else _COMPILED, module_suffixes)


def bundled_file(view: View, path: str) -> str | None:
    return _first(view, path, _BUNDLED, ("",))


def any_file(view: View, stem: str) -> str | None:
    return source_file(view, stem) or bundled_file(view, stem)


def implementation(view: View, path: str) -> str:
    """The file that a declaration file describes, if that is beside it, else the path itself."""
    if not is_declaration(path):
        return path
    suffixes = _STANDS_FOR[suffix_of(path).replace("ts", "js")]
    return _first(view, stem_of(path), suffixes, ("",)) or path


def _first(view: View, stem: str, suffixes: tuple[str, ...], module_suffixes: tuple[str, ...]) -> str | None:
    for suffix in suffixes:
        for module_suffix in module_suffixes:
            if view.is_file(path := stem + module_suffix + suffix):
                return path
    return None


def workspace_paths(view: View, folder: str, written: Iterable[str]) -> Iterator[str]:
    """As `workspace_path`, without those that lie outside the workspace."""
    return (place for each in written if (place := workspace_path(view, folder, each)) is not None)
