"""Takes the branches of `#if` one at a time, for a text in which they are rival halves of one construct.

Lines are emptied and never removed, so each position stays as it is.
"""

import re
from collections.abc import Iterator

# A line with a quote may be the end of a string that spans lines.
_DIRECTIVE = re.compile(r'^[ \t]*+#[ \t]*+(if|elif|else|endif)\b[ \t(]*+(!?)[^\n"]*+$', re.MULTILINE)
_MAY_BE_DIRECTIVE = re.compile(r"#[ \t]*+(?:if|el|endif)")  # It is found far sooner, by its first character.
_MOST_VARIANTS = 6

# For each `#if` around some code, from the outermost: its number, and the number of the branch.
_Choices = tuple[tuple[int, int], ...]


def has_conditions(text: str) -> bool:
    return bool(_MAY_BE_DIRECTIVE.search(text) and _DIRECTIVE.search(text))


def variants(text: str) -> Iterator[str]:
    """Texts with one branch of each `#if`, until each branch has been in one. The first takes all symbols
    to be defined, as far as it can."""
    pieces = list(_pieces(text))
    waiting = sorted({choices for choices, _ in pieces})
    for attempt in range(_MOST_VARIANTS):
        # An `#if !A` without `#else` has only branch 1, and is often the rival of an earlier `#if A`.
        chosen = {} if attempt else {group: 0 for choices in waiting for group, _ in choices}
        for choices in waiting:
            if all(chosen.get(group, branch) == branch for group, branch in choices):
                chosen.update(choices)
        yield "".join(
            code if chosen.items() >= set(choices) else "\n" * code.count("\n") for choices, code in pieces
        )
        if not (waiting := [choices for choices in waiting if not chosen.items() >= set(choices)]):
            break


def _pieces(text: str) -> Iterator[tuple[_Choices, str]]:
    """The code between directives. The branch for a symbol that is defined has the number 0."""
    around: list[tuple[int, int, bool]] = []  # With whether the condition starts with `!`.
    start = 0
    for number, found in enumerate((*_DIRECTIVE.finditer(text), None)):
        choices = tuple((group, branch ^ (is_negated and branch < 2)) for group, branch, is_negated in around)
        yield choices, text[start : found.start() if found else None]
        if found is None:
            return
        start = found.end()
        if found[1] == "if":
            around.append((number, 0, bool(found[2])))
        elif around:
            group, branch, is_negated = around.pop()
            if found[1] != "endif":
                around.append((group, branch + 1, is_negated))
