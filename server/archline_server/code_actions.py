"""Quick fixes: first those that cure a finding, then ignoring it, then adding it to the baseline."""

from lsprotocol import types

from archline.api.baseline import add_to_baseline, can_baseline
from archline.api.ignore_edits import ignore_edit
from archline.api.live_project import LiveProject
from archline.api.results import Finding
from archline_server.client import Client
from archline_server.documents import Document, Text
from archline_server.routing import AnalysedFile

ADD_TO_BASELINE = "archline.addToBaseline"
_REASON = "reason goes here"


def actions(
    client: Client, file: AnalysedFile, document: Document, params: types.CodeActionParams
) -> list[types.CodeAction]:
    first, last = params.range.start.line, params.range.end.line
    shown = file.session.publisher.shown(document.file)
    findings = [each for each in shown if each.span.line <= last and first <= each.span.end_line]
    if not findings:
        return []
    text = document.text
    cures = file.session.cures.actions(findings, lambda: _is_open_as(client, document, text))
    excuses = [(finding, action) for finding in findings for action in _excuses(finding, document)]
    offered: dict[str, types.CodeAction] = {}
    for finding, action in (*cures, *excuses):
        place = "archline", finding.code, finding.span.line
        fixed = [
            each
            for each in params.context.diagnostics
            if (each.source, each.code, each.range.start.line) == place
        ]
        action.kind, action.diagnostics = types.CodeActionKind.QuickFix, fixed or None
        offered.setdefault(action.title, action)
    return list(offered.values())


def _is_open_as(client: Client, document: Document, text: Text) -> bool:
    return client.documents.get(document.uri) is document and document.text is text


def accept(file: AnalysedFile, code: str, line: int) -> None:
    def add(project: LiveProject) -> None:
        for finding in project.findings_in(file.path):
            if (finding.code, finding.span.line) == (code, line) and can_baseline(finding):
                file.session.note(add_to_baseline(project, finding))

    file.session.later(add)


def _excuses(finding: Finding, document: Document) -> list[types.CodeAction]:
    found = []
    if edit := ignore_edit(finding, document.text.text, _REASON):
        at = document.text.position(edit.line, edit.column)
        change = types.WorkspaceEdit({document.uri: [types.TextEdit(types.Range(at, at), edit.text)]})
        found.append(types.CodeAction(f"Ignore this {finding.code} with a reason", edit=change))
    if can_baseline(finding):
        title = f"Add this {finding.code} to the baseline"
        arguments = [document.uri, finding.code, finding.span.line]
        found.append(
            types.CodeAction(title, command=types.Command(title, ADD_TO_BASELINE, arguments=arguments))
        )
    return found
