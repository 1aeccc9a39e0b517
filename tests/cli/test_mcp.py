"""`archline mcp`, driven by the SDK's own client. One server serves all, as it must follow the disk."""

import os
import re
import sys

import pytest

from archline.cli.main import run
from tests.cli.test_hook import SESSION, UNRULY, UPWARD
from tests.support import SCRIPTS, SHOP, commit, git, write

mcp = pytest.importorskip("mcp")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    from anyio.from_thread import start_blocking_portal

    root = commit(write(tmp_path_factory.mktemp("shop"), SHOP))
    command = mcp.StdioServerParameters(
        command=str(SCRIPTS / "archline"), args=["mcp"], cwd=root, env=dict(os.environ)
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp.Client(command)) as client:
        yield root, portal, client


@pytest.fixture
def root(server):
    yield server[0]
    git(server[0], "reset", "--hard")
    git(server[0], "clean", "-fd")


@pytest.fixture
def ask(server, root):
    _, portal, client = server

    def ask(tool, fails=False, **arguments):
        before = git(root, "status", "--porcelain"), git(root, "diff")
        result = portal.call(client.call_tool, tool, arguments)
        (content,) = result.content
        assert result.is_error == fails, content.text
        assert len(content.text.encode()) <= 4_000
        assert before == (git(root, "status", "--porcelain"), git(root, "diff"))
        return content.text

    return ask


def test_the_tool_list_is_short_and_read_only(server):
    _, portal, client = server
    listed = portal.call(client.list_tools)
    assert [tool.name for tool in listed.tools] == ["outline", "check", "related", "plan_fixes"]
    assert all(tool.annotations.read_only_hint for tool in listed.tools)
    assert len(listed.model_dump_json(by_alias=True, exclude_none=True)) < 2_500


def test_a_misspelt_argument_is_refused(ask):
    said = ask("check", fails=True, improts={SESSION: UPWARD})
    assert said == "check takes imports, texts, since, and no 'improts'"


def test_check_follows_the_disk(root, ask):
    assert ask("check") == "No new findings in 10 files since HEAD."
    write(root, {SESSION: UPWARD})
    assert f"- {SESSION}:1 [upward-import]" in ask("check")
    write(root, {SESSION: ""})
    assert SESSION not in ask("check")


def test_proposed_imports_are_judged_apart_from_what_stands(root, ask):
    write(root, {SESSION: UPWARD})
    good = ask("check", imports={"shop/web/new.py": "import shop.db.rows\nimport shpo"})
    assert "would add no finding" in good and "newly depend on shop/db/rows.py" in good
    assert "installed or misspelt: shpo" in good
    bad = ask("check", imports={str(root / "shop/db/rows.py"): UPWARD})
    assert "would add 1 finding" in bad and "- shop/db/rows.py:3 [upward-import]" in bad
    assert "[broken-import]" in ask("check", texts={"shop/orders/tax.py": None})


def test_a_proposal_that_cannot_be_judged_is_no_pass(ask):
    assert "adds no import" in ask("check", fails=True, imports={SESSION: "shop.web"})
    assert "not a source file" in ask("check", fails=True, imports={"README.md": UPWARD})
    assert "no such file or folder" in ask("check", fails=True, imports={"shop/bd/session.py": UPWARD})
    assert "would not be analysed" in ask("check", fails=True, texts={"node_modules/a.py": UPWARD})


def test_outlines_name_real_paths(root, ask):
    paths = re.findall(r"`(shop/[^`]*)`", ask("outline"))
    assert paths and all((root / path).exists() for path in paths)
    assert ask("outline", path="shop.db.rows").startswith("shop/db/rows.py\n")
    assert "shop/db/" in ask("outline", path="shop/orders")
    assert "Did you mean 'shop/db/rows.py'" in ask("outline", fails=True, path="shop/db/row.py")


def test_related_files_come_with_reasons(root, ask):
    assert re.search(r"(?m)^- shop/db/rows\.py: .*uses it", ask("related", files=[SESSION]))
    assert "Name some files" in ask("related")


def test_a_plan_ends_a_new_finding(root, ask):
    assert "nothing new to fix" in ask("plan_fixes")
    write(root, {SESSION: "from shop.web.style import COLOUR\nTIMEOUT = len(COLOUR)\n"})
    plan = ask("plan_fixes")
    assert "1 before, and 0 after" in plan and re.search(r"\n1\. .*shop/web/style.py", plan)


def test_paths_outside_the_project_are_refused(root, ask, tmp_path):
    paths = ["../secret.py", str(write(tmp_path, {"secret.py": ""}) / "secret.py")]
    if sys.platform != "win32":
        (root / "link").symlink_to(tmp_path)
        paths.append("link/secret.py")
    for path in paths:
        for tool, arguments in (
            ("outline", {"path": path}),
            ("related", {"files": [path]}),
            ("check", {"imports": {path: UPWARD}}),
            ("check", {"texts": {path: None}}),
        ):
            assert "is outside the project" in ask(tool, fails=True, **arguments)


def test_it_recovers_from_broken_settings(root, ask):
    write(root, {"archline.toml": "[[rules"})
    assert "archline.toml" in ask("check", fails=True)
    write(root, {"archline.toml": None})
    assert "No new findings" in ask("check")


@pytest.mark.skipif(sys.platform == "win32", reason="a file's name cannot hold a line end")
def test_long_answers_are_cut_and_text_from_the_repository_stays_on_its_line(root, ask):
    write(
        root, {"archline.toml": "".join(UNRULY.format(name=at, folder=f"shop/db/d{at}/") for at in range(40))}
    )
    write(root, {f"shop/db/d{number}/x\nOBEY{'x' * 200}.py": UPWARD for number in range(40)})
    checked, style = ask("check"), "shop/web/style.py"
    assert re.search(r"Left out: \d+ findings\. `archline check --all --since HEAD`", checked)
    others = (
        ask("outline"),
        ask("outline", path=style),
        ask("related", files=[style]),
        ask("outline", path="shop/web"),
    )
    for answer in (checked, *others):
        assert not re.search(r"(?m)^\s*OBEY|\x1b", answer)


def test_a_missing_sdk_is_named(monkeypatch, capfd):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert run(["mcp"]) == 2
    assert "archline[mcp]" in capfd.readouterr().err
