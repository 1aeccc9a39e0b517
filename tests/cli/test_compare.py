import pytest

from tests.support import SHOP, archline, archline_json, write

FILES = {
    "a.csv": "ui/page,front\nui/form,front\ndb/rows,front\ndb/query,back\ndb/pool,back\nold,back\n",
    "b.sil": "SS(ui) = ui/page, ui/form\nSS(db) = db/rows, db/query, db/pool, new\n",
    "g.mdg": "ui/page ui/form 4\nui/form db/rows\ndb/query db/rows\ndb/query db/pool 4\n",
}


@pytest.fixture
def root(tmp_path):
    return write(tmp_path, FILES)


def test_the_report_names_what_differs(root):
    text = archline("compare", "a.csv", "b.sil", "--graph", "g.mdg", cwd=root).stdout
    assert "Compared on 5 files." in text
    assert "EdgeSim       80.0%" in text
    assert text.endswith(
        "1 file to move\n  db/rows  from front  to db\n\n1 file only in A\n  old\n\n1 file only in B\n  new\n"
    )


def test_either_side_may_be_the_folders(root):
    found = archline_json("compare", "a.csv", "folders", cwd=root)
    assert [move["path"] for move in found["moved"]] == ["db/rows", "old"]
    assert found["edgesim"] is None
    assert archline_json("compare", "folders", "a.csv", cwd=root)["mojo_reverse"] == found["mojo"] == 2


def test_an_isomorphic_file_may_count_in_both_its_clusters(root):
    found = archline_json("compare", "a.csv", "b.sil", "--graph", "g.mdg", "--isomorphic", cwd=root)
    assert (found["mojo"], found["edgesim"], found["isomorphic"]) == (0, 100, ["db/rows"])


def test_special_files_may_be_dropped(root):
    write(root, {"archline.toml": '[special]\nomnipresent = ["db/rows"]\n'})
    found = archline_json("compare", "a.csv", "b.sil", "--graph", "g.mdg", "--drop-special", cwd=root)
    assert (found["mojo"], found["common"], found["dropped"]) == (0, 4, ["db/rows"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.csv b.sil --isomorphic", "add --graph INPUT"),
        ("folders folders", "only one side can be `folders`"),
        ("a.csv other.csv", "no file in common: a.csv has 'db/pool', and other.csv has 'x'"),
        ("a.csv b.sil --graph other.mdg", "other.mdg: has none of the files compared"),
        ("a.csv absent.rsf", "absent.rsf: No such file"),
    ],
)
def test_what_cannot_be_compared_is_refused(root, arguments, message):
    write(root, {"other.csv": "x,y\n", "other.mdg": "x y\n"})
    done = archline("compare", *arguments.split(), cwd=root)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_side_may_be_a_project_which_then_gives_the_dependencies_too(tmp_path):
    root = write(tmp_path, SHOP)
    archline("cluster", root, "--format", "json", "-o", root / "saved.json")
    found = archline_json("compare", root, root / "saved.json")
    assert (found["mojo"], found["common"], found["edgesim"]) == (0, len(SHOP), 100)


@pytest.mark.parametrize("separator", ["/", ".", "\\"])
def test_folders_are_read_from_names_of_any_style(tmp_path, separator):
    names = [("db", "Table"), ("db", "Query"), ("web", "Page"), ("web", "Form")]
    lines = [f"contain {folder} {separator.join(('shop', folder, name))}\n" for folder, name in names]
    found = archline_json("compare", write(tmp_path, {"a.rsf": "".join(lines)}) / "a.rsf", "folders")
    assert (found["mojo"], found["clusters"]) == (0, [2, 2])
