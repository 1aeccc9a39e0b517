"""Moves single files into a wrong folder, and counts how many `misplaced-file` sends back."""

import random
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean

from msgspec.structs import replace

from archline.graph.imports import Role
from archline.graph.paths import basename, join, parent
from archline.structure.misplaced import is_movable, misplaced_files
from tests.benchmarks.datasets import graphs_in


def trial(graph, moves, nearby=False, seed=0):
    """The shares of moved files that are sent back, and that are sent to another wrong folder."""
    rng, taken = random.Random(seed), set(graph.nodes)
    sources = [node for node, role in enumerate(graph.roles) if role == Role.SOURCE]
    folders = sorted({parent(graph.nodes[node]) for node in sources})
    movable = [node for node in sources if is_movable(graph.nodes[node])]
    outcomes = []
    for node in rng.sample(movable, min(moves, len(movable))):
        origin, name = parent(graph.nodes[node]), basename(graph.nodes[node])
        wrong = [folder for folder in folders if folder != origin and join(folder, name) not in taken]
        if nearby:
            wrong = [f for f in wrong if parent(f) in (origin, parent(origin)) or f == parent(origin)]
        if wrong:
            path = join(rng.choice(wrong), name)
            # The hint does not depend on the order of the nodes, so a move is only a new name.
            moved = replace(graph, nodes=(*graph.nodes[:node], path, *graph.nodes[node + 1 :]))
            advice = [hint.folder for hint in misplaced_files(moved) if hint.path == path]
            outcomes.append((advice == [origin], advice not in ([], [origin])))
    return tuple(map(mean, zip(*outcomes, strict=True))) if outcomes else None


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", nargs="+", type=Path, help="projects, or folders of NAME/graph.tsv or .mdg"
    )
    parser.add_argument("--moves", type=int, default=100, help="for each project")
    parser.add_argument(
        "--nearby", action="store_true", help="move only to a parent, child or sibling folder"
    )
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    print(f"{'project':28}{'files':>7}{'back':>7}{'astray':>8}{'flagged':>9}{'CPU ms':>8}")
    results = []
    for name, graph in (project for folder in arguments.folders for project in graphs_in(folder)):
        started = time.process_time()
        hints = misplaced_files(graph)
        spent = 1000 * (time.process_time() - started)
        sources = graph.roles.count(Role.SOURCE)
        if outcome := trial(graph, arguments.moves, arguments.nearby, arguments.seed):
            results.append((*outcome, len(hints) / sources))
            back, astray, flagged = results[-1]
            print(f"{name:28}{sources:7}{back:7.0%}{astray:8.0%}{flagged:9.1%}{spent:8.0f}", flush=True)
    back, astray, flagged = zip(*results, strict=True)
    print(f"{f'mean of {len(results)}':35}{mean(back):7.1%}{mean(astray):8.1%}{mean(flagged):9.2%}")
    print(f"most flagged {max(flagged):.1%}; over 2% in {sum(share > 0.02 for share in flagged)}")


if __name__ == "__main__":
    main()
