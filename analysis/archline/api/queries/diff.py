"""A project's architecture at its reference and now, set side by side."""

from collections.abc import Callable

from archline.api.analysis.architecture import Architecture
from archline.api.snapshot import Input
from archline.graph.codebase import Codebase
from archline.graph.imports import Role
from archline.structure.difference import Difference, State, difference

Shown = Callable[[str], str | None]


def changes_in(loaded: Input, seed: int = 0) -> Difference:
    """The input is a folder, opened with a revision."""
    project = loaded.project
    assert project and project.reference
    earlier, later = loaded.architectures(seed)
    renames = {
        before: after
        for old, new in project.reference.renames.items()
        if (before := project.shown(old)) and (after := project.shown(new))
    }
    return difference(
        _state(earlier, project.reference.codebase, project.shown),
        _state(later, project.codebase, project.shown),
        renames,
        later.graph,
    )


def _state(architecture: Architecture, codebase: Codebase, shown: Shown) -> State:
    files = [
        architecture.position(node) for node, role in enumerate(architecture.graph.roles) if role != Role.TEST
    ]
    subsystems = {file.path: file.subsystem for file in files}
    inside = {path: name for path in codebase.edges if (name := shown(path)) and name in subsystems}
    edges = {
        (name, inside[target]): edge.kind
        for source, name in inside.items()
        for target, edge in codebase.edges[source].items()
        if target in inside
    }
    return State(edges, subsystems, {file.path: file.layer for file in files if file.layer})
