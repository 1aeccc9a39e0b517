"""How many of the best known MQ values the search reaches on the standard module dependency graphs."""

import csv
import time
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from statistics import mean

from archline.graph.formats.graphs import load_graph
from archline.structure.clustering.mq.network import mq, network_of
from archline.structure.clustering.mq.search import METHODS, maximise_mq, warm

TOLERANCE = 1e-4


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.mdg and best_known.tsv (name, best_mq, kind)")
    parser.add_argument("--method", choices=METHODS, default=METHODS[0])
    parser.add_argument("--seconds", type=float, help="processor time for each graph")
    parser.add_argument("--sweeps", type=int)
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()

    with (arguments.folder / "best_known.tsv").open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    graphs = [load_graph(arguments.folder / f"{row['name']}.mdg") for row in rows]
    networks = [network_of(graph) for graph in graphs]
    kinds = Counter(row["kind"] for row in rows)
    effort = {"sweeps": arguments.sweeps, "seconds": arguments.seconds, "clock": time.process_time}
    warm(arguments.method)
    for seed in range(arguments.seeds):
        reached, shares, missed, times = Counter(), [], [], []
        for row, graph, network in zip(rows, graphs, networks, strict=True):
            started = time.process_time()
            labels = maximise_mq(network, method=arguments.method, seed=seed, **effort)
            times.append(time.process_time() - started)
            score, known = mq(graph, labels), float(row["best_mq"])
            shares.append(score / known)
            if score > known - TOLERANCE:
                reached[row["kind"]] += 1
            else:
                missed.append(row["name"])
        print(
            f"seed {seed}:",
            ", ".join(f"{kind} {reached[kind]}/{count}" for kind, count in kinds.items()),
            f"| {mean(shares):.3%} of the known values | {sum(times):.1f} s, longest {max(times):.3f} s",
            f"| missed {', '.join(missed)}" if 0 < len(missed) <= 10 else "",
        )


if __name__ == "__main__":
    main()
