"""The files that blur a decomposition, after section 4 of Mitchell and Mancoridis (2001).

An omnipresent file has far more edges than most. A library file is used by many and uses none.
Both are called special. The settings can correct the choice.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from math import isclose, sqrt
from typing import TypeVar

from msgspec.structs import asdict

from archline.errors import did_you_mean
from archline.graph.indexed import Graph
from archline.graph.paths import is_within
from archline.settings.keys import SpecialFiles

OMNIPRESENT = "omnipresent"
LIBRARY = "library"

OMNIPRESENT_FACTOR = 3  # Times the mean degree.
FEWEST_LIBRARY_USERS = 3

Cluster = TypeVar("Cluster", int, str)


def find_special(graph: Graph, corrections: SpecialFiles) -> dict[int, str]:
    """The omnipresent and library nodes, as proposed and then corrected. Tests are not counted."""
    return Degrees(graph).special(corrections)


class Degrees:
    """Each node's degree, less tests and self loops, and the number above which it is omnipresent."""

    def __init__(self, graph: Graph) -> None:
        self._nodes = graph.nodes
        counted = graph.without_tests().without_self_loops()
        self.edges = list(zip(counted.sources, counted.targets, counted.weights, strict=True))
        self._out = Counter(counted.sources)
        self._in = Counter(counted.targets)
        self.total = self._out + self._in
        # In a large project, a hub of one corner is far above the mean too, so the bound grows with the size.
        self.omnipresent_degree = max(
            OMNIPRESENT_FACTOR * 2 * len(self.edges) / (len(self.total) or 1), sqrt(len(self.total))
        )

    def special(self, corrections: SpecialFiles) -> dict[int, str]:
        kinds = (
            special_kind(path, self._in[node], self._out[node], self.omnipresent_degree, corrections)
            for node, path in enumerate(self._nodes)
        )
        return {node: kind for node, kind in enumerate(kinds) if kind}


def is_listed(path: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern is the file's path, a folder above it, or a shell pattern that matches it."""
    return any(
        is_within(path, pattern.rstrip("/") or "/") or fnmatchcase(path, pattern) for pattern in patterns
    )


def unmatched(corrections: SpecialFiles, files: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """For each pattern that matches no file: its key in the settings, the pattern, and a message."""
    for key, patterns in asdict(corrections).items():
        for pattern in patterns:
            if pattern not in files and not any(is_listed(path, (pattern,)) for path in files):
                yield key, pattern, f"In {key!r}, {pattern!r} matches no file.{did_you_mean(pattern, files)}"


def special_kind(
    path: str, in_degree: int, out_degree: int, omnipresent_degree: float, corrections: SpecialFiles
) -> str | None:
    """Why the file is special, if it is."""
    for patterns, kind in (
        (corrections.ordinary, None),
        (corrections.libraries, LIBRARY),
        (corrections.omnipresent, OMNIPRESENT),
    ):
        if patterns and is_listed(path, patterns):
            return kind
    if not out_degree and in_degree >= max(FEWEST_LIBRARY_USERS, omnipresent_degree / OMNIPRESENT_FACTOR):
        return LIBRARY
    return OMNIPRESENT if in_degree + out_degree > omnipresent_degree else None


def find_isomorphic(graph: Graph, clusters: Sequence[Cluster]) -> dict[int, tuple[Cluster, ...]]:
    """The nodes whose edges weigh the same to two or more clusters, and no more to any other.

    Each comes with those clusters. `clusters` has one for each node.
    """
    counted = graph.without_tests()
    weights: list[dict[Cluster, float]] = [{} for _ in graph.nodes]
    for source, target, weight in zip(counted.sources, counted.targets, counted.weights, strict=True):
        if source != target:
            weights[source][clusters[target]] = weights[source].get(clusters[target], 0) + weight
            weights[target][clusters[source]] = weights[target].get(clusters[source], 0) + weight
    return {
        node: isomorphic
        for node, to_clusters in enumerate(weights)
        if (isomorphic := isomorphic_between(to_clusters))
    }


def isomorphic_between(weights: Mapping[Cluster, float]) -> tuple[Cluster, ...]:
    """Given a node's weight to each cluster, those that share the greatest, or none if one has it alone."""
    greatest = max(weights.values(), default=0)
    equal = sorted(cluster for cluster, weight in weights.items() if weight and isclose(weight, greatest))
    return tuple(equal) if len(equal) > 1 else ()
