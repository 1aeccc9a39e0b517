"""What may rightly stand in for a file that an import has lost, such as an installed package."""

from collections.abc import Callable, Sequence

from archline.graph.imports import Link
from archline.languages.c.system_headers import is_system_header
from archline.languages.java import replacements as java_replacements
from archline.languages.java.conventions import LANGUAGE as JAVA
from archline.languages.python import replacements as python_replacements
from archline.languages.registry import language_of
from archline.languages.typescript import replacements as typescript_replacements

ReadText = Callable[[str], str | None]


def is_replaced(text: ReadText, importer: str, link: Link, lost: str) -> bool:
    """Does something other than a source file give the import what `lost` gave it?"""
    match language_of(importer):
        case PYTHON:
            return python_replacements.is_replaced(text, importer, link, lost)
        case TYPESCRIPT:
            return not link.unresolved and typescript_replacements.is_installed(text, importer, link.module)
        case JAVA:
            return java_replacements.is_installed(text, importer, link.module, lost)
        case C:
            return _is_header_replaced(text, link, lost)
    return False


def _is_header_replaced(text: ReadText, link: Link, lost: str) -> bool:
    """No manifest lists a C project's libraries, so we know only of system headers and of templates."""
    return is_system_header(link.module) or text(f"{lost}.in") is not None


def use_without_link(text: ReadText, path: str, earlier: Link, links: Sequence[Link]) -> Link | None:
    """Where the file still names what `earlier` led to, in a language that needs no import for that."""
    if language_of(path) is JAVA:
        return java_replacements.unknown_use(path, text(path) or "", earlier.module, links)
    return None
