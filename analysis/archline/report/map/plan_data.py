"""A plan of `archline fix`, for the page. map-page/src/data.ts describes each field."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from archline.api.queries.fix import Plan, PlanStep


class StepData(TypedDict):
    number: int
    action: str
    gain: str
    needs: Sequence[int]
    withdrawn: Sequence[str]
    ends: Sequence[Sequence[str]]
    frees: Sequence[str]


class PlanData(TypedDict):
    steps: Sequence[StepData]
    notRewritten: Sequence[str]


def plan_data(plan: Plan) -> PlanData:
    steps = []
    origins: dict[str, str] = {}  # The present path of each file that an earlier step has moved.
    for step in plan.steps:
        steps.append(_step_data(step, origins))
        origins |= {new: origins.get(old, old) for old, new in step.change.moved.items()}
    return {"steps": steps, "notRewritten": list(plan.not_rewritten)}


def _step_data(step: PlanStep, origins: Mapping[str, str]) -> StepData:
    ended = sorted({(each.path, each.target) for each in step.change.ended_findings if each.target})
    return {
        "number": step.number,
        "action": step.action,
        "gain": step.gain,
        "needs": list(step.needs),
        "withdrawn": list(step.withdrawn),
        "ends": [[origins.get(path, path) for path in edge] for edge in ended],
        "frees": [origins.get(path, path) for path in step.freed],
    }
