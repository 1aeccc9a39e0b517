"""The distributions that a project's manifests ask for."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from archline.graph.paths import ancestors, join
from archline.languages.python.distributions import likely_distributions, normalised
from archline.languages.python.manifests import table_at

_LISTS = ("pyproject.toml", "Pipfile", "setup.cfg", "setup.py", "requirements.txt", "requirements-dev.txt")
_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")
_LISTING_KEY = re.compile(r"(?:optional-|dev-)?dependencies|dependency-groups")
# A list in `setup.py`, or the rest of a line and the indented lines below it in `setup.cfg`.
_REQUIRES = re.compile(r"_requires?\s*=\s*(?:[\[{(](?s:(.*?))[\]})]\s*[,)]?\s*$|(.*(?:\n[ \t]+.*)*))", re.M)


def is_required(text: Callable[[str], str | None], folder: str, module: str) -> bool:
    """Does a manifest in or above the folder list a distribution that is likely to provide the module?"""
    return _is_listed(text, folder, module, _LISTS)


def is_local(text: Callable[[str], str | None], folder: str, module: str) -> bool:
    """Does a manifest in or above the folder say that its distribution is built here, and not downloaded?"""
    manifests = (text(join(above, "pyproject.toml")) or "" for above in (folder, *ancestors(folder)))
    return not all(likely_distributions(module).isdisjoint(_local_distributions(each)) for each in manifests)


def is_locked(text: Callable[[str], str | None], folder: str, module: str) -> bool:
    """The same for lock files, which also list what those distributions need."""
    return _is_listed(text, folder, module, _LOCKS)


def _is_listed(text: Callable[[str], str | None], folder: str, module: str, files: tuple[str, ...]) -> bool:
    listed = (
        _distributions(name, content)
        for above in (folder, *ancestors(folder))
        for name in files
        if (content := text(join(above, name)))
    )
    return not all(map(likely_distributions(module).isdisjoint, listed))


@lru_cache(64)
def _distributions(file_name: str, text: str) -> frozenset[str]:
    """The names of those that a manifest or a requirements file asks for."""
    if file_name.endswith(".txt"):
        requirements = text.splitlines()
    elif file_name in _LOCKS:
        requirements = re.findall(r"(?m)^name = (.*)", text)
    elif file_name.startswith("setup."):
        requirements = re.split(r"[\n,\[]", "\n".join(map("".join, _REQUIRES.findall(text))))
    else:
        requirements = list(_requirements(_document(text), is_listed=file_name == "Pipfile"))
    names = (_NAME.match(each.strip(" \t\"'")) for each in requirements)
    return frozenset(normalised(name[0]) for name in names if name)


@lru_cache(64)
def _local_distributions(text: str) -> frozenset[str]:
    """The project itself, which its extras often require, and those that it takes from folders."""
    document = _document(text)
    own = (table_at(document, "project").get("name"), table_at(document, "tool", "poetry").get("name"))
    sources = table_at(document, "tool", "uv", "sources") | table_at(
        document, "tool", "poetry", "dependencies"
    )
    in_folders = (name for name in sources if table_at(sources, name).keys() & {"workspace", "path"})
    return frozenset(normalised(name) for name in (*own, *in_folders) if isinstance(name, str))


def _document(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}  # Reading the settings reports it.


def _requirements(value: Any, is_listed: bool) -> Iterator[str]:
    """Below a key such as `dependencies`, they are the items of lists and the keys of tables."""
    if isinstance(value, list) and is_listed:
        yield from (item for item in value if isinstance(item, str))
    elif isinstance(value, dict):
        for key, inner in value.items():
            if is_listed and not isinstance(inner, list):
                yield key
            yield from _requirements(inner, is_listed or bool(_LISTING_KEY.fullmatch(key)))
