"""Reads settings and baselines that have faults, as an editor must while they are being typed.

What is read follows from the present texts alone, so a restart gives the same findings.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from archline.errors import ArchlineError
from archline.settings.loading import BASELINE_NAME, ReadText

Value = TypeVar("Value")
_MOST_PARTS = 8  # Each costs another reading. A file with more faults is left out whole.


def read_leniently(
    load: Callable[[ReadText], Value], read: ReadText, root: Path
) -> tuple[Value, list[ArchlineError]]:
    """What `load` gives once the faulty parts are left out, and a fault that tells of each."""
    rests: dict[Path, str] = {}
    faults: list[ArchlineError] = []
    while True:
        try:
            return load(lambda file: rests[file] if file in rests else read(file)), faults
        except ArchlineError as error:
            file = root / (error.path or "")
            if not (text := rests[file] if file in rests else read(file)):
                raise
            has_many = sum(fault.path == error.path for fault in faults) >= _MOST_PARTS
            rests[file], part = _without_fault(file, text, None if has_many else error.line)
            reason = f"{error.reason} Until that is mended, this {part} is not applied."
            faults.append(ArchlineError(reason, error.path, error.line))


def _without_fault(file: Path, text: str, line: int | None) -> tuple[str, str]:
    """The rest of the text, and a word for what it lacks."""
    from archline.settings.faulty_parts import without_faulty_part

    rest, part = text, ""
    if line and file.suffix == ".toml":
        rest, part = without_faulty_part(text, line)
    elif line and file.name == BASELINE_NAME:
        rest = "\n".join("" if number == line else each for number, each in enumerate(text.split("\n"), 1))
        rest, part = rest if re.search(r"(?m)^\s*format\b", rest) else text, "line"  # It needs that line.
    return (rest, part) if rest != text else ("", "file")
