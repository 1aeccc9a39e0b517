"""What may stand in for a header that an include has lost."""

from collections.abc import Callable

from archline.graph.imports import Link
from archline.languages.c.system_headers import is_system_header


def is_replaced(text: Callable[[str], str | None], importer: str, link: Link, lost: str) -> bool:
    """No manifest lists a C project's libraries, so we know only of system headers and of templates."""
    return is_system_header(link.module) or text(f"{lost}.in") is not None
