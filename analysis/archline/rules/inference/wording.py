"""The message and the chain of an inferred breach."""

from collections.abc import Sequence
from itertools import pairwise

from archline.graph.imports import Kind
from archline.rules.findings import Breach
from archline.rules.inference.folder import Folder
from archline.rules.inference.precedent import Bundle
from archline.structure.feedback import Arc
from archline.structure.siblings import Hop, folder_of, is_folder

UPWARD = "upward-import"
CYCLE = "import-cycle"
_MOST_NAMED = 3


def cycle_breach(path: Sequence[str], known: bool) -> Breach:
    """For the edge from the last file of the path to its first."""
    source, target = path[-1], path[0]
    between = [file.removeprefix(folder_of(source)) for file in path[1:-1]]
    message = f"This import closes a cycle: {target} imports this file{_through(between)}."
    return Breach(CYCLE, source, target, message, tuple(pairwise(path)), known=known)


def upward_breach(hop: Hop, arc: Arc, folder: Folder, known: bool) -> Breach:
    way_back = folder.way_back(arc)
    if not way_back:
        return Breach(UPWARD, *hop, _lopsided(arc, folder), known=known)
    # Between single files, the order is nothing more than the cycle.
    if not any(map(is_folder, way_back)):
        return cycle_breach(way_back, known)
    parent = folder_of(arc[0])
    names = [sibling.removeprefix(parent) for sibling in way_back]
    count = min(len(folder.behind(step)) for step in pairwise(way_back))
    evidence = "1 import goes" if count == 1 else f"{count:,} imports go"
    alike = [*folder.old.get(arc, {}).values(), *folder.new.get(arc, {}).values()]
    is_close = len(alike) > 1 and count < 2 * len(alike)
    claim = f"{arc[0]} and {arc[1]} depend on each other" if is_close else f"{arc[0]} is below {arc[1]}"
    message = f"{claim}: {evidence} the other way{_through(names[1:-1])}{_this_way(alike)}."
    samples = [folder.sample(step, hop[1]) for step in pairwise(way_back)]
    return Breach(UPWARD, *hop, message, _chain(hop, samples), known=known)


def _this_way(kinds: Sequence[Kind]) -> str:
    deferred = kinds.count(Kind.DEFERRED)
    aside = (
        "" if not deferred else " (all deferred)" if deferred == len(kinds) else f" ({deferred:,} deferred)"
    )
    return f", against {len(kinds):,} this way{aside}" if kinds[1:] else ""


def _lopsided(arc: Arc, folder: Folder) -> str:
    lower, upper = (folder.precedent.standings[sibling].above for sibling in arc)
    return (
        f"{arc[0]} seems to be below {arc[1]}: neither used the other until now, "
        f"but {lower:,} siblings build on the first and {f'{upper:,}' if upper else 'none'} on the second."
    )


def _through(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    if len(names) > 1:
        return f", through {', '.join(names[:-1])} and {names[-1]}"
    return f", through {names[0]}" if names else ""


def _chain(hop: Hop, bundles: Sequence[Bundle]) -> tuple[Hop, ...]:
    """One edge from each bundle, joined end to end and to the edge at fault as far as they can be."""
    source, target = hop
    # For each file where a chain can end: how often the best such chain breaks, and its edges.
    best: dict[str, tuple[int, tuple[Hop, ...]]] = {target: (0, ())}
    for bundle in bundles:
        fewest, fallback = min(best.values())
        following: dict[str, tuple[int, tuple[Hop, ...]]] = {}
        for step, kind in bundle.items():
            breaks, steps = min(best.get(step[0], (fewest + 3, ())), (fewest + 2, fallback))
            option = breaks + (kind != Kind.RUNTIME), (*steps, step)
            following[step[1]] = min(option, following.get(step[1], option))
        best = following
    return min((breaks + 2 * (end != source), steps) for end, (breaks, steps) in best.items())[1]
