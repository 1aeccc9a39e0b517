"""The sets of one file's declarations whose move could take away an edge of its tangle."""

from collections.abc import Hashable, Iterator

from archline.refactoring.planning.bit_graph import Bits, bits_of, joined, members, reached, union
from archline.refactoring.planning.model import Layout, Parts
from archline.refactoring.themes import sort_of, subjects

# More than this is too much to review in one step, unless the declarations are very short.
_MOST_DECLARATIONS = 15
_MOST_SHORT_DECLARATIONS, _SHORT_LINES = 30, 200


class Groups:
    def __init__(self, parts: Parts, layout: Layout, file: int, tangle: Bits) -> None:
        self._parts, self._needs, self._own = parts, layout.needs, layout.held[file]
        importers, targets = layout.predecessors[file] & tangle, layout.successors[file] & tangle
        # What each importer in the tangle takes from the file, and what each of its targets there holds.
        self._taken = list(dict.fromkeys(layout.wanted[each] & self._own for each in members(importers)))
        self._targets = [layout.held[each] for each in members(targets)]
        self._tangled_parts = joined(self._targets)

    @property
    def key(self) -> Hashable:
        """All that the groups depend on. A step elsewhere in the tangle seldom changes it."""
        wanted = union(self._needs, self._own)
        needs = tuple(self._needs[part] for part in members(self._own))
        return self._own, needs, tuple(self._taken), tuple(held & wanted for held in self._targets)

    def all(self) -> list[Bits]:
        lower = (group for group in self._lower() if any(not taken & ~group for taken in self._taken))
        return list(filter(self._can_move, dict.fromkeys([*lower, *self._upper()])))

    def _lower(self) -> Iterator[Bits]:
        """What one importer takes, and that together with what is akin to it."""
        wanted = list(filter(self._can_move, map(self._with_needs, self._taken)))
        if not wanted:
            return
        yield from wanted
        yield joined(group for group in wanted if self._is_free(group))
        closures = {part: self._with_needs(1 << part) for part in members(self._own & ~self._parts.fixed)}
        closures = {part: group for part, group in closures.items() if self._can_move(group)}
        free = {part: group for part, group in closures.items() if self._is_free(group)}
        kin: dict[str, Bits] = {}
        for part in closures:
            [declaration] = self._parts.declared(1 << part)
            for trait in (f"a {sort_of(declaration)}", *subjects(declaration.names[0])):
                kin[trait] = kin.get(trait, 0) | 1 << part
        taken = joined(wanted)
        for akin in (akin for akin in dict.fromkeys(kin.values()) if akin & taken):
            for allowed in (free, closures):
                group = joined(allowed.get(part, 0) for part in members(akin))
                yield group
                yield joined(allowed.get(part, 0) for part in members(akin & taken))
                # With what is built on them, such as the hook of each context.
                yield joined([group, *(other for other in free.values() if other & group)])

    def _upper(self) -> Iterator[Bits]:
        """All that needs one import, or any of the tangle, with the helpers that serve nothing else."""
        offered = self._own & self._parts.public | joined(self._taken)
        for target in dict.fromkeys([*self._targets, self._tangled_parts]):
            if self._can_move(group := self._users_of(target)):
                needed = self._with_needs(group)
                staying = (self._own & ~needed | offered | self._own & self._parts.fixed) & ~group
                yield group | needed & ~self._with_needs(staying)

    def _users_of(self, parts: Bits) -> Bits:
        """Directly or not. It stops early at one that cannot move."""
        group = 0
        while not group & self._parts.fixed and (
            new := bits_of(
                part for part in members(self._own & ~group) if self._needs[part] & (parts | group)
            )
        ):
            group |= new
        return group

    def _with_needs(self, group: Bits) -> Bits:
        return reached(group, self._needs, self._own)

    def _is_free(self, group: Bits) -> bool:
        return not union(self._needs, group) & self._tangled_parts

    def _can_move(self, group: Bits) -> bool:
        if not group or group & self._parts.fixed or group.bit_count() > _MOST_SHORT_DECLARATIONS:
            return False
        return (
            group.bit_count() <= _MOST_DECLARATIONS
            or sum(each.line_count for each in self._parts.declared(group)) <= _SHORT_LINES
        )
