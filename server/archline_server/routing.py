"""Routes files to the workspace folders that hold them."""

from pathlib import Path
from typing import NamedTuple

from archline.api.live_project import LiveProject
from archline.api.root_and_settings import repository_top
from archline.api.system import is_below
from archline_server.client import Client
from archline_server.documents import file_of
from archline_server.session import Session
from archline_server.worker_client import Worker


class AnalysedFile(NamedTuple):
    """An analysed file."""

    session: Session
    project: LiveProject
    path: str

    @property
    def user_count(self) -> int:
        return self.session.users.count(self.path)


class SessionRouter:
    def __init__(self, client: Client, worker: Worker) -> None:
        self._client, self._worker = client, worker
        self.all: list[Session] = []  # The deepest folder first. It is replaced, as other threads read it.
        self._adopted: set[Path] = set()  # The folders that the client did not name.

    def change(self, added: list[str], removed: list[str]) -> None:
        gone = set(map(file_of, removed))
        before = self.all
        kept = [session for session in before if session.folder not in gone]
        folders = {folder: uri for uri in added if (folder := file_of(uri))}
        new = [
            Session(self._client, self._worker, folder, uri, self.owner)
            for folder, uri in folders.items()
            if all(session.folder != folder for session in kept)
        ]
        self.all = sorted([*kept, *new], key=lambda session: -len(session.folder.parts))
        for session in before:
            session.republish() if session in kept else session.close()
        for session in new:
            session.start()

    def adopt(self, file: Path) -> None:
        """Where the client names no folder, the repository of each file that it opens becomes one."""
        has_folders = any(session.folder not in self._adopted for session in self.all)
        if not has_folders and (top := repository_top(file.parent)) and top not in self._adopted:
            self._adopted.add(top)
            self.change([top.as_uri()], [])

    def owner(self, file: Path) -> Session | None:
        """The innermost folder around it. Failing that, one whose settings lie above it."""
        sessions = self.all
        for session in sessions:
            if is_below(file, session.folder):
                return session
        return next((session for session in sessions if session.folder.is_relative_to(file.parent)), None)

    def edit(self, file: Path, text: str | None) -> None:
        # Any of them may depend on it: folders can nest, and share their settings.
        for session in self.all:
            session.edit(file, text)

    def locate(self, uri: str) -> AnalysedFile | None:
        document = self._client.documents.get(uri)
        file = document.file if document else file_of(uri)
        session = file and self.owner(file)
        if not file or not session or not (project := session.project):
            return None
        path = project.path_of(file)
        return AnalysedFile(session, project, path) if path and path in session.codebase.edges else None
