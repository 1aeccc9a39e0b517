"""What changed between two states of an architecture. Tests are left out."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.algorithms import components, shortest_path
from archline.graph.feedback_arcs import successors_of
from archline.graph.imports import FileEdge, Kind, Role
from archline.graph.indexed import Graph
from archline.structure.clustering.subsystems.naming import kept_names
from archline.structure.order.policy import can_form_cycle
from archline.structure.similarity import Similarity, compare

# Each search for a cycle may walk the whole tangle.
MOST_CYCLES = 200


class DiffSide(Struct, frozen=True):
    """One of the two states, under the paths of its time."""

    edges: Mapping[FileEdge, Kind]  # Direct edges.
    subsystems: Mapping[str, str]
    layers: Mapping[str, str]
    roles: Mapping[str, Role]


class Dependency(Struct, frozen=True):
    """Of one subsystem on another, with the edges behind it."""

    source: str
    target: str
    imports: tuple[FileEdge, ...]
    type_only: bool
    mutual: bool  # The target depends on the source too.


class Shift(Struct, frozen=True):
    path: str
    before: str
    after: str


class Cycles(Struct, frozen=True):
    """The runtime edges that one side alone has and that lie on a cycle there."""

    edges: int
    # The cycles that tangle files which the other side has apart. Each starts with such an edge.
    chains: tuple[tuple[str, ...], ...]


class Difference(Struct, frozen=True):
    added_files: tuple[str, ...]
    removed_files: tuple[str, ...]
    renamed_files: Mapping[str, str]
    added_subsystems: tuple[str, ...]
    removed_subsystems: tuple[str, ...]
    renamed_subsystems: Mapping[str, str]
    added_imports: int
    removed_imports: int
    new_dependencies: tuple[Dependency, ...]
    removed_dependencies: tuple[Dependency, ...]
    new_cycles: Cycles
    broken_cycles: Cycles
    changed_subsystem: tuple[Shift, ...]
    changed_layer: tuple[Shift, ...]
    similarity: Similarity
    broken_imports: int  # They are still written, but have lost their files.


def difference(
    earlier: DiffSide,
    later: DiffSide,
    renames: Mapping[str, str],
    graph: Graph,
    broken: Collection[FileEdge] = (),
) -> Difference:
    """Files go by their present paths. EdgeSim and MeCl are measured on `graph`.

    `broken` has the earlier edges whose imports now lead nowhere. They remove no dependency and end no cycle.
    """
    unbroken = {pair: kind for pair, kind in earlier.edges.items() if pair not in broken}
    broken_count, earlier = len(earlier.edges) - len(unbroken), replace(earlier, edges=unbroken)
    renames = {
        old: new for old, new in renames.items() if old in earlier.subsystems and new in later.subsystems
    }
    earlier = _renamed(earlier, renames)
    new_names = _new_names(earlier.subsystems, later.subsystems)
    earlier = replace(
        earlier, subsystems={path: new_names.get(name, name) for path, name in earlier.subsystems.items()}
    )
    names_before, names_after = set(earlier.subsystems.values()), set(later.subsystems.values())
    # A file that only the clustering moved has the same imports as ever, so they make no new dependency.
    relocated = set(renames.values())
    subsystems_before = {
        path: name if path in relocated else later.subsystems.get(path, name)
        for path, name in earlier.subsystems.items()
    }
    before, after = (
        _dependencies(earlier.edges, subsystems_before),
        _dependencies(later.edges, later.subsystems),
    )
    return Difference(
        added_files=tuple(sorted(later.subsystems.keys() - earlier.subsystems.keys())),
        removed_files=tuple(sorted(earlier.subsystems.keys() - later.subsystems.keys())),
        renamed_files=dict(sorted(renames.items())),
        added_subsystems=tuple(sorted(names_after - names_before)),
        removed_subsystems=tuple(sorted(names_before - names_after)),
        renamed_subsystems=new_names,
        added_imports=len(later.edges.keys() - earlier.edges.keys()),
        removed_imports=len(earlier.edges.keys() - later.edges.keys()),
        new_dependencies=tuple(after[pair] for pair in sorted(after.keys() - before.keys())),
        removed_dependencies=tuple(before[pair] for pair in sorted(before.keys() - after.keys())),
        new_cycles=_cycles_only_in(later, earlier),
        broken_cycles=_cycles_only_in(earlier, later),
        changed_subsystem=tuple(_shifts(earlier.subsystems, later.subsystems)),
        changed_layer=tuple(_shifts(earlier.layers, later.layers)),
        similarity=compare(earlier.subsystems, later.subsystems, graph).similarity,
        broken_imports=broken_count,
    )


def _renamed(side: DiffSide, renames: Mapping[str, str]) -> DiffSide:
    return DiffSide(
        {(renames.get(a, a), renames.get(b, b)): kind for (a, b), kind in side.edges.items()},
        {renames.get(path, path): name for path, name in side.subsystems.items()},
        {renames.get(path, path): name for path, name in side.layers.items()},
        {renames.get(path, path): role for path, role in side.roles.items()},
    )


def _new_names(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    """A name that has gone lives on in a new one, if the two share most of the files that stayed."""
    stayed = before.keys() & after.keys()
    old_names = kept_names({path: after[path] for path in stayed}, {path: before[path] for path in stayed})
    both = {*before.values()} & {*after.values()}
    return dict(sorted((old, new) for new, old in old_names.items() if both.isdisjoint((old, new))))


def _dependencies(
    edges: Mapping[FileEdge, Kind], subsystems: Mapping[str, str]
) -> dict[tuple[str, str], Dependency]:
    behind: dict[tuple[str, str], list[FileEdge]] = {}
    for source, target in edges:
        if subsystems[source] != subsystems[target]:
            behind.setdefault((subsystems[source], subsystems[target]), []).append((source, target))
    return {
        (source, target): Dependency(
            source,
            target,
            tuple(sorted(imports)),
            type_only=all(edges[pair] == Kind.TYPE for pair in imports),
            mutual=(target, source) in behind,
        )
        for (source, target), imports in behind.items()
    }


def _cycles_only_in(side: DiffSide, other: DiffSide) -> Cycles:
    """As in `check`, harmless cycles do not count, nor do those wholly in generated or vendored code."""
    cyclic, tangle_of = _tangled(side)
    within = successors_of(cyclic)
    own = {tangle_of[path] for path in within if side.roles[path] == Role.SOURCE}
    closing = [pair for pair in cyclic if other.edges.get(pair) != Kind.RUNTIME and tangle_of[pair[0]] in own]
    return Cycles(len(closing), tuple(islice(_entangling(closing, within, other), MOST_CYCLES)))


def _tangled(side: DiffSide) -> tuple[list[FileEdge], dict[str, frozenset[str]]]:
    """The edges that lie on a cycle, and each file's tangle. A file on no cycle is alone in its own."""
    runtime = sorted(
        pair for pair, kind in side.edges.items() if kind == Kind.RUNTIME and can_form_cycle(*pair)
    )
    successors = successors_of(runtime)
    tangles = map(frozenset, components(side.subsystems, lambda path: successors.get(path, ())))
    tangle_of = {path: tangle for tangle in tangles for path in tangle}
    return [(source, target) for source, target in runtime if target in tangle_of[source]], tangle_of


def _entangling(
    closing: Iterable[FileEdge], within: Mapping[str, Collection[str]], other: DiffSide
) -> Iterator[tuple[str, ...]]:
    """The cycles that start a tangle, draw a file of the other side into one, or join two.

    Nearly any import in a large tangle closes some cycle, and so does a file that is added to it.
    """
    tangle_of = _tangled(other)[1]
    # Where a file is drawn in, its own import is likelier to be the cause than the imports of it.
    for source, target in sorted(closing, key=lambda pair: len(tangle_of.get(pair[0], ())) != 1):
        if target in tangle_of.get(source, ()):
            continue
        chain = (source, *(shortest_path(target, source, within.__getitem__) or ()))
        met = {tangle_of[path] for path in chain if path in tangle_of}
        if len(met) != 1 or len(next(iter(met))) == 1:
            yield chain
        joined = frozenset(chain).union(*met)
        tangle_of |= dict.fromkeys(joined, joined)


def _shifts(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[Shift]:
    for path in sorted(before.keys() & after.keys()):
        if before[path] != after[path]:
            yield Shift(path, before[path], after[path])
