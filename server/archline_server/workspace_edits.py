"""A patch, as the edit that a client applies. The client then has it in its undo history."""

from collections.abc import Callable, Collection, Iterator
from difflib import SequenceMatcher
from pathlib import Path

from lsprotocol import types

from archline.api.refactorings import FileChange, Patch
from archline.errors import ArchlineError
from archline_server.client import Client
from archline_server.documents import Text


def workspace_edit(
    patch: Patch, client: Client, root: Path, uri_of: Callable[[Path], str], clients_own: Collection[str] = ()
) -> types.WorkspaceEdit:
    """The client itself is about to rename the paths in `clients_own`. Texts are edited before any moves."""
    created = [uri_of(root / each.path) for each in patch.files if each.old_path is None]
    renames = [
        (uri_of(root / old), uri_of(root / new)) for old, new in patch.renames if old not in clients_own
    ]
    edits = []
    for change in patch.files:
        file = root / (change.old_path or change.path)
        document = client.open_files.get(file)
        if text_edits := list(_text_edits(change, document is not None, client.encoding)):
            version = document.version if document else None
            identifier = types.OptionalVersionedTextDocumentIdentifier(uri_of(file), version)
            edits.append((identifier, text_edits))
    operations = client.capability("workspace.workspace_edit.resource_operations") or ()
    if (created and "create" not in operations) or (renames and "rename" not in operations):
        raise ArchlineError("this editor cannot create or move files for us; use `archline move`")
    if not (created or renames or client.capability("workspace.workspace_edit.document_changes")):
        return types.WorkspaceEdit({identifier.uri: each for identifier, each in edits})
    return types.WorkspaceEdit(
        document_changes=[
            *map(types.CreateFile, created),
            *(types.TextDocumentEdit(identifier, each) for identifier, each in edits),
            *(types.RenameFile(old, new) for old, new in renames),
        ]
    )


def _text_edits(change: FileChange, is_open: bool, encoding: str) -> Iterator[types.TextEdit]:
    """Of whole lines, so that no column depends on how the client decodes the file."""
    if change.content == change.old_content:
        return
    # An editor takes the byte order mark off a file that it opens for us.
    codec = "utf-8" if is_open else "utf-8-sig"
    old, new = (
        Text(each.decode(codec, "surrogateescape"), encoding) for each in (change.old_content, change.content)
    )
    old_lines, new_lines = old.lines(), new.lines()
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        if kind != "equal":
            text = "".join(new_lines[new_start:new_end])
            if any("\udc80" <= character <= "\udcff" for character in text):
                raise ArchlineError(f"{change.old_path or change.path} is not UTF-8; use `archline move`")
            yield types.TextEdit(types.Range(_start_of(old, start), _start_of(old, end)), text)


def _start_of(text: Text, line: int) -> types.Position:
    """After a last line that has no line end, there is no further line to name."""
    if line and not text.lines()[line - 1].endswith(("\n", "\r")):
        return text.position(line - 1, len(text.line(line - 1)))
    return types.Position(line, 0)
