"""Divides files that share one folder into communities of files that are alike."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
from operator import mul
from random import Random
from typing import NamedTuple
from zlib import crc32

from archline.languages.words import words
from archline.structure.clustering.subsystems.features import evidence_of_graph, evidence_of_text
from archline.structure.clustering.subsystems.likeness import likeness
from archline.structure.clustering.subsystems.louvain import consensus
from archline.structure.clustering.subsystems.neighbours import WeightedEdge

# Two files gain by being together if their likeness is over this many standard deviations.
THRESHOLD = 1.0
# A file in no community joins the one most like it, if their mean likeness is this share of the threshold.
ADOPTION = 0.5
SMALLEST_COMMUNITY = 3  # Files.
MOST_SEARCHED = 1000  # The search takes time by the square of this. Further files join what it has found.
FEWEST_WITH_PREFIX = 5


class Member(NamedTuple):
    """A file of the folder, with any headers that go with it."""

    name: str
    text: str
    size: int  # In files.
    is_special: bool


def find_communities(
    members: Mapping[int, Member], edges: Sequence[WeightedEdge], seed: int
) -> dict[int, int]:
    """A community for each member that fits one. `edges` are the whole project's."""
    nodes = sorted(members, key=lambda node: _search_order(members[node]))
    files = [members[node] for node in nodes]
    width = min(sum(not file.is_special for file in files), MOST_SEARCHED)
    if _is_all_of_a_piece(set(nodes[:width]), edges):
        return {}
    evidence = evidence_of_text([file.name for file in files], [file.text for file in files])
    matrix = likeness(evidence + evidence_of_graph(nodes, edges), len(files), width)
    searched = matrix[: width * width]
    threshold = THRESHOLD * sqrt(sum(map(mul, searched, searched))) / width
    rows_by_label = defaultdict(list)
    for row, label in enumerate(consensus(searched, width, threshold, Random(seed))):
        rows_by_label[label].append(row)
    communities = [
        rows
        for rows in rows_by_label.values()
        if len(rows) > 1 and sum(files[row].size for row in rows) >= SMALLEST_COMMUNITY
    ]
    if len(communities) < 2:
        return {}
    found = {nodes[row]: label for label, rows in enumerate(communities) for row in rows}
    for row, node in enumerate(nodes):
        if node not in found:
            means = [sum(matrix[row * width + other] for other in rows) / len(rows) for rows in communities]
            if max(means) > ADOPTION * threshold:
                found[node] = means.index(max(means))
    return found


def _search_order(member: Member) -> tuple[bool, int]:
    """Special files last. The rest are shuffled, in a way that holds as other files come and go."""
    return member.is_special, crc32(member.name.encode(errors="replace"))


def _is_all_of_a_piece(nodes: set[int], edges: Sequence[WeightedEdge]) -> bool:
    """Whether an import joins at least half of the pairs of these files."""
    joined = {frozenset((one, other)) for one, other, _ in edges if one in nodes and other in nodes}
    return len(joined) >= len(nodes) * (len(nodes) - 1) / 4


def shared_prefixes(names: Mapping[int, str]) -> dict[int, str]:
    """The first word of each name that starts as several others do, but no more than half of them."""
    firsts = {node: found[0] for node, name in names.items() if (found := words(name))}
    counts = Counter(firsts.values())
    return {
        node: word
        for node, word in firsts.items()
        if len(word) > 2 and FEWEST_WITH_PREFIX <= counts[word] <= len(names) / 2
    }
