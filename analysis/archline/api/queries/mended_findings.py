"""The findings that a project had at its reference, and that the changes since then have ended."""

from collections.abc import Collection

from archline.api.state import ProjectState
from archline.graph.codebase import Codebase, Reference
from archline.graph.imports import FileEdge
from archline.rules.findings import Finding
from archline.rules.moved_imports import may_have_moved, origins


def mended_findings(
    earlier: ProjectState, state: ProjectState, reference: Reference, broken: Collection[FileEdge]
) -> list[Finding]:
    """Under their earlier paths, from the root. `broken` has the earlier edges that now lead nowhere.

    A finding is not mended if its import is broken or excused, or has only moved with its code.
    """
    renames, then, now = reference.renames, earlier.checker, state.checker
    moved = _moved_imports(state.codebase, reference)

    def is_mended(old: Finding, old_target: str) -> bool:
        path, target = renames.get(old.path, old.path), renames.get(old_target, old_target)
        edges = {(old.path, old_target), *((step.path, step.target) for step in old.chain)}
        has_new_comment = len(now.ignores.get(path, ())) > len(then.ignores.get(old.path, ()))
        remains = any(each.target == target for each in now.findings(path))
        return edges.isdisjoint(broken) and edges.isdisjoint(moved) and not (remains or has_new_comment)

    # A file whose findings are all in the baseline is no candidate, so the changed files are asked too.
    before, after = earlier.codebase.edges, state.codebase.edges
    changed = {path for path in before if before[path] != after.get(renames.get(path, path))}
    found = (each for path in sorted(changed | then.candidate_files()) for each in then.findings(path))
    return [each for each in found if each.target and is_mended(each, each.target)]


def _moved_imports(codebase: Codebase, reference: Reference) -> set[FileEdge]:
    """The edges of the reference that have followed their code into a new file."""
    edges = ((source, target) for source, targets in codebase.edges.items() for target in targets)
    new = (edge for edge in edges if may_have_moved(codebase, reference, edge))
    return {origin for edge in new for origin in origins(codebase, reference, edge)}
