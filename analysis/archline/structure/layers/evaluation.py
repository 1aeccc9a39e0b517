"""How well a method agrees with labels. No classifier is scored on a file that it was trained on."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from archline.graph.indexed import Graph
from archline.settings.keys import LayerInference
from archline.structure.centrality import Centrality
from archline.structure.layers.layering import LAYERS, Layering
from archline.structure.layers.learned.classifiers import CLASSIFIERS, classify, dealt
from archline.structure.layers.learned.decision_table import limits_for, tier_by_rules
from archline.structure.layers.learned.examples import (
    Example,
    Training,
    check_two_layers,
    examples_of,
    features_of,
    labelled_files,
    stands_alone,
)
from archline.structure.layers.methods import training_examples

_FOLDS = 5


class Scores(Struct, frozen=True):
    """Of one layer. A share of nothing is 0."""

    precision: float
    recall: float
    f1: float
    files: int  # The number with this label.


class Evaluation(Struct, frozen=True):
    confusion: tuple[tuple[int, ...], ...]  # A row for each label, and a column for each answer.
    accuracy: float
    layers: dict[str, Scores]
    folds: int | None = None  # Of the cross-validation, if one was needed.


def evaluate(
    graph: Graph,
    centrality: Centrality | None,
    layering: Layering,
    inference: LayerInference,
    training: Training | None,
    truth: Training | None = None,
) -> Evaluation | None:
    """Score the method that gave `layering` against `truth`, or else against the labels it was given.

    `structure` alone needs no centralities.
    """
    features = features_of(graph, centrality) if centrality else {}
    reference = truth or training
    if inference.method in CLASSIFIERS:
        examples = training_examples(graph, features, inference, training)
        if truth is None:
            return _held_out(inference.method, examples, examples)
        scored = examples_of(graph, features, truth)
        check_two_layers([example.tier for example in scored], truth.source)
        return _held_out(inference.method, examples, scored)
    if reference is None:
        return None
    if inference.method == "rules" and stands_alone(reference):
        rows = examples_of(graph, features, reference)
        limits = limits_for([row.features for row in rows], inference.thresholds)
        pairs = [(row.tier, tier_by_rules(row.features, limits)) for row in rows]
    else:
        layer = dict(zip(graph.nodes, layering.layer, strict=True))
        pairs = [(tier, LAYERS.index(layer[path])) for path, tier in labelled_files(graph, reference).items()]
    check_two_layers([tier for tier, _ in pairs], reference.source)
    return scored_pairs(pairs)


def scored_pairs(pairs: Iterable[tuple[int, int]], folds: int | None = None) -> Evaluation:
    """The scores of pairs of a label's tier and the answer's."""
    confusion = [[0] * len(LAYERS) for _ in LAYERS]
    for label, answer in pairs:
        confusion[label][answer] += 1
    layers = {}
    for tier, name in enumerate(LAYERS):
        right, labelled = confusion[tier][tier], sum(confusion[tier])
        answered = sum(row[tier] for row in confusion)
        f1 = 2 * right / max(labelled + answered, 1)
        layers[name] = Scores(right / max(answered, 1), right / max(labelled, 1), f1, labelled)
    accuracy = sum(row[tier] for tier, row in enumerate(confusion)) / max(sum(map(sum, confusion)), 1)
    return Evaluation(tuple(map(tuple, confusion)), accuracy, layers, folds)


def _held_out(method: str, examples: Sequence[Example], scored: Sequence[Example]) -> Evaluation:
    """Files that are both learnt and scored are dealt into folds, and each fold is left out in turn."""
    scored_paths = {example.path for example in scored}
    shared = list(dict.fromkeys(e.path for e in dealt(examples) if e.path in scored_paths))
    folds = min(_FOLDS, len(shared))
    fold_of = {path: at % folds for at, path in enumerate(shared)}
    pairs: list[tuple[int, int]] = []
    for fold in range(max(folds, 1)):
        learnt = [example for example in examples if fold_of.get(example.path) != fold]
        check_two_layers([example.tier for example in learnt], "the labels, with repeated files left out")
        asked = [example for example in scored if fold_of.get(example.path, 0) == fold]
        answers = classify(method, learnt, [example.features for example in asked])
        pairs += zip((example.tier for example in asked), answers, strict=True)
    return scored_pairs(pairs, folds or None)
