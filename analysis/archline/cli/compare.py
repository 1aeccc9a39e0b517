"""`archline compare`."""

from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path

from archline.api.comparing import FOLDERS, compare
from archline.cli.loading import load, progress_bar
from archline.cli.options import add_output, emit, emit_json
from archline.report.compare import comparison_text


def configure(parser: ArgumentParser) -> None:
    kinds = "a .rsf, .sil, .json, .csv or .tsv file, a project's folder"
    parser.add_argument("a", metavar="A", help=f"{kinds}, or the word {FOLDERS}")
    parser.add_argument("b", metavar="B", help="the same, as the reference")
    parser.add_argument(
        "--graph", type=Path, metavar="INPUT", help="a folder or a graph file, for EdgeSim and MeCl"
    )
    parser.add_argument("--drop-special", action="store_true", help="leave out omnipresent and library files")
    parser.add_argument(
        "--isomorphic", action="store_true", help="count a file in each cluster that it is tied to equally"
    )
    parser.add_argument("--all", action="store_true", help="cut no list short")
    add_output(parser)


def run(arguments: Namespace) -> int:
    opened = cache(load)
    a, b = (
        opened(Path(name)) if name != FOLDERS and Path(name).is_dir() else name
        for name in (arguments.a, arguments.b)
    )
    graph = opened(arguments.graph) if arguments.graph else None
    with progress_bar("Clustering"):
        found = compare(a, b, graph, drop_special=arguments.drop_special, isomorphic=arguments.isomorphic)
    if arguments.format == "json":
        emit_json(arguments, found)
    else:
        emit(arguments, comparison_text(found, arguments.a, arguments.b, arguments.all))
    return 0
