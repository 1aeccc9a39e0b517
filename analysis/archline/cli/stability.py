"""`archline stability`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from archline.cli.cluster import add_search, warn_of_unused, whole_number
from archline.cli.loading import load_checked, progress_bar
from archline.cli.options import add_input, add_output, emit, emit_json
from archline.graph.indexed import Graph
from archline.report.stability import stability_text
from archline.structure.clustering.mq.search import mq_clusters
from archline.structure.clustering.subsystems.search import find_subsystems
from archline.structure.clustering.subsystems.special import find_special
from archline.structure.stability import study

_PAPERS_METHOD = "hill-climb"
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
    add_search(parser, "mq", _PAPERS_METHOD)
    add_output(parser)


def run(arguments: Namespace) -> int:
    arguments.objective = arguments.objective or "mq"
    warn_of_unused(arguments)
    loaded = load_checked(arguments.input)
    graph, corrections = loaded.followed(), loaded.options().special
    search = (arguments.method or _PAPERS_METHOD) if arguments.objective == "mq" else arguments.objective

    def cluster(among: Graph, seed: int) -> Sequence[str]:
        if arguments.objective == "mq":
            return mq_clusters(among, search, seed)
        return find_subsystems(among, corrections, seed).subsystems

    special = [graph.nodes[node] for node in find_special(graph, corrections)]
    with progress_bar("Clustering and comparing") as progress:
        found = study(
            graph, special, cluster, range(arguments.seed, arguments.seed + arguments.runs), progress
        )
    if arguments.format == "json":
        emit_json(arguments, found)
    else:
        emit(arguments, stability_text(found, search, arguments.all))
    return 0
