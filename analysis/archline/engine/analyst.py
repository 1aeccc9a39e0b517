"""Works out an architecture. The command calls this directly, and the server in its worker."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

from msgspec.structs import replace

from archline.engine.architecture import Architecture
from archline.engine.guidance import Guidance
from archline.engine.reach import users_of
from archline.engine.units import Units
from archline.errors import ArchlineError
from archline.graph.imports import Kind, Role
from archline.graph.indexed import from_rows
from archline.settings.model import SpecialFiles
from archline.structure.centrality import Centrality, centralities
from archline.structure.clustering.subsystems import Clustering, find_subsystems
from archline.structure.kernels import compiling, floats
from archline.structure.layers.layering import Layering
from archline.structure.layers.methods import assign_layers
from archline.structure.layers.nested import structure_layers
from archline.structure.misplaced import misplaced_files
from archline.workspace.scanners import Progress

_STAGES = 4


class Analyst:
    """Remembers its last clustering, so that the next is searched only around what has changed."""

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._previous: tuple[SpecialFiles, Clustering] | None = None
        # Why the chosen layer method could not be used in the last run. `structure` then stood in.
        self.fault: ArchlineError | None = None

    def analyse(self, units: Units, guidance: Guidance, progress: Progress | None = None) -> Architecture:
        graph, reach = units.files, progress or (lambda done, total: None)
        reach(0, _STAGES)
        centrality = centralities(graph)
        reach(1, _STAGES)
        clustering = self.cluster(units, guidance)
        reach(2, _STAGES)
        layering = self._layers(units, centrality, guidance)
        reach(3, _STAGES)
        product = (
            v for v, role in zip(centrality.eigenvector, graph.roles, strict=True) if role != Role.TEST
        )
        return Architecture(
            graph,
            users_of(graph),
            clustering.subsystems,
            _sizes(clustering.subsystems, graph.roles),
            clustering.groups,
            clustering.special,
            clustering.torn,
            units.layering(layering),
            guidance.layers,
            centrality,
            floats(sorted(product)),
            {found.path: found for found in misplaced_files(graph)},
        )

    def cluster(self, units: Units, guidance: Guidance) -> Clustering:
        previous = self._previous[1] if self._previous and self._previous[0] == guidance.special else None
        found = find_subsystems(units.graph, guidance.special, self._seed, previous)
        self._previous = guidance.special, found
        subsystems = units.each(found.subsystems)
        if guidance.subsystems:
            subsystems = tuple(map(guidance.subsystems.get, units.files.nodes, subsystems))
        torn = {node: names for node, names in units.some(found.torn).items() if subsystems[node] in names}
        groups, special = units.each(found.groups), units.some(found.special)
        return replace(found, subsystems=subsystems, groups=groups, special=special, torn=torn)

    def _layers(self, units: Units, of_files: Centrality, guidance: Guidance) -> Layering:
        self.fault = None
        if guidance.inference.method != "structure":
            try:
                measures = of_files if units.graph is units.files else centralities(units.graph)
                return assign_layers(units.graph, measures, guidance.inference, guidance.training)
            except ArchlineError as error:
                self.fault = error
        return structure_layers(units.direct)


def _sizes(subsystems: Sequence[str], roles: bytes) -> dict[str, int]:
    """As on the map, tests count only in a subsystem that has nothing else."""
    product = Counter(compress(subsystems, map(Role.TEST.__ne__, roles)))
    return {**Counter(subsystems), **product}


def warm_kernels() -> None:
    """Load the compiled kernels by running them on a small graph. That for sampling is left out."""
    names = [f"{folder}/{number}.py" for folder in "abc" for number in range(6)]
    rows = [(a, b, 1.0, Kind.RUNTIME) for at, a in enumerate(names) for b in names[at + 1 : at + 3]]
    with compiling():
        Analyst().analyse(Units(from_rows(rows), {}), Guidance())
