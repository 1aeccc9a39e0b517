import pytest

from tests.support import SHOP, archline, archline_json, commit, git, write

NAMED = """
[subsystems]
web = ["shop/web"]
orders = ["shop/orders"]
db = ["shop/db"]
"""
UPWARD = {"shop/db/session.py": "TIMEOUT = 5\nfrom shop.web import pages\n"}
SESSION = "shop/db/session.py"
STYLED = {SESSION: "TIMEOUT = 5\nfrom shop.web import style\n"}


@pytest.fixture
def root(tmp_path):
    return commit(write(tmp_path, {**SHOP, "archline.toml": NAMED}))


def test_nothing_changed(root):
    assert archline("diff", "main", cwd=root).stdout == (
        "The architecture is unchanged.\nSince main: the same files and imports.\n"
    )


def test_a_new_import_with_the_dependency_and_the_cycle_that_it_makes(root):
    write(root, UPWARD)
    before = git(root, "status", "--porcelain", "--ignored")
    text = archline("diff", "main", cwd=root).stdout
    assert text.startswith(
        "Worse: 1 new finding, 1 new import cycle.\nBetter: nothing.\nSince main: 1 import added.\n\n"
        "New findings\n  shop/db/session.py:2 -> shop/web/pages.py ("
    )
    assert "between subsystems\n  db -> web\n    shop/db/session.py:2 -> shop/web/pages.py\n" in text
    assert "New import cycles\n  shop/db/session.py:2 -> shop/web/pages.py\n" in text
    assert git(root, "status", "--porcelain", "--ignored") == before


def test_taking_it_out_again(root):
    write(commit(write(root, UPWARD)), SHOP)
    found = archline_json("diff", "HEAD", root)
    assert [(each["source"], each["target"]) for each in found["removed_dependencies"]] == [("db", "web")]
    assert found["broken_cycles"]["chains"][0][:2] == ["shop/db/session.py", "shop/web/pages.py"]
    assert not found["new_dependencies"] + found["new_cycles"]["chains"]


def test_it_leads_with_what_got_better(root):
    write(commit(write(root, UPWARD)), SHOP)
    text = archline("diff", "HEAD", root).stdout
    assert text.startswith("Worse: nothing.\nBetter: 1 finding mended, 1 import cycle ended.\n")
    assert "Mended findings\n  shop/db/session.py:2 -> shop/web/pages.py (" in text


def test_a_finding_that_the_baseline_accepted_can_be_mended(root):
    archline("check", "--update-baseline", cwd=write(root, STYLED))
    write(commit(root), SHOP)
    assert [each["path"] for each in archline_json("diff", "HEAD", root)["mended_findings"]] == [SESSION]


@pytest.mark.parametrize(
    "change",
    [
        {SESSION: "\n\n" + STYLED[SESSION]},
        {SESSION: "TIMEOUT = 5\nfrom shop.web import style  # archline: ignore[upward-import] It is fine.\n"},
        {SESSION: "TIMEOUT = 5\n", "shop/db/shown.py": "from shop.web import style\n"},
    ],
    ids=["shifted", "excused", "moved"],
)
def test_a_finding_that_is_only_out_of_sight_is_not_mended(root, change):
    write(commit(write(root, STYLED)), change)
    assert archline_json("diff", "HEAD", root)["mended_findings"] == []


def test_an_import_that_lost_its_file_is_worse_and_not_better(root):
    (commit(write(root, STYLED)) / "shop/web/style.py").unlink()
    found = archline_json("diff", "HEAD", root)
    assert {each["code"] for each in found["new_findings"]} == {"broken-import"}
    assert found["mended_findings"] == []


def test_a_file_that_moves_to_another_subsystem(root):
    git(root, "mv", "shop/web/style.py", "shop/db/style.py")
    found = archline_json("diff", "main", root)
    assert found["renamed_files"] == {"shop/web/style.py": "shop/db/style.py"}
    assert found["changed_subsystem"] == [{"path": "shop/db/style.py", "before": "web", "after": "db"}]
    assert found["similarity"]["mojo"] == 1


def test_a_new_subsystem_is_named(root):
    write(root, {"shop/mail/queue.py": "", "archline.toml": NAMED + 'mail = ["shop/mail"]\n'})
    assert "\nSubsystems\n  mail is new\n" in archline("diff", "main", root).stdout


def test_paths_are_relative_to_the_folder_asked_about(root):
    write(root, UPWARD)
    assert "  db/session.py:2 -> web/pages.py\n" in archline("diff", "main", root / "shop").stdout


def test_names_stay_text_in_markdown(root):
    write(root, {"shop/db/`@all`[x](y).py": "from shop.web import style\n"})
    text = archline("diff", "main", root, "--format", "markdown").stdout
    assert "\n- `db` -> `web`\n  - `` shop/db/`@all`[x](y).py:1 `` -> `shop/web/style.py`\n" in text


def test_an_unknown_revision(root):
    done = archline("diff", "nowhere", root)
    assert done.returncode == 2
    assert "nowhere" in done.stderr
