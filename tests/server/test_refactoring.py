import os
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest
from pygls.uris import to_fs_path

from tests.server.editor import CAPABILITIES, Editor, span
from tests.structure.test_misplaced import with_tax_at
from tests.support import HAS_GIT, SHOP, commit, write

ROWS, TAX = "shop/db/rows.py", "shop/orders/tax.py"
BASKET = "from shop.orders.basket import Basket\n"
ABLE = deepcopy(CAPABILITIES)
ABLE["workspace"]["workspaceEdit"] = {"documentChanges": True, "resourceOperations": ["create", "rename"]}


def apply(edit, buffers=None):
    """To the disk, where the text of a buffer first takes the place of its file's."""
    plain = [
        {"textDocument": {"uri": uri}, "edits": edits} for uri, edits in (edit.get("changes") or {}).items()
    ]
    for file, text in (buffers or {}).items():
        file.write_bytes(text.encode())
    for change in edit.get("documentChanges") or plain:
        if change.get("kind") == "create":
            write(Path(), {to_fs_path(change["uri"]): ""})
        elif change.get("kind") == "rename":
            Path(to_fs_path(change["oldUri"])).rename(to_fs_path(change["newUri"]))
        else:
            file = Path(to_fs_path(change["textDocument"]["uri"]))
            lines = file.read_bytes().decode().splitlines(keepends=True)
            for each in reversed(change["edits"]):
                start, end = (
                    len("".join(lines[: at["line"]])) + at["character"]
                    for at in map(each["range"].get, ("start", "end"))
                )
                text = "".join(lines)
                lines = (text[:start] + each["newText"] + text[end:]).splitlines(keepends=True)
            file.write_bytes("".join(lines).encode())


def loads(root, module):
    return subprocess.run([sys.executable, "-Bc", f"import {module}"], cwd=root).returncode == 0


@pytest.fixture
def able(shop):
    with Editor(shop, capabilities=ABLE) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        yield editor


def fixes(editor, text, path=ROWS):
    editor.change(path, text)
    editor.until(lambda: editor.warnings(path))
    return offered_at(editor, path, editor.warnings(path)[0][0])


def offered_at(editor, path, line):
    where = {"textDocument": {"uri": editor.uri(path)}, "range": span((line, 0), (line, 0))}
    found = editor.ask("textDocument/codeAction", context={"diagnostics": []}, **where)
    return {action["title"]: action.get("edit") for action in found}


def will_rename(editor, old, new):
    return editor.ask(
        "workspace/willRenameFiles", files=[{"oldUri": editor.uri(old), "newUri": editor.uri(new)}]
    )


def messages(editor):
    return " ".join(each["message"] for each in editor.sent("window/showMessage"))


def test_cures_come_first_and_each_ends_the_finding(able, shop):
    text = BASKET + "\n\nclass Row:\n    def owner(self) -> Basket: ...\n"
    offered = fixes(able, text)
    assert next(iter(offered)) == "Import only for types"
    assert [title.split()[0] for title in offered][-2:] == ["Ignore", "Add"]
    apply(offered["Import only for types"], {shop / ROWS: text})
    able.change(ROWS, (shop / ROWS).read_text())
    able.expect(ROWS)
    assert loads(shop, "shop.db.rows") and loads(shop, "shop.orders.basket")


def test_importing_in_the_function_is_the_last_cure(able):
    text = BASKET + "\n\nclass Row:\n    def owner(self):\n        return Basket()\n"
    write(able.root, {"archline.toml": 'disable = ["upward-import"]\n'})
    able.eventually(lambda: list(fixes(able, text))[-3:-2], ["Import inside the function that needs it"])


def test_a_declaration_is_moved_down_to_a_new_file(able, shop):
    write(shop, {"shop/web/style.py": "COLOUR = 'green'\nWIDTH = 80\n"})
    able.open("shop/web/style.py")
    text = "from shop.web.style import COLOUR\n\n\nclass Row:\n    colour = COLOUR\n"
    offered = fixes(able, text)
    title = next(iter(offered))
    assert title.startswith("Move COLOUR to shop/db/")
    assert "Move shop/web/style.py to shop/db/" in offered
    apply(offered[title], {shop / ROWS: text})
    assert "shop.web" not in (shop / ROWS).read_text()
    assert loads(shop, "shop.web.pages") and loads(shop, "shop.web.style as s; s.COLOUR")


def test_a_moved_name_is_not_kept_importable_against_a_rule(shop):
    rule = '[[rules]]\ntype = "independent"\nname = "Apart"\nmodules = ["shop.web.style", "shop.db"]\n'
    write(shop, {"archline.toml": rule, "shop/web/style.py": "COLOUR = 'green'\nWIDTH = 80\n"})
    text = "from shop.web.style import COLOUR\n\n\nclass Row:\n    colour = COLOUR\n"
    with Editor(shop, capabilities=ABLE) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        title, edit = next(iter(fixes(editor, text).items()))
    assert title.startswith("Move COLOUR to shop/db/")
    apply(edit, {shop / ROWS: text})
    assert (shop / "shop/web/style.py").read_text() == "WIDTH = 80\n"


def test_the_code_that_needs_an_import_moves_up_unless_it_is_published(shop):
    text = BASKET + "\n\nclass Row: ...\n\n\ndef fresh():\n    return Basket()\n"
    title = "Move fresh to shop/orders/basket.py"
    write(shop, {"docs/rows.md": "Call `fresh`.\n"})
    with Editor(shop, capabilities=ABLE) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        assert title not in fixes(editor, text)
        write(shop, {"docs/rows.md": None})
        apply(fixes(editor, text + "\n")[title], {shop / ROWS: text + "\n"})
    assert "shop.orders" not in (shop / ROWS).read_text()
    assert loads(shop, "shop.orders.basket as b; b.fresh()")


def test_a_kept_cure_is_dropped_once_a_file_that_it_rewrites_changes(able, shop):
    write(shop, {"scripts/paint": "#!/usr/bin/env python\nfrom shop.web.style import COLOUR\n"})
    text, title = (
        "from shop.web.style import COLOUR\n\n\nclass Row:\n    c = COLOUR\n",
        "Move shop/web/style.py to shop/db/",
    )
    assert title in fixes(able, text)
    write(shop, {"scripts/paint": "#!/usr/bin/env python\nimport os\nfrom shop.web.style import COLOUR\n"})
    apply(offered_at(able, ROWS, 0)[title], {shop / ROWS: text})
    assert (shop / "scripts/paint").read_text().endswith("\nimport os\nfrom shop.db.style import COLOUR\n")


@pytest.mark.skipif(os.name == "nt" or not HAS_GIT, reason="it holds up git with a shell script")
def test_cures_are_sought_in_a_pause_and_hold_up_no_edit(shop, tmp_path):
    """A search lists the files with git, which here waits for as long as `hold` is there."""
    hold, searches, git = tmp_path / "hold", tmp_path / "searches", tmp_path / "bin/git"
    script = f"""#!/bin/sh
case "$*" in *"ls-files -z") echo >> '{searches}'; while [ -e '{hold}' ]; do sleep 0.05; done;; esac
exec '{shutil.which("git")}' "$@"
"""
    write(tmp_path, {"bin/git": script})
    git.chmod(0o755)
    text = "from shop.web.style import COLOUR\n\n\nclass Row:\n    colour = COLOUR\n"
    with Editor(shop, capabilities=ABLE, env={"PATH": f"{git.parent}:{os.environ['PATH']}"}) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        write(tmp_path, {"hold": "", "searches": ""})
        try:
            editor.change(ROWS, text)
            editor.eventually(searches.read_text, "\n")
            editor.change(ROWS, "\n" + text)
            editor.until(lambda: [line for line, *_ in editor.warnings(ROWS)] == [1])
        finally:
            hold.unlink()
        offered = offered_at(editor, ROWS, 1)
        assert offered_at(editor, ROWS, 1) == offered
        assert searches.read_text() == "\n\n"
    apply(offered["Move shop/web/style.py to shop/db/"], {shop / ROWS: "\n" + text})
    assert (shop / ROWS).read_text() == "\n" + text.replace("shop.web", "shop.db")


def test_a_declaration_that_needs_its_importer_moves_into_it(able, shop):
    write(shop, {TAX: "from shop.db.rows import Row\n\nRATE = 2\n\n\ndef blank():\n    return Row()\n"})
    able.open(TAX)
    text = "from shop.orders.tax import blank\n\n\nclass Row: ...\n\n\nMAKERS = [lambda: blank()]\n"
    apply(fixes(able, text)[f"Move blank to {ROWS}"], {shop / ROWS: text})
    assert loads(shop, "shop.orders.tax") and loads(shop, "shop.db.rows as r; r.MAKERS[0]()")


def test_a_cycle_is_cured_at_its_other_import(tmp_path):
    order = "from trade.buyer import Buyer\n\n\nclass Order:\n    def of(self, buyer: Buyer): ...\n"
    files = {"trade/__init__.py": "", "trade/order.py": order, "trade/buyer.py": "class Buyer: ...\n"}
    root, text = (
        write(tmp_path.resolve(), files),
        "from trade.order import Order\n\n\nclass Buyer(Order): ...\n",
    )
    with Editor(root, capabilities=ABLE) as editor:
        editor.open("trade/buyer.py")
        editor.ready("trade/buyer.py")
        offered = fixes(editor, text, "trade/buyer.py")
    apply(offered["For trade/order.py, import only for types"], {root / "trade/buyer.py": text})
    assert loads(root, "trade.order") and loads(root, "trade.buyer")


def test_an_excluded_file_follows_a_cure_as_it_is_now(shop):
    write(
        shop, {"archline.toml": 'exclude = ["/scripts/"]\n', "shop/web/style.py": "COLOUR = 1\nWIDTH = 8\n"}
    )
    text = "from shop.web.style import COLOUR\n\n\nclass Row:\n    colour = COLOUR\n"
    with Editor(shop, capabilities=ABLE) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        title = next(iter(fixes(editor, text)))
        write(shop, {"scripts/paint.py": "from shop.web.style import COLOUR\n"})
        apply(fixes(editor, text + "\n")[title], {shop / ROWS: text + "\n"})
    assert "shop.db" in (shop / "scripts/paint.py").read_text()
    assert loads(shop, "scripts.paint")


def test_a_misplaced_file_is_moved_and_its_hint_ends(tmp_path):
    files = {}
    for importer, target in with_tax_at("mail/tax.py"):
        files[importer] = files.get(importer, "") + f"import {target[:-3].replace('/', '.')}\n"
        files.setdefault(target, "")
    root = write(tmp_path.resolve(), files)
    with Editor(root, capabilities=ABLE) as editor:
        editor.open("mail/tax.py")
        editor.until(lambda: "misplaced-file" in [each["code"] for each in editor.diagnostics("mail/tax.py")])
        apply(offered_at(editor, "mail/tax.py", 0)["Move it there"])
    assert "import billing.tax\n" in (root / "billing/api.py").read_text()
    assert loads(root, "billing.api")
    with Editor(root) as editor:
        editor.open("billing/tax.py")
        editor.ready("billing/tax.py")
        assert editor.diagnostics("billing/tax.py") == []


def test_broken_settings_cost_only_the_cures_that_rewrite_them(shop):
    write(shop, {"archline.toml": '[[rules]]\ntype = "misspelt"\nmodules = ["shop.web.style"]\n'})
    text = "from shop.web import style\n\n\nclass Row:\n    def colour(self) -> style.Colour: ...\n"
    with Editor(shop, capabilities=ABLE) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        assert "Import only for types" in fixes(editor, text)


def test_no_move_is_offered_after_which_an_old_import_would_break_a_rule(tmp_path):
    rule = '[[rules]]\ntype = "forbidden"\nname = "Plain"\nfrom = ["shop.db"]\nexternal = ["flask"]\n'
    root = write(tmp_path.resolve(), SHOP | {"archline.toml": rule, "shop/web/style.py": "import flask\n"})
    with Editor(commit(root) if HAS_GIT else root, capabilities=ABLE) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        offered = fixes(editor, "from shop.web import style\n\n\nclass Row:\n    look = style\n")
    assert "Move shop/web/style.py to shop/db/" not in offered


def test_a_file_that_depends_on_its_place_is_not_moved_as_a_cure(able, shop):
    able.open("shop/web/style.py", "COLOUR = open(__file__ + '.txt').read()\n")
    offered = fixes(able, "from shop.web.style import COLOUR\n\n\nclass Row:\n    colour = COLOUR\n")
    assert [title.split()[0] for title in offered] == ["Ignore", "Add"]


def test_an_editor_that_cannot_move_files_is_offered_no_move(editor):
    offered = fixes(editor, "from shop.web.style import COLOUR\n\n\nclass Row:\n    colour = COLOUR\n")
    assert [title.split()[0] for title in offered] == ["Ignore", "Add"]


def test_a_rename_rewrites_imports_from_unsaved_text(able, shop):
    text = "# Not saved.\r\nfrom shop.db.rows import Row"
    able.open(TAX)
    able.change(TAX, text)
    edit = will_rename(able, ROWS, "shop/db/records.py")
    versions = {
        each["textDocument"]["uri"]: each["textDocument"]["version"] for each in edit["documentChanges"]
    }
    assert versions[able.uri(TAX)] > 0
    assert versions[able.uri("shop/orders/basket.py")] is None
    apply(edit, {shop / TAX: text})
    (shop / ROWS).rename(shop / "shop/db/records.py")
    assert (shop / TAX).read_bytes() == b"# Not saved.\r\nfrom shop.db.records import Row"
    assert loads(shop, "shop.web.pages")


# Keeps in a file how many views of the project are alive.
COUNTS_VIEWS = """
import sys, threading, time, weakref
from archline.workspace.view import WorkspaceView
from archline_server.main import main
views, start, record = weakref.WeakSet(), WorkspaceView.__init__, open(sys.argv.pop(), "w")
WorkspaceView.__init__ = lambda view, *a, **k: views.add(view) or start(view, *a, **k)
def count():
    while True:
        print(len(views), file=record, flush=True)
        time.sleep(0.05)
threading.Thread(target=count, daemon=True).start()
main()
"""


def test_the_states_that_renames_imagine_are_freed(shop, tmp_path):
    record, renames = tmp_path / "views", 6
    with Editor(shop, command=[sys.executable, "-c", COUNTS_VIEWS, record]) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        for _ in range(renames):
            assert will_rename(editor, ROWS, "shop/db/records.py")
        seen = len(record.read_text().split())
        editor.eventually(lambda: any(int(each) < renames for each in record.read_text().split()[seen + 1 :]))


def test_a_folder_is_renamed_for_a_client_with_plain_edits(editor, shop):
    apply(will_rename(editor, "shop/db", "shop/store"))
    (shop / "shop/db").rename(shop / "shop/store")
    assert loads(shop, "shop.web.pages")


def test_a_refused_rename_is_explained(able):
    assert will_rename(able, ROWS, "shop/db/not a name.py") is None
    able.until(lambda: "rewrote no import" in messages(able))


def test_it_stands_back_for_another_server_but_keeps_the_rules_current(shop):
    write(shop, {"archline.toml": '[subsystems]\nRows = ["shop.db.rows"]\n'})
    with Editor(shop, initializationOptions={"leaveRenames": [".py"]}) as editor:
        editor.ready(ROWS)
        assert list(will_rename(editor, ROWS, "shop/db/records.py")["changes"]) == [
            editor.uri("archline.toml")
        ]
        editor.tell("workspace/didChangeConfiguration", settings={"archline": {"renames": False}})
        assert will_rename(editor, ROWS, "shop/db/records.py") is None


def test_a_refused_move_is_not_logged_as_a_fault(shop, capfd):
    with Editor(shop, capabilities=ABLE) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        command = {"command": "archline.move", "arguments": [editor.uri(ROWS)] * 2}
        assert "already there" in editor.reply_to("workspace/executeCommand", command)["error"]["message"]
    assert "Traceback" not in capfd.readouterr().err


def test_the_move_command_gives_the_whole_move_or_the_reason(able, shop):
    def move(new):
        arguments = [able.uri(ROWS), able.uri(new)]
        return able.reply_to("workspace/executeCommand", {"command": "archline.move", "arguments": arguments})

    assert "already exists" in move("shop/db/session.py")["error"]["message"]
    apply(move("shop/db/records.py")["result"])
    assert loads(shop, "shop.web.pages, shop.db.records")
