"""Among which siblings each file and folder is ordered. That is not always the folder where it lies."""

from collections.abc import Collection, Container, Mapping
from itertools import chain, takewhile

from archline.languages.registry import LANGUAGES
from archline.structure.order.sibling_graph import (
    EdgeKinds,
    SiblingEdge,
    SiblingGraph,
    folder_of,
    folders_above,
    fork,
    is_folder,
)


class Nesting:
    """`lifted` maps each sibling that is taken out of its folder to the outer folder in which it is ordered.

    It keeps its name. Its old folder's name then stands for what is left there.
    """

    def __init__(self, lifted: Mapping[str, str]) -> None:
        self.lifted = lifted
        self._lineages: dict[str, tuple[str, ...]] = {"": ("",)}

    def parent(self, sibling: str) -> str:
        return self.lifted[sibling] if sibling in self.lifted else folder_of(sibling)

    def lineage(self, sibling: str) -> tuple[str, ...]:
        """The folders that it is ordered within, from the root inwards, and then the sibling itself."""
        if sibling not in self._lineages:
            inner, outer = [sibling], self.parent(sibling)
            while outer not in self._lineages:
                inner.append(outer)
                outer = self.parent(outer)
            for name in reversed(inner):
                self._lineages[name], outer = (*self._lineages[outer], name), name
        return self._lineages[sibling]

    def fork(self, source: str, target: str) -> tuple[str, SiblingEdge]:
        """The innermost folder within which both files are ordered, and its children that hold each."""
        if not self.lifted:
            return fork(source, target)
        folder = ""
        for here, there in zip(self.lineage(source), self.lineage(target), strict=False):
            if here != there:
                return folder, (here, there)
            folder = here
        return self.parent(source), (source, target)

    def regrouped(
        self, graphs: Mapping[str, SiblingGraph], names: Collection[str]
    ) -> dict[str, SiblingGraph]:
        """From the folders' graphs as they were before these siblings were lifted, those after."""
        left = {
            folder for name in names for folder in takewhile(self.lifted[name].__ne__, folders_above(name))
        }
        folders = left.union(map(self.lifted.__getitem__, names))
        before = {folder: graphs.get(folder) or SiblingGraph() for folder in folders}
        lifted = set(names)
        binding = self._rejoined({name: graph.binding for name, graph in before.items()}, lifted, left)
        weak = self._rejoined({name: graph.weak for name, graph in before.items()}, lifted, left)
        return {**graphs, **{folder: SiblingGraph(binding[folder], weak[folder]) for folder in folders}}

    def _rejoined(
        self, before: Mapping[str, Mapping[SiblingEdge, EdgeKinds]], lifted: set[str], left: set[str]
    ) -> dict[str, dict[SiblingEdge, EdgeKinds]]:
        """Only the edges of the `lifted` siblings and of the folders that they `left` can change."""
        holders = lifted | left
        after: dict[str, dict[SiblingEdge, EdgeKinds]] = {folder: {} for folder in before}
        moved: EdgeKinds = {}
        for folder, edges in before.items():
            for edge, imports in edges.items():
                if not holders.isdisjoint(edge):
                    ends = set(chain.from_iterable(imports))
                    files = {path for path in ends if not lifted.isdisjoint(self.lineage(path))}
                    imports = dict(imports)
                    moved |= {each: imports.pop(each) for each in list(imports) if not files.isdisjoint(each)}
                if imports:
                    after[folder][edge] = imports
        for file_edge, kind in moved.items():
            folder, edge = self.fork(*file_edge)
            after[folder].setdefault(edge, {})[file_edge] = kind
        return after


def lifted_from_access_folders(files: Collection[str], modules: Container[str]) -> dict[str, str]:
    """A folder such as Go's `internal/` holds packages of every height, unless it is itself a module."""
    lifted = {}
    for language in (each for each in LANGUAGES if each.access_folders):
        endings = tuple(f"/{name}/" for name in language.access_folders)
        for folder in {folder_of(path) for path in files if path.endswith(language.suffixes)}:
            for child in filter(None, (folder, *folders_above(folder))):
                homes = folders_above(child)
                home = next(each for each in homes if each in modules or not f"/{each}".endswith(endings))
                if home != folder_of(child):
                    lifted[child] = home
    return lifted


def named_apart(edge: SiblingEdge) -> tuple[str, str]:
    """The two ends as a message names them. One may have been lifted out of the other."""
    here, there = edge
    if is_folder(here) and there.startswith(here):
        return f"The rest of {here}", there
    return here, f"the rest of {there}" if is_folder(there) and here.startswith(there) else there
