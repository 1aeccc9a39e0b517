"""Replays random edits of imports, and compares local re-clustering with a fresh search."""

import random
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean, median

from msgspec.structs import replace

from archline.graph.imports import Kind, Role
from archline.graph.indexed import from_rows
from archline.settings.keys import SpecialFiles
from archline.structure.clustering.mq.network import mq
from archline.structure.clustering.subsystems.assign import SubsystemFolders
from archline.structure.clustering.subsystems.full_or_incremental import find_subsystems
from archline.structure.clustering.subsystems.special import Degrees
from archline.structure.similarity import compare
from tests.benchmarks.datasets import graphs_in


def edited(graph, subsystems, rng):
    """One import fewer, or one more. Half of the new ones stay inside a subsystem."""
    rows = list(graph.rows())
    if rng.random() < 0.5:
        del rows[rng.randrange(len(rows))]
    else:
        source = rng.choice(graph.sources)
        targets = [node for node, role in enumerate(graph.roles) if role != Role.TEST and node != source]
        near = [node for node in targets if subsystems[node] == subsystems[source]]
        target = rng.choice(near if near and rng.random() < 0.5 else targets)
        rows.append((graph.nodes[source], graph.nodes[target], 1, Kind.RUNTIME))
    return replace(from_rows(rows, graph.nodes), roles=graph.roles)


def timed(graph, previous=None):
    started = time.process_time()
    found = find_subsystems(graph, SpecialFiles(), previous=previous)
    return found, time.process_time() - started


def differing(ours, theirs):
    return sum(map(str.__ne__, ours, theirs))


def distance(ours, theirs):
    """In MoJo's moves and joins, which no change of name affects."""
    a, b = (dict(zip(found.graph.nodes, found.subsystems, strict=True)) for found in (ours, theirs))
    return compare(a, b).similarity.mojo


def cut_worth(found):
    """The objective of the subsystems: the gains of the folders that are opened, on the present graph."""
    degrees = Degrees(found.graph)
    tree = SubsystemFolders(found.graph, degrees, SpecialFiles(), seed=0).tree
    return sum(map(tree.gain, sorted(found.full_search.opened)))


def group_mq(found, special):
    """The objective of the groups: MQ over the edges that are searched."""
    graph = found.graph.without_tests()
    inside = graph.keeping(
        [
            found.subsystems[a] == found.subsystems[b] and a not in special and b not in special
            for a, b in zip(graph.sources, graph.targets, strict=True)
        ]
    )
    return mq(inside, found.groups)


def replay(graph, edits, seed):
    rng, (found, _) = random.Random(seed), timed(graph)
    first = found
    times, moves, regroupings, restored = [], [], [], 0
    for _ in range(edits):
        after, spent = timed(edited(found.graph, found.subsystems, rng), found)
        undone, _ = timed(found.graph, after)
        times.append(spent)
        moves.append(differing(found.subsystems, after.subsystems))
        regroupings.append(differing(found.groups, after.groups))
        restored += (undone.subsystems, undone.groups) == (found.subsystems, found.groups)
        found = after
    runs = [timed(found.graph) for _ in range(3)]
    fresh, full = runs[0][0], median(spent for _, spent in runs)
    local, ours, theirs = mean(times), group_mq(found, fresh.special), group_mq(fresh, fresh.special)
    print(f"  full {1000 * full:.0f} ms CPU; local {1000 * local:.2f} ms, 1/{full / local:.0f} of it")
    print(f"  most files that an edit gave another subsystem {max(moves)}, another group {max(regroupings)}")
    print(f"  edits whose undoing restored everything {restored} of {edits}")
    print(f"  MoJo from a fresh run {distance(found, fresh)}, from the start {distance(found, first)}")
    print(f"  worth of the cut {cut_worth(found):.1f}, fresh {cut_worth(fresh):.1f}")
    print(f"  MQ of the groups {ours:.1f}, fresh {theirs:.1f}: {100 * (ours / theirs - 1):+.2f}%")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", nargs="+", type=Path, help="projects, or folders of NAME/graph.tsv or .mdg"
    )
    parser.add_argument("--edits", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name, graph in (project for folder in arguments.folders for project in graphs_in(folder)):
        print(f"{name}: {len(graph.nodes)} files, {len(graph.sources)} edges")
        replay(graph, arguments.edits, arguments.seed)


if __name__ == "__main__":
    main()
