"""What may rightly stand in for a module whose file has gone."""

import json
import re
from collections.abc import Callable
from functools import lru_cache

from archline.graph.imports import Link
from archline.graph.paths import ancestors, join
from archline.languages.typescript.built_in import is_built_in
from archline.languages.typescript.package_json import MANIFEST, split

# Versions that mean a package of the same repository, which no registry can replace.
_LOCAL = ("workspace:", "file:", "link:", "portal:", "*")
_LOCKS = ("package-lock.json", "yarn.lock", "pnpm-lock.yaml")
# As in `"node_modules/a": {`, `"a@^1":` and `  /a@1.0.0:`.
_LOCKED = re.compile(r"""(?m)(?:node_modules/|^ *+["'/]?+(?=@?[^@\s]++@))((?:@[\w.-]++/)?[\w.-]++)["@]""")


def is_replaced(text: Callable[[str], str | None], importer: str, link: Link, lost: str) -> bool:
    """Does the import name a built-in module, or a package that a manifest asks for?"""
    if link.unresolved:
        return False
    if is_built_in(link.module):
        return True
    return _is_installed(text, importer, split(link.module)[0])


def _is_installed(text: Callable[[str], str | None], importer: str, name: str) -> bool:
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


def knows_package(text: Callable[[str], str | None], importer: str, name: str) -> bool:
    if is_built_in(name) or _is_installed(text, importer, name):
        return True
    locks = filter(None, (text(join(folder, each)) for folder in ancestors(importer) for each in _LOCKS))
    return any(name in _locked(lock) for lock in locks)


@lru_cache(8)
def _locked(lock: str) -> frozenset[str]:
    return frozenset(_LOCKED.findall(lock))
