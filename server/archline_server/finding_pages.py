"""The page that a diagnostic's code links to. It is a local file, so reading it needs no network."""

from functools import cache

from archline import VERSION
from archline.api.system import cache_folder, write_file
from archline.errors import ArchlineError
from archline.report.check import code_page


@cache
def rule_page(code: str) -> str | None:
    """Its URI, or None where nothing can be written."""
    page = cache_folder() / "findings" / VERSION / f"{code}.md"
    try:
        page.parent.mkdir(parents=True, exist_ok=True)
        write_file(page, code_page(code).encode())
    except (OSError, ArchlineError):
        return None
    return page.absolute().as_uri()  # On Windows, `XDG_CACHE_HOME` may name no drive.
