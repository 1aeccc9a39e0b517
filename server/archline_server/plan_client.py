"""The server's end of the process that plans."""

import pickle
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, cast

from archline.api.live_refactorings import Offer
from archline.api.system import start_module
from archline.errors import ArchlineError
from archline.report.map.plan_data import PlanData


class ChosenSteps(NamedTuple):
    offer: Offer
    preview: str


class PlanProcess:
    """For one state of one project. Its paths start at the folder, but for those of a patch."""

    def __init__(self, folder: Path, buffers: Mapping[Path, str], only_new: bool) -> None:
        self._subject = folder, buffers, only_new
        self._process = start_module("archline_server.plan_process")
        self._asking = threading.RLock()
        self._plan: PlanData | None = None
        self._is_stopped = False

    def is_running(self) -> bool:
        return self._process.poll() is None

    def plan(self) -> PlanData:
        with self._asking:
            self._plan = self._plan or self._answer_to(self._subject)
            return self._plan

    def chosen(self, numbers: Sequence[int]) -> ChosenSteps:
        """Of the plan, which must have been asked for."""
        with self._asking:
            return cast(ChosenSteps, self._answer_to(numbers))

    def stop(self) -> None:
        self._is_stopped = True
        self._process.kill()
        with self._asking, suppress(OSError), self._process:
            pass  # Leaving it closes the pipes, and waits for its end.

    def _answer_to(self, question: object) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(question, self._process.stdin)
            self._process.stdin.flush()
            answer = pickle.load(self._process.stdout)
        except Exception:  # Bytes that are cut short can make pickle raise anything.
            reason = "the code changed meanwhile" if self._is_stopped else "planning failed; see the log"
            raise ArchlineError(reason) from None
        if isinstance(answer, ArchlineError):
            raise answer
        return answer
