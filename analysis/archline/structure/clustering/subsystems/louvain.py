"""Divides files that share one folder, by their edges, their neighbours and the words in their names."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from math import log, sqrt
from random import Random

from archline.structure.clustering.mq.search import numbered
from archline.structure.clustering.subsystems.node_names import singular, words

Tie = tuple[int, int, float]
Rows = list[dict[int, float]]

# Plain modularity, at 1, joins parts that people keep apart. A folder has all of this from 40 files on.
RESOLUTION = 2
FEWEST_IN_FAMILY = 5
FAINT = 0.2  # Plain modularity below which a folder is all of a piece.
_STARTS = 4  # The best of several searches depends less on chance than one does.
_NEGLIGIBLE = 1e-9


def find_communities(titles: Mapping[int, str], edges: Sequence[Tie], seed: int) -> dict[int, int]:
    """A community for each of these nodes, by modularity. `edges` are those of the whole project.

    Two plugins seldom import each other, but they use the same files, and the same files use them.
    So neighbours in common count as much as edges do. Names count for as much as the edges bear them out.
    """
    number = {node: place for place, node in enumerate(titles)}
    spelt = [list(dict.fromkeys(map(singular, words(title)))) for title in titles.values()]
    inner = [(number[a], number[b], weight) for a, b, weight in edges if a in number and b in number]
    neighbours: list[dict[tuple[str, int], None]] = [{} for _ in number]
    for source, target, weight in edges:
        for node, neighbour in (source, ("uses", target)), (target, ("serves", source)):
            if weight and node in number:
                neighbours[number[node]][neighbour] = None
    borne_out = sum(not set(spelt[one]).isdisjoint(spelt[other]) for one, other, _ in inner)
    rows: Rows = [defaultdict(float) for _ in number]
    _add(rows, list(_damped(inner)), 1.0, len(number))
    _add(rows, list(_by_traits(neighbours, len(rows))), 1.0, len(number))
    _add(rows, list(_by_traits(spelt, len(rows))), (borne_out + 1) / (len(inner) + 1), len(number))

    random, resolution = Random(seed), min(RESOLUTION, max(1, len(number) / 20))
    found = (_louvain(rows, resolution, random) for _ in range(_STARTS))
    labels = max(found, key=lambda labels: _modularity(rows, labels, resolution))
    is_faint = _modularity(rows, labels, 1) < FAINT
    return {node: 0 if is_faint else labels[place] for node, place in number.items()}


def find_families(titles: Mapping[int, str]) -> dict[int, str]:
    """The files whose names start with the same word as several others do, and as most do not."""
    firsts = {node: spelt[0] for node, title in titles.items() if (spelt := words(title))}
    counts = Counter(firsts.values())
    return {
        node: word
        for node, word in firsts.items()
        if len(word) > 2 and FEWEST_IN_FAMILY <= counts[word] <= len(titles) / 2
    }


def _damped(edges: Sequence[Tie]) -> Iterator[Tie]:
    """An edge says less about two files the more edges they have."""
    strengths: defaultdict[int, float] = defaultdict(float)
    for one, other, weight in edges:
        strengths[one] += sqrt(weight)
        strengths[other] += sqrt(weight)
    for one, other, weight in edges:
        if weight:
            yield one, other, sqrt(weight / strengths[one] / strengths[other])


def _by_traits(traits: Sequence[Collection[Hashable]], first: int) -> Iterator[Tie]:
    """Ties from files to their traits, which are nodes from `first` on. A common trait says less.

    Ties between the files themselves would grow with the square of their number.
    """
    bearers = defaultdict(list)
    for node, row in enumerate(traits):
        for trait in row:
            bearers[trait].append(node)
    for hub, nodes in enumerate((nodes for nodes in bearers.values() if 1 < len(nodes) < len(traits)), first):
        for node in nodes:
            yield node, hub, log(len(traits) / len(nodes)) / len(traits[node])


def _add(rows: Rows, ties: Sequence[Tie], share: float, files: int) -> None:
    """Add one kind of evidence. It weighs its share for each file that it says anything about."""
    ends = {end for tie in ties for end in tie[:2]}
    rows += [defaultdict(float) for _ in range(len(rows), max(ends, default=-1) + 1)]
    unit = share * sum(end < files for end in ends) / (sum(weight for *_, weight in ties) or 1)
    for one, other, weight in ties:
        rows[one][other] += weight * unit
        rows[other][one] += weight * unit


def _modularity(rows: Rows, labels: Sequence[int], resolution: float) -> float:
    outer, volumes = _collapsed(rows, [sum(row.values()) for row in rows], labels)
    whole = sum(volumes) or 1
    crossing = sum(sum(row.values()) for row in outer)
    return 1 - crossing / whole - resolution * sum((volume / whole) ** 2 for volume in volumes)


def _louvain(rows: Rows, resolution: float, random: Random) -> list[int]:
    """Move nodes, then whole communities, until nothing gains, and then nodes once more."""
    volumes = [sum(row.values()) for row in rows]
    labels = list(range(len(rows)))
    level, sizes = rows, volumes
    while True:
        joined = _settled(level, sizes, list(range(len(level))), resolution, random)
        if len(set(joined)) == len(level):
            return _settled(rows, volumes, labels, resolution, random)
        labels = [joined[label] for label in labels]
        level, sizes = _collapsed(level, sizes, joined)


def _settled(
    rows: Rows, volumes: Sequence[float], labels: list[int], resolution: float, random: Random
) -> list[int]:
    totals, whole = [0.0] * len(rows), sum(volumes) / resolution or 1
    for label, volume in zip(labels, volumes, strict=True):
        totals[label] += volume
    queue = random.sample(range(len(rows)), len(rows))
    waiting = set(queue)
    for node in queue:
        waiting.remove(node)
        home, share = labels[node], volumes[node] / whole
        ties = {home: _NEGLIGIBLE}
        for other, weight in rows[node].items():
            ties[labels[other]] = ties.get(labels[other], 0.0) + weight
        totals[home] -= volumes[node]
        _, best = max((tie - share * totals[label], label) for label, tie in ties.items())
        totals[best] += volumes[node]
        if best != home:
            labels[node] = best
            woken = [other for other in rows[node] if labels[other] != best and other not in waiting]
            queue += woken
            waiting.update(woken)
    return numbered(labels)


def _collapsed(rows: Rows, volumes: Sequence[float], labels: Sequence[int]) -> tuple[Rows, list[float]]:
    merged: Rows = [defaultdict(float) for _ in set(labels)]
    totals = [0.0] * len(merged)
    for row, volume, label in zip(rows, volumes, labels, strict=True):
        totals[label] += volume
        for other, weight in row.items():
            if labels[other] != label:
                merged[label][labels[other]] += weight
    return merged, totals
