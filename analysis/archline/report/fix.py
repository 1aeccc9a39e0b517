"""A plan, in words."""

from collections.abc import Iterator

from archline.api.queries.fix import Plan, PlanStep
from archline.report.move import diff_lines, doubt_lines
from archline.report.terminal_text import counted, printable


def plan_text(plan: Plan, is_applied: bool, with_diffs: bool) -> str:
    lines = [line for step in plan.steps for line in _step_lines(step, with_diffs)]
    if plan.steps:
        lines += [*_doubts(plan, is_applied or with_diffs), "", *_effects(plan), _ending(plan, is_applied)]
    else:
        lines += _no_steps(plan)
    if plan.not_rewritten:
        languages = " or ".join(plan.not_rewritten)
        lines += [
            f"Archline cannot rewrite {languages}. `archline cuts` lists the imports to remove by hand."
        ]
    return "\n".join(lines)


def preview_text(plan: Plan) -> str:
    """All that it would change, for an editor."""
    lines = [line for step in plan.steps for line in _step_lines(step, with_diff=True)]
    return "\n".join([*lines, *doubt_lines(plan.change), "", *_effects(plan), ""])


def _step_lines(step: PlanStep, with_diff: bool) -> Iterator[str]:
    change = step.change
    yield printable(f"{step.number:2}. {step.title}.")
    notes = [
        *[f"Edits {counted(len(change.edited), 'file')}."] * bool(change.edited),
        *(f"Creates {path}." for path in change.created),
        *[f"Needs step{'s' * bool(step.needs[1:])} {', '.join(map(str, step.needs))}."] * bool(step.needs),
    ]
    if notes:
        yield printable(f"    {' '.join(notes)}")
    if step.withdrawn:
        yield printable(f"    Code outside the project can no longer import {', '.join(step.withdrawn)}.")
    if with_diff:
        yield from ("", *diff_lines(change), "")


def _doubts(plan: Plan, in_full: bool) -> list[str]:
    if in_full or not (doubts := plan.change.doubts):
        return doubt_lines(plan.change)
    return ["", f"{counted(len(doubts), 'other line')} may refer to what moves. `--diff` lists them."]


def _effects(plan: Plan) -> Iterator[str]:
    for what, before, after in (
        ("Files in cycles", plan.tangled_before, plan.tangled_after),
        ("Failing findings", plan.failing_before, plan.failing_after),
    ):
        if before or after:
            yield f"{what}: {before:,} before, and {after:,} after."
    if 0 < plan.tangled_before <= plan.tangled_after:
        yield "No step of this plan frees a file. `archline cuts` lists the imports that hold the cycles."


def _ending(plan: Plan, is_applied: bool) -> str:
    if is_applied:
        return f"Applied {counted(len(plan.steps), 'step')}."
    return "Nothing was written. Try `--diff`, then `--apply`, or either with `--only N`."


def _no_steps(plan: Plan) -> list[str]:
    if plan.failing_before:
        return [
            f"No safe cure was found for {counted(plan.failing_before, 'finding')}: see `archline check`."
        ]
    if plan.tangled_before:
        return [f"No finding fails, and no step was found for the {plan.tangled_before:,} files in cycles."]
    return [] if plan.not_rewritten else ["Nothing to fix."]
