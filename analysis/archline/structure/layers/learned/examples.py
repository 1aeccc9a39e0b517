"""Labelled examples of layers, to learn from or to score against. A tier is an index into `LAYERS`."""

from collections.abc import Iterable, Iterator, Sequence
from posixpath import splitext
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from archline.errors import ArchlineError, did_you_mean
from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import ancestors, normalised
from archline.structure.centrality import Centrality
from archline.structure.layers.layering import LAYERS

LOWER, MIDDLE, UPPER = range(3)
_UNKNOWN_SHOWN = 3


class Features(Struct, frozen=True, gc=False, array_like=True):
    """The five raw centralities by which the paper knows a file."""

    in_degree: float
    out_degree: float
    closeness: float
    betweenness: float
    eigenvector: float


class Label(Struct, frozen=True, gc=False, array_like=True):
    item: str  # A file, a folder or a dotted module name.
    tier: int
    features: Features | None = None  # If it brings its own, the item need not be in this project.


class Training(Struct, frozen=True):
    """What a labels file says."""

    source: str  # The file's name, for messages.
    labels: tuple[Label, ...]
    tiers: dict[str, int] = {}  # What became of the file's own names or ranks, lowest first.


class Example(Struct, frozen=True, gc=False):
    path: str
    tier: int
    features: Features


def features_of(graph: Graph, centrality: Centrality) -> dict[str, Features]:
    """The features of each file that is not a test."""
    columns = (getattr(centrality, name) for name in Features.__struct_fields__)
    rows = zip(graph.nodes, graph.roles, map(Features, *columns), strict=True)
    return {path: features for path, role, features in rows if role != Role.TEST}


def labelled_files(graph: Graph, training: Training) -> dict[str, int]:
    """The tier of each file that a label covers, tests aside. The most specific label wins."""
    tiers = _tiers_by_name(training)
    found = {}
    for path, role in zip(graph.nodes, graph.roles, strict=True):
        tier = next((tiers[name] for name in _names(path) if name in tiers), None)
        if tier is not None and role != Role.TEST:
            found[path] = tier
    if not found:
        reason = unknown_items(graph, training) or "every labelled file is a test, and tests have no layer"
        raise ArchlineError(reason, training.source)
    return found


def unknown_items(graph: Graph, training: Training) -> str | None:
    """A sentence on the labels that name nothing in the graph, if there are any."""
    known = {name for path in graph.nodes for name in _names(path)}
    unknown = [label.item for label in training.labels if _spelt(label.item) not in known]
    if not unknown:
        return None
    shown = ", ".join(repr(item[:100]) for item in unknown[:_UNKNOWN_SHOWN])
    more = f" and {len(unknown) - _UNKNOWN_SHOWN} more" if len(unknown) > _UNKNOWN_SHOWN else ""
    verb = "names" if len(unknown) == 1 else "name"
    folders = {folder for path in graph.nodes for folder in ancestors(path)}
    hint = did_you_mean(unknown[0][:200], [*graph.nodes, *sorted(folders)])
    count = f"{len(unknown)} of {len(training.labels)} labels"
    return f"{count} {verb} no known file or folder: {shown}{more}.{hint}"


def is_upside_down(graph: Graph, training: Training) -> bool:
    """Whether most imports between labelled layers point up, as when they are listed highest first."""
    tier = labelled_files(graph, training)
    steps = [tier[b] - tier[a] for a, b, _, _ in graph.rows() if a in tier and b in tier]
    return sum(step > 0 for step in steps) > sum(step < 0 for step in steps)


def stands_alone(training: Training) -> bool:
    """Whether the labels bring their own centralities, as those of another project must."""
    return all(label.features for label in training.labels)


def seen_from(folder: str, training: Training) -> Training:
    """The labels that bear on a folder, with paths relative to it."""
    if stands_alone(training):
        return training
    tiers = _tiers_by_name(training)
    whole = next((tiers[name] for name in _folder_names([folder, *ancestors(folder)]) if name in tiers), None)
    labels = [] if whole is None else [Label("", whole)]
    for prefix in dict.fromkeys((f"{folder}/", f"{folder.replace('/', '.')}.")):
        labels += (
            Label(name[len(prefix) :], tier) for name, tier in tiers.items() if name.startswith(prefix)
        )
    if not labels:
        raise ArchlineError(f"no label is for a file in {folder}", training.source)
    return replace(training, labels=tuple(labels))


def examples_of(graph: Graph, features: dict[str, Features], training: Training) -> list[Example]:
    if stands_alone(training):
        return [
            Example(label.item, label.tier, label.features) for label in training.labels if label.features
        ]
    return [Example(path, tier, features[path]) for path, tier in labelled_files(graph, training).items()]


def check_two_layers(tiers: Sequence[int], source: str) -> None:
    if len(set(tiers)) < 2:
        found = f"every labelled file is in the {LAYERS[tiers[0]]} layer" if tiers else "no file is labelled"
        raise ArchlineError(f"{found}; label files of at least two layers", source)


def _tiers_by_name(training: Training) -> dict[str, int]:
    tiers: dict[str, int] = {}
    for label in training.labels:
        if tiers.setdefault(_spelt(label.item), label.tier) != label.tier:
            raise ArchlineError(
                f"{label.item[:100]!r} is labelled twice, with different layers", training.source
            )
    return tiers


def _spelt(item: str) -> str:
    item = normalize("NFC", item)
    path = normalised(item.replace("\\", "/"))
    return item if path is None else path


def _names(path: str) -> Iterator[str]:
    """What a label may call the file or a folder above it, most specific first."""
    path = normalize("NFC", path)
    yield _spelt(path)
    yield splitext(path)[0].replace("/", ".")
    yield from _folder_names(ancestors(path))


def _folder_names(folders: Iterable[str]) -> Iterator[str]:
    for folder in folders:
        yield folder
        yield folder.replace("/", ".")
