"""The `rules` method: Algorithms 1 and 2 of Thakre and Kiwelekar, with their decision table."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import asdict

from archline.settings.keys import Thresholds
from archline.structure.layers.learned.examples import LOWER, MIDDLE, UPPER, Features


class Limits(Struct, frozen=True):
    """The thresholds, with every one settled."""

    in_lower: float
    in_upper: float
    out_lower: float
    out_upper: float
    betweenness: float
    closeness: float
    eigenvector: float


def limits_for(files: Collection[Features], chosen: Thresholds) -> Limits:
    """The chosen thresholds, and for the others a quantile over the files that have an edge."""
    linked = [file for file in files if file.in_degree or file.out_degree]

    def quantile(measure: str, share: float) -> float:
        values: list[float] = sorted(getattr(file, measure) for file in linked)
        return values[int(share * (len(values) - 1))] if values else 0

    defaults = {
        "in_lower": quantile("in_degree", 2 / 3),
        # No degree is below 0, and a degree of 0 is always low.
        "in_upper": max(quantile("in_degree", 1 / 3), 1),
        "out_lower": max(quantile("out_degree", 1 / 3), 1),
        "out_upper": quantile("out_degree", 2 / 3),
        "betweenness": quantile("betweenness", 2 / 3),
        "closeness": quantile("closeness", 2 / 3),
        "eigenvector": quantile("eigenvector", 0.9),
    }
    return Limits(**defaults | {name: value for name, value in asdict(chosen).items() if value is not None})


def primary_tiers(file: Features, limits: Limits) -> tuple[int, int]:
    """Algorithm 1: one tier by in-degree and one by out-degree."""
    used, uses = file.in_degree, file.out_degree
    if not used and not uses:
        return LOWER, LOWER
    return (
        LOWER if used > limits.in_lower else UPPER if used < limits.in_upper else MIDDLE,
        UPPER if uses > limits.out_upper else LOWER if uses < limits.out_lower else MIDDLE,
    )


def tier_by_rules(file: Features, limits: Limits) -> int:
    """Algorithm 2: the first row of the table that holds, and whose tier is within the two in conflict."""
    by_in, by_out = primary_tiers(file, limits)
    if by_in == by_out:
        return by_in
    table = (
        (file.in_degree == 0, UPPER),
        (file.out_degree == 0, LOWER),
        (file.eigenvector > limits.eigenvector, LOWER),
        (file.betweenness > limits.betweenness, MIDDLE),
        # When both degrees are high, they cancel.
        (by_in == LOWER and by_out != UPPER, LOWER),
        (by_out == UPPER and by_in != LOWER, UPPER),
        (file.closeness > limits.closeness, UPPER),
    )
    low, high = sorted((by_in, by_out))
    return next((tier for holds, tier in table if holds and low <= tier <= high), MIDDLE)
