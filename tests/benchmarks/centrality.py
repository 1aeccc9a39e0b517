"""Times all of Archline's centralities beside rustworkx's betweenness alone, and at ten times the size."""

import random
import time
from argparse import ArgumentParser
from pathlib import Path

import rustworkx

from archline.graph.indexed import from_rows
from archline.structure.centrality import centralities
from archline.structure.kernels import compiling
from tests.benchmarks.datasets import graphs_in


def timed(title, job, runs):
    """Prints the least wall and processor time of the runs. The latter counts every thread."""
    walls, processor = [], []
    for _ in range(runs):
        started = time.perf_counter(), time.process_time()
        result = job()
        walls.append(time.perf_counter() - started[0])
        processor.append(time.process_time() - started[1])
    print(f"  {title:46}{min(walls):8.3f} s wall{min(processor):8.3f} s CPU", flush=True)
    return result


def tenfold(graph, crossing):
    """Ten copies, in which the given share of the edges lead to another copy."""
    rng = random.Random(0)
    return from_rows(
        (f"{copy}/{source}", f"{rng.randrange(10) if rng.random() < crossing else copy}/{target}", *rest)
        for copy in range(10)
        for source, target, *rest in graph.without_tests().rows()
    )


def compare(graph, runs):
    timed("archline, first call (loads numba)", lambda: centralities(graph), 1)
    ours = timed("archline, all measures", lambda: centralities(graph), runs)
    product = graph.without_tests()
    peer = rustworkx.PyDiGraph()
    peer.add_nodes_from(product.nodes)
    peer.add_edges_from_no_data(
        [(a, b) for a, b in zip(product.sources, product.targets, strict=True) if a != b]
    )
    theirs = timed(
        "rustworkx, betweenness alone", lambda: rustworkx.betweenness_centrality(peer, normalized=False), runs
    )
    gap = max(abs(value - theirs[node]) / max(value, 1) for node, value in enumerate(ours.betweenness))
    print(f"  greatest relative difference in betweenness: {gap:.1e}")
    for title, crossing in (("apart", 0), ("joined", 0.05)):
        large = tenfold(graph, crossing)
        found = timed(f"archline, ten copies {title}", lambda large=large: centralities(large), 2)
        print("    exact" if found.sampled is None else f"    sampled {found.sampled:.1%} of the sources")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", nargs="+", type=Path, help="projects, or folders of NAME/graph.tsv or .mdg"
    )
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    for name, graph in (project for folder in arguments.folders for project in graphs_in(folder)):
        print(f"{name}: {len(graph.nodes):,} files, {len(graph.targets):,} edges")
        with compiling():
            compare(graph, arguments.runs)


if __name__ == "__main__":
    main()
