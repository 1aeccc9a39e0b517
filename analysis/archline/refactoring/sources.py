"""A project as rewriters see it: as it is, or as it would be after some rewrites."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache, cached_property, lru_cache
from typing import Any, cast

from archline.graph.codebase import Codebase
from archline.graph.paths import join
from archline.languages.protocol import View
from archline.languages.rewriting import ANY_SUFFIX, Parsed, Refusal, Rewrite
from archline.refactoring.file_style import in_style_of, plain_text
from archline.rules.checker import Checker
from archline.rules.findings import Finding
from archline.workspace import git
from archline.workspace.file_scan import Content, digest_of
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.workspace import Workspace

Check = Callable[["ProjectSources"], Checker]


class Sharing:
    """How a workspace is shared with whatever changes it. This one is for a workspace that nothing does."""

    def turn(self) -> AbstractContextManager[None]:
        """Nothing else uses the workspace meanwhile."""
        return nullcontext()

    def confirm_current(self) -> None:
        """Raises, and so ends the work, if the workspace has changed."""


class Originals:
    """The files as they were first read, unsaved buffers too. All the imagined states share them."""

    def __init__(self, workspace: Workspace, check: Check, sharing: Sharing) -> None:
        self.root, self.check, self.sharing = workspace.root, check, sharing
        self._workspace = workspace
        with sharing.turn():
            self._read, self._digests = workspace.frozen_content(), dict(workspace.digests)
        self.parses: dict[tuple[Callable[[str, str], Any], str, str], Any] = {}
        # A rewriter, its caller and the final result each ask for the same state.
        self.frozen_with = lru_cache(2)(self._frozen_with)
        self._texts: dict[bytes, str] = {}
        self._contents: dict[str, bytes | None] = {}
        self._searchable: dict[tuple[str, ...], dict[str, bytes]] = {}  # By the suffixes of the files.
        self._containing: dict[tuple[bytes, tuple[str, ...]], list[str]] = {}

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        """An edit waits meanwhile, so be brief."""
        with self.sharing.turn():
            yield self._workspace

    def content(self, path: str) -> bytes | None:
        if path not in self._contents:
            self.sharing.confirm_current()
            self._contents[path] = as_bytes(self._read(path))
        return self._contents[path]

    def text_of(self, content: bytes) -> str:
        if content not in self._texts:
            self._texts[content] = plain_text(content)
        return self._texts[content]

    def _frozen_with(self, changed: tuple[tuple[str, bytes | None], ...]) -> FrozenWorkspace:
        with self.workspace() as workspace:
            return workspace.overlaid(dict(changed), are_tracked=True) if changed else workspace.freeze()

    def containing(self, word: bytes, suffixes: tuple[str, ...]) -> list[str]:
        if suffixes not in self._searchable:
            self._searchable[suffixes] = _searchable(self.files, suffixes, self.content)
        if (word, suffixes) not in self._containing:
            self.sharing.confirm_current()
            self._containing[word, suffixes] = _with_word(self._searchable[suffixes], word)
        return self._containing[word, suffixes]

    def confirm_scanned(self, path: str) -> None:
        """What is known of a file's imports must come from the very text that is rewritten."""
        scanned = self._digests.get(path)
        if scanned and scanned != digest_of(self.content(path)):
            raise Refusal(f"{path} has changed since the project was read; try again")

    @cached_property
    def files(self) -> frozenset[str]:
        with self.workspace() as workspace:
            checkouts, folders = dict(workspace.finder.checkouts), workspace.finder.folders()
            links = set(workspace.aliases)
        found, met = set(self._digests), set[str]()
        for folder in filter(folders.get, folders):
            self.sharing.confirm_current()
            with (
                suppress(FileNotFoundError, NotADirectoryError),
                os.scandir(f"{self.root}/{folder}") as entries,
            ):
                met.update(join(folder, e.name) for e in entries if e.is_file(follow_symlinks=False))
        # Hidden folders are entered only for their sources, but workflows and the like name paths too.
        for folder, checkout in checkouts.items():
            with suppress(git.GitError):
                tracked = os.fsdecode(git.Process(checkout.folder, "ls-files", "-z").output()).split("\0")
                paths = {join(folder, path) for path in tracked if path} - found - links
                found.update(path for path in paths if path in met or os.path.isfile(f"{self.root}/{path}"))
        with self.workspace() as workspace:
            return frozenset(found.union(filter(workspace.finder.reaches, met - found)))


class ProjectSources:
    """The `Sources` of a live workspace. They are of no use once that has changed."""

    def __init__(
        self, originals: Originals, changed: Mapping[str, bytes | None], rewrites: tuple[Rewrite, ...] = ()
    ) -> None:
        self.originals = originals
        self.changed = changed  # What differs from the originals. None for a file that is gone.
        self.rewrites = rewrites  # Those that led here.

    @cached_property
    def frozen(self) -> FrozenWorkspace:
        return self.originals.frozen_with(tuple(self.changed.items()))

    @cached_property
    def checker(self) -> Checker:
        """With the settings, baseline and reference that the user's own check would have."""
        return self.originals.check(self)

    @cached_property
    def findings(self) -> Sequence[Finding]:
        """Those that a check would show, hints too."""
        checker = self.checker
        found = (e for path in sorted(checker.flagged()) for e in checker.findings(path, with_known=False))
        return [*(finding for finding in found if not finding.known), *checker.problems()]

    @property
    def view(self) -> View:
        return self.frozen.sources.ask(_itself, "")

    @property
    def codebase(self) -> Codebase:
        return self.frozen.codebase

    def content(self, path: str) -> bytes | None:
        return self.changed[path] if path in self.changed else self.originals.content(path)

    def text(self, path: str) -> str | None:
        self.originals.sharing.confirm_current()
        return None if (content := self.content(path)) is None else self.originals.text_of(content)

    def files(self) -> Collection[str]:
        return self._files

    @cached_property
    def _files(self) -> frozenset[str]:
        gone = {path for path, content in self.changed.items() if content is None}
        return self.originals.files.union(self.changed) - gone

    def containing(self, word: str, suffixes: tuple[str, ...] = ANY_SUFFIX) -> list[str]:
        wanted = word.encode(errors="surrogateescape")
        kept = (path for path in self.originals.containing(wanted, suffixes) if path not in self.changed)
        return sorted([*kept, *_with_word(_searchable(self.changed, suffixes, self.content), wanted)])

    def parsed(self, parse: Callable[[str, str], Parsed], path: str) -> Parsed:
        text = self.text(path) or ""
        if (key := (parse, path, text)) not in self.originals.parses:
            self.originals.parses[key] = _keeping_recent(parse)(path, text)
        return cast(Parsed, self.originals.parses[key])

    def after(self, rewrite: Rewrite) -> "ProjectSources":
        moved = {new: self.content(old) or b"" for old, new in rewrite.moves.items()}
        contents = {**self.changed, **dict.fromkeys(rewrite.moves), **moved}
        for path, text in rewrite.texts.items():
            contents[path] = in_style_of(moved.get(path) or self._model_for(path, rewrite), text)
        return ProjectSources(self.originals, contents, (*self.rewrites, rewrite))

    def moves_since(self, earlier: "ProjectSources") -> dict[str, str]:
        """The present path of each file that has moved since a state that led to this one."""
        moves: dict[str, str] = {}
        for rewrite in self.rewrites_since(earlier):
            sources = {new: old for old, new in moves.items()}
            moves |= {sources.get(old, old): new for old, new in rewrite.moves.items()}
        return moves

    def rewrites_since(self, earlier: "ProjectSources") -> tuple[Rewrite, ...]:
        return self.rewrites[len(earlier.rewrites) :]

    def _model_for(self, path: str, rewrite: Rewrite) -> bytes:
        """The file itself. A new or empty one takes only its line end from a file that is edited with it."""
        others = (self.content(other) or b"" for other in sorted(rewrite.texts))
        return self.content(path) or (b"\r\n" if b"\r\n" in next(filter(None, others), b"") else b"")


def as_bytes(content: Content) -> bytes | None:
    if isinstance(content, str):
        return content.encode(errors="replace")
    return content if isinstance(content, bytes) else None


def _searchable(
    paths: Iterable[str], suffixes: tuple[str, ...], read: Callable[[str], bytes | None]
) -> dict[str, bytes]:
    """The contents of the files with these suffixes, other than binary ones."""
    contents = ((path, read(path)) for path in paths if path.endswith(suffixes))
    return {path: content for path, content in contents if content is not None and b"\0" not in content}


def _with_word(contents: Mapping[str, bytes], word: bytes) -> list[str]:
    return [path for path, content in contents.items() if word in content]


@cache
def _keeping_recent(parse: Callable[[str, str], Any]) -> Callable[[str, str], Any]:
    """An editor asks about the same few files again and again. A search of all must not push them out."""
    return lru_cache(48)(parse)


def _itself(view: View, _: str) -> View:
    return view
