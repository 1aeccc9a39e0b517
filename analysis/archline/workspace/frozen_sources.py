"""What the order of loading needs of a frozen workspace. To spare memory, a text is fetched when needed."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from archline.graph.codebase import Codebase
from archline.graph.paths import ancestors
from archline.languages.protocol import Answer, View
from archline.workspace import git
from archline.workspace.file_scan import Content, content_digest, text_of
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
        self._texts: dict[str, str | None] = {}
        self.recover: Callable[[str], str | None] = self._stored_text  # For a file that has changed since.

    def ask(self, query: Callable[[View, str], Answer], argument: str) -> Answer:
        return self._view().memo(query, argument)

    def digest(self, path: str) -> bytes | None:
        return self._digests.get(path)

    def source_text(self, path: str) -> str | None:
        """None if the file has changed since it was scanned, and git does not have what it held then."""
        if path not in self._texts:
            content, digest = self._read(path), self._digests.get(path)
            if digest and content_digest(content) != digest:
                self._texts[path] = self.recover(path)
            else:
                self._texts[path] = text_of(content) if isinstance(content, bytes | str) else None
        return self._texts[path]

    def _stored_text(self, path: str) -> str | None:
        name = (self._digests[path] or b"").hex()
        folder = next(filter(Path.is_dir, (self._root / each for each in ancestors(path))), self._root)
        with suppress(git.GitError):
            return text_of(git.blobs(folder, [name])[name])
        return None
