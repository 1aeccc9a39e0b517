"""The files that stand for their folder."""

from archline.graph.paths import basename

_SUFFIXES = {
    "__init__": ("py", "pyi"),
    "index": ("ts", "tsx", "mts", "cts", "d.ts", "js", "jsx", "mjs", "cjs"),
}
_ENTRIES = frozenset(f"{stem}.{suffix}" for stem, suffixes in _SUFFIXES.items() for suffix in suffixes)

# Names, less any suffix, that say nothing of a file but its folder. Java's cannot be imported.
FOLDER_STEMS = frozenset({*_SUFFIXES, "package-info", "module-info"})


def is_entry(path: str) -> bool:
    """Is this the file that an import of its folder reaches, such as `__init__.py` or `index.ts`?"""
    return basename(path) in _ENTRIES
