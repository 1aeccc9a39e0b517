"""Where a folder stands: what it holds, what it uses and what uses it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from posixpath import commonpath

from msgspec import Struct

from archline.api.analysis.architecture import Architecture
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.graph.imports import Kind, Role
from archline.graph.paths import ancestors, is_within


class FolderExplanation(Struct, frozen=True):
    """Its tables have the most first. They follow re-exports, and leave tests out."""

    path: str
    files: int
    tests: int
    subsystems: Mapping[str, int]  # How many of its files are in each.
    layers: Mapping[str, int]
    uses: Mapping[str, int]  # How many of its files use each file or folder that stands beside or above it.
    users: Mapping[str, int]  # How many files of each of those use it.
    most_used: Mapping[str, int]  # How many files outside it use each of its own.


def explain_folder(
    state: ProjectState, paths: Sequence[str], architecture: Architecture
) -> FolderExplanation:
    """`paths` are those of its files, from the root."""
    folder, roles, relative = commonpath(paths), state.codebase.roles, state.scope.relative
    own = [path for path in paths if roles[path] != Role.TEST]
    nodes = [node for path in own if (node := architecture.node(state.scope.inside(path) or "")) is not None]
    if not any(map(state.scope.holds, paths)):
        raise ArchlineError(f"{folder} is outside {state.folder}")
    crossing = [
        (source, target)
        for source in state.codebase.edges
        if roles[source] != Role.TEST
        for target, edge in state.workspace.followed(source)[0].items()
        if edge.kind is not Kind.TEST
        if roles[target] != Role.TEST and is_within(source, folder) != is_within(target, folder)
    ]
    outgoing = [(source, target) for source, target in crossing if is_within(source, folder)]
    incoming = [(source, target) for source, target in crossing if is_within(target, folder)]

    def neighbour(path: str) -> str:
        """The greatest folder that holds the file, and not this folder too."""
        apart = [above for above in ancestors(path) if not is_within(folder, above)]
        return f"{relative(apart[-1])}/" if apart else relative(path)

    positions = [architecture.position(node) for node in nodes]
    return FolderExplanation(
        relative(folder) or ".",
        len(own),
        len(paths) - len(own),
        subsystems=_tally(each.subsystem for each in positions),
        layers=_tally(each.layer for each in positions if each.layer),
        uses=_tally(name for _, name in {(source, neighbour(target)) for source, target in outgoing}),
        users=_tally(neighbour(source) for source in {source for source, _ in incoming}),
        most_used=_tally(relative(target) for _, target in incoming),
    )


def _tally(names: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(names).items(), key=lambda item: (-item[1], item[0])))
