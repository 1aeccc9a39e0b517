"""What `archline compare` prints."""

from collections import Counter
from collections.abc import Sequence

from archline.api.results import ComparisonReport
from archline.report.listing import WIDTH, filled, first_rows, section
from archline.report.terminal_text import aligned, counted, printable

_MOST_ROWS = 15
_MOST_LINES = 2
_WIDEST_SUM = 60


def comparison_text(comparison: ComparisonReport, a: str, b: str, in_full: bool) -> str:
    sides = [
        (letter, counted(count, "cluster"), name)
        for letter, count, name in zip("AB", comparison.clusters, (a, b), strict=True)
    ]
    lines = [*aligned(sides, right=[1]), _coverage(comparison), "", *_scores(comparison)]

    most = None if in_full else _MOST_ROWS
    moves = [(move.path, f"from {move.a}", f"to {move.b}") for move in comparison.moved]
    lines += section(f"{counted(len(moves), 'file')} to move", first_rows(moves, most))
    joins = sorted(comparison.joined.items(), key=lambda join: -len(join[1]))
    rows = [(whole, "from " + _summed(pieces, in_full)) for whole, pieces in joins]
    lines += section(counted(sum(len(pieces) - 1 for _, pieces in joins), "join"), first_rows(rows, most))
    for letter, only in (("A", comparison.only_a), ("B", comparison.only_b)):
        names = filled(Counter(only), WIDTH - 2, None if in_full else _MOST_LINES)
        lines += section(f"{counted(len(only), 'file')} only in {letter}", names)
    return "\n".join(lines)


def _coverage(comparison: ComparisonReport) -> str:
    said = [f"Compared on {counted(comparison.common, 'file')}"]
    if dropped := comparison.dropped:
        said.append(f"without {counted(len(dropped), 'special file')}")
    if comparison.isomorphic:
        said.append(
            f"with {counted(len(comparison.isomorphic), 'isomorphic file')} in each of their clusters"
        )
    return printable(", ".join(said) + ".")


def _scores(scores: ComparisonReport) -> list[str]:
    rows = [
        (
            "MoJo",
            f"{scores.mojo:,} ",
            f"moves and joins turn A into B; {scores.mojo_reverse:,} turn B into A",
        ),
        ("MoJo quality", f"{scores.mojo_quality:.1f}%", "the fewer of those, against the number of files"),
        ("MoJoFM", f"{scores.mojofm:.1f}%", "A to B, against the farthest that A could be"),
        ("Precision", f"{scores.precision:.1f}%", "of the pairs together in A are together in B"),
        ("Recall", f"{scores.recall:.1f}%", "of the pairs together in B are together in A"),
    ]
    if scores.edgesim is None:
        return [*aligned(rows, right=[1]), "EdgeSim and MeCl need the dependencies: add --graph INPUT."]
    rows += [
        ("EdgeSim", f"{scores.edgesim:.1f}%", "of the edge weight is inside clusters in both, or in neither"),
        (
            "MeCl",
            f"{scores.mecl:.1f}%",
            f"is not newly cut from A to B; {scores.mecl_reverse:.1f}% from B to A",
        ),
    ]
    return aligned(rows, right=[1])


def _summed(pieces: Sequence[str], in_full: bool) -> str:
    whole = " + ".join(pieces)
    return whole if in_full or len(whole) <= _WIDEST_SUM else f"{pieces[0]} + {len(pieces) - 1:,} more"
