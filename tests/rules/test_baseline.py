"""The baseline's format, and how its entries follow the code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archline import read_snapshot
from archline.api.baseline_update import add_to_baseline, update_baseline, updated_baseline
from archline.api.live_project import LiveProject
from archline.errors import ArchlineError
from archline.rules.baseline.comments import Comments, text_with
from archline.rules.baseline.file_format import Baseline, BaselineEntry, findings_in, parse_baseline
from tests.rules.projects import accept, found
from tests.support import SHOP, commit, git, write

LAYERS = '[[rules]]\ntype = "layers"\nname = "Core"\nlayers = ["shop.web", "shop.orders", "shop.db"]\n'
SESSION, STYLE = "shop/db/session.py", "shop/web/style.py"
BAD = "import os\nfrom shop.web.style import COLOUR\n"


@pytest.fixture(params=["", LAYERS], ids=["inferred", "declared"])
def shop(request, tmp_path):
    write(tmp_path, {**SHOP, "archline.toml": request.param, SESSION: BAD})
    assert len(found(tmp_path)) == 1
    accept(tmp_path)
    return tmp_path


def rename(root, *pairs):
    """Move files or folders, and mend the imports."""
    for old, new in pairs:
        (root / old).rename(root / new)
        before, after = (path.removesuffix(".py").replace("/", ".") for path in (old, new))
        for file in [*root.rglob("*.py"), root / "archline.toml"]:
            text = file.read_text().replace(before, after)
            file.write_text(text.replace(*(" import ".join(name.rsplit(".", 1)) for name in (before, after))))


@pytest.mark.parametrize(
    "pairs",
    [
        [(SESSION, "shop/db/pool.py")],
        [(STYLE, "shop/web/theme.py")],
        [("shop/db", "shop/storage")],
        [("shop/db", "shop/storage"), ("shop/web", "shop/site")],
        [(SESSION, "shop/db/pool.py"), (STYLE, "shop/web/theme.py")],
        [("shop", "store")],
    ],
)
def test_an_entry_follows_a_rename_without_history(shop, pairs):
    rename(shop, *pairs)
    assert found(shop) == []
    assert found(commit(shop), since="HEAD") == []
    (entry,) = findings_in(updated_baseline(read_snapshot(shop).state).entries)
    assert (shop / entry.source).exists() and (shop / entry.target).exists()


def test_an_entry_follows_a_renamed_file_that_has_lost_most_of_its_imports(shop):
    accept(write(shop, {SESSION: BAD + "import abc, csv, io, json, re, sys\n"}))
    rename(write(shop, {SESSION: BAD}), (SESSION, "shop/db/pool.py"))
    assert found(shop) == []


def test_a_deleted_files_entry_does_not_pass_to_another_file(shop):
    write(shop, {SESSION: None, "shop/db/rows.py": "from shop.web.style import COLOUR\n"})
    assert [each.split()[0] for each in found(shop)] == ["shop/db/rows.py:1"]


def test_a_copy_of_an_accepted_file_is_new(shop):
    assert [each.split()[0] for each in found(write(shop, {"shop/db/copy.py": BAD}))] == ["shop/db/copy.py:2"]


def test_known_findings_are_hints_and_updating_twice_changes_nothing(shop):
    (known,) = read_snapshot(write(shop, {SESSION: "\n\n" + BAD})).state.checker.findings(SESSION)
    assert (known.known, known.severity, known.span.line) == (True, "hint", 3)
    assert update_baseline(read_snapshot(shop)).written == ()
    assert not findings_in(updated_baseline(read_snapshot(write(shop, {SESSION: ""})).state).entries)


def test_updating_a_subfolder_accepts_nothing_outside_it(shop):
    write(shop, {"shop/orders/tax.py": "import shop.web.style\n"})
    entries = updated_baseline(read_snapshot(shop / "shop/web").state).entries
    assert {entry.source for entry in findings_in(entries)} == {SESSION}


def test_an_accepted_chain_gets_no_new_end_and_no_new_start(tmp_path):
    chain = {SESSION: "import shop.text\n", "shop/text.py": "import shop.web.style\n"}
    write(tmp_path, {**SHOP, **chain, "archline.toml": LAYERS})
    project = LiveProject(tmp_path, {})
    add_to_baseline(project, project.findings()[0])
    assert found(tmp_path) == []
    write(tmp_path, {"shop/text.py": "import shop.web.style\nimport shop.web.pages\n"})
    assert found(tmp_path) == ["shop/text.py:2 layer-violation"]
    write(tmp_path, {**chain, "shop/orders/tax.py": "import shop.text\n"})
    assert found(tmp_path) == ["shop/orders/tax.py:1 layer-violation"]


def test_two_branches_baselines_merge(tmp_path):
    write(tmp_path, {**SHOP, "archline.toml": LAYERS, ".gitattributes": "archline.baseline merge=union\n"})
    accept(tmp_path)
    git(commit(tmp_path), "branch", "other")
    for branch, path in (("other", SESSION), ("main", "shop/orders/tax.py")):
        git(tmp_path, "switch", branch)
        accept(write(tmp_path, {path: BAD}))
        commit(tmp_path)
    git(tmp_path, "merge", "other", "--no-edit")
    assert found(tmp_path) == []


@given(
    st.frozensets(
        st.builds(BaselineEntry, st.text(), st.text(), st.just("import-cycle"), st.text()), max_size=4
    )
)
def test_any_name_survives_the_format(entries):
    baseline = Baseline(entries, {entry.source: "00ff" for entry in entries}, exists=True)
    text = text_with(baseline, Comments())
    assert parse_baseline(text) == baseline
    assert parse_baseline("\ufeff" + text.replace("\n", " \r\n\r\n")) == baseline


@given(
    st.lists(
        st.sampled_from(["format 1", "\n", " ", "->", "~", '"', "\\", "a.py", "00ff", "code", "#", "=", ">"])
    )
)
def test_any_text_is_read_or_refused_with_its_line(pieces):
    try:
        assert parse_baseline("format 1\n" + "".join(pieces)).exists
    except ArchlineError as error:
        assert error.line


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format 1\nwhat\n<<<<<<< HEAD\n", "archline.baseline:3: The baseline has conflict markers"),
        ("# note\nformat 3\nanything", "archline.baseline:2: The baseline has the newer format 3"),
        ("a.py -> b.py import-cycle", "archline.baseline:1: A baseline starts with"),
        ("format 1\na.py b.py", "archline.baseline:2: Expected"),
        ("format 1\ra.py -> b.py import-cycle # for now", ":2: .* A comment needs a line of its own"),
        ("format 1".encode("utf-16").decode(errors="replace"), "Save it as UTF-8"),
    ],
)
def test_a_bad_baseline_is_named_as_such(text, message):
    with pytest.raises(ArchlineError, match=message):
        parse_baseline(text)
