"""The modules of the build as the parts of a layer rule, in the order that their manifests give."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from archline.api.scope import Scope
from archline.graph.codebase import Codebase
from archline.graph.feedback_arcs import Arc
from archline.graph.imports import FileEdge
from archline.graph.paths import ancestors
from archline.rules.build.product import shipping_module
from archline.structure.order.project_order import ProjectOrder

# The folder that stands for each module in a rule, with those of the modules that it declares.
ModuleFolders = Mapping[str, set[str]]


def module_folders(codebase: Codebase, scope: Scope) -> ModuleFolders:
    """Those with a product, by their paths from the scope.

    Layers must not overlap. So a module that holds others is named by its product's folder, or left out.
    """
    modules = {
        each for path in codebase.edges if scope.holds(path) and (each := shipping_module(codebase, path))
    }
    holders = {scope.folder, *(above for each in modules for above in ancestors(each.folder))}
    places = {
        module.folder: scope.relative(place)
        for module in sorted(modules, key=lambda each: each.manifest)
        if (place := module.product_folder if module.folder in holders else module.folder)
        and place not in holders
        and scope.holds(place)
    }
    declared: dict[str, set[str]] = {place: set() for place in places.values()}
    for module in modules:
        if module.folder in places:
            needed = module.dependencies - module.optional_dependencies
            declared[places[module.folder]].update(places[each] for each in needed if each in places)
    return declared


def between_modules(folders: ModuleFolders, file_edges: Iterable[FileEdge]) -> dict[Arc, list[FileEdge]]:
    """What is declared or imported, with the file edges behind each."""
    graph: dict[Arc, list[FileEdge]] = {(a, b): [] for a in sorted(folders) for b in sorted(folders[a])}
    for file_edge in file_edges:
        here, there = (next((f for f in ancestors(path) if f in folders), None) for path in file_edge)
        if here and there and here != there:
            graph.setdefault((here, there), []).append(file_edge)
    return graph


def module_heights(folders: ModuleFolders, order: ProjectOrder) -> dict[str, int]:
    """Their ranks in the project's order. Modules of different builds meet only in an outer folder."""

    def scores_inwards(folder: str) -> list[float]:
        lineage = pairwise(order.nesting.lineage(f"{folder}/"))
        return [order.folder(outer).scores.get(inner, 0) for outer, inner in lineage]

    return {folder: rank for rank, folder in enumerate(sorted(sorted(folders), key=scores_inwards))}
