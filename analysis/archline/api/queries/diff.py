"""A project's architecture at its reference and now, set side by side."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import asdict

from archline.api.analysis.analyser import Analyser
from archline.api.analysis.architecture import Architecture
from archline.api.queries.check import check_report, in_folder
from archline.api.queries.mended_findings import mended_findings
from archline.api.results import Finding
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.graph.imports import Role
from archline.structure import difference


class DiffReport(difference.Difference, frozen=True):
    JSON_FIELDS: ClassVar = (
        *difference.Difference.__struct_fields__,
        "exceptions",
        "new_findings",
        "mended_findings",
    )

    exceptions: Sequence[Finding]  # As in `CheckReport`.
    new_findings: Sequence[Finding]  # Those on which `check --since` fails.
    mended_findings: Sequence[Finding]  # Under their earlier paths and lines.


def changes_in(state: ProjectState, seed: int) -> DiffReport:
    if state.earlier is None or state.reference is None:
        raise ArchlineError("there is nothing to compare with: open the project with `since`")
    # One analyser does both, so that the second clustering is searched from the first.
    analyser = Analyser(seed)
    before, after = state.earlier.analyse(analyser), state.analyse(analyser)
    moved = state.scope.keys_inside(state.reference.renames)
    renames = {old: inside for old, new in moved.items() if (inside := state.scope.inside(new))}
    broken, relative = state.checker.broken_imports(), state.scope.relative
    lost = broken.lost_edges() if broken else set()
    sides = _side(state.earlier, before), _side(state, after)
    lost_inside = {(relative(source), relative(target)) for source, target in lost}
    found = difference.difference(*sides, renames, after.graph, lost_inside)
    checked = check_report(state, with_misplaced=False, refuses_exceptions=False)
    return DiffReport(
        **asdict(found),
        exceptions=checked.exceptions,
        new_findings=checked.failing,
        mended_findings=in_folder(
            mended_findings(state.earlier, state, state.reference, lost), state.earlier
        ),
    )


def _side(state: ProjectState, architecture: Architecture) -> difference.DiffSide:
    files = [
        architecture.position(node) for node, role in enumerate(architecture.graph.roles) if role != Role.TEST
    ]
    subsystems = {file.path: file.subsystem for file in files}
    edges = {
        (source, target): edge.kind
        for source in subsystems
        for target, edge in state.edges[source].items()
        if target in subsystems
    }
    layers = {file.path: file.layer for file in files if file.layer}
    return difference.DiffSide(edges, subsystems, layers, {file.path: file.role for file in files})
