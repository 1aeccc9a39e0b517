"""What an update keeps: comments, the entries of unseen files, and the work of other writers."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from archline import read_snapshot, update_baseline
from archline.api.baseline_update import add_to_baseline
from archline.api.live_project import LiveProject
from archline.errors import ArchlineError
from archline.report.check import baseline_text
from archline.writing import locked
from tests.rules.projects import accept, found
from tests.rules.test_baseline import BAD, LAYERS, SESSION, STYLE, rename
from tests.support import SCRIPTS, SHOP, commit, git, write

NAME = "archline.baseline"
ENTRY = f"{SESSION} -> {STYLE} layer-violation Core"
TAX = "shop/orders/tax.py"
OFFLINE = '[[rules]]\ntype = "forbidden"\nname = "Offline"\nfrom = ["shop.db"]\nexternal = ["requests"]\n'
BINARY = b"\0\0\1"
BROKEN_SHOP = SHOP | {"archline.toml": LAYERS, SESSION: BAD}


def below(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def update(root):
    return update_baseline(read_snapshot(root))


def lines(root):
    return (root / NAME).read_text("utf-8").splitlines()


def entries(root):
    return [line for line in lines(root) if " -> " in line]


def edit(root, old, new):
    text = (root / NAME).read_text("utf-8")
    assert old in text
    write(root, {NAME: text.replace(old, new)})


def line_after(root, comment):
    return lines(root)[lines(root).index(comment) + 1]


@pytest.fixture
def shop(tmp_path):
    accept(write(tmp_path, BROKEN_SHOP))
    return tmp_path


@pytest.fixture(params=["command", "editor"])
def add_another(request):
    def add(root):
        write(root, {"shop/db/a.py": "import shop.web.pages\n"})
        if request.param == "command":
            update(root)
        else:
            project = LiveProject(root, {})
            add_to_baseline(project, project.findings()[0])
        assert found(root) == []

    return add


# Comments


def test_comments_stay_where_they_stood(shop, add_another):
    edit(shop, "format 1\n", "# Ask Kim first.\nformat 1\n\n# About this file.\n\n")
    edit(shop, ENTRY, f"  # Until the export\n# is rewritten.\n{ENTRY}")
    write(shop, {NAME: (shop / NAME).read_text() + "# The end."})
    add_another(shop)
    assert lines(shop)[1:6] == ["# Ask Kim first.", "format 1", "", "# About this file.", ""]
    assert f"  # Until the export\n# is rewritten.\n{ENTRY}" in (shop / NAME).read_text()
    assert lines(shop)[-1] == "# The end."
    assert update(shop).written == ()


def test_line_ends_the_byte_order_mark_and_foreign_bytes_are_kept(shop, add_another):
    content = b"\xef\xbb\xbf" + (shop / NAME).read_bytes().replace(b"\n", b"\r\n") + b"# Caf\xe9\r\n"
    add_another(write(shop, {NAME: content}))
    content = (shop / NAME).read_bytes()
    assert content.startswith(b"\xef\xbb\xbf#") and content.endswith(b"\r\n# Caf\xe9\r\n")
    assert content.count(b"\n") == content.count(b"\r\n") == 10


def test_a_symbolic_link_is_kept(shop, add_another):
    (shop / NAME).rename(shop / "shop/accepted")
    (shop / NAME).symlink_to("shop/accepted")
    add_another(shop)
    assert (shop / NAME).is_symlink() and len(entries(shop)) == 2


def test_a_comment_follows_a_renamed_file_and_a_renamed_rule(shop):
    edit(shop, ENTRY, f"# Why.\n{ENTRY}")
    rename(shop, (SESSION, "shop/db/pool.py"))
    update(write(shop, {"archline.toml": LAYERS.replace("Core", "Main")}))
    assert line_after(shop, "# Why.") == f"shop/db/pool.py -> {STYLE} layer-violation Main"


def test_a_comment_outlives_its_entry_and_is_not_taken_for_the_next_ones(shop):
    edit(shop, ENTRY, f"# Why.\n{ENTRY}")
    update(write(shop, {SESSION: "", TAX: BAD}))
    assert lines(shop)[2:5] == ["# Why.", "# (The line that stood here is no longer needed.)", ""]
    update(write(shop, {TAX: ""}))
    assert lines(shop)[2:] == ["# Why.", "# (The line that stood here is no longer needed.)", ""]


def test_a_last_word_with_a_hash_becomes_a_comment(tmp_path):
    accept(write(tmp_path, BROKEN_SHOP | {"archline.toml": ""}))
    edit(tmp_path, "upward-import", "upward-import #123")
    update(tmp_path)
    assert line_after(tmp_path, "#123") == f"{SESSION} -> {STYLE} upward-import"


def test_what_a_merge_repeats_is_written_once(shop):
    edit(shop, ENTRY, f"# Why.\n{ENTRY}")
    text = (shop / NAME).read_text()
    update(write(shop, {NAME: text * 2}))
    assert (shop / NAME).read_text() == text


def test_a_baseline_of_comments_alone_gets_its_first_line(shop):
    update(write(shop, {NAME: "# To be filled.\n"}))
    assert found(shop) == [] and "# To be filled." in lines(shop)


# Files that are not seen


@pytest.mark.parametrize("path", [SESSION, STYLE])
@pytest.mark.parametrize("cause", ["unreadable", "excluded", "ignored"])
def test_the_entry_of_an_unseen_file_is_kept_and_is_not_mended(shop, path, cause):
    hidden = {
        "unreadable": {path: BINARY},
        "excluded": {"archline.toml": f"exclude = ['{path}']\n{LAYERS}"},
        "ignored": {".gitignore": path},
    }
    assert read_snapshot(write(shop, hidden[cause])).check_report().mended == 0
    assert update(shop).removed == 0 and ENTRY in entries(shop)


def test_the_entry_of_an_unseen_file_does_not_pass_to_a_similar_one(shop):
    write(shop, {"archline.toml": f"exclude = ['{SESSION}']\n{LAYERS}", "shop/db/old/session.py": BAD})
    assert found(shop) == ["shop/db/old/session.py:2 layer-violation"]
    assert [each.path for each in LiveProject(shop, {}).findings()] == ["shop/db/old/session.py"]


@pytest.mark.parametrize("path", [SESSION, "shop/one.py", "shop/two.py", "shop/three.py", STYLE])
def test_a_chain_through_an_unreadable_file_stays_accepted(tmp_path, path):
    chain = {
        SESSION: "import shop.one\n",
        "shop/one.py": "import shop.two\n",
        "shop/two.py": "import shop.three\n",
        "shop/three.py": BAD,
    }
    accept(write(tmp_path, BROKEN_SHOP | chain))
    before = lines(tmp_path)
    assert update(write(tmp_path, {path: BINARY})).removed == 0
    assert set(before) <= set(lines(tmp_path))


def test_the_entries_of_a_submodule_that_is_not_initialised_are_kept(tmp_path):
    inner = commit(write(tmp_path / "inner", SHOP | {SESSION: BAD}))
    outer = commit(write(tmp_path / "outer", {"main.py": ""}))
    git(outer, "-c", "protocol.file.allow=always", "submodule", "add", inner.as_uri(), "my lib")
    accept(outer)
    git(commit(outer), "submodule", "deinit", "--all")
    assert read_snapshot(outer).check_report().mended == 0
    before = entries(outer)
    assert update(outer).removed == 0 and entries(outer) == before


@pytest.mark.parametrize("files", [{SESSION: None}, {SESSION: "import json\n"}, {SESSION: "", STYLE: None}])
def test_the_entry_of_a_deleted_file_or_import_is_mended_and_goes(shop, files):
    assert read_snapshot(write(shop, files)).check_report().mended == 1
    assert (update(shop).removed, lines(shop)[1:]) == (1, ["format 1"])


def test_an_entry_follows_a_file_that_left_a_link_behind(shop):
    rename(shop, (SESSION, "shop/db/pool.py"))
    (shop / SESSION).symlink_to("pool.py")
    update(shop)
    assert entries(shop) == [ENTRY.replace("session", "pool")]


@pytest.mark.parametrize("text", [BAD, "from shop.web import style\n", "from ..web import style as look\n"])
def test_an_import_that_lost_its_file_is_not_mended(tmp_path, text):
    accept(write(tmp_path, BROKEN_SHOP | {SESSION: text}))
    assert read_snapshot(write(tmp_path, {STYLE: None})).check_report().mended == 0


@pytest.mark.parametrize("lost", ["web/style.ts", "tsconfig.json"])
def test_an_alias_that_leads_nowhere_is_not_mended(tmp_path, lost):
    files = {
        "archline.toml": '[[rules]]\ntype = "layers"\nname = "Core"\nlayers = ["web", "db"]\n',
        "tsconfig.json": '{"compilerOptions": {"paths": {"@app/*": ["./*"]}}}',
        "db/rows.ts": "import { colour } from '@app/web/style';\nconsole.log(colour);\n",
        "web/style.ts": "export const colour = 1;\n",
        "web/page.ts": "",
    }
    accept(write(tmp_path, files))
    assert len(entries(tmp_path)) == 1
    assert read_snapshot(write(tmp_path, {lost: None})).check_report().mended == 0


@pytest.mark.parametrize("name", [r'"\ud800.py"', r'"\u0000.py"', "/", "..", "x" * 300])
@pytest.mark.parametrize("folder", ["", "shop/db"])
def test_a_name_that_no_file_can_have_does_no_harm(shop, folder, name):
    odd = f"format 1\n{name} -> a.py import-cycle\nsession.py -> {name} import-cycle\n"
    accept(write(shop / folder, {NAME: odd}))


# Several writers


def test_an_update_keeps_what_others_did_since_its_snapshot(shop):
    write(shop, {TAX: BAD, SESSION: ""})
    orders, db = read_snapshot(shop / "shop/orders"), read_snapshot(shop / "shop/db")
    edit(shop, "format 1", "# Meanwhile.\nformat 1")
    update_baseline(db)
    update_baseline(orders)
    assert entries(shop) == [ENTRY.replace(SESSION, TAX)] and "# Meanwhile." in lines(shop)


def test_writers_at_once_all_last_and_leave_no_other_file(tmp_path):
    parts = {f"shop/db/part{number}/x.py": BAD for number in range(8)}
    write(tmp_path, SHOP | parts | {"archline.toml": LAYERS})
    snapshots = [read_snapshot((tmp_path / path).parent) for path in parts]
    with ThreadPoolExecutor(len(parts)) as pool:
        list(pool.map(update_baseline, snapshots))
    assert len(entries(tmp_path)) == len(parts)
    assert sorted(os.listdir(tmp_path)) == [NAME, "archline.toml", "shop"]


def test_the_command_waits_for_another_process(shop):
    write(shop, {TAX: BAD})
    with locked([shop / NAME]):
        command = subprocess.Popen([SCRIPTS / "archline", "check", "--update-baseline"], cwd=shop)
        with pytest.raises(subprocess.TimeoutExpired):
            command.wait(1)
        edit(shop, ENTRY, f"# Meanwhile.\n{ENTRY}")
    assert command.wait() == 0
    assert line_after(shop, "# Meanwhile.") == ENTRY and len(entries(shop)) == 2


def test_an_interrupted_update_leaves_the_old_baseline_whole(shop, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        update(write(shop, {TAX: BAD}))
    assert entries(shop) == [ENTRY] and sorted(os.listdir(shop)) == [NAME, "archline.toml", "shop"]


# Several baselines


@pytest.fixture
def repository(tmp_path):
    backend = BROKEN_SHOP | {"archline.toml": LAYERS + OFFLINE, SESSION: BAD + "import requests\n"}
    return commit(write(tmp_path, below("backend", backend) | {"tools/archline.toml": "", "tools/x.py": ""}))


def test_each_entry_goes_to_the_nearest_baseline_with_paths_from_there(repository):
    said = baseline_text(update(repository))
    assert said == f"2 baselines accept 2 findings. Wrote {NAME}, backend/{NAME}."
    assert entries(repository / "backend") == [f"{SESSION} -> requests forbidden-import Offline", ENTRY]
    assert entries(repository) == [] and not (repository / "tools" / NAME).exists()
    assert found(repository) == found(repository / "backend") == LiveProject(repository, {}).findings() == []
    assert update(repository).written == ()


def test_the_editor_adds_to_the_nearest_baseline(repository):
    project = LiveProject(repository, {})
    assert add_to_baseline(project, project.findings()[0]) == repository / "backend" / NAME
    assert entries(repository / "backend") == [ENTRY] and not (repository / NAME).exists()


def test_entries_added_by_hand_need_no_fingerprints(repository):
    write(
        repository / "backend", {NAME: f"format 1\n{ENTRY}\n{SESSION} -> requests forbidden-import Offline"}
    )
    assert found(repository) == []


def test_a_target_outside_the_folder_starts_with_dots(tmp_path):
    commit(write(tmp_path, BROKEN_SHOP | {f"shop/db/{NAME}": "format 1\n"}))
    assert baseline_text(update(tmp_path / "shop/db")).startswith(f"{NAME} accepts 1 finding (1 added")
    assert entries(tmp_path / "shop/db") == ["session.py -> ../web/style.py layer-violation Core"]
    assert found(tmp_path) == []


def test_a_comment_moves_with_its_entry_to_a_nearer_baseline(shop):
    edit(shop, ENTRY, f"# Why.\n{ENTRY}")
    done = update(write(shop, {"shop/db/archline.toml": ""}))
    assert (done.added, done.removed, lines(shop)[1:]) == (0, 0, ["format 1"])
    assert line_after(shop / "shop/db", "# Why.") == "session.py -> ../web/style.py layer-violation Core"


def test_an_error_names_the_baseline_that_has_it(repository):
    with pytest.raises(ArchlineError, match=f"backend/{NAME}:2: Expected"):
        found(write(repository, {f"backend/{NAME}": "format 1\nwhat\n"}))


def test_a_broken_import_is_accepted_in_a_subfolders_baseline(tmp_path):
    files = {"archline.toml": "", "db/rows.ts": "import '../web/style';\n", "web/style.ts": ""}
    commit(write(tmp_path, below("site", files)))
    write(tmp_path, {"site/web/style.ts": None})
    snapshot = read_snapshot(tmp_path, "HEAD")
    assert [each.code for each in snapshot.check()] == ["broken-import"]
    update_baseline(snapshot)
    assert found(tmp_path, "HEAD") == [] and len(entries(tmp_path / "site")) == 1
