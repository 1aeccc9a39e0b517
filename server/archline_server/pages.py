"""The page that a diagnostic's code links to. It is a local file, so that following it needs no network."""

from functools import cache


@cache
def rule_page(code: str) -> str | None:
    return None
