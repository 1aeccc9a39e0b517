"""The editor at the other end: what it supports, what its user chose, and what it has open."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from lsprotocol import types
from pygls.lsp.server import LanguageServer

from archline.api.project import Progress
from archline_server.documents import Document


class Options(msgspec.Struct, frozen=True, rename="camel"):
    lenses: tuple[str, ...] = ("cluster", "layer", "dependents")
    disable: tuple[str, ...] = ()
    lists: bool = False
    notify: bool = False
    ask_reasons: bool = False
    renames: bool = True
    leave_renames: tuple[str, ...] = ()  # The suffixes of the files that another server rewrites.


class Client:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.options = Options()
        self.documents: dict[str, Document] = {}  # By URI.
        self.open_files: dict[Path, Document] = {}
        self._tokens = count()
        self._publishers: dict[str, object] = {}  # By URI, whose diagnostics the editor holds.
        self._publishing = threading.Lock()

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.server.workspace.position_encoding).value

    def capability(self, path: str) -> Any:
        """By its dotted name in lsprotocol. None if the client did not state it."""
        value: Any = self.server.client_capabilities
        for name in path.split("."):
            value = getattr(value, name, None)
        return value

    def configure(self, given: object) -> None:
        """An option that is left out keeps its value."""
        try:
            changes = {
                key: value for key, value in msgspec.convert(given or {}, dict).items() if value is not None
            }
            # Lua writes an empty list as an empty table.
            changes = {key: [] if value == {} else value for key, value in changes.items()}
            self.options = msgspec.convert(msgspec.to_builtins(self.options) | changes, Options)
        except msgspec.ValidationError as error:
            self.tell(f"Archline ignores the editor's options: {error}", types.MessageType.Warning)

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(kind, message))

    def publish(self, publisher: object, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        """When a file passes from one workspace folder to another, neither wipes out the other's."""
        with self._publishing:
            if diagnostics:
                self._publishers[uri] = publisher
            elif self._publishers.get(uri) is publisher:
                del self._publishers[uri]
            else:
                return
            self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))

    def announce_change(self, folder_uri: str) -> None:
        if self.capability("workspace.code_lens.refresh_support"):
            self.server.workspace_code_lens_refresh(None)
        self.notify_of_change(folder_uri)

    def notify_of_change(self, folder_uri: str) -> None:
        """For a change that leaves the lenses as they are."""
        if self.options.notify:
            self.server.protocol.notify("archline/didChange", {"uri": folder_uri})

    @contextmanager
    def progress(self, title: str) -> Iterator[Progress]:
        if not self.capability("window.work_done_progress"):
            yield lambda done, total: None
            return
        report = _ProgressReport(self.server, f"archline/{next(self._tokens)}", title)
        try:
            yield report.advance
        finally:
            report.end()


class _ProgressReport:
    """Nothing may be reported until the client accepts the token, and the work does not wait for that."""

    def __init__(self, server: LanguageServer, token: str, title: str) -> None:
        self._server, self._token, self._title = server, token, title
        self._lock = threading.Lock()
        self._has_begun = self._has_ended = False
        server.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token)).add_done_callback(
            self._begin
        )

    def advance(self, done: int, total: int) -> None:
        if self._has_begun:
            message = f"{done:,} of {total:,} files" if done < total else "finding the structure"
            self._send(types.WorkDoneProgressReport(message=message, percentage=80 * done // max(total, 1)))

    def end(self) -> None:
        with self._lock:
            self._has_ended = True
            if self._has_begun:
                self._send(types.WorkDoneProgressEnd())

    def _begin(self, answer: Future[None]) -> None:
        if answer.cancelled() or answer.exception():
            return
        with self._lock:
            self._send(types.WorkDoneProgressBegin(title=self._title, percentage=0))
            self._has_begun = True
            if self._has_ended:
                self._send(types.WorkDoneProgressEnd())

    def _send(self, value: object) -> None:
        self._server.progress(types.ProgressParams(self._token, value))
