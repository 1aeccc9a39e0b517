"""Keeps a codebase in step with what was scanned from its files."""

from collections.abc import Callable, Collection, Iterable, Mapping

from msgspec.structs import replace

from archline.graph.build_modules import BuildModules
from archline.graph.codebase import Change, Codebase
from archline.graph.imports import Import, Kind, Link, Role, Targets, edges_of
from archline.languages.builds import build_modules
from archline.languages.protocol import View
from archline.languages.registry import REEXPORTING_FILES, reader_of
from archline.workspace.file_scan import ScanResult, reader_fault
from archline.workspace.packing import Resolution, unpacked_resolution
from archline.workspace.query_cache import QueryKey, TrackingQueryCache
from archline.workspace.role_tracker import RoleNews, Roles
from archline.workspace.stored_links import StoredLinks
from archline.workspace.view import FileIndex, NotScannedYet, WorkspaceView, facts_in

# A file's edges with re-exports followed, and the file whose cluster and layer it shares.
Followed = tuple[Targets, str]

_HIDDEN = Import("what a syntax error in this file may hide", (), Kind.RUNTIME, 0, 0, 0, 0, is_call=True)


class Resolver:
    """A first run is one update that adds every file, so it cannot differ in logic from later updates."""

    def __init__(self, view: WorkspaceView, new_roles: Callable[[], Roles]) -> None:
        self.view = view
        self.codebase = Codebase()
        self.restructured: set[str] = set()  # Files whose role or edges may differ. The reader clears it.
        self._new_roles, self._roles = new_roles, new_roles()
        self.stored: StoredLinks | None = None  # An earlier run's, for as long as they hold.

    def restore(self, stored: StoredLinks, results: Mapping[str, ScanResult | None]) -> None:
        """Before the first update, which has these results: take over an earlier run's links if they hold."""
        view = self.view
        view.fill(facts_in(results))
        if stored.hold_in(view):
            self.stored = stored
            view.stored_resolutions = {
                path: unpacked_resolution(each) for path, each in stored.resolutions.items()
            }

    def update(self, results: Mapping[str, ScanResult | None], other_texts: Collection[str] = ()) -> Change:
        """`other_texts` are changed files that are not analysed, but that resolution may have read."""
        view, codebase = self.view, self.codebase
        stale: list[QueryKey] = [(FileIndex.text_of, path) for path in other_texts]
        gone, scanned = [], {}
        for path, result in results.items():
            view.put(path, result, stale)
            if result and result.facts:
                scanned[path] = result.facts
            elif path in codebase.edges:
                gone.append(path)
        no_longer_stored: Collection[str] = ()
        if self.stored and codebase.edges and not self._stored_outlasts(self.stored, stale):
            no_longer_stored, self.stored, view.stored_resolutions = view.stored_resolutions, None, {}
            stale += ((FileIndex.stored_resolution_of, path) for path in no_longer_stored)
            stale.append((self._build_modules,))
        resolved_differently = self._update_cache(stale, gone).union(no_longer_stored)
        edges_before: dict[str, Targets] = {path: codebase.edges[path] for path in gone}
        for path in gone:
            self._remove(path)
        touched, reshaped = set(gone), set(gone)
        proven = {
            path: self._relink(path, touched, edges_before, reshaped)
            for path in [*scanned, *sorted(resolved_differently.difference(scanned))]
        }
        for path, facts in scanned.items():
            if codebase.comments.get(path, ()) != facts.comments:
                touched.add(path)
                codebase.comments[path] = facts.comments
            if facts.is_marker != (path in codebase.markers):
                codebase.markers ^= {path}
                self.restructured.add(path)
        reshaped.update(self._update_roles(RoleNews(results, gone, proven, edges_before)))
        self.restructured.update(reshaped, edges_before)
        modules_before, codebase.build_modules = codebase.build_modules, view.memo(self._build_modules)
        build_changed = modules_before != codebase.build_modules
        is_reshaped, rewritten = bool(reshaped) or build_changed, frozenset((*results, *other_texts))
        return Change(frozenset(touched | reshaped), edges_before, is_reshaped, build_changed, rewritten)

    def followed(self, path: str) -> Followed:
        return self.view.memo(followed, path)

    def _update_roles(self, news: RoleNews) -> Iterable[str]:
        """Returns the files whose role is new."""
        codebase = self.codebase
        if not self.view.is_live:  # No update follows this one, and a plain graph needs no roles.
            codebase.judge_roles = lambda: self._new_roles().follow(news, codebase.edges)
            return ()
        roles = self._roles.follow(news, codebase.edges)
        changed = {path: role for path, role in roles.items() if codebase.roles.get(path) is not role}
        codebase.roles.update(changed)
        return changed

    def _stored_outlasts(self, stored: StoredLinks, stale: list[QueryKey]) -> bool:
        # It is not known which file led to a complaint, so any change may have ended it.
        if stored.complaints and len(self.view.stored_resolutions) < len(stored.resolutions):
            return False
        return stored.outlast(self.view, stale)

    def _build_modules(self, view: WorkspaceView) -> BuildModules:
        if self.stored is None:
            return build_modules(view)
        for complaint in self.stored.complaints:
            view.cache.complain(complaint)
        return self.stored.build_modules

    def _update_cache(self, stale: list[QueryKey], gone: list[str]) -> set[str]:
        """The files, among those that were there before, that now resolve differently."""
        cache = self.view.cache
        if not isinstance(cache, TrackingQueryCache):
            return set()
        for path in gone:
            for query in (resolved, followed):
                cache.release(query, path)
        changed = cache.settle(stale)
        self.restructured.update(key[1] for key in changed if key[0] is followed)
        return {key[1] for key in changed if key[0] is resolved}

    def _relink(
        self, path: str, touched: set[str], edges_before: dict[str, Targets], reshaped: set[str]
    ) -> Role | None:
        """Returns the file's role, if its language can tell that."""
        codebase, view = self.codebase, self.view
        # To track a stored answer would cost half as much as to read it, and `update` knows when it ends.
        module, links, after, role = view.stored_resolutions.get(path) or view.memo(resolved, path)
        if codebase.modules.get(path) != module:
            codebase.modules[path] = module
            reshaped.add(path)
        if codebase.links.get(path) == links:
            return role
        codebase.links[path] = links
        touched.add(path)
        before = codebase.edges.get(path)
        if before != after:
            edges_before[path] = before or {}
            codebase.set_edges(path, after)
        return role

    def _remove(self, path: str) -> None:
        codebase = self.codebase
        codebase.set_edges(path, None)
        del codebase.links[path], codebase.modules[path], codebase.roles[path]
        codebase.comments.pop(path, None)
        codebase.markers.discard(path)


def resolved(view: WorkspaceView, path: str) -> Resolution:
    # No file gains a stored resolution later, so that it has none need not be recorded.
    if path in view.stored_resolutions and (stored := view.stored_resolution(path)):
        return stored
    reader, facts = reader_of(path), view.facts(path)
    assert facts is not None
    try:
        module, links = reader.module_name(view, path), reader.resolve(view, path, facts)
        role = reader.role(view, path) if hasattr(reader, "role") else None
    except NotScannedYet:
        raise
    except Exception as error:
        # One file must not cost the user all the others, nor pass as if it had no imports.
        view.complain(path, f"This file {reader_fault(error)}")
        return path, (), {}, None
    if facts.has_syntax_error:
        links = (Link(_HIDDEN, _HIDDEN.module, None, unresolved=True), *links)
    if view.has_links:
        links = tuple(replace(link, target=view.real(link.target)) if link.target else link for link in links)
    return module, links, edges_of(path, links), role


def followed(view: WorkspaceView, path: str) -> Followed:
    _, links, direct_edges, _ = view.memo(resolved, path)
    try:
        has_detours = any(target.endswith(REEXPORTING_FILES) for target in (path, *direct_edges))
        edges = edges_of(path, _led_on(view, links)) if has_detours else direct_edges
        return edges, main_file_of(view, path)
    except Exception as error:
        _complain_of_structure(view, path, error)
        return direct_edges, path


def followed_links(view: WorkspaceView, path: str) -> list[Link]:
    """A file's links, each led on to the file that defines its names."""
    return _led_on(view, view.memo(resolved, path)[1])


def _led_on(view: WorkspaceView, direct_links: Iterable[Link]) -> list[Link]:
    links: list[Link] = []
    for link in direct_links:
        if target := link.target:
            may_lead_on = link.names and target.endswith(REEXPORTING_FILES)
            links += _to_origins(view, link, target) if may_lead_on else (link,)
    return links


def main_file_of(view: View, path: str) -> str:
    try:
        return view.real(reader_of(path).unit(view, path))
    except Exception as error:
        _complain_of_structure(view, path, error)
        return path


def _complain_of_structure(view: View, path: str, error: Exception) -> None:
    """It hides no import, as checks use the direct edges."""
    view.complain(path, f"This file {reader_fault(error)}", may_hide_imports=False)


def _to_origins(view: WorkspaceView, link: Link, target: str) -> list[Link]:
    origin = reader_of(target).origin
    origins = [origin(view, target, name) for name in link.names]
    if origins.count(target) == len(origins):
        return [link]
    return [
        Link(link.site, link.module, view.real(at), (name,))
        for name, found in zip(link.names, origins, strict=True)
        for at in ((found,) if isinstance(found, str) else found)
    ]
