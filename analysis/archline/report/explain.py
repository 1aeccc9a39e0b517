"""What `archline explain` prints of a file, a folder or a declaration."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from archline.api.queries.folder import FolderExplanation
from archline.api.results import Explanation, Reach
from archline.report.hover_text import facts
from archline.report.listing import first_rows, section
from archline.report.terminal_text import aligned, counted, printable

if TYPE_CHECKING:
    from archline.api.queries.declarations import DeclarationExplanation

_MOST_USES = 40
_MOST_ROWS = 10
_MOST_SUBSYSTEMS = 3


def folder_or_declaration_text(found: "FolderExplanation | DeclarationExplanation") -> str:
    return _folder_text(found) if isinstance(found, FolderExplanation) else _declaration_text(found)


def _declaration_text(found: "DeclarationExplanation") -> str:
    head = f"{found.path}:{found.line}: {found.sort} {found.name}, {counted(found.line_count, 'line')}"
    uses = [(each.target_name or "(the whole file)", each.target, _kind(each.kind)) for each in found.uses]
    users = [(e.source_name or "(top level)", f"{e.source}:{e.line}", _kind(e.kind)) for e in found.users]
    return "\n".join(
        [
            printable(head),
            *(section("Uses", first_rows(uses, _MOST_USES)) or ["", "It uses nothing of the project."]),
            *(section("Used by", first_rows(users, _MOST_USES)) or ["", "No code names it."]),
        ]
    )


def _kind(kind: str) -> str:
    return "(type)" * (kind == "type")


def _folder_text(found: FolderExplanation) -> str:
    tests = f" and {counted(found.tests, 'test')}" * bool(found.tests)
    lines = [printable(f"{found.path}/: {counted(found.files, 'file')}{tests}")]
    for title, counts in (
        ("Subsystems", found.subsystems),
        ("Layers", found.layers),
        ("Its files use", found.uses),
        ("Used by files of", found.users),
        ("Most used from outside", found.most_used),
    ):
        lines += section(title, _table(counts))
    return "\n".join(lines)


def _table(counts: Mapping[str, int]) -> list[str]:
    return first_rows([(f"{count:,}", name) for name, count in counts.items()], _MOST_ROWS, right=[0])


def explanation_text(explanation: Explanation, width: int = 80) -> str:
    from textwrap import wrap

    lines = [printable(explanation.position.path), ""]
    group = [("Group", explanation.group)] if explanation.group not in ("", explanation.cluster) else []
    for heading, text in facts(explanation, group):
        lines += wrap(printable(text), width, initial_indent=f"  {heading:12}", subsequent_indent=" " * 14)
    if reach := explanation.reach:
        rows = [(str(step.distance), f"{step.files:,}", _largest_subsystems(step)) for step in reach]
        table = aligned([("steps", "files", "subsystems"), *rows], right=(0, 1))
        total = counted(sum(step.files for step in reach), "file")
        lines += section(f"A change here can reach {total} through imports:", table)
    users = list(map(printable, explanation.used_by))
    return "\n".join([*lines, *section(f"Used by {counted(len(users), 'file')}:", users)])


def _largest_subsystems(step: Reach) -> str:
    counts = list(step.subsystems.items())[:_MOST_SUBSYSTEMS]
    rest = step.files - sum(count for _, count in counts)
    return ", ".join(f"{name} {count:,}" for name, count in [*counts, ("elsewhere", rest)] if count)
