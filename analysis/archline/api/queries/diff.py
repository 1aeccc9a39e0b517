"""A project's architecture at its reference and now, set side by side."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import asdict

from archline.api.analysis.analyser import Analyser
from archline.api.analysis.architecture import Architecture
from archline.api.queries.check import exceptions_from_folder
from archline.api.results import Finding
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.graph.imports import Role
from archline.structure import difference


class DiffReport(difference.Difference, frozen=True):
    JSON_FIELDS: ClassVar = (*difference.Difference.__struct_fields__, "exceptions")

    exceptions: Sequence[Finding]  # As in `CheckReport`.


def changes_in(state: ProjectState, seed: int) -> DiffReport:
    if state.earlier is None or state.reference is None:
        raise ArchlineError("there is nothing to compare with: open the project with `since`")
    # One analyser does both, so that the second clustering is searched from the first.
    analyser = Analyser(seed)
    before, after = state.earlier.analyse(analyser), state.analyse(analyser)
    moved = state.scope.keys_inside(state.reference.renames)
    renames = {old: inside for old, new in moved.items() if (inside := state.scope.inside(new))}
    broken, relative = state.checker.broken_imports(), state.scope.relative
    lost = {(relative(source), relative(target)) for source, target in broken.lost_edges()} if broken else ()
    sides = _side(state.earlier, before), _side(state, after)
    found = difference.difference(*sides, renames, after.graph, lost)
    return DiffReport(**asdict(found), exceptions=exceptions_from_folder(state))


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
