"""What a snapshot holds. The queries read it, and work out from it only what they need."""

import warnings
from functools import cached_property, partial
from typing import TYPE_CHECKING

from archline.api.analysis.file_nodes import FileNodes, file_nodes_of, graph_of, nodes_inside
from archline.api.scope import Scope
from archline.errors import ArchlineError, ArchlineWarning
from archline.graph.codebase import Reference
from archline.graph.imports import Edges
from archline.graph.indexed import Graph, from_edges
from archline.graph.paths import join
from archline.graph.users import Users
from archline.settings.loaded import LoadedSettings
from archline.settings.loading import BASELINE_NAME
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.parallel_scan import Progress

if TYPE_CHECKING:
    from archline.api.analysis.analyser import Analyser
    from archline.api.analysis.architecture import Architecture
    from archline.api.analysis.graphs import AnalysisGraphs
    from archline.api.analysis.options import AnalysisOptions
    from archline.history.commits import History
    from archline.rules.baseline.file_format import Baseline
    from archline.rules.checker import Checker
    from archline.structure.order.policy import Policy


class State:
    """A dependency graph, and the settings that apply to it. Its paths start at what was opened."""

    scope = Scope()

    def __init__(self, loaded: LoadedSettings) -> None:
        self.loaded = loaded

    @cached_property
    def direct(self) -> Graph:
        raise NotImplementedError

    @cached_property
    def users(self) -> Users:
        """With paths from the root, as a file can have users outside what was opened."""
        return Users.of_graph(self.direct)

    def whole_graph(self, definitions: bool) -> Graph:
        """The graph as `archline graph` gives it."""
        return self.direct

    @cached_property
    def followed(self) -> Graph:
        """With re-exports followed to the files that define them."""
        raise NotImplementedError

    @cached_property
    def graphs(self) -> "AnalysisGraphs":
        raise NotImplementedError

    @cached_property
    def options(self) -> "AnalysisOptions":
        raise NotImplementedError

    @cached_property
    def policy(self) -> "Policy":
        """Which imports decide the order of siblings."""
        from archline.api.analysis.options import order_policy

        return order_policy(self.loaded, self.checker if isinstance(self, ProjectState) else None, self.scope)

    @cached_property
    def history(self) -> "History":
        from archline.history.commits import History

        return History(notice="There is no history, as the input is not a folder of sources.")

    def check_special_files(self) -> None:
        """See that no pattern under `special` in the settings is misspelt."""
        raise NotImplementedError

    def first_architecture(self, seed: int, progress: Progress | None = None) -> "Architecture":
        """What a new analyser finds. An earlier run may have found it already."""
        from archline.api.analysis.stored_analysis import StoredAnalysis

        stored = StoredAnalysis(self.graphs, self.options, seed)
        if architecture := stored.load():
            return architecture
        from archline.api.analysis.analyser import Analyser

        analyser = Analyser(seed)
        return _unless_faulty(stored.make(partial(analyser.analyse, progress=progress)), analyser)

    def analyse(self, analyser: "Analyser") -> "Architecture":
        return _unless_faulty(analyser.analyse(self.graphs, self.options), analyser)


def _unless_faulty(architecture: "Architecture", analyser: "Analyser") -> "Architecture":
    if analyser.fault:
        raise analyser.fault
    return architecture


class GraphFileState(State):
    """A graph that was read from a graph file, or from an archive of compiled code."""

    def __init__(self, loaded: LoadedSettings, graph: Graph) -> None:
        super().__init__(loaded)
        self.direct = self.followed = graph

    @cached_property
    def graphs(self) -> "AnalysisGraphs":
        from archline.api.analysis.graphs import AnalysisGraphs

        return AnalysisGraphs(self.direct, {})

    @cached_property
    def options(self) -> "AnalysisOptions":
        from archline.api.analysis.options import analysis_options

        options, fault = analysis_options(self.loaded, None, self.scope)
        if fault:
            raise fault
        return options

    def check_special_files(self) -> None:
        from archline.structure.clustering.subsystems.special import unmatched

        # Only a warning, as the settings above a graph file may be about other files.
        for *_, message in unmatched(self.loaded.settings.special, self.direct.nodes):
            warnings.warn(message, ArchlineWarning, stacklevel=2)


class ProjectState(State):
    """A folder of sources. `workspace`, `codebase`, `reference` and `checker` have paths from the root."""

    def __init__(
        self,
        loaded: LoadedSettings,
        workspace: FrozenWorkspace,
        reference: Reference | None = None,
        earlier: "ProjectState | None" = None,
        excuse_reference: bool = True,
    ) -> None:
        super().__init__(loaded)
        self.root, self.folder, self.scope = loaded.root, loaded.root / loaded.opened, Scope(loaded.opened)
        self.workspace, self.codebase = workspace, workspace.codebase
        self.reference, self._excuse_reference = reference, excuse_reference
        self.earlier = earlier  # The reference as a state of its own.
        paths = (join(folder, BASELINE_NAME) for folder in loaded.baseline_folders)
        self._baseline_texts = {path: workspace.text(path) for path in paths}  # As they are at this moment.

    @cached_property
    def baseline(self) -> "Baseline":
        from archline.rules.baseline.folders import read_baselines
        from archline.rules.baseline.status import with_unseen

        def text(path: str) -> str | None:
            return self._baseline_texts[path] if path in self._baseline_texts else self.workspace.text(path)

        return with_unseen(read_baselines(self.loaded.baseline_folders, text), self.root, self.workspace)

    @cached_property
    def checker(self) -> "Checker":
        from archline.rules.checker import Checker

        return Checker(
            self.codebase,
            self.loaded,
            self.reference,
            self.baseline,
            excuse_reference=self._excuse_reference,
            files=self.workspace,
            sources=self.workspace.sources,
            earlier=self.earlier.workspace.sources if self.earlier else None,
        )

    @cached_property
    def history(self) -> "History":
        """With paths from the root. It is read when it is first asked for, and that never fails."""
        return self._read_history()

    def activity(self, path: str) -> float:
        """Of a file, by its path from the root. In a shallow clone all have none, however deep it is."""
        return 0 if self._latest_history.is_shallow else self._latest_history.activity(path)

    @cached_property
    def _latest_history(self) -> "History":
        """A check in CI starts with no cache, and must not wait for years of commits."""
        from archline.history.commits import ACTIVE_SPAN

        return self._read_history(ACTIVE_SPAN)

    def _read_history(self, most_commits: int | None = None) -> "History":
        from archline.history.reading import read_history

        history = read_history(self.root, most_commits)
        if not (self.reference and (renames := self.reference.renames)):
            return history
        # Some of these moves may not be committed yet.
        return history.with_paths({path: renames.get(path, path) for path in history.ages})

    @cached_property
    def edges(self) -> Edges:
        """The direct edges, without the cost of making a `Graph`."""
        inside = self.scope.keys_inside
        edges = inside(self.codebase.edges)
        return {path: inside(targets) for path, targets in edges.items()} if self.scope.folder else edges

    @cached_property
    def edges_to_definitions(self) -> Edges:
        """The same, with re-exports followed to the files that define them."""
        inside, followed = self.scope.keys_inside, self.workspace.followed
        return {path: inside(followed(self.scope.from_root(path))[0]) for path in self.edges}

    @cached_property
    def users(self) -> Users:
        users = Users(self.codebase.importers)
        for path, imported in self.codebase.edges.items():
            users.follow(path, imported, self.workspace.followed(path)[0])
        return users

    def whole_graph(self, definitions: bool) -> Graph:
        roles = self.scope.keys_inside(self.codebase.roles)
        return from_edges(self.edges_to_definitions, roles) if definitions else self.direct

    @cached_property
    def direct(self) -> Graph:
        return from_edges(self.edges, self.scope.keys_inside(self.codebase.roles))

    @cached_property
    def followed(self) -> Graph:
        return graph_of(self._file_nodes)

    @cached_property
    def graphs(self) -> "AnalysisGraphs":
        from archline.api.analysis.graphs import LiveGraphs

        return LiveGraphs(lambda path: self.workspace.text(self.scope.from_root(path))).update(
            self._file_nodes
        )

    @cached_property
    def options(self) -> "AnalysisOptions":
        from archline.api.analysis.options import analysis_options

        options, fault = analysis_options(self.loaded, self.checker, self.scope)
        if fault:
            raise fault
        return options

    def check_special_files(self) -> None:
        from archline.structure.clustering.subsystems.special import unmatched

        own = self.loaded.own
        if settings := own.place:
            files = Scope(own.folder).keys_inside(self.codebase.edges)
            for key, pattern, message in unmatched(own.settings.special, files):
                place = settings.of(key).of(pattern)
                raise ArchlineError(message, str(place.path), place.line)

    @cached_property
    def _file_nodes(self) -> FileNodes:
        paths = filter(self.scope.holds, self.codebase.edges)
        return nodes_inside(self.scope, file_nodes_of(self.workspace, paths))
