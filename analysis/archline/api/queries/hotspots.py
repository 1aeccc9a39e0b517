"""Where change and structure hurt each other most."""

from collections.abc import Sequence
from math import log2

from msgspec import Struct

from archline.api.analysis.architecture import Architecture
from archline.api.state import State
from archline.errors import ArchlineError
from archline.graph.imports import Role
from archline.history.commits import History
from archline.history.coupling import Coupling, couplings
from archline.history.recent import recent_changes

_FEWEST_COMMITS = 2  # Every new file has one.


class Hotspot(Struct, frozen=True):
    path: str
    cluster: str  # Its subsystem.
    commits: int | None  # The recent ones that changed it. None if there is no history.
    used_by: int  # The files of the product that use it, through re-exports too.
    score: float


class Hotspots(Struct, frozen=True):
    files: Sequence[Hotspot]  # The hottest first.
    couplings: Sequence[Coupling]  # The strongest first.
    since: str | None  # The day of the oldest recent commit. None if there is no history,
    notice: str | None  # and then this says why.


def hotspots_of(state: State, architecture: Architecture, history: History, top: int) -> Hotspots:
    if top < 1:
        raise ArchlineError(f"--top must be at least 1, and not {top}")
    graph, recent = architecture.graph, recent_changes(history)
    # A generated file changes because another does, so there is nothing in it to mend.
    left_out = {Role.TEST, Role.GENERATED, *architecture.roles_set_aside}
    nodes = {path: node for node, path in enumerate(graph.nodes) if graph.roles[node] not in left_out}
    files = []
    for path, node in nodes.items():
        used_by = int(architecture.centrality.in_degree[node])
        commits = recent.counts.get(path, 0) if recent.since else None
        if used_by and (commits is None or commits >= _FEWEST_COMMITS):
            # Without the logarithm, the list would be of the most used files, however seldom they change.
            score = round((commits or 1) * log2(1 + used_by), 3)
            files.append(Hotspot(path, architecture.subsystems[node], commits, used_by, score))
    files.sort(key=lambda each: (-each.score, -each.used_by))
    subsystems = {path: architecture.subsystems[node] for path, node in nodes.items()}
    imports = (row[:2] for each in (graph, state.direct) for row in each.rows())
    coupled = couplings(history, subsystems, imports) if recent.since else []
    return Hotspots(files[:top], coupled[:top], recent.since, recent.notice)
