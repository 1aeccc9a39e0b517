"""The rules of one `.gitignore`, as two patterns: a walk asks about every file."""

import re
from collections.abc import Iterable
from functools import cache

# Pieces of pathspec's regexes: `*`, `**/` after a name or at the start, and what stands between two of them.
_STAR = re.escape("[^/]*")
_FOLDERS = re.compile(r"(\(\?:/\.\+\)\?|\(\?:\.\+/\)\?)")
_BETWEEN_STARS = re.compile(rf"{_STAR}((?:\\[^/]|\[\^?+\]?+[^\]/]*+\]|[^\\\[/(])*+)(?={_STAR})")
_NEGATED = re.compile(r"(?<!\\)\[\^(?!/\])")  # `[!x]`, which must not match a `/`.
_LONGEST_RULE = 4096


class IgnoreRules:
    """Judges a path by itself. The caller must not ask about anything inside an ignored folder."""

    def __init__(self, lines: Iterable[str], strip: int = 0, prefix: str = "") -> None:
        """The rules see a workspace path less its first `strip` characters, after `prefix`."""
        self._strip, self._prefix = strip, prefix
        rules = [rule for line in lines if (rule := _translate(line))]
        self._ignores = [False, *(ignores for _, _, ignores in rules)]
        numbered = list(enumerate(rules, 1))[::-1]  # The last rule that matches decides.
        by_name = _FirstMatch({number: regex for number, (regex, on_name, _) in numbered if on_name})
        self._by_name = cache(by_name)
        self._by_path = _FirstMatch(
            {number: regex for number, (regex, on_name, _) in numbered if not on_name}
        )

    def verdict(self, path: str, name: str) -> bool | None:
        """Whether the path is ignored, or None if no rule speaks. For a folder both end with `/`."""
        rule = max(self._by_name(name), self._by_path(self._prefix + path[self._strip :]))
        return self._ignores[rule] if rule else None


class _FirstMatch:
    def __init__(self, regexes: dict[int, str]) -> None:
        self._numbers = [0, *regexes]
        # An empty group at the end tells which matched. Groups around them would cost quadratic time.
        choices = "|".join(rf"{regex}\Z()" for regex in regexes.values())
        self._match = re.compile(choices or "(?!)").match

    def __call__(self, text: str) -> int:
        match = self._match(text)
        return self._numbers[match.lastindex or 0] if match else 0


def _translate(line: str) -> tuple[str, bool, bool] | None:
    """A rule's regex, whether it looks at the base name alone, and whether it ignores or restores."""
    if not line.strip() or line.startswith("#") or len(line) > _LONGEST_RULE:
        return None
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    # pathspec lets a last `**` match by prefix. Spelt out, it matches whole paths, as we need.
    line = re.sub(r"/\*\*(/?) *$", r"/**/*\1", line)
    try:
        regex, ignores = GitIgnoreSpecPattern.pattern_to_regex(line)
        if not isinstance(regex, str):
            return None
        regex = _without_backtracking(regex.replace("(?P<ps_d>/)", "/"))
        if "[" in line:
            regex = _NEGATED.sub(r"(?!/)\g<0>", regex)
            re.compile(regex)
    except (ValueError, re.error):
        return None  # Git passes over a malformed rule too.
    if not regex.startswith("^"):
        regex = ".+/" if "/" in regex else ".+"
    on_name = "/" not in line.rstrip().rstrip("/")
    return regex.removeprefix("^(?:.+/)?") if on_name else regex, on_name, bool(ignores)


def _without_backtracking(regex: str) -> str:
    """What stands between two wildcards may as well match at its first chance. Trying every other
    would take time that grows exponentially with their number."""
    regex = _BETWEEN_STARS.sub(r"(?>[^/]*?\1)", regex)
    start, *pieces = _FOLDERS.split(regex)
    for wildcard, between in zip(pieces[:-2:2], pieces[1:-2:2], strict=True):
        start += f"(?>{wildcard.replace('.+', '.+?')}?{between}(?=/))"
    return start + "".join(pieces[-2:])
