"""Settings as they were found: the values, and where each is written."""

import re
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from archline.errors import ArchlineError
from archline.graph.paths import is_within, join, normalised
from archline.settings.keys import Settings
from archline.settings.rule_kinds import Rule

TACH_DOMAIN_NAME = "tach.domain.toml"

_DEFAULTS = Settings()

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
    """The files that a rule sees: those below its settings, and of those, the ones that its tool reads."""

    folder: str = ""  # That of the settings. The source roots and the rule's patterns start there.
    packages: tuple[str, ...] = ()  # The root packages of import-linter.
    roots: tuple[tuple[str, str], ...] = ()  # The source roots of tach, each with its project's folder.

    @property
    def is_of_other_tool(self) -> bool:
        return bool(self.packages or self.roots)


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
    is_error: bool = False  # It was surely meant to be, so a pass would mislead.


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
    opened: str = ""  # The folder that was opened. It is product, whatever its name.


class FolderSettings(Struct, frozen=True):
    """One folder's settings: our own, joined with those translated from other tools.

    They apply to the files below the folder, and their paths start there.
    """

    settings: Settings
    folder: str  # From the root.
    rules: tuple[DeclaredRule, ...] = ()  # Our own, then those of other tools.
    notices: tuple[Notice, ...] = ()
    place: Location | None = None  # The start of our own settings, if the folder has any.
    tach_comments: TachComments | None = None
    written: Settings = _DEFAULTS  # Our own, without what other tools and the folders above add.


class LoadedSettings(Struct, frozen=True):
    """The settings that bear on an opened folder. Folders are paths from the root, outermost first."""

    root: Path
    opened: str = ""
    by_folder: tuple[FolderSettings, ...] = ()
    # Those that have a baseline or settings. The first holds the opened folder, or else is that folder.
    baseline_folders: tuple[str, ...] = ("",)
    files: tuple[Path, ...] = ()  # Every path that was looked for, found or not.

    def above(self, path: str) -> list[FolderSettings]:
        """Those that apply to a file or folder, nearest first."""
        return [each for each in reversed(self.by_folder) if is_within(path, each.folder)]

    def own_at(self, path: str) -> FolderSettings:
        """The nearest of our own. Their `disable` has the codes of those above, too."""
        own = (each for each in self.above(path) if each.place)
        return next(own, None) or FolderSettings(_DEFAULTS, self.project_folder)

    def is_disabled(self, code: str, path: str) -> bool:
        return bool(self.by_folder) and code in self.own_at(path).settings.disable

    def turns_off(self, code: str, contract: str | None, path: str) -> bool:
        """As `is_disabled`. But a rule is turned off only in the folder that declares it."""
        if contract is None:
            return self.is_disabled(code, path)
        declaring = (
            each.folder
            for each in self.above(path)
            if any(declared.rule.name == contract for declared in each.rules)
        )
        return all(code in self.own_at(folder).written.disable for folder in declaring)

    def has_only_other_rules(self, path: str) -> bool:
        """Do rules apply to the file or folder, and are they all import-linter's or tach's?"""
        above = self.above(path)
        return any(each.rules for each in above) and not any(each.settings.rules for each in above)

    def tach_comments_at(self, path: str) -> TachComments | None:
        return next((each.tach_comments for each in self.above(path) if each.tach_comments), None)

    @property
    def own(self) -> FolderSettings:
        """Those that decide how the opened folder is analysed."""
        return self.own_at(self.opened)

    @property
    def settings(self) -> Settings:
        return self.own.settings

    @property
    def project_folder(self) -> str:
        """The nearest folder with settings or a baseline at or above the opened one, or else that one."""
        return max((folder for folder in self.baseline_folders if is_within(self.opened, folder)), key=len)

    @property
    def paths(self) -> list[str]:
        """Those of `files` that lie below the root, as paths from it."""
        inside = (file for file in self.files if file.is_relative_to(self.root))
        return [file.relative_to(self.root).as_posix() for file in inside]

    @property
    def rules(self) -> list[DeclaredRule]:
        return [rule for each in self.by_folder for rule in each.rules]

    @property
    def reading(self) -> ReadingOptions:
        exclude: list[str] = []
        source_roots: list[tuple[str, str]] = []
        roles: list[tuple[str, str]] = []
        for each in self.by_folder:
            folder, settings = each.folder, each.settings
            exclude += (_from_root(folder, pattern) for pattern in settings.exclude)
            roots = (normalised(join(folder, root)) for root in settings.source_roots)
            source_roots += ((folder, root) for root in roots if root is not None)
            for role, patterns in asdict(settings.roles).items():
                roles += ((role, _from_root(folder, pattern)) for pattern in patterns)
        return ReadingOptions(tuple(exclude), tuple(source_roots), tuple(roles), self.opened)


def _from_root(folder: str, pattern: str) -> str:
    """A `.gitignore` pattern that was written in the folder, as it would be written at the root."""
    if not folder or not pattern.strip() or pattern.startswith("#"):
        return pattern
    negation, pattern = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    is_anchored = "/" in pattern.rstrip().removesuffix("/")
    escaped = re.sub(r"[][*?\\]", r"\\\g<0>", folder)
    return f"{negation}/{escaped}/{pattern.removeprefix('/') if is_anchored else f'**/{pattern}'}"
