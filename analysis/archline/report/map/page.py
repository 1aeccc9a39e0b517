"""The interactive map: its data, and the page that draws it. The page's source is in map-page/."""

from base64 import b64encode
from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NotRequired, TypedDict, TypeVar

from archline.api.analysis.architecture import Architecture
from archline.api.analysis.stack import most_central, stack_of
from archline.api.results import Gaps, to_json
from archline.api.scope import Scope
from archline.api.snapshot import GraphSnapshot, Snapshot
from archline.graph.codebase import Codebase
from archline.graph.imports import Kind, Role
from archline.graph.users import Users
from archline.history.commits import History
from archline.history.recent import recent_changes
from archline.report.graph import unseen_sentence
from archline.report.map.marked_imports import against_order, reported, wrong_term
from archline.report.map.overview import aside_sentence, starting_node
from archline.report.map.tangles import tangles_of
from archline.report.terminal_text import printable
from archline.rules.findings import Finding

if TYPE_CHECKING:
    from archline.report.map.plan_data import PlanData

Value = TypeVar("Value", bound=Hashable)

_BUNDLE = Path(__file__).parent.with_name("bundle")
_WHOLE_PROJECT = Scope()
# Beyond these, a plan takes more than some seconds. Sizes decide, so that a page is the same on any machine.
_MOST_FILES_TO_PLAN = 3000
_MOST_TANGLED_TO_PLAN = 250


class MapData(TypedDict):
    """What the page draws. map-page/src/data.ts describes each field."""

    name: str
    checked: bool
    unseen: str
    aside: str
    since: str
    noHistory: str
    term: str
    flat: bool
    shelves: Sequence[Mapping[str, str | int | None]]
    parts: Sequence[int]
    partNames: Sequence[str]
    partStarts: Sequence[int]
    subsystems: Sequence[str]
    groups: Sequence[str]
    roles: Sequence[str]
    phrases: Sequence[str]
    files: Mapping[str, Sequence[str] | Sequence[int]]
    central: Sequence[int]
    special: Sequence[Sequence[int | str]]
    imports: Mapping[str, Sequence[int]]
    otherUsers: Mapping[str, Sequence[int]]
    wrong: Sequence[Sequence[int | str]]
    tangles: Sequence[Sequence[int]]
    plan: NotRequired["PlanData"]


def snapshot_data(snapshot: GraphSnapshot, seed: int = 0) -> MapData:
    architecture, history, name = snapshot.architecture(seed), snapshot.history(), snapshot.path.name
    if not isinstance(snapshot, Snapshot):
        return map_data(architecture, None, name, history=history)
    state, findings = snapshot.state, snapshot.check()
    return map_data(
        architecture, state.codebase, name, state.scope, findings, True, snapshot.gaps(), history, state.users
    )


def map_data(
    architecture: Architecture,
    codebase: Codebase | None,
    name: str,
    scope: Scope = _WHOLE_PROJECT,
    findings: Sequence[Finding] = (),
    is_checked: bool = False,
    gaps: Gaps | None = None,
    history: History | None = None,
    users: Users | None = None,
) -> MapData:
    """The codebase and the users have paths from the root, and the rest from the scope.

    Unless `is_checked` says that the findings are all there are, the imports that go up are marked too.
    In an editor, the findings that are not known stand out as new, and the history may be yet to come.
    """
    graph, stack, recent = architecture.graph, stack_of(architecture), recent_changes(history or History())
    imports, phrases = _imports(architecture, codebase, scope)
    users, paths = users or Users.of_graph(graph), list(map(scope.from_root, graph.nodes))
    wrong = reported(architecture, findings)
    new = reported(architecture, (finding for finding in findings if not finding.known))
    columns = imports["source"], imports["target"], imports["kind"]
    if not is_checked:
        wrong = against_order(architecture, zip(*columns, strict=True)) | wrong
    subsystems, subsystem_names = _numbered(architecture.subsystems)
    groups, group_names = _numbered(architecture.groups)
    return {
        "name": printable(name),
        "checked": is_checked,
        "unseen": unseen_sentence(gaps.unread, len(gaps.unresolved)) if gaps else "",
        "aside": aside_sentence(architecture),
        "since": recent.since or "",
        "noHistory": "" if recent.since else _why_no_colours(history),
        "term": wrong_term(wrong),
        "flat": stack.says_little(),
        "shelves": [
            {"label": stack.label(number), "level": None if stack.has_declared_layers() else row.level}
            for number, row in enumerate(stack.rows)
        ],
        "parts": [part.row for part in stack.parts],
        "partNames": [part.name for part in stack.parts],
        "partStarts": [starting_node(architecture, part) for part in stack.parts],
        "subsystems": subsystem_names,
        "groups": group_names,
        "roles": [role.name.lower() for role in Role],
        "phrases": [", ".join(names) for names in phrases],
        "files": {
            "path": list(graph.nodes),
            "subsystem": subsystems,
            "group": groups,
            "role": list(graph.roles),
            "part": stack.part_of,
            "shelf": stack.row_of,
            "users": list(map(users.count, paths)),
            "commits": [recent.counts.get(path, 0) for path in graph.nodes],
            "height": [round((height or 0) * 100_000) for height in architecture.layering.height],
        },
        "central": most_central(architecture, range(len(graph.nodes))),
        "special": [[node, kind] for node, kind in sorted(architecture.special.items())],
        "imports": imports,
        "otherUsers": _other_users(users, paths, imports),
        "wrong": [[*pair, message, pair in new] for pair, message in sorted(wrong.items())],
        "tangles": tangles_of(graph.nodes, zip(*columns, strict=True)),
    }


def is_worth_planning(data: MapData) -> bool:
    """Is there something to cure, and is a plan quick enough to be made unasked?"""
    tangled = sum(map(len, data["tangles"]))
    is_small = len(data["files"]["path"]) <= _MOST_FILES_TO_PLAN and tangled <= _MOST_TANGLED_TO_PLAN
    return is_small and bool(tangled or data["wrong"])


def ailing_files(data: MapData) -> list[str]:
    """Those in a tangle, or at either end of a red arrow."""
    nodes = set(chain(*data["tangles"], *(each[:2] for each in data["wrong"])))
    return [str(path) for node, path in enumerate(data["files"]["path"]) if node in nodes]


def _why_no_colours(history: History | None) -> str:
    """Not the history's own notice. That can name the user's folders, and pages get passed on."""
    if history is None:
        return "The history is still being read."
    lack = "This clone is shallow" if history.is_shallow else "There is no git history"
    return f"{lack}, so the map cannot be coloured by change."


def page_html(data: MapData, is_served: bool = False) -> str:
    """One file that loads nothing, and runs only its own script. A served one talks to its editor."""
    # With no "<" in it, no name can end the element or open a comment.
    text = to_json(data).decode().replace("<", "\\u003c")
    head, script = _frame(is_served)
    return f'{head}<script type="application/json" id="map-data">{text}</script>\n{script}'


@cache
def _frame(is_served: bool) -> tuple[str, str]:
    script, style = ((_BUNDLE / name).read_text(encoding="utf-8") for name in ("map.js", "map.css"))
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * is_served
    )
    head = (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Archline map</title>\n<style>{style}</style>\n</head>\n<body{' data-served' * is_served}>\n"
        "<noscript>This map is drawn by a script, and scripts are turned off.</noscript>\n"
    )
    return head, f"<script>{script}</script>\n</body>\n</html>\n"


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _numbered(values: Sequence[Value]) -> tuple[list[int], list[Value]]:
    """Each value's number, and the distinct values."""
    numbers: dict[Value, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values], list(numbers)


def _other_users(
    users: Users, paths: Sequence[str], imports: Mapping[str, list[int]]
) -> dict[str, list[int]]:
    """The columns of the uses that no import on the map shows, such as those through a barrel."""
    nodes = {path: node for node, path in enumerate(paths)}
    uses = {(nodes[user], used) for path, used in nodes.items() for user in users.of(path) if user in nodes}
    others = sorted(uses.difference(zip(imports["source"], imports["target"], strict=True)))
    return {"source": [source for source, _ in others], "target": [target for _, target in others]}


def _imports(
    architecture: Architecture, codebase: Codebase | None, scope: Scope
) -> tuple[dict[str, list[int]], list[tuple[str, ...]]]:
    """The columns of the imports, in the order of their files, and the lists of names that they take."""
    graph = architecture.graph
    if codebase is None:
        ends = {"source": list(graph.sources), "target": list(graph.targets)}
        return ends | {"kind": list(graph.kinds), "line": [], "phrase": []}, []
    # The architecture may be a moment older than the codebase, so either can lack a file.
    nodes = {scope.from_root(path): node for node, path in enumerate(graph.nodes)}
    links, sources = [], []
    for path, node in nodes.items():
        own = [link for link in codebase.links.get(path, ()) if link.target in nodes]
        if codebase.roles.get(path) is not Role.TEST:
            own = [link for link in own if link.site.kind is not Kind.TEST]
        links += own
        sources += [node] * len(own)
    phrases, distinct = _numbered([link.names for link in links])
    columns = {
        "source": sources,
        "target": [nodes[link.target or ""] for link in links],
        "kind": list(bytes([link.site.kind for link in links])),
        "line": [link.site.line + 1 for link in links],
        "phrase": phrases,
    }
    return columns, distinct
