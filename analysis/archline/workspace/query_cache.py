"""Remembers the answers of queries. The tracking form also keeps them current."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

Query = Callable[..., Any]
Key = tuple[Any, ...]  # A query, then its arguments.
Complaint = tuple[str, int, str]  # Path, line and message.
_MISSING = object()


class QueryCache:
    """For a single run, in which nothing changes."""

    def __init__(self, view: object) -> None:
        self.ask = cache(lambda query, *arguments: query(view, *arguments))
        self._complaints: set[Complaint] = set()

    def forget(self) -> None:
        self.ask.cache_clear()
        self._complaints.clear()

    def complain(self, complaint: Complaint) -> None:
        self._complaints.add(complaint)

    def complaints(self) -> list[Complaint]:
        return sorted(self._complaints)


class _Node:
    __slots__ = ("answer", "changed", "checked", "inputs", "is_held", "key", "readers")

    def __init__(self, key: Key) -> None:
        self.key = key
        self.answer: Any = _MISSING
        self.inputs: tuple[_Node, ...] = ()
        # Most nodes have one reader, and an empty set is larger than all the rest of a node.
        self.readers: set[_Node] | _Node | None = None
        self.is_held = False
        self.changed = self.checked = 0  # Revisions.

    def add_reader(self, reader: "_Node") -> None:
        if self.readers is None:
            self.readers = reader
        elif isinstance(self.readers, set):
            self.readers.add(reader)
        elif self.readers is not reader:
            self.readers = {self.readers, reader}

    def remove_reader(self, reader: "_Node") -> None:
        if isinstance(self.readers, set):
            self.readers.discard(reader)
        elif self.readers is reader:
            self.readers = None


class TrackingQueryCache:
    """Records what each query asked. A change runs again just the queries whose inputs now differ.

    An answer that is asked for from outside any query is held until it is released. Any other lasts as
    long as something reads it, so half-typed imports leave nothing behind.
    """

    def __init__(self, view: object) -> None:
        self._view = view
        self._nodes: dict[Key, _Node] = {}
        self._running: _Node | None = None
        self._asked: list[_Node] = []
        self._revision = 0
        self._is_settling = False
        self._woken: list[_Node] = []
        self._unread: list[_Node] = []
        self._changed: list[Key] = []
        self._complaints_by_node: dict[_Node, list[Complaint]] = {}

    def ask(self, *key: Any) -> Any:
        node = self._nodes.get(key)
        if node is None:
            node = _Node(key)
            self._run(node)
            self._nodes[key] = node
        elif self._is_settling:
            self._verify(node)
        if self._running is None:
            node.is_held = True
        else:
            self._asked.append(node)
        return node.answer

    def __len__(self) -> int:
        return len(self._nodes)

    def release(self, *key: Any) -> None:
        if node := self._nodes.get(key):
            node.is_held = False
            self._unread.append(node)

    def arguments_of(self, query: Query) -> list[Any]:
        return [key[1] for key in self._nodes if key[0] is query]

    def settle(self, stale: Iterable[Key]) -> list[Key]:
        """Run again these queries, which read state that changed. Returns the held ones that differ."""
        self._sweep()
        self._revision += 1
        self._is_settling, self._changed = True, []
        try:
            for key in stale:
                if (node := self._nodes.get(key)) and node.checked != self._revision:
                    self._run(node)
            while self._woken:
                self._wake(self._woken.pop())
        finally:
            self._is_settling = False
        self._sweep()
        return self._changed

    def complain(self, complaint: Complaint) -> None:
        assert self._running is not None
        self._complaints_by_node.setdefault(self._running, []).append(complaint)

    def complaints(self) -> list[Complaint]:
        return sorted({each for made in self._complaints_by_node.values() for each in made})

    def _wake(self, node: _Node) -> None:
        try:
            self._verify(node)
        except Exception:
            # Its arguments may speak of a file that is gone, and then its readers will not ask again.
            # If they do, the fault comes back, and at last reaches a held query.
            if node.is_held:
                raise
            self._nodes.pop(node.key, None)
            self._set_inputs(node, ())
            self._announce(node)

    def _verify(self, node: _Node) -> None:
        """Inputs go first, in the order in which they were read, so no query sees a stale answer."""
        if node.checked == self._revision:
            return
        for each in node.inputs:
            if each.checked != self._revision:
                self._wake(each)
            if each.changed == self._revision:
                self._run(node)
                return
        node.checked = self._revision

    def _run(self, node: _Node) -> None:
        if self._complaints_by_node:
            self._complaints_by_node.pop(node, None)
        outer = self._running, self._asked
        asked: list[_Node] = []
        self._running, self._asked = node, asked
        try:
            answer = node.key[0](self._view, *node.key[1:])
        finally:
            self._running, self._asked = outer
        node.checked = self._revision
        if asked or node.inputs:
            self._set_inputs(node, tuple(dict.fromkeys(asked)))
        earlier = node.answer
        if earlier is _MISSING:
            node.answer = answer
        elif earlier != answer:
            node.answer = answer
            self._announce(node)

    def _announce(self, node: _Node) -> None:
        node.changed = node.checked = self._revision
        if isinstance(node.readers, set):
            self._woken += node.readers
        elif node.readers:
            self._woken.append(node.readers)
        if node.is_held:
            self._changed.append(node.key)

    def _set_inputs(self, node: _Node, inputs: tuple[_Node, ...]) -> None:
        if inputs == node.inputs:
            return
        for each in node.inputs:
            each.remove_reader(node)
        for each in inputs:
            each.add_reader(node)
        self._unread += node.inputs
        node.inputs = inputs

    def _sweep(self) -> None:
        while self._unread:
            node = self._unread.pop()
            if not node.readers and not node.is_held:
                if self._nodes.get(node.key) is node:
                    del self._nodes[node.key]
                self._complaints_by_node.pop(node, None)
                self._set_inputs(node, ())
