"""What may rightly stand in for a module whose file has gone."""

import json
from collections.abc import Callable
from functools import lru_cache

from archline.graph.imports import Link
from archline.graph.paths import ancestors, join
from archline.languages.typescript.built_in import is_built_in
from archline.languages.typescript.packages import MANIFEST, split

# Versions that mean a package of the same repository, which no registry can replace.
_LOCAL = ("workspace:", "file:", "link:", "portal:", "*")


def is_replaced(text: Callable[[str], str | None], importer: str, link: Link, lost: str) -> bool:
    """Does the import name a built-in module, or a package that a manifest asks for?"""
    if link.unresolved:
        return False
    if is_built_in(link.module):
        return True
    name = split(link.module)[0]
    return any(name in _installed(text(join(folder, MANIFEST)) or "{}") for folder in ancestors(importer))


@lru_cache(64)
def _installed(manifest: str) -> frozenset[str]:
    try:
        fields = json.loads(manifest)
    except (ValueError, RecursionError):
        return frozenset()  # Resolution reports it.
    return frozenset(
        name
        for key, listed in (fields.items() if isinstance(fields, dict) else ())
        if key.lower().endswith("dependencies") and isinstance(listed, dict)
        for name, version in listed.items()
        if not str(version).startswith(_LOCAL)
    )
