"""Findings for people to read."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from archline.api.results import BaselineUpdate, CheckReport
from archline.report.graph import unseen_sentence
from archline.report.terminal_text import counted, printable
from archline.rules.codes import CODES, CYCLE, FAILS, OF_THE_BUILD, UPWARD
from archline.rules.findings import Finding, Span, Step

Key = TypeVar("Key")

WIDTH = 100
# Up to this many findings are shown in full. More are summed up, unless all are asked for.
_MOST_IN_FULL = 25
_MOST_TOPICS = 6
_MOST_EXAMPLES = 3
_SUBJECTS = {
    CYCLE: "cycles",
    FAILS: "imports that fail to load",
    UPWARD: "upward imports",
    **dict.fromkeys(OF_THE_BUILD, "imports against the build"),
}


def check_text(checked: CheckReport, since: str | None, in_full: bool) -> str:
    is_old_code = any(finding.target for finding in checked.failing) and not (since or checked.has_baseline)
    doubtful = set(checked.withheld)  # They can be hundreds, and would bury what fails.
    shown = [each for each in with_exceptions(checked) if in_full or each not in doubtful]
    lines = findings_text(shown, dict(checked.rules), in_full, checked.is_ranked)
    lines += [*[_RANKING] * checked.is_ranked, summary(checked, since)]
    if doubtful and not in_full:
        lines.append(f"Add --all to list {counted(len(doubtful), 'hint')} on imports that may be by design.")
    return "\n".join([*lines, *([_ADOPTION] if is_old_code or doubtful else [])])


def with_exceptions(checked: CheckReport) -> list[Finding]:
    """The findings, and the new exceptions as hints unless they are among those already."""
    are_refused = any(finding.code == "new-exception" for finding in checked.findings)
    return [*checked.findings, *(() if are_refused else checked.exceptions)]


def baseline_text(update: BaselineUpdate) -> str:
    changes = "" if update.is_new else f" ({update.added:,} added, {update.removed:,} removed)"
    findings = counted(update.accepted, "finding") + changes
    if len(update.files) == 1:
        return printable(f"{update.files[0]} accepts {findings}.")
    written = f"Wrote {', '.join(update.written)}." if update.written else "None has changed."
    return printable(f"{len(update.files):,} baselines accept {findings}. {written}")


def code_page(code: str) -> str:
    """What a code means and what to do about it, in Markdown."""
    about = CODES[code]
    return f"# {code}\n\n**{about.title}.** {about.explanation}\n\n{about.remedy}\n"


def place(span: Span) -> str:
    return f"{span.path}:{span.line + 1}"


def findings_text(
    findings: Sequence[Finding], reasons: Mapping[str, str], in_full: bool, is_ranked: bool = False
) -> list[str]:
    """A section for each rule or code, in which findings with the same cause or topic stand together."""
    is_brief = not in_full and len(findings) > _MOST_IN_FULL
    # Those that share a cause all go where the first of them that fails does.
    findings = sorted(findings, key=lambda each: each.severity == "hint")
    firsts = {
        cause: group[0] for cause, group in _grouped(findings, lambda each: each.cause).items() if cause
    }
    sections = _grouped(findings, lambda each: _section(firsts.get(each.cause or "", each)))
    lines, shown = [], 0
    for (fails, contract, code), section in sorted(sections.items()):
        heading = f"Rule {contract!r}" if contract else CODES[code].title
        count = sum(each.severity != "hint" for each in section) or len(section)
        notes = [code, *([] if fails else ["hint"]), *([f"{count:,}"] if count > 1 else [])]
        lines += [f"{heading} [{', '.join(notes)}]", *wrapped(reasons.get(contract, ""), "")]
        topics = list(_grouped(section, _topic).items())
        if is_brief and not is_ranked:
            topics.sort(key=lambda topic: -len(topic[1]))
        for topic, group in topics[: _MOST_TOPICS if is_brief else None]:
            examples = group[: _MOST_EXAMPLES if is_brief else None]
            lines += ["", *wrapped(topic, "  "), *_rows(examples, fails)]
            lines += [f"    and {len(group) - len(examples):,} more"] if len(examples) < len(group) else []
            shown += len(examples)
        if is_brief and (rest := [each for _, group in topics[_MOST_TOPICS:] for each in group]):
            lines += ["", f"  and {len(rest):,} more, in {counted(len({e.span.path for e in rest}), 'file')}"]
        lines.append("")
    if shown < len(findings):
        lines.append(f"Shown are {shown} of {len(findings):,}. Add --all to list every one.")
    return list(map(printable, lines))


def wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _grouped(findings: Iterable[Finding], key: Callable[[Finding], Key]) -> dict[Key, list[Finding]]:
    groups: dict[Key, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(key(finding), []).append(finding)
    return groups


def _section(finding: Finding) -> tuple[bool, str, str]:
    return finding.severity != "hint", finding.contract or "", finding.code


def _topic(finding: Finding) -> str:
    """After its first sentence, a violation's message tells what the heading and the chain show here."""
    first, stop, _ = finding.message.partition(". ")
    is_cut = finding.contract or (finding.chain and finding.code != "import-cycle")
    return finding.cause or (first + stop.strip() if is_cut else finding.message)


def _rows(findings: Sequence[Finding], are_failing: bool) -> Iterator[str]:
    """The imports, then once the chain that they share."""
    groups = _grouped(findings, _explanation)
    # That siblings lead back to each other needs showing only once, as does any shared cause.
    if findings[0].cause or findings[0].code in ("upward-import", "sibling-cycle"):
        groups = {next(iter(groups)): list(findings)}
    for (label, steps), group in groups.items():
        for each in group:
            is_import = each.target and each.code != "misplaced-file"
            note = " (hint)" if are_failing and each.severity == "hint" else ""
            yield from _row("    ", each.span, f"{each.target}{note}" if is_import else None)
        for number, step in enumerate(steps):
            yield from _row(f"      {'' if number else label:{len(label)}} ", step.span, step.target)


def _explanation(finding: Finding) -> tuple[str, tuple[Step, ...]]:
    """The chain of an indirect violation holds the import itself. Any other chain leads back to it."""
    edges = [(step.span.path, step.target) for step in finding.chain]
    if (finding.span.path, finding.target) not in edges:
        return "back:", finding.chain
    if edges[0] == (finding.span.path, finding.target):
        return "then:", finding.chain[1:]
    return "chain:", finding.chain


def _row(start: str, span: Span, target: str | None) -> Iterator[str]:
    line = start + place(span)
    if target and len(line) + len(target) + 4 > WIDTH:
        yield from (line, f"{' ' * len(start)}  -> {target}")
    else:
        yield f"{line} -> {target}" if target else line


def summary(checked: CheckReport, since: str | None) -> str:
    failing, rules = checked.failing, len(checked.rules)
    noun = "new finding" if since or checked.accepted or checked.mended else "finding"
    if checked.withheld and not failing:
        noun = "failing finding"
    flagged = len({finding.path for finding in failing})
    said = f"{counted(len(failing), noun)} in {flagged:,} of" if failing else f"No {noun}s in"
    unread = {finding.path for finding in failing if finding.code == "skipped-file"}
    said += f" {counted(checked.files + len(unread), 'file')}{f' since {since}' if since else ''}."
    # No rule is called kept if it, or some of the code, could not be read.
    is_whole = all(finding.code not in ("invalid-config", "skipped-file") for finding in failing)
    broken = {finding.contract for finding in failing if finding.contract}
    unverified = len(checked.unverified.keys() - broken)
    kept = rules - len(broken) - unverified
    counts = {"broken": len(broken), "kept": kept * is_whole, "unverified": unverified * is_whole}
    if verdicts := [(count, word) for word, count in counts.items() if count]:
        (count, word), *others = verdicts
        parts = [f"{counted(count, 'rule')} {word}", *(f"{each:,} {verdict}" for each, verdict in others)]
        said += f" {', '.join(parts)}."
    if checked.accepted:
        said += f" The baseline accepts {checked.accepted:,}."
    if checked.exceptions:
        said += f" {counted(len(checked.exceptions), 'new exception')}."
    lines = [printable(said)]
    if missing := unseen_sentence(checked.unread, checked.unresolved):
        lines.append(missing + " See `archline graph --gaps`." * bool(checked.unresolved))
    if checked.unsought and not failing:
        lines.append(unsought_sentence(checked.unsought))
    lines += reservations(checked)
    if checked.mended:
        lines.append(
            f"Run `archline check --update-baseline` to drop {counted(checked.mended, 'mended import')}."
        )
    return "\n".join(lines)


def reservations(checked: CheckReport) -> Iterator[str]:
    """What else the verdict does not vouch for, with any remedy."""
    for rule, names in checked.unverified.items():
        yield printable(
            f"Not verified: {', '.join(map(repr, names))} in the rule {rule!r}. No import, manifest, "
            "lock file or well-known standard module has such a name, so check the spelling. "
            "In Archline's own rules, round brackets say that a name is right."
        )
    if checked.unproven:
        cycles = "cycles" if checked.unproven > 1 else "a cycle"
        yield (
            f"Not proven to load: {counted(checked.unproven, 'file')} in {cycles}. "
            "No sure failure was found, but not every call is followed."
        )
    if checked.may_baseline_hide_cycle:
        yield (
            "Not looked for: new cycles through accepted imports. "
            "Run `archline check --update-baseline` to record today's."
        )
    if checked.may_baseline_hide_upward:
        yield (
            "The baseline lacks the order of some files, so a new upward import can pass. "
            "Run `archline check --update-baseline`."
        )
    if checked.withheld and not checked.failing:
        yield (
            f"This pass withholds {counted(len(checked.withheld), 'finding')}: with no baseline or --since, "
            "only strong evidence fails, even for a new import.\n"
            'Gate new imports with either, or old ones too with `findings = "all"` under [inference].'
        )


def unsought_sentence(unsought: Mapping[str, Sequence[str]]) -> str:
    by_subject: dict[str, list[str]] = {}
    for folder, codes in unsought.items():
        subjects = dict.fromkeys(subject for code, subject in _SUBJECTS.items() if code in codes)
        by_subject.setdefault(", ".join(subjects), []).append(folder)
    lines = [f"Not looked for{_where(folders)}: {subjects}." for subjects, folders in by_subject.items()]
    return "\n".join([*lines, 'Beside rules, that takes --since, or `findings = "all"` under [inference].'])


def _where(folders: Sequence[str]) -> str:
    named = [f"{folder}/" for folder in folders[:_MOST_EXAMPLES] if folder != "."]
    more = f" and {len(folders) - len(named):,} more" if len(folders) > _MOST_EXAMPLES else ""
    return printable(f" in {', '.join(named)}{more}") if named else ""


_RANKING = "Under each heading, the files that have changed most of late come first."
_ADOPTION = """
To adopt Archline on existing code, hold only new imports to account. Either:
  archline check --update-baseline   accepts the code as it is, in a file to commit
  archline check --since main        reports only what a branch adds"""
