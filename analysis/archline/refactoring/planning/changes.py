"""The changes that a plan can hold, and what each does to the model."""

from msgspec import Struct

from archline.refactoring.planning.bit_graph import Bits, members
from archline.refactoring.planning.model import Layout, Parts


class Move(Struct, frozen=True):
    """Some declarations of one file go to another."""

    group: Bits
    source: str
    destination: str
    keeps_importable: bool

    def made_on(self, layout: Layout, parts: Parts) -> Layout | None:
        """None if they are not there, or if the two files would import each other."""
        source = layout.numbers[self.source]
        if self.group & ~layout.held[source]:
            return None
        rest = (layout.held[source] & parts.rests).bit_length() - 1
        after = layout.with_moved(
            self.group, source, self.destination, rest if self.keeps_importable else None
        )
        both_ways = after.successors[source] & after.predecessors[source]
        return None if both_ways >> after.numbers[self.destination] & 1 else after


class Reimport(Struct, frozen=True, order=True):
    """A file stops loading a target: it imports past it from the definitions, or only for types."""

    path: str
    target: str
    is_for_types: bool

    def new_needs(self, layout: Layout, parts: Parts) -> dict[int, Bits]:
        """Of the parts that change. There are none unless the file loads the target, and then would not."""
        if self.path not in layout.numbers or self.target not in layout.numbers:
            return {}
        changed, held = {}, layout.held[layout.numbers[self.target]]
        for part in members(layout.held[layout.numbers[self.path]]):
            if not (needs := layout.needs[part]) & held:
                continue
            for each in (each for each in parts.imports[part].values() if each.loaded & held):
                if self.is_for_types and each.is_for_types:
                    needs &= ~(each.loaded & held)
                elif not self.is_for_types and each.defining is not None:
                    needs = needs & ~each.loaded | each.defining
            if needs & held:
                return {}
            changed[part] = needs
        return changed


class Change(Struct, frozen=True, cache_hash=True):
    """What one step does. Its moves all leave one file, and the reimports that make them count come after."""

    moves: tuple[Move, ...]
    reimports: tuple[Reimport, ...] = ()

    @property
    def pieces(self) -> tuple[Move | Reimport, ...]:
        return *self.moves, *self.reimports

    def made_on(self, layout: Layout, parts: Parts) -> Layout | None:
        """None if any of it cannot be made."""
        after: Layout | None = layout
        for move in self.moves:
            after = after and move.made_on(after, parts)
        for reimport in self.reimports:
            if not (after and (needs := reimport.new_needs(after, parts))):
                return None
            after = after.with_needs(1 << after.numbers[reimport.path], needs)
        return after
