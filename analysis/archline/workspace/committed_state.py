"""A workspace as one side's commits have it."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from unicodedata import normalize

from msgspec.structs import replace

from archline.graph.paths import ancestors, basename, join
from archline.languages.unread import unread_language
from archline.workspace import git
from archline.workspace.base_commits import Side, tree_of
from archline.workspace.discovery import is_of_interest, is_wanted
from archline.workspace.file_scan import Content, digest_of, read_file, text_of
from archline.workspace.file_systems import is_link_to
from archline.workspace.git_blobs import StoredFiles
from archline.workspace.sparse_checkout import aliases_of
from archline.workspace.workspace import Workspace


class CommittedState:
    """Only the files that differ from the present are read. Those that no commit covers count as they are."""

    def __init__(self, workspace: Workspace, side: Side) -> None:
        finder = workspace.finder
        self._root, self._side, self._absent = workspace.root, side, workspace.absent
        self._stores = {at: StoredFiles(finder.checkouts[each.repository]) for at, each in side.items()}
        self.digests = dict(workspace.digests)  # Of the files as they were when they were compared.
        self._buffered = workspace.buffered()
        self._entries: dict[str, git.Entry] = {}
        self._places: dict[str, tuple[str, str]] = {}  # For `_place_of`, where git's path may differ.
        self._list(workspace)
        files = {path for path, entry in self._entries.items() if entry.mode.startswith("100")}
        # What the walk has found needs no judging.
        unfound = filter(is_of_interest, files.difference(self.digests))
        others = list(filter(finder.reaches_tracked, unfound))
        wanted = files.intersection(self.digests).union(p for p in others if is_wanted(basename(p)))
        added = (path for path in self.digests if path not in self._entries)
        self._earlier: dict[str, Content] = dict.fromkeys(filter(self._covers, added))
        # An editor's text that no commit covers could not be found again.
        unsaved = (path for path in self._buffered if not self._covers(path))
        self._unsaved = {path: workspace.text(path) for path in unsaved}
        aliases, compared = self._aliases(workspace), set()
        to_compare = wanted | (workspace.consulted().keys() & files)
        self._earlier |= self._differences(to_compare)
        # An earlier manifest can name a file that no present one does, and that shows only on resolving.
        while True:
            self.workspace = workspace.overlaid(self._earlier, are_tracked=True, aliases=aliases)
            compared |= to_compare
            to_compare = files.intersection(self.workspace.consulted) - compared
            if not (more := self._differences(to_compare)):
                break
            self._earlier |= more
        overlaid, self._overlaid_text = self.workspace, self.workspace.text
        overlaid.sources.recover = lambda path: self.stored_texts([path]).get(path)
        unread = {
            *(path for path in overlaid.unread if not self._covers(path)),
            *filter(unread_language, others),
        }
        skipped = {
            path: why for path, why in overlaid.skipped.items() if not self._is_other_commit(path, workspace)
        }
        self.workspace = replace(overlaid, text=self.text, unread=unread, skipped=skipped)

    def text(self, path: str) -> str | None:
        """It stays right when the disk changes."""
        if path in self._unsaved:
            return self._unsaved[path]
        if path in self._earlier or not self._covers(path) or not is_wanted(basename(path)):
            return self._overlaid_text(path)
        digest = digest_of(read_file(f"{self._root}/{path}"))
        if (digest and digest == self.digests.get(path)) or path in self._absent.names:
            return self._overlaid_text(path)
        return self.stored_texts([path]).get(path)

    def stored_texts(self, paths: Collection[str]) -> dict[str, str]:
        """The texts of those files that do not need the disk, from as few runs of git as can be."""
        contents = {path: self._earlier.get(path, self._unsaved.get(path)) for path in paths}
        with suppress(git.GitError):  # The comparison has been made, and only a rename can now be missed.
            contents |= self._read(path for path in paths if path in self._entries and contents[path] is None)
        return {path: text_of(each) for path, each in contents.items() if isinstance(each, bytes | str)}

    def _list(self, workspace: Workspace) -> None:
        # Git on macOS records a name in its NFC form, whichever the disk has.
        on_disk = {normalize("NFC", path): path for path in self.digests if not path.isascii()}
        for at, revision in self._side.items():
            precomposes = workspace.finder.checkouts[revision.repository].spelling.precomposes
            entries = tree_of(self._root, revision)
            if not (self._entries or at or (precomposes and on_disk)):
                self._entries = entries  # The usual case: git's paths are the workspace's.
                continue
            for inner, entry in entries.items():
                path = join(at, inner)
                path = on_disk.get(path, path) if precomposes else path
                self._entries[path], self._places[path] = entry, (at, inner)

    def _place_of(self, path: str) -> tuple[str, str]:
        """A listed file's key in `side`, and its path from there."""
        return self._places.get(path) or ("", path)

    def _covers(self, path: str) -> bool:
        return "" in self._side or not self._side.keys().isdisjoint(ancestors(path))

    def _by_place(self, paths: Iterable[str]) -> dict[str, dict[str, str]]:
        """For each key in `side`, the paths from there, with the workspace's paths."""
        groups: dict[str, dict[str, str]] = {}
        for path in paths:
            at, inner = self._place_of(path)
            groups.setdefault(at, {})[inner] = path
        return groups

    def _differences(self, paths: set[str]) -> dict[str, Content]:
        """What the commits hold for those of the files that are otherwise now."""
        entries, digests = self._entries, self.digests
        unlike = (path for path in paths if entries[path].name != (digests.get(path) or b"").hex())
        doubtful = {path for path in unlike if entries[path].name != self._absent.names.get(path)}
        saved = (path for path in doubtful if digests.get(path) or self._is_only_consulted(path))
        for at, inner_paths in self._by_place(saved).items():
            if self._side[at].repository == at:
                names = {inner: entries[path].name for inner, path in inner_paths.items()}
                doubtful.difference_update(map(inner_paths.get, self._stores[at].already_on_disk(names)))
        return dict(self._read(doubtful))

    def _is_only_consulted(self, path: str) -> bool:
        return not is_wanted(basename(path)) and path not in self._buffered

    def _read(self, paths: Iterable[str]) -> dict[str, bytes]:
        contents = {}
        for at, inner_paths in self._by_place(paths).items():
            names = {inner: self._entries[path].name for inner, path in inner_paths.items()}
            found = self._stores[at].read(names, self._side[at].commit)
            contents.update({inner_paths[inner]: content for inner, content in found.items()})
        return contents

    def _aliases(self, workspace: Workspace) -> dict[str, str]:
        """The symbolic links of the time, and those that git has never known."""
        links = [
            path
            for path, entry in self._entries.items()
            if entry.mode == git.SYMBOLIC_LINK
            and entry.name != self._absent.names.get(path)
            and workspace.finder.reaches_tracked(path)
        ]
        texts = {}
        for at, inner_paths in self._by_place(links).items():
            names = {path: self._entries[path].name for path in inner_paths.values()}
            stored = git.blobs(self._root / self._side[at].repository, set(names.values()))
            texts.update({path: stored[name] for path, name in names.items()})
        changed = {path: text for path, text in texts.items() if not is_link_to(self._root / path, text)}
        kept = {
            path: target
            for path, target in workspace.aliases.items()
            if path not in changed
            and (path not in self._entries or self._entries[path].mode == git.SYMBOLIC_LINK)
        }
        return kept | aliases_of(changed)

    def _is_other_commit(self, path: str, workspace: Workspace) -> bool:
        """A submodule that is not checked out is no old gap once the branch moves it to another commit."""
        entry = self._entries.get(path)
        if entry is None or entry.mode != git.SUBMODULE:
            return False
        at, inner = self._place_of(path)
        return workspace.finder.checkouts[self._side[at].repository].index.submodules.get(inner) != entry
