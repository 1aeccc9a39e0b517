"""The tangled files of a project as sets of declarations, on which a change is tried in microseconds.

A *part* is a declaration, or the rest of a file, which never moves. Parts and files go by their numbers.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.declaration_graph import DeclarationGraph, Place
from archline.graph.declarations import Declaration, Use
from archline.graph.imports import Edges, Kind
from archline.refactoring.planning.bit_graph import Bits, bits_of, members, tangles_among, union


class Import(Struct, frozen=True, gc=False):
    """What one part takes from one other file."""

    loaded: Bits  # The parts that the import names. For a name that the file passes on, that is its rest.
    defining: Bits | None  # The parts that declare those names. None unless they are all passed on.
    is_for_types: bool  # Only a type checker needs any of them.


class Parts:
    """What is known of each part, wherever it is."""

    def __init__(self, paths: Iterable[str], declarations: DeclarationGraph) -> None:
        self.declarations = declarations
        self.places = [place for path in paths for place in declarations.places(path)]
        self.numbers = {place: number for number, place in enumerate(self.places)}
        self.rests = bits_of(number for number, place in enumerate(self.places) if not place.name)
        self.fixed = self.rests  # The parts that cannot move.
        self.needs = [0] * len(self.places)  # For each, those that it needs when the code runs.
        self.neighbours_using = [0] * len(self.places)  # Those of its own file that name it, even as a type.
        self.ties = [0] * len(self.places)  # Those, and the ones of its own file that it names.
        self.imports: list[dict[str, Import]] = [{} for _ in self.places]
        for number, place in enumerate(self.places):
            if (declaration := declarations.declaration(place)) and declaration.why_fixed:
                self.fixed |= 1 << number
            for use in declarations.uses(place):
                self._add(number, use)
        self.public = bits_of(
            number
            for number, place in enumerate(self.places)
            if (declaration := declarations.declaration(place)) and declaration.is_public
        )
        # The parts with an import that could be made past a barrel, or only for types.
        self.reimporters = bits_of(
            number
            for number, imports in enumerate(self.imports)
            if any(each.defining is not None or each.is_for_types for each in imports.values())
        )

    def declared(self, parts: Bits) -> list[Declaration]:
        """In the order of the text."""
        places = (self.places[part] for part in members(parts & ~self.rests))
        return [self.declarations.by_name(place.path)[place.name] for place in places]

    def _add(self, user: int, use: Use) -> None:
        path = self.places[user].path
        if Place(use.path) not in self.numbers or use.import_kind == Kind.TYPE:
            return
        definition = self.declarations.definition(use.path, use.name)
        loaded = self._bits(definition if definition.path == use.path else Place(use.path), use.name is None)
        if use.path == path:
            self.needs[user] |= loaded * (use.kind != Kind.TYPE)
            for used in members(loaded & ~(1 << user)):
                self.neighbours_using[used] |= 1 << user
                self.ties[used] |= 1 << user
                self.ties[user] |= 1 << used
            for assigned in members(loaded * use.is_assigned):
                self.needs[assigned] |= 1 << user
            return
        self.needs[user] |= loaded
        self.fixed |= loaded * use.is_assigned
        defining = None if definition.path == use.path else self._bits(definition, not definition.name)
        old = self.imports[user].get(use.path, Import(0, 0, True))
        self.imports[user][use.path] = Import(
            old.loaded | loaded,
            None if defining is None or old.defining is None else old.defining | defining,
            old.is_for_types and use.kind == Kind.TYPE,
        )

    def _bits(self, place: Place, is_whole: bool) -> Bits:
        if place not in self.numbers:
            return 0
        declared = self.declarations.file(place.path).declarations if is_whole else ()
        offered = (Place(place.path, each.names[0]) for each in declared if each.is_public)
        return bits_of(self.numbers[each] for each in (place, *offered))


class Layout(Struct, dict=True, eq=False):
    """Which file holds each part, and the edges that follow from that. Once made, it never changes."""

    paths: list[str]
    numbers: dict[str, int]
    held: list[Bits]  # For each file, its parts,
    wanted: list[Bits]  # and those that they need.
    needs: list[Bits]  # For each part.
    successors: list[Bits]
    predecessors: list[Bits]
    origins: list[int]  # For each part, the file that held it at first.
    suspects: Bits  # No other file is on a cycle.
    relinked: Bits = 0  # The files whose edges may have changed since the layout was last `settled`.
    parted: int = 0  # The file that the last move took from.

    @cached_property
    def tangles(self) -> list[Bits]:
        return tangles_among(self.suspects, self.successors, self.predecessors)

    @cached_property
    def tangled(self) -> Bits:
        return sum(self.tangles)

    def settled(self) -> "Layout":
        """The same, as a start from which changes are quicker to work out."""
        return replace(self, suspects=self.tangled, relinked=0)

    def with_moved(self, group: Bits, source: int, destination: str, keeper: int | None) -> "Layout":
        """`keeper` is the part that goes on offering the group from its old file, if one does."""
        is_new = destination not in self.numbers
        numbers = self.numbers | {destination: len(self.paths)} if is_new else self.numbers
        target, room, needs = numbers[destination], [0] * is_new, self.needs
        if keeper is not None:
            needs = needs.copy()
            needs[keeper] |= group
        held, wanted = self.held + room, self.wanted + room
        held[source] ^= group
        held[target] |= group
        wanted[source] = union(needs, held[source])
        wanted[target] |= union(needs, group)
        both = 1 << source | 1 << target
        new = Layout(
            *(self.paths + [destination] * is_new, numbers, held, wanted, needs),
            *(self.successors + room, self.predecessors + room),
            origins=self.origins,
            # An old file can bring other files into a cycle.
            suspects=self.suspects | both if is_new else (1 << len(numbers)) - 1,
            relinked=self.relinked,
            parted=source,
        )
        for importer in members(self.predecessors[source] & ~both):
            if wanted[importer] & group:
                new._link(importer, both)
        for file in (source, target):
            new._link(file, self.successors[source] | both)
        return new

    def with_needs(self, files: Bits, changed: Mapping[int, Bits]) -> "Layout":
        """The changed parts lie in these files, and now reach nothing that they did not reach before."""
        new = replace(
            self,
            needs=self.needs.copy(),
            wanted=self.wanted.copy(),
            successors=self.successors.copy(),
            predecessors=self.predecessors.copy(),
        )
        for part, needs in changed.items():
            new.needs[part] = needs
        for file in members(files):
            wanted = new.wanted[file] = union(new.needs, self.held[file])
            new._link(file, self.successors[file] | self._holders(wanted & ~self.wanted[file]))
        return new

    def _holders(self, parts: Bits) -> Bits:
        found = 0
        while parts:
            part = parts.bit_length() - 1
            file = self.origins[part]
            if not self.held[file] >> part & 1:
                file = next(other for other, held in enumerate(self.held) if held >> part & 1)
            found |= 1 << file
            parts &= ~self.held[file]
        return found

    def _link(self, file: int, among: Bits) -> None:
        """Work out the edges from a file to some others, while the layout is being made."""
        old, wanted = self.successors[file], self.wanted[file]
        found = bits_of([other for other in members(among) if self.held[other] & wanted and other != file])
        self.successors[file] = old & ~among | found
        self.relinked |= 1 << file
        for other in members(old ^ self.successors[file]):
            self.predecessors[other] ^= 1 << file


def model_of(files: Collection[str], edges: Edges, declarations: DeclarationGraph) -> tuple[Parts, Layout]:
    """An edge that no declaration accounts for is put down to the rest of its file, and so stays."""
    paths = sorted(files, key=lambda path: (len(edges[path]), path))
    parts = Parts(paths, declarations)
    held = [bits_of(parts.numbers[place] for place in declarations.places(path)) for path in paths]
    needs, numbers = parts.needs.copy(), {path: number for number, path in enumerate(paths)}
    for file, path in enumerate(paths):
        wanted = union(needs, held[file])
        for target, edge in edges[path].items():
            if edge.kind != Kind.TYPE and target in numbers and not wanted & held[numbers[target]]:
                needs[parts.numbers[Place(path)]] |= 1 << parts.numbers[Place(target)]
    everything, none = (1 << len(paths)) - 1, [0] * len(paths)
    origins = [numbers[place.path] for place in parts.places]
    unlinked = Layout(paths, numbers, held, none, needs, none, none, origins, everything)
    return parts, unlinked.with_needs(everything, {}).settled()
