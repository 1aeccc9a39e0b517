"""What a file uses, what uses it, and how far a change to it travels."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from msgspec import Struct

from archline.graph.indexed import Graph
from archline.structure.kernels import ints


class Users(Struct, frozen=True):
    """A graph's edges reversed: a node's users are `sources[starts[node] : starts[node + 1]]`."""

    starts: Sequence[int]
    sources: Sequence[int]

    def of(self, node: int) -> Sequence[int]:
        return self.sources[self.starts[node] : self.starts[node + 1]]

    def rings(self, node: int) -> Iterator[set[int]]:
        """The nodes that reach this one in one step, then in two, and so on."""
        seen, ring = {node}, {node}
        while ring := set().union(*map(self.of, ring)) - seen:
            seen |= ring
            yield ring


def users_of(graph: Graph) -> Users:
    counts = Counter(graph.targets)
    order = sorted(range(len(graph.targets)), key=graph.targets.__getitem__)
    starts = accumulate(map(counts.__getitem__, range(len(graph.nodes))), initial=0)
    return Users(ints(starts), ints(map(graph.sources.__getitem__, order)))


def used_by(graph: Graph, node: int) -> Sequence[int]:
    return graph.targets[bisect_left(graph.sources, node) : bisect_right(graph.sources, node)]


def tally(nodes: Iterable[int], labels: Sequence[str]) -> list[tuple[str, int]]:
    """How many of the nodes bear each label, most first."""
    return sorted(Counter(map(labels.__getitem__, nodes)).items(), key=lambda item: (-item[1], item[0]))
