"""`archline diff`."""

from argparse import ArgumentParser, Namespace

from archline.api.queries.diff import changes_in
from archline.cli.cluster import add_common
from archline.cli.loading import load, progress_bar
from archline.cli.options import add_input, add_output, emit, emit_json
from archline.errors import ArchlineError
from archline.graph.paths import join
from archline.report.diff import difference_markdown, difference_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("revision", metavar="REV", help="compare with the merge base of this and HEAD")
    add_input(parser, "a folder in a git repository")
    add_common(parser)
    add_output(parser, "markdown")


def run(arguments: Namespace) -> int:
    loaded = load(arguments.input, arguments.revision)
    project = loaded.project
    if project is None:
        raise ArchlineError(f"{arguments.input} is not a folder; `archline compare` compares saved clusters")

    def line_of(source: str, target: str) -> int:
        links = project.codebase.links_between(join(project.scope, source), join(project.scope, target))
        return max(links, key=lambda link: link.site.kind).site.line + 1

    with progress_bar("Comparing"):
        found = changes_in(loaded, arguments.seed)
    if arguments.format == "json":
        emit_json(arguments, found)
    else:
        render = difference_text if arguments.format == "text" else difference_markdown
        emit(arguments, render(found, arguments.revision, line_of, arguments.all))
    return 0
