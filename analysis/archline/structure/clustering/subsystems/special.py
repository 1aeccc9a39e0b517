"""The files that blur a decomposition, after section 4 of Mitchell and Mancoridis (2001)."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from math import isclose, sqrt
from typing import TypeVar

from msgspec.structs import asdict

from archline.errors import did_you_mean
from archline.graph.indexed import Graph
from archline.graph.paths import is_within
from archline.settings.model import SpecialFiles

OMNIPRESENT = "omnipresent"
LIBRARY = "library"

FAR_ABOVE = 3  # Times the mean degree.
FEWEST_USERS = 3

Label = TypeVar("Label", int, str)


def find_special(graph: Graph, corrections: SpecialFiles) -> dict[int, str]:
    """The omnipresent and library nodes, as proposed and then corrected. Tests are not counted."""
    return Census(graph).special(corrections)


class Census:
    """How many other files each node uses and is used by, and how many edges make one omnipresent."""

    def __init__(self, graph: Graph) -> None:
        self._nodes = graph.nodes
        product = graph.without_tests()
        self.edges = [
            edge
            for edge in zip(product.sources, product.targets, product.weights, strict=True)
            if edge[0] != edge[1]
        ]
        self._uses = Counter(edge[0] for edge in self.edges)
        self._users = Counter(edge[1] for edge in self.edges)
        self.degrees = self._uses + self._users
        # In a large project, a hub of one corner is far above the mean too, but it is not everywhere.
        self.bar = max(FAR_ABOVE * self.degrees.total() / (len(self.degrees) or 1), sqrt(len(self.degrees)))

    def special(self, corrections: SpecialFiles) -> dict[int, str]:
        return {
            node: kind
            for node, path in enumerate(self._nodes)
            if (kind := kind_of(path, self._users[node], self._uses[node], self.bar, corrections))
        }


def is_listed(path: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern is the file's path, a folder above it, or a shell pattern that matches it."""
    return any(
        is_within(path, pattern.rstrip("/") or "/") or fnmatchcase(path, pattern) for pattern in patterns
    )


def unmatched(corrections: SpecialFiles, files: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """Each pattern that matches no file, after its key and before what to say of it."""
    for key, patterns in asdict(corrections).items():
        for pattern in patterns:
            if pattern not in files and not any(is_listed(path, (pattern,)) for path in files):
                yield key, pattern, f"In {key!r}, {pattern!r} matches no file.{did_you_mean(pattern, files)}"


def kind_of(path: str, users: int, uses: int, bar: float, corrections: SpecialFiles) -> str | None:
    """Why the file is special, if it is."""
    for patterns, kind in (
        (corrections.ordinary, None),
        (corrections.libraries, LIBRARY),
        (corrections.omnipresent, OMNIPRESENT),
    ):
        if patterns and is_listed(path, patterns):
            return kind
    if not uses and users >= max(FEWEST_USERS, bar / FAR_ABOVE):
        return LIBRARY
    return OMNIPRESENT if users + uses > bar else None


def find_isomorphic(graph: Graph, clusters: Sequence[Label]) -> dict[int, tuple[Label, ...]]:
    """The isomorphic nodes, each with the clusters that it is tied to equally. `clusters` is per node."""
    product = graph.without_tests()
    ties: list[dict[Label, float]] = [{} for _ in graph.nodes]
    for source, target, weight in zip(product.sources, product.targets, product.weights, strict=True):
        if source != target:
            ties[source][clusters[target]] = ties[source].get(clusters[target], 0) + weight
            ties[target][clusters[source]] = ties[target].get(clusters[source], 0) + weight
    return {node: isomorphic for node, row in enumerate(ties) if (isomorphic := isomorphic_between(row))}


def isomorphic_between(ties: Mapping[Label, float]) -> tuple[Label, ...]:
    """The clusters that share a node's strongest tie, or none if one has it alone."""
    strongest = max(ties.values(), default=0)
    equal = sorted(cluster for cluster, weight in ties.items() if weight and isclose(weight, strongest))
    return tuple(equal) if len(equal) > 1 else ()
