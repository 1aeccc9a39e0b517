"""Walks over any directed graph, given as a function from a node to its neighbours."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from heapq import heappop, heappush
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
Neighbours = Callable[[Node], Iterable[Node]]


def components(starts: Iterable[Node], successors: Neighbours[Node]) -> list[list[Node]]:
    """The strong components that the starts reach, each after all those that it leads to.

    This is Tarjan's algorithm. Importing networkx for it takes longer than most checks do.
    """
    found: list[list[Node]] = []
    low: dict[Node, float] = {}
    waiting: list[Node] = []
    for start in starts:
        if start in low:
            continue
        low[start] = 0
        waiting.append(start)
        trail = [(start, 0, iter(successors(start)))]
        while trail:
            node, number, rest = trail[-1]
            for other in rest:
                if other not in low:
                    low[other] = len(waiting)
                    trail.append((other, len(waiting), iter(successors(other))))
                    waiting.append(other)
                    break
                if low[other] < low[node]:
                    low[node] = low[other]
            else:
                trail.pop()
                if low[node] == number:
                    found.append(waiting[number:])
                    low.update(dict.fromkeys(found[-1], float("inf")))
                    del waiting[number:]
                elif low[node] < low[trail[-1][0]]:
                    low[trail[-1][0]] = low[node]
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
        for trail, neighbours, seen, goal in sides:
            if not trail:
                return False
            node = next(trail[-1], None)
            if node is None:
                trail.pop()
            elif node in goal:
                return True
            elif node not in seen:
                seen.add(node)
                trail.append(iter(neighbours(node)))


def widest_path(start: str, end: str, arcs: Callable[[str], Mapping[str, int]]) -> tuple[int, list[str]]:
    """The greatest width of a path, which is that of its lightest arc, and a shortest path that has it."""
    widths: dict[str, float] = {start: float("inf")}
    queue = [(-widths[start], start)]
    while queue:
        narrowness, node = heappop(queue)
        if node == end:
            break
        if -narrowness == widths[node]:
            for other, weight in arcs(node).items():
                width = min(weight, -narrowness)
                if width > widths.get(other, 0):
                    widths[other] = width
                    heappush(queue, (-width, other))
    if end not in widths:
        return 0, []
    most = int(widths[end])
    path = shortest_path(start, end, lambda node: sorted(n for n, w in arcs(node).items() if w >= most))
    return most, path or []
