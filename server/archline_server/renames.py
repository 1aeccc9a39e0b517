"""Rewrites the references to files that move in the editor."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from posixpath import splitext
from urllib.parse import unquote

from lsprotocol import types

from archline.api import live_refactorings
from archline.api.live_project import LiveProject
from archline.api.refactorings import Doubt
from archline.errors import ArchlineError
from archline_server.client import Client
from archline_server.documents import file_of
from archline_server.routing import SessionRouter
from archline_server.session import Session
from archline_server.workspace_edits import workspace_edit

_MOST_DOUBTS = 3
UriPairs = Sequence[tuple[str, str]]


def before_renaming(client: Client, sessions: SessionRouter, uris: UriPairs) -> types.WorkspaceEdit | None:
    """The client goes on with the rename whatever we answer, so a refusal can only be told."""
    if not (session := _owner(sessions, uris)):
        return None
    with session.imagining(), session.project_alone() as project:
        if not (paths := _paths(project, uris)):
            return None
        present, left = project.present(), client.options.leave_renames
        sources = live_refactorings.moved_sources(present, paths)
        is_ours = any(splitext(path)[1] not in left for path in sources)
        try:
            offer = live_refactorings.move(present, paths)
            patch = live_refactorings.without_work_of_others(offer.patch, left)
            edit = workspace_edit(patch, client, project.root, session.uri_of, paths)
        except ArchlineError as error:
            if is_ours:
                client.tell(f"Archline rewrote no import: {error}.", types.MessageType.Warning)
            return None
    if is_ours:
        tell_doubts(client, offer.doubts)
    return edit if edit.changes or edit.document_changes else None


def move(client: Client, sessions: SessionRouter, old: str, new: str) -> types.WorkspaceEdit:
    """The whole move, for a client that has no way of its own to rename a file."""
    if not (session := _owner(sessions, [(old, new)])):
        raise ArchlineError("this file is in no project that has been analysed")
    with session.imagining(), session.project_alone() as project:
        if not (paths := _paths(project, [(old, new)])):
            raise ArchlineError("a file cannot be moved out of its project")
        offer = live_refactorings.move(project.present(), paths)
        edit = workspace_edit(offer.patch, client, project.root, session.uri_of)
    tell_doubts(client, offer.doubts)
    return edit


def tell_doubts(client: Client, doubts: Sequence[Doubt]) -> None:
    if doubts:
        client.tell(f"Archline left these lines, which may refer to what moved: {places_of(doubts)}.")


def places_of(doubts: Sequence[Doubt]) -> str:
    more = f" and {len(doubts) - _MOST_DOUBTS} more" if len(doubts) > _MOST_DOUBTS else ""
    return ", ".join(f"{each.path}:{each.line}" for each in doubts[:_MOST_DOUBTS]) + more


def _owner(sessions: SessionRouter, uris: UriPairs) -> Session | None:
    owners = (sessions.owner(file) for old, _ in uris if (file := _entry_of(old)))
    return next((session for session in owners if session and session.project), None)


def _paths(project: LiveProject, uris: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Of the moves that stay inside the project."""
    pairs = ([(file := _entry_of(uri)) and project.path_of(file) for uri in pair] for pair in uris)
    return {old: new for old, new in pairs if old and new}


def _entry_of(uri: str) -> Path | None:
    """As `file_of`, but a link at the end is what moves, and is not followed."""
    folder, _, name = uri.rstrip("/").rpartition("/")
    above = file_of(folder)
    return above and above / unquote(name, errors="surrogateescape")
