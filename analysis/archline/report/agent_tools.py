"""The answers of the MCP tools. Each is cut to fit, and says what it leaves out."""

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from archline.api.agents.proposals import Trial
from archline.api.results import CheckReport, Explanation
from archline.api.snapshot import Snapshot
from archline.report.agents import finding_lines, fitted, one_line, some_of
from archline.report.check import summary
from archline.report.explain import explanation_text, folder_or_declaration_text
from archline.report.terminal_text import counted

if TYPE_CHECKING:
    from archline.api.queries.declarations import DeclarationExplanation
    from archline.api.queries.fix import Plan, PlanStep
    from archline.api.queries.folder import FolderExplanation
    from archline.api.queries.related import Related

# An answer should stay under 1,500 tokens. Paths take about three bytes a token, and prose over four.
ANSWER_BYTES = 4_000
_FOR_THE_COUNT = 150  # The bytes of the line that says what was left out.
_UNWRAPPED = 10_000


def project_outline(snapshot: Snapshot) -> str:
    from archline.report.map.markdown import map_markdown

    return _page(map_markdown(snapshot), "Ask for the outline of one folder.")


def path_outline(found: "Explanation | FolderExplanation | DeclarationExplanation") -> str:
    text = (
        explanation_text(found, _UNWRAPPED)
        if isinstance(found, Explanation)
        else folder_or_declaration_text(found)
    )
    return _page(text, "`archline explain` shows them.")


def _page(text: str, way_to_rest: str) -> str:
    return "\n".join(fitted([[line] for line in text.split("\n")], _room([]), "line", way_to_rest))


def check_answer(checked: CheckReport, since: str | None) -> str:
    head = list(map(one_line, summary(checked, since).split("\n")))
    command = f"archline check --all{_since_option(since)}"
    if hints := len(checked.findings) - len(checked.failing):
        head.append(one_line(f"Left out: {counted(hints, 'hint')}. See `{command}`."))
    return "\n".join([*head, *finding_lines(checked.failing, dict(checked.rules), _room(head), command)])


def trial_answer(trial: Trial) -> str:
    failing = trial.report.failing
    verdict = f"The proposal would add {counted(len(failing), 'finding') if failing else 'no finding'}."
    notes = [[line] for path in trial.targets for line in _dependency_notes(path, trial)]
    head = [
        f"{verdict} Nothing was written.",
        *fitted(notes, ANSWER_BYTES // 4, "line", "Propose fewer files."),
    ]
    return "\n".join([*head, *finding_lines(failing, dict(trial.report.rules), _room(head), None)])


def _dependency_notes(path: str, trial: Trial) -> Iterator[str]:
    """A mistyped import makes no finding either, and must not pass for a good one."""
    yield f"- {path} would newly depend on {some_of(trial.targets[path]) or 'no file of the project'}."
    if trial.outside[path]:
        yield f"  Not in the project, so installed or misspelt: {some_of(trial.outside[path])}."


def related_answer(related: "Related", most: int) -> str:
    if not related.given:
        return "No file has changed since the last commit. Name some files."
    head = [
        f"With {some_of(related.given)}, the likeliest first:" if related.files else "Nothing is related."
    ]
    head = list(map(one_line, [*head, *filter(None, [related.notice])]))
    rows = [[f"- {each.path}: {each.reason}"] for each in related.files[:most]]
    rest = "`archline related --top N` lists more."
    lines = fitted(rows, _room(head), "file", rest)
    is_cut_only_here = len(related.files) > most and lines[-1].startswith("- ")
    return "\n".join([*head, *lines, *[f"Left out: less likely files. {rest}"] * is_cut_only_here])


def plan_answer(plan: "Plan", since: str | None) -> str:
    findings = f"Findings since {since}" if since else "Findings"
    head = [
        f"{findings}: {plan.failing_before:,} before, and {plan.failing_after:,} after.",
        f"Files in cycles: {plan.tangled_before:,} before, and {plan.tangled_after:,} after.",
        *[f"Archline cannot rewrite {' or '.join(plan.not_rewritten)}."] * bool(plan.not_rewritten),
        _plan_advice(plan, since),
    ]
    head = list(map(one_line, head))
    steps = [list(_step_lines(step)) for step in plan.steps]
    return "\n".join([*head, *fitted(steps, _room(head), "step", "The command lists them all.")])


def _plan_advice(plan: "Plan", since: str | None) -> str:
    if plan.steps:
        command = f"archline fix{_since_option(since)}"
        return f"Nothing was written. `{command} --diff` shows the edits, and `--apply` makes them."
    if since and not plan.failing_before:
        return 'There is nothing new to fix. With `since` as "", the plan is for old code too.'
    return "No safe step was found." if plan.failing_before or plan.tangled_before else "Nothing to fix."


def _step_lines(step: "PlanStep") -> Iterator[str]:
    yield f"{step.number}. {step.title}."
    for label, names in (
        ("Edits", step.change.edited),
        ("Creates", step.change.created),
        ("Needs step", list(map(str, step.needs))),
        ("Outside code can no longer import", step.withdrawn),
    ):
        if names:
            yield f"  {label} {some_of(names)}."


def _since_option(since: str | None) -> str:
    return f" --since {shlex.quote(since)}" if since else ""


def _room(head: Sequence[str]) -> int:
    return ANSWER_BYTES - _FOR_THE_COUNT - sum(len(line.encode()) + 1 for line in head)
