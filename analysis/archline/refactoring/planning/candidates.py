"""The changes that are worth trying on a layout. Each is one that a reviewer could accept."""

from collections.abc import Hashable, Iterator
from functools import cache

from archline.refactoring.customs import Customs
from archline.refactoring.planning.bit_graph import Bits, bits_of, joined, members
from archline.refactoring.planning.changes import Change, Move, Reimport
from archline.refactoring.planning.groups import Groups
from archline.refactoring.planning.model import Layout, Parts


class Candidates:
    def __init__(self, parts: Parts, customs: Customs) -> None:
        self._parts, self._customs = parts, customs
        self._moves = cache(self._moves_of)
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
            found += [Change(None, tuple(each)) for each in by_target.values()]
            found += [Change(None, (each,)) for each in reimports]
            # What one step has moved to a new file, no other moves again.
            for file in (file for file in files if layout.held[file] & self._parts.rests):
                takers = {each: taken for each, taken in reimports.items() if taken & layout.held[file]}
                for group in self._groups(Groups(self._parts, layout, file, tangle)):
                    for move in self._moves(layout.paths[file], group):
                        found += [Change(move), Change(move, self._follow_ups(move, layout, tangle, takers))]
        return [change for change in dict.fromkeys(found) if not self.is_dropped(change)]

    def is_dropped(self, change: Change) -> bool:
        return not self.dropped.isdisjoint((change, change.move, *change.reimports))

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
                and reimport not in self.dropped
            ):
                yield reimport

    def _follow_ups(
        self, move: Move, layout: Layout, tangle: Bits, reimports: dict[Reimport, Bits]
    ) -> tuple[Reimport, ...]:
        """The moved code imports past barrels, and so do the files that take only that code from one."""
        takers = (each for each, taken in reimports.items() if not taken & ~move.group)
        own = self._reimports_for(move.group, move.destination, layout, tangle)
        return *own, *(each for each in takers if each.path not in (move.source, move.destination))

    def _moves_of(self, path: str, group: Bits) -> list[Move]:
        own = bits_of(self._parts.numbers[place] for place in self._parts.declarations.places(path))
        if group & ~own:
            return []
        group = self._with_private_types(group, own)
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
