"""Caches the answers of queries: the functions that resolvers pass to `View.memo`."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from msgspec import Struct

Query = Callable[..., Any]
QueryKey = tuple[Any, ...]  # A query, then its arguments.
_MISSING = object()


class Complaint(Struct, frozen=True, order=True):
    """A fault that resolution met in a file, which is most often a manifest."""

    path: str
    line: int  # From 1.
    message: str
    may_hide_imports: bool  # Whether an import may lead nowhere, or to the wrong file, because of it.


class _Answers(dict[str, Any]):
    """Those of a lookup, each worked out when it is first asked for."""

    def __init__(self, lookup: Query, view: object) -> None:
        self._lookup, self._view = lookup, view

    def __missing__(self, argument: str) -> Any:
        answer = self[argument] = self._lookup(self._view, argument)
        return answer


class QueryCache:
    """For a single run, in which nothing changes."""

    def __init__(self, view: object) -> None:
        self.ask = cache(lambda query, *arguments: query(view, *arguments))
        self._view = view
        self._answers: dict[Query, _Answers] = {}
        self._complaints: set[Complaint] = set()

    def recording(self, lookup: Query) -> Callable[[str], Any]:
        """The lookup as a function of its one argument, whose answers `answers_by_query` will have."""
        return self._answers.setdefault(lookup, _Answers(lookup, self._view)).__getitem__

    def answers_by_query(self, queries: Iterable[Query]) -> dict[Query, dict[str, Any]]:
        return {query: dict(self._answers[query]) for query in queries}

    def forget(self) -> None:
        for answers in self._answers.values():
            answers.clear()
        self.ask.cache_clear()
        self._complaints.clear()

    def complain(self, complaint: Complaint) -> None:
        self._complaints.add(complaint)

    def complaints(self) -> list[Complaint]:
        return sorted(self._complaints)


class _CachedQuery:
    """One query with its arguments and answer, the queries that it read, and those that read it."""

    __slots__ = ("answer", "changed", "checked", "inputs", "is_held", "key", "readers")

    def __init__(self, key: QueryKey) -> None:
        self.key = key
        self.answer: Any = _MISSING
        self.inputs: tuple[_CachedQuery, ...] = ()
        # A set is several times as large, and is needed only once a reader leaves.
        self.readers: tuple[()] | list[_CachedQuery] | set[_CachedQuery] = ()
        self.is_held = False
        # The revisions in which the answer last changed, and was last known to be current.
        self.changed = self.checked = 0

    def add_reader(self, reader: "_CachedQuery") -> None:
        """It must not be one yet."""
        if isinstance(self.readers, tuple):
            self.readers = [reader]
        elif isinstance(self.readers, list):
            self.readers.append(reader)
        else:
            self.readers.add(reader)

    def remove_reader(self, reader: "_CachedQuery") -> None:
        if not isinstance(self.readers, set):
            self.readers = set(self.readers)
        self.readers.discard(reader)


class TrackingQueryCache:
    """Records what each query reads, so that a change reruns only the queries whose inputs now differ.

    An answer that is asked for from outside any query is *held* until it is released. Any other lasts only
    as long as some query reads it, so half-typed imports leave nothing behind.
    """

    def __init__(self, view: object, listed: Iterable[Query] = ()) -> None:
        """`listed` are the queries that `answers_of` may be given."""
        self._view = view
        self._nodes: dict[QueryKey, _CachedQuery] = {}
        self._running: _CachedQuery | None = None
        self._read_so_far: list[_CachedQuery] = []
        self._revision = 0
        self._to_update: list[_CachedQuery] = []
        self._maybe_unread: list[_CachedQuery] = []
        self._changed: list[QueryKey] = []
        self._complaints_by_node: dict[_CachedQuery, list[Complaint]] = {}
        # The arguments of each listed query, some of which may have been dropped.
        self._arguments: dict[Query, dict[Any, Any]] = {query: {} for query in listed}

    def ask(self, *key: Any) -> Any:
        node = self._nodes.get(key)
        if node is None:
            node = _CachedQuery(key)
            self._run(node)
            self._nodes[key] = node
            if key[0] in self._arguments:
                self._arguments[key[0]][key[1]] = None
        elif self._to_update:  # Once none waits, all are current but those that are running.
            self._rerun_if_stale(node)
        if self._running is None:
            node.is_held = True
        else:
            self._read_so_far.append(node)
        return node.answer

    def __len__(self) -> int:
        return len(self._nodes)

    def release(self, *key: Any) -> None:
        if node := self._nodes.get(key):
            node.is_held = False
            self._maybe_unread.append(node)

    def recording(self, lookup: Query) -> Callable[[str], Any]:
        return partial(self.ask, lookup)

    def answers_by_query(self, queries: Iterable[Query]) -> dict[Query, dict[str, Any]]:
        """As `answers_of`, for any queries, from a pass over all that are cached."""
        answers: dict[Query, dict[str, Any]] = {query: {} for query in queries}
        for key, node in self._nodes.items():
            if key[0] in answers:
                answers[key[0]][key[1]] = node.answer
        return answers

    def answers_of(self, query: Query) -> dict[Any, Any]:
        """The cached answers of a listed query, by its one argument."""
        nodes = ((each, self._nodes.get((query, each))) for each in self._arguments[query])
        answers = {argument: node.answer for argument, node in nodes if node}
        self._arguments[query] = dict.fromkeys(answers)
        return answers

    def settle(self, stale: Iterable[QueryKey]) -> list[QueryKey]:
        """Rerun these queries, which read state that has changed, and all that this affects.

        Returns the held queries whose answers are now different.
        """
        self._drop_unread()
        self._revision += 1
        self._changed = []
        first = [node for key in stale if (node := self._nodes.get(key))]
        try:
            self._to_update += first  # They count as waiting until the last has run.
            for node in first:
                if node.checked != self._revision:
                    self._run(node)
            del self._to_update[: len(first)]
            while self._to_update:
                self._update(self._to_update.pop())
        finally:
            self._to_update.clear()
        self._drop_unread()
        return self._changed

    def complain(self, complaint: Complaint) -> None:
        assert self._running is not None
        self._complaints_by_node.setdefault(self._running, []).append(complaint)

    def complaints(self) -> list[Complaint]:
        return sorted({each for made in self._complaints_by_node.values() for each in made})

    def _update(self, node: _CachedQuery) -> None:
        """Bring a query up to date. If it raises and is not held, drop it, and have its readers rerun."""
        try:
            self._rerun_if_stale(node)
        except Exception:
            # Its arguments may name a file that is gone, and then its readers will not ask for it again.
            # If they do, the exception is raised again, until it reaches a held query.
            if node.is_held:
                raise
            self._nodes.pop(node.key, None)
            self._set_inputs(node, ())
            self._mark_changed(node)

    def _rerun_if_stale(self, node: _CachedQuery) -> None:
        """Rerun a query if an input has changed. Inputs are updated first, in the order of reading."""
        if node.checked == self._revision:
            return
        for each in node.inputs:
            if each.checked != self._revision:
                self._update(each)
            if each.changed == self._revision:
                self._run(node)
                return
        node.checked = self._revision

    def _run(self, node: _CachedQuery) -> None:
        if self._complaints_by_node:
            self._complaints_by_node.pop(node, None)
        outer = self._running, self._read_so_far
        asked: list[_CachedQuery] = []
        self._running, self._read_so_far = node, asked
        try:
            answer = node.key[0](self._view, *node.key[1:])
        except Exception:
            # A query that catches this must run again when anything that led to it changes.
            self._complaints_by_node.pop(node, None)
            (outer[1] if outer[0] else self._maybe_unread).extend(asked)
            raise
        finally:
            self._running, self._read_so_far = outer
        node.checked = self._revision
        if asked or node.inputs:
            self._set_inputs(node, tuple(dict.fromkeys(asked)))
        earlier = node.answer
        if earlier is _MISSING:
            node.answer = answer
        elif earlier != answer:
            node.answer = answer
            self._mark_changed(node)

    def _mark_changed(self, node: _CachedQuery) -> None:
        """Note that the answer has changed, and queue its readers to be updated."""
        node.changed = node.checked = self._revision
        self._to_update += node.readers
        if node.is_held:
            self._changed.append(node.key)

    def _set_inputs(self, node: _CachedQuery, inputs: tuple[_CachedQuery, ...]) -> None:
        if inputs == node.inputs:
            return
        before, node.inputs = set(node.inputs), inputs
        for each in inputs:
            if each not in before:
                each.add_reader(node)
        for each in before.difference(inputs) if before else ():
            each.remove_reader(node)
            self._maybe_unread.append(each)

    def _drop_unread(self) -> None:
        """Drop the queries that are neither held nor read any longer."""
        while self._maybe_unread:
            node = self._maybe_unread.pop()
            if not node.readers and not node.is_held:
                if self._nodes.get(node.key) is node:
                    del self._nodes[node.key]
                self._complaints_by_node.pop(node, None)
                self._set_inputs(node, ())
