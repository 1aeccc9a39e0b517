"""`archline why`."""

from argparse import ArgumentParser, Namespace

from archline.api.queries.why import files_named, shortest_chains
from archline.cli.loading import add_root, load_around
from archline.cli.options import add_kinds, add_output, emit, emit_json
from archline.errors import ArchlineError
from archline.report.why import chains_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("start", metavar="A", help="a file, a folder or a module")
    parser.add_argument("end", metavar="B", help="the one that it may reach")
    parser.add_argument(
        "--most", type=int, default=3, metavar="N", help="how many chains to show (default: 3)"
    )
    add_kinds(parser, "runtime,deferred,type")
    add_root(parser)
    add_output(parser)


def run(arguments: Namespace) -> int:
    start, end = arguments.start, arguments.end
    _, project = load_around(start, arguments.root)
    starts, ends = files_named(project, start), files_named(project, end)
    if starts == ends:
        raise ArchlineError(f"{start} and {end} are the same")
    if set(starts) < set(ends):
        ends = sorted(set(ends).difference(starts))
    chains, total = shortest_chains(project.codebase, starts, ends, arguments.kinds, max(arguments.most, 1))
    if arguments.format == "json":
        emit_json(arguments, {"chains": chains, "total": total})
    elif chains:
        emit(arguments, chains_text(start, end, chains, total))
    else:
        _, back = shortest_chains(project.codebase, ends, starts, arguments.kinds, 1)
        emit(arguments, f"{start} does not reach {end}." + f" But {end} reaches {start}." * bool(back))
    return 0
