"""Why a file stands where it does."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec import Struct

from archline.api.analysis.architecture import Architecture, FilePosition
from archline.graph.imports import Role
from archline.graph.paths import parent
from archline.structure.misplaced import Misplacement

Tally = list[tuple[str, int]]  # Subsystems, each with a number of files, most first.


class Ring(Struct, frozen=True):
    distance: int
    files: int
    subsystems: Tally


class Explanation(Struct, frozen=True):
    """Uses follow re-exports. Tests are left out of the reasons, but not out of the reach."""

    position: FilePosition
    importers: int  # The files that import it directly.
    neighbours: Tally  # The files that it uses, or that use it.
    folder_mates: int  # The other files of its folder,
    folder_mates_alike: int  # and those among them in its subsystem.
    uses: Tally
    uses_above: int  # How many of those stand higher.
    users: Tally
    users_below: int
    reach: list[Ring]
    misplaced: Misplacement | None


def explain(
    architecture: Architecture, node: int, importers: int, farthest: int | None = None
) -> Explanation:
    graph, subsystems, height = architecture.graph, architecture.subsystems, architecture.layering.height
    roles, test, own = graph.roles, int(Role.TEST), height[node]
    uses = [other for other in graph.successors(node) if roles[other] != test]
    users = [other for other in architecture.users.of(node) if roles[other] != test]
    mates = Counter(subsystems[other] for other in _folder_mates(architecture, node))
    rings = islice(architecture.users.by_distance(node), farthest)
    return Explanation(
        architecture.position(node),
        importers,
        tally({*uses, *users}, subsystems),
        mates.total(),
        mates[subsystems[node]],
        tally(uses, subsystems),
        0 if own is None else sum((height[other] or 0) > own for other in uses),
        tally(users, subsystems),
        0 if own is None else sum((height[other] or 0) < own for other in users),
        [Ring(distance, len(ring), tally(ring, subsystems)) for distance, ring in enumerate(rings, 1)],
        architecture.misplaced.get(graph.nodes[node]),
    )


def tally(nodes: Iterable[int], labels: Sequence[str]) -> Tally:
    return sorted(Counter(map(labels.__getitem__, nodes)).items(), key=lambda item: (-item[1], item[0]))


def _folder_mates(architecture: Architecture, node: int) -> list[int]:
    nodes, roles = architecture.graph.nodes, architecture.graph.roles
    prefix = (folder := parent(nodes[node])) and folder + "/"
    mates, at = [], bisect_left(nodes, prefix)
    while at < len(nodes) and nodes[at].startswith(prefix):
        inner, is_deeper, _ = nodes[at][len(prefix) :].partition("/")
        if not is_deeper and at != node and roles[at] != Role.TEST:
            mates.append(at)
        # "0" follows "/", so this steps over a whole subfolder.
        at = bisect_left(nodes, f"{prefix}{inner}0", at) if is_deeper else at + 1
    return mates
