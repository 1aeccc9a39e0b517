"""Walks over any directed graph, given as a function from a node to its neighbours.

`check` and every edit use these. They cannot wait for networkx to load, or for a copy of the graph.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from heapq import heappop, heappush
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
Neighbours = Callable[[Node], Iterable[Node]]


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


def shortest_path(start: Node, end: Node, successors: Neighbours[Node]) -> list[Node] | None:
    """The nodes from start to end. Of equally short paths, the first in the order of `successors`."""
    parents = {start: start}
    queue = [start]
    for node in queue:
        for other in successors(node):
            if other not in parents:
                parents[other] = node
                if other == end:
                    return trace(parents, end)
                queue.append(other)
    return None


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


def widest_path(start: str, end: str, edges: Callable[[str], Mapping[str, int]]) -> tuple[int, list[str]]:
    """The greatest width of a path, which is that of its lightest edge, and a shortest path that has it."""
    widths: dict[str, float] = {start: float("inf")}
    queue = [(-widths[start], start)]
    while queue:
        negated_width, node = heappop(queue)
        if node == end:
            break
        if -negated_width == widths[node]:
            for other, weight in edges(node).items():
                width = min(weight, -negated_width)
                if width > widths.get(other, 0):
                    widths[other] = width
                    heappush(queue, (-width, other))
    if end not in widths:
        return 0, []
    greatest = int(widths[end])
    path = shortest_path(start, end, lambda node: sorted(n for n, w in edges(node).items() if w >= greatest))
    return greatest, path or []
