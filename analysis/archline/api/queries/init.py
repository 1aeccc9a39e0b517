"""Turns the inferred order of the main folders into layer rules that the code keeps today.

Rules know `ui.c`, `ui.h` and `ui/` as one name. Here the siblings that share a name are called a part.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from archline.api.analysis.file_nodes import companions_of, direct_nodes_of, nodes_inside
from archline.api.analysis.options import order_policy
from archline.api.queries.module_layers import ModuleFolders, between_modules, module_folders, module_heights
from archline.api.scope import Scope
from archline.api.state import ProjectState
from archline.graph.codebase import Codebase
from archline.graph.feedback_arcs import tiers
from archline.graph.imports import FileEdge, Kind, Role
from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.file_names import FOLDER_STEMS, is_entry
from archline.languages.python.package_names import is_package_file, package_name
from archline.rules.checker import Checker
from archline.rules.codes import INFERRED, OF_THE_BUILD
from archline.settings.loaded import DeclaredRule, Location, RuleScope
from archline.settings.loading import OWN_NAME
from archline.settings.rule_kinds import KindName, Layers
from archline.structure.order.project_order import ProjectOrder
from archline.structure.order.sibling_graph import SiblingEdge, edges_by_folder, is_folder

_MOST_RULES = 4
_LEAST_SHARE = 0.15  # Of the product's files, for a folder to get a rule beside the largest one's.
_LEAST_FILES = 10
_MOST_PARTS = 40
_MOST_EXCEPTIONS = 15
_MOST_LISTED = 2  # More upward edges between two parts than this make one exception.

_PartGraph = Mapping[SiblingEdge, list[FileEdge]]  # The edges between parts, with the file edges behind each.

# A name with one of these cannot be written in a layer or an exception.
_UNWRITABLE = re.compile(r"[|:*?\\]|->|^\s|\s$|[\ud800-\udfff]")


def proposed_rules(state: ProjectState, has_baseline: bool) -> list[Layers]:
    """For the folder that has the settings, where rules are written. It may lie above the opened one.

    An exception for two whole parts would excuse new imports too. Given a baseline, they are left to that.
    """
    scope, codebase = Scope(state.loaded.project_folder), Codebase()
    nodes = nodes_inside(scope, direct_nodes_of(state.workspace, filter(scope.holds, state.codebase.edges)))
    for path, node in nodes.items():
        codebase.edges[path], codebase.roles[path] = node.direct, node.role
        codebase.modules[path] = state.codebase.modules[scope.from_root(path)]
    policy = order_policy(state.loaded, state.checker, scope)
    order = ProjectOrder.of_edges(codebase.edges, codebase.roles, policy, companions_of(nodes))
    return propose(codebase, order, module_folders(state.codebase, scope), has_baseline)


def needs_baseline(state: ProjectState, rules: Sequence[Layers]) -> bool:
    """With these rules and `inference.findings = "all"`, would they or inference fail a plain `check`?"""
    loaded, folder = state.loaded, state.loaded.project_folder
    here = next(
        (each for each in loaded.by_folder if each.folder == folder),
        replace(loaded.own, folder=folder, rules=()),
    )
    place = here.place or Location(state.root / folder / OWN_NAME, "")
    proposed = replace(
        here,
        settings=replace(here.settings, inference=replace(here.settings.inference, findings="all")),
        rules=(*here.rules, *(DeclaredRule(rule, place, RuleScope(folder)) for rule in rules)),
        place=place,
    )
    others = [each for each in loaded.by_folder if each.folder != folder]
    loaded = replace(loaded, by_folder=tuple(sorted([*others, proposed], key=lambda each: len(each.folder))))
    checker = Checker(state.codebase, loaded, None, state.baseline, excuse_reference=True)
    names = {rule.name for rule in rules}
    return any(
        each.contract in names if each.contract else each.code in (*INFERRED, *OF_THE_BUILD)
        for path in checker.candidate_files()
        if is_within(path, folder)
        for each in checker.findings(path, with_known=False)
        if each.severity != "hint"
    )


def propose(
    codebase: Codebase, order: ProjectOrder, modules: ModuleFolders | None = None, has_baseline: bool = False
) -> list[Layers]:
    """A rule for the build's modules, and one for each large folder whose parts have an order.

    A rule's exceptions go up that order.
    """
    product = {path for path, role in codebase.roles.items() if role != Role.TEST}
    sizes = Counter(folder for path in product for folder in ancestors(path))
    kinds = {(a, b): edge.kind for a in product for b, edge in codebase.edges[a].items()}
    file_edges = sorted(file_edge for file_edge, kind in kinds.items() if kind > Kind.TYPE)
    graphs = edges_by_folder(file_edges, order.nesting.fork)
    of_modules = _rule_of_modules(codebase, order, modules or {}, file_edges, kinds, has_baseline)
    # Folders that only group modules need no order of their own.
    groups = {above for folder in modules or () for above in ancestors(folder)} if of_modules else set()
    rules = [of_modules] if of_modules else []
    for folder in sorted((name.rstrip("/") for name in graphs), key=lambda name: (-sizes[name], name)):
        if len(rules) == _MOST_RULES or (
            rules and sizes[folder] < max(_LEAST_FILES, _LEAST_SHARE * len(product))
        ):
            break
        if folder in groups:
            continue
        prefix = f"{folder}/" if folder else ""
        graph = _between_parts(graphs[prefix], prefix)
        parts = _product_uses(graph, codebase.roles)
        if rules and len(parts) > 3 * _MOST_PARTS:
            continue
        main = {part for part, _ in parts.most_common(_MOST_PARTS)}
        graph = {edge: behind for edge, behind in graph.items() if main.issuperset(edge)}
        if rule := _rule(codebase, folder, graph, kinds, _part_scores(order, prefix), has_baseline):
            # A lens shows the first rule that has its file, so one for most of the project goes before
            # those around it, which would put all of that on one level.
            is_most = not of_modules and 2 * sizes[folder] > len(product)
            rules.insert(0 if is_most else len(rules), rule)
    return rules


def _rule_of_modules(
    codebase: Codebase,
    order: ProjectOrder,
    modules: ModuleFolders,
    file_edges: list[FileEdge],
    kinds: Mapping[FileEdge, Kind],
    has_baseline: bool,
) -> Layers | None:
    whole = between_modules(modules, file_edges if modules else ())
    graph = {edge: behind for edge, behind in whole.items() if not any(map(_UNWRITABLE.search, edge))}
    rule = _rule(codebase, "", graph, kinds, module_heights(modules, order), has_baseline)
    return rule and replace(rule, name="Modules of the build")


def _part_of(sibling: str, folder: str) -> str:
    """That of a sibling that is lifted out of a subfolder has a `/` in it."""
    name = sibling.removeprefix(folder)
    return name[:-1] if is_folder(name) else name.rpartition(".")[0]


def _between_parts(siblings: Mapping[SiblingEdge, list[FileEdge]], folder: str) -> _PartGraph:
    """The file that stands for the folder belongs to no part."""
    graph: dict[SiblingEdge, list[FileEdge]] = {}
    for edge, behind in siblings.items():
        here, there = parts = _part_of(edge[0], folder), _part_of(edge[1], folder)
        is_of_parts = FOLDER_STEMS.isdisjoint(parts) and not any(map(is_entry, edge))
        if here != there and is_of_parts and not any(map(_UNWRITABLE.search, parts)):
            graph.setdefault(parts, []).extend(behind)
    return graph


def _product_uses(graph: _PartGraph, roles: Mapping[str, Role]) -> Counter[str]:
    """How many imports start or end in each part. Scripts and examples have none, and so get no layer."""
    return Counter(
        part
        for edge, behind in graph.items()
        for file_edge in behind
        for part, path in zip(edge, file_edge, strict=True)
        if roles[path] is not Role.AUXILIARY
    )


def _part_scores(order: ProjectOrder, folder: str) -> dict[str, float]:
    """A part stands where its largest sibling does. So `ui.h`, a companion of size 0, goes with `ui.c`."""
    scores = order.folder(folder).scores
    by_size = sorted(scores, key=lambda sibling: (order.tree.sizes[sibling], sibling))
    return {_part_of(sibling, folder): scores[sibling] for sibling in by_size}


def _rule(
    codebase: Codebase,
    folder: str,
    graph: _PartGraph,
    edge_kinds: Mapping[FileEdge, Kind],
    scores: Mapping[str, float],
    has_baseline: bool,
) -> Layers | None:
    kinds: tuple[KindName, ...] = ("runtime", "deferred")
    if _exception_count(graph, levels := _levels(graph, scores)) > _MOST_EXCEPTIONS:
        # Imports inside functions are how tangled code gets by, so the order shows best without them.
        at_load = {
            edge: [file_edge for file_edge in behind if edge_kinds[file_edge] == Kind.RUNTIME]
            for edge, behind in graph.items()
        }
        # An edge that never had a file edge behind it is one that a manifest declares.
        kinds, graph = (
            ("runtime",),
            {edge: behind for edge, behind in at_load.items() if behind or not graph[edge]},
        )
        levels = _levels(graph, scores)
    while _exception_count(graph, levels) > _MOST_EXCEPTIONS:
        levels = min(_mergers(graph, levels), key=partial(_cost_of_merger, graph, levels))
    heights = sorted(set(levels.values()), reverse=True)
    if len(heights) < 2:
        return None
    names = _RuleNames(codebase, folder, graph)
    if _UNWRITABLE.search(names.package or folder):
        return None
    rows = (sorted(part for part in levels if levels[part] == height) for height in heights)
    excepted = (edge for edge in _upward(graph, levels) if _is_listed(graph[edge]) or not has_baseline)
    return Layers(
        name=f"Layers of {names.package or folder or 'the project'}",
        containers=(names.package or _as_path(f"{folder}/"),),
        layers=tuple(" : ".join(map(names.in_layer, row)) for row in rows),
        kinds=kinds,
        indirect=False,
        tests=False,
        ignore=tuple(sorted(line for edge in excepted for line in names.exceptions(edge, graph[edge]))),
    )


class _RuleNames:
    """Names things as modules inside a package, and elsewhere as paths."""

    def __init__(self, codebase: Codebase, folder: str, graph: _PartGraph) -> None:
        self._modules, self._folder = codebase.modules, folder
        files = {path for behind in graph.values() for file_edge in behind for path in file_edge}
        are_names = all(name.isidentifier() for edge in graph for part in edge for name in part.split("/"))
        self.package = package_name(self._modules, folder, files) if are_names else None

    def in_layer(self, part: str) -> str:
        if self.package:
            return part.replace("/", ".")
        return f"./{part}" if _is_odd(part) else part

    def exceptions(self, edge: SiblingEdge, file_edges: list[FileEdge]) -> list[str]:
        """The lines that excuse an edge: its file edges if they are few, and else its two parts."""
        if _is_listed(file_edges):
            return [" -> ".join(map(self._file, file_edge)) for file_edge in file_edges]
        parts = (
            f"{self.package}.{self.in_layer(part)}" if self.package else _as_path(join(self._folder, part))
            for part in edge
        )
        return [" -> ".join(parts)]

    def _file(self, path: str) -> str:
        """With `=`, a package's name means only its own file."""
        exact = "=" if is_package_file(basename(path)) else ""
        if self.package:
            return exact + self._modules[path]
        return exact + _as_path(parent(path) if exact else path)


def _is_odd(name: str) -> bool:
    """Would a pattern read it as more than a name?"""
    return name.startswith(("(", "=", ".", "/")) or ".." in name


def _as_path(path: str) -> str:
    return f"./{path.lstrip('/')}" if _is_odd(path) or "/" not in path else path


def _is_listed(file_edges: list[FileEdge]) -> bool:
    return len(file_edges) <= _MOST_LISTED and not any(
        _UNWRITABLE.search(path) for file_edge in file_edges for path in file_edge
    )


def _levels(graph: _PartGraph, scores: Mapping[str, float]) -> dict[str, int]:
    """The fewest levels on which any two parts that an edge joins stand as they do in the order."""

    def place(part: str) -> tuple[float, str]:
        return scores.get(part, -2), part  # A part that holds only tests has no score.

    return tiers({(a, b) if place(a) > place(b) else (b, a) for a, b in graph})


def _upward(graph: _PartGraph, levels: Mapping[str, int]) -> list[SiblingEdge]:
    return [(here, there) for here, there in graph if levels[here] < levels[there]]


def _exception_count(graph: _PartGraph, levels: Mapping[str, int]) -> int:
    return sum(len(graph[edge]) if _is_listed(graph[edge]) else 1 for edge in _upward(graph, levels))


def _mergers(graph: _PartGraph, levels: Mapping[str, int]) -> Iterator[dict[str, int]]:
    """Each way to make one level of all those that an upward import spans."""
    for low, high in sorted({(levels[here], levels[there]) for here, there in _upward(graph, levels)}):
        yield {part: low if low <= level <= high else level for part, level in levels.items()}


def _cost_of_merger(graph: _PartGraph, levels: Mapping[str, int], merged: Mapping[str, int]) -> float:
    """The pairs of parts that lose their order, for each exception too many that is saved."""
    before, after = (
        sum(size * size for size in Counter(each.values()).values()) for each in (levels, merged)
    )
    saved = _exception_count(graph, levels) - max(_exception_count(graph, merged), _MOST_EXCEPTIONS)
    return (after - before) / saved
