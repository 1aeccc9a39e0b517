"""Gives inferred findings that share a cause the sentence that names it, so that it is said once."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from archline.graph.codebase import Codebase
from archline.graph.imports import Kind
from archline.rules.codes import INFERRED
from archline.rules.findings import Finding
from archline.structure.order.nesting import Nesting
from archline.structure.order.sibling_graph import is_folder

_TARGET, _TOSS_UP, _SOURCE = range(3)  # What findings can share, the most telling first.
_Shared = tuple[int, str]


def with_causes(findings: Sequence[Finding], codebase: Codebase, nesting: Nesting) -> list[Finding]:
    """The same findings, in the same order."""
    failing = [each for each in findings if each.code in INFERRED and each.severity != "hint"]
    causes = {
        each: cause
        for shared, group in _groups(failing)
        for cause in [_sentence(shared, group, codebase, nesting)]
        for each in group
    }
    return [replace(each, cause=causes.get(each, each.cause)) for each in findings]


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


def _sentence(shared: _Shared, group: Sequence[Finding], codebase: Codebase, nesting: Nesting) -> str:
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
    used = (path for path, edge in codebase.edges[name].items() if edge.kind > Kind.TYPE)
    homes = {nesting.fork(each.path, name)[1][1] for each in group}
    needs_home = any(not homes.isdisjoint(nesting.lineage(path)) for path in used)
    if any(map(_is_cycle, group)) or not all(map(is_folder, homes)) or needs_home:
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
