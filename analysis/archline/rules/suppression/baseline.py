"""The baseline: the findings that a team has accepted, as sorted lines of text."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct, field

from archline.errors import ArchlineError
from archline.graph.codebase import Codebase
from archline.settings.loading import BASELINE_NAME
from archline.writing import write_file

__all__ = ["BASELINE_NAME", "CHAIN_END", "Baseline", "BaselineEntry", "parse_baseline", "write_baseline"]

FORMAT = 1
# Stands in place of a code, in an entry for the last edge of an accepted chain. Without these entries,
# accepting a chain's first import would also accept each chain that later branches off it.
CHAIN_END = "chain-end"

_HEADER = f"""\
# Findings that Archline treats as known. `archline check --update-baseline` rewrites this file.
format {FORMAT}
"""
_WORD = r'"(?:[^"\\]|\\.)*+"|[^\s"]++'
_ENTRY = re.compile(rf"({_WORD})\s++->\s++({_WORD})\s++([a-z-]++)(?:\s++({_WORD}))?")
_FINGERPRINT = re.compile(rf"({_WORD})\s++~\s*+((?:[0-9a-f]{{4}})*+)")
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
        return any(link.module == self.target for link in links)


class Baseline(Struct, frozen=True):
    entries: frozenset[BaselineEntry] = frozenset()
    # For each file that an entry names, a fingerprint by which it is recognised under another path.
    fingerprints: Mapping[str, str] = field(default_factory=dict)
    exists: bool = False

    def text(self) -> str:
        lines = [
            ((path, ""), f"{_quoted(path)} ~ {fingerprint}".rstrip())
            for path, fingerprint in self.fingerprints.items()
        ]
        for entry in self.entries:
            line = f"{_quoted(entry.source)} -> {_quoted(entry.target)} {entry.code}"
            lines.append(
                ((entry.source, line), f"{line} {_quoted(entry.contract)}" if entry.contract else line)
            )
        return _HEADER + "".join(f"{line}\n" for _, line in sorted(lines))


def findings_in(entries: Iterable[BaselineEntry]) -> set[BaselineEntry]:
    """The entries that stand for a finding, which the ends of chains do not."""
    return {entry for entry in entries if entry.code != CHAIN_END}


def _quoted(word: str) -> str:
    return word if _PLAIN.fullmatch(word) else json.dumps(word, ensure_ascii=not word.isprintable())


def _unquoted(word: str) -> str:
    return str(json.loads(word)) if word.startswith('"') else word


def parse_baseline(text: str | None) -> Baseline:
    """Lines may come in any order, and twice, as a merge can leave them."""
    if text is None:
        return Baseline()
    if conflict := re.search(r"(?m)^(?:<{7}|={7}|>{7})", text):
        reason = "The baseline has conflict markers. Delete them, and keep the lines of both sides."
        raise ArchlineError(reason, BASELINE_NAME, text.count("\n", 0, conflict.start()) + 1)
    numbered = enumerate(map(str.strip, text.removeprefix("\ufeff").split("\n")), 1)
    lines = [(number, line) for number, line in numbered if line and not line.startswith("#")]
    entries, fingerprints = set(), dict[str, str]()
    for number, line in lines:
        try:
            if version := re.fullmatch(r"format\s+([1-9][0-9]{0,8})", line):
                if int(version[1]) > FORMAT:
                    raise ValueError(
                        f"The baseline has the newer format {version[1]}. Upgrade Archline to read it."
                    )
            elif number == lines[0][0]:
                raise ValueError(f"A baseline starts with the line 'format {FORMAT}'.")
            elif entry := _ENTRY.fullmatch(line):
                entries.add(BaselineEntry(*map(_unquoted, entry.groups(""))))
            elif fingerprint := _FINGERPRINT.fullmatch(line):
                path = _unquoted(fingerprint[1])
                fingerprints[path] = max(fingerprint[2], fingerprints.get(path, ""))
            else:
                raise ValueError("Expected 'SOURCE -> TARGET CODE', or 'PATH ~ FINGERPRINT'.")
        except json.JSONDecodeError:
            raise ArchlineError("A quoted name is not a valid JSON string.", BASELINE_NAME, number) from None
        except ValueError as error:
            raise ArchlineError(str(error), BASELINE_NAME, number) from None
    return Baseline(frozenset(entries), fingerprints, exists=True)


def write_baseline(root: Path, text: str) -> None:
    """Replace the file in one step, so that an interrupted write leaves the old one whole."""
    write_file(root / BASELINE_NAME, text.encode())
