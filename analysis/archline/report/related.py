"""The files that probably must change too, each with its reason."""

import os
from collections.abc import Iterable
from pathlib import Path

from archline.api.queries.related import Related
from archline.history.related import RelatedFile
from archline.report.listing import first_rows, section
from archline.report.terminal_text import printable


def related_text(related: Related, since: str | None, tests: bool) -> str:
    """With `since`, the given files are those that have changed since that revision."""
    given = related.given
    if not (given or related.forgotten or related.others):
        return printable(f"No source file has changed since {since}.")
    subject = given[0] if len(given) == 1 else f"the {len(given):,} files"
    subject = printable(subject + f"{',' * (len(given) == 1)} changed since {since}" * bool(since))
    if tests:
        lines = section(f"Tests to run first for {subject}", _rows(related.files))
        return "\n".join(lines[1:]) or f"No test is related to {subject}."
    forgotten = {each.path for each in related.forgotten}
    files, others = (
        [each for each in listed if each.path not in forgotten] for listed in (related.files, related.others)
    )
    lines = [
        *section("Seems forgotten, as it usually changes too", _rows(related.forgotten)),
        *section(f"Related to {subject}, the likeliest first", _rows(files)),
        *section("Other files that often change too", _rows(others)),
    ]
    return "\n".join(lines[1:]) or f"No file is related to {subject}."


def related_paths(related: Related, folder: Path, working_folder: Path) -> str:
    """One a line, from the working folder, to hand to a test runner. None can pass for an option."""
    paths = (os.path.relpath(folder / each.path, working_folder) for each in related.files)
    return "\n".join(printable(os.path.join(".", path) if path[0] in "-@" else path) for path in paths)


def _rows(files: Iterable[RelatedFile]) -> list[str]:
    return first_rows([(each.path, each.reason) for each in files], None)
