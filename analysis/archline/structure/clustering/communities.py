"""Divides files that share one folder, by their edges and by the words in their names."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log, sqrt
from random import Random

from archline.structure.clustering.places import singular, words
from archline.structure.clustering.search import numbered

Tie = tuple[int, int, float]
Rows = list[dict[int, float]]

# Plain modularity, at 1, joins parts that people keep apart. A folder has all of this from 40 files on.
RESOLUTION = 2
FIRST_WORD = 3  # `parser_utils` has more in common with `parser` than with `string_utils`.
FEWEST_IN_FAMILY = 5
_NAMESAKES = 4  # A file is tied to this many others for each word, which keeps the ties linear in number.
_NEGLIGIBLE = 1e-9


def find_communities(titles: Sequence[str], edges: Sequence[Tie], seed: int) -> list[int]:
    """A community for each file, by modularity. Names count for as much as the edges bear them out."""
    spelt = [list(dict.fromkeys(map(singular, words(title)))) for title in titles]
    borne_out = sum(not set(spelt[one]).isdisjoint(spelt[other]) for one, other, _ in edges)
    trust = (borne_out + 1) / (len(edges) + 1)
    rows: Rows = [defaultdict(float) for _ in titles]
    for ties, share in (list(_damped(edges)), 1.0), (list(_name_ties(spelt)), trust):
        tied = len({end for tie in ties for end in tie[:2]})
        unit = share * tied / (sum(weight for *_, weight in ties) or 1)
        for one, other, weight in ties:
            rows[one][other] += weight * unit
            rows[other][one] += weight * unit
    return _louvain(rows, Random(seed))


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


def _name_ties(spelt: Sequence[list[str]]) -> Iterator[Tie]:
    """A word says less the more files have it."""
    bearers = defaultdict(list)
    for node in sorted(range(len(spelt)), key=lambda node: spelt[node]):
        for word in spelt[node]:
            bearers[word].append(node)
    for word, nodes in bearers.items():
        reach = min(_NAMESAKES, len(nodes) - 1)
        rarity = log(len(spelt) / len(nodes))
        for position, one in enumerate(nodes if rarity else ()):
            for step in range(1, reach + 1):
                other = nodes[(position + step) % len(nodes)]
                lead = FIRST_WORD if spelt[one][0] == word == spelt[other][0] else 1
                yield one, other, lead * rarity / reach / sqrt(len(spelt[one]) * len(spelt[other]))


def _louvain(rows: Rows, random: Random) -> list[int]:
    """Move files, then whole communities, until nothing gains, and then files once more."""
    volumes = [sum(row.values()) for row in rows]
    resolution = min(RESOLUTION, max(1, len(rows) / 20))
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
