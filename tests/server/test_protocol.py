"""What the Language Server Protocol requires of any server."""

import os
import subprocess

import pytest

from tests.server.editor import CAPABILITIES, Editor, span
from tests.support import SCRIPTS, SHOP

ROWS = "shop/db/rows.py"
WITH_UPWARD = SHOP[ROWS] + "import shop.web.style\n"
BLAMED = 4, "upward-import"


def code_actions(editor, **context):
    where = {"textDocument": {"uri": editor.uri(ROWS)}, "range": span((4, 3), (4, 3))}
    return editor.ask("textDocument/codeAction", context={"diagnostics": []} | context, **where)


def test_nothing_is_served_before_initialize(shop):
    with Editor(shop, initialize=False) as editor:
        editor.open(ROWS, "")
        for method in ("archline/outline", "textDocument/hover", "no/such", "shutdown"):
            assert editor.reply_to(method, {})["error"]["code"] == -32002
        assert editor.reply_to("initialize", {"capabilities": 5, "processId": "x"})["error"]["code"] == -32602
        assert editor.reply_to("archline/outline", {})["error"]["code"] == -32002
        assert editor.received == []
        editor.initialize()
        editor.ready(ROWS)
        assert editor.hover(ROWS, 1, 8).startswith("`shop/db/session.py`")  # The empty text was dropped.
        assert editor.reply_to("initialize", {"capabilities": {}})["error"]["code"] == -32600


def test_the_log_is_utf8_on_any_code_page():
    variables = os.environ | {"PYTHONIOENCODING": "cp437"}
    header = b"Content-Length: %d\r\n\r\n"
    body = '{"jsonrpc": "2.0", "id": 2, "method": "workspace/executeCommand", "params": {"command": "数据"}}'
    start = b'{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}'
    given = b"".join(header % len(each) + each for each in (start, body.encode()))
    done = subprocess.run([SCRIPTS / "archline-server"], input=given, env=variables, capture_output=True)
    assert "数据".encode() in done.stderr


def test_exit_needs_no_initialize(shop):
    with Editor(shop, initialize=False) as editor:
        editor.send({"method": "exit"})
        assert editor.process.wait(30) == 1


def test_unknown_values_of_enumerations_are_accepted_and_kept(shop):
    numbers = {"valueSet": [1, 99]}
    capabilities = {
        "general": {"positionEncodings": ["utf-7", "utf-8"]},
        "workspace": {
            "workspaceEdit": {"resourceOperations": ["create", "copy"], "failureHandling": "retry"},
            "symbol": {"symbolKind": numbers, "tagSupport": numbers},
        },
        "textDocument": CAPABILITIES["textDocument"]
        | {
            "hover": {"contentFormat": ["asciidoc", "markdown"]},
            "completion": {"completionItemKind": numbers, "insertTextMode": 99},
            "publishDiagnostics": {"tagSupport": numbers},
            "rename": {"prepareSupportDefaultBehavior": 99},
            "semanticTokens": {"requests": {}, "tokenTypes": [], "tokenModifiers": [], "formats": ["new"]},
        },
    }
    with Editor(shop, capabilities=capabilities, trace="compact") as editor:
        assert editor.server["capabilities"]["positionEncoding"] == "utf-8"
        editor.ready(ROWS)
        editor.open(ROWS, WITH_UPWARD)
        editor.expect(ROWS, BLAMED)
        assert "**" in editor.hover(ROWS, 0, 0)
        sent = editor.diagnostics(ROWS)[0] | {"severity": 99, "tags": [1, 99]}
        offered = code_actions(editor, diagnostics=[sent], triggerKind=99)
        assert [action["diagnostics"] for action in offered] == [[sent], [sent]]


@pytest.mark.parametrize("capabilities", [CAPABILITIES, {}], ids=["literals", "commands"])
def test_code_actions_are_of_the_kinds_asked_for(shop, capabilities):
    with Editor(shop, capabilities=capabilities) as editor:
        editor.ready(ROWS)
        editor.open(ROWS, WITH_UPWARD)
        editor.expect(ROWS, BLAMED)
        fixes = code_actions(editor)
        assert fixes
        for only in (["quickfix"], ["source", "quickfix"], [""]):
            assert code_actions(editor, only=only) == fixes
        for only in (["source.organizeImports"], ["refactor"], ["quick"], ["quickfix.other"]):
            assert code_actions(editor, only=only) == []
