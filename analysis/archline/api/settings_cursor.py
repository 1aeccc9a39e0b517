"""What a place in half-typed settings stands for, and the names of modules that could go there."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from archline.graph.paths import parent
from archline.settings.loaded import RuleScope
from archline.settings.loading import OWN_NAME
from archline.settings.patterns import parse_pattern
from archline.settings.toml_walk import Keys, tokens_of

if TYPE_CHECKING:
    from archline.api.live_project import LiveProject

_PREFIXES: Mapping[str, tuple[str, ...]] = {OWN_NAME: (), "pyproject.toml": ("tool", "archline")}
_MARK = "\ue000"  # It is put at the cursor, so that a token is there even before anything is typed.
_BEFORE_PATTERN = re.compile(r"""[\s"'|>]|\B[(=]|(?<!:):(?!:)""")


class Cursor(Struct, frozen=True):
    """Its keys start at our settings, wherever in the file those are."""

    role: Literal["header", "key", "value"]
    keys: Keys  # For a name, those of the table that holds it.
    prefix: tuple[str, ...]  # The keys of our settings in the file.
    before: str  # Its token's text on either side of it.
    behind: str
    line_before: str  # The rest of its line on either side of the token.
    line_behind: str
    ends_table: bool  # No key follows it before the next header, so a new table here would capture none.
    values: Mapping[Keys, str]  # All the others, without their quotes.

    @property
    def is_in_string(self) -> bool:
        return self.before[:1] in ('"', "'")

    @property
    def pattern_before(self) -> str:
        """What has been typed of one pattern, in a string that can hold several."""
        return _BEFORE_PATTERN.split(self.before)[-1]


def holds_own_settings(file: Path) -> bool:
    return file.name in _PREFIXES


def cursor_at(file: Path, before: str, behind: str) -> Cursor | None:
    """Given the file's text on either side. None in a comment, and outside our settings."""
    text, prefix = before + _MARK + behind, _PREFIXES[file.name]
    tokens = list(tokens_of(text))
    if any(token.keys == ("tool", "archline") for token in tokens):
        prefix = ("tool", "archline")
    at = next((at for at, each in enumerate(tokens) if 0 <= len(before) - each.start < len(each.text)), None)
    if at is None:
        return None
    own, size = tokens[at], len(prefix)
    keys = own.keys if own.role == "value" else own.keys[:-1]
    if keys[:size] != prefix and not (own.role == "header" and keys == prefix[: len(keys)]):
        return None
    end, offset = own.start + len(own.text), len(before) - own.start
    line_behind = text[end:].partition("\n")[0]
    following = next((each for each in tokens[at:] if each.start > end + len(line_behind)), None)
    others = (each for each in tokens if each is not own and each.keys[:size] == prefix)
    return Cursor(
        own.role,
        keys[size:],
        prefix,
        own.text[:offset],
        own.text[offset + 1 :],
        text[: own.start].rpartition("\n")[2],
        line_behind,
        ends_table=following is None or following.role == "header",
        values={each.keys[size:]: each.text.strip("\"'") for each in others},
    )


def module_names(project: "LiveProject", file: Path, typed: str, container: str | None) -> list[str]:
    """The modules and paths that go one part further than what is typed, for the settings in this file."""
    if (path := project.path_of(file)) is None:
        return []
    tree = project.checker.rule_set.context.module_tree(RuleScope(parent(path)))
    try:
        containers = [None] if container is None else tree.find(parse_pattern(container))
        return sorted({name for each in containers for name in tree.continuations(typed, each)})
    except ValueError:  # It is no pattern yet.
        return []
