"""The shortest chains between two sets of nodes, and how many there are."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Protocol, TypeVar


class _Sortable(Protocol):
    def __lt__(self, other: Any, /) -> bool: ...


Node = TypeVar("Node", bound=_Sortable)


def shortest_chains(
    origins: Iterable[Node],
    is_goal: Callable[[Node], bool],
    neighbours: Callable[[Node], Iterable[Node]],
    most: int,
) -> tuple[list[list[Node]], int]:
    """The first few, each from its goal back to its origin, and the number of all that are as short."""
    # A breadth-first search, which counts the shortest chains to each node that it meets.
    counts = dict.fromkeys(origins, 1)
    previous: dict[Node, list[Node]] = {}
    frontier = sorted(counts)
    while frontier and not any(map(is_goal, frontier)):
        found: dict[Node, list[Node]] = {}
        for node in frontier:
            for other in neighbours(node):
                if other not in counts:
                    found.setdefault(other, []).append(node)
        counts |= {other: sum(counts[node] for node in nodes) for other, nodes in found.items()}
        previous |= found
        frontier = sorted(found)
    goals = list(filter(is_goal, frontier))
    return list(islice(_walks(goals, previous), most)), sum(counts[goal] for goal in goals)


def _walks(goals: list[Node], previous: dict[Node, list[Node]]) -> Iterator[list[Node]]:
    waiting = [[goal] for goal in reversed(goals)]
    while waiting:
        nodes = waiting.pop()
        if nodes[-1] not in previous:
            yield nodes
        waiting += [[*nodes, node] for node in reversed(previous.get(nodes[-1], ()))]
