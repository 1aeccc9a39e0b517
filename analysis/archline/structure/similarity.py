"""How alike two decompositions are, after Mitchell and Mancoridis (2001) and Wen and Tzerpos (2004)."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from math import comb, fsum
from operator import or_

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.imports import Role
from archline.graph.indexed import Graph, from_rows
from archline.structure.clustering.subsystems.special import find_isomorphic
from archline.structure.kernels import ints


class Similarity(Struct, frozen=True):
    """From A to the reference B. The two MoJo distances count operations, and the rest are percentages."""

    mojo: int
    mojo_reverse: int
    mojo_quality: float
    mojofm: float
    precision: float
    recall: float
    # These four need a graph.
    edgesim: float | None
    mecl: float | None
    mecl_reverse: float | None
    mecl_min: float | None


class Decomposition(Struct, frozen=True):
    """A cluster for each node of a graph, with what every comparison asks of it."""

    labels: Sequence[str]
    isomorphic_nodes: Mapping[int, frozenset[str]]  # All the clusters of each isomorphic node.
    inner: frozenset[int]  # The edges inside a cluster.
    shared: frozenset[int]  # Those, and the edges whose ends share a cluster by isomorphism.

    def clusters_of(self, node: int) -> Collection[str]:
        return self.isomorphic_nodes.get(node) or (self.labels[node],)


class EditScript(Struct, frozen=True):
    """The fewest moves and joins that turn A into B. Their number is the MoJo distance."""

    becomes: Mapping[str, str]  # For each cluster of A, one of B. Those that become the same are joined.
    moved: Sequence[int]

    def length(self) -> int:
        return len(self.moved) + len(self.becomes) - len(set(self.becomes.values()))


class Moved(Struct, frozen=True):
    path: str
    a: str
    b: str


class Comparison(Struct, frozen=True):
    similarity: Similarity
    common: int
    clusters: tuple[int, int]  # How many each side has, among the common files.
    only_a: tuple[str, ...]
    only_b: tuple[str, ...]
    moved: tuple[Moved, ...]
    joined: Mapping[str, tuple[str, ...]]  # A cluster of B, and those of A that make it.
    isomorphic: tuple[str, ...]


def compare(
    a: Mapping[str, str], b: Mapping[str, str], graph: Graph | None = None, isomorphic: bool = False
) -> Comparison:
    """Compare on the files that both have, and on the edges between those."""
    common = a.keys() & b.keys()
    subgraph = restricted(graph, common) if graph else from_rows((), common)
    first, second = (
        decompose(subgraph, [side[node] for node in subgraph.nodes], isomorphic) for side in (a, b)
    )
    similarity, script = measure(first, second, subgraph.weights if graph else None)
    parts: dict[str, list[str]] = {}
    for ours, theirs in sorted(script.becomes.items()):
        parts.setdefault(theirs, []).append(ours)
    return Comparison(
        similarity,
        len(common),
        (len(set(first.labels)), len(set(second.labels))),
        only_a=tuple(sorted(a.keys() - common)),
        only_b=tuple(sorted(b.keys() - common)),
        moved=tuple(
            Moved(subgraph.nodes[node], first.labels[node], second.labels[node]) for node in script.moved
        ),
        joined={whole: tuple(pieces) for whole, pieces in sorted(parts.items()) if len(pieces) > 1},
        isomorphic=tuple(
            subgraph.nodes[node] for node in sorted({*first.isomorphic_nodes, *second.isomorphic_nodes})
        ),
    )


def restricted(graph: Graph, files: Collection[str]) -> Graph:
    """Exactly these files, with their roles and the edges between them."""
    subgraph = from_rows((row for row in graph.rows() if row[0] in files and row[1] in files), files)
    roles = dict(zip(graph.nodes, graph.roles, strict=True))
    return replace(subgraph, roles=bytes(roles.get(node, Role.SOURCE) for node in subgraph.nodes))


def decompose(graph: Graph, labels: Sequence[str], isomorphic: bool = False) -> Decomposition:
    found = find_isomorphic(graph, labels) if isomorphic else {}
    isomorphic_nodes = {node: frozenset((labels[node], *clusters)) for node, clusters in found.items()}
    ends = list(enumerate(zip(graph.sources, graph.targets, strict=True)))
    inner = frozenset(edge for edge, (source, target) in ends if labels[source] == labels[target])
    plain = Decomposition(labels, isomorphic_nodes, inner, inner)
    shared = inner.union(
        edge
        for edge, (source, target) in ends
        if (source in isomorphic_nodes and not isomorphic_nodes[source].isdisjoint(plain.clusters_of(target)))
        or (target in isomorphic_nodes and labels[source] in isomorphic_nodes[target])
    )
    return replace(plain, shared=shared)


def measure(
    a: Decomposition, b: Decomposition, weights: Sequence[float] | None
) -> tuple[Similarity, EditScript]:
    """Every measure, and the edit script from A to B. A share of nothing is 100, as nothing disagrees."""
    size = len(a.labels)
    script = edit_script(a, b)
    forward, backward = script.length(), edit_script(b, a).length()
    by_edges: tuple[float | None, ...] = (None,) * 4
    if weights is not None:
        total = fsum(weights)
        # The weight that is inside a cluster on one side, and crosses clusters on the other.
        cut, cut_reverse = (fsum(map(weights.__getitem__, x.inner - y.shared)) for x, y in ((a, b), (b, a)))
        by_edges = tuple(
            _percent_kept(lost, total)
            for lost in (cut + cut_reverse, cut, cut_reverse, max(cut, cut_reverse))
        )
    similarity = Similarity(
        forward,
        backward,
        _percent_kept(min(forward, backward), size),
        _percent_kept(forward, _greatest_distance(b.labels)),
        _pairs_kept(a, b),
        _pairs_kept(b, a),
        *by_edges,
    )
    return similarity, script


def edit_script(a: Decomposition, b: Decomposition) -> EditScript:
    """An isomorphic node need not move if it already counts in the cluster that it should reach."""
    # For each cluster of A, those of B that hold most of its nodes.
    best_matches: dict[str, list[str]] = {}
    most: dict[str, int] = {}
    for (ours, theirs), count in Counter(zip(a.labels, b.labels, strict=True)).most_common():
        if most.setdefault(ours, count) == count:
            best_matches.setdefault(ours, []).append(theirs)
    becomes = _distinct_tags(best_matches)
    moved = [
        node
        for node, (ours, theirs) in enumerate(zip(a.labels, b.labels, strict=True))
        if becomes[ours] != theirs
        and not any(becomes[cluster] in b.clusters_of(node) for cluster in a.clusters_of(node))
    ]
    return EditScript(becomes, moved)


def _distinct_tags(best_matches: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Tag each cluster with one of its best matches, so that as many tags as possible differ.

    Two clusters with one tag cost a join. This is a maximum bipartite matching, and most are plain enough
    to need no search. networkx's search is recursive, and fails on a long chain of overlapping clusters.
    """
    chosen = {cluster: choices[0] for cluster, choices in best_matches.items()}
    taken = {choices[0] for choices in best_matches.values() if len(choices) == 1}
    contested = {
        cluster: free
        for cluster, choices in best_matches.items()
        if (free := [choice for choice in choices if choice not in taken])
    }
    if len({free[0] for free in contested.values()}) == len(contested):
        return chosen | {cluster: free[0] for cluster, free in contested.items()}

    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    numbers: dict[str, int] = {}
    columns = [numbers.setdefault(choice, len(numbers)) for free in contested.values() for choice in free]
    starts = ints(accumulate(map(len, contested.values()), initial=0))
    table = csr_array(([1] * len(columns), ints(columns), starts))
    names = list(numbers)
    matches = zip(contested, maximum_bipartite_matching(table, perm_type="column").tolist(), strict=True)
    return chosen | {cluster: names[column] for cluster, column in matches if column >= 0}


def _greatest_distance(labels: Sequence[Hashable]) -> int:
    """The greatest MoJo distance to this decomposition from any other."""
    staying = 0
    for size in sorted(Counter(labels).values()):
        staying += staying < size
    return len(labels) - staying


def _pairs_kept(a: Decomposition, b: Decomposition) -> float:
    """Of the pairs of nodes in one cluster of A, the percentage that share a cluster of B."""
    pairs = sum(comb(size, 2) for size in Counter(a.labels).values())
    if not b.isomorphic_nodes:
        kept = sum(comb(size, 2) for size in Counter(zip(a.labels, b.labels, strict=True)).values())
        return _percent_kept(pairs - kept, pairs)
    # For each overlap of two clusters, a bit for each member so far, counted within the cluster of A.
    members: dict[tuple[str, str], int] = {}
    seen: Counter[str] = Counter()
    kept = 0
    for node, ours in enumerate(a.labels):
        overlaps = [(ours, theirs) for theirs in b.clusters_of(node)]
        kept += reduce(or_, [members.setdefault(overlap, 0) for overlap in overlaps]).bit_count()
        for overlap in overlaps:
            members[overlap] |= 1 << seen[ours]
        seen[ours] += 1
    return _percent_kept(pairs - kept, pairs)


def _percent_kept(lost: float, total: float) -> float:
    return 100 * (1 - lost / total) if total else 100.0
