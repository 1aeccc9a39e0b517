"""Works out an architecture. The command calls this directly, and the server in its worker."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import compress, count

from msgspec.structs import replace

from archline.api.analysis.architecture import Architecture
from archline.api.analysis.graphs import AnalysisGraphs
from archline.api.analysis.options import AnalysisOptions
from archline.api.analysis.set_aside_files import aside_subsystems
from archline.errors import ArchlineError
from archline.graph.imports import Kind, Role, roles_set_aside
from archline.graph.indexed import Graph, Predecessors, from_rows
from archline.settings.keys import SpecialFiles
from archline.structure.centrality import Centrality, centralities, with_edge_measures, with_path_measures
from archline.structure.clustering.subsystems.full_or_incremental import Clustering, find_subsystems
from archline.structure.kernels import compiling, floats
from archline.structure.layers.layering import Layering
from archline.structure.layers.methods import assign_layers
from archline.structure.layers.nested import structure_layers
from archline.structure.misplaced import Misplacement, misplaced_files
from archline.structure.order.live_order import LiveOrder
from archline.workspace.parallel_scan import Progress

_STAGES = 4

# Brings up to date a part that no lens shows, and that takes the whole graph to work out.
Detail = Callable[[Architecture], Architecture]


class Analyser:
    """Remembers its last clustering and order, so that the next are worked out only where files changed."""

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._previous: tuple[SpecialFiles, Clustering] | None = None
        self._order = LiveOrder()
        # Why the chosen layer method could not be used in the last run. `structure` then stood in.
        self.fault: ArchlineError | None = None

    def analyse(
        self, graphs: AnalysisGraphs, options: AnalysisOptions, progress: Progress | None = None
    ) -> Architecture:
        graph, report = graphs.files, progress or (lambda done, total: None)
        report(0, _STAGES)
        centrality = centralities(graph, graphs.markers)
        report(1, _STAGES)
        users, misplaced = graph.predecessors(), _misplaced(graph)
        report(2, _STAGES)
        return self._architecture(graphs, options, centrality, users, misplaced, report)

    def revise(
        self, earlier: Architecture, graphs: AnalysisGraphs, options: AnalysisOptions
    ) -> tuple[Architecture, Sequence[Detail]]:
        """The architecture after an edit, and the details that it still has from the earlier one.

        All that a lens shows is current. With each detail applied, it is what `analyse` gives.
        """
        graph, before = graphs.files, earlier.graph
        # The paper's methods find the layers from all the centralities.
        if (graph.nodes, graph.roles) != (
            before.nodes,
            before.roles,
        ) or options.inference.method != "structure":
            return self.analyse(graphs, options), ()
        centrality = with_edge_measures(earlier.centrality, graph, graphs.markers)
        revised = self._architecture(graphs, options, centrality, earlier.users, earlier.misplaced)
        return revised, (_with_users, _with_misplaced, _with_path_measures)

    def _architecture(
        self,
        graphs: AnalysisGraphs,
        options: AnalysisOptions,
        centrality: Centrality,
        users: Predecessors,
        misplaced: Mapping[str, Misplacement],
        report: Progress = lambda done, total: None,
    ) -> Architecture:
        graph, clustering = graphs.files, self.cluster(graphs, options)
        report(3, _STAGES)
        roles = graph.product_only().roles
        product = compress(centrality.eigenvector, map(int(Role.TEST).__ne__, roles))
        return Architecture(
            graph,
            users,
            clustering.subsystems,
            _sizes(clustering.subsystems, graph.roles, roles),
            clustering.groups,
            clustering.special,
            clustering.isomorphic,
            self._layers(graphs, centrality, options),
            options.layers,
            options.policy if options.blames_upward else None,
            centrality,
            floats(sorted(product)),
            misplaced,
            roles_set_aside(graph.roles),
        )

    def cluster(self, graphs: AnalysisGraphs, options: AnalysisOptions) -> Clustering:
        previous = self._previous[1] if self._previous and self._previous[0] == options.special else None
        found = find_subsystems(graphs.merged, options.special, self._seed, previous, graphs.texts.of_node)
        self._previous = options.special, found
        aside = aside_subsystems(graphs.files)
        subsystems, groups = (
            tuple(map(aside.get, count(), graphs.for_files(names)))
            for names in (found.subsystems, found.groups)
        )
        if options.subsystems:
            subsystems = tuple(map(options.subsystems.get, graphs.files.nodes, subsystems))
        isomorphic = {
            node: names
            for node, names in graphs.for_some_files(found.isomorphic).items()
            if subsystems[node] in names
        }
        special = graphs.for_some_files(found.special)
        return replace(found, subsystems=subsystems, groups=groups, special=special, isomorphic=isomorphic)

    def _layers(self, graphs: AnalysisGraphs, of_files: Centrality, options: AnalysisOptions) -> Layering:
        self.fault = None
        if options.inference.method != "structure":
            try:
                measures = centralities(graphs.merged) if graphs.companions or graphs.markers else of_files
                found = assign_layers(graphs.merged, measures, options.inference, options.training)
                return graphs.layering_of_files(found)
            except ArchlineError as error:
                self.fault = error
        return structure_layers(self._order.update(graphs.direct, options.policy, graphs.companions))


def _misplaced(graph: Graph) -> dict[str, Misplacement]:
    return {found.path: found for found in misplaced_files(graph)}


def _with_users(architecture: Architecture) -> Architecture:
    return replace(architecture, users=architecture.graph.predecessors())


def _with_misplaced(architecture: Architecture) -> Architecture:
    return replace(architecture, misplaced=_misplaced(architecture.graph))


def _with_path_measures(architecture: Architecture) -> Architecture:
    return replace(architecture, centrality=with_path_measures(architecture.centrality, architecture.graph))


def _sizes(subsystems: Sequence[str], roles: bytes, product_roles: bytes) -> dict[str, int]:
    """As on the map, the product counts. Failing that, what is set aside does, and then tests."""
    sizes = dict(Counter(subsystems))
    for each in (roles, product_roles):
        sizes |= Counter(compress(subsystems, map(Role.TEST.__ne__, each)))
    return sizes


def warm_kernels() -> None:
    """Load the compiled kernels by running them on a small graph. That for sampling is left out."""
    names = [f"{folder}/{number}" for folder in "abc" for number in range(6)]
    rows = [(a, b, 1.0, Kind.RUNTIME) for at, a in enumerate(names) for b in names[at + 1 : at + 3]]
    with compiling():
        Analyser().analyse(AnalysisGraphs(from_rows(rows), {}), AnalysisOptions())
