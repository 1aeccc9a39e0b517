"""Parts the folders that only group, such as a `core/` that has both the exceptions and the commands."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Set
from itertools import chain
from operator import itemgetter

from archline.graph.feedback_arcs import tiers
from archline.languages.file_names import is_entry
from archline.structure.order.nesting import Nesting
from archline.structure.order.sibling_graph import SiblingEdge, SiblingGraph, is_folder

_LEAST_SPARED = 8  # A child leaves its folder if that spares this many upward imports,
_LEAST_SHARE = 0.4  # and this share of those at which it is one end.
# It must be at this share of its folder's. Where they are spread more thinly, the whole folder is at fault.
_LEAST_BLAME = 0.2

Graphs = dict[str, SiblingGraph]  # By folder.
_Upward = Callable[[str, SiblingGraph], set[SiblingEdge]]  # The upward edges of a folder's graph.
_Ties = tuple[Counter[str], Counter[str]]  # How often a child imports each sibling, and each imports it.


def parted(
    graphs: Graphs, nesting: Nesting, outer: Set[str], whole: Collection[str], upward: _Upward
) -> tuple[Graphs, Nesting]:
    """Lift each child that the imports plainly call out of its folder. Those in `whole` lose none.

    `outer` has the folders with subfolders. Only binding edges count, so the answer is the same with
    companions as without.
    """
    # Only a folder with a subfolder at one end of an edge has anything to part.
    linked = (name for name in outer & graphs.keys() if any(map(is_folder, chain(*graphs[name].binding))))
    for folder in sorted(linked):
        kept_whole = set(whole)
        while spared := _children_to_lift(folder, graphs, nesting, kept_whole, upward):
            parent, cut = nesting.parent(min(spared)), upward(folder, graphs[folder])
            trial = Nesting({**nesting.lifted, **dict.fromkeys(spared, folder)})
            after = trial.regrouped(graphs, spared)
            # To part one folder must not turn a close call between others round, at a greater cost.
            turned = [
                edge for edge in upward(folder, after[folder]) - cut if {parent, *spared}.isdisjoint(edge)
            ]
            if sum(len(after[folder].binding[edge]) for edge in turned) > sum(spared.values()):
                kept_whole.add(parent)
            else:
                graphs, nesting = after, trial
    return graphs, nesting


def _children_to_lift(
    folder: str, graphs: Graphs, nesting: Nesting, whole: Collection[str], upward: _Upward
) -> dict[str, int]:
    """Those of the subfolder that has the most to gain, each with the upward imports that it would spare."""
    binding = graphs[folder].binding
    if sum(map(len, binding.values())) < _LEAST_SPARED:
        return {}
    cut, depth = upward(folder, graphs[folder]), len(nesting.lineage(folder))
    blamed = Counter(
        nesting.lineage(path)[depth + 1]
        for edge in cut
        for file_edge in binding[edge]
        for sibling, path in zip(edge, file_edge, strict=True)
        if is_folder(sibling) and sibling not in whole
    )
    totals: Counter[str] = Counter()
    for child, count in blamed.items():
        totals[nesting.parent(child)] += count
    suspects = [
        child
        for child, count in sorted(blamed.items())
        if count >= max(_LEAST_SPARED, _LEAST_BLAME * totals[nesting.parent(child)]) and not is_entry(child)
    ]
    if not suspects:
        return {}
    tier = tiers(binding.keys() - cut)
    gains: Counter[str] = Counter()
    lifted = {}
    for child, ties in _ties(suspects, folder, graphs, nesting).items():
        spared = blamed[child] - _fewest_upward(ties, tier)
        if spared >= max(_LEAST_SPARED, _LEAST_SHARE * blamed[child]):
            gains[nesting.parent(child)] += spared
            lifted[child] = spared
    return {child: lifted[child] for child in lifted if nesting.parent(child) == gains.most_common(1)[0][0]}


def _ties(children: Collection[str], folder: str, graphs: Graphs, nesting: Nesting) -> dict[str, _Ties]:
    """With the children of `folder`, which include the rest of each child's own folder."""
    ties: dict[str, _Ties] = {child: (Counter(), Counter()) for child in children}
    parents, depth = set(map(nesting.parent, children)), len(nesting.lineage(folder))
    for end in (0, 1):
        for edge, imports in graphs[folder].binding.items():
            for path, count in Counter(map(itemgetter(end), imports)).items() if edge[end] in parents else ():
                if (child := nesting.lineage(path)[depth + 1]) in ties:
                    ties[child][end][edge[1 - end]] += count
        for parent in parents & graphs.keys():
            for edge, imports in graphs[parent].binding.items():
                if edge[end] in ties:
                    ties[edge[end]][end][parent] += len(imports)
    return ties


def _fewest_upward(ties: _Ties, tier: Mapping[str, int]) -> int:
    """Of a child's imports, at its best place between two tiers of siblings that all stay where they are."""
    uses, users = ties
    return min(
        sum(count for sibling, count in uses.items() if tier[sibling] >= place)
        + sum(count for sibling, count in users.items() if tier[sibling] < place)
        for place in {0, *(tier[sibling] + 1 for sibling in uses)}
    )
