"""Completion and hovers in `archline.toml`, and under `[tool.archline]` in `pyproject.toml`."""

from collections.abc import Sequence
from contextlib import suppress

from lsprotocol import types

from archline.api.settings_cursor import Cursor, cursor_at, holds_own_settings, module_names
from archline.errors import ArchlineError
from archline_server.client import Client
from archline_server.documents import Document, Text
from archline_server.session import Session

TRIGGERS = ('"', ".", "/")


def completion(
    client: Client, session: Session | None, document: Document, position: types.Position
) -> types.CompletionList | None:
    text = document.text
    if (cursor := _cursor(document, text, position)) is None:
        return None
    from archline.report.settings_help import completions

    def names(typed: str, container: str | None) -> list[str]:
        if session and session.project:  # Else this would wait until the files have been read.
            with suppress(ArchlineError), session.project_alone() as project:
                return module_names(project, document.file, typed, container)
        return []

    takes_snippets = client.capability("text_document.completion.completion_item.snippet_support")
    line, column, items = position.line, _column(text, position), []
    for each in completions(cursor, names):
        start, end = (
            text.position(line, column - each.replaced[0]),
            text.position(line, column + each.replaced[1]),
        )
        is_snippet = each.is_snippet and takes_snippets
        items.append(
            types.CompletionItem(
                each.label,
                kind=types.CompletionItemKind[each.kind],
                documentation=each.description,
                filter_text=each.typed_as,
                insert_text_format=types.InsertTextFormat.Snippet if is_snippet else None,
                text_edit=types.TextEdit(
                    types.Range(start, end), each.text if is_snippet else each.plain_text
                ),
            )
        )
    return types.CompletionList(
        is_incomplete=cursor.is_in_string, items=items
    )  # A name goes on part by part.


def hover(document: Document, position: types.Position, formats: Sequence[str]) -> types.Hover | None:
    if (cursor := _cursor(document, document.text, position)) is None:
        return None
    from archline.report.settings_help import key_description

    kind = types.MarkupKind.Markdown if types.MarkupKind.Markdown in formats else types.MarkupKind.PlainText
    description = key_description(cursor)
    return types.Hover(types.MarkupContent(kind, description)) if description else None


def _cursor(document: Document, text: Text, position: types.Position) -> Cursor | None:
    if not holds_own_settings(document.file):
        return None
    lines = [text.line(number) for number in range(len(text.lines()) + 1)]
    if position.line >= len(lines):
        return None
    line, column = lines[position.line], text.column(position)
    before, behind = [*lines[: position.line], line[:column]], [line[column:], *lines[position.line + 1 :]]
    return cursor_at(document.file, "\n".join(before).removeprefix("\ufeff"), "\n".join(behind))


def _column(text: Text, position: types.Position) -> int:
    """As the analysis counts, which leaves out a byte order mark."""
    return text.column(position) - text.line(position.line).startswith("\ufeff")
