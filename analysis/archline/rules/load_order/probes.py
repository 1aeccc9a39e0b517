"""Guesses what the calls of a loading file may read, for the code that a simulation does not follow.

A call may run whatever its statement mentions, whatever that mentions, and so on. A method counts once its
class is mentioned and its name is. Each name that is met on the way becomes a *probe* for a run to look up.
"""

from collections.abc import Iterator

from msgspec import Struct

from archline.graph.imports import Kind
from archline.languages.code_pieces import Dotted, Mentions, Piece, mentions_in
from archline.languages.load_events import OWN, Name
from archline.rules.load_order.cycle_programs import Programs
from archline.rules.load_order.load_graph import LoadGraph
from archline.rules.load_order.progress import Edges

_LONGEST = 16  # Parts of a dotted name. Names can stand for ever longer ones, in a circle.


class Probe(Struct, frozen=True):
    callees: frozenset[str]  # The first parts of the names that the loading file's statement calls.
    uses: Edges  # The imports that lead from there to the reader.
    reader: str
    name: Name


def mentions_of(graph: LoadGraph, path: str) -> Mentions:
    return mentions_in(graph.text(path), graph.loader(path).piece_syntax())


def probes_of(programs: Programs, path: str) -> list[Probe]:
    """A name is probed for the first of the file's calls that may read it, when the least is bound."""
    search = _Search(programs)
    return [
        probe
        for callees, piece in mentions_of(programs.graph, path).calls
        for probe in search.run(path, callees, piece)
    ]


def variable_of(programs: Programs, word: str) -> str:
    """The name under which a file's events bind one of its variables."""
    return OWN + word if programs.hoists_imports else word


class _Search:
    """It keeps to the files of the cycle, as no other has a name that can be missing."""

    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._seen: set[tuple[str, Dotted]] = set()
        self._met: set[tuple[str, bool, Name]] = set()  # With the reader, and whether an import led to it.
        self._members: set[str] = set()
        self._methods: dict[str, list[tuple[str, Edges, Piece]]] = {}  # By name, those not yet mentioned.

    def run(self, path: str, callees: frozenset[str], piece: Piece) -> Iterator[Probe]:
        waiting: list[tuple[str, Edges, Piece]] = [(path, (), piece)]
        for file, uses, each in waiting:
            self._members |= each.members
            for method, body in each.methods.items():
                is_implicit = self._programs.graph.loader(file).piece_syntax().implicit_method.match(method)
                is_reached = is_implicit or method in self._members
                (waiting if is_reached else self._methods.setdefault(method, [])).append((file, uses, body))
            for member in sorted(self._methods.keys() & each.members):
                waiting += self._methods.pop(member)
            for name in self._names_in(file, each):
                if (file, bool(uses), name) in self._met:
                    continue
                self._met.add((file, bool(uses), name))
                if uses or name.file or self._is_imported(file, name.parts[0]):
                    yield Probe(callees, uses, file, name)
                further = ((file, name.target),) if name.target else ()
                waiting += self._definitions(name.file or file, (*uses, *further), name.parts)

    def _is_imported(self, path: str, variable: str) -> bool:
        return any(isinstance(each.value, Name) for each in self._programs.bindings(path, variable))

    def _names_in(self, path: str, piece: Piece) -> Iterator[Name]:
        programs = self._programs
        for head, *rest in piece.names:
            if programs.bindings(path, variable := variable_of(programs, head)):
                yield Name((variable, *rest))
        if ("import",) in piece.names and not programs.hoists_imports:
            yield from self._deferred_names(path, piece)

    def _deferred_names(self, path: str, piece: Piece) -> Iterator[Name]:
        """Those that the piece takes by imports of its own."""
        for link in self._programs.graph.codebase.links[path]:
            if link.site.kind is Kind.DEFERRED and link.target and link.target in self._programs.cycle:
                module = tuple(link.module.split("."))
                taken = [(name,) for name in link.names if (name,) in piece.names]
                members = [name[len(module) :] for name in piece.names if name[: len(module)] == module]
                yield from (Name(parts, link.target, link.target) for parts in (*taken, *members) if parts)

    def _definitions(self, path: str, uses: Edges, parts: Dotted) -> Iterator[tuple[str, Edges, Piece]]:
        """The pieces that a name stands for, through any imports. None is given twice."""
        programs = self._programs
        if not parts or path not in programs.cycle or (path, parts) in self._seen:
            return
        self._seen.add((path, parts))
        head, rest = parts[0], parts[1:]
        if rest:
            yield from self._definitions(path, uses, (head,))
        else:
            pieces = mentions_of(programs.graph, path).definitions.get(head.removeprefix(OWN), ())
            yield from ((path, uses, piece) for piece in pieces)
        for binding in programs.bindings(path, head):
            if isinstance(value := binding.value, Name):
                further = ((path, value.target),) if value.target else ()
                yield from self._definitions(
                    value.file or path, (*uses, *further), (*value.parts, *rest)[:_LONGEST]
                )
        for star in programs.stars_with(path, head):
            yield from self._definitions(star.file, (*uses, (path, star.file)), parts) if star.file else ()
        if inner := programs.graph.submodule(path, head):
            yield from self._definitions(inner, uses, rest)
