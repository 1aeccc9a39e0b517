"""Which deferred imports each file may run as it loads, by calling its own functions or those of others."""

from collections.abc import Callable, Collection, Mapping

from msgspec import Struct

from archline.graph.imports import Kind, Link
from archline.graph.paths import ancestors, is_within, parent
from archline.languages.file_names import is_entry
from archline.languages.load_events import DeferredLoads, Sources
from archline.languages.registry import loader_of

_RUNTIME = Kind.RUNTIME  # Looking up a member of an enum is slow.


class ImportingCall(Struct, frozen=True):
    """That of a function which has imports in it."""

    files: tuple[str, ...]  # Those that pass its name on, and then the one that defines it.
    targets: tuple[str, ...]


class LoadCalls:
    """A file's text is read only if it has a deferred import, or takes a function that has one."""

    def __init__(self, sources: Sources, may_lead_back: Callable[[str, str], bool]) -> None:
        """A call of an imported file's function counts only if that file `may_lead_back` to the importer."""
        self._may_lead_back = may_lead_back
        self._sources, self._links = sources, sources.codebase.links
        self._own: dict[str, DeferredLoads] = {}
        self._offered: dict[str, Mapping[str, ImportingCall]] = {}
        self._entries: dict[str, set[str]] = {}  # The entry files among those, by folder.
        self._outward: dict[str, tuple[ImportingCall, ...]] = {}

    def targets(self, path: str) -> tuple[str, ...]:
        return self._own_loads(path).called + tuple([t for call in self.outward(path) for t in call.targets])

    def outward(self, path: str) -> tuple[ImportingCall, ...]:
        """The calls that the file may make of other files' functions."""
        if path not in self._outward:
            called, taken = self._own_loads(path).called, dict[str, list[ImportingCall]]()
            for link in self._links[path]:
                target = link.target
                if (
                    target
                    and (link.site.kind is _RUNTIME or target in called)
                    and self._may_lead_back(path, target)
                ):
                    for name, call in self._taken_by(link).items():
                        taken.setdefault(name, []).append(call)
            loader = loader_of(path) if taken else None
            names = loader.names_called(self._sources, path, taken) if loader else ()
            self._outward[path] = tuple([call for name in names for call in taken[name]])
        return self._outward[path]

    def offered(self, path: str) -> Mapping[str, ImportingCall]:
        """By name. A package also offers what it takes from its own files."""
        if path not in self._offered:
            inner = []
            if is_entry(path):
                self._entries.setdefault(parent(path), set()).add(path)
                inner = [link for link in self._links[path] if _is_of_own_file(path, link)]
            self._offered[path] = {
                name: ImportingCall((path, *call.files), call.targets)
                for link in inner
                for name, call in self._taken_by(link).items()
            } | {name: ImportingCall((path,), to) for name, to in self._own_loads(path).by_callable.items()}
        return self._offered[path]

    def _taken_by(self, link: Link) -> Mapping[str, ImportingCall]:
        offered = self.offered(link.target or "")
        if not offered or not link.names or "*" in link.names:
            return offered
        return {name: offered[name] for name in link.names if name in offered}

    def _own_loads(self, path: str) -> DeferredLoads:
        if path not in self._own:
            loader = loader_of(path)
            self._own[path] = loader.deferred_loads(self._sources, path) if loader else DeferredLoads()
        return self._own[path]

    def _packages_above(self, path: str) -> list[str]:
        return [each for folder in ancestors(path) for each in self._entries.get(folder, ())]

    def forget(self, paths: Collection[str]) -> set[str]:
        """Catch up with edits to files. Returns those, edited or not, whose outward calls have changed."""
        for path in paths:
            self._own.pop(path, None)
        packages = (each for path in paths for each in self._packages_above(path))
        offered = {each: self._offered.pop(each) for each in {*paths, *packages} if each in self._offered}
        changed = [each for each in offered if self.offered(each) != offered[each]]
        stale = set(paths).union(*(self._sources.codebase.importers.get(each, ()) for each in changed))
        before = {each: self._outward.pop(each) for each in stale if each in self._outward}
        return {each for each in before if self.outward(each) != before[each]}


def _is_of_own_file(entry: str, link: Link) -> bool:
    """Does the import lead down from the entry file? Such imports form no cycle."""
    folder, target = parent(entry), link.target
    if target is None or link.site.kind is not _RUNTIME:
        return False
    return is_within(target, folder) and not (is_entry(target) and parent(target) == folder)
