"""What may stand in for a header that an include has lost."""

from collections.abc import Callable

from archline.graph.imports import Link
from archline.languages.c.summary import Form
from archline.languages.c.system_headers import is_listed_header, is_system_header


def is_replaced(text: Callable[[str], str | None], importer: str, link: Link, lost: str) -> bool:
    """No manifest lists a C project's libraries, so we know only of system headers and of templates."""
    if link.site.extra is Form.MODULE:
        return False
    if link.unresolved and f"/{lost}".endswith(f"/{link.module}") and text(lost) is not None:
        return True  # The name has only become ambiguous to us, as when a build's folders are out of sight.
    return is_system_header(link.module) or text(f"{lost}.in") is not None


def knows_package(text: Callable[[str], str | None], importer: str, name: str) -> bool:
    return is_listed_header(name)
