"""What `related` ranks, and the reasons that it gives."""

import subprocess
import sys

import pytest

from archline import ArchlineError, open_project, read_snapshot
from tests.changing import change, shallow_clone
from tests.support import SHOP, archline, archline_json, commit, git, write

ROWS, STYLE, TAX = "shop/db/rows.py", "shop/web/style.py", "shop/orders/tax.py"
TEST, PAGE = "tests/test_rows.py", "docs/rows.md"
FILES = SHOP | {
    TEST: "from shop.db.rows import Row\n",
    "tests/test_pages.py": "import shop.web.pages\nfrom tests import making\n",
    "tests/test_alone.py": "",
    "tests/conftest.py": "from shop.db.rows import Row\n",
    "tests/making.py": "from shop.db.rows import Row\n",
    "tests/__init__.py": "",
    PAGE: "# Rows\n",
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def shop(tmp_path):
    """The rows have always changed with the style and their page. A branch has just been started."""
    root = change(commit(write(tmp_path.resolve() / "shop", FILES)), ROWS, STYLE, PAGE, times=4)
    git(root, "checkout", "-b", "work")
    return root


def reasons(files):
    return {each.path: each.reason for each in files}


def since_main(root, *files, **options):
    return read_snapshot(root, "main").related(*files, **options)


def test_history_names_and_imports_all_count(shop):
    related = read_snapshot(shop).related(ROWS, top=20)
    found = reasons(related.files)
    assert set(list(found)[:2]) == {STYLE, TEST} and ROWS not in found
    assert found[STYLE] == "changed together in 5 of 5 commits"
    assert found[TEST] == "changed together in 1 of 5 commits; is named like it; uses it"
    assert found["shop/db/session.py"] == "changed together in 1 of 5 commits; is used by it"
    scores = [each.score for each in related.files]
    assert scores == sorted(scores, reverse=True) and 0 < scores[-1] < scores[0] < 1
    assert reasons(related.others) == {PAGE: "changed together in 5 of 5 commits"}
    assert (related.given, related.notice, related.forgotten) == ([ROWS], None, [])
    assert read_snapshot(shop).related(ROWS, top=3).files == related.files[:3]


def test_a_recent_or_small_commit_counts_for_more(tmp_path):
    root = commit(write(tmp_path / "p", dict.fromkeys([f"{name}.py" for name in "abcdefg"], "")))
    for names in ("ab", "ac", "adef", *"ggggg"):
        commit(write(root, {f"{name}.py": (root / f"{name}.py").read_text() + "\n" for name in names}))
    assert list(reasons(read_snapshot(root).related("a.py").files)) == [f"{name}.py" for name in "cbdefg"]


def test_with_several_files_a_reason_says_which(shop):
    found = reasons(read_snapshot(shop).related(ROWS, TAX).files)
    assert found[STYLE] == f"changed with {ROWS} in 5 of 5 commits"


def test_a_rare_name_ties_two_files_but_no_key_is_quoted(tmp_path):
    key = "TOKEN = 'ghp_a8Kq2LmZx91TbWc7'\n"
    files = {"a/one.py": f"{key}emit('order_paid')", "b/two.py": f"{key}on('order_paid')", "c/three.py": key}
    related = read_snapshot(write(tmp_path, files)).related("a/one.py")
    assert reasons(related.files) == {"b/two.py": "shares the name order_paid with it"}
    assert "not in a git repository" in related.notice


def test_a_file_that_is_not_analysed_can_be_asked_about(shop):
    assert read_snapshot(shop).related(PAGE).files[0].path in (ROWS, STYLE)


def test_paths_start_at_the_folder_that_was_opened(shop):
    snapshot = read_snapshot(shop / "shop/db")
    related = snapshot.related("rows.py")
    assert "../web/style.py" in reasons(related.files) and list(reasons(related.others)) == [f"../../{PAGE}"]
    assert snapshot.history().changes("rows.py") == 5


def test_only_tests_that_can_be_run_are_listed(shop):
    found = reasons(read_snapshot(shop).related(ROWS, tests=True).files)
    assert list(found) == [TEST, "tests/test_pages.py", "tests/test_alone.py"]
    assert found["tests/test_pages.py"].endswith("reaches it in 2 steps")


@pytest.mark.parametrize(
    "text",
    [
        "=== src/cart/index.ts\nexport const a = 1\n=== test/cart.spec.ts\n=== test/till.spec.ts\n",
        "=== cart.go\npackage p\n=== cart_test.go\npackage p\n=== till_test.go\npackage p\n",
        "=== Cart.java\nclass Cart {}\n=== CartTest.java\nclass CartTest {}\n=== ATest.java\n",
        "=== Cart.kt\nclass Cart\n=== CartTest.kt\nclass CartTest\n=== ATest.kt\nclass ATest\n",
        "=== Cart.cs\nclass Cart {}\n=== CartTests.cs\nclass CartTests {}\n=== ATests.cs\nclass ATests {}\n",
        "=== src/cart.c\nint a;\n=== tests/test_cart.c\nint b;\n=== tests/test_box.c\nint c;\n",
        "=== src/cart.rs\n=== tests/cart.rs\n=== tests/box.rs\n=== Cargo.toml\n[package]\nname = 'p'\n",
    ],
)
def test_the_namesake_test_comes_first_in_every_language(tmp_path, text):
    source, test, *_ = (line[4:] for line in text.splitlines() if line.startswith("=== "))
    first = read_snapshot(write(tmp_path, text)).related(source, tests=True).files[0]
    assert first.path == test and first.reason.startswith("is named like it")


def test_a_source_with_tests_inside_is_a_test_to_run(tmp_path):
    inside = (
        "pub fn a() {}\n#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn b() { a() }\n}\n"
    )
    files = {"Cargo.toml": "[package]\nname = 'p'\n", "src/lib.rs": "mod cart;\n", "src/cart.rs": inside}
    related = read_snapshot(write(tmp_path, files)).related("src/cart.rs", tests=True)
    assert list(reasons(related.files)) == ["src/cart.rs"]


def test_a_branch_is_told_what_it_forgot_however_many_commits_it_has(shop):
    related = since_main(change(shop, ROWS, times=4))
    assert related.given == [ROWS]
    assert reasons(related.forgotten) == dict.fromkeys([PAGE, STYLE], "changed together in 5 of 5 commits")
    related = since_main(write(shop, {PAGE: "# Other rows\n", STYLE: "COLOUR = 'red'\n"}))
    assert related.given == [ROWS, STYLE] and not related.forgotten and not related.others
    assert STYLE not in reasons(since_main(shop, ROWS).files)


def test_a_committed_document_can_lack_its_code(shop):
    related = since_main(change(shop, PAGE))
    assert reasons(related.forgotten)[ROWS] == f"changed with {PAGE} in 5 of 5 commits"


def test_moves_and_line_ends_are_no_change_and_a_moved_file_keeps_its_history(shop):
    style, tax = ((shop / path).read_text() for path in (STYLE, TAX))
    write(shop, {STYLE: None, "shop/web/look.py": style, TAX: tax.replace("\n", "\r\n")})
    assert since_main(shop).given == []
    assert "shop/web/look.py" in reasons(since_main(write(shop, {ROWS: "class Row: ...\n"})).forgotten)


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_deleted_file_leads_to_those_that_used_it(shop, is_committed):
    write(shop, {ROWS: None, "tests/test_alone.py": None})
    related = since_main(commit(shop) if is_committed else shop)
    assert related.given == [ROWS, "tests/test_alone.py"]
    assert "uses" in reasons(related.files)["shop/orders/basket.py"]
    assert list(reasons(since_main(shop, tests=True).files)) == [TEST, "tests/test_pages.py"]


def test_a_shared_folder_is_the_reason_only_where_there_is_no_other(tmp_path):
    text = "import json, os, sys\n"
    users = {f"lib/user_{name}.py": "import lib.core\n" for name in "abcd"}
    files = {"app/one.py": text, "app/two.py": f"{text}import lib.core\n", "app/three.py": text}
    snapshot = read_snapshot(write(tmp_path, files | users | {"lib/core.py": ""}))
    found = reasons(snapshot.related("app/one.py", "lib/core.py").files)
    assert found["app/two.py"] == "uses lib/core.py"
    assert found["app/three.py"] == "is in the same folder as app/one.py"


def test_a_changed_test_is_run_first(shop):
    related = since_main(change(shop, ROWS, "tests/test_alone.py"), tests=True)
    assert list(reasons(related.files))[:2] == ["tests/test_alone.py", TEST]


def test_an_overlay_counts_as_a_change(shop):
    related = open_project(shop, "HEAD").with_overlay({STYLE: "COLOUR = 'red'\n"}).related()
    assert related.given == [STYLE] and ROWS in reasons(related.forgotten)


def test_an_inner_repository_is_pointed_out(shop):
    commit(write(shop / "inner", {"a.py": "", "b.py": ""}))
    assert read_snapshot(shop).related("inner/a.py").notice.startswith("inner is a repository of its own")
    assert read_snapshot(shop / "inner").related("a.py").files[0].reason.startswith("changed together")


@pytest.mark.parametrize(
    ("files", "top", "said"), [([], 1, "name a file"), ([ROWS], 0, "at least 1"), (["row.py"], 1, ROWS)]
)
def test_a_bad_question_is_refused(tmp_path, files, top, said):
    with pytest.raises(ArchlineError, match=said):
        read_snapshot(write(tmp_path, SHOP)).related(*files, top=top)


def test_the_command(shop):
    files = archline_json("related", "rows.py", "--top", 2, cwd=shop / "shop/db")["files"]
    assert {each["path"] for each in files} == {STYLE, TEST} and set(files[0]) == {"path", "score", "reason"}
    assert (
        archline("related", "--since", "main", cwd=shop).stdout == "No source file has changed since main.\n"
    )
    done = archline("related", "--since", "main", "--top", 2, cwd=change(shop, ROWS))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        "Seems forgotten, as it usually changes too",
        "  docs/rows.md       changed together in 5 of 5 commits",
        "  shop/web/style.py  changed together in 5 of 5 commits",
        "",
        "Related to shop/db/rows.py, changed since main, the likeliest first",
        "  tests/test_rows.py  changed together in 1 of 5 commits; is named like it; uses it",
    ]
    done = archline(
        "related", "--since", "main", "--tests", "--top", 1, "--format", "paths", cwd=shop / "tests"
    )
    assert done.stdout == "test_rows.py\n"
    assert archline("related", cwd=shop).returncode == 2


def test_without_history_the_command_says_so_and_succeeds(tmp_path):
    done = archline("related", ROWS, cwd=write(tmp_path, SHOP))
    assert done.returncode == 0 and "There is no history" in done.stderr and TAX in done.stdout


def test_a_shallow_clone_says_so_and_uses_the_commits_that_it_has(shop, tmp_path):
    related = read_snapshot(shallow_clone(shop, tmp_path / "clone", depth=3)).related(ROWS)
    assert related.notice.startswith("This clone is shallow")
    assert reasons(related.files)[STYLE] == "changed together in 2 of 2 commits"


def test_nothing_heavy_is_loaded(shop):
    code = f"import archline, sys; archline.read_snapshot().related('{ROWS}'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=shop, capture_output=True, text=True
    ).stdout.split()
    assert "archline.history.related" in loaded
    assert {"numpy", "numba", "networkx", "archline.structure.clustering"}.isdisjoint(loaded)
