"""How many new upward imports the inferred findings catch, and how many good imports they blame."""

import random
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean

from archline import read_snapshot
from archline.graph.codebase import Reference
from archline.graph.imports import Kind, Role
from archline.languages.file_names import is_entry
from tests.benchmarks.datasets import ranked_projects
from tests.benchmarks.layer_methods import linked_ranks
from tests.rules.graphs import DEFAULT_KINDS, checker_of, codebase_of, codes_on_adding, edit, reference_to


def some(items, most):
    return random.Random(1).sample(items, min(most, len(items)))


def injected(codebase, ranks, tries):
    """The shares of upward imports caught, and of the same imports turned round that are called upward."""
    files = [path for path in sorted(ranks) if not is_entry(path)]
    edges = codebase.edges
    pairs = [
        (a, b)
        for a in files
        for b in files
        if ranks[a] < ranks[b] and b not in edges[a] and a not in edges[b]
    ]
    pairs = some(pairs, tries)
    checker = checker_of(codebase, reference_to(codebase))
    caught = mean(bool(codes_on_adding(checker, codebase, pair)) for pair in pairs)
    return caught, mean("upward-import" in codes_on_adding(checker, codebase, pair[::-1]) for pair in pairs)


def retyped(codebase, ranks, tries):
    """The share of the project's own lawful imports that are called upward when taken out and typed again."""
    file_edges = [
        (a, b)
        for a in sorted(ranks)
        for b, edge in codebase.edges[a].items()
        if edge.kind == Kind.RUNTIME and ranks[a] >= ranks.get(b, ranks[a] + 1)
    ]

    def is_blamed(file_edge):
        without = codebase.copy()
        edit(without, {file_edge: None})
        return "upward-import" in codes_on_adding(
            checker_of(without, reference_to(without)), without, file_edge
        )

    return mean(map(is_blamed, some(file_edges, tries)))


def declared(folder, tries):
    print(f"{'':28}{'caught':>8}{'blamed':>8}{'retyped':>8}")
    rows = []
    for name, graph, all_ranks in ranked_projects(folder):
        roles = dict(zip(graph.nodes, map(Role, graph.roles), strict=True))
        codebase = codebase_of({(a, b): Kind(kind) for a, b, _, kind in graph.rows() if a != b}, roles)
        ranks = linked_ranks(graph, all_ranks)
        rows.append((*injected(codebase, ranks, tries), retyped(codebase, ranks, tries // 10)))
        print(f"{name:28}" + "".join(f"{share:8.1%}" for share in rows[-1]), flush=True)
    print(f"{'mean':28}" + "".join(f"{mean(column):8.1%}" for column in zip(*rows, strict=True)))


def released(earlier, later):
    """How many of the imports that a real project gained between two releases earn a finding."""
    before, after = read_snapshot(earlier).state.codebase, read_snapshot(later).state.codebase
    checker = checker_of(after, Reference(before, {}, before.edges))
    gained = sum(
        edge.kind in DEFAULT_KINDS and target not in before.edges.get(source, ())
        for source, targets in after.edges.items()
        if after.roles[source] == Role.SOURCE
        for target, edge in targets.items()
    )
    found = [
        violation
        for path in checker.flagged()
        for violation in checker.violations(path)
        if not violation.known
    ]
    for violation in some(found, 10):
        print(f"  {violation.source} -> {violation.target}\n    {violation.message}")
    print(f"{later.name}: {len(found)} findings on {gained} new imports ({len(found) / gained:.1%})")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="holds NAME/graph.tsv and NAME/files.tsv")
    parser.add_argument("--tries", type=int, default=1000, help="imports to inject in each project")
    parser.add_argument("--releases", type=Path, nargs=2, action="append", default=[], metavar="FOLDER")
    arguments = parser.parse_args()
    if arguments.folder:
        declared(arguments.folder, arguments.tries)
    for earlier, later in arguments.releases:
        released(earlier, later)


if __name__ == "__main__":
    main()
