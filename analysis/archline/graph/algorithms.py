"""Walks over any directed graph, given as a function from a node to its neighbours.

`check` and every edit use these. They cannot wait for networkx to load, or for a copy of the graph.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
Neighbours = Callable[[Node], Iterable[Node]]
Widths = Callable[[str], Mapping[str, int]]  # A node's neighbours, each with the weight of that edge.


def components(starts: Iterable[Node], successors: Neighbours[Node]) -> list[list[Node]]:
    """The strongly connected components that the starts reach, each after all those that it leads to.

    This is Tarjan's algorithm, without recursion. A node's number is its position on the stack.
    """
    found: list[list[Node]] = []
    low: dict[Node, float] = {}  # The lowest number that a node reaches, or infinity once it is done.
    stack: list[Node] = []
    for start in starts:
        if start in low:
            continue
        low[start] = 0
        stack.append(start)
        frames = [(start, 0, iter(successors(start)))]
        while frames:
            node, number, rest = frames[-1]
            for other in rest:
                if other not in low:
                    low[other] = len(stack)
                    frames.append((other, len(stack), iter(successors(other))))
                    stack.append(other)
                    break
                if low[other] < low[node]:
                    low[node] = low[other]
            else:
                frames.pop()
                if low[node] == number:
                    found.append(stack[number:])
                    low.update(dict.fromkeys(found[-1], float("inf")))
                    del stack[number:]
                elif low[node] < low[frames[-1][0]]:
                    low[frames[-1][0]] = low[node]
    return found


def nearest_first(starts: Iterable[Node], neighbours: Neighbours[Node]) -> Iterator[Node]:
    """The other nodes that the starts reach. The search goes only as far as it is read."""
    queue = list(starts)
    seen = set(queue)
    for node in queue:
        for other in neighbours(node):
            if other not in seen:
                seen.add(other)
                queue.append(other)
                yield other


def shortest_path(
    start: Node, end: Node, successors: Neighbours[Node], predecessors: Neighbours[Node] | None = None
) -> list[Node] | None:
    """The nodes from start to end. Of equally short paths, the first in the order of `successors`.

    With `predecessors` the search grows from both ends. It finds that path, and sees far less of a tangle.
    """
    if start == end:
        return None
    parents, steps_left = {start: start}, {end: 0}
    ahead, behind = [start], [end]
    while ahead and behind:
        if predecessors and len(behind) < len(ahead):
            steps = steps_left[behind[0]] + 1
            behind = list({other for node in behind for other in predecessors(node)}.difference(steps_left))
            steps_left.update(dict.fromkeys(behind, steps))
        else:
            ahead = _next_level(ahead, successors, parents)
        for met in filter(steps_left.__contains__, ahead):
            path = trace(parents, met)
            for steps in reversed(range(steps_left[met])):
                path.append(next(node for node in successors(path[-1]) if steps_left.get(node) == steps))
            return path
    return None


def _next_level(level: list[Node], successors: Neighbours[Node], parents: dict[Node, Node]) -> list[Node]:
    """The nodes that have no parent yet, in the order in which they are found. Each is given one."""
    found = []
    for node in level:
        for other in successors(node):
            if other not in parents:
                parents[other] = node
                found.append(other)
    return found


def trace(parents: dict[Node, Node], end: Node) -> list[Node]:
    """The path to `end` from the node that is its own parent."""
    path = [end]
    while parents[path[-1]] != path[-1]:
        path.append(parents[path[-1]])
    return path[::-1]


def reaches(start: Node, end: Node, successors: Neighbours[Node], predecessors: Neighbours[Node]) -> bool:
    """Is there a path? Both ends take a step in turn, so the cost follows the smaller side."""
    ahead, behind = {start}, {end}
    sides = (
        ([iter(successors(start))], successors, ahead, behind),
        ([iter(predecessors(end))], predecessors, behind, ahead),
    )
    while True:
        for frames, neighbours, seen, goal in sides:
            if not frames:
                return False
            node = next(frames[-1], None)
            if node is None:
                frames.pop()
            elif node in goal:
                return True
            elif node not in seen:
                seen.add(node)
                frames.append(iter(neighbours(node)))


def widest_path(start: str, end: str, leaving: Widths, entering: Widths) -> tuple[int, list[str]]:
    """The greatest width of a path, which is that of its lightest edge, and a shortest path that has it."""

    def wider(edges: Widths, node: str) -> list[str]:
        return sorted([other for other, weight in edges(node).items() if weight > width])

    width, widest = 0, []
    while path := shortest_path(start, end, partial(wider, leaving), partial(wider, entering)):
        width, widest = min(leaving(a)[b] for a, b in pairwise(path)), path
    return width, widest
