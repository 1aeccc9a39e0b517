"""Divides the files into subsystems, or into the clusters with the highest MQ."""

import warnings
from collections.abc import Mapping, Sequence

from archline.api.analysis.analyser import Analyser
from archline.api.results import Clusters
from archline.api.state import State
from archline.errors import ArchlineError, ArchlineWarning
from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.structure.clustering.mq.network import mq
from archline.structure.clustering.mq.search import DEFAULT_SWEEPS as DEFAULT_SWEEPS
from archline.structure.clustering.mq.search import METHODS as METHODS
from archline.structure.clustering.mq.search import mq_clusters
from archline.structure.clustering.subsystems.special import find_isomorphic, find_special

OBJECTIVES = ("subsystems", "mq")


def clusters(
    state: State, objective: str, method: str | None, seed: int, sweeps: int | None, seconds: float | None
) -> Clusters:
    check_search(objective, method, sweeps, seconds)
    state.check_special_files()
    if objective == "subsystems":
        found = Analyser(seed).cluster(state.graphs, state.options)
        return _by_path(state.graphs.files, found.subsystems, found.groups, found.special, found.isomorphic)
    graph = state.followed
    labels = mq_clusters(graph, method or METHODS[0], seed, sweeps, seconds)
    return _by_path(
        graph, labels, None, find_special(graph, state.options.special), find_isomorphic(graph, labels)
    )


def check_search(
    objective: str, method: str | None, sweeps: int | None = None, seconds: float | None = None
) -> None:
    if objective not in OBJECTIVES:
        raise ArchlineError(f"the objective {objective!r} is none of {', '.join(OBJECTIVES)}")
    if method not in (None, *METHODS):
        raise ArchlineError(f"the method {method!r} is none of {', '.join(METHODS)}")
    efforts = {"seconds": seconds, "sweeps": sweeps}
    for name, effort in efforts.items():
        if effort is not None and not effort > 0:
            raise ArchlineError(f"{name} must be above 0, not {effort}")
    for name, value in {"method": method, **efforts}.items():
        if value and objective != "mq":
            warnings.warn(f"--{name} has no effect without --objective mq", ArchlineWarning, stacklevel=4)


def _by_path(
    graph: Graph,
    labels: Sequence[str],
    groups: Sequence[str] | None,
    special: Mapping[int, str],
    isomorphic: Mapping[int, Sequence[str]],
) -> Clusters:
    paths = graph.nodes
    return Clusters(
        objective="mq" if groups is None else "subsystems",
        mq=mq(graph, labels),
        clusters=dict(zip(paths, labels, strict=True)),
        groups=None if groups is None else dict(zip(paths, groups, strict=True)),
        special={paths[node]: kind for node, kind in sorted(special.items())},
        isomorphic={paths[node]: names for node, names in sorted(isomorphic.items())},
        tests=frozenset(path for path, role in zip(paths, graph.roles, strict=True) if role == Role.TEST),
        set_aside=frozenset(map(paths.__getitem__, graph.set_aside())),
    )
