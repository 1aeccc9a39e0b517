"""The quick fixes that end a finding by changing the code."""

import logging
from collections.abc import Collection, Iterator
from contextlib import suppress

from lsprotocol import types

from archline.api.live import LiveProject
from archline.api.live_refactorings import cures
from archline.api.results import Finding
from archline.errors import ArchlineError
from archline_server.client import Client
from archline_server.renames import places_of
from archline_server.session import Session
from archline_server.workspace_edits import workspace_edit

_log = logging.getLogger(__name__)


def cure_actions(
    client: Client, session: Session, findings: Collection[Finding]
) -> list[tuple[Finding, types.CodeAction]]:
    try:
        with session.project_alone() as project:
            return list(_actions(client, session, project, findings))
    except Exception:
        # A fault here must not cost the user the other quick fixes.
        _log.exception("Found no cure")
        return []


def _actions(
    client: Client, session: Session, project: LiveProject, findings: Collection[Finding]
) -> Iterator[tuple[Finding, types.CodeAction]]:
    for finding, offer in cures(project.present(), findings, lambda: session.has_waiting_edits):
        with suppress(ArchlineError):  # This editor cannot apply it.
            edit = workspace_edit(offer.patch, client, project.root, session.uri_of)
            title = f"{offer.title} (then check {places_of(offer.doubts)})" if offer.doubts else offer.title
            yield finding, types.CodeAction(title, edit=edit)
