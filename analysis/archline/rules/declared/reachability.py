"""Bits that flow along the edges of a graph, kept current at a cost that follows the change."""

from collections import defaultdict, deque


class Spread:
    """A node holds the bits of its seeds, and those of other nodes that the edges into it let through."""

    def __init__(self) -> None:
        self.bits: dict[str, int] = defaultdict(int)
        self._seeds: dict[str, dict[str, int]] = defaultdict(dict)
        self._seeded: dict[str, int] = defaultdict(int)
        self.outs: dict[str, dict[str, int]] = defaultdict(dict)
        self._ins: dict[str, dict[str, int]] = defaultdict(dict)
        self._doubted: list[tuple[str, int]] = []
        self._fed: set[str] = set()

    def seed(self, node: str, origin: str, bits: int) -> None:
        """Set the bits that an origin outside the graph gives to a node."""
        seeds = self._seeds[node]
        lost = seeds.get(origin, 0)
        seeds[origin] = bits
        if lost:
            for other in seeds.values():
                if other & lost and not (lost := lost & ~other):
                    break
            self._seeded[node] &= ~lost
            self._doubted.append((node, lost))
        self._seeded[node] |= bits
        self._fed.add(node)

    def link(self, source: str, target: str, passed: int) -> None:
        """Set the bits that an edge lets through. With none, there is no edge."""
        if lost := self.outs[source].pop(target, 0) & ~passed & self.bits[source]:
            self._doubted.append((target, lost))
        if passed:
            self.outs[source][target] = self._ins[target][source] = passed
            self._fed.add(target)
        else:
            self._ins[target].pop(source, None)

    def settle(self) -> dict[str, int]:
        """Apply the changes. Returns the bits that each node gained or lost.

        Bits can keep each other alive around a cycle. So all that may have depended on a removed edge
        are cleared first, and then those that still have a source flow back in.
        """
        bits, outs, before = self.bits, self.outs, dict[str, int]()
        while self._doubted:
            node, doubted = self._doubted.pop()
            if doubted := doubted & bits[node] & ~self._seeded[node]:
                before.setdefault(node, bits[node])
                bits[node] ^= doubted
                self._doubted += [(other, doubted & passed) for other, passed in outs[node].items()]
        waiting = set()
        for node in self._fed.union(before):
            held = bits[node] | self._seeded[node]
            for other, passed in self._ins[node].items():
                held |= bits[other] & passed
            if held != bits[node]:
                before.setdefault(node, bits[node])
                bits[node] = held
                waiting.add(node)
        self._fed.clear()
        queue = deque(waiting)
        while queue:
            waiting.remove(node := queue.popleft())
            for other, passed in outs[node].items():
                if (held := bits[other] | bits[node] & passed) != bits[other]:
                    before.setdefault(other, bits[other])
                    bits[other] = held
                    if other not in waiting:
                        waiting.add(other)
                        queue.append(other)
        return {node: held ^ bits[node] for node, held in before.items() if held != bits[node]}
