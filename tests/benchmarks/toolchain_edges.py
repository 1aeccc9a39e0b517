"""Compares a project's edges with those that its language's own tools found.

    python -m tests.benchmarks.toolchain_edges TRUTH PROJECT

TRUTH is a folder with two tables. `files.tsv` has the column `file`: the files that were built.
`edges.tsv` has `source`, `target` and `how`, which is `named` if the source spells a name that the target
declares, and `member` if only type inference finds the edge.
"""

import argparse
import csv
from pathlib import Path

from archline import read_snapshot


def rows(table):
    with table.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path)
    parser.add_argument("project", type=Path)
    options = parser.parse_args()

    built = {row["file"] for row in rows(options.truth / "files.tsv")}
    how = {(row["source"], row["target"]): row["how"] for row in rows(options.truth / "edges.tsv")}
    named = {edge for edge in how if how[edge] == "named"}
    edges = read_snapshot(options.project).graph(definitions=True).edges
    ours = {(edge.source, edge.target) for edge in edges if {edge.source, edge.target} <= built}
    right = ours & how.keys()
    print(f"{len(built)} files, {len(how)} edges, {len(named)} of them named")
    print(f"precision {len(right) / len(ours):.1%}")
    print(f"recall {len(ours & named) / len(named):.1%} of the named, {len(right) / len(how):.1%} of all")


if __name__ == "__main__":
    main()
