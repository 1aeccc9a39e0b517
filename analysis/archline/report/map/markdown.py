"""The map as a page short enough for an `AGENTS.md`: the subsystems, their order, and the rules."""

from collections.abc import Iterator, Sequence

from archline.api.analysis.stack import Part, files_in
from archline.api.snapshot import GraphSnapshot, Snapshot
from archline.report.graph import unseen_sentence
from archline.report.listing import largest_parts
from archline.report.map.overview import Overview, snapshot_overview
from archline.report.markdown_text import code_span, code_spans
from archline.report.rule_text import rule_bullet
from archline.report.terminal_text import counted

_MOST_PARTS = 20
_MOST_PLACES = 2
_MOST_USED = 3
_MOST_RULES = 10


def map_markdown(snapshot: GraphSnapshot, seed: int = 0) -> str:
    overview = snapshot_overview(snapshot, seed)
    blocks = [f"## Architecture of {code_span(snapshot.path.name)}", _introduction(overview)]
    blocks.append("\n".join(_levels(overview)))
    if isinstance(snapshot, Snapshot):
        gaps = snapshot.gaps()
        blocks += [
            unseen_sentence(gaps.unread, len(gaps.unresolved)),
            "### Rules",
            "\n".join(_rules(snapshot)),
        ]
        blocks.append("After a change, run `archline check --since HEAD`.")
    return "\n\n".join(filter(None, blocks))


def _introduction(overview: Overview) -> str:
    stack = overview.stack
    if not stack.parts:
        return "It has only tests, and tests have no layers."
    size = counted(files_in(stack.parts), "file")
    if len(stack.rows) == 1:
        return f"{size}, all on one level."
    source = "as the rules declare" if stack.has_declared_layers() else "as inferred from the imports"
    return f"{size}, from the top down, {source}. Each level builds on those below it."


def _levels(overview: Overview) -> Iterator[str]:
    """The most prominent parts, each under its level, and a count of the rest."""
    stack, paths = overview.stack, overview.architecture.graph.nodes
    places = largest_parts({paths[node]: at for at, part in enumerate(stack.parts) for node in part.nodes})
    shown = range(min(len(stack.parts), _MOST_PARTS))
    for row in sorted({stack.parts[at].row for at in shown}):
        level = stack.rows[row]
        yield (
            f"- Layer {code_span(level.layer)}"
            if level.is_declared
            else f"- Level {level.level}, {stack.label(row)}"
        )
        for at in shown:
            if stack.parts[at].row == row:
                yield f"  - {_part(overview, at, [place for place, _ in places[at].most_common()])}"
    if rest := stack.parts[len(shown) :]:
        yield f"- Not listed: {_size_of_rest(overview, rest)}"


def _part(overview: Overview, number: int, places: Sequence[str]) -> str:
    part, used = overview.stack.parts[number], overview.builds_on(number)[:_MOST_USED]
    builds_on = f" Builds on {code_spans(used)}." if used else ""
    if len(part.nodes) == 1:
        return f"{code_span(places[0])}.{builds_on}"
    folders = [place for place in places if place.endswith("/")]
    where = (
        code_spans(folders[:_MOST_PLACES])
        if folders
        else f"such as {code_span(overview.first_to_read(part))}"
    )
    is_all = len(places) == len(folders) <= _MOST_PLACES
    link = " in" if is_all else ", with" if folders else ","
    return f"{code_span(part.name)}: {counted(len(part.nodes), 'file')}{link} {where}.{builds_on}"


def _size_of_rest(overview: Overview, rest: Sequence[Part]) -> str:
    files = counted(files_in(rest), "file")
    return f"{files}." if overview.of_files else f"{counted(len(rest), 'more subsystem')}, with {files}."


def _rules(snapshot: Snapshot) -> Iterator[str]:
    rules = snapshot.state.loaded.rules
    for each in rules[:_MOST_RULES]:
        yield f"- {rule_bullet(each)}"
    if rest := rules[_MOST_RULES:]:
        yield f"- And {counted(len(rest), 'more rule')}, in the settings."
    if not rules:
        yield "- None is declared. Add no import that points up these levels, or that closes a cycle."
