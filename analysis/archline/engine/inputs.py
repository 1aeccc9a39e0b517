"""What a command is pointed at: a folder, a graph file or an archive of classes."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from archline.engine.outline import Entry, Outline, graph_of, outline_of
from archline.engine.project import Project
from archline.errors import ArchlineError
from archline.graph.imports import Edges, Targets
from archline.graph.indexed import Graph, from_edges
from archline.languages.registry import language_of
from archline.settings.reading import load_settings
from archline.workspace.roles import roles_by_name
from archline.workspace.scanners import Progress

if TYPE_CHECKING:
    from archline.engine.analyst import Analyst
    from archline.engine.architecture import Architecture
    from archline.engine.guidance import Guidance
    from archline.engine.units import Units
    from archline.structure.clustering.subsystems import Clustering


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

    def units(self) -> "Units":
        from archline.engine.units import LiveOutline, Units

        return Units(self._graph, {}) if self._graph else LiveOutline().update(self._outline())

    def guidance(self) -> "Guidance":
        from archline.engine.guidance import guidance_for

        project = self.project
        guidance, fault = guidance_for(
            self._loaded, *(project.codebase, project.scope) if project else (None, "")
        )
        if fault:
            raise fault
        return guidance.seen_from(project.shown) if project and project.scope else guidance

    def clustering(self, seed: int = 0) -> "tuple[Graph, Clustering]":
        from archline.engine.analyst import Analyst

        units = self.units()
        return units.files, Analyst(seed).cluster(units, self.guidance())

    def architecture(self, seed: int = 0, progress: Progress | None = None) -> "Architecture":
        from archline.engine.analyst import Analyst

        return self._analysed(Analyst(seed), progress)

    def architectures(self, seed: int = 0) -> "tuple[Architecture, Architecture]":
        """Those of the reference and of the present. The second is searched from the first."""
        from archline.engine.analyst import Analyst

        assert self.project and self.project.history
        analyst = Analyst(seed)
        with self.project.history.rewound():
            earlier = self._analysed(analyst)
        return earlier, self._analysed(analyst)

    def _analysed(self, analyst: "Analyst", progress: Progress | None = None) -> "Architecture":
        architecture = analyst.analyse(self.units(), self.guidance(), progress)
        if analyst.fault:
            raise analyst.fault
        return architecture

    def _outline(self) -> Outline:
        assert self.project is not None
        shown = self.project.shown
        outline = outline_of(self.project.workspace.dependencies, filter(shown, self.project.codebase.edges))
        if not self.project.scope:
            return outline
        return {
            shown(path) or "": Entry(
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
    from archline.graph.files.graphs import read_graph
    from archline.languages.java import archive

    graph = archive.read_archive(path) if path.suffix.lower() in archive.SUFFIXES else read_graph(path)
    targets: dict[str, list[str]] = {node: [] for node in graph.nodes}
    for source, target, _, _ in graph.rows():
        targets[source].append(target)
    return replace(graph, roles=bytes(roles_by_name(targets)))
