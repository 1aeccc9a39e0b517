"""A client that names no folder, as when a single file is opened."""

from tests.server.editor import Editor
from tests.support import SHOP, commit, write

ROWS = "shop/db/rows.py"


def test_each_file_is_analysed_with_its_repository_if_it_has_one(tmp_path):
    root = tmp_path.resolve()
    for name in ("first", "second"):
        commit(write(root / name, SHOP))
    write(root / "loose", SHOP)
    with Editor(root, rootUri=None, workspaceFolders=None) as editor:
        for name in ("loose", "first", "second"):
            editor.open(f"{name}/{ROWS}", "from shop.web import style\n" + SHOP[ROWS])
        editor.open("first/shop/web/pages.py")
        for name in ("first", "second"):
            editor.expect(f"{name}/{ROWS}", (0, "upward-import"))
            editor.ready(f"{name}/{ROWS}")
        assert [folder["name"] for folder in editor.ask("archline/outline")] == ["first", "second"]
        assert editor.ask("archline/map", uri=editor.uri(f"second/{ROWS}"))["uri"] == editor.uri("second")


def test_beside_a_named_folder_no_other_repository_is_read(editor, tmp_path):
    other = commit(write(tmp_path / "other", SHOP))
    editor.open(other / ROWS)
    assert len(editor.ask("archline/outline")) == 1 and editor.lenses(other / ROWS) == []
