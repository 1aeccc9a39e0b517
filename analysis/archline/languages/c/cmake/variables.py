"""Works out CMake's arguments as far as its files alone allow.

Every branch of an `if` counts, so a variable holds all the values that it may have. Paths in the workspace
start with `ROOT`, which tells them from relative ones and from those of the system.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

ROOT = "/\0"
_REFERENCE = re.compile(r"\$\{([^${}]*+)\}")
_GENERATOR_EXPRESSION = re.compile(r"\$<([^<>:]*+)(?::([^<>]*+))?>")
_UNKNOWN = re.compile(r"\$[\w{<(]")  # Such as `$ENV{HOME}`. Any other `$` ends a regular expression.
_AS_WRITTEN = ("BUILD_INTERFACE", "BUILD_LOCAL_INTERFACE", "TARGET_OBJECTS", "LINK_ONLY", "1")
_MOST_STEPS = 20_000  # For one argument. A value can be made to refer to itself.
_LONGEST = 20_000  # Or to double at each step.


class Word(Struct, frozen=True, gc=False):
    text: str
    is_optional: bool = False  # Only some platforms or options have it.


Variables = dict[str, tuple[Word, ...]]


def expanded(arguments: Iterable[str], variables: Mapping[str, tuple[Word, ...]]) -> list[Word]:
    """An argument that needs an unknown variable is left out."""
    return [word for argument in arguments for word in _expanded(argument, variables)]


def _expanded(argument: str, variables: Mapping[str, tuple[Word, ...]]) -> Iterator[Word]:
    waiting = [Word(argument)]
    for _ in range(_MOST_STEPS):
        if not waiting:
            return
        word = waiting.pop()
        text = word.text
        if len(text) > _LONGEST:
            continue
        if reference := _REFERENCE.search(text):
            before, after = text[: reference.start()], text[reference.end() :]
            for value in reversed(variables.get(reference[1], ())):
                waiting.append(Word(before + value.text + after, word.is_optional or value.is_optional))
        elif expression := _GENERATOR_EXPRESSION.search(text):
            # An inner expression, such as `$<PLATFORM_ID:Linux>`, leaves the outer one an empty condition.
            kept = (expression[2] or "") if expression[1] in ("", *_AS_WRITTEN) else ""
            text = text[: expression.start()] + kept + text[expression.end() :]
            waiting.append(Word(text, word.is_optional or not expression[1]))
        else:
            items = filter(None, text.split(";"))
            yield from (Word(each, word.is_optional) for each in items if not _UNKNOWN.search(each))
