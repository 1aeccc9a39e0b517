"""Keeps track of what reaches each node of a graph, while edges come and go.

Each thing that can reach a node is one bit of an integer. A *seed* puts bits on a node, and each edge has
a mask of the bits that it lets through. A node holds every bit that can get to it from some seed:

    seed 011 --> a --(mask 111)--> b --(mask 110)--> c        a and b hold 011, and c holds 010

Changes are collected by `set_seed` and `set_edge`, and applied by `propagate`. That visits only the nodes
whose bits may change, so a small edit to a large graph is cheap.
"""

from collections import defaultdict, deque


class Reachability:
    def __init__(self) -> None:
        self.bits: dict[str, int] = defaultdict(int)  # As of the last `propagate`.
        # The masks of the edges, by one end and then by the other.
        self.successors: dict[str, dict[str, int]] = defaultdict(dict)
        self._predecessors: dict[str, dict[str, int]] = defaultdict(dict)
        self._seeds: dict[str, dict[str, int]] = defaultdict(dict)  # By node, and then by origin.
        self._seed_bits: dict[str, int] = defaultdict(int)  # All the seeds of a node together.
        # The changes that `propagate` has yet to apply.
        self._may_lose: list[tuple[str, int]] = []
        self._may_gain: set[str] = set()

    def set_seed(self, node: str, origin: str, bits: int) -> None:
        """Set the bits that an origin outside the graph gives to a node. A node can have many origins."""
        seeds = self._seeds[node]
        lost = seeds.get(origin, 0)
        seeds[origin] = bits
        if lost:
            for other in seeds.values():  # A bit that any seed still gives is not lost.
                if other & lost and not (lost := lost & ~other):
                    break
            self._seed_bits[node] &= ~lost
            self._may_lose.append((node, lost))
        self._seed_bits[node] |= bits
        self._may_gain.add(node)

    def set_edge(self, source: str, target: str, mask: int) -> None:
        """Set the bits that an edge lets through. A mask of 0 removes the edge."""
        if lost := self.successors[source].pop(target, 0) & ~mask & self.bits[source]:
            self._may_lose.append((target, lost))
        if mask:
            self.successors[source][target] = self._predecessors[target][source] = mask
            self._may_gain.add(target)
        else:
            self._predecessors[target].pop(source, None)

    def propagate(self) -> dict[str, int]:
        """Apply the changes. Returns the bits that each node gained or lost.

        That a predecessor still holds a bit is no reason to keep it: around a cycle, the nodes would keep
        it for each other after its seed has gone. So this uses the method known as delete and rederive.
        """
        bits, successors = self.bits, self.successors
        before: dict[str, int] = {}
        # Delete every bit that may have come by way of something that was removed.
        while self._may_lose:
            node, lost = self._may_lose.pop()
            if lost := lost & bits[node] & ~self._seed_bits[node]:
                before.setdefault(node, bits[node])
                bits[node] ^= lost
                self._may_lose += [(other, lost & mask) for other, mask in successors[node].items()]
        # Give those nodes, and the ones with a new seed or edge, what their seeds and predecessors hold.
        waiting = set()
        for node in self._may_gain.union(before):
            held = bits[node] | self._seed_bits[node]
            for other, mask in self._predecessors[node].items():
                held |= bits[other] & mask
            if held != bits[node]:
                before.setdefault(node, bits[node])
                bits[node] = held
                waiting.add(node)
        self._may_gain.clear()
        # Pass the gains on, until no node gains any more.
        queue = deque(waiting)
        while queue:
            waiting.remove(node := queue.popleft())
            for other, mask in successors[node].items():
                if (held := bits[other] | bits[node] & mask) != bits[other]:
                    before.setdefault(other, bits[other])
                    bits[other] = held
                    if other not in waiting:
                        waiting.add(other)
                        queue.append(other)
        return {node: held ^ bits[node] for node, held in before.items() if held != bits[node]}
