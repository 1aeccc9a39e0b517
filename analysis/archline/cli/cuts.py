"""`archline cuts`."""

from argparse import ArgumentParser, Namespace

from archline.cli.loading import load
from archline.cli.options import add_input, add_kinds, add_output, emit, emit_json
from archline.report.cuts import cuts_text


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument(
        "--within",
        metavar="FOLDER",
        help="whose children to untangle (default: the outermost tangled folder)",
    )
    add_kinds(parser, "runtime,deferred")
    parser.add_argument("--no-tests", action="store_true", help="leave out imports in tests, and of tests")
    add_output(parser)


def run(arguments: Namespace) -> int:
    found = load(arguments.input).cuts(arguments.within, kinds=arguments.kinds, tests=not arguments.no_tests)
    if arguments.format == "json":
        emit_json(arguments, found)
    else:
        emit(arguments, cuts_text(found))
    return 0
