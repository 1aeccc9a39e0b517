import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest
from pygls.uris import to_fs_path

from tests.server.editor import CAPABILITIES, Editor, span
from tests.support import write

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
    line = editor.warnings(path)[0][0]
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
    assert loads(shop, "shop.web.pages")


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


def test_the_move_command_gives_the_whole_move_or_the_reason(able, shop):
    def move(new):
        arguments = [able.uri(ROWS), able.uri(new)]
        return able.reply_to("workspace/executeCommand", {"command": "archline.move", "arguments": arguments})

    assert "already exists" in move("shop/db/session.py")["error"]["message"]
    apply(move("shop/db/records.py")["result"])
    assert loads(shop, "shop.web.pages, shop.db.records")
