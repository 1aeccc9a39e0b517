"""What the order of loading needs of a frozen workspace. Few texts are needed, and those late."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from threading import local
from typing import cast

from archline.graph.codebase import Codebase
from archline.graph.paths import ancestors
from archline.languages.protocol import Answer, Arguments, View
from archline.languages.registry import loader_of
from archline.workspace import git
from archline.workspace.file_scan import Content, content_digest, text_of
from archline.workspace.parse_cache import parse_cache
from archline.workspace.project_cache import is_worth_keeping
from archline.workspace.view import WorkspaceView


class FrozenSources:
    """`digests` are those of the files as they were scanned. Only a live workspace has them."""

    def __init__(
        self,
        root: Path,
        codebase: Codebase,
        view: Callable[[], WorkspaceView],
        read: Callable[[str], Content],
        digests: Mapping[str, bytes | None],
    ) -> None:
        self.codebase = codebase
        self._root, self._view, self._read, self._digests = root, view, read, digests
        self._parses = parse_cache(root) if is_worth_keeping(len(codebase.edges)) else None
        self._of_thread = local()
        self._kept: dict[str, Content] = {}
        self._texts: dict[str, str | None] = {}
        # A state to which the texts that are the same there are left, should the disk lose them.
        self.fallback: FrozenSources | None = None
        self.recover: Callable[[str], str | None] = self._stored_text  # For a file that has changed since.

    def ask(self, query: Callable[[View, str], Answer], argument: str) -> Answer:
        return self._view().memo(query, argument)

    def parsed(self, parse: Callable[[*Arguments], Answer], *arguments: *Arguments) -> Answer:
        return self._parses.parsed(parse, *arguments) if self._parses else parse(*arguments)

    def derived(self, make: Callable[["FrozenSources"], Answer]) -> Answer:
        made = vars(self._of_thread).setdefault("made", {})
        if make not in made:
            made[make] = make(self)
        return cast(Answer, made[make])

    def save_parses(self) -> None:
        if self._parses:
            self._parses.save()

    def digest(self, path: str) -> bytes | None:
        return self._digests.get(path)

    def keep_texts(self, previous: "FrozenSources | None" = None) -> None:
        """Hold from now on each text that is not left to the fallback. `previous` spares reading some."""
        paths = list(self.codebase.links)
        if self.fallback:
            paths = [path for path in paths if self.fallback.digest(path) != self.digest(path)]
        for path in filter(loader_of, paths):
            if previous and path in previous._kept and previous.digest(path) == self.digest(path):
                self._kept[path] = previous._kept[path]
            else:
                self._kept[path] = self._read(path)

    def source_text(self, path: str) -> str | None:
        """None if the file has changed since it was scanned, and nothing has kept what it held then."""
        if path not in self._texts:
            content, digest = self._kept[path] if path in self._kept else self._read(path), self.digest(path)
            if digest and content_digest(content) != digest:
                other = self.fallback
                self._texts[path] = (
                    other.source_text(path) if other and other.digest(path) == digest else self.recover(path)
                )
            else:
                self._texts[path] = text_of(content) if isinstance(content, bytes | str) else None
        return self._texts[path]

    def _stored_text(self, path: str) -> str | None:
        name = (self._digests[path] or b"").hex()
        folder = next(filter(Path.is_dir, (self._root / each for each in ancestors(path))), self._root)
        with suppress(git.GitError):
            return text_of(git.blobs(folder, [name])[name])
        return None
