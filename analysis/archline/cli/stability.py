"""`archline stability`."""

from argparse import ArgumentParser, Namespace

from archline.api.queries.stability import DEFAULT_METHOD
from archline.cli.cluster import add_search, whole_number
from archline.cli.loading import load, progress_bar
from archline.cli.options import add_input, add_output, emit, emit_json
from archline.report.stability import stability_text

_RUNS = 20
_MOST_RUNS = 1000


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument(
        "--runs",
        type=lambda text: whole_number(text, 2, _MOST_RUNS),
        default=_RUNS,
        metavar="N",
        help=f"how many times to cluster (default: {_RUNS})",
    )
    add_search(parser, "mq", DEFAULT_METHOD)
    add_output(parser)


def run(arguments: Namespace) -> int:
    arguments.objective = arguments.objective or "mq"
    snapshot = load(arguments.input)
    with progress_bar("Clustering and comparing") as progress:
        found = snapshot.stability(
            arguments.objective,
            method=arguments.method,
            runs=arguments.runs,
            seed=arguments.seed,
            progress=progress,
        )
    if arguments.format == "json":
        emit_json(arguments, found)
    else:
        search = (arguments.method or DEFAULT_METHOD) if arguments.objective == "mq" else arguments.objective
        emit(arguments, stability_text(found, search, arguments.all))
    return 0
