"""Ranks the files that probably must change with some given ones. docs/methods/history.md has the method."""

from collections import Counter
from collections.abc import Collection

from msgspec import Struct

from archline.graph.codebase import Codebase
from archline.graph.imports import Role
from archline.history.commits import History


class RelatedFile(Struct, frozen=True):
    path: str
    score: float  # From 0 to 1. The higher, the likelier.
    reason: str  # Such as "changed together in 14 of 20 commits; imports it".


def related_files(
    codebase: Codebase, history: History, given: Collection[str], top: int = 10, *, tests: bool = False
) -> list[RelatedFile]:
    """The likeliest analysed files, or only the tests among them. All paths start at the root."""
    best: dict[str, RelatedFile] = {}
    for start in sorted(given):
        ages = history.ages.get(start, ())
        shared = Counter(path for age in ages for path in history.commits[age].files)
        imported, importers = codebase.edges.get(start, {}), codebase.importers.get(start, set())
        for path in {*shared, *imported, *importers}.intersection(codebase.edges).difference(given):
            reasons = [f"changed together in {shared[path]} of {len(ages)} commits"] * (path in shared)
            reasons += ["imports it"] * (path in importers) + ["is imported by it"] * (path in imported)
            score = (shared[path] + (path in importers or path in imported)) / (len(ages) + 2)
            if (not tests or codebase.roles[path] is Role.TEST) and (
                path not in best or score > best[path].score
            ):
                best[path] = RelatedFile(path, round(score, 3), "; ".join(reasons))
    return sorted(best.values(), key=lambda each: (-each.score, each.path))[:top]
