"""What files can have in common: identifiers, words, and the files around them in the graph.

Each kind of evidence gives every file its features. A new kind needs only to be another `Evidence`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from math import sqrt
from typing import NamedTuple

from archline.languages.words import distinct_words, identifiers
from archline.structure.clustering.subsystems.neighbours import WeightedEdge

# Gives the source of a node of the graph, or "" if it has none. It is asked only about crowded folders.
TextOf = Callable[[str], str]

_Neighbours = defaultdict[int, dict[int, float]]  # For each node, the weight of its edge to each neighbour.


class Evidence(NamedTuple):
    weight: float
    features: Sequence[Mapping[Hashable, float]]  # For each file, how much it has of each feature.


def no_text(node: str) -> str:
    """For a graph that came without its sources."""
    return ""


def evidence_of_text(names: Sequence[str], texts: Iterable[str]) -> list[Evidence]:
    """Files that share an identifier often call each other. Those that share its words have one subject."""
    used, words_of = list(map(identifiers, texts)), cache(distinct_words)
    return [
        Evidence(1.0, [dict.fromkeys(own, 1) for own in used]),
        Evidence(1.0, [Counter(chain.from_iterable(map(words_of, own))) for own in used]),
        Evidence(0.4, [dict.fromkeys(distinct_words(name), 1) for name in names]),
    ]


def evidence_of_graph(nodes: Sequence[int], edges: Iterable[WeightedEdge]) -> list[Evidence]:
    """Two plugins seldom import each other, but they use the same files, and the same files use them.

    Each file counts among its own dependencies and dependents, so that an import is something in common too.
    """
    dependencies: _Neighbours = defaultdict(dict)
    dependents: _Neighbours = defaultdict(dict)
    for source, target, weight in edges:
        if weight:
            dependencies[source][target] = dependents[target][source] = sqrt(weight)
    return [
        Evidence(
            1.0,
            [_near(node, dependencies, "imports") | _near(node, dependents, "imported by") for node in nodes],
        ),
        Evidence(0.5, [_within_two_steps(node, dependencies) for node in nodes]),
        Evidence(0.5, [_within_two_steps(node, dependents) for node in nodes]),
    ]


def _near(node: int, neighbours: _Neighbours, relation: str) -> dict[Hashable, float]:
    """The node's neighbours as features, and the node itself at their mean weight."""
    own = neighbours[node]
    weights = {node: sum(own.values()) / len(own) if own else 1.0} | own
    return {(relation, other): weight for other, weight in weights.items()}


def _within_two_steps(node: int, neighbours: _Neighbours) -> dict[Hashable, float]:
    return dict.fromkeys(
        chain([node], neighbours[node], *(neighbours[other] for other in neighbours[node])), 1
    )
