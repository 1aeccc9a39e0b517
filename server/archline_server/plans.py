"""The steps of `archline fix` that the map offers, and the edits that make them."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypedDict

from lsprotocol import types

from archline.api.live_refactorings import is_current
from archline.api.results import to_json
from archline.api.scope import Scope
from archline.errors import ArchlineError
from archline.report.map.plan_data import PlanData, StepData
from archline_server.client import Client
from archline_server.plan_client import PlanProcess
from archline_server.renames import places_of
from archline_server.session import Session
from archline_server.workspace_edits import workspace_edit

_OUTDATED = "the code has changed since these steps were planned; choose again from the new plan"


# The results, as docs/protocol.md describes them.
class PlanView(TypedDict):
    key: str
    plan: PlanData


class StepsView(TypedDict):
    title: str
    preview: str
    doubts: str
    edit: types.WorkspaceEdit


class Plans:
    """Those of one session. A plan is kept until a text changes, which merely opening a file does not do."""

    def __init__(self, client: Client, session: Session) -> None:
        self._client, self._session = client, session
        self._replacing = threading.Lock()
        self._process: PlanProcess | None = None
        self._subject: object = None  # What it plans for.

    def plan(self, only_new: bool) -> PlanView:
        with self._session.project_alone() as project:
            scope = project.scope
        plan = self._current(only_new).plan()
        steps = [_from_root(step, scope) for step in plan["steps"]]
        return {"key": _key_of(plan), "plan": {**plan, "steps": steps}}

    def steps(self, only_new: bool, key: str, numbers: Sequence[int]) -> StepsView:
        """After a change they are planned again. They are refused unless that gives the plan of this key."""
        process = self._current(only_new)
        if _key_of(process.plan()) != key:
            raise ArchlineError(_OUTDATED)
        offer, preview = process.chosen(numbers)
        with self._session.project_alone() as project:
            # Steps can rewrite a file that nothing watches, such as a manual.
            if is_current(project.present(), offer):
                edit = workspace_edit(offer.patch, self._client, project.root, self._session.uri_of)
                doubts = places_of(offer.doubts)
                return {"title": offer.title, "preview": preview, "doubts": doubts, "edit": edit}
        process.stop()
        raise ArchlineError(_OUTDATED)

    def _current(self, only_new: bool) -> PlanProcess:
        documents = list(self._client.open_files.items())
        unsaved = {file: each.text.text for file, each in documents if not _is_saved(file, each.text.text)}
        subject = self._session.disk_moment, unsaved, only_new
        with self._replacing:
            if not (self._process and self._process.is_running() and subject == self._subject):
                if self._process:
                    self._process.stop()
                self._process, self._subject = PlanProcess(self._session.folder, unsaved, only_new), subject
            return self._process


def _is_saved(file: Path, text: str) -> bool:
    with suppress(OSError):
        return file.read_bytes() == text.encode(errors="replace")
    return False


def _key_of(plan: PlanData) -> str:
    return sha256(to_json(plan)).hexdigest()[:16]


def _from_root(step: StepData, scope: Scope) -> StepData:
    """With the paths of the map."""
    ends = [list(map(scope.from_root, edge)) for edge in step["ends"]]
    return {**step, "ends": ends, "frees": list(map(scope.from_root, step["frees"]))}
