"""Scores the subsystems against those that people drew, and again with each system left out of the tuning."""

from argparse import ArgumentParser
from collections import Counter
from itertools import product
from math import comb
from pathlib import Path
from statistics import mean
from unittest.mock import patch
from zlib import crc32

from msgspec.structs import replace

from archline import read_graph
from archline.graph.indexed import from_rows
from archline.graph.paths import basename, parent
from archline.settings.keys import SpecialFiles
from archline.structure.clustering.subsystems import choose_folders as folders
from archline.structure.clustering.subsystems.assign import SubsystemFolders
from archline.structure.clustering.subsystems.full_or_incremental import find_subsystems
from archline.structure.clustering.subsystems.special import Degrees
from archline.structure.similarity import compare

GRID = {"HOLD": (0.4, 0.5, 0.6), "FULL_CORE": (0.025, 0.05, 0.1), "NAME_COST": (0.0, 0.05, 0.15)}


def adjusted_rand(found, truth):
    def pairs(labels):
        return sum(comb(count, 2) for count in Counter(labels).values())

    ours, theirs = pairs(map(found.get, truth)), pairs(truth.values())
    chance = ours * theirs / comb(len(truth), 2)
    both = pairs((found[path], label) for path, label in truth.items())
    return 100 * (both - chance) / ((ours + theirs) / 2 - chance)


def scores(graph, labels, truth):
    found = dict(zip(graph.nodes, labels, strict=True))
    return compare(found, truth).similarity.mojofm, adjusted_rand(found, truth)


def default(graph):
    return find_subsystems(graph, SpecialFiles()).subsystems


def flattened(graph):
    """The subsystems that are found when every file is put in one folder, and none is known as a test."""
    # Files are renumbered, as their order would give the folders away.
    order = sorted(graph.nodes, key=lambda path: (basename(path), crc32(path.encode())))
    numbers = {path: f"{number:09}" for number, path in enumerate(order)}
    rows = ((numbers[a], numbers[b], weight, kind) for a, b, weight, kind in graph.rows())
    flat = replace(from_rows(rows, numbers.values()), nodes=tuple(map(basename, order)))
    found = SubsystemFolders(flat, Degrees(flat), SpecialFiles(), seed=0).of_node
    return [found[int(numbers[path])] for path in graph.nodes]


def left_out(systems):
    """Each system's scores under the constants that suit the others best."""
    trials = []
    for values in product(*GRID.values()):
        with patch.multiple(folders, **dict(zip(GRID, values, strict=True))):
            trials.append(
                {name: scores(graph, default(graph), truth) for name, (graph, truth) in systems.items()}
            )
    return {
        name: max(trials, key=lambda trial: sum(sum(trial[other]) for other in systems if other != name))[
            name
        ]
        for name in systems
    }


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME/graph.mdg and NAME/truth.tsv")
    arguments = parser.parse_args()
    systems = {
        file.parent.name: (
            read_graph(file.with_name("graph.mdg")).state.followed,
            dict(line.split("\t") for line in file.read_text(encoding="utf-8-sig").splitlines()),
        )
        for file in sorted(arguments.folder.glob("*/truth.tsv"))
    }
    methods = {
        "default": default,
        "leaf folders": lambda graph: map(parent, graph.nodes),
        "folders hidden": flattened,
    }
    columns = {
        title: {name: scores(graph, method(graph), truth) for name, (graph, truth) in systems.items()}
        for title, method in methods.items()
    }
    columns["left out"] = left_out(systems)
    print(f"{'MoJoFM / ARI':14}", *(f"{title:>15}" for title in columns))
    for column in columns.values():
        column["mean"] = tuple(map(mean, zip(*column.values(), strict=True)))
    for name in [*systems, "mean"]:
        print(f"{name:14}", *("{:7.1f} /{:6.1f}".format(*column[name]) for column in columns.values()))


if __name__ == "__main__":
    main()
