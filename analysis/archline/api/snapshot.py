"""A project at one moment, and the questions that it answers. See docs/api.md.

Each query imports its module when it is first asked, as start-up is most of a small run.
"""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from archline.api import results
from archline.api.results import KINDS
from archline.api.state import ProjectState, State
from archline.errors import ArchlineError
from archline.graph.imports import Kind, kinds_named
from archline.workspace.parallel_scan import Progress

if TYPE_CHECKING:
    import networkx

    from archline.api.analysis.architecture import Architecture
    from archline.api.queries.declarations import DeclarationExplanation
    from archline.api.queries.diff import DiffReport
    from archline.api.queries.folder import FolderExplanation
    from archline.api.queries.hotspots import Hotspots
    from archline.api.queries.layers import LayerLabels
    from archline.api.queries.related import Related
    from archline.history.commits import History
    from archline.settings.rule_kinds import Layers
    from archline.structure.stability import Study

PathLike = str | os.PathLike[str]


class GraphSnapshot:
    """A dependency graph that never changes. Paths start at the folder that was opened."""

    def __init__(self, path: Path, state: State) -> None:
        self.path = path  # The folder or file that was opened.
        self.state = state  # For Archline's own reports. It is no part of the documented API.
        self._architectures: dict[int, Architecture] = {}  # By seed.

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.path}>"

    def graph(self, definitions: bool = False) -> results.DependencyGraph:
        """The files and their direct edges, or with `definitions`, edges that follow re-exports."""
        from archline.api.queries.graph import dependency_graph

        return dependency_graph(self.state, definitions)

    def to_networkx(self, definitions: bool = False) -> "networkx.DiGraph":
        """The same, as a new graph. A node has a `role`, and an edge a `kind` and a `weight`."""
        from archline.graph.to_networkx import to_networkx

        return to_networkx(self.state.whole_graph(definitions))

    def gaps(self) -> results.Gaps:
        """What is missing from the graph. A graph file tells of nothing."""
        return results.Gaps([], [], {})

    def architecture(self, seed: int = 0, progress: Progress | None = None) -> "Architecture":
        """The analysis behind `map`, `centrality` and `explain`. Ask for it first to watch its progress."""
        if seed not in self._architectures:
            self.state.check_special_files()
            self._architectures[seed] = self.state.first_architecture(seed, progress)
        return self._architectures[seed]

    def map(self, seed: int = 0) -> results.ArchitectureMap:
        """The subsystems, and each file's subsystem, layer and centrality."""
        from archline.api.queries.map import architecture_map

        return architecture_map(self.architecture(seed), self.path.name, self.gaps())

    def centrality(
        self, by: str = "file", normalised: bool = False, seed: int = 0
    ) -> results.CentralityTable:
        """The centralities of each file, folder, cluster or layer."""
        from archline.api.queries.centrality import centrality_table

        return centrality_table(self.architecture(seed), by, normalised)

    def cluster(
        self,
        objective: str = "subsystems",
        *,
        method: str | None = None,
        seed: int = 0,
        sweeps: int | None = None,
        seconds: float | None = None,
    ) -> results.Clusters:
        """The subsystems, or with the objective "mq", the clusters that a search for the highest MQ finds."""
        from archline.api.queries.cluster import clusters

        return clusters(self.state, objective, method, seed, sweeps, seconds)

    def stability(
        self,
        objective: str = "mq",
        *,
        method: str | None = None,
        runs: int = 20,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> "Study":
        """How much the clusters differ between searches with other seeds."""
        from archline.api.queries.stability import stability

        return stability(self.state, objective, method, range(seed, seed + runs), progress)

    def layers(
        self,
        method: str | None = None,
        *,
        labels: "LayerLabels | None" = None,
        truth: "LayerLabels | None" = None,
        declared: bool = True,
    ) -> results.LayerAssignment:
        """Each file's layer. With a method or labels, or without `declared`, it is the inferred one."""
        from archline.api.queries.layers import layer_assignment

        return layer_assignment(self.state, method, labels, truth, declared)

    def cuts(
        self, within: PathLike | None = None, *, kinds: Collection[str] = KINDS[:2], tests: bool = True
    ) -> results.Cuts:
        """The fewest imports whose removal untangles a folder: by default, the outermost tangled one."""
        from archline.api.queries.cuts import cuts_of

        return cuts_of(self.state, None if within is None else os.fspath(within), _kinds(kinds), tests)

    def history(self) -> "History":
        """The commits that changed the folder's files. Git is asked when they are first needed."""
        history, scope = self.state.history, self.state.scope
        if not scope.folder:
            return history
        return history.with_paths({path: inside for path in history.ages if (inside := scope.inside(path))})

    def hotspots(self, top: int = 10, seed: int = 0) -> "Hotspots":
        """The central files that change often, and the subsystems that change together with no import."""
        from archline.api.queries.hotspots import hotspots_of

        return hotspots_of(self.state, self.architecture(seed), self.history(), top)


class Snapshot(GraphSnapshot):
    """A folder of sources at one moment, with its settings and its reference. It never changes."""

    state: ProjectState

    def __init__(self, state: ProjectState, is_imagined: bool = False) -> None:
        self.is_imagined = is_imagined  # It comes from an overlay, and not from the disk.
        super().__init__(state.folder, state)

    @property
    def root(self) -> Path:
        """The top of the project, which can lie above the folder that was opened."""
        return self.state.root

    @property
    def repository(self) -> Path | None:
        from archline.workspace.discovery import enclosing_repository

        return enclosing_repository(self.path)

    def check(self, misplaced: bool = False) -> list[results.Finding]:
        """The findings that are neither accepted nor already in the reference. Hints are among them."""
        return list(self.check_report(misplaced).findings)

    def check_report(self, misplaced: bool = False, no_new_exceptions: bool = False) -> results.CheckReport:
        """The same findings, with what was not seen, and the exceptions added since the reference."""
        from archline.api.queries.check import check_report

        report = check_report(self.state, misplaced, no_new_exceptions)
        if not self.is_imagined:
            self.state.workspace.sources.save_parses()
        return report

    def active_first(self, report: results.CheckReport, hints: bool = True) -> results.CheckReport:
        """The report, with the findings in active code first. Without `hints`, those are not ranked."""
        from archline.api.queries.active_first import ranked_report

        return ranked_report(self.state, report, hints)

    def gaps(self) -> results.Gaps:
        """The files that were skipped or are in other languages, and the imports that were not resolved."""
        from archline.api.queries.graph import gaps_of

        return gaps_of(self.state.workspace, self.state.scope)

    def reading_faults(self) -> list[str]:
        """A few lines on the files and manifests that could not be read, to show beside any result."""
        from archline.api.queries.graph import reading_faults

        return reading_faults(self.state)

    def explain(
        self, file: PathLike, progress: Progress | None = None, *, working_folder: Path | None = None
    ) -> "results.Explanation | FolderExplanation | DeclarationExplanation":
        """Why a file stands where it does, or what a folder or a declaration uses and what uses it.

        Name a file by its path, its module or the end of its path, and a declaration as `[FILE:]NAME`.
        A path starts at the folder that was opened, unless it names a file from `working_folder`.
        """
        from archline.api.queries.explain import explain_named

        return explain_named(
            self.state, os.fspath(file), working_folder, lambda: self.architecture(progress=progress)
        )

    def why(
        self,
        start: PathLike,
        end: PathLike,
        *,
        kinds: Collection[str] = KINDS,
        most: int = 3,
        working_folder: Path | None = None,
    ) -> results.Chains:
        """The shortest chains from one file, folder or declaration to another, named as in `explain`."""
        from archline.api.queries.why import chains_between

        return chains_between(
            self.state, os.fspath(start), os.fspath(end), _kinds(kinds), most, working_folder
        )

    def related(
        self, *files: PathLike, top: int = 10, tests: bool = False, working_folder: Path | None = None
    ) -> "Related":
        """The files that probably must change with these, which are named as in `explain`.

        What has changed since the reference is left out, and with no `files`, it is what is asked about.
        With `tests`, the result holds the tests to run first.
        """
        from archline.api.queries.related import related_to

        return related_to(self.state, [os.fspath(each) for each in files], top, tests, working_folder)

    def import_line(self, source: str, target: str) -> int | None:
        """The line of the strongest import of one file in another, if there is any."""
        from_root = self.state.scope.from_root
        site = self.state.codebase.strongest_import(from_root(source), from_root(target))
        return site.line + 1 if site else None

    def diff(self, seed: int = 0) -> "DiffReport":
        """What changed in the architecture since the reference."""
        from archline.api.queries.diff import changes_in

        return changes_in(self.state, seed)

    def propose_rules(self, has_baseline: bool = False) -> "list[Layers]":
        """The inferred layers of the main folders, as rules that the code keeps, or will with a baseline."""
        from archline.api.queries.init import proposed_rules

        return proposed_rules(self.state, has_baseline)

    def needs_baseline(self, rules: "Sequence[Layers]") -> bool:
        """Would a plain check fail on these rules, or on inferred findings beside them?"""
        from archline.api.queries.init import needs_baseline

        return needs_baseline(self.state, rules)

    def new_settings_file(self) -> Path:
        """Where settings for this folder would go. It is an error if they would hide others."""
        from archline.api.queries.init_destination import new_settings_file

        return new_settings_file(self.state)


def _kinds(labels: Collection[str]) -> frozenset[Kind]:
    names = labels.split(",") if isinstance(labels, str) else labels
    for name in names:
        if name not in KINDS:
            raise ArchlineError(f"{name!r} is none of {', '.join(KINDS)}")
    return kinds_named(names)
