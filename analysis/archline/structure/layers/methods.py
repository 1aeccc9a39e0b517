"""The one entry to the five ways of inferring layers."""

from collections.abc import Mapping

from archline.errors import ArchlineError
from archline.graph.imports import kinds_named
from archline.graph.indexed import Graph
from archline.settings.keys import LayerInference, Thresholds
from archline.structure.centrality import Centrality
from archline.structure.layers.layering import LAYERS, Layering
from archline.structure.layers.learned.classifiers import check_enough, classify
from archline.structure.layers.learned.decision_table import limits_for, tier_by_rules
from archline.structure.layers.learned.examples import (
    Example,
    Features,
    Training,
    examples_of,
    features_of,
    labelled_files,
    stands_alone,
)
from archline.structure.layers.nested import structure_layers
from archline.structure.order.policy import Policy
from archline.structure.order.project_order import ProjectOrder

# In place of a labels file, this trains a classifier on the output of the rules.
FROM_RULES = "rules"


def assign_layers(
    graph: Graph, centrality: Centrality, inference: LayerInference, training: Training | None = None
) -> Layering:
    """Raises `ArchlineError` if the method is a classifier, and the labels are not enough to train it."""
    if inference.method == "structure":
        return structure_layers(ProjectOrder.of_graph(graph, Policy(kinds_named(inference.kinds))))
    features = features_of(graph, centrality)
    if inference.method == "rules":
        return _layering(graph, tiers_by_rules(features, inference.thresholds))
    examples = training_examples(graph, features, inference, training)
    tiers = dict(zip(features, classify(inference.method, examples, list(features.values())), strict=True))
    if training and not stands_alone(training):
        # What the user said of a file outweighs a guess.
        tiers |= labelled_files(graph, training)
    return _layering(graph, tiers)


def tiers_by_rules(features: Mapping[str, Features], thresholds: Thresholds) -> dict[str, int]:
    limits = limits_for(features.values(), thresholds)
    return {path: tier_by_rules(file, limits) for path, file in features.items()}


def training_examples(
    graph: Graph, features: dict[str, Features], inference: LayerInference, training: Training | None
) -> list[Example]:
    """What the classifier learns from, checked to be enough."""
    if training is not None:
        examples, source = examples_of(graph, features, training), training.source
    elif inference.labels == FROM_RULES:
        tiers = tiers_by_rules(features, inference.thresholds)
        examples = [Example(path, tier, features[path]) for path, tier in tiers.items()]
        source = "the output of the rules"
    else:
        raise no_labels(inference.method)
    check_enough(inference.method, examples, source)
    return examples


def no_labels(method: str) -> ArchlineError:
    return ArchlineError(f"the method {method} learns from labels: set `labels` to a file, or to `rules`")


def _layering(graph: Graph, tiers: Mapping[str, int]) -> Layering:
    """The paper's methods know no order within a layer."""
    found = [tiers.get(path) for path in graph.nodes]
    return Layering(
        height=tuple(None if tier is None else tier / 2 for tier in found),
        level=tuple(None if tier is None else tier + 1 for tier in found),
        layer=tuple(None if tier is None else LAYERS[tier] for tier in found),
        levels=len(LAYERS),
    )
