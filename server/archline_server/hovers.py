"""Hovers: on the first line for the file, and on an import for its target. Elsewhere the language's own."""

import re
from collections.abc import Sequence

from lsprotocol import types

from archline.api.analysis.architecture import Architecture
from archline.api.live_project import Import, Kind
from archline.api.queries.explain import explain
from archline.api.results import span_of
from archline.report.hover_text import Fact, facts, import_fact
from archline.report.terminal_text import printable
from archline_server import related
from archline_server.documents import Text
from archline_server.routing import AnalysedFile

Section = tuple[str, list[Fact]]  # A file, and what is said of it.
_MOST_TARGETS = 4
# An underscore inside a word is no markup, and Neovim would show its backslash.
_MARKUP = re.compile(r"[\\`*\[\]<>&$~|]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@")


def hover(file: AnalysedFile, text: Text, position: types.Position, as_markdown: bool) -> types.Hover | None:
    architecture = file.session.architecture
    if architecture is None:
        return None
    at = position.line, text.column(position)
    links = [link for link in file.session.codebase.links.get(file.path, ()) if _covers(link.site, at)]
    targets = {link.target: link.site for link in links if link.target and link.target != file.path}
    sections = [
        _import(file, architecture, target, site.kind)
        for target, site in list(targets.items())[:_MOST_TARGETS]
    ]
    if len(sections) > 1:
        sections = [(path, told[:1]) for path, told in sections]
    if position.line == 0:
        sections += own_section(file)
    if not sections:
        return None
    site = next(iter(targets.values()), None)
    span = text.range_of(span_of(file.path, site)) if site else None
    kind = types.MarkupKind.Markdown if as_markdown else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, render(sections, as_markdown)), span)


def own_section(file: AnalysedFile) -> list[Section]:
    return [(file.path, told)] if (told := _facts(file, file.path, related.facts(file))) else []


def render(sections: list[Section], as_markdown: bool) -> str:
    if not as_markdown:
        blocks = ([path, *(f"{heading}: {text}" for heading, text in told)] for path, told in sections)
        return "\n\n".join("\n".join(map(printable, lines)) for lines in blocks)
    return "\n\n".join(
        "\n".join([_code(path), "", *(f"- **{heading}:** {_escaped(text)}" for heading, text in told)])
        for path, told in sections
    )


def _import(file: AnalysedFile, architecture: Architecture, target: str, kind: Kind) -> Section:
    source, position = architecture.position_of(file.path), architecture.position_of(target)
    edge = file.session.codebase.edges.get(file.path, {}).get(target)
    return target, [import_fact(kind, edge.weight if edge else 1, source, position), *_facts(file, target)]


def _facts(file: AnalysedFile, path: str, others: Sequence[Fact] = ()) -> list[Fact]:
    architecture = file.session.architecture
    if architecture is None or (node := architecture.node(path)) is None:
        return []
    used_by, importers = list(file.session.users.of(path)), file.session.codebase.importers.get(path, ())
    return facts(explain(architecture, node, used_by, len(importers), farthest=2), others)


def _covers(site: Import, at: tuple[int, int]) -> bool:
    return site.line <= at[0] <= site.end_line and (site.line, site.column) <= at <= (
        site.end_line,
        site.end_column,
    )


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _code(text: str) -> str:
    return _escaped(text) if "`" in text else f"`{printable(text)}`"
