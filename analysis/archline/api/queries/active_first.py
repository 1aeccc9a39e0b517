"""Puts the findings in active code first. Their order is all that history decides."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from archline.api.results import CheckReport, Finding
from archline.api.state import ProjectState


def ranked_report(state: ProjectState, checked: CheckReport, with_hints: bool) -> CheckReport:
    chosen: list[Finding] = []
    others: list[Finding] = []
    for each in checked.findings:
        is_in_code = state.scope.from_root(each.path) in state.codebase.edges
        (chosen if is_in_code and (with_hints or each.severity != "hint") else others).append(each)

    def activity(path: str) -> float:
        return state.activity(state.scope.from_root(path))

    ranked = active_first(chosen, activity)
    return replace(checked, findings=[*ranked, *others], is_ranked=True) if ranked else checked


def active_first(findings: Sequence[Finding], activity: Callable[[str], float]) -> list[Finding] | None:
    """None if activity tells none from another. Where they are all in one file, it is not even asked."""
    paths = {each.path for each in findings}
    activities = {path: activity(path) for path in paths} if len(paths) > 1 else {}
    if len(set(activities.values())) < 2:
        return None
    return sorted(findings, key=lambda each: -activities[each.path])
