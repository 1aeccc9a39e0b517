"""What the manifests of a build say about the order. They outrank both the folders and the imports."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from archline.graph.algorithms import components
from archline.graph.build_modules import BuildModule
from archline.graph.feedback_arcs import successors_of, tangles
from archline.structure.order.sibling_graph import SiblingEdge, folder_of, fork


class ModuleOrder(Struct, frozen=True):
    """The modules of a build are siblings, wherever their folders lie. Each is named as its folder is."""

    homes: Mapping[str, str] = {}  # For each module, the folder in which it is ordered.
    edges: tuple[SiblingEdge, ...] = ()  # The declared dependencies. They form no cycle.

    def renamed(self, rename: Callable[[str], str | None]) -> "ModuleOrder":
        """Under other paths. Where there is none, a module is left out, and a home becomes the root."""

        def sibling(name: str) -> str:
            return _sibling(rename(name.removesuffix("/")) or "")

        edges = ((sibling(user), sibling(used)) for user, used in self.edges)
        homes = {sibling(module): sibling(home) for module, home in self.homes.items() if sibling(module)}
        return ModuleOrder(homes, tuple(filter(all, edges)))

    def lifted(self) -> dict[str, str]:
        return {module: home for module, home in self.homes.items() if home != folder_of(module)}

    def below(self) -> dict[str, set[str]]:
        """For each module, those that it depends on, directly or not."""
        uses = successors_of(self.edges)
        below: dict[str, set[str]] = {}
        for (module,) in components(uses, uses.__getitem__):
            below[module] = set(uses[module]).union(*map(below.__getitem__, uses[module]))
        return below


def module_order(modules: Iterable[BuildModule]) -> ModuleOrder:
    """A module that only gathers others is a folder like any other."""
    builds: defaultdict[str, list[BuildModule]] = defaultdict(list)
    for module in modules:
        if module.product_folder is not None:
            builds[module.build].append(module)
    homes: dict[str, str] = {}
    required: set[SiblingEdge] = set()
    lesser: set[SiblingEdge] = set()
    for members in builds.values():
        names = _names(members)
        parents = sorted(map(folder_of, names.values())) or [""]
        home = fork(parents[0], parents[-1])[0]
        # Where builds overlap, the outermost home serves both.
        homes |= {name: min(home, homes.get(name, home)) for name in names.values()}
        for module in members:
            needed = module.dependencies - module.optional_dependencies
            for folder in module.dependencies | module.dev_dependencies:
                if module.folder in names and folder in names and folder != module.folder:
                    (required if folder in needed else lesser).add((names[module.folder], names[folder]))
    edges = _without_cycles(required, lesser)
    return ModuleOrder(homes, tuple(sorted((a, b) for a, b in edges if homes[a] == homes[b])))


def _names(members: list[BuildModule]) -> dict[str, str]:
    """By the modules' folders. One whose folder holds all the others is known by that of its product."""
    names = {module.folder: _sibling(module.folder) for module in members}
    outer = min(members, key=lambda module: module.folder)
    if all(name.startswith(names[outer.folder]) for name in names.values()):
        del names[outer.folder]
        if outer.product_folder and outer.product_folder != outer.folder:
            names[outer.folder] = _sibling(outer.product_folder)
    return names


def _without_cycles(required: set[SiblingEdge], lesser: set[SiblingEdge]) -> set[SiblingEdge]:
    """Where the manifests go round in a circle, the imports decide.

    The `lesser` dependencies are optional or for development, and give way to the others.
    """
    kept = required.difference(*tangles(dict.fromkeys(required, 1)))
    lesser = lesser - required
    return kept | lesser.difference(*tangles(dict.fromkeys(required | lesser, 1)))


def _sibling(folder: str) -> str:
    return f"{folder}/" if folder else ""
