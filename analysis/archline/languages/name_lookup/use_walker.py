"""The part of a scanner that is the same in each language: local names, uses, and reusing the last scan."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from msgspec import Struct
from tree_sitter import Node

from archline.graph.imports import Import, Kind
from archline.languages.name_lookup.summary import MemberRow, TypeRow
from archline.languages.protocol import Unreadable
from archline.languages.syntax import Source

_DEEPEST_NESTING = 120
# In characters. Only builders make longer ones, and their later calls use no new types.
_LONGEST_ACCESS_PATH = 400

Handlers = dict[str, Callable[[Any, Node], str | None]]
# For a scope and an access path: the number of occurrences, and the start and end byte of the first.
AccessUses = dict[tuple[str, str], list[int]]


def node_text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not child.is_extra or child.is_error] if node else []


class _ScannedMember(Struct, frozen=True, gc=False):
    """The result of scanning one member of a class. Offsets count from the member's start."""

    uses: AccessUses
    types: list[TypeRow]
    members: list[MemberRow]
    locals_before: int  # How many local classes came before it, which decides the numbers of its own.


# An edit usually changes one member of a class, so the scanned members of the last few files are cached.
# The key is a member's surroundings (its class, and the local names in force) and its text.
_MemberCache = dict[tuple[str, bytes], _ScannedMember]
_CACHED_FILES = 4
_recent: dict[str, _MemberCache] = {}


class UseWalker:
    """Resolves what needs no other file: local variables, type parameters and local classes.

    A language gives it a handler for each kind of node that matters. A handler records the uses and the
    declarations in its node, and returns the access path of the node's type, if it has one.
    """

    handlers: ClassVar[Handlers] = {}

    def __init__(self, source: Source) -> None:
        self.scope = ""
        self.uses: AccessUses = {}
        self.types: list[TypeRow] = []
        self.members: list[MemberRow] = []
        self.bound: dict[str, str] = {}  # The access paths of local variables (`name`) and types (`:Name`).
        self._source = source
        self._shadowed: list[tuple[str, str | None]] = []
        self._depth = 0
        self._locals = 0  # How many local and anonymous classes have been numbered.
        self._earlier: _MemberCache = {}
        self._scanned: _MemberCache = {}

    def walk_file(self, path: str) -> None:
        self._earlier = _recent.pop(path, {})
        self.walk(self._source.root)
        _recent[path] = self._scanned
        for oldest in list(_recent)[:-_CACHED_FILES]:
            _recent.pop(oldest, None)

    def sites(self) -> tuple[Import, ...]:
        """The uses, as `Facts.imports` has them."""
        source, sites = self._source, []
        for (scope, access_path), (count, start, end) in sorted(self.uses.items(), key=lambda use: use[1][1]):
            line, column = source.position(start)
            written = source.data[start:end].decode(errors="replace")
            last = source.position(end) if "\n" in written else (line, column + len(written))
            sites.append(Import(access_path, (), Kind.RUNTIME, line, column, *last, extra=(scope, count)))
        return tuple(sites)

    def walk(self, node: Node | None) -> str:
        if node is None:
            return ""
        self._depth += 1
        if self._depth > _DEEPEST_NESTING:
            raise Unreadable(f"is nested over {_DEEPEST_NESTING} levels deep")
        handlers, access_path = self.handlers, None
        if handler := handlers.get(node.type):
            access_path = handler(self, node)
        else:
            # A loop, because long sums and `else if` ladders are too deep to recurse into.
            waiting = node.named_children[::-1]
            while waiting:
                node = waiting.pop()
                if handler := handlers.get(node.type):
                    handler(self, node)
                else:
                    waiting += node.named_children[::-1]
        self._depth -= 1
        return access_path or ""

    def walk_all(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.walk(node)

    def use(self, access_path: str, first: Node, last: Node) -> str:
        """Count an occurrence of the access path, which is written from `first` to `last`, and return it."""
        if not 0 < len(access_path) <= _LONGEST_ACCESS_PATH:
            return ""
        if seen := self.uses.get((self.scope, access_path)):
            seen[0] += 1
        else:
            self.uses[self.scope, access_path] = [1, first.start_byte, last.end_byte]
        return access_path

    def bind(self, name: str, access_path: str | None) -> None:
        """Give a local name an access path. None hides an outer local of that name."""
        self._shadowed.append((name, self.bound.get(name)))
        self._set(name, access_path)

    def mark(self) -> int:
        """A point to which `unbind` can restore the local names."""
        return len(self._shadowed)

    def bound_since(self, mark: int) -> list[tuple[str, str]]:
        return [(name, self.bound.get(name, "")) for name, _ in self._shadowed[mark:]]

    def unbind(self, mark: int) -> None:
        while len(self._shadowed) > mark:
            self._set(*self._shadowed.pop())

    def _set(self, name: str, access_path: str | None) -> None:
        if access_path is None:
            self.bound.pop(name, None)
        else:
            self.bound[name] = access_path

    def local_name(self) -> str:
        """The inner name of the next local or anonymous class."""
        self._locals += 1
        return f"{self.scope}/{self._locals}"

    def walk_cached(self, member: Node, surroundings: str) -> None:
        """Record a member, reusing the last scan of the file if it and its surroundings are unchanged."""
        start = member.start_byte
        key = (surroundings, self._source.data[start : member.end_byte])
        scanned = self._earlier.get(key)
        if scanned is None or (scanned.types and scanned.locals_before != self._locals):
            scanned = self._scan_member(member)
        self._scanned[key] = scanned
        self._locals += sum(name.rpartition("/")[2].isdigit() for name, *_ in scanned.types)
        self.types += scanned.types
        self.members += scanned.members
        uses = self.uses
        for use, (count, first, last) in scanned.uses.items():
            if seen := uses.get(use):
                seen[0] += count
            else:
                uses[use] = [count, start + first, start + last]

    def _scan_member(self, member: Node) -> _ScannedMember:
        outer = self.uses, self.types, self.members, self._locals
        scanned = _ScannedMember({}, [], [], self._locals)
        self.uses, self.types, self.members = scanned.uses, scanned.types, scanned.members
        mark, start = self.mark(), member.start_byte
        self.walk(member)
        self.unbind(mark)
        for place in scanned.uses.values():
            place[1] -= start
            place[2] -= start
        self.uses, self.types, self.members, self._locals = outer
        return scanned

    # Handlers that any language can use

    def first_part(self, node: Node) -> str:
        access_paths = [self.walk(part) for part in parts(node)]
        return access_paths[0] if access_paths else ""

    def last_part(self, node: Node) -> str:
        access_paths = [self.walk(part) for part in parts(node)]
        return access_paths[-1] if access_paths else ""

    def block(self, node: Node) -> None:
        mark = self.mark()
        self.walk_all(node.named_children)
        self.unbind(mark)

    def nothing(self, node: Node) -> None:
        pass
