"""`archline layers`: assigns the files to layers, and scores the result against labels."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from archline.api.analysis.graphs import AnalysisGraphs
from archline.api.analysis.layer_labels import read_layer_labels, read_training
from archline.api.snapshot import Input
from archline.cli.loading import load
from archline.cli.options import add_input, add_output, emit, emit_json, warn
from archline.errors import ArchlineError
from archline.graph.formats.labels import write_labels
from archline.graph.indexed import Graph
from archline.report.centrality import sampling_note
from archline.report.layers import evaluation_text, layers_json, layers_text
from archline.settings.model import LayerInference, LayerMethod
from archline.structure.centrality import centralities
from archline.structure.layers.evaluation import Evaluation, evaluate
from archline.structure.layers.layering import Layering
from archline.structure.layers.learned.classifiers import CLASSIFIERS
from archline.structure.layers.learned.examples import Training, is_upside_down, stands_alone, unknown_items
from archline.structure.layers.methods import FROM_RULES, assign_layers
from archline.structure.layers.nested import structure_layers


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument(
        "--method", choices=get_args(LayerMethod), help="default: the one in the settings, else structure"
    )
    parser.add_argument(
        "--labels",
        metavar="FILE",
        help="layers of files or folders, to score against; tree, knn and svm also learn from them, "
        "or from the output of the rules if FILE is `rules`",
    )
    parser.add_argument("--truth", type=Path, metavar="FILE", help="score against these labels instead")
    add_output(parser, "csv", "tsv")


def run(arguments: Namespace) -> int:
    # A fault in these files should not have to wait for a large project to be read.
    given = None if arguments.labels in (None, FROM_RULES) else read_layer_labels(Path(arguments.labels))
    truth = read_layer_labels(arguments.truth) if arguments.truth else None
    loaded = load(arguments.input)
    inference = _inference(arguments, loaded)
    training = given or read_training(loaded.root, inference, loaded.project.scope if loaded.project else "")
    graphs = loaded.graphs()
    layering, evaluation = _assigned(graphs, inference, training, truth)

    graph = graphs.files
    scores = evaluation_text(evaluation, truth or training) if evaluation else None
    if arguments.format == "json":
        # Whoever names a method or labels wants to see what is inferred.
        declared = {} if arguments.method or arguments.labels or truth else loaded.options().layers
        emit_json(arguments, layers_json(graph, layering, declared, inference.method, evaluation))
    elif arguments.format == "text":
        emit(arguments, "\n\n".join(filter(None, (layers_text(graph, layering, inference.method), scores))))
    else:
        layers = {path: layer for path, layer in zip(graph.nodes, layering.layer, strict=True) if layer}
        emit(arguments, write_labels(layers, arguments.format, "layer"))
        if scores:
            print(scores, file=sys.stderr)
    return 0


def _assigned(
    graphs: AnalysisGraphs, inference: LayerInference, training: Training | None, truth: Training | None
) -> tuple[Layering, Evaluation | None]:
    graph = graphs.graph
    # The default method needs no centralities, and a large project would load numba for them.
    centrality = None if inference.method == "structure" else centralities(graph)
    layering = (
        assign_layers(graph, centrality, inference, training)
        if centrality
        else structure_layers(graphs.direct)
    )
    evaluation = evaluate(graph, centrality, layering, inference, training, truth)
    for labels in filter(None, (training, truth)):
        if not centrality or not stands_alone(labels):
            _warn_of_doubts(graphs.files, labels)
    if centrality and (note := sampling_note(centrality)):
        warn(note)
    return graphs.layering(layering), evaluation


def _inference(arguments: Namespace, loaded: Input) -> LayerInference:
    """The settings, as the options amend them."""
    settings = loaded.settings.inference
    inference = replace(
        settings, method=arguments.method or settings.method, labels=arguments.labels or settings.labels
    )
    if inference.method in CLASSIFIERS and not inference.labels:
        raise ArchlineError(f"{inference.method} learns from labels: give --labels FILE, or --labels rules")
    if inference.method not in CLASSIFIERS and arguments.labels == FROM_RULES:
        raise ArchlineError("--labels rules trains a classifier: add --method tree, knn or svm")
    return inference


def _warn_of_doubts(graph: Graph, labels: Training) -> None:
    if unknown := unknown_items(graph, labels):
        warn(f"{labels.source}: {unknown}")
    if labels.tiers and is_upside_down(graph, labels):
        warn(f"{labels.source}: most imports between these layers point up; do they go lowest first?")
