"""`archline explain`."""

from argparse import ArgumentParser, Namespace

from archline.api.queries.explain import explain
from archline.api.queries.why import files_named
from archline.cli.loading import add_root, load_around, progress_bar
from archline.cli.options import add_output, emit, emit_json
from archline.errors import ArchlineError
from archline.report.file_summary import explanation_document, explanation_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a path or a module")
    add_root(parser)
    add_output(parser)


def run(arguments: Namespace) -> int:
    loaded, project = load_around(arguments.file, arguments.root)
    path, *others = files_named(project, arguments.file)
    if others:
        raise ArchlineError(
            f"{arguments.file} is a folder: name a file, or try `archline map {arguments.file}`"
        )
    with progress_bar("Analysing") as progress:
        architecture = loaded.architecture(progress=progress)
    node = architecture.node(project.shown(path) or "")
    if node is None:
        raise ArchlineError(f"{path} is outside {project.folder}")
    explanation = explain(architecture, node, len(project.codebase.importers.get(path, ())))
    if arguments.format == "json":
        emit_json(arguments, explanation_document(explanation))
    else:
        emit(arguments, explanation_text(explanation))
    return 0
