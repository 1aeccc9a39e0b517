"""`archline cluster`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress

from archline.api.queries.cluster import DEFAULT_SWEEPS, METHODS, OBJECTIVES
from archline.cli.loading import load, progress_bar
from archline.cli.options import add_input, add_output, emit, emit_json
from archline.report.cluster import clusters_text
from archline.report.graph_files import LABEL_FORMATS, write_labels

_LONGEST_SEARCH = 86_400
_MOST_SWEEPS = 1_000_000_000


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_search(parser, "subsystems, or mq with --method or --sweeps", METHODS[0])
    effort = parser.add_mutually_exclusive_group()
    effort.add_argument("--seconds", type=_seconds, metavar="S", help="give the MQ search this long")
    effort.add_argument(
        "--sweeps",
        type=lambda text: whole_number(text, 1, _MOST_SWEEPS),
        metavar="N",
        help=f"give it this much work, for a repeatable result (default: {DEFAULT_SWEEPS})",
    )
    add_output(parser, *LABEL_FORMATS)


def add_search(parser: ArgumentParser, objective: str, method: str) -> None:
    parser.add_argument(
        "--objective",
        choices=OBJECTIVES,
        help=f"what a maintainer would draw, or plain MQ over every file (default: {objective})",
    )
    parser.add_argument("--method", choices=METHODS, help=f"the MQ search (default: {method})")
    add_common(parser)


def add_common(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="seeds the search (default: 0)")
    parser.add_argument("--all", action="store_true", help="cut no list short")


def whole_number(text: str, least: int, most: int) -> int:
    if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
        raise ArgumentTypeError(f"expected a whole number from {least:,} to {most:,}, found {text!r}")
    return int(text)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= _LONGEST_SEARCH:
            return float(text)
    raise ArgumentTypeError(f"expected a number above 0 and up to {_LONGEST_SEARCH:,}, found {text!r}")


def run(arguments: Namespace) -> int:
    # Only the MQ search has methods and sweeps, so to name one is to ask for it.
    arguments.objective = arguments.objective or (
        "mq" if arguments.method or arguments.sweeps else "subsystems"
    )
    snapshot = load(arguments.input)
    with progress_bar("Clustering"):
        found = snapshot.cluster(
            arguments.objective,
            method=arguments.method,
            seed=arguments.seed,
            sweeps=arguments.sweeps,
            seconds=arguments.seconds,
        )
    if arguments.format == "json":
        emit_json(arguments, found)
    elif arguments.format == "text":
        emit(arguments, clusters_text(found, arguments.all))
    else:
        emit(arguments, write_labels(found.clusters, arguments.format))
    return 0
