"""Finds the cycles among the modules of a build, and the dependency to blame for each."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

from archline.graph.algorithms import shortest_path
from archline.graph.build_modules import BuildModule
from archline.graph.feedback_arcs import Arc, feedback_arcs, successors_of, tangles

# How many files of one module need another as they load, for each such pair.
UseCounts = Mapping[Arc, int]

_DECLARED = 1_000  # A declared dependency outweighs the imports behind one that is not.
_INNOCENT = _DECLARED**2
_UNUSED = _DECLARED**3  # It has no import on which a finding could be shown.


def key_of(module: BuildModule, folder: str | None = None) -> str:
    """Names a module in an `Arc`, or the one in another folder of its build."""
    return f"{module.build}\0{module.folder if folder is None else folder}"


class ModuleGraph:
    """What the modules declare for their products, together with what their products import."""

    def __init__(self, modules: Iterable[BuildModule], use_counts: UseCounts) -> None:
        self._names: dict[str, str] = {}
        self.weights: dict[Arc, int] = defaultdict(int, use_counts)
        for module in modules:
            self._names[key_of(module)] = module.name
            for folder in module.dependencies:
                arc = key_of(module), key_of(module, folder)
                self.weights[arc] += _DECLARED if arc in use_counts else _UNUSED
                if folder in module.optional_dependencies:
                    del self.weights[arc]

    def on_cycles(self) -> set[tuple[str, str]]:
        """The dependencies that lie on a cycle, each as the names of its two modules."""
        return {(self._names[a], self._names[b]) for tangle in tangles(self.weights) for a, b in tangle}

    def blamed(self, suspects: Container[Arc]) -> dict[Arc, tuple[str, ...]]:
        """The arcs to cut, `suspects` for choice, each with the names of the modules on the way back."""
        weights = {arc: weight + _INNOCENT * (arc not in suspects) for arc, weight in self.weights.items()}
        cut = feedback_arcs(weights)
        successors = successors_of(sorted(weights.keys() - cut))
        routes = {arc: shortest_path(arc[1], arc[0], lambda node: successors.get(node, ())) for arc in cut}
        return {arc: tuple(self._names[node] for node in route) for arc, route in routes.items() if route}
