"""Clusters a graph many times, to see how much the results differ."""

from collections.abc import Sequence

from archline.api.queries.cluster import check_search
from archline.api.state import State
from archline.errors import ArchlineError
from archline.graph.indexed import Graph
from archline.structure.clustering.mq.search import mq_clusters
from archline.structure.clustering.subsystems.full_or_incremental import find_subsystems
from archline.structure.clustering.subsystems.special import find_special
from archline.structure.stability import Study, study
from archline.workspace.parallel_scan import Progress

DEFAULT_METHOD = "hill-climb"  # The one that Mitchell and Mancoridis studied.


def stability(
    state: State, objective: str, method: str | None, seeds: Sequence[int], progress: Progress | None
) -> Study:
    check_search(objective, method)
    if len(seeds) < 2:
        raise ArchlineError("it takes at least two runs to compare them")
    state.check_special_files()
    graph, corrections = state.followed, state.options.special

    def cluster(among: Graph, seed: int) -> Sequence[str]:
        if objective == "mq":
            return mq_clusters(among, method or DEFAULT_METHOD, seed)
        return find_subsystems(among, corrections, seed, text_of=state.graphs.texts.of_node).subsystems

    special = [graph.nodes[node] for node in find_special(graph, corrections)]
    return study(graph, special, cluster, seeds, progress or (lambda done, total: None))
