"""The message and the chain of an inferred violation."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from archline.graph.imports import FileEdge, Kind
from archline.rules.codes import CYCLE, UPWARD
from archline.rules.findings import Violation
from archline.rules.inferred.sibling_edges import FolderChecker
from archline.structure.order.nesting import named_apart
from archline.structure.order.sibling_graph import EdgeKinds, SiblingEdge, folder_of, fork, is_folder

_MOST_NAMED = 3
# Several upward imports are exceptions to an order only if this many times more go down. With fewer, the two
# sides were most likely written to use each other.
_CLEAR_ORDER = 10


def cycle_violation(path: Sequence[str], known: bool) -> Violation:
    """For the edge from the last file of the path to its first."""
    source, target = path[-1], path[0]
    between = [file.removeprefix(folder_of(source)) for file in path[1:-1]]
    message = f"This import closes a cycle: {target} imports this file{_through(between)}."
    return Violation(CYCLE, source, target, message, tuple(pairwise(path)), known=known)


def upward_violation(file_edge: FileEdge, edge: SiblingEdge, folder: FolderChecker, known: bool) -> Violation:
    way_back = folder.way_back(edge)
    if not way_back:
        return Violation(UPWARD, *file_edge, _seems_below(edge, folder), known=known)
    # Between the single files of one folder, the order is nothing more than the cycle.
    if not any(map(is_folder, way_back)) and len(set(map(folder_of, way_back))) == 1:
        return cycle_violation(way_back, known)
    message, is_toss_up = _against(edge, way_back, folder)
    chain = chain_along(file_edge, way_back, folder)
    return Violation(UPWARD, *file_edge, message, chain, known=known, cause=message if is_toss_up else None)


def top_file_violation(file_edge: FileEdge, built_on: int, chain: tuple[FileEdge, ...]) -> Violation:
    message = f"{file_edge[1]} is at the top: it builds on {built_on:,} files, and hardly any load it."
    return Violation(UPWARD, *file_edge, message, chain)


def chain_along(file_edge: FileEdge, way_back: Sequence[str], folder: FolderChecker) -> tuple[FileEdge, ...]:
    """One import for each step of a way back."""
    return _chain(file_edge, [folder.sample(step, file_edge[1]) for step in pairwise(way_back)])


def drawing_in(cycle: Violation, files: Sequence[str]) -> Violation:
    if not files:
        return cycle
    others = f" and {len(files) - 1:,} more" if files[1:] else ""
    return replace(cycle, message=f"{cycle.message} It pulls {files[0]}{others} into an existing cycle.")


def in_old_tangle(violation: Violation, old_cause: FileEdge) -> Violation:
    source, target = old_cause
    return _as_hint(violation, f"This only adds to an existing cycle, in which {source} imports {target}.")


def with_old_imports(violation: Violation, sibling: str, count: int) -> Violation:
    target = violation.target
    return _as_hint(violation, f"{target} may belong lower: {count:,} files of {sibling} already import it.")


def as_moved(violation: Violation, origin: FileEdge) -> Violation:
    return _as_hint(violation, f"This is an old import that has moved: {origin[0]} imported {origin[1]}.")


def _as_hint(violation: Violation, cause: str) -> Violation:
    return replace(violation, message=cause, severity="hint", cause=cause)


def _against(edge: SiblingEdge, way_back: Sequence[str], folder: FolderChecker) -> tuple[str, bool]:
    """The message, and whether it is a toss-up which side is at fault."""
    common = fork(*map(folder_of, edge))[0]
    through = _through([sibling.removeprefix(common) or sibling for sibling in way_back[1:-1]])
    count = min(len(folder.behind(step)) for step in pairwise(way_back))
    here, there = named_apart(edge)
    claim = f"{here} is below {there}: {_imports_go(count)} the other way{through}"
    kinds = list(folder.old.get(edge, {}).values())
    if kinds and folder.goes_against_order(edge):
        return f"{claim}, against {len(kinds):,} this way until now{_deferred(kinds)}.", False
    kinds += folder.new.get(edge, {}).values()
    if len(kinds) == 1 or folder.goes_against_order(edge):
        return f"{claim}.", False
    if count >= _CLEAR_ORDER * len(kinds):
        return f"{claim}, against {len(kinds):,} this way{_deferred(kinds)}.", False
    return (
        f"{here} and {there} depend on each other: "
        f"{_imports_go(len(kinds))} this way{_deferred(kinds)}, and {count:,} the other{through}."
    ), True


def _imports_go(imports: int) -> str:
    return "1 import goes" if imports == 1 else f"{imports:,} imports go"


def _deferred(kinds: Sequence[Kind]) -> str:
    if not (deferred := kinds.count(Kind.DEFERRED)):
        return ""
    return " (all deferred)" if deferred == len(kinds) else f" ({deferred:,} deferred)"


def _seems_below(edge: SiblingEdge, folder: FolderChecker) -> str:
    lower, upper = (folder.reference.reach_counts[sibling].above for sibling in edge)
    here, there = named_apart(edge)
    return (
        f"{here} seems to be below {there}: neither used the other until now, "
        f"but {lower:,} nearby files and folders build on the first "
        f"and {f'{upper:,}' if upper else 'none'} on the second."
    )


def _through(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    if len(names) > 1:
        return f", through {', '.join(names[:-1])} and {names[-1]}"
    return f", through {names[0]}" if names else ""


def _chain(file_edge: FileEdge, samples: Sequence[EdgeKinds]) -> tuple[FileEdge, ...]:
    """One edge from each sample, joined end to end and to the edge at fault as far as they can be."""
    source, target = file_edge
    # For each file where a chain can end: how often the best such chain breaks, and its edges.
    best: dict[str, tuple[int, tuple[FileEdge, ...]]] = {target: (0, ())}
    for sample in samples:
        fewest, fallback = min(best.values())
        following: dict[str, tuple[int, tuple[FileEdge, ...]]] = {}
        for step, kind in sample.items():
            breaks, steps = min(best.get(step[0], (fewest + 3, ())), (fewest + 2, fallback))
            option = breaks + (kind != Kind.RUNTIME), (*steps, step)
            following[step[1]] = min(option, following.get(step[1], option))
        best = following
    return min((breaks + 2 * (end != source), steps) for end, (breaks, steps) in best.items())[1]
