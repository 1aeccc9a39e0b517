"""Matches paths against the globs that manifests have."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

_MOST_ALTERNATIVES = 256
_ALTERNATIVES = re.compile(r"\{([^{}]*+)\}")


def matches(pattern: str, path: str, *, has_classes: bool = False) -> bool:
    """Does a glob match the path? Square brackets are literal by default, as routes such as `[id]` need."""
    pattern = pattern.replace("[^", "[!") if has_classes else pattern.replace("[", "[[]")
    return any(_matches_steps(form, path) for form in _alternatives(pattern))


@lru_cache(1024)
def _alternatives(pattern: str) -> tuple[str, ...]:
    """The pattern with each choice for its braces, up to a limit."""
    waiting, forms = [pattern], list[str]()
    while waiting and len(forms) < _MOST_ALTERNATIVES:
        if group := _ALTERNATIVES.search(form := waiting.pop()):
            waiting += (form[: group.start()] + each + form[group.end() :] for each in group[1].split(","))
        else:
            forms.append(form)
    return tuple(forms)


def _matches_steps(pattern: str, path: str) -> bool:
    parts = path.split("/")
    reached = {0}  # How many parts the pattern so far can account for.
    for step in pattern.split("/"):
        if step == "**":
            reached = set(range(min(reached), len(parts) + 1))
            continue
        reached = {at + 1 for at in reached if at < len(parts) and _fits(parts[at], step)}
        if not reached:
            return False
    return len(parts) in reached


def _fits(name: str, form: str) -> bool:
    return form in (name, "*") or (("*" in form or "?" in form or "[" in form) and fnmatchcase(name, form))
