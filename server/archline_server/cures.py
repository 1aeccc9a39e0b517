"""The quick fixes that end a finding by changing the code.

Trying them can take a second. So it never holds up an edit, and what it finds is kept until the next change.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from lsprotocol import types

from archline.api.live_refactorings import CureSearch, Offer, Sharing, is_current
from archline.api.results import Finding
from archline.errors import ArchlineError
from archline_server.client import Client
from archline_server.renames import places_of
from archline_server.session import Session
from archline_server.workspace_edits import workspace_edit

_MOST_CURED = 3  # A selection can cover every import of a file, and each cure is tried.
_MOST_SEARCHES = 4  # Where files change all the time, the other quick fixes must not wait for ever.
_log = logging.getLogger(__name__)
Found = dict[Finding, list[tuple[Offer, types.WorkspaceEdit]]]


class Outdated(Exception):
    """The project has changed since the search began."""


class _BetweenEdits(Sharing):
    """Lets a search use the session's project for short turns, until that changes."""

    def __init__(self, session: Session) -> None:
        self._session, self.moment = session, session.moment

    @contextmanager
    def turn(self) -> Iterator[None]:
        self.confirm_current()
        with self._session.busy:
            self.confirm_current()
            yield

    def confirm_current(self) -> None:
        if not self._session.is_at(self.moment):
            raise Outdated


class Cures:
    """Those of one session. One search runs at a time, so a request waits for one that has begun."""

    def __init__(self, client: Client, session: Session) -> None:
        self._client, self._session = client, session
        self._search, self._searching = CureSearch(), threading.Lock()
        self._moment: object = None
        self._found: Found = {}  # At that moment.

    def prepare(self, findings: Sequence[Finding]) -> None:
        moment = self._session.moment
        with suppress(Outdated):
            self._found_for(findings, lambda: self._session.is_at(moment))

    def actions(
        self, findings: Sequence[Finding], is_wanted: Callable[[], bool]
    ) -> list[tuple[Finding, types.CodeAction]]:
        """After a change the search starts again, unless the answer is no longer wanted."""
        for _ in range(_MOST_SEARCHES):
            with suppress(Outdated):
                found = self._found_for(findings, is_wanted)
                return [(finding, _as_action(*cure)) for finding, cures in found.items() for cure in cures]
        return []

    def _found_for(self, findings: Sequence[Finding], is_wanted: Callable[[], bool]) -> Found:
        with self._searching:
            try:
                # By the time that the last search has given way, the user may have typed on.
                return self._searched(findings[:_MOST_CURED]) if is_wanted() else {}
            except Outdated:
                raise
            except Exception:
                # A fault here must not cost the user the other quick fixes.
                _log.exception("Found no cure")
                return {}

    def _searched(self, findings: Sequence[Finding]) -> Found:
        with self._session.project_alone() as project:
            sharing = _BetweenEdits(self._session)
            present, standing = project.present(), project.findings()
            kept = (offer for cures in self._found.values() for offer, _ in cures)
            # An offer can rewrite a file that nothing watches, such as a manual.
            if sharing.moment is not self._moment or not all(is_current(present, offer) for offer in kept):
                self._moment, self._found = sharing.moment, {}
        if missing := [finding for finding in findings if finding not in self._found]:
            with self._session.imagining():
                for finding, offers in self._search.cures(present, standing, missing, sharing):
                    self._found[finding] = list(self._with_edits(offers, present.loaded.root))
        sharing.confirm_current()
        return {finding: self._found[finding] for finding in findings}

    def _with_edits(self, offers: Sequence[Offer], root: Path) -> Iterator[tuple[Offer, types.WorkspaceEdit]]:
        for offer in offers:
            with suppress(ArchlineError):  # This editor cannot apply it.
                yield offer, workspace_edit(offer.patch, self._client, root, self._session.uri_of)


def _as_action(offer: Offer, edit: types.WorkspaceEdit) -> types.CodeAction:
    doubts = f" (then check {places_of(offer.doubts)})" if offer.doubts else ""
    return types.CodeAction(offer.title + doubts, edit=edit)
