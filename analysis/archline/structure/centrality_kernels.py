"""The inner loops of the centralities, written as `kernels.run` requires."""

from typing import NamedTuple

from archline.structure.kernels import Floats, Ints


class Adjacency(NamedTuple):
    """The neighbours of node `n` are `ends[starts[n]:starts[n + 1]]`."""

    starts: Ints
    ends: Ints


class Degrees(NamedTuple):
    inward: Ints
    outward: Ints
    total: Ints


class PathMeasures(NamedTuple):
    """What the shortest paths say of each node."""

    reach: Floats  # The number of other nodes that it reaches.
    closeness: Floats
    betweenness: Floats


class Scratch(NamedTuple):
    """Zeros, one for each node, except that `tails` and `heads` have one for each edge."""

    queue: Ints
    depth: Ints  # The distance plus 1, so that 0 means unseen.
    path_counts: Floats  # The number of shortest paths from the source.
    share: Floats
    # The two ends of each edge that lies on a shortest path.
    tails: Ints
    heads: Ints


def walk_from(source: int, out: Adjacency, paths: PathMeasures, scratch: Scratch) -> int:
    """One round of Brandes's algorithm, which costs only what the source reaches. Gives the edges read."""
    starts, ends = out
    queue, depth, path_counts, share, tails, heads = scratch
    queue[0], depth[source], path_counts[source] = source, 1, 1.0
    seen, done, steps, distances, read = 1, 0, 0, 0, 0
    while done < seen:
        node = queue[done]
        done += 1
        below, paths_here = depth[node] + 1, path_counts[node]
        read += starts[node + 1] - starts[node]
        for edge in range(starts[node], starts[node + 1]):
            target = ends[edge]
            if depth[target] == 0:
                depth[target], path_counts[target], queue[seen] = below, 0.0, target
                seen += 1
                distances += below - 1
            if depth[target] == below:
                path_counts[target] += paths_here
                tails[steps], heads[steps] = node, target
                steps += 1
    for position in range(seen):
        node = queue[position]
        share[node] = 0.0
        path_counts[node] = 1.0 / path_counts[node]
    # Only the edges on shortest paths are read again. `share` is Brandes's dependency per path.
    for step in range(steps - 1, -1, -1):
        share[tails[step]] += share[heads[step]] + path_counts[heads[step]]
    depth[source] = 0
    for position in range(1, seen):
        node = queue[position]
        depth[node] = 0
        if path_counts[node] > 0:  # Else it has more shortest paths than a float can count.
            paths.betweenness[node] += share[node] / path_counts[node]
    paths.reach[source] = seen - 1.0
    paths.closeness[source] = (seen - 1.0) / max(distances, 1)
    return read


def walk_sources(sources: Ints, budget: int, out: Adjacency, paths: PathMeasures, scratch: Scratch) -> int:
    """Walks from each source in turn until `budget` edges are read. Gives the number of sources done."""
    for done in range(len(sources)):
        if budget <= 0:
            return done
        budget -= walk_from(sources[done], out, paths, scratch)
    return len(sources)


def sample_distances(
    shuffled: Ints, wanted: int, into: Adjacency, queue: Ints, depth: Ints, found: Ints, paths: PathMeasures
) -> None:
    """Estimates each node's reach and closeness from the first `wanted` of `shuffled` that it reaches.

    This is Cohen's bottom-k sketch. A backward search can stop at a node with a full sample, as all that
    lead to it have full samples too. So each edge is read at most `wanted` times.
    """
    starts, ends = into
    for rank in range(len(shuffled)):
        target = shuffled[rank]
        if found[target] == wanted:
            continue
        queue[0], depth[target] = target, 1
        seen, done = 1, 0
        while done < seen:
            node = queue[done]
            done += 1
            for edge in range(starts[node], starts[node + 1]):
                source = ends[edge]
                if depth[source] == 0 and found[source] < wanted:
                    depth[source], queue[seen] = depth[node] + 1, source
                    seen += 1
        for position in range(seen):
            node = queue[position]
            found[node] += 1
            # Until the sample is full, these two hold its size and its total distance.
            paths.reach[node] += min(position, 1)
            paths.closeness[node] += depth[node] - 1
            depth[node] = 0
            if found[node] == wanted:
                paths.closeness[node] = paths.reach[node] / paths.closeness[node]
                paths.reach[node] = (wanted - 1.0) * len(shuffled) / max(rank, 1) - 1.0
    for node in shuffled:
        if 0 < found[node] < wanted:
            paths.closeness[node] = paths.reach[node] / max(paths.closeness[node], 1.0)


def count_edges(
    sources: Ints, targets: Ints, is_counted: Ints, takes_votes: Ints, degrees: Degrees, votes: Adjacency
) -> None:
    """Of the edges between two counted nodes. `votes` gets those that lead to a node which takes votes."""
    starts, ends = votes
    kept = 0
    for edge in range(len(sources)):
        source, target = sources[edge], targets[edge]
        if source != target and is_counted[source] and is_counted[target]:
            degrees.outward[source] += 1
            degrees.inward[target] += 1
            if takes_votes[target]:
                ends[kept] = target
                kept += 1
                starts[source + 1] += 1
    for node in range(len(is_counted)):
        starts[node + 1] += starts[node]
        degrees.total[node] = degrees.inward[node] + degrees.outward[node]


def iterate_eigenvector(counted: Ints, out: Adjacency, scores: Floats, fresh: Floats, rounds: int) -> None:
    """Each counted node's next score is the sum of its importers' scores and the mean score."""
    starts, ends = out
    for node in counted:
        scores[node] = 1.0
    for _ in range(rounds):
        total = 0.0
        for node in counted:
            total += scores[node]
        # Keeping a node's own score changes no eigenvector, and stops cycles from oscillating.
        for node in counted:
            fresh[node] = scores[node] + total / len(counted)
        for node in counted:
            for edge in range(starts[node], starts[node + 1]):
                fresh[ends[edge]] += scores[node]
        highest, change = 0.0, 0.0
        for node in counted:
            highest = max(highest, fresh[node])
        for node in counted:
            change = max(change, abs(fresh[node] / highest - scores[node]))
            scores[node] = fresh[node] / highest
        if change < 1e-9:
            return
