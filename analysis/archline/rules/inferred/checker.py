"""Finds `upward-import` and `import-cycle`, which need no settings. See docs/warnings.md."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

from archline.graph.algorithms import shortest_path
from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.feedback_arcs import Arc, feedback_arcs
from archline.graph.imports import Edges, FileEdge, Kind, Role, Targets
from archline.languages.file_names import is_entry
from archline.languages.registry import language_of
from archline.rules.findings import Violation
from archline.rules.inferred.cycles import NewCycles
from archline.rules.inferred.folder import Folder
from archline.rules.inferred.init_order import UnreadyNames
from archline.rules.inferred.messages import cycle_violation, unready_violation, upward_violation
from archline.rules.inferred.precedent import Bundle
from archline.structure.order.sibling_graph import folder_of, fork

_NOTHING: Targets = {}


class InferredChecker:
    """Blames new edges that go against the order of the reference, or that close a cycle.

    With no reference every edge is new, so the breaches are those that leave the rest acyclic.
    """

    def __init__(
        self,
        codebase: Codebase,
        reference: Reference | None,
        baselined: frozenset[tuple[str, str]],
        kinds: frozenset[Kind],
    ) -> None:
        self._codebase = codebase
        self._begin = partial(_Verdicts, codebase, reference, baselined, kinds)

    @cached_property
    def _verdicts(self) -> "_Verdicts":
        return self._begin()

    def prepare(self) -> None:
        """Do now the work that the first edit would otherwise wait for."""
        self._verdicts.prepare()

    def update(self, change: Change) -> set[str]:
        if "_verdicts" not in vars(self):
            return {*change.edges_before, *self.flagged()}
        if change.reshaped and not self._verdicts.follow_roles():
            del self._verdicts
            return {*change.edges_before, *self._codebase.edges}
        return self._verdicts.update(change.edges_before, change.touched)

    def violations(self, path: str) -> Sequence[Violation]:
        return self._verdicts.violations(path)

    def flagged(self) -> Iterable[str]:
        return self._verdicts.flagged()


def _harmless(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.harmless_cycles


def _to_own_entry(source: str, target: str) -> bool:
    """A package's files may take names from its entry file, even as that re-exports them."""
    return is_entry(target) and source.startswith(folder_of(target))


def _place(source: str, target: str) -> tuple[str, Arc] | None:
    """The folder and the arc in whose order an edge takes part, if it does."""
    folder, arc = fork(source, target)
    if (arc[0] == source and is_entry(source)) or (arc[1] == target and is_entry(target)):
        return None
    return None if arc == (source, target) and _harmless(source) else (folder, arc)


class _Verdicts:
    """All that the judge knows, for as long as no file changes its role. It is the network of files."""

    def __init__(
        self,
        codebase: Codebase,
        reference: Reference | None,
        baselined: frozenset[FileEdge],
        kinds: frozenset[Kind],
    ) -> None:
        self._codebase, self._reference, self._baselined, self._kinds = codebase, reference, baselined, kinds
        self._before: Edges = reference.edges if reference else {}
        self._file_kinds = kinds & {Kind.RUNTIME}
        self._roles = dict(codebase.roles)
        self._folders: dict[str, Folder] = {}
        self._new: set[FileEdge] = set()  # The new edges that may be blamed.
        self._upward: set[FileEdge] = set()
        self._cycles = NewCycles(self, patience=32)
        self._unready = UnreadyNames(codebase)
        for file_edge in baselined:
            self._unready.watch(file_edge, is_wanted=True)
        # Every cycle of files is also one of siblings, so only old or exempt edges can hide one.
        self._seeks_cycles = reference is not None or Kind.RUNTIME not in kinds
        self._hinted: set[str] = set()  # The files whose known cycles were last worked out.
        paths = codebase.edges.keys() | self._before.keys()
        self.update({path: self._before.get(path, _NOTHING) for path in paths}, paths)

    def prepare(self) -> None:
        for name in list(self._old_graphs):
            self._folder(name)
        self.predecessors("")

    def follow_roles(self) -> bool:
        """Take in files that came or went. Returns False if one has another role, which changes too much."""
        roles, earlier = self._codebase.roles, self._roles
        self._roles = dict(roles)
        return roles == earlier or all(earlier.get(path, role) == role for path, role in roles.items())

    def update(self, edges_before: Edges, touched: Iterable[str]) -> set[str]:
        changed = list(self._differences(edges_before))
        return (self._judge(changed) if changed else set()) | self._unready.update(touched)

    def _judge(self, changed: list[FileEdge]) -> set[str]:
        hinted, self._hinted = self._hinted, set()
        rejudged: set[FileEdge] = set()
        for folder in filter(None, set(map(self._record, changed))):
            rejudged |= folder.settle()
            hinted |= folder.hinted
            folder.hinted.clear()
        upward = set(filter(self._points_up, rejudged))
        turned = [file_edge for file_edge in rejudged if (file_edge in upward) != (file_edge in self._upward)]
        self._upward.difference_update(changed, rejudged)
        self._upward |= upward
        if self._seeks_cycles and (self._new or self._cycles.blamed):
            rejudged |= self._cycles.update([*changed, *turned])
        return hinted | {source for source, _ in rejudged} | {source for source, _ in changed}

    def flagged(self) -> list[str]:
        blamed = self._upward | self._cycles.blamed | (self._unready.file_edges() & self._new)
        return sorted({source for source, _ in blamed})

    def violations(self, path: str) -> list[Violation]:
        if self._codebase.roles.get(path) != Role.SOURCE:
            return []
        found = (self._violation((path, target)) for target in sorted(self._codebase.edges[path]))
        return [violation for violation in found if violation]

    def successors(self, node: str) -> Iterable[str]:
        return (target for target in self._codebase.edges.get(node, ()) if self._runs(node, target))

    def predecessors(self, node: str) -> Iterable[str]:
        return (source for source in self._codebase.importers.get(node, ()) if self._runs(source, node))

    def novelty(self, arc: Arc) -> int:
        return self._codebase.edges[arc[0]][arc[1]].weight if arc in self._new else 0

    def _runs(self, source: str, target: str) -> bool:
        """Can this edge be part of a cycle that is held against a new one?"""
        if self._codebase.edges[source][target].kind != Kind.RUNTIME or not self._binds(source, target):
            return False
        if (source, target) in self._new:
            return (source, target) not in self._upward
        before = self._before.get(source, _NOTHING).get(target)
        return before is not None and before.kind == Kind.RUNTIME

    def _binds(self, source: str, target: str) -> bool:
        roles = self._codebase.roles
        return not (
            roles.get(source, Role.TEST) == Role.TEST
            or roles.get(target, Role.TEST) == Role.TEST
            or _to_own_entry(source, target)
            or _harmless(source)
        )

    def _differences(self, edges_before: Edges) -> Iterator[FileEdge]:
        for source, before in edges_before.items():
            now = self._codebase.edges.get(source, _NOTHING)
            if not before:
                yield from ((source, target) for target in now)
            elif now is not before and now != before:
                yield from ((source, t) for t in now.keys() | before.keys() if now.get(t) != before.get(t))

    def _record(self, file_edge: FileEdge) -> Folder | None:
        """File an edge that came, went or changed. Returns the folder whose order it touches."""
        source, target = file_edge
        now = self._codebase.edges.get(source, _NOTHING).get(target)
        before = self._before.get(source, _NOTHING).get(target)
        roles = self._codebase.roles
        old = new = None
        self._new.discard(file_edge)
        if now and file_edge not in self._baselined:
            if before and before.kind >= now.kind:
                old = now.kind if self._shaped(file_edge, before.kind) else None
            elif roles[source] == Role.SOURCE and roles[target] != Role.TEST:
                new = now.kind
                self._new.add(file_edge)
        place = _place(source, target)
        if place is None:
            self._unready.watch(file_edge, file_edge in self._new or file_edge in self._baselined)
            return None
        folder = self._folder(place[0])
        kinds = self._ordered_kinds(file_edge, place[1])
        folder.put(place[1], file_edge, old if old in kinds else None, new if new in kinds else None)
        return folder

    def _ordered_kinds(self, file_edge: FileEdge, arc: Arc) -> frozenset[Kind]:
        """Within a file's own folder, deferring an import is the accepted cure for a cycle.

        That takes in the subfolders, as when a registry loads the plug-ins that import it.
        """
        return self._file_kinds if file_edge[0] == arc[0] else self._kinds

    @cached_property
    def _old_tests(self) -> set[str]:
        return self._files_that_were(Role.TEST)

    @cached_property
    def _old_vendored(self) -> set[str]:
        return self._files_that_were(Role.VENDORED)

    def _files_that_were(self, wanted: Role) -> set[str]:
        if self._reference is None:
            return set()
        renames, roles = self._reference.renames, self._reference.codebase.roles
        return {renames.get(path, path) for path, role in roles.items() if role == wanted}

    def _shaped(self, file_edge: FileEdge, kind: Kind) -> bool:
        """Did this edge of the reference count towards its order?"""
        if file_edge[0] in self._old_vendored and file_edge[1] not in self._old_vendored:
            return False  # A hook patched into another's library does not put that above the project.
        return (
            kind in self._kinds and self._old_tests.isdisjoint(file_edge) and file_edge not in self._baselined
        )

    @cached_property
    def _old_graphs(self) -> dict[str, dict[Arc, Bundle]]:
        graphs: dict[str, dict[Arc, Bundle]] = {}
        for source, targets in self._before.items():
            for target, edge in targets.items():
                file_edge = source, target
                place = self._shaped(file_edge, edge.kind) and _place(source, target)
                if place and edge.kind in self._ordered_kinds(file_edge, place[1]):
                    graphs.setdefault(place[0], {}).setdefault(place[1], {})[file_edge] = edge.kind
        return graphs

    def _folder(self, name: str) -> Folder:
        if name not in self._folders:
            self._folders[name] = Folder(self._old_graphs.get(name, {}))
        return self._folders[name]

    def _points_up(self, file_edge: FileEdge) -> bool:
        place = _place(*file_edge) if file_edge in self._new else None
        if place is None:
            return False
        return self._folders[place[0]].points_up(place[1], file_edge)

    def _violation(self, file_edge: FileEdge) -> Violation | None:
        source, target = file_edge
        if file_edge in self._cycles.blamed:
            return cycle_violation(shortest_path(target, source, self._cycles.remaining) or (), known=False)
        known = file_edge not in self._new
        if unready := self._unready.get(file_edge):
            return unready_violation(unready, known)
        if not (known or file_edge in self._upward) or self._codebase.roles[target] == Role.TEST:
            return None
        kind = self._codebase.edges[source][target].kind
        if kind not in self._kinds:
            return self._known_cycle(file_edge) if kind == Kind.RUNTIME else None
        place = _place(source, target)
        if place is None or kind not in self._ordered_kinds(file_edge, place[1]):
            return None
        folder, arc = self._folder(place[0]), place[1]
        if known:
            if arc not in folder.precedent.cut and file_edge not in self._baselined:
                return None
            folder.hinted.add(source)
            if not folder.way_back(arc):
                return None
        return upward_violation(file_edge, arc, folder, known)

    @cached_property
    def _old_cycle_cuts(self) -> set[FileEdge]:
        return feedback_arcs(
            {
                (source, target): edge.weight
                for source, targets in self._before.items()
                for target, edge in targets.items()
                if edge.kind == Kind.RUNTIME
                and self._old_tests.isdisjoint((source, target))
                and (source, target) not in self._baselined
                and not _to_own_entry(source, target)
            }
        )

    def _known_cycle(self, file_edge: FileEdge) -> Violation | None:
        """An old cycle shows as an upward import, unless runtime edges cannot be upward."""
        if not self._binds(*file_edge) or (
            file_edge not in self._baselined and file_edge not in self._old_cycle_cuts
        ):
            return None
        self._hinted.add(file_edge[0])
        path = shortest_path(file_edge[1], file_edge[0], lambda node: sorted(self.successors(node)))
        return cycle_violation(path, known=True) if path else None
