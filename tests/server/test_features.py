import re
import sys

import pytest
from pygls.uris import to_fs_path

from tests.server.editor import CAPABILITIES, Editor, span
from tests.support import HAS_GIT, SHOP, archline_json, commit, git, write

ROWS = "shop/db/rows.py"
UPWARD = "import shop.web.style\n"
WITH_UPWARD = SHOP[ROWS] + UPWARD
BLAMED = 4, "upward-import"
FORBID = (
    '[[rules]]\nname = "no sessions"\ntype = "forbidden"\nfrom = ["shop.db.rows"]\nto = ["shop.db.session"]\n'
)


def test_lenses_agree_with_the_command(editor, shop):
    file = next(each for each in archline_json("map", shop)["files"] if each["path"] == ROWS)
    cluster, layer, dependents = editor.lenses(ROWS)
    assert cluster.startswith(file["cluster"])
    assert layer.startswith(f"lower layer, level {file['level']} of")
    assert dependents.startswith("used by 2 files")


def test_an_upward_import_is_underlined_before_it_is_saved(editor):
    editor.change(ROWS, UPWARD, start=(4, 0))
    editor.expect(ROWS, BLAMED)
    (found,) = editor.diagnostics(ROWS)
    assert (found["source"], found["range"]) == ("archline", span((4, 0), (4, 21)))
    assert "lower layer" in found["message"]
    chain = [step["location"]["uri"] for step in found["relatedInformation"]]
    assert editor.uri("shop/web/pages.py") in chain
    with open(to_fs_path(found["codeDescription"]["href"]), encoding="utf-8") as page:
        assert "upward-import" in page.read()
    editor.close(ROWS)
    editor.expect(ROWS)


def test_hovers_answer_on_the_first_line_and_on_imports_alone(editor):
    assert re.search(
        r"Subsystem.*Layer.*lower.*Used by.*2 files.*Centrality", editor.hover(ROWS, 0, 3), re.DOTALL
    )
    assert editor.hover(ROWS, 1, 8).startswith("`shop/db/session.py`")
    assert editor.hover(ROWS, 3, 7) is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_a_file_name_stays_text_in_a_hover(editor, shop):
    path = "shop/db/`[x](command:y)<b>.py"
    write(shop, {path: ""})
    editor.ready(path)
    assert editor.hover(path, 0, 0).startswith(r"shop/db/\`\[x\](command:y)\<b\>.py")


def test_a_plain_client_gets_only_what_it_supports(shop):
    with Editor(shop, capabilities={}) as editor:
        editor.ready(ROWS)
        editor.open(ROWS, WITH_UPWARD)
        editor.expect(ROWS, BLAMED)
        assert "**" not in editor.hover(ROWS, 0, 0)
        (found,) = editor.diagnostics(ROWS)
        assert not found.keys() & {"relatedInformation", "codeDescription"}
        assert "shop/web/pages.py:1 imports" in found["message"]
        notice = set() if HAS_GIT else {"window/showMessage"}  # That there is no commit to compare with.
        assert {each["method"] for each in editor.received} == {"textDocument/publishDiagnostics", *notice}


def test_loading_reports_progress(editor):
    editor.until(lambda: any(sent["value"]["kind"] == "end" for sent in editor.sent("$/progress")))
    assert editor.sent("$/progress")[0]["value"]["kind"] == "begin"


def test_lens_commands_list_files(editor):
    def listed(command):
        found = editor.ask("workspace/executeCommand", command=command, arguments=[editor.uri(ROWS)])
        return [(item["uri"], item["line"]) for item in found["items"]]

    users = [(editor.uri("shop/orders/basket.py"), 0), (editor.uri("shop/orders/tax.py"), 0)]
    assert listed("archline.showDependents") == users
    assert "used by 2 files" in editor.sent("window/showMessage")[-1]["message"]
    assert (editor.uri(ROWS), 0) in listed("archline.showCluster")
    assert (editor.uri("shop/web/pages.py"), 0) not in listed("archline.showLayer")


def test_a_known_finding_is_a_hint_in_open_files_only(editor, shop):
    editor.close(ROWS)
    write(shop, {ROWS: WITH_UPWARD})
    editor.expect(ROWS, BLAMED)
    commit(shop)
    editor.until(lambda: editor.diagnostics(ROWS) == [])
    editor.open("shop/web/pages.py")
    editor.open(ROWS)
    editor.until(
        lambda: any(found["severity"] == 4 for shown in editor.published.values() for found in shown)
    )
    assert editor.warnings(ROWS) == []


def test_the_reference_is_the_merge_base_with_the_remote(shop, tmp_path):
    git(tmp_path, "clone", str(shop), "clone")
    git(tmp_path / "clone", "worktree", "add", "../tree", "-b", "topic")
    tree = commit(write(tmp_path.resolve() / "tree", {ROWS: WITH_UPWARD}))
    with Editor(tree) as editor:
        editor.expect(ROWS, BLAMED)
        git(tree, "update-ref", "refs/remotes/origin/main", "HEAD")
        editor.expect(ROWS)


def test_without_git_the_reference_is_the_start(tmp_path):
    root = write(tmp_path.resolve(), SHOP)
    with Editor(root) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        editor.change(ROWS, WITH_UPWARD)
        editor.expect(ROWS, BLAMED)


def test_settings_apply_as_they_are_typed_and_survive_a_mistake(editor):
    editor.open("archline.toml", FORBID)
    editor.expect(ROWS, (1, "forbidden-import"))
    editor.change("archline.toml", "exclud = []\n" + FORBID)
    editor.expect("archline.toml", (0, "invalid-config"))
    assert "exclude" in editor.diagnostics("archline.toml")[0]["message"]
    assert editor.warnings(ROWS) == [(1, "forbidden-import")]
    editor.close("archline.toml")
    editor.expect(ROWS)
    editor.expect("archline.toml")


def test_settings_and_ignores_on_disk_change_what_is_read(editor, shop):
    write(shop, {"archline.toml": 'exclude = ["tax.py"]'})
    editor.eventually(lambda: any(title.startswith("used by 1 file") for title in editor.lenses(ROWS)))
    git(shop, "rm", "--cached", "shop/orders/basket.py", "shop/web/style.py")
    write(shop, {".gitignore": "basket.py"})
    editor.eventually(lambda: "used by 0 files" in editor.lenses(ROWS))
    write(shop, {".git/info/exclude": "style.py"})
    editor.eventually(lambda: editor.lenses("shop/web/style.py"), [])


def test_a_person_can_turn_off_lenses_and_findings(editor):
    editor.change(ROWS, WITH_UPWARD)
    editor.expect(ROWS, BLAMED)
    options = {"lenses": ["layer"], "disable": ["upward-import"]}
    editor.tell("workspace/didChangeConfiguration", settings={"archline": options})
    editor.expect(ROWS)
    (title,) = editor.lenses(ROWS)
    assert "layer" in title


def test_quick_fixes_excuse_a_finding(editor, shop):
    editor.change(ROWS, WITH_UPWARD)
    editor.expect(ROWS, BLAMED)
    where = {"textDocument": {"uri": editor.uri(ROWS)}, "range": span((4, 3), (4, 3))}
    ignore, baseline = editor.ask("textDocument/codeAction", context={"diagnostics": []}, **where)
    (edit,) = ignore["edit"]["changes"][editor.uri(ROWS)]
    editor.change(
        ROWS, edit["newText"], start=(edit["range"]["start"]["line"], edit["range"]["start"]["character"])
    )
    editor.expect(ROWS)
    editor.change(ROWS, WITH_UPWARD)
    editor.expect(ROWS, BLAMED)
    editor.ask(
        "workspace/executeCommand", **{key: baseline["command"][key] for key in ("command", "arguments")}
    )
    editor.expect(ROWS)
    assert "shop/web/style.py" in (shop / "archline.baseline").read_text()


def test_the_outline_lists_files_that_are_set_aside_last(editor):
    write(editor.root, dict.fromkeys(["examples/first.py", "tests/test_rows.py"], "import shop.db.rows\n"))

    def last_two():
        [outline] = editor.ask("archline/outline") or [{"layers": []}]
        return [(each["name"], each["subsystems"][0]["files"]) for each in outline["layers"][-2:]]

    editor.eventually(last_two, [("tests", ["tests/test_rows.py"]), ("set aside", ["examples/first.py"])])


def test_several_folders_come_and_go(editor, tmp_path):
    other = commit(write(tmp_path.resolve() / "other", SHOP))
    write(other, {ROWS: WITH_UPWARD})
    folder = [{"uri": other.as_uri(), "name": "other"}]
    editor.tell("workspace/didChangeWorkspaceFolders", event={"added": folder, "removed": []})
    editor.expect(other / ROWS, BLAMED)
    editor.ready(other / ROWS)
    outlines = editor.ask("archline/outline")
    assert [[layer["name"] for layer in each["layers"]] for each in outlines] == [
        ["upper", "middle", "lower"]
    ] * 2
    editor.tell("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": folder})
    editor.expect(other / ROWS)
    assert editor.lenses(other / ROWS) == []
    assert editor.ask("archline/file", uri=editor.uri(ROWS))["dependents"] == 2


@pytest.mark.skipif(sys.platform != "win32", reason="it is about drive letters")
def test_a_drive_is_answered_as_the_client_spells_it(shop):
    as_vscode = f"file:///{shop.drive[0].lower()}%3A{shop.as_uri()[len('file:///C:') :]}"
    with Editor(shop, rootUri=as_vscode, workspaceFolders=None) as editor:
        editor.ready(ROWS)
        write(shop, {ROWS: WITH_UPWARD})
        editor.expect(ROWS, BLAMED)
        assert {sent["uri"] for sent in editor.sent("textDocument/publishDiagnostics")} == {
            f"{as_vscode}/{ROWS}"
        }
        assert editor.ask("archline/file", uri=f"{as_vscode}/{ROWS}")["path"] == ROWS


def test_a_cache_folder_needs_no_drive(shop, tmp_path):
    cache = tmp_path.resolve() / "cache"
    with Editor(shop, env={"XDG_CACHE_HOME": cache.as_posix().removeprefix(cache.drive)}) as editor:
        editor.ready(ROWS)
        editor.open(ROWS, WITH_UPWARD)
        editor.expect(ROWS, BLAMED)
        assert editor.diagnostics(ROWS)[0]["codeDescription"]["href"].startswith(cache.as_uri())


@pytest.mark.skipif(sys.platform == "win32", reason="making a link takes a privilege, and Wine makes none")
def test_a_linked_root_is_answered_under_its_own_name(shop, tmp_path):
    (link := tmp_path.resolve() / "link").symlink_to(shop)
    with Editor(link) as editor:
        editor.ready(ROWS)
        write(shop, {ROWS: WITH_UPWARD})
        editor.expect(ROWS, BLAMED)


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 4), ("utf-16", 2), ("utf-32", 1)])
def test_columns_follow_the_negotiated_encoding(shop, encoding, width):
    with Editor(shop, capabilities=CAPABILITIES | {"general": {"positionEncodings": [encoding]}}) as editor:
        editor.ready(ROWS)
        editor.open(ROWS, "a = '\f\u2028\x85'\r\nb = '😀'; pass\r\n")
        start = 8 + width
        editor.change(ROWS, UPWARD.strip(), start=(1, start), end=(1, 99))
        editor.expect(ROWS, (1, "upward-import"))
        assert editor.diagnostics(ROWS)[0]["range"] == span((1, start), (1, start + 21))
        editor.ready(ROWS)
        assert editor.hover(ROWS, 1, start - 1) is None
        assert editor.hover(ROWS, 1, start)


def test_an_import_that_fails_is_underlined_at_once_and_never_goes_back(tmp_path):
    low, high = "pkg/low/base.py", "pkg/high/view.py"
    files = {low: "BASE = 1\n", high: "from pkg.low.base import BASE\n", "pkg/__init__.py": ""}
    with Editor(write(tmp_path, files).resolve()) as editor:
        editor.open(low)
        editor.ready(low)
        editor.change(low, "import pkg.high.view\nBASE = 1\n")
        editor.expect(low, (0, "import-fails"))
        editor.change(low, "import pkg.high.view\nimport pkg\nBASE = 1\n")
        editor.change(low, files[low])
        editor.expect(low)
        sent = [each for each in editor.sent("textDocument/publishDiagnostics") if each["uri"].endswith(low)]
    first, *later, last = ([found["code"] for found in each["diagnostics"]] for each in sent)
    assert first in (["upward-import"], ["import-cycle"])
    assert later and all(codes == ["import-fails"] for codes in later)
    assert last == []
