"""`archline layers`: assigns the files to layers, and scores the result against labels."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from archline.api.queries.layers import LAYER_METHODS, load_labels
from archline.cli.loading import load
from archline.cli.options import add_input, add_output, emit, emit_json, warn
from archline.report.centrality import sampling_note
from archline.report.graph_files import write_labels
from archline.report.layers import evaluation_text, layers_text


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument(
        "--method", choices=LAYER_METHODS, help="default: the one in the settings, else structure"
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
    labels, truth = load_labels(arguments.labels) or arguments.labels, load_labels(arguments.truth)
    snapshot = load(arguments.input)
    found = snapshot.layers(arguments.method, labels=labels, truth=truth, declared=arguments.format == "json")
    if note := sampling_note(found.sampled):
        warn(note)
    scores = evaluation_text(found.evaluation, found.labels) if found.evaluation else None
    if arguments.format == "json":
        emit_json(arguments, found)
    elif arguments.format == "text":
        emit(arguments, "\n\n".join(filter(None, (layers_text(found), scores))))
    else:
        layers = {file.path: file.layer for file in found.files if file.layer}
        emit(arguments, write_labels(layers, arguments.format, "layer"))
        if scores:
            print(scores, file=sys.stderr)
    return 0
