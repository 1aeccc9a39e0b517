"""The CPU time of checking one edit and of finding the layers, on a project and on many copies of it."""

import gc
import random
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median, quantiles

from archline import read_snapshot
from archline.graph.codebase import Codebase
from archline.graph.imports import Kind
from archline.graph.indexed import from_edges
from archline.structure.layers.nested import structure_layers
from archline.structure.order.live_order import LiveOrder
from archline.structure.order.policy import Policy
from tests.rules.graphs import checker_of, edit, reference_to


def timed(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - started)


def multiplied(original, copies):
    codebase = Codebase()
    for prefix in (f"copy{number}/" for number in range(copies)):
        for path, targets in original.edges.items():
            codebase.edges[prefix + path] = {prefix + target: edge for target, edge in targets.items()}
            codebase.roles[prefix + path] = original.roles[path]
    return codebase


def check_edit(checker, change):
    for path in (checker.update(change) | checker.settle()) & change.touched:
        checker.violations(path)


def edits(codebase, branch, rng):
    """The reference lacks `branch` of the project's edges. Each edit adds an import that another file has."""
    file_edges = [(source, target) for source, targets in codebase.edges.items() for target in targets]
    earlier = codebase.copy()
    edit(earlier, dict.fromkeys(rng.sample(file_edges, min(branch, len(file_edges) // 2))))
    checker = checker_of(codebase, reference_to(earlier))
    ready = timed(checker.prepare)
    gc.freeze()
    times = []
    for (source, _), (other, target) in zip(
        rng.choices(file_edges, k=500), rng.choices(file_edges, k=500), strict=True
    ):
        target = source.partition("/")[0] + "/" + rng.choice((other, target)).partition("/")[2]
        if target != source and target not in codebase.edges[source]:
            times += [
                timed(check_edit, checker, edit(codebase, {(source, target): k}))
                for k in (Kind.RUNTIME, None)
            ]
    print(
        f"  {branch:6,} new edges: {ready:6.0f} ms to prepare; an edit takes {median(times):.2f} ms "
        f"(95th percentile {quantiles(times, n=20)[-1]:.2f}, most {max(times):.1f})"
    )


def layers(codebase, rng):
    order = LiveOrder()

    def find_layers(graph):
        structure_layers(order.update(graph, Policy(), {}))

    first = timed(find_layers, from_edges(codebase.edges, codebase.roles))
    files, times = sorted(codebase.edges), []
    for _ in range(3):
        edit(codebase, {tuple(rng.sample(files[: len(files) // 10 + 2], 2)): Kind.RUNTIME})
        times.append(timed(find_layers, from_edges(codebase.edges, codebase.roles)))
    print(f"  layers: {first:.0f} ms at first, and {median(times):.0f} ms after an edit")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    arguments = parser.parse_args()
    original, rng = read_snapshot(arguments.folder).state.codebase, random.Random(1)
    for copies in arguments.copies:
        codebase = multiplied(original, copies)
        print(f"{len(codebase.edges):,} files")
        print(f"  no reference: {timed(checker_of(codebase).flagged):.0f} ms")
        for branch in (0, 5000):
            edits(codebase, branch, rng)
        layers(codebase, rng)


if __name__ == "__main__":
    main()
