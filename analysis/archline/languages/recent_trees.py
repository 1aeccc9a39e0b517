"""The syntax trees that were parsed last. From one, an edit is parsed in a fraction of the time."""

from collections import OrderedDict
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Tree

_MOST = 4
Key = tuple["Language", str]  # The second is the file's path.


class Parse(NamedTuple):
    data: bytes
    tree: "Tree"


class RecentTrees:
    def __init__(self) -> None:
        self._parses = OrderedDict[Key, Parse]()  # Oldest first.
        self._lock = Lock()

    def get(self, key: Key) -> Parse | None:
        return self._parses.get(key)

    def put(self, key: Key, parse: Parse) -> None:
        with self._lock:
            self._parses.pop(key, None)
            self._parses[key] = parse
            if len(self._parses) > _MOST:
                self._parses.popitem(last=False)


RECENT_TREES = RecentTrees()
