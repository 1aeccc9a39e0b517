"""Seeks one plan, and then makes any choice of its steps. In the server, that would slow keystrokes."""

import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from archline.api.live_plans import planning_for
from archline.api.live_refactorings import Offer
from archline.api.queries.fix import Planning
from archline.api.system import private_stdio
from archline.errors import ArchlineError
from archline.report.fix import preview_text
from archline.report.map.plan_data import PlanData, plan_data
from archline_server.inbox import inbox
from archline_server.plan_client import ChosenSteps

_IDLE_SECONDS = 600  # It holds a whole project, so it does not wait for ever.


def _answers(questions: SimpleQueue[Any]) -> Iterator[PlanData | ChosenSteps | ArchlineError]:
    """The first question is what to plan for, and each later one is the numbers of some steps."""
    try:
        planning = planning_for(*questions.get())
        yield plan_data(planning.plan())
    except ArchlineError as error:
        yield error
        return
    with suppress(Empty):
        while True:
            yield _chosen(planning, questions.get(timeout=_IDLE_SECONDS))


def _chosen(planning: Planning, numbers: list[int]) -> ChosenSteps | ArchlineError:
    try:
        plan = planning.plan(numbers)
    except ArchlineError as error:
        return error
    title = "; ".join(step.action for step in plan.steps)
    return ChosenSteps(Offer(title, plan.change.patch, list(plan.change.doubts)), preview_text(plan))


def main() -> None:
    requests, replies = private_stdio()
    if sys.platform != "win32":
        os.nice(10)  # Findings come first, and then lenses.
    for answer in _answers(inbox(requests)):
        pickle.dump(answer, replies)
        replies.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
