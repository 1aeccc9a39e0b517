"""The `tree`, `knn` and `svm` methods. A model is trained for each use, and never stored."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log1p
from typing import Any
from zlib import crc32

from archline.errors import ArchlineError
from archline.structure.layers.layering import LAYERS
from archline.structure.layers.learned.examples import Example, Features, check_two_layers

CLASSIFIERS = ("tree", "knn", "svm")

_NEIGHBOURS = 5
# An SVM's training time grows with the square of its examples, and five features need no more than these.
_MOST_EXAMPLES = 4000


def check_enough(method: str, examples: Sequence[Example], source: str) -> None:
    """Two layers must remain to learn from when any one example is held out."""
    tiers = [example.tier for example in examples]
    check_two_layers(tiers, source)
    counts = Counter(tiers)
    found = ", ".join(f"{counts[tier]} {LAYERS[tier]}" for tier in sorted(counts))
    if sum(count >= 2 for count in counts.values()) < 2:
        raise ArchlineError(
            f"too few labels for {method}: it needs 2 files in each of two layers, and has {found}", source
        )
    if method == "knn" and len(examples) <= _NEIGHBOURS:
        raise ArchlineError(
            f"too few labels for knn: it needs {_NEIGHBOURS + 1} files, and has {found}", source
        )


def dealt(examples: Iterable[Example]) -> list[Example]:
    """By tier, and within it in a fixed order that looks random. Every nth one makes a stratified sample."""
    return sorted(examples, key=lambda example: (example.tier, crc32(example.path.encode(errors="replace"))))


def classify(method: str, examples: Sequence[Example], files: Sequence[Features]) -> list[int]:
    """The tier of each file, as learnt from examples of at least two tiers."""
    if not files:
        return []
    examples = _thinned(dealt(examples))
    model = _model(method, len(examples))
    model.fit([_vector(example.features) for example in examples], [example.tier for example in examples])
    return [int(tier) for tier in model.predict(list(map(_vector, files)))]


def _thinned(examples: list[Example]) -> list[Example]:
    stride = -(-len(examples) // _MOST_EXAMPLES)
    # The first of a tier always stays, so that a rare tier is not lost.
    return [e for at, e in enumerate(examples) if at % stride == 0 or e.tier != examples[at - 1].tier]


def _vector(file: Features) -> list[float]:
    # Centralities span orders of magnitude, and a few hubs would swamp every distance.
    return [
        log1p(file.in_degree),
        log1p(file.out_degree),
        file.closeness,
        log1p(file.betweenness),
        log1p(1000 * file.eigenvector),
    ]


def _model(method: str, examples: int) -> Any:
    if method == "tree":
        from sklearn.tree import DecisionTreeClassifier

        leaf = max(examples // 100, 1)
        return DecisionTreeClassifier(
            max_depth=6, min_samples_leaf=leaf, class_weight="balanced", random_state=0
        )

    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    if method == "knn":
        from sklearn.neighbors import KNeighborsClassifier

        # The tree search breaks ties between equal files in the same way on any number of threads.
        neighbours = KNeighborsClassifier(min(_NEIGHBOURS, examples), weights="distance", algorithm="kd_tree")
        return make_pipeline(StandardScaler(), neighbours)

    from sklearn.svm import SVC

    return make_pipeline(StandardScaler(), SVC(class_weight="balanced"))
