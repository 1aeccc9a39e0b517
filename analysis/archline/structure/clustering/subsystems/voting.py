"""Places a file by a vote among its neighbours, each of which votes for its own subsystem or group."""

from collections import defaultdict
from collections.abc import Iterable
from math import sqrt

Vote = tuple[str, float]  # The name that is voted for, and the vote's weight.


def vote_weight(edge_weight: float, degree: int) -> float:
    """The vote of a neighbour with so many edges. An edge to a hub says little about where a file belongs."""
    return sqrt(edge_weight / (degree + 1))


def tally(votes: Iterable[Vote]) -> dict[str, float]:
    totals: defaultdict[str, float] = defaultdict(float)
    for name, weight in votes:
        totals[name] += weight
    return totals


def majority(votes: Iterable[Vote]) -> str | None:
    """The name that has over half of the weight, if one has. Rounding does not turn a half into more."""
    totals = tally(votes)
    whole = sum(totals.values())
    return next((name for name, weight in totals.items() if weight > whole / 2 * (1 + 1e-9)), None)


def plurality(votes: Iterable[Vote]) -> str | None:
    """The name with the most weight, and of equals the first in the alphabet."""
    totals = tally(votes)
    return max(sorted(totals), key=totals.__getitem__, default=None)
