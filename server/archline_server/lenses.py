"""The three lenses, and the lists behind them."""

from collections.abc import Collection
from typing import TypedDict

from lsprotocol import types

from archline.api.analysis.architecture import Architecture
from archline.report.lens_text import dependents_title, layer_title, lens_titles
from archline.report.terminal_text import counted
from archline_server.routing import AnalysedFile

COMMANDS = {
    "cluster": "archline.showCluster",
    "layer": "archline.showLayer",
    "dependents": "archline.showDependents",
}
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))
_NAMED_IN_A_MESSAGE = 8


class Item(TypedDict):
    uri: str
    path: str
    line: int
    detail: str


class Items(list[Item]):
    """They are plain JSON already. A class of their own lets the protocol's converter pass them by."""


class Listing(TypedDict):
    title: str
    items: list[Item]


def lenses(file: AnalysedFile) -> dict[str, str]:
    """The count of users is always current. The rest comes from the worker's latest result."""
    architecture = file.session.architecture
    position = architecture.position_of(file.path) if architecture else None
    titles = lens_titles(position) if position else {}
    titles = titles | {"dependents": dependents_title(file.user_count, position)}
    return {lens: title for lens, title in titles.items() if lens in file.project.lenses}


def as_code_lenses(titles: dict[str, str], uri: str, wanted: Collection[str]) -> list[types.CodeLens]:
    return [
        types.CodeLens(_TOP, types.Command(title=title, command=COMMANDS[lens], arguments=[uri]))
        for lens, title in titles.items()
        if lens in wanted
    ]


def listing(file: AnalysedFile, lens: str) -> Listing | None:
    if lens == "dependents":
        return _dependents(file)
    architecture = file.session.architecture
    if architecture is None or (own := architecture.position_of(file.path)) is None:
        return None
    if lens == "cluster":
        nodes = [node for node, name in enumerate(architecture.subsystems) if name == own.subsystem]
        positions = map(architecture.position, _most_central_first(architecture, nodes))
        members = sorted(positions, key=lambda each: each.layer is None)
        tests = len(members) - own.subsystem_size
        size = counted(own.subsystem_size, "file") + f" and {counted(tests, 'test')}" * (tests > 0)
        items = items_of(file, [(each.path, 0, layer_title(each)) for each in members])
        return {
            "title": f"{own.subsystem}: {size}, the most central first",
            "items": items,
        }
    peers = _most_central_first(architecture, architecture.on_level_of(own))
    items = items_of(
        file, [(architecture.graph.nodes[node], 0, architecture.subsystems[node]) for node in peers]
    )
    return {
        "title": f"{layer_title(own)}: {counted(len(items), 'file')}, the most central first",
        "items": items,
    }


def summary(found: Listing) -> str:
    paths = [item["path"] for item in found["items"]]
    rest = len(paths) - _NAMED_IN_A_MESSAGE
    return f"{found['title']}. {', '.join(paths[:_NAMED_IN_A_MESSAGE])}" + f" and {rest:,} more" * (rest > 0)


def _dependents(file: AnalysedFile) -> Listing:
    rows = []
    for source in sorted(file.session.users.of(file.path)):
        with file.session.project_alone() as project:  # For one file at a time, so that no edit waits long.
            links = project.links_using(source, file.path)
        if links:
            names = dict.fromkeys(name for link in links for name in link.names)
            rows.append((source, links[0].site.line, ", ".join(names) or links[0].module))
    items = items_of(file, rows)
    return {"title": f"{file.path} is used by {counted(len(items), 'file')}", "items": items}


def _most_central_first(architecture: Architecture, nodes: list[int]) -> list[int]:
    return sorted(nodes, key=architecture.centrality.eigenvector.__getitem__, reverse=True)


def items_of(file: AnalysedFile, rows: list[tuple[str, int, str]]) -> list[Item]:
    """From the path, the line and the detail of each."""
    uris = file.session.uris_of(file.project, [path for path, _, _ in rows])
    return Items(
        {"uri": uri, "path": path, "line": line, "detail": detail}
        for uri, (path, line, detail) in zip(uris, rows, strict=True)
    )
