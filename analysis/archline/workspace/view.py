"""The files of a workspace as languages see them."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from archline.graph.paths import basename, join
from archline.languages.protocol import Answer, Arguments, Facts
from archline.languages.registry import listed_name
from archline.workspace import git
from archline.workspace.file_scan import ScanResult, digest_of
from archline.workspace.file_systems import link_target
from archline.workspace.packing import PackedFacts, Resolution, packed_summary, unpacked_facts, with_summary
from archline.workspace.query_cache import Complaint, Query, QueryCache, QueryKey, TrackingQueryCache

Found = TypeVar("Found")
FactsByPath = Mapping[str, Facts | None]  # A manifest has none.


class NotScannedYet(Exception):
    """The answer depends on the facts of files that are still being scanned."""


class FileIndex:
    """Which files there are, and their facts. The lookups are what a query can depend on."""

    def __init__(self, read_text: Callable[[str], str | None], aliases: Mapping[str, str]) -> None:
        self._read_text, self._aliases = read_text, aliases
        self._real = lru_cache(1 << 14)(partial(_with_links_followed, aliases))
        self._facts: dict[str, Facts | None] = {}
        self._pool: dict[Any, Any] | None = None  # For `unpacked_facts`, where the facts are kept long.
        self._children: dict[str, set[str]] = {}
        self._folders_by_name: dict[str, set[str]] = {}
        # Many projects never need these two, so each is built at its first lookup.
        self._by_name: dict[str, set[str]] | None = None
        self._by_key: dict[str, set[str]] | None = None
        self.is_scanning = False  # Every path is known, but not every file's facts.
        self.stored_resolutions: dict[str, Resolution] = {}  # Those made elsewhere that hold here too.

    def real(self, path: str) -> str:
        """The path with the symbolic links in it followed."""
        return self._real(path) if self._aliases else path

    def facts_of(self, path: str) -> Facts | None:
        facts = self._facts.get(path)
        if isinstance(facts, PackedFacts):
            facts = self._facts[path] = unpacked_facts(facts, self._pool)
        return facts

    def stored_resolution_of(self, path: str) -> Resolution | None:
        return self.stored_resolutions.get(path)

    def has_file(self, path: str) -> bool:
        return path in self._facts

    def has_folder(self, path: str) -> bool:
        return path in self._children

    def children_of(self, folder: str) -> tuple[str, ...]:
        return tuple(sorted(self._children.get(folder, ())))

    def files_named(self, name: str) -> tuple[str, ...]:
        if self._by_name is None:
            self._by_name = _grouped((listed_name(path), path) for path in self._facts)
        return tuple(sorted(self._by_name.get(name, ())))

    def is_folder_name(self, name: str) -> bool:
        return name in self._folders_by_name

    def providers_of(self, key: str) -> tuple[str, ...]:
        if self.is_scanning:
            raise NotScannedYet
        if self._by_key is None:
            sources = ((path, facts) for path, facts in self._facts.items() if facts)
            self._by_key = _grouped((each, path) for path, facts in sources for each in facts.provides)
        return tuple(sorted(self._by_key.get(key, ())))

    def summary_of(self, path: str) -> Hashable:
        if self.is_scanning:
            raise NotScannedYet
        facts = self._facts.get(path)
        if isinstance(facts, PackedFacts):
            facts = self._facts[path] = with_summary(facts)
        return facts.summary if facts else None

    def summary_digest(self, path: str) -> bytes | None:
        return digest_of(packed_summary(self._facts.get(path)))

    def paths_digest(self) -> bytes | None:
        """While it stays the same, so do the answers of all `LOOKUPS_OF_PATHS`."""
        return digest_of("\0".join(sorted(self._facts)).encode(errors="surrogatepass"))

    def text_of(self, path: str) -> str | None:
        return self._read_text(path)

    def all_facts(self) -> FactsByPath:
        """A copy, which later changes leave alone."""
        return dict(self._facts)

    def fill(self, facts: FactsByPath) -> None:
        """Start with these files, before anything has been looked up."""
        self._facts = dict(facts)
        for path in facts:
            folder, _, name = path.rpartition("/")
            if folder in self._children:
                self._children[folder].add(name)
            else:
                self._update_folders(path, True, [])

    def put(self, path: str, result: ScanResult | None, stale: list[QueryKey]) -> None:
        """Add, replace or remove a file, and add to `stale` the lookups whose answers may have changed."""
        was_there, before = path in self._facts, self._facts.get(path)
        is_there, after = bool(result and not result.skipped), result.facts if result else None
        if after is not None and after is before:
            return
        if is_there:
            self._facts[path] = after
        elif was_there:
            del self._facts[path]
        stale += (FileIndex.facts_of, path), (FileIndex.summary_of, path), (FileIndex.text_of, path)
        if after is not before and path in self.stored_resolutions:
            del self.stored_resolutions[path]
            stale.append((FileIndex.stored_resolution_of, path))
        if is_there != was_there:
            stale += (FileIndex.has_file, path), (FileIndex.files_named, listed_name(path))
            self._update_folders(path, is_there, stale)
            if self._by_name is not None:
                _set_membership(self._by_name, listed_name(path), path, is_there)
        old, new = before.provides if before else (), after.provides if after else ()
        if old != new and self._by_key is not None:
            for key in set(old).symmetric_difference(new):
                _set_membership(self._by_key, key, path, key in new)
                stale.append((FileIndex.providers_of, key))

    def _update_folders(self, path: str, is_there: bool, stale: list[QueryKey]) -> None:
        """A folder comes with its first file, and goes with its last."""
        while path:
            path, _, name = path.rpartition("/")
            stale.append((FileIndex.children_of, path))
            if not _set_membership(self._children, path, name, is_there):
                return
            _set_membership(self._folders_by_name, basename(path), path, is_there)
            stale += (FileIndex.has_folder, path), (FileIndex.is_folder_name, basename(path))


def _with_links_followed(aliases: Mapping[str, str], path: str) -> str:
    real = ""
    for name in path.split("/"):
        real = aliases.get(step := join(real, name), step)
    return real


def facts_in(results: Mapping[str, ScanResult | None]) -> FactsByPath:
    return {path: each.facts for path, each in results.items() if each and not each.skipped}


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    groups: dict[str, set[str]] = {}
    for key, member in pairs:
        groups.setdefault(key, set()).add(member)
    return groups


def _set_membership(index: dict[str, set[str]], key: str, member: str, is_member: bool) -> bool:
    """Add or remove a member. Returns whether the key came or went."""
    members = index.get(key)
    if members is None:
        index[key] = {member}
        return True
    if is_member:
        members.add(member)
    else:
        members.discard(member)
        if not members:
            del index[key]
    return not members


class _Memo(Protocol):
    def __call__(self, query: Callable[[Any, *Arguments], Answer], /, *arguments: *Arguments) -> Answer: ...


class WorkspaceView(FileIndex):
    """A `View`. When it is live, each lookup is itself a query, which is how it comes to be recorded.

    The lookups are chosen once, here, and not on each call: resolving makes millions of them.
    """

    def __init__(
        self,
        root: str,
        source_roots: tuple[tuple[str, str], ...],
        read_text: Callable[[str], str | None],
        aliases: Mapping[str, str],
        is_live: bool,
    ) -> None:
        super().__init__(read_text, aliases)
        self.root, self.source_roots, self.is_live = root, source_roots, is_live
        self._pool = {} if is_live else None
        self.has_links = bool(aliases)
        self.cache = TrackingQueryCache(self, LOOKUPS_ON_DISK) if is_live else QueryCache(self)
        self.memo = cast(_Memo, self.cache.ask)
        self.facts = self._by_path(FileIndex.facts_of) if is_live else self.facts_of
        self.stored_resolution = (
            self._recorded(FileIndex.stored_resolution_of) if is_live else self.stored_resolution_of
        )
        self.is_file = self._by_path(FileIndex.has_file)
        self.is_folder = self._by_path(FileIndex.has_folder)
        self.children = self._by_path(FileIndex.children_of)
        self.summary = self._by_path(FileIndex.summary_of)
        self.text = self._by_path(FileIndex.text_of)
        self.named = self._recorded(FileIndex.files_named)
        self.has_folder_named = self._recorded(FileIndex.is_folder_name)
        self.providers = self._recorded(FileIndex.providers_of)
        self._installed = self.cache.recording(installed_at)

    def installed(self, path: str) -> str | None:
        target: str | None = self._installed(path)
        return target

    def has_other_installs(self) -> bool:
        """Has a package manager changed a link that was looked up? No walk enters its folder."""
        seen = self.cache.answers_of(installed_at) if isinstance(self.cache, TrackingQueryCache) else {}
        return any(installed_at(self, path) != target for path, target in seen.items())

    def unignored(self, folder: str, suffixes: tuple[str, ...]) -> list[str]:
        place = Path(self.root, folder)
        return git.unignored(place, [file.name for file in place.glob("*") if file.name.endswith(suffixes)])

    def complain(self, path: str, message: str, line: int = 1, *, may_hide_imports: bool = True) -> None:
        self.cache.complain(Complaint(path, line, message, may_hide_imports))

    def _recorded(self, lookup: Callable[[FileIndex, str], Found]) -> Callable[[str], Found]:
        return self.cache.recording(lookup)

    def _by_path(self, lookup: Callable[[FileIndex, str], Found]) -> Callable[[str], Found]:
        """A lookup that first follows the symbolic links in its path."""
        recorded = self._recorded(lookup)
        return (lambda path: recorded(self.real(path))) if self.has_links else recorded


def installed_at(view: WorkspaceView, path: str) -> str | None:
    return link_target(view.root, path)


LOOKUPS_OF_PATHS: tuple[Query, ...] = (
    FileIndex.has_file,
    FileIndex.has_folder,
    FileIndex.children_of,
    FileIndex.files_named,
    FileIndex.is_folder_name,
)
LOOKUPS_ON_DISK: tuple[Query, ...] = (FileIndex.text_of, installed_at)
LOOKUPS_OF_CONTENT: tuple[Query, ...] = (FileIndex.providers_of, FileIndex.summary_of, *LOOKUPS_ON_DISK)
# All that the links of a file can depend on, besides its own facts.
LOOKUPS = LOOKUPS_OF_PATHS + LOOKUPS_OF_CONTENT
