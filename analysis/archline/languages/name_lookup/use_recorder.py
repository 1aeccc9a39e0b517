"""The part of a scanner that is the same in each language: local names, uses, and reusing the last scan."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from archline.languages.name_lookup.summary import MemberRow, TypeRow
from archline.languages.protocol import Unreadable

DEEPEST_NESTING = 120
# In characters. Only builders make longer ones, and their later calls use no new types.
_LONGEST_ACCESS_PATH = 400

# For a scope and an access path: the number of occurrences, and the start and end of the first.
AccessUses = dict[tuple[str, str], list[int]]


class ScannedMember(Struct, frozen=True, gc=False):
    """The result of scanning one member of a class. Places count from the member's start."""

    uses: AccessUses
    types: list[TypeRow]
    members: list[MemberRow]
    locals_before: int  # How many local classes came before it, which decides the numbers of its own.
    length: int = 0
    text: str = ""  # All that the scan read, which may go past its end. It is empty if it cannot be reused.


# An edit usually changes one member of a class, so the scanned members of the last few files are cached.
# Most files are scanned only once, so that starts with a file's second scan.
# The key is a member's surroundings (its class, and the local names in force) and the start of its text.
MemberKey = tuple[str, str]
_CACHED_FILES = 4
_recent: dict[str, dict[MemberKey, ScannedMember]] = {}


def check_nesting(depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise Unreadable(f"is nested over {DEEPEST_NESTING} levels deep")


class UseRecorder:
    """Resolves what needs no other file: local variables, type parameters and local classes."""

    def __init__(self) -> None:
        self.scope = ""
        self.uses: AccessUses = {}
        self.types: list[TypeRow] = []
        self.members: list[MemberRow] = []
        self.bound: dict[str, str] = {}  # The access paths of local variables (`name`) and types (`:Name`).
        self.depth = 0
        self._shadowed: list[tuple[str, str | None]] = []
        self._locals = 0  # How many local and anonymous classes have been numbered.
        self.caches_members = False
        self._earlier: dict[MemberKey, ScannedMember] = {}
        self._scanned: dict[MemberKey, ScannedMember] = {}

    def descend(self) -> None:
        """Count a level of recursion. The caller takes it off `depth` again."""
        self.depth += 1
        if self.depth > DEEPEST_NESTING:  # This runs for most expressions, so it spares the call.
            check_nesting(self.depth)

    def count(self, scope: str, access_path: str, start: int, end: int) -> str:
        """Count an occurrence of the access path, and return it."""
        if seen := self.uses.get((scope, access_path)):
            seen[0] += 1
        elif 0 < len(access_path) <= _LONGEST_ACCESS_PATH:
            self.uses[scope, access_path] = [1, start, end]
        else:
            return ""
        return access_path

    def bind(self, name: str, access_path: str | None) -> None:
        """Give a local name an access path. None hides an outer local of that name."""
        self._shadowed.append((name, self.bound.pop(name, None)))
        if access_path is not None:
            self.bound[name] = access_path

    def mark(self) -> int:
        """A point to which `unbind` can restore the local names."""
        return len(self._shadowed)

    def unbind(self, mark: int) -> None:
        while len(self._shadowed) > mark:
            name, access_path = self._shadowed.pop()
            if access_path is None:
                self.bound.pop(name, None)
            else:
                self.bound[name] = access_path

    def local_name(self) -> str:
        """The inner name of the next local or anonymous class."""
        self._locals += 1
        return f"{self.scope}/{self._locals}"

    @contextmanager
    def reusing_last_scan(self, path: str) -> Iterator[None]:
        self.caches_members = path in _recent
        self._earlier = _recent.pop(path, {})
        yield
        _recent[path] = self._scanned
        for oldest in list(_recent)[:-_CACHED_FILES]:
            _recent.pop(oldest, None)

    def scanned_earlier(self, key: MemberKey) -> ScannedMember | None:
        scanned = self._earlier.get(key)
        return None if scanned and scanned.types and scanned.locals_before != self._locals else scanned

    def scan_member(self, start: int, scan: Callable[[], object]) -> ScannedMember:
        """What `scan` records, kept apart from the rest until `add_member`."""
        outer = self.uses, self.types, self.members, self._locals
        scanned = ScannedMember({}, [], [], self._locals)
        self.uses, self.types, self.members = scanned.uses, scanned.types, scanned.members
        mark = self.mark()
        scan()
        self.unbind(mark)
        for place in scanned.uses.values():
            place[1] -= start
            place[2] -= start
        self.uses, self.types, self.members, self._locals = outer
        return scanned

    def add_member(self, key: MemberKey, scanned: ScannedMember, start: int) -> None:
        self._scanned[key] = scanned
        if scanned.types:
            self._locals += sum(name.rpartition("/")[2].isdigit() for name, *_ in scanned.types)
            self.types += scanned.types
        self.members += scanned.members
        uses = self.uses
        for use, (count, first, last) in scanned.uses.items():
            if seen := uses.get(use):
                seen[0] += count
            else:
                uses[use] = [count, start + first, start + last]
