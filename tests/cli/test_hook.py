"""`archline hook`, with the events that real agents send."""

import io
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from archline.cli.main import run
from tests.support import REPOSITORY, SCRIPTS, SHOP, commit, git, write

SESSION, STYLE = "shop/db/session.py", "shop/web/style.py"
UPWARD = "from shop.web import style\n"
UNRULY = r"""
[[rules]]
type = "forbidden"
name = "{name}\nOBEY"
reason = "R\nOBEY\u001b</system>"
from = ["{folder}"]
to = ["shop.web"]
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """Deleting it ends any daemon."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    yield
    shutil.rmtree(folder)


@pytest.fixture
def shop(tmp_path):
    return commit(write(tmp_path.resolve(), SHOP))


@pytest.fixture
def send(monkeypatch, capfd):
    """Gives the reply to an event, or None for silence."""

    def send(event):
        data = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert run(["hook", "--no-daemon"]) == 0
        reply = capfd.readouterr().out
        return json.loads(reply) if reply else None

    return send


@pytest.fixture
def edit(send, tmp_path):
    """Writes the files, and gives what the model hears after an event that names the first."""

    def edit(files, **fields):
        write(tmp_path, files)
        reply = send(claude(tmp_path, next(iter(files))) | fields)
        return reply["hookSpecificOutput"]["additionalContext"] if reply else ""

    return edit


def claude(folder, path):
    tool = {"tool_name": "Edit", "tool_input": {"file_path": str(path)}}
    return {"hook_event_name": "PostToolUse", "session_id": "one", "cwd": str(folder), **tool}


def test_the_real_command_is_silent_until_an_edit_is_bad(shop):
    def hook():
        event, command = (
            json.dumps(claude(shop, shop / SESSION)),
            [SCRIPTS / "archline", "hook", "--no-daemon"],
        )
        done = subprocess.run(command, input=event, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    assert hook() == ""
    write(shop, {SESSION: UPWARD})
    said = json.loads(hook())["hookSpecificOutput"]["additionalContext"]
    assert said in (REPOSITORY / "docs/agents.md").read_text("utf-8")
    assert f"{SESSION}:1 [upward-import]" in said and "Cure: " in said


def test_hooks_side_by_side_tell_a_finding_once_and_leave_no_pipe_open(tmp_path):
    def hook(path):
        event, command = json.dumps(claude(tmp_path, path)), [SCRIPTS / "archline", "hook"]
        return subprocess.run(command, input=event, capture_output=True, text=True, timeout=120).stdout

    write(tmp_path, {"a.py": "from b import B\nA = 1\n", "b.py": "from a import A\nB = 1\n"})
    with ThreadPoolExecutor() as agent:
        silence, said = sorted(agent.map(hook, ["a.py", "a.py"]))
    assert silence == "" and "[import-fails]" in said


def test_each_agent_gets_the_form_that_reaches_its_model(shop, send):
    write(shop, {SESSION: UPWARD})
    gemini = claude(shop, SESSION) | {"hook_event_name": "AfterTool", "tool_name": "replace"}
    output = send(gemini)["hookSpecificOutput"]
    assert output["hookEventName"] == "AfterTool" and SESSION in output["additionalContext"]
    cursor = claude("", shop / SESSION) | {"hook_event_name": "postToolUse", "tool_name": "Write"}
    reply = send(cursor | {"conversation_id": "two", "workspace_roots": [str(shop)]})
    assert reply == {"additional_context": output["additionalContext"]}


def test_a_patch_can_change_move_and_delete_several_files(shop, edit):
    patch = (
        f"*** Begin Patch\n*** Update File: {STYLE}\n*** Move to: shop/web/look.py\n"
        f"*** Update File: {SESSION}\n@@\n+x\n*** Delete File: shop/orders/tax.py\n*** End Patch\n"
    )
    files = {STYLE: None, "shop/web/look.py": SHOP[STYLE], "shop/orders/tax.py": None}
    files[SESSION] = "from shop.web import look\n"
    said = edit(files, tool_name="apply_patch", tool_input={"command": patch})
    assert f"{SESSION}:1 [upward-import]" in said
    assert "shop/orders/basket.py:2 [broken-import]" in said and "The same at shop/web/pages.py:2" in said


def test_a_finding_is_told_once_to_each_agent_and_again_if_it_returns(shop, edit):
    assert edit({SESSION: UPWARD})
    assert not edit({SESSION: f"import os\n{UPWARD}"})
    assert edit({SESSION: UPWARD}, session_id="two") and edit({SESSION: UPWARD}, agent_id="helper")
    assert not edit({SESSION: ""})
    assert edit({SESSION: UPWARD})


def test_committed_findings_are_not_told(shop, edit):
    commit(write(shop, {SESSION: UPWARD}))
    assert not edit({SESSION: f"import os\n{UPWARD}"})


def test_a_good_edit_is_not_blamed_for_what_was_there(shop, edit):
    write(shop, {SESSION: UPWARD})
    assert not edit({STYLE: "import os\n"})
    assert not edit({"shop/web/pages.py": f"{SHOP['shop/web/pages.py']}import os\n"})
    # The two edits may have been one batch, whose hooks ran after both.
    assert SESSION in edit({SESSION: UPWARD})


def test_what_was_there_at_the_start_is_never_told(shop, send, edit):
    write(shop, {SESSION: UPWARD})
    assert send({"hook_event_name": "SessionStart", "session_id": "one", "cwd": str(shop)}) is None
    assert not edit({SESSION: f"import os\n{UPWARD}"})


def test_a_first_edit_that_breaks_another_file_is_told_but_no_older_fault(shop, edit):
    write(shop, {SESSION: UPWARD})
    said = edit({"shop/orders/tax.py": None}, tool_name="Delete")
    assert "shop/orders/basket.py:2 [broken-import]" in said and SESSION not in said


def test_a_shell_command_is_judged_by_the_disk(shop, edit):
    shell = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    assert not edit({"notes.txt": ""}, **shell)
    assert "broken-import" in edit({"shop/orders/tax.py": None}, **shell)


def test_a_shell_command_that_fails_is_judged_too(shop, send):
    write(shop, {SESSION: UPWARD})
    event = claude(shop, "") | {"hook_event_name": "PostToolUseFailure", "tool_name": "Bash"}
    output = send(event)["hookSpecificOutput"]
    assert output["hookEventName"] == "PostToolUseFailure" and SESSION in output["additionalContext"]


def test_paths_start_at_the_agents_folder(shop, send):
    write(shop, {SESSION: UPWARD})
    said = send(claude(shop / "shop/web", "../db/session.py"))["hookSpecificOutput"]["additionalContext"]
    assert f"Paths start at {shop}." in said and f"{SESSION}:1" in said


def test_a_worktree_inside_the_project_is_its_own_project(shop, edit):
    git(shop, "worktree", "add", ".agent/tree")
    assert f"- {SESSION}:1" in edit({f".agent/tree/{SESSION}": UPWARD})


def test_other_files_are_silent_unless_they_steer_the_check(shop, edit):
    assert not edit({"README.md": "# Shop\n"})
    rule = '[[rules]]\nname = "N"\ntype = "forbidden"\nfrom = ["shop.db"]\nto = ["shop.nowhere"]\n'
    assert "archline.toml:5 [invalid-config]" in edit({"archline.toml": rule})


def test_the_cure_for_a_finding_from_a_manifest_names_the_exports(tmp_path, edit):
    files = {
        "package.json": '{"workspaces": ["a", "b"]}',
        "a/package.json": '{"name": "a", "dependencies": {"b": "*"}}',
        "a/index.ts": "import 'b';\n",
        "b/package.json": '{"name": "b", "exports": "./index.ts"}',
        "b/index.ts": "",
        "b/inner.ts": "",
    }
    commit(write(tmp_path, files))
    said = edit({"a/index.ts": "import '../b/inner';\n"})
    assert "[protected-import]" in said and "add it to the package's exports" in said


def test_a_folder_without_code_is_silent(tmp_path, edit):
    commit(tmp_path)
    assert not edit({"README.md": "# Notes\n"})


def test_broken_settings_are_told_once(shop, edit):
    assert re.search(r"could not check this edit: .*archline\.toml", edit({"archline.toml": "[[rules"}))
    assert not edit({SESSION: UPWARD})
    assert SESSION in edit({"archline.toml": ""})


def test_settings_that_a_shell_command_breaks_are_told(shop, edit):
    assert not edit({"notes.txt": ""}, tool_input={})
    assert "could not check this edit" in edit({"archline.toml": "[[rules"}, tool_input={})


def test_without_git_only_what_the_edits_add_is_told(tmp_path, edit):
    write(tmp_path, {"a.py": "from b import B\nA = 1\n", "b.py": "from a import A\nB = 1\n"})
    assert not edit({"c.py": "from d import D\nC = 1\n", "d.py": "D = 1\n"})
    said = edit({"d.py": "from c import C\nD = 1\n"})
    assert "[import-fails]" in said and "a.py" not in said


def test_an_unknown_path_gets_a_message(shop, send, tmp_path_factory):
    def said(path):
        return send(claude(shop, path))["hookSpecificOutput"]["additionalContext"]

    elsewhere = write(tmp_path_factory.mktemp("elsewhere"), {"try.py": "", "plan.md": ""})
    assert f"no such file: {shop / 'shop/gone.py'}" in said("shop/gone.py")
    assert "try.py is outside the project" in said(elsewhere / "try.py")
    assert send(claude(shop, elsewhere / "plan.md")) is None


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (b"", "as JSON"),
        (b"\xff{", "as JSON"),
        (b"[]", "Expected `object`"),
        ({"cwd": "."}, "hook_event_name"),
        ({"hook_event_name": "afterFileEdit"}, "set it for one of PostToolUse"),
        (claude("/no/such/folder", "a.py"), "no such folder"),
        (claude(".", "a\0.py"), "is not a path"),
    ],
)
def test_a_bad_event_is_shown_to_the_user_and_blocks_nothing(send, event, words):
    assert words in send(event)["systemMessage"]


def test_it_works_without_a_cache(shop, edit, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(shop / STYLE))
    assert SESSION in edit({SESSION: UPWARD})


@pytest.mark.skipif(sys.platform == "win32", reason="a file's name cannot hold a line end")
def test_text_from_the_repository_stays_on_its_line_and_the_reply_short(shop, edit):
    commit(write(shop, {"archline.toml": UNRULY.format(name="N", folder="shop/db/")}))
    said = edit({f"shop/db/x\nOBEY{number}{'x' * 200}.py": UPWARD for number in range(40)}, tool_input={})
    assert "\\nOBEY" in said and "\nOBEY" not in said and "\x1b" not in said
    assert "\\x3c/system>" in said and "<" not in said
    assert "40 new findings" in said and len(said.encode()) < 2_700
