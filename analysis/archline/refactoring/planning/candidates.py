"""The changes that are worth trying on a layout. Each is one that a reviewer could accept."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache

from archline.refactoring.planning.bit_graph import Bits, bits_of, joined, members, reached
from archline.refactoring.planning.changes import Change, Move, Reimport
from archline.refactoring.planning.groups import Groups
from archline.refactoring.planning.model import Layout, Parts
from archline.refactoring.review_standards import Customs, is_tiny

_MOST_DESTINATIONS = 3  # Of one step.


class Candidates:
    def __init__(self, parts: Parts, customs: Customs) -> None:
        self._parts, self._customs = parts, customs
        self._moves, self._whole_moves = cache(self._moves_of), cache(self._whole_moves_of)
        self._known_groups: dict[Hashable, list[Bits]] = {}
        self.dropped: set[Change | Move | Reimport] = set()  # They were found not to work.

    def on(self, layout: Layout) -> list[Change]:
        found: list[Change] = []
        for tangle in layout.tangles:
            files = [file for file in members(tangle) if self._customs.may_change(layout.paths[file])]
            reimports = dict(each for file in files for each in self._reimports(layout, file, tangle))
            by_target: dict[tuple[str, bool], list[Reimport]] = {}
            for reimport in sorted(reimports):
                by_target.setdefault((reimport.target, reimport.is_for_types), []).append(reimport)
            found += [Change((), tuple(each)) for each in by_target.values()]
            found += [Change((), (each,)) for each in reimports]
            # What one step has moved to a new file, no other moves again.
            for file in (file for file in files if layout.held[file] & self._parts.rests):
                takers = {each: taken for each, taken in reimports.items() if taken & layout.held[file]}
                for group in self._groups(Groups(self._parts, layout, file, tangle)):
                    for moves in self._moves(layout.paths[file], group):
                        follow_ups = self._follow_ups(moves, layout, tangle, takers)
                        found += [Change(moves), Change(moves, follow_ups)]
        return [change for change in dict.fromkeys(found) if not self.is_dropped(change)]

    def is_dropped(self, change: Change) -> bool:
        return not self.dropped.isdisjoint((change, *change.pieces))

    def _groups(self, groups: Groups) -> list[Bits]:
        if (key := groups.key) not in self._known_groups:
            self._known_groups[key] = groups.all()
        return self._known_groups[key]

    def _reimports(self, layout: Layout, file: int, tangle: Bits) -> Iterator[tuple[Reimport, Bits]]:
        """Each with the parts that the file then needs, and did not need before."""
        path = layout.paths[file]
        for reimport in self._reimports_for(layout.held[file], path, layout, tangle):
            if needs := reimport.new_needs(layout, self._parts):
                yield reimport, joined(needs[part] & ~layout.needs[part] for part in needs)

    def _reimports_for(self, group: Bits, path: str, layout: Layout, tangle: Bits) -> Iterator[Reimport]:
        """Those that the group's imports from the tangle allow, where it is in this file."""
        imports = (
            [self._parts.imports[part] for part in members(group)] if group & self._parts.reimporters else []
        )
        for target in sorted({target for each in imports for target in each} - {path}):
            taken = [each[target] for each in imports if target in each]
            is_for_types = all(each.is_for_types for each in taken)
            reimport = Reimport(path, target, is_for_types)
            if (
                tangle >> layout.numbers[target] & 1
                and (is_for_types or all(each.defining is not None for each in taken))
                and (is_for_types or self._customs.may_bypass(path, target))
                and reimport not in self.dropped
            ):
                yield reimport

    def _follow_ups(
        self, moves: Sequence[Move], layout: Layout, tangle: Bits, reimports: dict[Reimport, Bits]
    ) -> tuple[Reimport, ...]:
        """The moved code imports past barrels, and so do the files that take only that code from one."""
        moved, ends = joined(m.group for m in moves), {moves[0].source, *(m.destination for m in moves)}
        takers = (each for each, taken in reimports.items() if not taken & ~moved)
        own = (each for m in moves for each in self._reimports_for(m.group, m.destination, layout, tangle))
        return *own, *(each for each in takers if each.path not in ends)

    def _moves_of(self, path: str, group: Bits) -> list[tuple[Move, ...]]:
        """The ways to take the group out of its file: whole if it has a theme, and else theme by theme."""
        own = bits_of(self._parts.numbers[place] for place in self._parts.declarations.places(path))
        if group & ~own:
            return []
        group = self._with_private_types(group, own)
        if self._customs.must_stay(path, self._parts.declared(group)):
            return []
        if whole := self._whole_moves(path, group):
            return [(move,) for move in whole]
        piles = self._sorted_by_theme(path, group)
        if len(piles) > _MOST_DESTINATIONS or sum(is_tiny(self._parts.declared(each)) for each in piles) > 1:
            return []
        if not all(options := [self._whole_moves(path, each) for each in piles]):
            return []
        # Every combination would be too many, so these are the most cautious moves and the boldest.
        return [tuple(each[0] for each in options), tuple(each[-1] for each in options)]

    def _sorted_by_theme(self, path: str, group: Bits) -> list[Bits]:
        """Declarations that use each other stay together, and join any others that share a theme."""
        piles: list[Bits] = []
        while group:
            tied = reached(group & -group, self._parts.ties, group)
            group ^= tied
            akin = next((pile for pile in piles if self._whole_moves(path, pile | tied)), 0)
            piles = [*(pile for pile in piles if pile != akin), akin | tied]
        return piles

    def _whole_moves_of(self, path: str, group: Bits) -> list[Move]:
        declarations = self._parts.declared(group)
        return [
            Move(group, path, destination, keeps_importable)
            for destination in self._customs.destinations(path, declarations)
            for keeps_importable in self._customs.ways_to_keep(path, declarations)
        ]

    def _with_private_types(self, group: Bits, own: Bits) -> Bits:
        """A type that only the group names goes with it, although it could be imported at no cost."""
        parts = self._parts
        while new := bits_of(
            part
            for part in members(own & ~group & ~parts.public & ~parts.fixed)
            if (users := parts.neighbours_using[part]) and not (users | parts.needs[part]) & ~group
        ):
            group |= new
        return group
