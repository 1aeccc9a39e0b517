"""Table 1 of Mitchell and Mancoridis (2001), on the graphs of the same names, as Markdown."""

from argparse import ArgumentParser
from pathlib import Path
from statistics import mean

from archline.graph.formats.graphs import load_graph
from archline.settings.keys import SpecialFiles
from archline.structure.clustering.mq.search import METHODS, mq_clusters
from archline.structure.clustering.subsystems.special import find_special
from archline.structure.stability import MEASURES, study

SYSTEMS = ("compiler", "bison", "incl", "rcs", "boxer", "grappa", "ispell", "cia", "mtunis", "linux")


def cells(means):
    return " | ".join(" ".join(f"{value:.0f}" for value in condition) for condition in means)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.mdg for each system")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--method", choices=METHODS, default="hill-climb")
    arguments = parser.parse_args()

    print("| System | Files | Special | All | All, isomorphic | Without special | Without, isomorphic |")
    print("|---" * 7 + "|")
    table = []
    for name in SYSTEMS:
        graph = load_graph(arguments.folder / f"{name}.mdg")
        special = [graph.nodes[node] for node in find_special(graph, SpecialFiles())]
        found = study(
            graph,
            special,
            lambda among, seed: mq_clusters(among, arguments.method, seed),
            range(arguments.runs),
        )
        table.append([[each.measures[measure].mean for measure in MEASURES] for each in found.conditions])
        print(f"| {name} | {found.files} | {len(special)} | {cells(table[-1])} |", flush=True)
    overall = [map(mean, zip(*condition, strict=True)) for condition in zip(*table, strict=True)]
    print(f"| mean | | | {cells(overall)} |")
    print(f"\nThe spread on {name}, all files (the paper's Table 2):")
    for measure, spread in found.conditions[0].measures.items():
        print(f"{measure}: range {spread.most - spread.least:.0f}, deviation {spread.deviation:.2f}")


if __name__ == "__main__":
    main()
