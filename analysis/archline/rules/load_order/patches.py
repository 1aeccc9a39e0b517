"""Finds code that may assign to a name of a module, and so keep a failure from happening."""

from collections.abc import Collection
from functools import cache

from archline.rules.load_order.load_graph import LoadGraph
from archline.rules.load_order.simulation import Failure


class Patches:
    """It keeps its answers, since one import can bring hundreds of failures that involve the same files."""

    def __init__(self, graph: LoadGraph) -> None:
        self._graph = graph
        self._holders, self._reached_from = cache(self._find_holders), cache(graph.reached_from)
        # These two are by the file that may assign, so that they outlast edits to others.
        self._assigns: dict[str, dict[tuple[str, str], bool]] = {}
        self._hands_out: dict[str, dict[str, bool]] = {}
        # A file that patches one name often patches the next too, so those found so far are tried first.
        self._patchers: set[str] = set()

    def may_prevent(self, failure: Failure, entry: str) -> bool:
        """May a file that the entry loads supply the missing name, or replace a function on the way to it?"""
        for owner, name in failure.lookups:
            paths = self._holders(owner).union((owner, *failure.running))
            for path in (*paths & self._patchers, *paths - self._patchers):
                if self._may_assign(path, owner, name) and path in self._reached_from((entry,)):
                    self._patchers.add(path)
                    return True
        return False

    def _find_holders(self, owner: str) -> frozenset[str]:
        """The files that import it, or a package above it, as a whole."""
        codebase = self._graph.codebase
        return frozenset(
            path
            for module in (owner, *self._graph.packages_above(owner))
            for path in codebase.importers.get(module, ())
            if any(not link.names for link in codebase.links_between(path, module))
        )

    def _may_assign(self, path: str, owner: str, name: str) -> bool:
        graph, answers = self._graph, self._assigns.setdefault(path, {})
        if (owner, name) not in answers:
            loader, text = graph.loader(owner), graph.text(path)
            # It may hand the module to a function of its own, or to one that it imports.
            helpers = (path, *graph.codebase.edges[path]) if self._may_hand_out(path, owner) else ()
            answers[owner, name] = loader.may_assign(text, path == owner, owner, name) or any(
                loader.may_assign_member(f"{text}\n{graph.text(each)}", name) for each in helpers
            )
        return answers[owner, name]

    def _may_hand_out(self, path: str, owner: str) -> bool:
        graph, answers = self._graph, self._hands_out.setdefault(path, {})
        if owner not in answers:
            answers[owner] = graph.loader(owner).may_hand_out(graph.text(path), owner)
        return answers[owner]

    def forget(self, edited: Collection[str]) -> None:
        self._holders.cache_clear()
        self._reached_from.cache_clear()
        for path in edited:
            self._hands_out.pop(path, None)
            for each in (path, *self._graph.codebase.importers.get(path, ())) if self._assigns else ():
                self._assigns.pop(each, None)
