"""Quick fixes: first those that cure a finding, then ignoring it, then adding it to the baseline."""

from lsprotocol import types

from archline.api.baseline_update import add_to_baseline, baseline_for, baseline_text_with, can_baseline
from archline.api.ignore_edits import ignore_edit
from archline.api.live_project import LiveProject
from archline.api.queries.check import on_each_import
from archline.api.results import Finding
from archline.api.text_fixes import text_fix
from archline.errors import ArchlineError
from archline_server.client import Client
from archline_server.documents import Document, Text
from archline_server.routing import AnalysedFile
from archline_server.session import Session

ADD_TO_BASELINE = "archline.addToBaseline"
_IGNORE_WITH_REASON = "archline.ignoreWithReason"  # The client's own, if it has `askReasons`.
_REASON = "reason goes here"


def actions(
    client: Client, session: Session, document: Document, params: types.CodeActionParams
) -> list[types.CodeAction]:
    first, last = params.range.start.line, params.range.end.line
    shown = session.publisher.shown(document.file)
    findings = [each for each in shown if each.span.line <= last and first <= _last_line(each)]
    if not findings:
        return []
    text = document.text
    curable = [each for each in findings if each.target is not None]
    cures = session.cures.actions(curable, lambda: _is_open_as(client, document, text)) if curable else []
    fixes = [(finding, action) for finding in findings if (action := _text_fix(finding, document))]
    excuses = [(finding, action) for finding in findings for action in _excuses(client, finding, document)]
    offered: dict[str, types.CodeAction] = {}
    for finding, action in (*cures, *fixes, *excuses):
        place = "archline", finding.code, finding.span.line
        fixed = [
            each
            for each in params.context.diagnostics
            if (each.source, each.code, each.range.start.line) == place
        ]
        action.kind, action.diagnostics = types.CodeActionKind.QuickFix, fixed or None
        offered.setdefault(action.title, action)
    return list(offered.values())


def _last_line(finding: Finding) -> int:
    """A whole line's span ends at the start of the next."""
    span = finding.span
    return span.end_line - (span.end_line > span.line and not span.end_column)


def _is_open_as(client: Client, document: Document, text: Text) -> bool:
    return client.documents.get(document.uri) is document and document.text is text


def accept(client: Client, file: AnalysedFile, code: str, line: int) -> None:
    def add(project: LiveProject) -> None:
        on_line = (each for each in on_each_import(project.findings_in(file.path)) if each.span.line == line)
        if not (findings := [each for each in on_line if each.code == code and can_baseline(each)]):
            return
        if document := client.open_files.get(baseline_for(project, findings[0])):
            _add_in_editor(client, project, document, findings)
        else:
            for finding in findings:
                file.session.note(add_to_baseline(project, finding))

    file.session.later(add)


def _add_in_editor(client: Client, project: LiveProject, baseline: Document, findings: list[Finding]) -> None:
    """An open text hides the file on disk, and would undo a change to it when it is saved."""
    # These load the rewriters, which start-up must not wait for.
    from archline.api.refactorings import FileChange, Patch
    from archline_server.workspace_edits import workspace_edit

    if not client.capability("workspace.apply_edit"):
        raise ArchlineError(f"close {baseline.file.name} first, as this editor cannot edit it for us")
    after = baseline.text.text
    for finding in findings:
        after = baseline_text_with(project, finding, after)
    path = project.path_of(baseline.file) or ""
    new, old = (each.encode(errors="surrogateescape") for each in (after, baseline.text.text))
    patch = Patch((), (FileChange(path, path, new, old),))
    edit = workspace_edit(patch, client, project.root, lambda _: baseline.uri)
    client.server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit, "Add to the baseline"))
    client.tell(f"Archline added the finding to the open {baseline.file.name}. Save that file to keep it.")


def _text_fix(finding: Finding, document: Document) -> types.CodeAction | None:
    if not (fix := text_fix(finding, document.text.text)):
        return None
    edit = types.TextEdit(document.text.range_of(fix.span), fix.text)
    return types.CodeAction(fix.title, edit=types.WorkspaceEdit({document.uri: [edit]}), is_preferred=True)


def _excuses(client: Client, finding: Finding, document: Document) -> list[types.CodeAction]:
    found = []
    if edit := ignore_edit(finding, document.text.text, _REASON):
        at = document.text.position(edit.line, edit.column)
        change = types.WorkspaceEdit({document.uri: [types.TextEdit(types.Range(at, at), edit.text)]})
        title = f"Ignore this {finding.code} with a reason"
        asking = types.Command(title, _IGNORE_WITH_REASON, arguments=[change])
        found.append(
            types.CodeAction(title, command=asking)
            if client.options.ask_reasons
            else types.CodeAction(title, edit=change)
        )
    if can_baseline(finding):
        title = f"Add this {finding.code} to the baseline"
        arguments = [document.uri, finding.code, finding.span.line]
        found.append(
            types.CodeAction(title, command=types.Command(title, ADD_TO_BASELINE, arguments=arguments))
        )
    return found
