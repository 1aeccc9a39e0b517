"""Files that Python, pytest or Django find by where they are, so that no reference can follow them."""

import re
from collections.abc import Iterator

from archline.graph.imports import Role
from archline.graph.paths import is_within
from archline.languages.python.rewriting.reading.module_locations import location_of
from archline.languages.python.rewriting.repointing.relocation import Relocation
from archline.languages.rewriting import Mention, Refusal

# For each kind of file: how its location ends, what its text has, and who looks for it.
_KINDS = {
    "main": (r"__main__", "", "`python -m` runs this file"),
    "conftest": (r"conftest", "", "pytest loads this file"),
    "command": (r"management/commands/[^_/][^/]*", r"(?m)^class Command\b", "Django finds this command"),
    "tags": (r"templatetags/.+", r"\bLibrary\(", "Django finds these template tags"),
    "migration": (r"migrations/[^/]+", r"(?m)^class Migration\b", "Django finds this migration"),
    "models": (r"models", r"(?m)^class \w+\(.*\bmodels\.Model\b", "Django finds these models"),
    "admin": (r"admin", r"\b(?:admin|site)\.register\(", "Django finds these admin pages"),
    "apps": (r"apps", r"(?m)^class \w+\(.*\bAppConfig\b", "Django finds this app's configuration"),
}


def check_place(relocation: Relocation, path: str) -> Iterator[Mention]:
    """Refuse to take such a file where it surely stops working. Any other change of place is listed."""
    old, new = location_of(path), location_of(relocation.files[path])
    for kind, (ending, sign, finder) in _KINDS.items():
        place = re.search(rf"(?:^|/){ending}$", old)
        if not (place and re.search(sign, relocation.locator.sources.text(path) or "")):
            continue
        owner = relocation.location_after(old[: place.start()])
        if new == owner + place[0]:
            continue
        has_like_place = bool(re.search(rf"(?:^|/){ending}$", new))
        if _is_lost(relocation, path, kind, has_like_place, is_within(new, owner)):
            raise Refusal(f"{path}: {finder} by its place, and would not at {relocation.files[path]}.")
        yield Mention(path, 0, f"{finder} by its place.")


def _is_lost(relocation: Relocation, path: str, kind: str, has_like_place: bool, stays_in_app: bool) -> bool:
    if kind in ("main", "conftest"):
        return False  # To move one is the usual way to change what it applies to.
    if kind == "migration" or (kind == "models" and not stays_in_app):
        return True  # The database knows it by its app, and a migration by its name too.
    if has_like_place:
        return False
    codebase = relocation.locator.sources.codebase
    is_imported = any(codebase.roles[each] is not Role.TEST for each in codebase.importers.get(path, ()))
    return kind in ("command", "tags") or not is_imported
