"""Finds `upward-import` and `import-cycle`, which need no settings. See docs/warnings.md."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from archline.graph.algorithms import reaches, shortest_path
from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.feedback_arcs import feedback_arcs
from archline.graph.imports import Edges, FileEdge, Kind, Role, Targets
from archline.rules.findings import Violation
from archline.rules.inferred.cycles import NewCycles
from archline.rules.inferred.folder import FolderChecker
from archline.rules.inferred.init_order import EarlyImports
from archline.rules.inferred.messages import cycle_violation, early_import_violation, upward_violation
from archline.rules.inferred.reference_order import ReferenceOrder
from archline.structure.order.policy import BINDING, Policy, can_form_cycle
from archline.structure.order.project_order import ProjectOrder
from archline.structure.order.sibling_graph import SiblingEdge, fork, has_entry_file

_NOTHING: Targets = {}


class InferredChecker:
    """Blames new edges that go against the order of the reference, or that close a cycle.

    With no reference every edge is new, and those blamed are the upward edges of the present order.
    """

    def __init__(self, codebase: Codebase, reference: Reference | None, policy: Policy) -> None:
        self._codebase, self._reference, self._policy = codebase, reference, policy
        self._tracker: _EdgeTracker | None = None  # Made when first needed.

    def _tracked(self) -> "_EdgeTracker":
        if self._tracker is None:
            self._tracker = _EdgeTracker(self._codebase, self._reference, self._policy)
        return self._tracker

    def prepare(self) -> None:
        """Do now the work that the first edit would otherwise wait for."""
        self._tracked().prepare()

    def update(self, change: Change) -> set[str]:
        """Catch up with a change already made. Returns the files whose violations may now differ."""
        if self._tracker is None:
            return {*change.edges_before, *self.flagged()}
        if change.reshaped and not self._tracker.update_roles():
            self._tracker = None
            return {*change.edges_before, *self._codebase.edges}
        return self._tracker.update(change.edges_before, change.touched)

    def violations(self, path: str) -> Sequence[Violation]:
        return self._tracked().violations(path)

    def cycle_closed_by(self, file_edge: FileEdge, avoided: Collection[FileEdge] = ()) -> Violation | None:
        """The shortest cycle of files that holds the edge, and none of those to be avoided."""
        return self._tracked().cycle_closed_by(file_edge, avoided)

    def flagged(self) -> Iterable[str]:
        """The files with a violation that is not known."""
        return self._tracked().flagged()


class _EdgeTracker:
    """Which edges are new, and which of those are blamed. It holds for as long as no file changes its role.

    It is also the graph of files in which `NewCycles` looks for cycles.
    """

    def __init__(self, codebase: Codebase, reference: Reference | None, policy: Policy) -> None:
        self._codebase, self._policy = codebase, policy
        self._roles = dict(codebase.roles)
        self._old_edges: Edges = reference.edges if reference else {}
        self._old_roles = _roles_under_present_paths(reference) if reference else {}
        self._old_order = ProjectOrder.of_edges(self._old_edges, self._old_roles, policy)
        self._folders: dict[str, FolderChecker] = {}
        self._new: set[FileEdge] = set()  # The new edges that may be blamed.
        self._upward: set[FileEdge] = set()
        self._cycles = NewCycles(self, most_single_checks=32)
        self._early = EarlyImports(codebase)
        for file_edge in policy.excused:
            self._early.watch(file_edge, is_wanted=True)
        self._has_reference = reference is not None
        # Every cycle of files is also one of siblings, so only old or exempt edges can hide one.
        self._seeks_cycles = reference is not None or Kind.RUNTIME not in policy.kinds
        self._hinted: set[str] = set()  # The files with a cycle that was worked out from this state.
        paths = codebase.edges.keys() | self._old_edges.keys()
        self.update({path: self._old_edges.get(path, _NOTHING) for path in paths}, paths)

    def prepare(self) -> None:
        for name in self._old_order.linked_folders():
            self._folder(name).reference.prepare()
        self.predecessors("")

    def update_roles(self) -> bool:
        """Take in files that came or went. Returns False if one has another role, which changes too much."""
        roles, earlier = self._codebase.roles, self._roles
        self._roles = dict(roles)
        return roles == earlier or all(earlier.get(path, role) == role for path, role in roles.items())

    def update(self, edges_before: Edges, touched: Iterable[str]) -> set[str]:
        changed = list(self._differences(edges_before))
        return (self._check(changed) if changed else set()) | self._early.update(touched)

    def flagged(self) -> list[str]:
        blamed = self._upward | self._cycles.blamed | (self._early.file_edges() & self._new)
        return sorted({source for source, _ in blamed})

    def violations(self, path: str) -> list[Violation]:
        if self._codebase.roles.get(path, Role.TEST) == Role.TEST:
            return []
        found = (self._violation((path, target)) for target in sorted(self._codebase.edges[path]))
        return [violation for violation in found if violation]

    def successors(self, node: str) -> Iterable[str]:
        return (target for target in self._codebase.edges.get(node, ()) if self._is_cycle_edge(node, target))

    def predecessors(self, node: str) -> Iterable[str]:
        importers = self._codebase.importers.get(node, ())
        return (source for source in importers if self._is_cycle_edge(source, node))

    def new_arcs(self, tangle: Collection[FileEdge]) -> dict[FileEdge, int]:
        """Cycles that lie wholly in vendored or generated code are not the project's to mend."""
        edges, roles = self._codebase.edges, self._codebase.roles
        own = [(a, b) for a, b in tangle if Role.SOURCE in (roles[a], roles[b])]
        blameable = tangle if own and self._has_reference else own
        return {(a, b): edges[a][b].weight for a, b in blameable if (a, b) in self._new}

    def cycle_closed_by(self, file_edge: FileEdge, avoided: Collection[FileEdge] = ()) -> Violation | None:
        source, target = file_edge
        self._hinted.add(source)
        edges, importers = self._codebase.edges, self._codebase.importers

        def counts(start: str, end: str) -> bool:
            return (start, end) not in avoided and self._counts_for_cycles(start, end)

        def ahead(node: str) -> list[str]:
            return sorted(other for other in edges[node] if counts(node, other))

        def behind(node: str) -> Iterable[str]:
            return (other for other in importers.get(node, ()) if counts(other, node))

        if not (counts(source, target) and reaches(target, source, ahead, behind)):
            return None
        return cycle_violation(shortest_path(target, source, ahead) or (), known=file_edge not in self._new)

    def _differences(self, edges_before: Edges) -> Iterator[FileEdge]:
        for source, before in edges_before.items():
            now = self._codebase.edges.get(source, _NOTHING)
            if not before:
                yield from ((source, target) for target in now)
            elif now is not before and now != before:
                yield from ((source, t) for t in now.keys() | before.keys() if now.get(t) != before.get(t))

    def _check(self, changed: list[FileEdge]) -> set[str]:
        """Take in edges that came, went or changed. Returns the files whose violations may differ."""
        hinted, self._hinted = self._hinted, set()
        affected: set[FileEdge] = set()
        for folder in filter(None, set(map(self._record, changed))):
            affected |= folder.update()
            hinted |= folder.hinted
            folder.hinted.clear()
        upward = set(filter(self._points_up, affected))
        turned = [file_edge for file_edge in affected if (file_edge in upward) != (file_edge in self._upward)]
        self._upward.difference_update(changed, affected)
        self._upward |= upward
        if not self._seeks_cycles and any(map(self._enters_own_code, changed)):
            self._seeks_cycles, turned = True, list(self._new)
        if self._seeks_cycles and (self._new or self._cycles.blamed):
            affected |= self._cycles.update([*changed, *turned])
        return hinted | {source for source, _ in affected} | {source for source, _ in changed}

    def _enters_own_code(self, file_edge: FileEdge) -> bool:
        """Is it a new edge from a vendored or generated file to a source? No order holds such an edge."""
        roles = self._codebase.roles
        return file_edge in self._new and roles[file_edge[0]] != Role.SOURCE == roles[file_edge[1]]

    def _record(self, file_edge: FileEdge) -> FolderChecker | None:
        """Note whether an edge is now old, new or gone. Returns the folder whose order it may touch."""
        source, target = file_edge
        now = self._codebase.edges.get(source, _NOTHING).get(target)
        before = self._old_edges.get(source, _NOTHING).get(target)
        roles, is_excused = self._codebase.roles, file_edge in self._policy.excused
        name, edge = fork(source, target)
        old = new = None
        self._new.discard(file_edge)
        if now and before and before.kind >= now.kind:
            if all(self._binds(file_edge, edge, kind, self._old_roles) for kind in (before.kind, now.kind)):
                old = now.kind
        elif now and not is_excused and Role.TEST not in (roles[source], roles[target]):
            self._new.add(file_edge)
            new = now.kind if self._binds(file_edge, edge, now.kind, roles) else None
        if has_entry_file(edge):
            is_own = roles.get(source) == Role.SOURCE
            self._early.watch(file_edge, is_excused or (is_own and file_edge in self._new))
            return None
        if not (old or new or name in self._folders or name in self._old_order.linked_folders()):
            return None
        folder = self._folder(name)
        folder.put(edge, file_edge, old, new)
        return folder

    def _binds(self, file_edge: FileEdge, edge: SiblingEdge, kind: Kind, roles: Mapping[str, Role]) -> bool:
        return (
            self._policy.influence(file_edge, edge, kind, roles[file_edge[0]], roles[file_edge[1]]) is BINDING
        )

    def _folder(self, name: str) -> FolderChecker:
        if name not in self._folders:
            self._folders[name] = FolderChecker(ReferenceOrder(self._old_order, name))
        return self._folders[name]

    def _points_up(self, file_edge: FileEdge) -> bool:
        name, edge = fork(*file_edge)
        return self._folders[name].points_up(edge, file_edge)

    def _is_cycle_edge(self, source: str, target: str) -> bool:
        """Can this edge be part of a cycle that is held against a new one?"""
        if not self._counts_for_cycles(source, target):
            return False
        if (source, target) in self._new:
            return (source, target) not in self._upward
        before = self._old_edges.get(source, _NOTHING).get(target)
        return before is not None and before.kind == Kind.RUNTIME

    def _counts_for_cycles(self, source: str, target: str) -> bool:
        roles = self._codebase.roles
        return (
            self._codebase.edges[source][target].kind == Kind.RUNTIME
            and Role.TEST not in (roles.get(source, Role.TEST), roles.get(target, Role.TEST))
            and can_form_cycle(source, target)
        )

    def _violation(self, file_edge: FileEdge) -> Violation | None:
        source, target = file_edge
        if file_edge in self._cycles.blamed:
            return cycle_violation(shortest_path(target, source, self._cycles.remaining) or (), known=False)
        known = file_edge not in self._new
        if early := self._early.get(file_edge):
            return early_import_violation(early, known)
        if file_edge in self._upward:
            name, edge = fork(source, target)
            return upward_violation(file_edge, edge, self._folders[name], known=False)
        if not known:
            return None
        return (
            self._known_upward(file_edge) if self._can_be_upward(file_edge) else self._known_cycle(file_edge)
        )

    def _can_be_upward(self, file_edge: FileEdge) -> bool:
        """Would the edge bind, if nothing excused it?"""
        source, target = file_edge
        roles, kind = self._codebase.roles, self._codebase.edges[source][target].kind
        policy, edge = Policy(self._policy.kinds), fork(source, target)[1]
        return policy.influence(file_edge, edge, kind, roles[source], roles[target]) is BINDING

    def _known_upward(self, file_edge: FileEdge) -> Violation | None:
        name, edge = fork(*file_edge)
        folder = self._folder(name)
        if edge not in folder.reference.upward and file_edge not in self._policy.excused:
            return None
        folder.hinted.add(file_edge[0])
        return upward_violation(file_edge, edge, folder, known=True) if folder.way_back(edge) else None

    def _known_cycle(self, file_edge: FileEdge) -> Violation | None:
        """For an edge that cannot be upward. An old cycle shows as an upward import where it can."""
        if file_edge in self._policy.excused:
            return self.cycle_closed_by(file_edge)
        if Kind.RUNTIME in self._policy.kinds or not self._counts_for_cycles(*file_edge):
            return None
        if file_edge not in self._old_cycle_cuts:
            return None
        self._hinted.add(file_edge[0])
        path = shortest_path(file_edge[1], file_edge[0], lambda node: sorted(self.successors(node)))
        return cycle_violation(path, known=True) if path else None

    @cached_property
    def _old_cycle_cuts(self) -> set[FileEdge]:
        """The edges of the reference on which its cycles of files are blamed."""
        return feedback_arcs(
            {
                (source, target): edge.weight
                for source, targets in self._old_edges.items()
                for target, edge in targets.items()
                if edge.kind == Kind.RUNTIME
                and Role.TEST not in (self._old_roles[source], self._old_roles[target])
                and (source, target) not in self._policy.excused
                and can_form_cycle(source, target)
            }
        )


def _roles_under_present_paths(reference: Reference) -> dict[str, Role]:
    roles = reference.codebase.roles
    return roles | {new: roles[old] for old, new in reference.renames.items() if old in roles}
