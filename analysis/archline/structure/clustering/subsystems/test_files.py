"""Gives a subsystem to a file that no folder holds: a test, or a file in a crowded folder.

A verdict rests on the file's own edges and on what the last full search found, and on nothing else.
So an edit can move only the files at the ends of the edges that it changes.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import sqrt

from archline.graph.paths import ancestors, basename, join, parent
from archline.structure.clustering.subsystems.node_names import title_of, words

NAMESAKE = 4  # How much more an import counts when the test is named after its file or subsystem.
_TEST_MARK = re.compile(r"^test_?|[._-]?(?:[Tt]ests?|spec)$")


def majority(ties: Iterable[tuple[str, float]]) -> str | None:
    """The subsystem that has over half of the weight, if one has."""
    totals = _totals(ties)
    whole = sum(totals.values())
    return next((name for name, weight in totals.items() if weight > whole / 2 * (1 + 1e-9)), None)


def strongest(ties: Iterable[tuple[str, float]]) -> str | None:
    totals = _totals(ties)
    return max(sorted(totals), key=totals.__getitem__, default=None)


def _totals(ties: Iterable[tuple[str, float]]) -> dict[str, float]:
    totals: defaultdict[str, float] = defaultdict(float)
    for name, weight in ties:
        totals[name] += weight
    return totals


def pull(weight: float, degree: int) -> float:
    """How hard a neighbour with so many edges draws a file to its own subsystem."""
    return sqrt(weight / (degree + 1))


def tested(place: str, imports: Iterable[tuple[str, str, float, bool]]) -> str | None:
    """The subsystem that a test is about. An import is a place, its subsystem, its pull and if it is special.

    Every test needs the special files, so these count only if the test is named after them.
    """
    spelt, ties = set(words(place)), []
    for target, subsystem, force, is_special in imports:
        matches = sum(
            spelt.issuperset(words(name) or [""]) for name in (title_of(target), basename(subsystem))
        )
        if not is_special or spelt.issuperset(words(basename(target))):
            ties.append((subsystem, force * NAMESAKE**matches))
    return strongest(ties)


def namesake(place: str, of_place: Mapping[str, str]) -> str | None:
    """The subsystem of the file that a test is named after, in its folder or one above."""
    subject = _TEST_MARK.sub("", basename(place))
    return next(filter(None, (of_place.get(join(folder, subject)) for folder in ancestors(place))), None)


def mirrored(place: str, by_last_step: Mapping[str, str]) -> str | None:
    """The subsystem that one of a test's folders is named after."""
    folders = [folder for folder in reversed(parent(place).split("/")) if not _TEST_MARK.fullmatch(folder)]
    return next(filter(None, map(by_last_step.get, folders)), None)
