"""A project as rewriters see it: as it is, or as it would be after some rewrites."""

import os
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Any, cast

from archline.graph.codebase import Codebase
from archline.graph.paths import join
from archline.languages.protocol import View
from archline.languages.rewriting import Parsed, Rewrite
from archline.refactoring.file_style import in_style_of, plain_text
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.workspace import Workspace


class Originals:
    """The files as they were first read, unsaved buffers too. All the imagined states share them."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.parses: dict[tuple[Callable[[str, str], Any], str, str], Any] = {}
        self._contents: dict[str, bytes | None] = {}

    def content(self, path: str) -> bytes | None:
        if path not in self._contents:
            content = self.workspace.content(path)
            if isinstance(content, str):
                content = content.encode(errors="replace")
            self._contents[path] = content if isinstance(content, bytes) else None
        return self._contents[path]

    @cached_property
    def files(self) -> frozenset[str]:
        finder, found = self.workspace.finder, set(self.workspace.digests)
        for folder, is_entered in finder.folders().items():
            if is_entered and os.path.isdir(self.workspace.root / folder):
                with os.scandir(self.workspace.root / folder) as entries:
                    paths = {join(folder, e.name) for e in entries if e.is_file(follow_symlinks=False)}
                found.update(filter(finder.reaches, paths - found))
        return frozenset(found)


class ProjectSources:
    """The `Sources` of a live workspace, which must not change while they are in use."""

    def __init__(
        self, originals: Originals, changed: Mapping[str, bytes | None], origins: Mapping[str, str]
    ) -> None:
        self.originals = originals
        self.changed = changed  # What differs from the originals. None for a file that is gone.
        self.origins = origins  # The original path of each file that has moved.
        self._texts: dict[str, str | None] = {}

    @cached_property
    def frozen(self) -> FrozenWorkspace:
        workspace = self.originals.workspace
        return workspace.overlaid(self.changed, are_tracked=True) if self.changed else workspace.freeze()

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
        moved = {new: self.content(old) for old, new in rewrite.moves.items()}
        changed = {**self.changed, **dict.fromkeys(rewrite.moves), **moved}
        for path, text in rewrite.texts.items():
            changed[path] = in_style_of(moved.get(path) or self._model_for(path, rewrite), text)
        origins = {path: origin for path, origin in self.origins.items() if path not in rewrite.moves}
        origins |= {new: self.origins.get(old, old) for old, new in rewrite.moves.items()}
        return ProjectSources(self.originals, changed, origins)

    def _model_for(self, path: str, rewrite: Rewrite) -> bytes:
        """The file itself. A new or empty one takes only its line end from a file that is edited with it."""
        others = (self.content(other) or b"" for other in sorted(rewrite.texts))
        return self.content(path) or (b"\r\n" if b"\r\n" in next(filter(None, others), b"") else b"")


def sources_of(workspace: Workspace) -> ProjectSources:
    return ProjectSources(Originals(workspace), {}, {})


def _itself(view: View, _: str) -> View:
    return view
