"""Applies the rules of ignore files, exactly as git does.

A walk asks about every file, so the rules are compiled into two regular expressions: one for those that
look at the base name alone, and one for those that look at the whole path.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from archline.graph.paths import ancestors, basename
from archline.workspace.wildmatch import as_subject, to_regex

_LONGEST_RULE = 4096  # As long as a path can be. It bounds the time that a rule takes to compile.
# A line without its trailing spaces, of which a backslash keeps one.
_TRIMMED = re.compile(r"(?: *+(?:\\.?|[^ ]))*+", re.DOTALL)


class Spelling(NamedTuple):
    """How git compares names on this disk."""

    ignores_case: bool = False  # `core.ignorecase`
    precomposes: bool = False  # `core.precomposeunicode`: a name on disk is taken in its NFC form.


_EXACT = Spelling()


class _IgnoreRule(NamedTuple):
    regex: str
    is_anchored: bool  # It is matched against the whole path, and not the base name.
    ignores: bool  # False for a rule that starts with `!`.


class IgnoreRules:
    """Judges a path without its parents. The caller must not ask about anything in an ignored folder."""

    def __init__(
        self, lines: Iterable[str], strip: int = 0, prefix: str = "", spelling: Spelling = _EXACT
    ) -> None:
        """Rules are relative to the folder of their file.

        To make a workspace path so, its first `strip` characters are dropped (for a file below the root), and
        `prefix` is added (for one above it).
        """
        self._strip, self._prefix = strip, prefix
        rules = [rule for line in lines if (rule := _parse(line, spelling.ignores_case))]
        self._verdicts = [None, *(rule.ignores for rule in rules)]
        numbered = list(enumerate(rules, 1))[::-1]  # The last rule that matches decides.
        by_name = {number: rule.regex for number, rule in numbered if not rule.is_anchored}
        by_path = {number: rule.regex for number, rule in numbered if rule.is_anchored}
        self._by_name = cache(_FirstMatch(by_name, spelling))
        self._by_path = _FirstMatch(by_path, spelling)

    def verdict(self, path: str, name: str) -> bool | None:
        """Whether the path is ignored, or None if no rule matches. For a folder, both end with `/`."""
        return self._verdicts[max(self._by_name(name), self._by_path(self._prefix + path[self._strip :]))]


IgnoreStack = tuple[IgnoreRules, ...]  # In order of precedence: that of the deepest folder first.


def ignores(rules: IgnoreStack, path: str, name: str) -> bool:
    for each in rules:
        if (verdict := each.verdict(path, name)) is not None:
            return verdict
    return False


def read_rules(file: Path, spelling: Spelling, strip: int = 0, prefix: str = "") -> IgnoreStack:
    try:
        text = file.read_bytes().decode("utf-8-sig", "surrogateescape") if file.is_file() else ""
    except OSError:
        return ()
    # Git's template for `info/exclude` is all comments, and an empty stack makes a walk quicker.
    lines = [rule for line in text.split("\n") if (rule := line.removesuffix("\r")) and rule[0] != "#"]
    return (IgnoreRules(lines, strip, prefix, spelling),) if lines else ()


def rules_above(root: Path, top: Path, general_files: Iterable[Path], spelling: Spelling) -> IgnoreStack:
    """The rules that a root takes from the repository around it, whose `general_files` count from its top.

    If they ignore the root itself, it was opened on purpose, and none apply.
    """
    path = root.relative_to(top).as_posix()
    files = [(folder, top / folder / ".gitignore") for folder in ancestors(path)]
    rules: IgnoreStack = ()
    for folder, file in files + [("", file) for file in general_files]:
        way_down = path[len(folder) :].lstrip("/")
        steps = [step for step in (way_down, *ancestors(way_down)) if step]
        own_rules = read_rules(file, spelling)
        if any(ignores(own_rules, step + "/", basename(step) + "/") for step in steps):
            return ()
        rules += read_rules(file, spelling, prefix=way_down + "/")
    return rules


class _FirstMatch:
    """Gives the number of the first regular expression that matches a whole text, or 0."""

    def __init__(self, regexes: dict[int, str], spelling: Spelling) -> None:
        self._numbers = [0, *regexes]
        self._ignore_case, self._precomposes = spelling
        # An empty group at the end tells which matched. Groups around them would cost quadratic time.
        choices = "|".join(rf"{regex}\Z()" for regex in regexes.values())
        self._match = re.compile(choices or "(?!)").match

    def __call__(self, text: str) -> int:
        if self._ignore_case or not text.isascii():
            text = as_subject(normalize("NFC", text) if self._precomposes else text, self._ignore_case)
        match = self._match(text)
        return self._numbers[match.lastindex or 0] if match else 0


def _parse(line: str, ignore_case: bool) -> _IgnoreRule | None:
    """None for a comment, a blank line or a malformed rule, all of which git passes over."""
    if line.startswith("#") or len(line) > _LONGEST_RULE:
        return None
    written = _TRIMMED.findall(line)[0].removeprefix("!")
    pattern = written.removesuffix("/")
    if not pattern or (regex := to_regex(pattern.removeprefix("/"), ignore_case)) is None:
        return None
    # The `/` that marks a folder is no part of its path: `a/*` must not match `a/`.
    end = "/" if written.endswith("/") else "(?<!/)/?"
    return _IgnoreRule(regex + end, "/" in pattern, not line.startswith("!"))
