"""Codebases given as edges, for judging without files."""

from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import Edge, Kind, Role
from archline.rules.inferred.checker import InferredChecker

DEFAULT_KINDS = frozenset({Kind.RUNTIME, Kind.DEFERRED})


def codebase_of(edges, roles=None):
    """`edges` maps (source, target) to a kind. `roles` may name more files."""
    codebase = Codebase()
    codebase.roles = {path: Role.SOURCE for file_edge in edges for path in file_edge} | (roles or {})
    codebase.edges = {path: {} for path in codebase.roles}
    for (source, target), kind in edges.items():
        codebase.edges[source][target] = Edge(kind, 1)
    return codebase


def reference_to(codebase):
    earlier = codebase.copy()
    return Reference(earlier, {}, earlier.edges)


def judge_of(codebase, reference=None, baselined=(), kinds=DEFAULT_KINDS):
    return InferredChecker(codebase, reference, frozenset(baselined), frozenset(kinds))


def edit(codebase, edges):
    """Set edges to a kind, or remove them with None."""
    before = {source: codebase.edges[source] for source, _ in edges}
    for (source, target), kind in edges.items():
        others = {path: edge for path, edge in codebase.edges[source].items() if path != target}
        codebase.set_edges(source, others | ({target: Edge(kind, 1)} if kind else {}))
    return Change(frozenset(before), before, reshaped=False)


def codes_on_adding(judge, codebase, file_edge, kind=Kind.RUNTIME):
    """The codes that one new edge earns. It is taken out again."""
    judge.update(edit(codebase, {file_edge: kind}))
    flagged = file_edge[0] in judge.flagged()
    codes = (
        {violation.code for violation in judge.violations(file_edge[0]) if violation.target == file_edge[1]}
        if flagged
        else set()
    )
    judge.update(edit(codebase, {file_edge: None}))
    return codes
