"""Quick fixes: ignore a finding with a reason, or add it to the baseline."""

from lsprotocol import types

from archline.api.baseline import add_to_baseline, can_baseline
from archline.api.live import LiveProject
from archline.api.quick_fixes import ignore_edit
from archline.api.results import Finding
from archline_server.documents import Document
from archline_server.routing import AnalysedFile

ADD_TO_BASELINE = "archline.addToBaseline"
_REASON = "reason goes here"


def actions(file: AnalysedFile, document: Document, params: types.CodeActionParams) -> list[types.CodeAction]:
    first, last = params.range.start.line, params.range.end.line
    offered: dict[str, types.CodeAction] = {}
    for finding in file.session.publisher.shown(document.file):
        if finding.span.line <= last and first <= finding.span.end_line:
            fixed = [
                each
                for each in params.context.diagnostics
                if (each.source, each.code, each.range.start.line)
                == ("archline", finding.code, finding.span.line)
            ]
            for action in _actions_for(finding, document):
                action.kind, action.diagnostics = types.CodeActionKind.QuickFix, fixed or None
                offered.setdefault(action.title, action)
    return list(offered.values())


def accept(file: AnalysedFile, code: str, line: int) -> None:
    def add(project: LiveProject) -> None:
        for finding in project.findings_in(file.path):
            if (finding.code, finding.span.line) == (code, line) and can_baseline(finding):
                file.session.note(add_to_baseline(project, finding))

    file.session.later(add)


def _actions_for(finding: Finding, document: Document) -> list[types.CodeAction]:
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
