"""The files that blur a decomposition, after section 4 of Mitchell and Mancoridis (2001)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from math import isclose, sqrt
from typing import TypeVar

from archline.graph.indexed import Graph
from archline.settings.model import SpecialFiles

OMNIPRESENT = "omnipresent"
LIBRARY = "library"

FAR_ABOVE = 3  # Times the mean degree.
FEWEST_USERS = 3

Label = TypeVar("Label", int, str)


def find_special(graph: Graph, corrections: SpecialFiles) -> dict[int, str]:
    """The omnipresent and library nodes, as proposed and then corrected. Tests are not counted."""
    product = graph.without_tests()
    users, uses = Counter(product.targets), Counter(product.sources)
    loops = [
        source for source, target in zip(product.sources, product.targets, strict=True) if source == target
    ]
    users.subtract(loops)
    uses.subtract(loops)
    degrees = users + uses
    # In a large project, a hub of one corner is far above the mean too, but it is not everywhere.
    bar = max(FAR_ABOVE * degrees.total() / max(len(degrees), 1), sqrt(len(degrees)))
    special = {}
    for node in sorted(degrees):
        if not uses[node] and users[node] >= max(FEWEST_USERS, bar / FAR_ABOVE):
            special[node] = LIBRARY
        elif degrees[node] > bar:
            special[node] = OMNIPRESENT
    special.update(dict.fromkeys(_named(graph, corrections.omnipresent), OMNIPRESENT))
    special.update(dict.fromkeys(_named(graph, corrections.libraries), LIBRARY))
    for node in _named(graph, corrections.ordinary):
        special.pop(node, None)
    return special


def _named(graph: Graph, patterns: Sequence[str]) -> Iterable[int]:
    for pattern in patterns:
        for node, path in enumerate(graph.nodes):
            if path == pattern or fnmatchcase(path, pattern):
                yield node


def find_torn(graph: Graph, clusters: Sequence[Label]) -> dict[int, tuple[Label, ...]]:
    """The isomorphic nodes, each with the clusters that it is tied to equally. `clusters` is per node."""
    product = graph.without_tests()
    ties: list[dict[Label, float]] = [{} for _ in graph.nodes]
    for source, target, weight in zip(product.sources, product.targets, product.weights, strict=True):
        if source != target:
            ties[source][clusters[target]] = ties[source].get(clusters[target], 0) + weight
            ties[target][clusters[source]] = ties[target].get(clusters[source], 0) + weight
    return {node: torn for node, row in enumerate(ties) if (torn := torn_between(row))}


def torn_between(ties: Mapping[Label, float]) -> tuple[Label, ...]:
    """The clusters that share a node's strongest tie, or none if one has it alone."""
    strongest = max(ties.values(), default=0)
    equal = sorted(cluster for cluster, weight in ties.items() if weight and isclose(weight, strongest))
    return tuple(equal) if len(equal) > 1 else ()
