"""A project as rewriters see it: as it is, or as it would be after some rewrites."""

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

from archline.graph.codebase import Codebase
from archline.graph.paths import join
from archline.languages.protocol import View
from archline.languages.rewriting import Parsed, Refusal, Rewrite
from archline.refactoring.file_style import in_style_of, plain_text
from archline.rules.checker import Checker
from archline.workspace import git
from archline.workspace.file_scan import digest_of
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.workspace import Workspace

Check = Callable[["ProjectSources"], Checker]


class Originals:
    """The files as they were first read, unsaved buffers too. All the imagined states share them."""

    def __init__(self, workspace: Workspace, check: Check) -> None:
        self.workspace, self.check = workspace, check
        self.parses: dict[tuple[Callable[[str, str], Any], str, str], Any] = {}
        self._contents: dict[str, bytes | None] = {}

    def content(self, path: str) -> bytes | None:
        if path not in self._contents:
            content = self.workspace.content(path)
            if isinstance(content, str):
                content = content.encode(errors="replace")
            self._contents[path] = content if isinstance(content, bytes) else None
        return self._contents[path]

    def confirm_scanned(self, path: str) -> None:
        """What is known of a file's imports must come from the very text that is rewritten."""
        scanned = self.workspace.digests.get(path)
        if scanned and scanned != digest_of(self.content(path)):
            raise Refusal(f"{path} has changed since the project was read; try again")

    @cached_property
    def files(self) -> frozenset[str]:
        root, finder, found = self.workspace.root, self.workspace.finder, set(self.workspace.digests)
        # Hidden folders are entered only for their sources, but workflows and the like name paths too.
        for folder, checkout in finder.checkouts.items():
            with suppress(git.GitError):
                tracked = os.fsdecode(git.Process(checkout.folder, "ls-files", "-z").output()).split("\0")
                paths = (
                    {join(folder, path) for path in tracked if path} - found - self.workspace.aliases.keys()
                )
                found.update(path for path in paths if os.path.isfile(f"{root}/{path}"))
        for folder, is_entered in finder.folders().items():
            if is_entered and os.path.isdir(root / folder):
                with os.scandir(root / folder) as entries:
                    paths = {join(folder, e.name) for e in entries if e.is_file(follow_symlinks=False)}
                found.update(filter(finder.reaches, paths - found))
        return frozenset(found)


class ProjectSources:
    """The `Sources` of a live workspace, which must not change while they are in use."""

    def __init__(
        self, originals: Originals, changed: Mapping[str, bytes | None], rewrites: tuple[Rewrite, ...] = ()
    ) -> None:
        self.originals = originals
        self.changed = changed  # What differs from the originals. None for a file that is gone.
        self.rewrites = rewrites  # Those that led here.
        self._texts: dict[str, str | None] = {}

    @cached_property
    def frozen(self) -> FrozenWorkspace:
        workspace = self.originals.workspace
        return workspace.overlaid(self.changed, are_tracked=True) if self.changed else workspace.freeze()

    @cached_property
    def checker(self) -> Checker:
        """With the settings, baseline and reference that the user's own check would have."""
        return self.originals.check(self)

    @property
    def view(self) -> View:
        return self.frozen.sources.ask(_itself, "")

    @property
    def codebase(self) -> Codebase:
        return self.frozen.codebase

    def content(self, path: str) -> bytes | None:
        return self.changed[path] if path in self.changed else self.originals.content(path)

    def text(self, path: str) -> str | None:
        if path not in self._texts:
            self._texts[path] = None if (content := self.content(path)) is None else plain_text(content)
        return self._texts[path]

    def files(self) -> Collection[str]:
        gone = {path for path, content in self.changed.items() if content is None}
        return self.originals.files.union(self.changed) - gone

    def containing(self, word: str) -> list[str]:
        wanted = word.encode(errors="surrogateescape")
        contents = ((path, self.content(path) or b"") for path in self.files())
        return sorted(path for path, content in contents if wanted in content and b"\0" not in content)

    def parsed(self, parse: Callable[[str, str], Parsed], path: str) -> Parsed:
        key = parse, path, self.text(path) or ""
        if key not in self.originals.parses:
            self.originals.parses[key] = parse(path, key[2])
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


def _itself(view: View, _: str) -> View:
    return view
