"""Codebases given as edges, for checking without files."""

from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import Edge, Kind, Role
from archline.rules.inferred.checker import InferredChecker
from archline.structure.order.policy import Policy

DEFAULT_KINDS = Policy().kinds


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


def checker_of(codebase, reference=None, baselined=(), kinds=DEFAULT_KINDS):
    return InferredChecker(codebase, reference, Policy(frozenset(kinds), frozenset(baselined)))


def edit(codebase, edges):
    """Set edges to a kind, or remove them with None."""
    before = {source: codebase.edges[source] for source, _ in edges}
    for (source, target), kind in edges.items():
        others = {path: edge for path, edge in codebase.edges[source].items() if path != target}
        codebase.set_edges(source, others | ({target: Edge(kind, 1)} if kind else {}))
    return Change(frozenset(before), before, reshaped=False)


def codes_on_adding(checker, codebase, file_edge, kind=Kind.RUNTIME):
    """The codes with which one new edge fails. It is taken out again."""
    checker.update(edit(codebase, {file_edge: kind}))
    flagged = file_edge[0] in checker.flagged()
    codes = (
        {
            violation.code
            for violation in checker.violations(file_edge[0])
            if violation.target == file_edge[1] and violation.severity != "hint"
        }
        if flagged
        else set()
    )
    checker.update(edit(codebase, {file_edge: None}))
    return codes
