"""Divides files that share one folder, by their edges, their neighbours and the words in their names."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from math import log, sqrt
from random import Random

from archline.structure.clustering.subsystems.louvain import WeightedAdjacency, louvain, modularity
from archline.structure.clustering.subsystems.neighbours import WeightedEdge
from archline.structure.clustering.subsystems.node_names import distinct_words, words

# Plain modularity, whose resolution is 1, joins parts that people keep apart.
# So the resolution grows with the folder, and reaches this at 40 files.
RESOLUTION = 2
FEWEST_WITH_PREFIX = 5
LEAST_MODULARITY = 0.2  # A folder whose best division has a lower plain modularity stays whole.
_STARTS = 4  # The best of several searches depends less on chance than one does.


def find_communities(names: Mapping[int, str], edges: Sequence[WeightedEdge], seed: int) -> dict[int, int]:
    """A community for each node in `names`, which has their short names. `edges` are the whole project's."""
    graph = _evidence(names, edges)
    random, resolution = Random(seed), min(RESOLUTION, max(1, len(names) / 20))
    found = (louvain(graph, resolution, random) for _ in range(_STARTS))
    labels = max(found, key=lambda labels: modularity(graph, labels, resolution))
    stays_whole = modularity(graph, labels, 1) < LEAST_MODULARITY
    return {node: 0 if stays_whole else labels[number] for number, node in enumerate(names)}


def shared_prefixes(names: Mapping[int, str]) -> dict[int, str]:
    """The first word of each name that starts as several others do, but no more than half of them."""
    firsts = {node: found[0] for node, name in names.items() if (found := words(name))}
    counts = Counter(firsts.values())
    return {
        node: word
        for node, word in firsts.items()
        if len(word) > 2 and FEWEST_WITH_PREFIX <= counts[word] <= len(names) / 2
    }


def _evidence(names: Mapping[int, str], edges: Sequence[WeightedEdge]) -> WeightedAdjacency:
    """The graph to divide. Its first nodes are the files, and the rest are features that files share.

    Two plugins seldom import each other, but they use the same files, and the same files use them.
    So neighbours in common count as much as edges do. Words in common count for less: by the share of
    the edges that join files with such a word.
    """
    number = {node: position for position, node in enumerate(names)}
    name_words = list(map(distinct_words, names.values()))
    inner = [(number[a], number[b], weight) for a, b, weight in edges if a in number and b in number]
    neighbours: list[dict[tuple[str, int], None]] = [{} for _ in number]
    for source, target, weight in edges:
        for node, neighbour in (source, ("imports", target)), (target, ("imported by", source)):
            if weight and node in number:
                neighbours[number[node]][neighbour] = None
    agreeing = sum(not set(name_words[one]).isdisjoint(name_words[other]) for one, other, _ in inner)
    graph: WeightedAdjacency = [defaultdict(float) for _ in number]
    _add(graph, list(_damped(inner)), 1.0, len(number))
    _add(graph, list(_feature_edges(neighbours, len(graph))), 1.0, len(number))
    _add(graph, list(_feature_edges(name_words, len(graph))), (agreeing + 1) / (len(inner) + 1), len(number))
    return graph


def _damped(edges: Sequence[WeightedEdge]) -> Iterator[WeightedEdge]:
    """An edge says less about two files the more edges they have."""
    strengths: defaultdict[int, float] = defaultdict(float)
    for one, other, weight in edges:
        strengths[one] += sqrt(weight)
        strengths[other] += sqrt(weight)
    for one, other, weight in edges:
        if weight:
            yield one, other, sqrt(weight / strengths[one] / strengths[other])


def _feature_edges(features: Sequence[Collection[Hashable]], first: int) -> Iterator[WeightedEdge]:
    """Edges from files to their features, which are nodes from `first` on. A common feature says less.

    Edges between the files that share a feature would grow with the square of their number.
    """
    files_with = defaultdict(list)
    for file, own in enumerate(features):
        for feature in own:
            files_with[feature].append(file)
    telling = (files for files in files_with.values() if 1 < len(files) < len(features))
    for feature_node, files in enumerate(telling, first):
        for file in files:
            yield file, feature_node, log(len(features) / len(files)) / len(features[file])


def _add(graph: WeightedAdjacency, edges: Sequence[WeightedEdge], share: float, files: int) -> None:
    """Add one kind of evidence, scaled to weigh `share` in all for each file that it touches."""
    ends = {end for edge in edges for end in edge[:2]}
    graph += [defaultdict(float) for _ in range(len(graph), max(ends, default=-1) + 1)]
    unit = share * sum(end < files for end in ends) / (sum(weight for *_, weight in edges) or 1)
    for one, other, weight in edges:
        graph[one][other] += weight * unit
        graph[other][one] += weight * unit
