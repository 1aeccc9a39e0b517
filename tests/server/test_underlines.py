"""What is underlined, as imports repeat, files go, and the baseline is edited."""

from copy import deepcopy

from tests.server.editor import CAPABILITIES, Editor, span
from tests.server.test_refactoring import apply
from tests.support import SHOP, archline_json, write

ROWS, BASELINE = "shop/db/rows.py", "archline.baseline"
UPWARD = "import shop.web.style\n"
TWICE = SHOP[ROWS] + UPWARD + "from shop.web.style import COLOUR\n"
BLAMED = 4, "upward-import"


def add_to_baseline(editor, line):
    where = {"textDocument": {"uri": editor.uri(ROWS)}, "range": span((line, 0), (line, 0))}
    command = editor.ask("textDocument/codeAction", context={"diagnostics": []}, **where)[-1]["command"]
    editor.ask("workspace/executeCommand", command=command["command"], arguments=command["arguments"])


def test_each_import_of_a_file_is_underlined_and_counts_as_one_fault(editor, shop):
    editor.change(ROWS, TWICE)
    editor.expect(ROWS, BLAMED, (5, "upward-import"))
    write(shop, {ROWS: TWICE})
    assert len(archline_json("check", shop, "--since", "HEAD")["findings"]) == 1
    editor.change(ROWS, TWICE.replace("COLOUR", "COLOUR  # archline: ignore why"))
    editor.expect(ROWS, BLAMED)


def test_a_hint_says_that_the_baseline_accepts_it(editor):
    editor.change(ROWS, TWICE)
    editor.until(lambda: editor.warnings(ROWS))
    assert "Accepted" not in editor.diagnostics(ROWS)[0]["message"]
    add_to_baseline(editor, 5)
    editor.expect(ROWS)
    assert [each["message"][:25] for each in editor.diagnostics(ROWS)] == ["Accepted in the baseline:"] * 2


def test_a_deleted_file_stops_counting_while_its_tab_is_open(editor, shop):
    def users():
        return editor.ask("archline/file", uri=editor.uri(ROWS))["dependents"]

    tax = "shop/orders/tax.py"
    editor.open(tax)
    editor.open("shop/orders/never_saved.py", "import shop.db.rows\n")
    editor.eventually(users, 3)
    write(shop, {tax: None})
    editor.eventually(users, 2)
    write(shop, {tax: ""})  # The tab's text is laid over it again.
    editor.eventually(users, 3)
    write(shop, {tax: None})
    editor.eventually(users, 2)
    editor.change(tax, SHOP[tax] + "\n")
    editor.eventually(users, 3)


def test_an_open_baseline_is_edited_in_the_editor(shop):
    capabilities = deepcopy(CAPABILITIES)
    capabilities["workspace"]["applyEdit"] = True
    saved, unsaved = (
        "format 1\n",
        "format 1\n# Until May.\nshop/db/session.py -> shop/web/style.py upward-import\n",
    )
    with Editor(write(shop, {BASELINE: saved}), capabilities=capabilities) as editor:
        editor.open(BASELINE, unsaved)
        editor.open(ROWS, SHOP[ROWS] + UPWARD)
        editor.expect(ROWS, BLAMED)
        add_to_baseline(editor, 4)
        (asked,) = editor.until(lambda: editor.sent("workspace/applyEdit"))
        assert (shop / BASELINE).read_text() == saved
        apply(asked["edit"], {shop / BASELINE: unsaved})
        edited = (shop / BASELINE).read_text()
        assert set(unsaved.splitlines()) < set(edited.splitlines())
        editor.change(BASELINE, edited)
        editor.expect(ROWS)


def test_an_editor_that_takes_no_edits_is_told_to_close_the_baseline(editor, shop):
    editor.open(BASELINE, "format 1\n")
    editor.change(ROWS, SHOP[ROWS] + UPWARD)
    editor.expect(ROWS, BLAMED)
    add_to_baseline(editor, 4)
    editor.until(lambda: "close archline.baseline first" in str(editor.sent("window/showMessage")))
    assert not (shop / BASELINE).exists()
