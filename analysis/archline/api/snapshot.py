"""What a command is pointed at: a folder, a graph file or an archive of classes."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from archline.api.analysis.file_nodes import FileNode, FileNodes, file_nodes_of, graph_of
from archline.api.project import Project
from archline.errors import ArchlineError
from archline.graph.imports import Edges, Targets
from archline.graph.indexed import Graph, from_edges
from archline.languages.registry import language_of
from archline.settings.reading import load_settings
from archline.workspace.parallel_scan import Progress
from archline.workspace.roles import roles_by_name

if TYPE_CHECKING:
    from archline.api.analysis.analyser import Analyser
    from archline.api.analysis.architecture import Architecture
    from archline.api.analysis.graphs import AnalysisGraphs
    from archline.api.analysis.options import AnalysisOptions
    from archline.structure.clustering.subsystems.search import Clustering


class Input:
    """Every path that it gives is relative to the input."""

    def __init__(self, path: Path, progress: Progress | None = None, since: str | None = None) -> None:
        if not path.exists():
            raise ArchlineError(f"no such file or folder: {path}")
        self.name = path.resolve().name
        self.project = Project(path, since, progress) if path.is_dir() else None
        self._graph = None if self.project else _read(path)
        self._loaded = self.project.loaded if self.project else load_settings(path.resolve().parent)
        self.settings, self.root = self._loaded.settings, self._loaded.root

    def edges(self) -> Edges | None:
        """The direct edges of a folder, without the cost of making a `Graph`."""
        if self.project is None:
            return None
        edges, shown = self.project.codebase.edges, self.project.shown
        if not self.project.scope:
            return edges
        return {inside: self._shown(targets) for path, targets in edges.items() if (inside := shown(path))}

    def direct(self) -> Graph:
        if self.project is None:
            return self.followed()
        roles = {self.project.shown(path) or "": role for path, role in self.project.codebase.roles.items()}
        return from_edges(self.edges() or {}, roles)

    def followed(self) -> Graph:
        """With re-exports followed to the files that define them."""
        return self._graph or graph_of(self._outline())

    def graphs(self) -> "AnalysisGraphs":
        from archline.api.analysis.graphs import AnalysisGraphs, LiveGraphs

        return AnalysisGraphs(self._graph, {}) if self._graph else LiveGraphs().update(self._outline())

    def options(self) -> "AnalysisOptions":
        from archline.api.analysis.options import analysis_options

        project = self.project
        options, fault = analysis_options(
            self._loaded, *(project.codebase, project.scope) if project else (None, "")
        )
        if fault:
            raise fault
        return options.seen_from(project.shown) if project and project.scope else options

    def clustering(self, seed: int = 0) -> "tuple[Graph, Clustering]":
        from archline.api.analysis.analyser import Analyser

        graphs = self.graphs()
        return graphs.files, Analyser(seed).cluster(graphs, self.options())

    def architecture(self, seed: int = 0, progress: Progress | None = None) -> "Architecture":
        from archline.api.analysis.analyser import Analyser

        return self._analysed(Analyser(seed), progress)

    def architectures(self, seed: int = 0) -> "tuple[Architecture, Architecture]":
        """Those of the reference and of the present. The second is searched from the first."""
        from archline.api.analysis.analyser import Analyser

        assert self.project and self.project.history
        analyser = Analyser(seed)
        with self.project.history.rewound():
            earlier = self._analysed(analyser)
        return earlier, self._analysed(analyser)

    def _analysed(self, analyser: "Analyser", progress: Progress | None = None) -> "Architecture":
        architecture = analyser.analyse(self.graphs(), self.options(), progress)
        if analyser.fault:
            raise analyser.fault
        return architecture

    def _outline(self) -> FileNodes:
        assert self.project is not None
        shown = self.project.shown
        outline = file_nodes_of(self.project.workspace.resolver, filter(shown, self.project.codebase.edges))
        if not self.project.scope:
            return outline
        return {
            shown(path) or "": FileNode(
                e.role, shown(e.unit) or "", self._shown(e.direct), self._shown(e.followed)
            )
            for path, e in outline.items()
        }

    def _shown(self, targets: Targets) -> Targets:
        assert self.project is not None
        return {inside: edge for target, edge in targets.items() if (inside := self.project.shown(target))}


def _read(path: Path) -> Graph:
    if language_of(path.name):
        raise ArchlineError(f"{path} is a source file: give its folder, or try `archline explain {path}`")
    from archline.graph.formats.graphs import read_graph
    from archline.languages.java import archive

    graph = archive.read_archive(path) if path.suffix.lower() in archive.SUFFIXES else read_graph(path)
    targets: dict[str, list[str]] = {node: [] for node in graph.nodes}
    for source, target, _, _ in graph.rows():
        targets[source].append(target)
    return replace(graph, roles=bytes(roles_by_name(targets)))
