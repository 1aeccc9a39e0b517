"""Tells the imports that only add to an old tangle of files from those that do new harm."""

from collections.abc import Callable, Collection, Iterable, Mapping

from archline.graph.algorithms import components
from archline.graph.feedback_arcs import successors_of
from archline.graph.imports import FileEdge, Role
from archline.languages.file_names import is_entry


class OldTangles:
    """The tangles of the reference. Each is found when one of its files is first asked about."""

    def __init__(self, successors: Callable[[str], Iterable[str]], roles: Mapping[str, Role]) -> None:
        self._successors, self._roles = successors, roles
        self._names: dict[str, str] = {}

    def name_of(self, path: str) -> str:
        """The first file of the old tangle that held this one, or "" if none with a source did."""
        if path not in self._names:
            for files in components([path], self._unmet_successors):
                is_own_tangle = files[1:] and Role.SOURCE in map(self._roles.get, files)
                self._names.update(dict.fromkeys(files, min(files) if is_own_tangle else ""))
        return self._names[path]

    def harmless(self, tangle: Collection[FileEdge]) -> set[FileEdge]:
        """The edges of a present tangle whose ends both belong to one old tangle.

        A new file loses nothing by joining an old tangle, and so counts as part of it. The same goes for a
        barrel, and for a vendored or generated file, unless other files come along with it.
        """
        successors = successors_of(tangle)
        added = {path for path in successors if path not in self._roles}
        idle = {path for path in successors if is_entry(path) or self._roles.get(path) != Role.SOURCE}
        names = self._with_joiners(successors, idle)
        if len(set(names.values())) > 1:
            names = self._with_joiners(successors, added)
        return {(source, target) for source, target in tangle if names[source] == names[target] != ""}

    def _with_joiners(self, successors: Mapping[str, list[str]], joiners: set[str]) -> dict[str, str]:
        """Each file's old tangle. A joiner takes the first that it gets to and from through joiners alone."""
        names = {path: self.name_of(path) for path in successors}
        for name in sorted(set(names.values()) - {""}):
            free = {path for path in joiners if not names[path]}
            # The old tangle counts as one node, which goes by its name.
            joined = {path: [name if names[n] == name else n for n in successors[path]] for path in free}
            joined[name] = [n for path in names if names[path] == name for n in successors[path]]
            inside = {node: [other for other in joined[node] if other in joined] for node in joined}
            names.update(dict.fromkeys(components([name], inside.__getitem__)[-1], name))
        return names

    def _unmet_successors(self, path: str) -> Iterable[str]:
        return (other for other in self._successors(path) if other not in self._names)
