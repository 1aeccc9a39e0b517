"""`archline why`."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from archline.cli.loading import add_root, load_around
from archline.cli.options import add_kinds, add_output, emit, emit_json
from archline.report.terminal_text import printable
from archline.report.why import chains_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("start", metavar="A", help="a file, a folder, a module, FILE:NAME or a unique NAME")
    parser.add_argument("end", metavar="B", help="the one that it may reach")
    parser.add_argument(
        "--most", type=int, default=3, metavar="N", help="how many chains to show (default: 3)"
    )
    add_kinds(parser, "runtime,deferred,type")
    add_root(parser)
    add_output(parser)


def run(arguments: Namespace) -> int:
    start, end = arguments.start, arguments.end
    snapshot = load_around(start, arguments.root)
    why = partial(snapshot.why, kinds=arguments.kinds, working_folder=Path.cwd())
    found = why(start, end, most=arguments.most)
    if arguments.format == "json":
        emit_json(arguments, found)
    elif found.chains:
        emit(arguments, chains_text(start, end, found))
    else:
        back = why(end, start, most=1)
        said = f"{start} does not reach {end}." + f" But {end} reaches {start}." * bool(back.total)
        emit(arguments, printable(said))
    return 0
