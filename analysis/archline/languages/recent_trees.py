"""The syntax trees that were parsed last. From one, an edit is parsed in a fraction of the time."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Tree

_FEWEST = 4
_AMPLE_ROOM = 5 << 20  # In bytes of text. A tree is some twenty times as large.
Key = tuple["Language", str]  # The second is the file's path.


class Parse(NamedTuple):
    data: bytes
    tree: "Tree"


class RecentTrees:
    """It holds a few, and more only if their texts fit in its `room`."""

    def __init__(self) -> None:
        self.room = 0
        self._parses = OrderedDict[Key, Parse]()  # Oldest first.
        self._size = 0
        self._lock = Lock()

    def get(self, key: Key) -> Parse | None:
        return self._parses.get(key)

    def put(self, key: Key, parse: Parse) -> None:
        with self._lock:
            earlier = self._parses.pop(key, None)
            self._parses[key] = parse
            self._size += len(parse.data) - (len(earlier.data) if earlier else 0)
            while len(self._parses) > _FEWEST and self._size > self.room:
                self._size -= len(self._parses.popitem(last=False)[1].data)


RECENT_TREES = RecentTrees()


@contextmanager
def keeping_trees() -> Iterator[None]:
    """Spend memory to spare parsing, in a short run that scans files and then reads many of them again."""
    room, RECENT_TREES.room = RECENT_TREES.room, _AMPLE_ROOM
    try:
        yield
    finally:
        RECENT_TREES.room = room
