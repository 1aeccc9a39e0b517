"""Finds `upward-import` and `import-cycle`, which need no settings. See docs/warnings.md."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import Edges, FileEdge, Kind, Role, Targets
from archline.rules.findings import Violation
from archline.rules.inferred import messages
from archline.rules.inferred.file_cycles import FileCycles
from archline.rules.inferred.messages import cycle_violation, upward_violation
from archline.rules.inferred.reference_order import ReferenceOrder
from archline.rules.inferred.sibling_edges import FolderChecker
from archline.rules.inferred.top_files import TopFiles
from archline.rules.moved_imports import may_have_moved, origins
from archline.structure.order.nesting import Nesting, lifted_from_access_folders
from archline.structure.order.policy import BINDING, Policy
from archline.structure.order.project_order import ProjectOrder
from archline.structure.order.sibling_graph import (
    EdgeKinds,
    SiblingEdge,
    edges_by_folder,
    fork,
    has_entry_file,
    is_folder,
)

_NOTHING: Targets = {}
_HABIT = 2  # When this many files of a sibling import one file above it, the next is not at fault.
_SOLID = 3  # A way back of fewer imports is thin evidence.
# The last order of each reference. All the imagined states of a project are checked against the same one.
_last_orders = WeakKeyDictionary[Codebase, ProjectOrder]()


class InferredChecker:
    """Blames new edges that go against the order of the reference, or that close a cycle.

    With no reference every edge is new, and those blamed are the upward edges of the present order.
    """

    def __init__(
        self,
        codebase: Codebase,
        reference: Reference | None,
        policy: Policy,
        lifted: Mapping[str, str] | None = None,
    ) -> None:
        """With no reference, the siblings in `lifted` stay in those folders whatever the imports say."""
        self._codebase, self._reference, self._policy = codebase, reference, policy
        self._lifted = lifted or {}
        self._tracker: _EdgeTracker | None = None  # Made when first needed.

    def _tracked(self) -> "_EdgeTracker":
        if self._tracker is None:
            self._tracker = _EdgeTracker(self._codebase, self._reference, self._policy, self._lifted)
        return self._tracker

    def prepare(self) -> None:
        """Do now the work that the first edit would otherwise wait for."""
        self._tracked().prepare()

    def update(self, change: Change) -> set[str]:
        """Catch up with a change already made. Returns files whose violations may now differ."""
        if self._tracker is None:
            return {*change.edges_before, *self.flagged()}
        if change.reshaped and not self._tracker.update_roles():
            self._tracker = None
            return {*change.edges_before, *self._codebase.edges}
        return self._tracker.update(change.edges_before)

    def settle(self) -> set[str]:
        """The rest of those files, which it takes a search for cycles to name."""
        return self._tracker.settle() if self._tracker else set()

    def violations(self, path: str) -> Sequence[Violation]:
        return self._tracked().violations(path)

    def cycle_closed_by(self, file_edge: FileEdge, avoided: Collection[FileEdge] = ()) -> Violation | None:
        """The shortest cycle of files that holds the edge, and none of those to be avoided."""
        return self._tracked().cycle_closed_by(file_edge, avoided)

    def parted(self) -> dict[str, str]:
        """The siblings that the imports, and not the build, lift out of their folders, and where to."""
        by_build = self._policy.modules.lifted()
        return {name: at for name, at in self._tracked().nesting.lifted.items() if name not in by_build}

    def flagged(self) -> Iterable[str]:
        """The files with a violation that is not known."""
        # Most changes alter no edge, and then the reference need not be ordered.
        if self._tracker is None and self._reference and self._codebase.edges == self._reference.edges:
            return ()
        return self._tracked().flagged()


class _EdgeTracker:
    """Which edges are new, and which of those are blamed. It holds while no file changes its role."""

    def __init__(
        self, codebase: Codebase, reference: Reference | None, policy: Policy, lifted: Mapping[str, str]
    ) -> None:
        self._codebase, self._policy = codebase, policy
        self._roles = dict(codebase.roles)
        self._old_edges: Edges = reference.edges if reference else {}
        self._old_roles = _earlier_roles(reference, codebase) if reference else {}
        self._old_order = _order_of(reference, self._old_roles, policy)
        # Which siblings an edge joins is settled here, so that no edit can change it.
        settled = self._old_order if reference else ProjectOrder.of_edges(codebase.edges, self._roles, policy)
        self._by_name = lifted_from_access_folders(self._roles, policy.modules.homes)
        self.nesting = Nesting({**self._by_name, **settled.nesting.lifted, **({} if reference else lifted)})
        self._folders: dict[str, FolderChecker] = {}
        self._new: set[FileEdge] = set()  # The new edges that may be blamed.
        self._upward: set[FileEdge] = set()
        self._cycles = FileCycles(
            codebase, self._old_edges, self._old_roles, policy.excused, self._new, self._upward
        )
        self._reference = reference
        self._top_files = TopFiles(self._old_edges, self._old_roles)
        self._onto_top: set[FileEdge] = set()  # The new edges to a top file that go up the order.
        # Every cycle of files is also one of siblings, so only old or exempt edges can hide one.
        self._seeks_cycles = reference is not None or Kind.RUNTIME not in policy.kinds
        self._hinted: set[str] = set()  # The files with a violation that any change may alter.
        paths = codebase.edges.keys() | self._old_edges.keys()
        self.update({path: self._old_edges.get(path, _NOTHING) for path in paths})
        self.settle()

    def prepare(self) -> None:
        for name in self._old_order.linked_folders():
            self._folder(name).reference.prepare()
        self._cycles.predecessors("")
        self._top_files.is_top("")

    def update_roles(self) -> bool:
        """Take in files that came or went. Returns False if too much has changed, such as a file's role."""
        roles, earlier = self._codebase.roles, self._roles
        self._roles = dict(roles)
        return roles == earlier or (
            all(earlier.get(path, role) == role for path, role in roles.items())
            and lifted_from_access_folders(roles, self._policy.modules.homes) == self._by_name
        )

    def update(self, edges_before: Edges) -> set[str]:
        changed = list(self._differences(edges_before))
        hinted, self._hinted = self._hinted, set()
        return hinted | (self._check(changed) if changed else set())

    def settle(self) -> set[str]:
        return {source for source, _ in self._cycles.settle()}

    def flagged(self) -> list[str]:
        blamed = self._upward | self._cycles.blamed
        return sorted({source for source, _ in blamed})

    def violations(self, path: str) -> list[Violation]:
        if self._codebase.roles.get(path, Role.TEST) == Role.TEST:
            return []
        found = (self._violation((path, target)) for target in sorted(self._codebase.edges[path]))
        return [violation for violation in found if violation]

    def cycle_closed_by(self, file_edge: FileEdge, avoided: Collection[FileEdge] = ()) -> Violation | None:
        self._hinted.add(file_edge[0])
        way_back = self._cycles.way_back(file_edge, avoided)
        if way_back and file_edge in self._new:
            return self._new_cycle(file_edge, way_back)
        return cycle_violation(way_back, known=True) if way_back else None

    def _differences(self, edges_before: Edges) -> Iterator[FileEdge]:
        for source, before in edges_before.items():
            now = self._codebase.edges.get(source, _NOTHING)
            if not before:
                yield from ((source, target) for target in now)
            elif now is not before and now != before:
                yield from ((source, t) for t in now.keys() | before.keys() if now.get(t) != before.get(t))

    def _check(self, changed: list[FileEdge]) -> set[str]:
        """Take in edges that came, went or changed. Returns the files whose violations may differ."""
        self._cycles.forget(changed)
        hinted: set[str] = set()
        affected: set[FileEdge] = set()
        upward: set[FileEdge] = set()
        for folder in filter(None, set(map(self._record, changed))):
            affected |= folder.update()
            upward |= folder.upward_imports()
            hinted |= folder.hinted
            folder.hinted.clear()
        # The evidence against an edge to a top file is made of old edges.
        has_old_changed = any(target in self._old_edges.get(source, ()) for source, target in changed)
        affected |= self._onto_top if has_old_changed else self._onto_top.intersection(changed)
        upward = (upward & affected).union(filter(self._points_up, affected & self._onto_top))
        turned = list(upward ^ (affected & self._upward))
        self._upward.difference_update(changed, affected)
        self._upward |= upward
        if not self._seeks_cycles and any(map(self._enters_own_code, changed)):
            self._seeks_cycles, turned = True, list(self._new)
        if self._seeks_cycles:
            self._cycles.update([*changed, *turned])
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
        self._onto_top.discard(file_edge)
        if now and before and before.kind >= now.kind:
            if all(self._binds(file_edge, edge, kind, self._old_roles) for kind in (before.kind, now.kind)):
                old = now.kind
        elif (
            now
            and now.kind is not Kind.TEST
            and not is_excused
            and Role.TEST not in (roles[source], roles[target])
        ):
            self._new.add(file_edge)
            new = now.kind if self._binds(file_edge, edge, now.kind, roles) else None
        if has_entry_file(edge):
            return None
        if self.nesting.lifted:
            name, edge = self.nesting.fork(source, target)
        if not (old or new or name in self._folders or name in self._old_order.linked_folders()):
            return None
        folder = self._folder(name)
        folder.put(edge, file_edge, old, new)
        if new and self._reference and self._top_files.is_top(target) and self._old_order.goes_up(name, edge):
            self._onto_top.add(file_edge)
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
        name, edge = self.nesting.fork(*file_edge)
        return self._folders[name].points_up(edge, file_edge) or bool(self._chain_from_top(file_edge))

    def _chain_from_top(self, file_edge: FileEdge) -> tuple[FileEdge, ...]:
        """The old imports by which a top file, or else its folder, still builds on this importer."""
        if file_edge not in self._onto_top:
            return ()
        steps = tuple(pairwise(self._top_files.way_down(*file_edge[::-1])))
        # Through a tangle, anything builds on anything. So each step must go down the order.
        edges, goes_up = self._codebase.edges, self._old_order.goes_up
        if steps and all(b in edges.get(a, ()) and not goes_up(*self.nesting.fork(a, b)) for a, b in steps):
            return steps
        name, edge = self.nesting.fork(*file_edge)
        way_back = self._folders[name].old_way_back(edge) if is_folder(edge[1]) else ()
        return messages.chain_along(file_edge, way_back, self._folders[name]) if way_back else ()

    def _violation(self, file_edge: FileEdge) -> Violation | None:
        if file_edge in self._upward:
            return self._new_upward(file_edge)
        if file_edge not in self._new:
            known = self._known_upward if self._can_be_upward(file_edge) else self._known_cycle
            return known(file_edge)
        if file_edge in self._cycles.blamed:
            return self._new_cycle(file_edge, self._cycles.way_within_tangle(file_edge))
        return None

    def _new_cycle(self, file_edge: FileEdge, way_back: list[str]) -> Violation:
        cycle = cycle_violation(way_back, known=False)
        if not self._reference:
            self._hinted.add(file_edge[0])
        return self._in_old_tangle(cycle) or messages.drawing_in(
            cycle, self._cycles.drawn_in(file_edge, way_back)
        )

    def _new_upward(self, file_edge: FileEdge) -> Violation:
        """It is a hint where it harms nothing that was sound, or where the evidence against it is thin."""
        (source, target), (name, edge) = file_edge, self.nesting.fork(*file_edge)
        folder = self._folders[name]
        if chain := self._chain_from_top(file_edge):
            if folder.goes_against_order(edge):
                return upward_violation(file_edge, edge, folder, known=False)
            return messages.top_file_violation(file_edge, self._top_files.built_on(target), chain)
        violation = upward_violation(file_edge, edge, folder, known=False)
        old_edges = self._old_edges_along(edge)
        if self._reference:
            if all(map(is_folder, edge)) and not old_edges:
                return violation  # Nothing below excuses the first such import, so no cycle is sought.
            way_back = self._cycles.way_within_tangle(file_edge)
        else:
            self._hinted.add(source)
            way_back = self._cycles.way_back(file_edge)
        if way_back:
            if not all(map(is_folder, edge)):
                violation = replace(violation, chain=tuple(pairwise(way_back)))
            elif not old_edges:
                return violation  # The files were tangled, but all imports between the folders went one way.
            return self._in_old_tangle(violation) or violation
        kind = self._codebase.edges[source][target].kind
        alike = sorted(old for old, old_kind in old_edges.items() if old[1] == target and old_kind >= kind)
        if len(alike) >= _HABIT:
            return messages.with_old_imports(violation, edge[0], len(alike))
        if alike and self._cycles.was_tangled(alike[0]):
            return messages.in_old_tangle(violation, alike[0])
        if origin := self._origin(file_edge):
            return messages.as_moved(violation, origin)
        return replace(violation, severity="hint") if self._is_thin(file_edge, edge, folder) else violation

    def _origin(self, file_edge: FileEdge) -> FileEdge | None:
        """The old edge between the same siblings that this one continues, if its code has moved."""
        reference = self._reference
        if not (reference and may_have_moved(self._codebase, reference, file_edge)):
            return None
        self._hinted.add(file_edge[0])
        renames, old_edges = reference.renames, self._old_edges_along(self.nesting.fork(*file_edge)[1])
        moved = (
            (renames.get(a, a), renames.get(b, b)) for a, b in origins(self._codebase, reference, file_edge)
        )
        return next(filter(old_edges.__contains__, moved), None)

    def _old_edges_along(self, edge: SiblingEdge) -> EdgeKinds:
        """The file edges behind an upward edge that the reference has, or that someone has accepted."""
        edges = self._old_edges if self._reference else self._codebase.edges
        accepted = {
            (a, b): edges[a][b].kind for a, b in self._excused_by_edge.get(edge, ()) if b in edges.get(a, ())
        }
        return self._folders[self.nesting.parent(edge[0])].reference.edges.get(edge, {}) | accepted

    @cached_property
    def _excused_by_edge(self) -> dict[SiblingEdge, list[FileEdge]]:
        graphs = edges_by_folder(self._policy.excused, self.nesting.fork).values()
        return {edge: behind for graph in graphs for edge, behind in graph.items()}

    def _is_thin(self, file_edge: FileEdge, edge: SiblingEdge, folder: FolderChecker) -> bool:
        """For an edge on no cycle of files. One or two imports do not settle the place of a single file.

        Nor are they enough against an import that its author has deferred. A reference settles both.
        """
        files = [sibling for sibling in edge if not is_folder(sibling)]
        if self._reference:
            is_unsettled = any(path not in self._old_edges for path in files)
        else:
            is_unsettled = bool(files) or self._codebase.edges[file_edge[0]][file_edge[1]].kind < Kind.RUNTIME
        steps = pairwise(folder.way_back(edge)) if is_unsettled else ()
        return any(len(folder.behind(step)) < _SOLID for step in steps)

    def _in_old_tangle(self, violation: Violation) -> Violation | None:
        """A hint that names the old cause, if the import joins only what was tangled already."""
        cause = self._cycles.old_cause((violation.source, violation.target), self._is_old_cause)
        return messages.in_old_tangle(violation, cause) if cause else None

    def _is_old_cause(self, file_edge: FileEdge) -> bool:
        """Is it one on which a plain check of the reference would put the blame?"""
        name, edge = self.nesting.fork(*file_edge)
        return file_edge in self._policy.excused or edge in self._folder(name).reference.upward

    def _can_be_upward(self, file_edge: FileEdge) -> bool:
        """Would the edge bind, if nothing excused it?"""
        source, target = file_edge
        roles, kind = self._codebase.roles, self._codebase.edges[source][target].kind
        policy, edge = Policy(self._policy.kinds), fork(source, target)[1]
        return policy.influence(file_edge, edge, kind, roles[source], roles[target]) is BINDING

    def _known_upward(self, file_edge: FileEdge) -> Violation | None:
        name, edge = self.nesting.fork(*file_edge)
        folder = self._folder(name)
        if edge not in folder.reference.upward and file_edge not in self._policy.excused:
            return None
        folder.hinted.add(file_edge[0])
        return upward_violation(file_edge, edge, folder, known=True) if folder.way_back(edge) else None

    def _known_cycle(self, file_edge: FileEdge) -> Violation | None:
        """For an edge that cannot be upward. An old cycle shows as an upward import where it can."""
        if file_edge in self._policy.excused:
            return self.cycle_closed_by(file_edge)
        if Kind.RUNTIME in self._policy.kinds or file_edge not in self._cycles.old_cuts:
            return None
        return self.cycle_closed_by(file_edge)


def _order_of(reference: Reference | None, roles: Mapping[str, Role], policy: Policy) -> ProjectOrder:
    if reference is None or reference.renames:
        return ProjectOrder.of_edges(reference.edges if reference else {}, roles, policy)
    order = _last_orders.get(reference.codebase)
    if order is None or (order.roles, order.policy) != (roles, policy):
        order = _last_orders[reference.codebase] = ProjectOrder.of_edges(reference.edges, roles, policy)
    return order


def _earlier_roles(reference: Reference, codebase: Codebase) -> dict[str, Role]:
    """Under the present paths. If the product now imports an example, that example's old imports count."""
    roles = reference.codebase.roles
    roles = roles | {new: roles[old] for old, new in reference.renames.items() if old in roles}
    auxiliary = (path for path, role in roles.items() if role is Role.AUXILIARY)
    return roles | {path: Role.SOURCE for path in auxiliary if codebase.roles.get(path) is Role.SOURCE}
