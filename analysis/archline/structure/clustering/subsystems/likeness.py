"""How alike files are: the cosine of their features, weighted by inverse document frequency."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate, chain
from math import log, sqrt
from operator import truediv

from archline.structure.clustering.subsystems.features import Evidence
from archline.structure.kernels import Floats, Ints, floats, ints, run

# A feature is passed over if more than this share of the files have it, as they do keywords and licences.
COMMONEST = 0.6


def likeness(evidence: Iterable[Evidence], files: int, width: int) -> Floats:
    """A row for each file, of its likeness to each of the first `width`. The rows follow one another.

    It is centred, so 0 is what the two files' likeness to all others would suggest.
    """
    holders: list[list[int]] = []
    values = floats(0)
    for kind in evidence:
        for holding, weights in _shared_features(kind):
            holders.append(holding)
            values.extend(weights)
    starts, matrix = ints(accumulate(map(len, holders), initial=0)), floats(files * width)
    steps = sum(len(holding) ** 2 for holding in holders) / 2
    run(_add_products, starts, ints(chain.from_iterable(holders)), values, matrix, width, steps=steps)
    run(_centre, matrix, floats(files), width, steps=2 * len(matrix))
    return matrix


def _shared_features(kind: Evidence) -> Iterator[tuple[list[int], list[float]]]:
    """For each feature that tells, the files that have it, and its value in each file's normalised vector."""
    features = kind.features
    holders: defaultdict[Hashable, list[int]] = defaultdict(list)
    for file, own in enumerate(features):
        for feature in own:
            holders[feature].append(file)
    # Each value is the root of the amount, times the inverse document frequency. These are their squares.
    squares: list[tuple[list[int], list[float]]] = []
    lengths = [0.0] * len(features)
    for feature, holding in holders.items():
        if len(holding) <= COMMONEST * len(features):
            rarity = log(len(features) / len(holding)) ** 2
            values = [features[file][feature] * rarity for file in holding]
            for file, value in zip(holding, values, strict=True):
                lengths[file] += value
            if len(holding) > 1:
                squares.append((holding, values))
    for holding, values in squares:
        shares = map(truediv, values, map(lengths.__getitem__, holding))
        yield holding, [sqrt(kind.weight * share) for share in shares]


def _add_products(starts: Ints, holders: Ints, values: Floats, matrix: Floats, width: int) -> None:
    """Fill the matrix below its diagonal. Each feature's holders are in rising order."""
    for feature in range(len(starts) - 1):
        first = starts[feature]
        for one in range(first + 1, starts[feature + 1]):
            row, value = holders[one] * width, values[one]
            for other in range(first, one):
                column = holders[other]
                if column >= width:
                    break
                matrix[row + column] += value * values[other]


def _centre(matrix: Floats, means: Floats, width: int) -> None:
    """Mirror the matrix in its diagonal, and take away the means of each row and column."""
    for row in range(width):
        for column in range(row):
            matrix[column * width + row] = matrix[row * width + column]
    mean = 0.0
    for row in range(len(means)):
        for column in range(width):
            means[row] += matrix[row * width + column] / width
        if row < width:
            mean += means[row] / width
    for row in range(len(means)):
        for column in range(width):
            if row != column:
                matrix[row * width + column] += mean - means[row] - means[column]
