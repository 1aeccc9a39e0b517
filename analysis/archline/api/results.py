"""What the queries return. Every JSON document is one of these values, encoded by `to_json`.

Lines and columns count from 1, and paths start at the folder that was opened. `DiffReport` and `Study` are
defined beside the code that works them out. So are the types that are written `archline.Name` here: that
loads them only when `help` or `get_type_hints` asks.
"""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

import archline
from archline.graph.imports import Kind
from archline.rules.codes import MAY_FAIL, NOT_ON_IMPORTS
from archline.rules.findings import Finding as Finding
from archline.rules.findings import Span as Span
from archline.rules.findings import Step as Step
from archline.rules.findings import span_of as span_of

KINDS = tuple(dict.fromkeys(kind.label for kind in reversed(Kind)))  # Of edges, the strongest first.


def to_json(result: object) -> bytes:
    """The document that the command prints for this result, in UTF-8."""
    document = _as_document(result)
    try:
        return msgspec.json.encode(document)
    except UnicodeEncodeError:
        import json

        # A file's name need not be Unicode, and then only escapes can spell it.
        return json.dumps(msgspec.to_builtins(document), separators=(",", ":")).encode()


def _as_document(value: Any) -> object:
    """A type that holds more than its JSON shows lists the attributes to show in `JSON_FIELDS`."""
    if hasattr(value, "JSON_FIELDS"):
        return {name: _as_document(getattr(value, name)) for name in value.JSON_FIELDS}
    if isinstance(value, list | tuple) and value and hasattr(value[0], "JSON_FIELDS"):
        return list(map(_as_document, value))
    return value


class CheckReport(Struct, frozen=True):
    """The findings of a check, and what they were checked against."""

    JSON_FIELDS: ClassVar = (
        "findings",
        "exceptions",
        "unread",
        "unresolved",
        "unsought",
        "unverified",
        "unproven",
    )

    findings: Sequence[Finding]
    exceptions: Sequence[Finding]  # The comments, baseline entries and settings that excuse more than before.
    unread: Mapping[str, int]  # As in `Gaps`, with the bundles as "minified JavaScript".
    unresolved: int  # How many imports lead nowhere.
    unsought: Mapping[str, Sequence[str]]  # By folder, the codes that rules displaced. "." is all of it.
    unverified: Mapping[str, Sequence[str]]  # By rule, the names in `external` that nothing here knows.
    unproven: int  # The files in cycles that may fail to load unnoticed. It is 0 if the check fails anyway.
    files: int
    rules: Sequence[tuple[str, str]]  # The name of each declared rule, and its reason.
    has_baseline: bool
    may_baseline_hide_cycle: bool
    may_baseline_hide_upward: bool  # It records no order, or not that of a renamed file or folder.
    is_survey: bool  # Nothing tells new imports from old, so inferred findings fail only on strong evidence.
    accepted: int  # The baseline's findings whose imports are still there,
    mended: int  # and those whose imports have gone.
    mistakes: Sequence[Finding]  # The errors in the settings. With any, the verdict is not to be trusted.
    is_ranked: bool = False  # The findings in active code come first.

    @property
    def failing(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity != "hint"]

    @property
    def withheld(self) -> list[Finding]:
        """A survey's hints on imports, which might fail another kind of check."""
        hints = (each for each in self.findings if self.is_survey and each.severity == "hint")
        return [each for each in hints if each.code not in (*NOT_ON_IMPORTS, MAY_FAIL)]


class BaselineUpdate(Struct, frozen=True):
    """How many findings the baselines now accept, and how that differs from before, if there were any."""

    accepted: int
    added: int
    removed: int
    is_new: bool
    files: Sequence[str]  # Every baseline that bears on the folder, by its path from there,
    written: Sequence[str]  # and those of them that were created or changed.


class GraphEdge(Struct, frozen=True, gc=False):
    source: str
    target: str
    kind: str  # "runtime", "deferred" or "type".
    weight: float


class DependencyGraph(Struct, frozen=True):
    files: Sequence[str]
    edges: Sequence[GraphEdge]


class SkippedFile(Struct, frozen=True):
    path: str
    reason: str  # It completes "it ...".


class UnresolvedImport(Struct, frozen=True):
    path: str
    line: int
    module: str


class Gaps(Struct, frozen=True):
    """What is missing from the graph."""

    skipped: Sequence[SkippedFile]
    unresolved: Sequence[UnresolvedImport]
    unread: Mapping[str, int]  # How many files each language has that Archline does not read, the most first.


class FileSummary(Struct, frozen=True):
    """Where one file stands. A test has no layer, level or height."""

    path: str
    cluster: str  # Its subsystem.
    group: str
    special: str | None  # "omnipresent" or "library".
    torn: Sequence[str]  # The subsystems to which an isomorphic file is tied equally.
    role: str  # "source", "test", "generated", "vendored" or "auxiliary".
    layer: str | None
    level: int | None
    height: float | None
    centrality: Mapping[str, float]


class SubsystemSummary(Struct, frozen=True):
    name: str
    layer: str | None
    level: int
    files: int  # Without its tests.
    used_by: int  # How many other subsystems import from it.


class ArchitectureMap(Struct, frozen=True):
    name: str
    sampled: float | None  # The share of files walked, if closeness and betweenness are estimates.
    subsystems: Sequence[SubsystemSummary]  # From the top down.
    files: Sequence[FileSummary]
    unread: Mapping[str, int]  # As in `Gaps`.
    unresolved: int  # How many imports lead nowhere.
    set_aside: Mapping[str, int]  # How many files of each role are in `files`, but in none of `subsystems`.


class FileCentrality(Struct, frozen=True):
    name: str
    layer: str | None
    level: int | None
    height: float | None
    cluster: str
    centrality: Mapping[str, float]


class GroupCentrality(Struct, frozen=True):
    """Of a folder, a subsystem or a layer."""

    name: str
    files: int
    centrality: Mapping[str, float]


class CentralityTable(Struct, frozen=True):
    JSON_FIELDS: ClassVar = ("by", "rows")

    by: str  # What a row is: "file", "folder", "cluster" or "layer".
    rows: Sequence[FileCentrality] | Sequence[GroupCentrality]
    is_normalised: bool
    sampled: float | None


class Reach(Struct, frozen=True):
    """The files that a change reaches in so many steps, and no fewer."""

    distance: int
    files: int
    subsystems: Mapping[str, int]


class Explanation(FileSummary, frozen=True):
    """Why a file stands where it does. Its tables count files by subsystem, the most first.

    They follow re-exports, and only `reach` counts tests. Its first step is `used_by`.
    """

    JSON_FIELDS: ClassVar = (
        *FileSummary.__struct_fields__,
        "used_by",
        "importers",
        "uses",
        "users",
        "reach",
        "misplaced",
    )

    used_by: Sequence[str]  # The files that import it, or take its names through re-exports. Tests too.
    importers: int  # How many of those import it directly.
    uses: Mapping[str, int]
    users: Mapping[str, int]
    reach: Sequence[Reach]
    misplaced: "archline.Misplacement | None"
    position: "archline.FilePosition"
    neighbours: Mapping[str, int]  # The files that it uses, or that use it.
    uses_above: int  # How many of those that it uses stand higher than it does.
    users_below: int
    folder_mates: int  # The other files of its folder,
    folder_mates_alike: int  # and those among them in its subsystem.


class ChainLink(Struct, frozen=True):
    source: str
    target: str
    line: int
    kind: str


class Chains(Struct, frozen=True):
    """The first few of the shortest chains of imports between two places."""

    chains: Sequence[Sequence[ChainLink]]
    total: int  # How many are as short.


class Cut(Struct, frozen=True):
    source: str
    target: str
    lines: Sequence[int]  # A graph file has none.
    kind: str
    hint: str | None
    between: tuple[str, str]  # The children of the folder that the edge joins.
    opposed: int  # How many edges run straight from the second to the first.
    opposed_go_up: bool  # The inferred order is against those, though they are not the fewest to remove.


class Cuts(Struct, frozen=True):
    """The fewest edges whose removal leaves no cycle among one folder's children."""

    folder: str
    children: int
    tangled: int  # How many of them lie on a cycle.
    exact: bool  # It is proved that no fewer cuts would do.
    cuts: Sequence[Cut]
    elsewhere: Mapping[str, int]  # The other tangled folders, and about how many cuts each needs.
    in_tests: int  # How many of the cuts are imports in tests.


class Clusters(Struct, frozen=True):
    """A division of the files. Each table is by path."""

    JSON_FIELDS: ClassVar = ("objective", "mq", "clusters", "groups", "special", "isomorphic")

    objective: str  # "subsystems" or "mq".
    mq: float
    clusters: Mapping[str, str]
    groups: Mapping[str, str] | None  # Only subsystems have groups.
    special: Mapping[str, str]
    isomorphic: Mapping[str, Sequence[str]]
    tests: frozenset[str]
    set_aside: frozenset[str]  # The vendored and auxiliary files.


class FileLayer(Struct, frozen=True):
    path: str
    layer: str | None
    level: int | None
    height: float | None


class LayerAssignment(Struct, frozen=True):
    JSON_FIELDS: ClassVar = ("method", "files", "evaluation")

    method: str
    files: Sequence[FileLayer]
    evaluation: "archline.Evaluation | None"
    labels: (
        "archline.Training | None"  # What the evaluation scored against. None for the output of the rules.
    )
    sampled: float | None  # As in `ArchitectureMap`, for the methods that use centralities.
    set_aside: frozenset[str]  # The vendored and auxiliary files.


class ComparisonReport(Struct, frozen=True):
    """How alike the decomposition A is to the reference B. The scores are those of `Similarity`."""

    mojo: int
    mojo_reverse: int
    mojo_quality: float
    mojofm: float
    precision: float
    recall: float
    edgesim: float | None
    mecl: float | None
    mecl_reverse: float | None
    mecl_min: float | None
    common: int  # The files that were compared.
    clusters: tuple[int, int]  # How many each side has among those.
    only_a: Sequence[str]
    only_b: Sequence[str]
    moved: "Sequence[archline.Moved]"
    joined: Mapping[str, Sequence[str]]  # A cluster of B, and those of A that make it.
    isomorphic: Sequence[str]
    dropped: Sequence[str]  # The special files that were left out.
