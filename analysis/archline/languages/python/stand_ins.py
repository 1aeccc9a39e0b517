"""What may rightly stand in for a module whose file has gone."""

import re
from collections.abc import Callable
from functools import lru_cache

from archline.graph.imports import Link
from archline.graph.paths import basename, parent
from archline.languages.python.requirements import is_local, is_locked, is_required
from archline.languages.python.resolution import is_standard
from archline.languages.python.scanner import scan_imports

_COMPILED = (".pyx", ".c", ".cpp")  # The sources of an extension module.
_STANDARD_SUBMODULES = frozenset(
    """collections.abc concurrent.futures http.client http.server importlib.metadata importlib.resources
    importlib.util logging.config logging.handlers os.path unittest.mock urllib.error urllib.parse
    urllib.request xml.dom xml.etree xml.sax""".split()  # noqa: SIM905
)


def is_replaced(text: Callable[[str], str | None], importer: str, link: Link, lost: str) -> bool:
    """By an extension module, by a name in the package's own file, or by an installed package."""
    stem = lost.rpartition(".")[0]
    if any(text(stem + suffix) is not None for suffix in _COMPILED):
        return True
    if link.target:
        name = basename(stem.removesuffix("/__init__"))
        return _may_bind(link.target, text(link.target) or "", link.module, name)
    if link.unresolved:
        return False
    if is_standard(link.module):
        return True
    is_ours = any(is_local(text, parent(each), link.module) for each in (importer, lost))
    return is_required(text, parent(importer), link.module) and not is_ours


@lru_cache(64)
def _may_bind(path: str, text: str, package: str, name: str) -> bool:
    """Does a package's own file give this name a value, other than by importing the submodule?"""
    word = re.escape(name)
    if re.search(rf"(?m)^[ \t]*(?:(?:(?:async )?def|class) +(?:{word}|__getattr__)\b|{word} *[:=])", text):
        return True
    return any(
        name in (local if taken else (module.partition(".")[0], *local))
        and not (module in (".", package) and name in taken)
        for module, taken, local in scan_imports(path, text)[1]
    )


def knows_package(text: Callable[[str], str | None], importer: str, name: str) -> bool:
    if "." in name:
        return name in _STANDARD_SUBMODULES
    return (
        is_standard(name)
        or is_required(text, parent(importer), name)
        or is_locked(text, parent(importer), name)
    )
