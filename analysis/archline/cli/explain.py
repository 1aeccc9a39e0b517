"""`archline explain`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from archline.api.results import Explanation
from archline.cli.loading import add_root, load_around, progress_bar
from archline.cli.options import add_output, emit, emit_json
from archline.report.explain import explanation_text, folder_or_declaration_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, a folder, a module, FILE:NAME or a unique NAME")
    add_root(parser)
    add_output(parser)


def run(arguments: Namespace) -> int:
    snapshot = load_around(arguments.file, arguments.root)
    with progress_bar("Analysing") as progress:
        explanation = snapshot.explain(arguments.file, progress, working_folder=Path.cwd())
    if arguments.format == "json":
        emit_json(arguments, explanation)
    elif isinstance(explanation, Explanation):
        emit(arguments, explanation_text(explanation))
    else:
        emit(arguments, folder_or_declaration_text(explanation))
    return 0
