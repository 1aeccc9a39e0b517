"""Gives inferred findings that share a cause the sentence that names it, so that it is said once."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from archline.graph.algorithms import components
from archline.graph.codebase import Codebase
from archline.graph.feedback_arcs import successors_of
from archline.graph.imports import FileEdge, Kind
from archline.rules.codes import INFERRED, UPWARD
from archline.rules.findings import Finding
from archline.structure.order.sibling_graph import fork, is_folder

_TARGET, _TOSS_UP, _SOURCE = range(3)  # What findings can share, the most telling first.
_MOST_FOR_A_TANGLE = 3
_Shared = tuple[int, str]


def with_causes(findings: Sequence[Finding], codebase: Codebase, are_new: bool) -> list[Finding]:
    """The same findings, in the same order. Unless they are known to be new, the repeats become hints."""
    failing = [each for each in findings if each.code in INFERRED and each.severity != "hint"]
    groups = _groups(failing)
    causes = {
        each: cause
        for shared, group in groups
        for cause in [_sentence(shared, group, codebase)]
        for each in group
    }
    alone = [[each] for each in failing if each not in causes]
    repeats = set() if are_new else _repeats([*(group for _, group in groups), *alone], codebase)
    return [
        replace(
            each, cause=causes.get(each, each.cause), severity="hint" if each in repeats else each.severity
        )
        for each in findings
    ]


def _repeats(groups: Sequence[Sequence[Finding]], codebase: Codebase) -> set[Finding]:
    """Of the doubtful findings, one stands for its cause, and a few causes for their tangle."""
    tangles = _tangles([each for group in groups for each in group])
    shown: Counter[str] = Counter()
    repeats: set[Finding] = set()
    for group in sorted(groups, key=lambda group: (-len(group), min(map(_rank, group)))):
        doubtful = sorted((each for each in group if _is_doubtful(each, codebase)), key=_rank)
        repeats.update(doubtful)
        if len(doubtful) == len(group):
            tangle = tangles[doubtful[0]]
            shown[tangle] += 1
            if shown[tangle] <= _MOST_FOR_A_TANGLE:
                repeats.remove(doubtful[0])
    return repeats


def _tangles(findings: Sequence[Finding]) -> dict[Finding, str]:
    """For a cycle, a file of those that the cycles join. For any other finding, its importing sibling."""
    cycles = set(filter(_is_cycle, findings))
    steps = {(step.path, step.target) for each in cycles for step in each.chain}
    successors = successors_of([*steps, *map(_edge, cycles)])
    first = {path: min(files) for files in components(successors, successors.__getitem__) for path in files}
    return {each: first[each.path] if each in cycles else fork(*_edge(each))[1][0] for each in findings}


def _edge(finding: Finding) -> FileEdge:
    return finding.path, finding.target or ""


def _groups(findings: Sequence[Finding]) -> list[tuple[_Shared, list[Finding]]]:
    """Each finding goes with the most others that it can."""
    left: dict[_Shared, dict[Finding, None]] = {}
    for finding in findings:
        for shared in _shareable(finding):
            left.setdefault(shared, {})[finding] = None
    groups = []
    while left := {shared: members for shared, members in left.items() if len(members) > 1}:
        largest = min(left, key=lambda shared: (-len(left[shared]), shared))
        groups.append((largest, list(left[largest])))
        for finding in groups[-1][1]:
            for shared in _shareable(finding):
                left.get(shared, {}).pop(finding, None)
    return groups


def _shareable(finding: Finding) -> list[_Shared]:
    ends = [(_TARGET, finding.target or ""), (_SOURCE, finding.path)]
    return [*ends, (_TOSS_UP, finding.cause)] if finding.cause else ends


def _sentence(shared: _Shared, group: Sequence[Finding], codebase: Codebase) -> str:
    (kind, name), count = shared, f"{len(group):,}"
    are_cycles = all(map(_is_cycle, group))
    if kind == _TOSS_UP:
        return name
    if kind == _SOURCE:
        if are_cycles:
            return f"{name} imports {count} files that lead back to it."
        if any(map(_is_cycle, group)):
            return f"{name} imports {count} files that are above it."
        return f"{name} may belong higher: it imports {count} files that are above it."
    if are_cycles:
        return f"{name} is in a cycle with {count} files that import it. Move what they use to another file."
    used = (path for path, edge in codebase.edges[name].items() if edge.kind == Kind.RUNTIME)
    homes = tuple(fork(*_edge(each))[1][1] for each in group)
    if any(map(_is_cycle, group)) or not all(map(is_folder, homes)) or any(p.startswith(homes) for p in used):
        return f"{name} is imported by {count} files that are below it."
    return f"{name} belongs lower: {count} files below it import it, and it needs nothing of its own folder."


def _is_cycle(finding: Finding) -> bool:
    """Does its chain lead back from file to file, without a gap?"""
    ends = [
        finding.target,
        *(path for step in finding.chain for path in (step.path, step.target)),
        finding.path,
    ]
    return bool(finding.chain) and all(a == b for a, b in list(pairwise(ends))[::2])


def _is_doubtful(finding: Finding, codebase: Codebase) -> bool:
    """Could a maintainer fairly say that this import is not the one to change?

    In a toss-up the other side could as well give way, and in a cycle of files another step could. A single
    file may be meant both to use its neighbours and to serve them. A deferred import is a workaround already.
    """
    source, target = _edge(finding)
    is_between_folders = finding.code == UPWARD and all(map(is_folder, fork(source, target)[1]))
    return (
        finding.cause is not None
        or not is_between_folders
        or codebase.edges[source][target].kind < Kind.RUNTIME
    )


def _rank(finding: Finding) -> tuple[bool, int]:
    """The import that shows its cause best is on a true cycle, and a short one."""
    return not _is_cycle(finding), len(finding.chain)
