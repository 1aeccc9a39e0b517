"""Compares the five layer methods. A classifier learns from all projects but the one that it is scored on."""

from argparse import ArgumentParser
from bisect import bisect_left, bisect_right
from pathlib import Path
from statistics import mean
from typing import get_args

from archline.graph.imports import Kind
from archline.settings.keys import LayerInference, LayerMethod
from archline.structure.centrality import centralities
from archline.structure.layers.evaluation import scored_pairs
from archline.structure.layers.layering import LAYERS, third
from archline.structure.layers.learned.examples import Label, Training, features_of
from archline.structure.layers.methods import assign_layers
from tests.benchmarks.datasets import ranked_projects

METHODS = get_args(LayerMethod)


def linked_ranks(graph, ranks):
    """The ranks of the files that are not tests, and that have an edge to be placed by."""
    linked = {end for *ends, _, kind in graph.without_tests().rows() if kind != Kind.TYPE for end in ends}
    return {path: rank for path, rank in ranks.items() if path in linked}


def thirds(ranks):
    distinct = sorted(set(ranks.values()))
    return {path: third(distinct.index(rank), len(distinct)) for path, rank in ranks.items()}


def order_accuracy(height, ranks):
    """The share of pairs of files of different ranks that are in the right order. A tie counts half."""
    right, pairs, below = 0, 0, []
    for rank in sorted(set(ranks.values())):
        heights = [height[path] for path in ranks if ranks[path] == rank]
        right += sum(bisect_left(below, value) + bisect_right(below, value) for value in heights) / 2
        pairs += len(heights) * len(below)
        below = sorted(below + heights)
    return right / pairs


def scores(graph, layering, ranks):
    height = dict(zip(graph.nodes, layering.height, strict=True))
    layer = dict(zip(graph.nodes, layering.layer, strict=True))
    tiers = thirds(ranks)
    answers = {path: LAYERS.index(layer[path]) for path in tiers}
    evaluation = scored_pairs((tiers[path], answers[path]) for path in tiers)
    f1 = mean(found.f1 for found in evaluation.layers.values() if found.files)
    return order_accuracy(height, ranks), order_accuracy(answers, tiers), evaluation.accuracy, f1


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME/graph.tsv and NAME/files.tsv (file, rank)")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    arguments = parser.parse_args()

    projects, labels = {}, {}
    for name, graph, all_ranks in ranked_projects(arguments.folder):
        centrality, ranks = centralities(graph), linked_ranks(graph, all_ranks)
        features = features_of(graph, centrality)
        projects[name] = graph, centrality, ranks
        labels[name] = [Label(f"{name}/{path}", tier, features[path]) for path, tier in thirds(ranks).items()]
    results = {method: [] for method in arguments.methods}
    print(f"{'order accuracy':28}" + "".join(f"{method:>10}" for method in results))
    for name, (graph, centrality, ranks) in projects.items():
        training = Training(
            "the others", tuple(row for other in labels if other != name for row in labels[other])
        )
        for method, rows in results.items():
            layering = assign_layers(graph, centrality, LayerInference(method=method), training)
            rows.append(scores(graph, layering, ranks))
        print(f"{name:28}" + "".join(f"{rows[-1][0]:10.2f}" for rows in results.values()), flush=True)
    print(f"\nmean of {len(projects)} projects")
    for at, title in enumerate(("order accuracy", "order accuracy of thirds", "accuracy", "macro F1")):
        print(f"{title:28}" + "".join(f"{mean(row[at] for row in rows):10.3f}" for rows in results.values()))


if __name__ == "__main__":
    main()
