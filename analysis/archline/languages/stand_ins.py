"""What may rightly stand in for a file that an import has lost, such as an installed package.

Each language answers in its own `stand_ins` module.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType

from archline.graph.imports import Link
from archline.languages.registry import language_of

TextOf = Callable[[str], str | None]


def is_replaced(text: TextOf, importer: str, link: Link, lost: str) -> bool:
    """Does something other than a source file give the import what `lost` gave it?"""
    return bool(_module_of(importer).is_replaced(text, importer, link, lost))


def knows_package(text: TextOf, importer: str, name: str) -> bool:
    """Does the standard library, a manifest or a lock file have just this name, for this file to import?"""
    return bool(_module_of(importer).knows_package(text, importer, name))


def use_without_link(text: TextOf, path: str, earlier: Link, links: Sequence[Link]) -> Link | None:
    """Where the file still names what `earlier` led to. Only a language that needs no import can say."""
    find = getattr(_module_of(path), "unknown_use", None)
    return find(path, text(path) or "", earlier, links) if find else None


def _module_of(source: str) -> ModuleType:
    language = language_of(source)
    assert language is not None
    return import_module(f"{language.package}.stand_ins")
