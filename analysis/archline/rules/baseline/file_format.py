"""The baseline: the findings that a team has accepted, as sorted lines of text."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct, field
from msgspec.structs import replace

from archline.errors import ArchlineError
from archline.graph.codebase import Codebase
from archline.graph.paths import basename
from archline.rules.baseline.hashes import hashes_as_text, hashes_from_text
from archline.settings.loading import BASELINE_NAME as BASELINE_NAME
from archline.settings.rule_kinds import composed

FORMAT = 2  # It adds the lines of `ORDER`. A file without those stays in format 1.
# Stands in place of a code, in an entry for the last edge of an accepted chain. Without these entries,
# accepting a chain's first import would also accept each chain that later branches off it.
CHAIN_END = "chain-end"
PARTED = "parted"  # Another that is no code. See `partings.py`.
TANGLED = "tangled"  # And another. See `accepted_tangles`.
ORDER = "order"  # Another, which has a line of its own kind. See `orders.py`.
ALLOWED = "allowed"  # And one for an import that goes up that order, yet is no finding.
LISTED = "*"  # In a path, it stands for the files of a folder. See `listings.py`.
OF_STRUCTURE = (ALLOWED, ORDER, PARTED, TANGLED)  # These record how things stood, and excuse nothing.

HEADER = (
    "# Findings that Archline treats as known. `archline check --update-baseline` rewrites this file.",
    "format 1",
)
BOM = "\ufeff"
LINE_END = r"\r\n?|\n"

_FORMAT = re.compile(r"format\s+([1-9][0-9]{0,8})")
_WORD = r'"(?:[^"\\]|\\.)*+"|[^\s"]++'
_ENTRY = re.compile(rf"({_WORD})\s++->\s++({_WORD})\s++([a-z-]++)(?:\s++({_WORD}))?")
_FINGERPRINT = re.compile(rf"({_WORD})\s++~\s*+((?:[0-9a-f]{{4}})*+)")
_ORDER = re.compile(rf"({_WORD})\s++=((?:\s++(?:{_WORD})(?:\s++>\s++(?:{_WORD}))*+)?)")
_PLAIN = re.compile(r"[\w.@/][\w.@/+:\[\]()$-]*")


class BaselineEntry(Struct, frozen=True, order=True):
    """One accepted finding. It has no line number, so that editing the file does not lose it."""

    source: str
    target: str  # A path, the name of an external module, or "" for a finding on a whole file.
    code: str
    contract: str = ""  # The name of the declared rule, if there is one.

    def is_in(self, codebase: Codebase) -> bool:
        """Is its import, or its file, still there?"""
        links = codebase.links.get(self.source)
        if links is None or not self.target or self.target in codebase.edges[self.source]:
            return links is not None
        return any(self.target in (link.module, link.site.module) for link in links)

    def renamed(self, renames: Mapping[str, str]) -> "BaselineEntry":
        source, target = renames.get(self.source, self.source), renames.get(self.target, self.target)
        return BaselineEntry(source, target, self.code, self.contract)


Subject = BaselineEntry | str  # What a line is about: an entry, or the path whose fingerprint it holds.


def _never(path: str) -> bool:
    return False


class Baseline(Struct, frozen=True):
    entries: frozenset[BaselineEntry] = frozenset()
    # For each file that an entry names, a fingerprint by which it is recognised under another path.
    # The listings of folders are kept here too. See `listings.py`.
    fingerprints: Mapping[str, str] = field(default_factory=dict)
    exists: bool = False
    # Whether a file is there but not analysed. Its entries then wait for it, and pass to no other file.
    is_unseen: Callable[[str], bool] = _never

    def lines(self) -> dict[Subject, str]:
        lines: dict[Subject, str] = {entry: _entry_line(entry) for entry in self.entries}
        lines.update((path, f"{_quoted(path)} ~ {text}".rstrip()) for path, text in self.fingerprints.items())
        return lines

    def renamed(self, renames: Mapping[str, str]) -> "Baseline":
        if not renames:
            return self
        entries = frozenset(entry.renamed(renames) for entry in self.entries)
        fingerprints = {renames.get(path, path): text for path, text in self.fingerprints.items()}
        return replace(self, entries=entries, fingerprints=fingerprints)


def with_format(line: str, baseline: Baseline) -> str:
    """Any line of the file's head. That of the format is raised if the baseline needs it."""
    is_raised = _FORMAT.fullmatch(line.strip()) and any(entry.code == ORDER for entry in baseline.entries)
    return f"format {FORMAT}" if is_raised else line


def place_of(subject: Subject) -> tuple[str, str]:
    """Lines are sorted by this: a file's fingerprint, and then its entries."""
    return (subject, "") if isinstance(subject, str) else (subject.source, _entry_line(subject))


def paths_in(entries: Iterable[BaselineEntry]) -> set[str]:
    """Their sources and targets, external modules too."""
    return {path for entry in entries for path in (entry.source, entry.target) if path}


def can_be_path(name: str) -> bool:
    """A baseline can hold any text, but this system cannot look for a file of just any name."""
    try:
        return b"\0" not in os.fsencode(name)
    except UnicodeEncodeError:
        return False


def findings_in(entries: Iterable[BaselineEntry]) -> set[BaselineEntry]:
    """The entries that stand for a finding, and do not merely record how things stood."""
    return {entry for entry in entries if entry.code not in (CHAIN_END, *OF_STRUCTURE)}


def order_entry(folder: str, children: Iterable[str]) -> BaselineEntry:
    """The children come from the top down. They and the folder are named as siblings are."""
    names = " > ".join(_quoted(child.removeprefix(folder)) for child in children)
    return BaselineEntry(folder.removesuffix("/") or ".", "", ORDER, names)


def order_in(entry: BaselineEntry) -> tuple[str, list[str]]:
    """The folder and the children of an `order_entry`."""
    folder = "" if entry.source == "." else f"{entry.source}/"
    return folder, [folder + _unquoted(word) for word in re.findall(_WORD, entry.contract)[::2]]


def _entry_line(entry: BaselineEntry) -> str:
    if entry.code == ORDER:
        return f"{_quoted(f'{entry.source}/')} = {entry.contract}".rstrip()
    line = f"{_quoted(entry.source)} -> {_quoted(entry.target)} {entry.code}"
    return f"{line} {_quoted(entry.contract)}" if entry.contract else line


def _quoted(word: str) -> str:
    return word if _PLAIN.fullmatch(word) else json.dumps(word, ensure_ascii=not word.isprintable())


def _unquoted(word: str) -> str:
    return str(json.loads(word)) if word.startswith('"') else word


def parse_line(line: str) -> BaselineEntry | tuple[str, str] | None:
    """An entry, a path with its fingerprint, or None for the line that gives the format."""
    if entry := _ENTRY.fullmatch(line):
        source, target, code, contract = map(_unquoted, entry.groups(""))
        if code != ORDER:
            return BaselineEntry(source, target, code, composed(contract))
    if fingerprint := _FINGERPRINT.fullmatch(line):
        return _unquoted(fingerprint[1]), fingerprint[2]
    if order := _ORDER.fullmatch(line):
        entry_of_order = BaselineEntry(_unquoted(order[1]).removesuffix("/"), "", ORDER, order[2].strip())
        if '"' in entry_of_order.contract:
            order_in(entry_of_order)  # Fails now, and with the line, if a name is badly quoted.
        return entry_of_order
    if version := _FORMAT.fullmatch(line):
        if int(version[1]) > FORMAT:
            raise ValueError(f"The baseline has the newer format {version[1]}. Upgrade Archline to read it.")
        return None
    advice = " A comment needs a line of its own." if re.search(r"\s#", line) else ""
    raise ValueError(f"Expected 'SOURCE -> TARGET CODE', 'PATH ~ FINGERPRINT' or 'FOLDER/ = A > B'.{advice}")


def parse_baseline(text: str | None, file: str = BASELINE_NAME) -> Baseline:
    """Lines may come in any order, and twice, as a merge can leave them. Errors name `file`."""
    if text is None:
        return Baseline()
    if "\0" in text:
        raise ArchlineError("The baseline is not UTF-8 text. Save it as UTF-8.", file, 1)
    numbered = list(enumerate(re.split(LINE_END, text.removeprefix(BOM)), 1))
    for number, line in numbered:
        if line.startswith(("<" * 7, "=" * 7, ">" * 7)):
            reason = "The baseline has conflict markers. Delete them, and keep the lines of both sides."
            raise ArchlineError(reason, file, number)
    lines = [(number, bare) for number, line in numbered if (bare := line.strip()) and bare[0] != "#"]
    if lines and not _FORMAT.fullmatch(lines[0][1]):
        raise ArchlineError("A baseline starts with the line 'format 1' or 'format 2'.", file, lines[0][0])
    entries, fingerprints = set(), dict[str, str]()
    for number, line in lines:
        try:
            parsed = parse_line(line)
        except json.JSONDecodeError:
            raise ArchlineError("A quoted name is not a valid JSON string.", file, number) from None
        except ValueError as error:
            raise ArchlineError(str(error), file, number) from None
        if isinstance(parsed, BaselineEntry):
            entries.add(parsed)
        elif parsed:
            path, fingerprint = parsed
            is_repeated = path in fingerprints
            fingerprints[path] = (
                _merged(path, fingerprints[path], fingerprint) if is_repeated else fingerprint
            )
    return Baseline(frozenset(entries), fingerprints, exists=True)


def _merged(path: str, one: str, other: str) -> str:
    """Two branches' lines for one path. Either fingerprint will do, but a folder has the files of both."""
    if basename(path) != LISTED:
        return max(one, other)
    return hashes_as_text(hashes_from_text(one) | hashes_from_text(other))
