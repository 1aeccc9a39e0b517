"""Each system's way of watching must bring every change that matters, and none that does not."""

import json
import os
import re
import shutil
import sys
import threading

import pytest

from archline.api.live_project import LiveProject
from archline_server import watch_plan
from archline_server.disk_changes import DiskChanges
from archline_server.git_index import tracked_digest
from tests.server.editor import PATIENCE, Editor
from tests.support import SHOP, commit, git, write

ROWS = "shop/db/rows.py"
WITH_UPWARD = SHOP[ROWS] + "import shop.web.style\n"
BLAMED = 4, "upward-import"
INSTALLED = {f"shop/web/node_modules/p{number}/index.js": "" for number in range(60)}
# On macOS, watchdog drops the events of subfolders from a watch that is not recursive.
DROPS_SUBFOLDERS = """
from watchdog.observers.api import EventEmitter
queue = EventEmitter.queue_event
def queue_event(self, event):
    if self.watch.is_recursive or not event.is_directory or event.src_path == self.watch.path:
        queue(self, event)
EventEmitter.queue_event = queue_event
"""
WHOLE_TREES = "from archline_server import watch_plan; watch_plan._WATCHES_WHOLE_TREES = True"
WAYS = {"native": ""} | (
    {"whole trees": WHOLE_TREES, "dropping subfolders": DROPS_SUBFOLDERS} if sys.platform == "linux" else {}
)


@pytest.fixture(params=WAYS)
def watching(request, shop):
    script = WAYS[request.param] + "\nfrom archline_server.main import main; main()"
    with Editor(write(shop, INSTALLED), command=[sys.executable, "-c", script], cwd=shop.parent) as editor:
        editor.ready(ROWS)
        yield editor


class Listener:
    """Stands where a session does."""

    def __init__(self, root):
        self.root, self.project, self._woken = root, LiveProject(root, {}), threading.Event()
        self.disk = DiskChanges(self._woken.set, pytest.fail)
        self.disk.follow(self.project, float("inf"), True)

    def heard(self):
        """All that has changed. A file is written last, to know when every event has arrived."""
        last = {write(self.root, {"shop/db/last.txt": "x"}) / "shop/db/last.txt"}
        files, has_git_moved = set(), False
        while not last <= files:
            assert self._woken.wait(PATIENCE)
            self._woken.clear()
            taken, has_moved = self.disk.take(self.project)
            files, has_git_moved = files.union(taken), has_git_moved or has_moved
        return {file.relative_to(self.root).as_posix() for file in files - last}, has_git_moved


@pytest.fixture
def listen(monkeypatch):
    """One watch covers everything, so events arrive in order."""
    monkeypatch.setattr(watch_plan, "_WATCHES_WHOLE_TREES", True)
    listeners = []
    yield lambda root: listeners.append(Listener(root)) or listeners[-1]
    for listener in listeners:
        listener.disk.stop()


def test_folders_come_are_renamed_and_go(watching, shop):
    write(shop, {"billing/deep/bill.py": "import shop.db.rows"})
    watching.ready("billing/deep/bill.py")
    write(shop, {"billing/deep/more.py": ""})
    watching.ready("billing/deep/more.py")
    (shop / "shop").rename(shop / "store")
    watching.ready("store/db/rows.py")
    shutil.rmtree(shop / "billing")
    watching.eventually(lambda: watching.lenses("billing/deep/bill.py"), [])


def test_a_file_is_renamed_to_another_case(editor, shop):
    # In two steps, as Wine leaves a name alone if only its case is to change.
    (shop / "shop/orders/tax.py").rename(shop / "shop/orders/between").rename(shop / "shop/orders/Tax.py")

    def taxes():
        return re.findall(r"(?i)tax\.py", json.dumps(editor.ask("archline/outline")))

    editor.eventually(taxes, ["Tax.py"])


def test_the_root_is_renamed_and_another_takes_its_place(watching, shop):
    shop.rename(shop.with_name("away"))
    watching.eventually(lambda: watching.lenses(ROWS), [])
    write(shop, SHOP)
    watching.ready(ROWS)
    write(shop, {"shop/db/new.py": ""})
    watching.ready("shop/db/new.py")


def test_a_folder_that_is_no_longer_ignored_is_followed(watching, shop):
    write(shop, {"shop/drafts/one.py": ""})
    watching.ready("shop/drafts/one.py")
    write(shop, {".gitignore": "drafts/"})
    watching.eventually(lambda: watching.lenses("shop/drafts/one.py"), [])
    write(shop, {".gitignore": ""})
    watching.ready("shop/drafts/one.py")
    write(shop, {"shop/drafts/two.py": ""})
    watching.ready("shop/drafts/two.py")


def test_a_manifest_in_an_ignored_folder_is_followed(watching, shop):
    def database(folder):
        entry = {"directory": str(shop), "file": "main.c", "arguments": ["cc", f"-I{folder}"]}
        return {"build/compile_commands.json": json.dumps([entry])}

    write(shop, {".gitignore": "build/", "one/twin.h": "", "two/twin.h": "", "main.c": "#include <twin.h>"})
    watching.ready("main.c")
    for folder in ("one", "two"):
        write(shop, database(folder))
        watching.eventually(lambda at=folder: "used by 1 file" in str(watching.lenses(f"{at}/twin.h")))


def test_a_file_that_is_added_by_force_is_read_and_followed(watching, shop):
    made = "shop/made/deep/table.py"
    write(shop, {".gitignore": "made/", made: "", "shop/db/first.py": ""})
    watching.ready("shop/db/first.py")
    assert watching.lenses(made) == []
    git(shop, "add", "--force", made)
    watching.ready(made)
    write(shop, {made: "import shop.db.first"})
    watching.eventually(lambda: "used by 1 file" in str(watching.lenses("shop/db/first.py")))


def test_a_file_outside_the_root_is_polled(shop, listen):
    listener = listen(write(shop, {"archline.toml": '[inference]\nlabels = "../labels.csv"'}))
    for content in ("file,layer", "file,layer\nshop/db/rows.py,data", None):
        write(shop.parent, {"labels.csv": content})
        listener.disk.poll()
        assert listener.disk.take(listener.project) == ([shop.parent / "labels.csv"], False)


def test_a_copy_that_keeps_an_old_time_is_seen(editor, shop, tmp_path):
    editor.close(ROWS)
    write(shop, {"shop/db/first.py": ""})
    editor.ready("shop/db/first.py")  # Now the watch has begun.
    os.utime(write(tmp_path, {"old.py": WITH_UPWARD}) / "old.py", (1e9, 1e9))
    shutil.copy2(tmp_path / "old.py", shop / ROWS)
    editor.expect(ROWS, BLAMED)


def test_where_trees_are_watched_whole_no_watch_is_inside_another(monkeypatch, shop, tmp_path):
    monkeypatch.setattr(watch_plan, "_WATCHES_WHOLE_TREES", True)
    project = LiveProject(write(shop, INSTALLED), {})
    states = [shop / ".git", tmp_path / "main/.git", tmp_path / "main/.git/worktrees/other"]
    plan = watch_plan.plan_for(shop, project.folders(), project.configuration_files(), states)
    assert plan == {shop: True, tmp_path / "main/.git": True}


def test_elsewhere_large_ignored_folders_are_not_watched(monkeypatch, shop):
    monkeypatch.setattr(watch_plan, "_WATCHES_WHOLE_TREES", False)
    plan = watch_plan.plan_for(shop, LiveProject(write(shop, INSTALLED), {}).folders(), [], [])
    assert {folder for folder, is_recursive in plan.items() if is_recursive} == {
        shop / "shop/db",
        shop / "shop/orders",
    }


def test_a_rename_that_changes_only_the_case_gives_both_names(shop, listen):
    listener = listen(shop)
    for name in ("tax.py", "Tax.py"):
        listener.disk.note(str(shop / "shop/orders" / name))
    assert sorted(file.name for file in listener.disk.take(listener.project)[0]) == ["Tax.py", "tax.py"]


def test_events_in_ignored_folders_are_dropped(shop, listen):
    listener = listen(write(shop, INSTALLED | {".gitignore": "dist/", "dist/old.js": ""}))
    write(shop, dict.fromkeys([*INSTALLED, "dist/new.js", "node_modules/p/a.js", ROWS], "x = 1"))
    assert listener.heard() == ({ROWS, "node_modules"}, False)


def test_what_was_dropped_before_a_folder_was_known_is_caught_up(shop, listen):
    listener = listen(shop)
    write(shop, {"shop/new/first.py": ""})
    assert listener.heard()[0] == {"shop/new"}
    listener.project.refresh([shop / "shop/new"])
    write(shop, {"shop/new/first.py": "x = 1"})
    assert listener.heard()[0] == set()
    listener.disk.follow(listener.project, 0, True)
    caught_up = listener.heard()[0]
    assert "shop/new/first.py" in caught_up
    assert ROWS not in caught_up


def test_the_index_counts_when_its_paths_change(shop, listen):
    commit(write(shop, {".gitignore": "made.py", "made.py": ""}))
    os.utime(shop / ROWS, (1e9, 1e9))
    listener, before = listen(shop), (shop / ".git/index").read_bytes()
    git(shop, "status")
    assert (shop / ".git/index").read_bytes() != before
    assert listener.heard() == (set(), False)
    git(shop, "add", "--force", "made.py")
    assert listener.heard() == (set(), True)


def test_the_start_and_the_end_of_a_revert_count(shop, listen):
    listener = listen(commit(write(shop, {ROWS: WITH_UPWARD})))
    for arguments in (("--no-commit", "HEAD"), ("--quit",)):
        git(shop, "revert", *arguments)
        assert listener.heard()[1]


def test_a_linked_worktrees_own_head_counts(shop, tmp_path, listen):
    git(shop, "worktree", "add", "--detach", str(tmp_path / "tree"))
    listener = listen(tmp_path.resolve() / "tree")
    listener.disk.note(str(shop / ".git/worktrees/tree/HEAD"))
    assert listener.disk.take(listener.project) == ([], True)


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
@pytest.mark.parametrize("form", ["--index-version=2", "--index-version=4", "--split-index"])
def test_every_form_of_index_shows_a_change_of_paths(tmp_path, hashes, form):
    git(tmp_path, "init", f"--object-format={hashes}")
    commit(write(tmp_path, SHOP | {"a/" + "x" * 126: "", "b": "", "later.py": ""}))
    git(tmp_path, "update-index", "--skip-worktree", "later.py")
    git(tmp_path, "update-index", *form.split("="))
    digests = [tracked_digest(tmp_path / ".git/index")]
    os.utime(tmp_path / ROWS, (1e9, 1e9))
    git(tmp_path, "status")
    assert form == "--split-index" or tracked_digest(tmp_path / ".git/index") == digests[0]
    for command in (("mv", "b", "c"), ("mv", "c", "d"), ("rm", "--cached", ROWS)):
        git(tmp_path, *command)
        digests.append(tracked_digest(tmp_path / ".git/index"))
    assert len(set(digests)) == len(digests)
