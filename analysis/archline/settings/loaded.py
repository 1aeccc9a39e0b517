"""Settings as they were found: the values, and where each is written."""

import re
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from archline.errors import ArchlineError
from archline.graph.paths import normalised
from archline.settings.model import Settings
from archline.settings.rules import Rule

TACH_DOMAIN_NAME = "tach.domain.toml"

TachLevel = Literal["error", "warn", "off"]


class Location(Struct, frozen=True):
    """A point in a settings file."""

    path: Path  # Absolute.
    text: str
    offset: int = 0

    @property
    def line(self) -> int:
        """Counts from 1."""
        return self.text.count("\n", 0, self.offset) + 1

    @property
    def column(self) -> int:
        return self.offset - self.text.rfind("\n", 0, self.offset) - 1

    def at(self, offset: int) -> "Location":
        return Location(self.path, self.text, offset)

    def of(self, words: str) -> "Location":
        """The next occurrence of these whole words outside a comment, or this place if there is none."""
        spaced = r"[ \t]*".join(map(re.escape, words.split()))
        search = re.compile(rf"(?m)^[ \t]*[#;].*|(?<![\w./*-])({spaced})(?![\w./*-])")
        found = (match for match in search.finditer(self.text, self.offset) if match[1])
        return next((self.at(match.start()) for match in found), self)

    def error(self, reason: str) -> ArchlineError:
        return ArchlineError(reason, str(self.path), self.line)


class RuleScope(Struct, frozen=True):
    """Limits a rule of another tool to the files that the tool looks at. If empty, it sets no limit."""

    packages: tuple[str, ...] = ()  # The root packages of import-linter.
    roots: tuple[tuple[str, str], ...] = ()  # The source roots of tach, each with its project's folder.


class DeclaredRule(Struct, frozen=True):
    """A rule, whichever tool it was written for."""

    rule: Rule
    place: Location
    scope: RuleScope = RuleScope()
    more_places: tuple[Location, ...] = ()  # Other files that add to it: tach's domain files.
    tolerates_missing: bool = False  # A pattern that matches nothing is then only a hint.
    tolerates_unused_ignores: bool = False  # So is an entry of `ignore` that matches no import.


class Notice(Struct, frozen=True):
    """Tells the user that some part of the settings is not applied."""

    place: Location
    message: str


class TachComments(Struct, frozen=True):
    """How tach's settings report a `# tach-ignore` comment that is unused, or that gives no reason."""

    unused: TachLevel = "warn"
    without_reason: TachLevel = "off"


class Translation(Struct, frozen=True):
    """The settings of another tool, in our terms."""

    rules: tuple[DeclaredRule, ...]
    notices: tuple[Notice, ...] = ()
    source_roots: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    tach_comments: TachComments | None = None


class ReadingOptions(Struct, frozen=True):
    """What the settings say about which files are read, and how. Paths and patterns start at the root."""

    exclude: tuple[str, ...] = ()
    source_roots: tuple[tuple[str, str], ...] = ()  # The folder of some settings, and a root that they name.
    roles: tuple[tuple[str, str], ...] = ()  # A role and a pattern. The last pattern that matches decides.


class LoadedSettings(Struct, frozen=True):
    """Our own settings, joined with those translated from other tools."""

    settings: Settings
    root: Path  # The folder that paths in the settings are relative to.
    files: tuple[Path, ...] = ()  # Every path that was looked for, found or not.
    rules: tuple[DeclaredRule, ...] = ()  # Our own, then those of other tools.
    notices: tuple[Notice, ...] = ()
    place: Location | None = None  # The start of our own settings.
    tach_comments: TachComments | None = None
    own_source_roots: tuple[str, ...] = ()  # `settings.source_roots` also has those of the other tools.

    @property
    def reading(self) -> ReadingOptions:
        roots = (root for given in self.settings.source_roots if (root := normalised(given)) is not None)
        roles = ((role, each) for role, patterns in asdict(self.settings.roles).items() for each in patterns)
        return ReadingOptions(self.settings.exclude, tuple(("", root) for root in roots), tuple(roles))
