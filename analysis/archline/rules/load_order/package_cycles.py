"""Finds the imports that make a cycle of packages, in the languages whose compilers refuse one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property

from archline.graph.algorithms import components, trace
from archline.graph.codebase import Codebase
from archline.graph.feedback_arcs import Arc, feedback_arcs
from archline.graph.imports import FileEdge
from archline.graph.paths import parent
from archline.languages.conditions import both
from archline.languages.package_imports import PackageImport
from archline.languages.registry import imports_packages
from archline.rules.load_order.failing_circle import FailingCircle, shortened

_Loop = tuple[PackageImport, ...]  # Each leads to the package of the next, and the last to that of the first.

_OLD = 1_000_000  # An import that the reference had is cut only if no new one will do.
_MOST_STATES = 50_000  # Of one search. Only a tangle with dozens of unrelated tags has more.


class _PackageGraph:
    """The imports between the packages of one codebase."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self.by_file: dict[str, set[PackageImport]] = {}
        self.files: dict[PackageImport, set[str]] = {}
        self._by_package: dict[str, set[PackageImport]] = {}  # Without those of tests.
        self.update(codebase.links)

    def update(self, paths: Iterable[str]) -> bool:
        """Returns whether any file imports other packages than it did."""
        has_changed = False
        for path in filter(imports_packages, paths):
            extras = (link.site.extra for link in self._codebase.links.get(path, ()))
            before, after = self.by_file.pop(path, set()), {e for e in extras if isinstance(e, PackageImport)}
            if after:
                self.by_file[path] = after
            for each in before ^ after:
                has_changed = True
                self._note(each, path, each in after)
        return has_changed

    def _note(self, imported: PackageImport, path: str, is_there: bool) -> None:
        files = self.files.setdefault(imported, set())
        (files.add if is_there else files.discard)(path)
        of_package = self._by_package.setdefault(imported.package, set())
        (of_package.add if files and not imported.is_test else of_package.discard)(imported)
        if not files:
            del self.files[imported]

    def loops(self, cut: Set[Arc] = frozenset()) -> dict[PackageImport, _Loop]:
        """For each import that lies on a cycle in some build, the shortest one that passes no `cut` arc."""
        onward = {
            package: [each for each in imports if not cut or _arc(each) not in cut]
            for package, imports in self._by_package.items()
        }
        bits, reached = _reach(
            {package: {e.imported for e in imports} for package, imports in onward.items()}
        )
        suspects = (each for each in self.files if reached.get(each.imported, 0) & bits.get(each.package, 0))
        found = ((each, self._loop(each, onward, bits[each.package], reached)) for each in suspects)
        return {each: loop for each, loop in found if loop}

    def _loop(
        self, first: PackageImport, onward: dict[str, list[PackageImport]], home: int, reached: dict[str, int]
    ) -> _Loop:
        """A breadth-first search, whose state is the last import and the builds that have all so far."""
        start = first, first.condition
        parents, queue = {start: start}, [start] if first.condition else []
        for state in queue:
            last, condition = state
            if last.imported == first.package:
                return tuple(each for each, _ in trace(parents, state))
            leading_home = (e for e in onward.get(last.imported, ()) if reached[e.imported] & home)
            for each in sorted(leading_home, key=self.order):
                following = each, both(condition, each.condition)
                if following[1] and following not in parents and len(queue) < _MOST_STATES:
                    parents[following] = state
                    queue.append(following)
        return ()

    def order(self, imported: PackageImport) -> tuple[str, str]:
        return min(self.files[imported]), imported.imported


def _reach(successors: dict[str, set[str]]) -> tuple[dict[str, int], dict[str, int]]:
    """A bit for each package, and the bits of all that it leads to in any builds, itself included."""
    bits: dict[str, int] = {}
    reached: dict[str, int] = {}
    for number, group in enumerate(components(successors, lambda package: successors.get(package, ()))):
        below = bit = 1 << number
        for package in group:
            for other in successors.get(package, ()):
                below |= reached.get(other, 0)
        for package in group:
            bits[package], reached[package] = bit, below
    return bits, reached


class PackageCycles:
    """A cycle is blamed on its new import, or else on the one that the fewest files make."""

    def __init__(self, codebase: Codebase, earlier: Codebase | None) -> None:
        self._codebase, self._earlier = codebase, earlier
        self._graph = _PackageGraph(codebase)
        self._blamed: list[_Loop] | None = None

    def update(self, touched: Iterable[str]) -> None:
        if self._graph.update(touched):
            self._blamed = None

    def has_imports_in(self, path: str) -> bool:
        return path in self._graph.by_file

    def circles(self) -> Iterator[FailingCircle]:
        if self._blamed is None:
            loops = self._graph.loops()
            self._blamed = sorted(self._blame(loops), key=lambda each: [*map(self._graph.order, each)])
        for loop in self._blamed:
            rest = [self._edges(min(self._graph.files[each]), each)[0] for each in loop[1:]]
            is_old = all(each in self._old_loops for each in loop)
            for path in sorted(self._graph.files[loop[0]]):
                own = self._edges(path, loop[0])
                edges = (own[0], *rest)
                yield FailingCircle(own[0], edges, edges, _message(loop, edges), own, is_old=is_old)

    def _blame(self, loops: dict[PackageImport, _Loop]) -> set[_Loop]:
        """Each starts with the import to cut."""
        weights: Counter[Arc] = Counter()
        for each in loops:
            if not each.is_test:
                weights[_arc(each)] += len(self._graph.files[each]) + _OLD * self._is_old(each)
        cut = feedback_arcs(weights) | {arc for arc in weights if arc[0] == arc[1]}
        blamed = {loop for each, loop in loops.items() if not each.is_test and _arc(each) in cut}
        # A test is not blamed for what mending the packages' own cycles would mend too.
        for each, loop in (self._graph.loops(cut) if cut else loops).items():
            if each.is_test and _arc(each) not in cut:
                start = next((at for at, step in enumerate(loop) if not self._is_old(step)), 0)
                blamed.add(loop[start:] + loop[:start])
        return blamed

    def _is_old(self, imported: PackageImport) -> bool:
        return self._old_graph is not None and imported in self._old_graph.files

    @cached_property
    def _old_graph(self) -> _PackageGraph | None:
        return _PackageGraph(self._earlier) if self._earlier else None

    @cached_property
    def _old_loops(self) -> dict[PackageImport, _Loop]:
        return self._old_graph.loops() if self._old_graph else {}

    def _edges(self, path: str, imported: PackageImport) -> tuple[FileEdge, ...]:
        links = (link for link in self._codebase.links[path] if link.site.extra == imported)
        return tuple(sorted((path, link.target) for link in links if link.target))


def _arc(imported: PackageImport) -> Arc:
    return imported.package, imported.imported


def _message(loop: _Loop, edges: Sequence[FileEdge]) -> str:
    folders = [parent(source) or "." for source, _ in edges]
    tested = next((folder for folder, each in zip(folders, loop, strict=True) if each.is_test), None)
    victim = "the packages" if tested is None else f"the tests of {tested}"
    return f"This import makes a cycle, so {victim} cannot compile: {shortened([*folders, folders[0]])}."
