"""Finds the chains of imports by which files reach others that they must not, and the edge to blame.

The files that a rule names are its *members*, and all others are *intermediates*. A chain starts at a
member, passes only through intermediates, and ends at a member. Seen from one of its edges, its *head* is
what comes before that edge, and its *tail* is what comes after.

Finding chains. The members are divided into *parts*, such as layers, and each part is one bit. The bits
that are forbidden to a member flow forwards along the imports, and the bits of its own parts flow
backwards. An edge lies on an illegal chain if the two have a bit in common there. With the layer `web`
(bit 10) above `db` (bit 01):

                  db.rows  ->  util  ->  log  ->  web.views
    forbidden       10          10       10                     forwards from db.rows
    reached                     10       10         10          backwards from web.views

`Reachability` keeps both flows current, so an edit costs no new search.

Choosing the edge. A chain should get one finding, on the import that someone can act on. That depends on
the status of every edge in it. So each integer holds three copies of the bits side by side, as three bit
fields, and an edge passes on only the fields that its status allows:

    field         in the head           in the tail
    unexcused     no baselined edge     only old edges
    unrecorded    any edge              only old or baselined edges, and last an old one that is not recorded
    earlier       no new edge           any edge

No forbidden bit passes an edge that a comment excuses. An edge is *recorded* if the baseline lists it as
the end of an accepted chain. These edges are then blamed:

1. The first edge of a chain of old edges. This is the plain case: `db.rows -> util` above.
2. The last new edge of a chain with no excused edge. Had `util -> log` just been added, it would be blamed
   and `db.rows -> util` would not. Both cases use the field `unexcused`.
3. A new edge on a chain with a baselined edge, if that chain's end is not recorded (`unrecorded`). So
   accepting `db.rows -> util` does not accept every later import from `util` into `web`.
4. An old last edge that is not recorded, if only baselined heads lead to it (`earlier`). This is case 3
   without a reference, when no edge is known to be new.
5. Any excused edge on an illegal chain. Its violation is a known one, and shows that the excuse is in use.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from operator import or_
from typing import NamedTuple

from archline.graph.algorithms import trace
from archline.graph.imports import FileEdge
from archline.rules.declared.edge_status import BASELINED, COMMENTED, NEW, OLD, EdgeStatus
from archline.rules.declared.reachability import Reachability

MarkedStatus = int  # An `EdgeStatus`, plus `RECORDED_END` if the edge is recorded.
RECORDED_END = len(EdgeStatus)
_UNMARKED = (*EdgeStatus, *EdgeStatus)  # The plain status, by marked status.

# A backward search that meets more intermediates than this has run into the project's shared code, which
# nearly every file imports. It is then cheaper to start again, forwards.
MOST_BACKWARD_FILES = 200
_NO_EDGES: Mapping[str, MarkedStatus] = {}
_EVERY_FIELD = -1


class Members(NamedTuple):
    """The files that a rule names, and what each may not reach."""

    parts: dict[str, int]  # Every member, with the bits of the parts that it is in.
    forbidden: dict[str, int]  # The bits of the parts that a member may not reach.


class ChainFinder:
    """The illegal chains between some members.

    It holds only the edges that matter: those that can be reached from a member to which something is
    forbidden. Given `importers_of`, it searches backwards, and holds those that lead to a banned member.
    """

    def __init__(
        self,
        members: Members,
        edges_of: Callable[[str], Mapping[str, MarkedStatus]],
        is_indirect: bool,  # If not, only an edge from one member to another counts.
        importers_of: Callable[[str], Iterable[str]] | None = None,
    ) -> None:
        self._members, self._forbidden = parts, forbidden = members
        self._banned_bits = reduce(or_, set(forbidden.values()), 0)
        self._edges_of, self._is_indirect, self._importers_of = edges_of, is_indirect, importers_of
        self._width = width = max((*parts.values(), *forbidden.values(), 1)).bit_length()
        self._to_every_field = 1 | 1 << width | 1 << 2 * width  # Multiplying by this makes the three copies.
        self._unexcused = unexcused = (1 << width) - 1
        self._unrecorded = unrecorded = unexcused << width
        self._earlier = earlier = unexcused << 2 * width
        # The table at the top, as the fields that each status lets through. In a tail, all pass `earlier`.
        head = {OLD: _EVERY_FIELD, NEW: unexcused | unrecorded, BASELINED: unrecorded | earlier, COMMENTED: 0}
        self._head_masks = [head[status] for status in _UNMARKED]
        tail = {OLD: _EVERY_FIELD, BASELINED: unrecorded | earlier}
        self._tail_masks = [tail.get(status, earlier) for status in _UNMARKED]
        last = {OLD: _EVERY_FIELD, OLD + RECORDED_END: unexcused | earlier}
        self._last_masks = [last.get(marked, earlier) for marked in range(len(_UNMARKED))]
        self._forbidden_in_fields: dict[str, int] = {}
        self._start()

    def _start(self) -> None:
        self._forwards, self._backwards = Reachability(), Reachability()  # Both over the intermediates.
        self.edges: dict[str, Mapping[str, MarkedStatus]] = {}  # Those that are held.
        self._held_importers: dict[str, set[str]] = defaultdict(set)  # For each intermediate.
        self._intermediates: set[str] = set()  # Those met so far. Keeping one too many changes no answer.
        # What `chain` has handed out, so that `update` can tell whose chains may be out of date.
        self._tails: dict[tuple[str, int], list[str]] = {}  # By first file and bits.
        self._files_showing_tail: dict[tuple[str, int], set[str]] = defaultdict(set)
        self._files_showing_head: set[str] = set()
        if self._importers_of:
            self.update({path for member in self.banned_members() for path in self._importers_of(member)})
        else:
            self.edges = {path: _NO_EDGES for path, bits in self._forbidden.items() if bits}
            self.update(self.edges)

    def banned_members(self) -> list[str]:
        """The members that some other member must not reach."""
        return [member for member, bits in self._members.items() if bits & self._banned_bits]

    def update(self, touched: Iterable[str]) -> set[str]:
        """Catch up with these files' edges. Returns the files whose blamed edges or chains may differ."""
        waiting, affected, changed_edges = set(touched), set[str](), set[FileEdge]()
        while waiting:
            path = waiting.pop()
            before, edges = self.edges.get(path, {}), self._edges_to_hold(path)
            if edges == before:
                continue
            self.edges[path] = edges
            affected.add(path)
            if not self._is_indirect:
                continue
            differing = [t for t in before.keys() | edges.keys() if before.get(t) != edges.get(t)]
            for target in differing if before else edges:
                self._set_edge(path, target, edges.get(target))
            if self._tails and path not in self._members:
                changed_edges.update((path, target) for target in differing)
            # Go on to the intermediates that are now within reach: the file's targets, or its importers.
            if not self._importers_of:
                met = [
                    each for each in edges if each not in self._members and each not in self._intermediates
                ]
                self._intermediates.update(met)
                self.edges.update(dict.fromkeys(met, _NO_EDGES))
                waiting.update(met)
                affected.update(met)
            elif path not in self._members and path not in self._intermediates:
                self._intermediates.add(path)
                waiting.update(self._importers_of(path))
                if len(self._intermediates) > MOST_BACKWARD_FILES:
                    held, self._importers_of = set(self.edges), None
                    self._start()
                    return held.union(self.edges)
        if not affected:
            return affected
        changed_reach = self._backwards.propagate()
        affected.update(self._forwards.propagate(), changed_reach, self._files_showing_head)
        self._files_showing_head.clear()
        # An edge may gain or lose the blame when its target reaches other parts than before.
        for target, bits in changed_reach.items():
            # Case 5 compares `earlier` in the tail with `unrecorded` in the head, which is one field lower.
            bits |= bits >> self._width
            affected.update(
                [path for path in self._held_importers[target] if self._forbidden_at(path) & bits]
            )
        rerouted = {
            path for path, target in changed_edges if target in changed_reach or self._reached(target)
        }
        return affected | self._drop_tails(rerouted)

    def _edges_to_hold(self, path: str) -> Mapping[str, MarkedStatus]:
        if not (self._forbidden.get(path) if path in self._members else self._is_indirect):
            return {}
        if not self._importers_of:
            return self._edges_of(path) if path in self._members or path in self._intermediates else {}
        return {
            target: marked
            for target, marked in self._edges_of(path).items()
            if target in self._intermediates or self._members.get(target, 0) & self._banned_bits
        }

    def _set_edge(self, source: str, target: str, marked: MarkedStatus | None) -> None:
        """Enter an edge in the two flows, or with None remove it. An edge to or from a member is a seed."""
        head_mask = 0 if marked is None else self._head_masks[marked]
        if target not in self._members:
            importers = self._held_importers[target]
            (importers.discard if marked is None else importers.add)(source)
            if source in self._members:
                self._forwards.set_seed(target, source, self._forbidden_at(source) & head_mask)
            else:
                self._forwards.set_edge(source, target, head_mask)
                self._backwards.set_edge(target, source, self._tail_mask(target, marked))
        elif source not in self._members:
            self._backwards.set_seed(source, target, self._reached(target) & self._tail_mask(target, marked))

    def _tail_mask(self, target: str, marked: MarkedStatus | None) -> int:
        if marked is None:
            return 0
        return (self._last_masks if target in self._members else self._tail_masks)[marked]

    def _forbidden_at(self, path: str) -> int:
        """The parts that are forbidden to a member, or to the members that lead to an intermediate."""
        if path not in self._members:
            return self._forwards.bits[path]
        if path not in self._forbidden_in_fields:
            self._forbidden_in_fields[path] = self._forbidden.get(path, 0) * self._to_every_field
        return self._forbidden_in_fields[path]

    def _reached(self, path: str) -> int:
        """The parts that a member is in, or that an intermediate leads to."""
        bits = self._members.get(path)
        return self._backwards.bits[path] if bits is None else bits * self._to_every_field

    def blamed_edges(self, path: str) -> list[tuple[str, EdgeStatus, int]]:
        """The file's edges that are to blame: each one's target, status and offending bits."""
        edges = self.edges.get(path)
        if not edges or not (forbidden := self._forbidden_at(path)):
            return []
        found = []
        is_first = path in self._members
        for target, marked in edges.items():
            if not (reached := self._reached(target)):
                continue
            status, is_last, common = _UNMARKED[marked], target in self._members, forbidden & reached
            if status is OLD and is_first:  # Case 1.
                bits = common & self._unexcused
            elif status is OLD:  # Case 4.
                is_unrecorded_end = is_last and marked < RECORDED_END
                bits = common & self._earlier if is_unrecorded_end and not common & self._unexcused else 0
            elif status is NEW:  # Cases 2 and 3.
                if not is_first and not is_last:
                    # If the file's older edges lead to the same part, this one makes nothing worse.
                    common &= ~self._backwards.bits[path]
                is_recorded_end = is_last and marked >= RECORDED_END
                bits = common & self._unexcused or (0 if is_recorded_end else common & self._unrecorded)
            else:  # Case 5. Any head is in the field `unrecorded`, and any tail in `earlier`.
                bits = forbidden << self._width & reached & self._earlier
            if bits:
                found.append((target, status, bits))
        return found

    def chain(self, path: str, target: str, status: EdgeStatus, bits: int) -> list[str]:
        """The files of the shortest chain through a blamed edge. Of equally short ones, the first by name."""
        tail = [target]
        if target not in self._members:
            if (target, bits) not in self._tails:
                self._tails[target, bits] = self._path_to_member(target, bits, self._steps_forwards)
            tail = self._tails[target, bits]
            self._files_showing_tail[target, bits].add(path)
        if path in self._members:
            return [path, *tail]
        self._files_showing_head.add(path)
        bits &= self._reached(tail[-1])
        if status >= BASELINED:
            bits >>= self._width  # Case 5 has its head one field lower than its tail.
        return [*reversed(self._path_to_member(path, bits, self._steps_backwards)), *tail]

    def _steps_forwards(self, path: str, bits: int) -> list[tuple[str, int]]:
        """The file's targets, each with those of the bits that a tail through it has."""
        return [
            (target, bits & self._reached(target) & self._tail_mask(target, marked))
            for target, marked in self.edges[path].items()
        ]

    def _steps_backwards(self, path: str, bits: int) -> list[tuple[str, int]]:
        """The file's importers, each with those of the bits that a head through it has."""
        return [
            (source, bits & self._forbidden_at(source) & self._head_masks[self.edges[source][path]])
            for source in self._held_importers[path]
        ]

    def _path_to_member(
        self, start: str, bits: int, steps: Callable[[str, int], list[tuple[str, int]]]
    ) -> list[str]:
        """A breadth-first search, which takes only the steps that have one of the bits."""
        parents, queue = {start: start}, [start]
        for path in queue:
            for other in sorted([other for other, has in steps(path, bits) if has and other not in parents]):
                parents[other] = path
                if other in self._members:
                    return trace(parents, other)
                queue.append(other)
        raise AssertionError("the file has bits that come from no member")

    def _drop_tails(self, rerouted: set[str]) -> set[str]:
        """Forget the tails that may now take another way. Returns the files that showed them.

        A shortest tail can change only if one of the rerouted files is nearer to its start than its end is.
        """
        if not rerouted:
            return set()
        distances, queue = dict.fromkeys(rerouted, 0), list(rerouted)
        for path in queue:
            for importer in self._backwards.successors[path].keys() - distances.keys():
                distances[importer] = distances[path] + 1
                queue.append(importer)
        affected: set[str] = set()
        for key, tail in list(self._tails.items()):
            if distances.get(tail[0], len(tail)) < len(tail) - 1:
                del self._tails[key]
                affected |= self._files_showing_tail.pop(key)
        return affected

    def last_edges(self, starts: Iterable[str]) -> Iterable[FileEdge]:
        """The last edges of the illegal chains that pass through these files, unless they are excused."""
        seen = {start for start in starts if start not in self._members}
        queue = list(seen)
        for path in queue:
            for target, marked in self.edges.get(path, {}).items():
                if target in self._members:
                    if _UNMARKED[marked] < BASELINED and self._forbidden_at(path) & self._reached(target):
                        yield path, target
                elif _UNMARKED[marked] is not COMMENTED and target not in seen:
                    seen.add(target)
                    queue.append(target)
