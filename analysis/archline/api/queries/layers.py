"""Assigns the files to layers by any method, and scores the result against labels."""

import os
import warnings
from pathlib import Path
from typing import cast, get_args

from msgspec.structs import replace

from archline.api.analysis.layer_labels import read_layer_labels, read_training
from archline.api.results import FileLayer, LayerAssignment
from archline.api.state import State
from archline.errors import ArchlineError, ArchlineWarning
from archline.graph.indexed import Graph
from archline.settings.keys import LayerInference, LayerMethod
from archline.structure.centrality import centralities
from archline.structure.layers.evaluation import Evaluation, evaluate
from archline.structure.layers.layering import Layering
from archline.structure.layers.learned.classifiers import CLASSIFIERS
from archline.structure.layers.learned.examples import Training, is_upside_down, stands_alone, unknown_items
from archline.structure.layers.methods import FROM_RULES, assign_layers
from archline.structure.layers.nested import structure_layers

LAYER_METHODS: tuple[str, ...] = get_args(LayerMethod)
# A labels file, the same already read, or the word "rules" for the output of that method.
LayerLabels = str | os.PathLike[str] | Training


def load_labels(labels: LayerLabels | None) -> Training | None:
    """The labels, if they are a file's."""
    if labels is None or isinstance(labels, Training):
        return labels
    return None if labels == FROM_RULES else read_layer_labels(Path(labels))


def layer_assignment(
    state: State,
    method: str | None,
    labels: LayerLabels | None,
    truth: LayerLabels | None,
    with_declared: bool,
) -> LayerAssignment:
    given, expected = load_labels(labels), load_labels(truth)
    labels_name = given.source if given else FROM_RULES if labels else None
    inference = _amended(state.loaded.settings.inference, method, labels_name)
    folder = state.loaded.own.folder  # Where the labels' paths start.
    training = given or read_training(state.loaded.root / folder, inference, state.scope.below(folder).folder)
    layering, evaluation, sampled = _assigned(state, inference, training, expected)
    # Whoever names a method or labels wants to see what is inferred.
    declared = state.options.layers if with_declared and not (method or labels or truth) else {}
    files = []
    for node, path in enumerate(state.graphs.files.nodes):
        layer, level = layering.layer[node], layering.level[node]
        if layer is not None and path in declared:
            layer, level, _ = declared[path]
        files.append(FileLayer(path, layer, level, layering.height[node]))
    aside = frozenset(files[node].path for node in state.graphs.files.set_aside())
    return LayerAssignment(inference.method, files, evaluation, expected or training, sampled, aside)


def _amended(settings: LayerInference, method: str | None, labels: str | None) -> LayerInference:
    if method not in (None, *LAYER_METHODS):
        raise ArchlineError(f"the method {method!r} is none of {', '.join(LAYER_METHODS)}")
    inference = replace(
        settings, method=cast(LayerMethod, method or settings.method), labels=labels or settings.labels
    )
    if inference.method in CLASSIFIERS and not inference.labels:
        raise ArchlineError(f"{inference.method} learns from labels: give --labels FILE, or --labels rules")
    if inference.method not in CLASSIFIERS and labels == FROM_RULES:
        raise ArchlineError("--labels rules trains a classifier: add --method tree, knn or svm")
    return inference


def _assigned(
    state: State, inference: LayerInference, training: Training | None, truth: Training | None
) -> tuple[Layering, Evaluation | None, float | None]:
    """The layers of the files, their scores, and the share of files sampled for the centralities."""
    graphs = state.graphs
    if inference.method == "structure":
        # It needs no centralities, and a large project would load numba for them.
        centrality, layering = None, structure_layers(graphs.order(state.policy))
        evaluation = evaluate(graphs.files, None, layering, inference, training, truth)
    else:
        centrality = centralities(graphs.merged)
        merged = assign_layers(graphs.merged, centrality, inference, training)
        layering = graphs.layering_of_files(merged)
        evaluation = evaluate(graphs.merged, centrality, merged, inference, training, truth)
    for labels in filter(None, (training, truth)):
        if not centrality or not stands_alone(labels):
            _warn_of_doubts(graphs.files, labels)
    return layering, evaluation, centrality.sampled if centrality else None


def _warn_of_doubts(graph: Graph, labels: Training) -> None:
    if unknown := unknown_items(graph, labels):
        warnings.warn(f"{labels.source}: {unknown}", ArchlineWarning, stacklevel=2)
    if labels.tiers and is_upside_down(graph, labels):
        doubt = "most imports between these layers point up; do they go lowest first?"
        warnings.warn(f"{labels.source}: {doubt}", ArchlineWarning, stacklevel=2)
