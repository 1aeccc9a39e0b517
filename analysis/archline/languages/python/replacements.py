"""What may rightly stand in for a module whose file has gone."""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from archline.graph.imports import Link
from archline.graph.paths import ancestors, basename, join
from archline.languages.python.modules import is_standard
from archline.languages.python.scanner import scan_imports

_LISTS = ("pyproject.toml", "Pipfile", "setup.cfg", "setup.py", "requirements.txt", "requirements-dev.txt")
_COMPILED = (".pyx", ".c", ".cpp")  # The sources of an extension module.
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")
_LISTING_KEY = re.compile(r"(?:optional-|dev-)?dependencies|dependency-groups")
# A list in `setup.py`, or the rest of a line and the indented lines below it in `setup.cfg`.
_REQUIRES = re.compile(r"_requires?\s*=\s*(?:[\[{(](?s:(.*?))[\]})]\s*[,)]?\s*$|(.*(?:\n[ \t]+.*)*))", re.M)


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
    top = _normalised(link.module.partition(".")[0])
    listed = (
        _distributions(name, text(join(folder, name)) or "")
        for folder in ancestors(importer)
        for name in _LISTS
    )
    usual_names = {top, f"py{top}", f"python-{top}", f"{top}-python", f"{top}-py"}
    return is_standard(link.module) or not all(map(usual_names.isdisjoint, listed))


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


@lru_cache(64)
def _distributions(file_name: str, text: str) -> frozenset[str]:
    """The names of those that a manifest or a requirements file asks for."""
    if file_name.endswith(".txt"):
        requirements = text.splitlines()
    elif file_name.startswith("setup."):
        requirements = re.split(r"[\n,\[]", "\n".join(map("".join, _REQUIRES.findall(text))))
    else:
        try:
            document = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError):
            return frozenset()  # Reading the settings reports it.
        requirements = list(_requirements(document, is_listed=file_name == "Pipfile"))
    names = (_NAME.match(each.strip(" \t\"'")) for each in requirements)
    return frozenset(_normalised(name[0]) for name in names if name)


def _requirements(value: Any, is_listed: bool) -> Iterator[str]:
    """Below a key such as `dependencies`, they are the items of lists and the keys of tables."""
    if isinstance(value, list) and is_listed:
        yield from (item for item in value if isinstance(item, str))
    elif isinstance(value, dict):
        for key, inner in value.items():
            if is_listed and not isinstance(inner, list):
                yield key
            yield from _requirements(inner, is_listed or bool(_LISTING_KEY.fullmatch(key)))


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
