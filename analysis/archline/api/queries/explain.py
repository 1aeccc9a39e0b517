"""Why a file stands where it does."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from archline.api.analysis.architecture import Architecture
from archline.api.queries.file_lookup import files_named
from archline.api.queries.map import file_summary
from archline.api.results import Explanation, Reach
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.graph.imports import Role
from archline.graph.paths import parent

if TYPE_CHECKING:
    from archline.api.queries.declarations import DeclarationExplanation
    from archline.api.queries.folder import FolderExplanation


def explain_named(
    state: ProjectState, name: str, working_folder: Path | None, analyse: Callable[[], Architecture]
) -> "Explanation | FolderExplanation | DeclarationExplanation":
    """A wrong name is reported at once, without waiting for the analysis."""
    try:
        path, *others = files_named(state, name, working_folder)
    except ArchlineError as error:
        from archline.api.queries.declarations import Declarations

        declarations = Declarations(state, working_folder)
        return declarations.explanation(declarations.instead_of_files(name, error))
    if others:
        from archline.api.queries.folder import explain_folder

        return explain_folder(state, [path, *others], analyse())
    architecture = analyse()
    node = architecture.node(state.scope.inside(path) or "")
    if node is None:
        raise ArchlineError(f"{path} is outside {state.folder}")
    used_by = sorted(map(state.scope.relative, state.users.of(path)))
    return explain(architecture, node, used_by, len(state.codebase.importers.get(path, ())))


def explain(
    architecture: Architecture, node: int, used_by: Sequence[str], importers: int, farthest: int | None = None
) -> Explanation:
    """`farthest` limits how many steps of the reach are followed."""
    graph, subsystems, height = architecture.graph, architecture.subsystems, architecture.layering.height
    roles, test, own = graph.roles, int(Role.TEST), height[node]
    uses = [other for other in graph.successors(node) if roles[other] != test]
    users = [other for other in architecture.users.of(node) if roles[other] != test]
    mates = Counter(subsystems[other] for other in _folder_mates(architecture, node))
    position = architecture.position(node)
    return Explanation(
        **asdict(file_summary(position)),
        used_by=used_by,
        importers=importers,
        uses=_by_subsystem(uses, subsystems),
        users=_by_subsystem(users, subsystems),
        reach=list(islice(_reach(architecture, node, used_by), farthest)),
        misplaced=architecture.misplaced.get(graph.nodes[node]),
        position=position,
        neighbours=_by_subsystem({*uses, *users}, subsystems),
        uses_above=0 if own is None else sum((height[other] or 0) > own for other in uses),
        users_below=0 if own is None else sum((height[other] or 0) < own for other in users),
        folder_mates=mates.total(),
        folder_mates_alike=mates[subsystems[node]],
    )


def _reach(architecture: Architecture, node: int, used_by: Sequence[str]) -> Iterator[Reach]:
    """A user outside the analysed folder is counted, but has no subsystem and leads no further."""
    if not used_by:
        return
    graph, subsystems = architecture.graph, architecture.subsystems
    # Nearly all are found this way, which spares thousands of searches for a much used file.
    known = {graph.nodes[user]: user for user in architecture.users.of(node)}
    nearest = {known[path] for path in used_by if path in known}
    nearest.update(graph.numbers(path for path in used_by if path not in known))
    yield Reach(1, len(used_by), _by_subsystem(nearest, subsystems))
    for distance, nodes in enumerate(architecture.users.beyond(node, nearest), 2):
        yield Reach(distance, len(nodes), _by_subsystem(nodes, subsystems))


def _by_subsystem(nodes: Iterable[int], subsystems: Sequence[str]) -> dict[str, int]:
    counts = Counter(map(subsystems.__getitem__, nodes))
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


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
