"""The layers of a graph's nodes, whichever method found them."""

from typing import NamedTuple

from msgspec import Struct

LAYERS = ("lower", "middle", "upper")


class DeclaredLayer(NamedTuple):
    """A file's layer in a rule that the settings declare."""

    name: str
    level: int  # From 1, at the bottom.
    levels: int  # How many its rule has.


class Layering(Struct, frozen=True):
    """Each tuple has an entry for every node, which is None for a test.

    Levels are cuts of the heights, and layers are cuts of the levels, so the three never disagree.
    """

    height: tuple[float | None, ...]  # From 0 to 1.
    level: tuple[int | None, ...]  # From 1, at the bottom, to `levels`.
    layer: tuple[str | None, ...]  # One of `LAYERS`.
    levels: int


def third(rank: int, ranks: int) -> int:
    """The index in `LAYERS` of one of several ranks, counted from 0: the third that holds its midpoint."""
    return (6 * rank + 3) // (2 * ranks)
