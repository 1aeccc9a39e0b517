"""Imports as they are written, and the edges that they make."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cache
from typing import Any

from msgspec import Struct


class Kind(IntEnum):
    """When a dependency is needed. The greater kind is the stronger."""

    # In a part of a file that is compiled only for tests. It shapes nothing, and is never blamed.
    TEST = 0
    TYPE = 1
    DEFERRED = 2
    RUNTIME = 3

    @property
    def label(self) -> str:
        """Like an import in a test file, one for tests is shown as `runtime`."""
        return (self or Kind.RUNTIME).name.lower()


def kinds_named(labels: Iterable[str]) -> frozenset[Kind]:
    return frozenset(Kind[label.upper()] for label in labels)


class Role(IntEnum):
    """What a file is to its project. Only sources get inferred findings, and tests affect no structure."""

    SOURCE = 0
    TEST = 1
    GENERATED = 2
    VENDORED = 3
    AUXILIARY = 4  # It builds, shows or describes the product, as examples, scripts and migrations do.


PRODUCT = frozenset({Role.SOURCE, Role.GENERATED})


def roles_set_aside(roles: Iterable[int]) -> frozenset[Role]:
    """The roles that shape no map. None is set aside where there is no product to map instead."""
    return frozenset() if PRODUCT.isdisjoint(roles) else frozenset({Role.VENDORED, Role.AUXILIARY})


# A large workspace has millions of these values. They form no reference cycles, so `gc=False` is safe.
class Import(Struct, frozen=True, gc=False, array_like=True):
    """One import as written. Positions count from 0, in code points, and the end is exclusive."""

    module: str
    names: tuple[str, ...]  # The names that it takes from the module, if it lists any.
    kind: Kind
    line: int
    column: int
    end_line: int
    end_column: int
    is_call: bool = False  # Such as `import_module("a")`, which other tools' rules do not see.
    # Whatever else a language's scanner must tell its own resolver, in the form of `Facts.summary`.
    extra: Any = None
    is_idle: bool = False  # No code that runs uses what it binds. Only some languages tell.


class Comment(Struct, frozen=True, gc=False, array_like=True):
    """A directive, such as `# archline: ignore`, as written. `alone` if no code precedes it on its line."""

    text: str
    line: int
    column: int
    alone: bool


class Link(Struct, frozen=True, gc=False, array_like=True):
    """Where an import leads. One import may give several links."""

    site: Import
    module: str  # The absolute name of what is imported, which declared rules match.
    target: str | None  # None outside the workspace, or when unresolved.
    names: tuple[str, ...] = ()  # The names taken from the target.
    unresolved: bool = False  # It should be in the workspace, and is not.
    uses: int = 0  # How often the target is used, where that is the edge's weight (Java). Else 0.
    # The target's part of the build is reached through another's re-export, so no manifest need declare it.
    is_passed_on: bool = False
    # For a use of what another file defines (C): the included header through which it is declared.
    # For a path into a library (Rust): the imported module that it starts with.
    header: str | None = None


class Edge(Struct, frozen=True, gc=False, array_like=True):
    """All that one file takes from another: the strongest kind, and the number of names."""

    kind: Kind
    weight: int


FileEdge = tuple[str, str]  # The importing file and the imported one.
Targets = Mapping[str, Edge]
Edges = Mapping[str, Targets]

shared_edge = cache(Edge)  # Few edges differ, so equal ones share an object.


def edges_of(source: str, links: Iterable[Link]) -> dict[str, Edge]:
    """One edge for each other file that the links reach."""
    edges: dict[str, Edge] = {}
    firsts: dict[str, Link] = {}
    names: dict[str, set[str]] = {}  # Only for the few targets with several links.
    for link in links:
        if (target := link.target) is None:
            continue
        if target not in edges:
            firsts[target] = link
            weight = link.uses or (len(set(link.names)) if len(link.names) > 1 else 1)
            edges[target] = shared_edge(link.site.kind, weight)
            continue
        if target not in names:
            names[target] = set(firsts[target].names or ("",))
        names[target].update(link.names or ("",))
        weight = edges[target].weight + link.uses if link.uses else len(names[target])
        edges[target] = shared_edge(max(edges[target].kind, link.site.kind), weight)
    edges.pop(source, None)
    return edges
