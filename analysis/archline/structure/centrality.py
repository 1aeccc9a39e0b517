"""The centralities of Thakre and Kiwelekar, as their Figure 1 computes them. Edges are unweighted."""

from array import array
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress
from operator import add
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.imports import Kind, Role
from archline.graph.indexed import Graph, from_rows
from archline.structure.centrality_kernels import (
    Adjacency,
    Degrees,
    PathMeasures,
    Scratch,
    count_edges,
    iterate_eigenvector,
    sample_distances,
    walk_sources,
)
from archline.structure.kernels import floats, ints, run

MEASURES = ("in_degree", "out_degree", "degree", "closeness", "betweenness", "eigenvector")

ALWAYS_EXACT = 2000  # Files.
# In a larger graph, a sample of sources is walked until the edges have been read this many times over.
_SAMPLE_PASSES = 200
# The other sources are walked too if the sample predicts no more passes, or edges read, than these.
_EXACT_PASSES = 800
_EXACT_READS = 100_000_000
_DISTANCES_SAMPLED = 96
_EIGENVECTOR_ROUNDS = 300


class Centrality(Struct, frozen=True):
    """A value of each measure for each node of a graph. A test, or a file set aside, has 0 for all."""

    in_degree: Sequence[int | float]  # Counts, unless they are normalised.
    out_degree: Sequence[int | float]
    degree: Sequence[int | float]
    closeness: Sequence[float]
    betweenness: Sequence[float]
    eigenvector: Sequence[float]
    reach: Sequence[float] = ()  # The number of other nodes that each one reaches.
    size: int = 0  # The number of nodes of the product.
    greatest_degree: int = 0  # The greatest in-degree or out-degree that a node could have.
    sampled: float | None = None  # The share of sources walked, if closeness and betweenness are estimates.

    def of(self, node: int) -> dict[str, float]:
        return {measure: getattr(self, measure)[node] for measure in MEASURES}


_NO_MEASURES = Centrality((), (), (), (), (), ())


def centralities(graph: Graph, markers: Collection[str] = ()) -> Centrality:
    """The raw measures of each file. To be named as a marker adds nothing to a file's eigenvector."""
    return with_path_measures(with_edge_measures(_NO_MEASURES, graph, markers), graph)


def with_edge_measures(earlier: Centrality, graph: Graph, markers: Collection[str]) -> Centrality:
    """With the degrees and the eigenvector of this graph. They take a few passes over its edges."""
    count, is_counted = len(graph.nodes), _is_counted(graph)
    counted, takes_votes = ints(compress(range(count), is_counted)), ints(is_counted)
    for node in graph.numbers(markers):
        takes_votes[node] = 0
    in_degree, out_degree, degree = degrees = Degrees(ints(count), ints(count), ints(count))
    votes, edges = Adjacency(ints(count + 1), ints(len(graph.targets))), len(graph.targets)
    run(
        count_edges,
        graph.sources,
        graph.targets,
        is_counted,
        takes_votes,
        degrees,
        votes,
        steps=edges + count,
    )
    eigenvector, steps = floats(count), 50 * (edges + 4 * count)
    run(iterate_eigenvector, counted, votes, eigenvector, floats(count), _EIGENVECTOR_ROUNDS, steps=steps)
    return replace(
        earlier,
        in_degree=in_degree,
        out_degree=out_degree,
        degree=degree,
        eigenvector=eigenvector,
        size=len(counted),
        greatest_degree=len(counted) - 1,
    )


def with_path_measures(earlier: Centrality, graph: Graph) -> Centrality:
    """With the closeness, betweenness and reach of this graph. They take a search from every node."""
    graph = graph.product_only().without_tests().without_self_loops()
    counted = ints(compress(range(len(graph.nodes)), _is_counted(graph)))
    paths, sampled = _shortest_paths(graph, counted, Adjacency(graph.edge_starts(), graph.targets))
    return replace(earlier, **paths._asdict(), sampled=sampled)


def _is_counted(graph: Graph) -> "array[int]":
    return ints(map(int(Role.TEST).__ne__, graph.product_only().roles))


def normalised(raw: Centrality) -> Centrality:
    """Each measure as a share of the greatest value possible, so that projects can be compared."""

    def over(values: Sequence[float], greatest: int) -> "array[float]":
        return floats(value / max(greatest, 1) for value in values)

    others = raw.size - 1
    # Wasserman and Faust's form: to be close to a single file is not to be central.
    closeness = [value * reach for value, reach in zip(raw.closeness, raw.reach, strict=True)]
    return replace(
        raw,
        in_degree=over(raw.in_degree, raw.greatest_degree),
        out_degree=over(raw.out_degree, raw.greatest_degree),
        degree=over(raw.degree, raw.greatest_degree),
        closeness=over(closeness, others),
        betweenness=over(raw.betweenness, others * (others - 1)),
    )


def group_centralities(graph: Graph, labels: Sequence[str | None]) -> tuple[tuple[str, ...], Centrality]:
    """The sorted groups and their raw measures, given each node's group. Only the product is in any.

    As in the paper's figure, a degree counts the edges between files that cross the group's border.
    """
    roles = graph.product_only().roles
    group = [None if role == Role.TEST else label for label, role in zip(labels, roles, strict=True)]
    pairs = Counter(
        zip(map(group.__getitem__, graph.sources), map(group.__getitem__, graph.targets), strict=True)
    )
    groups = from_rows(
        ((a, b, edges, Kind.RUNTIME) for (a, b), edges in pairs.items() if a and b and a != b),
        filter(None, group),
    )
    in_degree, out_degree = ints(len(groups.nodes)), ints(len(groups.nodes))
    for source, target, edges in zip(groups.sources, groups.targets, groups.weights, strict=True):
        out_degree[source] += int(edges)
        in_degree[target] += int(edges)
    return groups.nodes, replace(
        centralities(groups),
        in_degree=in_degree,
        out_degree=out_degree,
        degree=ints(map(add, in_degree, out_degree)),
        greatest_degree=sum(in_degree),
    )


def _shortest_paths(graph: Graph, counted: "array[int]", out: Adjacency) -> tuple[PathMeasures, float | None]:
    """The measures, and the share of the sources that was walked if they are only estimates."""
    count, edges = len(graph.nodes), len(graph.targets)
    if len(counted) > ALWAYS_EXACT:
        counted = _shuffled(counted, graph.nodes)
    sources = ints([node for node in counted if out.starts[node] < out.starts[node + 1]])
    paths = PathMeasures(floats(count), floats(count), floats(count))
    scratch = Scratch(ints(count), ints(count), floats(count), floats(count), ints(edges), ints(edges))
    # A file of a real project reaches well under half of its edges.
    steps = len(sources) * edges / 2
    done = run(walk_sources, sources, _SAMPLE_PASSES * edges, out, paths, scratch, steps=steps)
    expected = _SAMPLE_PASSES * edges * len(sources) / max(done, 1)
    if len(counted) <= ALWAYS_EXACT or expected <= max(_EXACT_PASSES * edges, _EXACT_READS):
        run(walk_sources, sources[done:], len(sources) * edges, out, paths, scratch, steps=0)
        return paths, None
    betweenness = floats(value * len(sources) / done for value in paths.betweenness)
    estimates = PathMeasures(floats(count), floats(count), betweenness)
    predecessors = graph.predecessors()
    into = Adjacency(predecessors.starts, predecessors.sources)
    work = scratch.queue, scratch.depth, ints(count)
    run(sample_distances, counted, _DISTANCES_SAMPLED, into, *work, estimates, steps=steps)
    for node in sources[:done]:
        estimates.reach[node], estimates.closeness[node] = paths.reach[node], paths.closeness[node]
    return estimates, done / len(sources)


def _shuffled(counted: Sequence[int], names: Sequence[str]) -> "array[int]":
    """Ordered by a hash of the name, so that a new file leaves the rest of a sample as it was."""

    def scrambled(node: int) -> int:
        # Checksums of similar names are related, and the multiplication hides that.
        return crc32(names[node].encode(errors="replace")) * 0x9E3779B1 & 0xFFFFFFFF

    return ints(sorted(counted, key=scrambled))
