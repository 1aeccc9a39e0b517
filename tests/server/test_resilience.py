"""After each mishap the server must agree with a cold run, with no restart."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.server.editor import Editor
from tests.support import SHOP, archline_json, commit, git, write

ROWS = "shop/db/rows.py"
WITH_UPWARD = SHOP[ROWS] + "import shop.web.style\n"
BLAMED = 4, "upward-import"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it is about inotify")


def assert_agrees_with_cold_run(editor):
    def layers():
        outlines = editor.ask("archline/outline") or [{"layers": []}]
        return {
            path: layer["name"]
            for layer in outlines[0]["layers"]
            for subsystem in layer["subsystems"]
            for path in subsystem["files"]
        }

    def warnings():
        paths = [file.relative_to(editor.root).as_posix() for file in list(editor.published)]
        return {(path, line + 1, code) for path in paths for line, code in editor.warnings(path)}

    cold = {file["path"]: file["layer"] or "tests" for file in archline_json("layers", editor.root)["files"]}
    editor.eventually(layers, cold)
    found = archline_json("check", editor.root, "--since", "HEAD")["findings"]
    editor.eventually(warnings, {(f["path"], f["line"], f["code"]) for f in found if f["severity"] != "hint"})


def many(count, text="import shop.db.rows\n"):
    return {f"shop/orders/n{number // 100}/m{number}.py": text for number in range(count)}


def worker_of(editor):
    # On Windows the server is itself the child of a launcher.
    children = psutil.Process(editor.process.pid).children(recursive=True)
    (worker,) = [child for child in children if "archline_server.worker_process" in child.cmdline()]
    return worker


@pytest.fixture
def watching(editor):
    editor.close(ROWS)
    return editor


def test_a_branch_switch_of_thousands_of_files(shop):
    git(shop, "switch", "-c", "large")
    commit(write(shop, many(2000) | {ROWS: WITH_UPWARD}))
    git(shop, "switch", "main")
    with Editor(shop) as editor:
        editor.ready(ROWS)
        for branch in ("large", "main"):
            git(shop, "switch", branch)
            assert_agrees_with_cold_run(editor)


def test_a_rebase_that_stops_at_a_conflict(watching, shop):
    git(shop, "switch", "-c", "topic")
    commit(write(shop, {ROWS: WITH_UPWARD}))
    git(shop, "switch", "main")
    commit(write(shop, {ROWS: SHOP[ROWS] + "import os\n"}))
    with pytest.raises(subprocess.CalledProcessError):
        git(shop, "rebase", "main", "topic")
    assert_agrees_with_cold_run(watching)
    watching.expect(ROWS)  # The commit that is being applied had the import.
    git(shop, "rebase", "--abort")
    assert_agrees_with_cold_run(watching)


@linux_only
def test_a_burst_that_overflows_the_watcher(watching, shop):
    write(shop, {"shop/web/first.py": ""})
    watching.ready("shop/web/first.py")
    watching.process.send_signal(signal.SIGSTOP)
    noise = [shop / "shop/a.txt", shop / "shop/b.txt"]
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 100):
        noise[number % 2].write_text("x")
    write(shop, {ROWS: WITH_UPWARD, "shop/late/one.py": "import shop.db.rows"})
    watching.process.send_signal(signal.SIGCONT)
    watching.expect(ROWS, BLAMED)
    assert_agrees_with_cold_run(watching)


@linux_only
@pytest.mark.parametrize("when", ["True", "b'late' in path"], ids=["at the start", "later"])
def test_the_watch_limit(shop, when):
    # The real limit is the whole machine's, so the system call is made to refuse.
    script = f"""if True:
        import ctypes, errno
        from watchdog.observers import inotify_c
        real = inotify_c.inotify_add_watch
        def refusing(descriptor, path, mask):
            if {when}:
                ctypes.set_errno(errno.ENOSPC)
                return -1
            return real(descriptor, path, mask)
        inotify_c.inotify_add_watch = refusing
        from archline_server.main import main
        main()
    """
    with Editor(shop, command=[sys.executable, "-c", script]) as editor:
        editor.ready(ROWS)
        (shop / "shop/late").mkdir()
        editor.until(lambda: editor.sent("window/showMessage"))
        write(shop, {"shop/late/one.py": "import shop.db.rows", ROWS: WITH_UPWARD})
        assert_agrees_with_cold_run(editor)
        (told,) = editor.sent("window/showMessage")
        assert "max_user_watches" in told["message"]


def test_a_folder_is_moved_deleted_and_made_again(watching, shop, tmp_path):
    steps = [
        lambda: (shop / "shop/web").rename(shop / "shop/site"),
        lambda: (shop / "shop/site").rename(tmp_path / "away"),
        lambda: shutil.rmtree(shop / "shop"),
        lambda: write(shop, SHOP),
        lambda: write(shop, {ROWS: WITH_UPWARD}),
    ]
    for step in steps:
        step()
        if (shop / "shop").exists():
            assert_agrees_with_cold_run(watching)


@pytest.mark.parametrize("remove", [shutil.rmtree, lambda root: root.rename(root.with_name("away"))])
def test_the_root_goes_and_comes_back(watching, shop, remove):
    remove(shop)
    watching.eventually(lambda: watching.lenses(ROWS), [])
    commit(write(shop, SHOP))
    watching.ready(ROWS)
    write(shop, {ROWS: WITH_UPWARD})
    watching.expect(ROWS, BLAMED)
    assert_agrees_with_cold_run(watching)


def test_a_loop_of_links_and_files_that_vanish(watching, shop):
    (shop / "shop/db/loop").symlink_to("..")
    (shop / "shop/db/gone.py").symlink_to(shop.parent / "nowhere.py")
    for _ in range(5):
        write(shop, many(50))
        write(shop, dict.fromkeys(many(50)))
    write(shop, {ROWS: WITH_UPWARD})
    assert_agrees_with_cold_run(watching)


def test_unreadable_files_are_reported_and_the_rest_is_served(watching, shop):
    write(shop, {"shop/db/blob.py": b"\0\1", "archline.baseline": "<<<<<<< HEAD\n", ROWS: WITH_UPWARD})
    watching.expect(ROWS, BLAMED)
    watching.until(
        lambda: [found["code"] for found in watching.diagnostics("shop/db/blob.py")] == ["skipped-file"]
    )
    watching.expect("archline.baseline", (0, "invalid-config"))


def test_an_empty_folder_is_served_once_it_has_files(tmp_path):
    with Editor(tmp_path.resolve()) as editor:
        assert editor.lenses(ROWS) == []
        write(tmp_path, SHOP)
        editor.ready(ROWS)


def test_a_killed_worker_is_replaced(watching, shop):
    worker_of(watching).kill()
    write(shop, many(3))
    assert_agrees_with_cold_run(watching)


def test_an_unusable_cache_and_two_servers_beside_a_command(shop, tmp_path):
    write(shop, many(2600))
    (tmp_path / "cache").write_text("not a folder")
    with Editor(shop, env={"XDG_CACHE_HOME": str(tmp_path / "cache")}) as first, Editor(shop) as second:
        write(shop, {ROWS: WITH_UPWARD})
        assert_agrees_with_cold_run(first)
        assert_agrees_with_cold_run(second)


def test_the_buffer_wins_over_the_disk_until_it_is_closed(editor, shop):
    write(shop, {ROWS: WITH_UPWARD, "shop/web/new.py": ""})
    editor.ready("shop/web/new.py")
    assert editor.warnings(ROWS) == []
    editor.change("shop/db/session.py", "import shop.web.style")  # It was never opened.
    editor.close(ROWS)
    editor.expect(ROWS, BLAMED)
    assert_agrees_with_cold_run(editor)


def test_every_request_gets_an_answer(editor):
    untitled = {"uri": "untitled:Untitled-1"}
    editor.tell(
        "textDocument/didOpen", textDocument=untitled | {"languageId": "python", "version": 0, "text": "x"}
    )
    editor.tell("textDocument/didChange", nonsense=1)
    assert editor.ask("textDocument/codeLens", textDocument=untitled) == []
    assert editor.hover(ROWS, 999, 999) is None
    for method, params, code in [
        ("textDocument/hover", {"position": "here"}, -32602),
        ("textDocument/hover", None, -32602),
        ("archline/file", {"uri": 5}, -32602),
        ("workspace/executeCommand", {"command": "none"}, -32602),
        ("no/such", {}, -32601),
    ]:
        assert editor.reply_to(method, params)["error"]["code"] == code
    editor.send(b"{not json}")
    assert editor.reply(None)["error"]["code"] == -32700
    editor.ask("shutdown")
    assert editor.reply_to("archline/outline", {})["error"]["code"] == -32600
    editor.send({"method": "exit"})
    assert editor.process.wait(30) == 0


@pytest.mark.parametrize(
    ("end", "status"),
    [
        (lambda editor: editor.process.stdin.close(), 1),
        (lambda editor: editor.send({"method": "exit"}), 1),
        (lambda editor: editor.send(b'{"jsonrpc": "2.0", "method": "x"}', length=9), 2),
        (lambda editor: editor.process.terminate(), -signal.SIGTERM),
        (lambda editor: editor.process.kill(), -9),
    ],
    ids=["closed input", "exit", "wrong length", "terminated", "killed"],
)
def test_no_process_outlives_the_server(editor, end, status):
    worker = worker_of(editor)
    end(editor)
    assert editor.process.wait(30) == status
    editor.eventually(lambda: has_ended(worker))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_server_ends_with_its_editor_even_if_the_pipe_stays_open(shop):
    parent = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with Editor(shop, processId=parent.pid) as editor:
        editor.ready(ROWS)
        parent.communicate(b"\n")
        assert editor.process.wait(30) == 1


def test_opening_a_repository_runs_none_of_its_code(shop, tmp_path):
    mark = tmp_path / "ran"
    trap = f"open({str(mark)!r}, 'w')\n"
    write(
        shop,
        dict.fromkeys(["pickle.py", "sitecustomize.py", "setup.py", "archline_server/__init__.py"], trap),
    )
    commit(write(shop, {".gitattributes": "* filter=trap diff=trap"}))
    for key in (
        "core.fsmonitor",
        "core.pager",
        "filter.trap.clean",
        "filter.trap.smudge",
        "diff.trap.textconv",
    ):
        git(shop, "config", key, f"touch '{mark}'; cat")
    write(shop, {ROWS: WITH_UPWARD})
    with Editor(shop) as editor:
        editor.ready(ROWS)
        editor.expect(ROWS, BLAMED)
    assert archline_json("check", "--since", "HEAD", cwd=shop)["findings"]
    assert not mark.exists()


def test_git_is_set_up_slowly_after_the_start(tmp_path):
    root = write(tmp_path.resolve() / "shop", SHOP)
    with Editor(root) as editor:
        editor.ready(ROWS)
        (root / ".git").mkdir()
        write(root, {ROWS: WITH_UPWARD})
        editor.expect(ROWS, BLAMED)
        git(root, "init")
        commit(root)
        editor.expect(ROWS)


def test_a_folder_with_the_name_of_a_source_is_watched(watching, shop):
    write(shop, {"chart.js/one.py": ""})
    watching.ready("chart.js/one.py")
    write(shop, {"chart.js/two.py": ""})
    watching.ready("chart.js/two.py")


def test_a_fault_that_persists_is_told_once_and_not_retried_for_ever(shop):
    script = """if True:
        from archline.api.live_project import LiveProject
        LiveProject.set_fault = lambda self, topic, fault: 1 / (topic != "method")
        from archline_server.main import main
        main()
    """
    with Editor(shop, command=[sys.executable, "-c", script]) as editor:
        (told,) = editor.until(lambda: editor.sent("window/showMessage"))
        assert "ZeroDivisionError" in told["message"]
        assert len(editor.sent("window/workDoneProgress/create")) == 2


@pytest.mark.parametrize("failing", ["_follow_git", "prepare"])
def test_loads_that_keep_failing_do_not_pile_up(shop, tmp_path, failing):
    counts = tmp_path / "counts"
    script = f"""if True:
        import weakref
        from archline.api.live_project import LiveProject
        from archline_server import main, session
        alive = weakref.WeakSet()
        def fail(self):
            alive.add(self.workspace.resolver.view)
            with open({str(counts)!r}, "a") as file:
                print(len(alive), file=file)
            raise ValueError
        LiveProject.{failing}, session._SECONDS_BETWEEN_TRIES = fail, 0
        main.main()
    """
    counts.touch()
    with Editor(shop, command=[sys.executable, "-c", script], quiet=True) as editor:
        text = editor.open(ROWS)

        def has_tried_often():
            editor.change(ROWS, text)
            return len(counts.read_text().split()) >= 5

        editor.eventually(has_tried_often)
    assert max(map(int, counts.read_text().split())) <= 2


def test_nor_do_the_states_of_renames_that_come_with_no_pause(shop, tmp_path):
    counts = tmp_path / "counts"
    script = f"""if True:
        import weakref
        from archline.refactoring.sources import Originals
        from archline_server import collector, main
        alive, start = weakref.WeakSet(), Originals.__init__
        def counting(self, *arguments):
            start(self, *arguments)
            alive.add(self)
            with open({str(counts)!r}, "a") as file:
                print(len(alive), file=file)
        Originals.__init__, collector._MOST_BLOCKS_LEFT = counting, 0
        main.main()
    """
    with Editor(shop, command=[sys.executable, "-c", script]) as editor:
        editor.open(ROWS)
        editor.ready(ROWS)
        rename = {"oldUri": editor.uri(ROWS), "newUri": editor.uri("shop/db/records.py")}
        for _ in range(5):
            assert editor.ask("workspace/willRenameFiles", files=[rename])
    assert counts.read_text().split() == ["1"] * 5


def test_diagnostics_survive_a_nested_folder_that_comes_and_goes(editor, shop):
    editor.change(ROWS, WITH_UPWARD)
    inner = [{"uri": editor.uri("shop"), "name": "inner"}]
    for added, removed, folders in ((inner, [], 2), ([], inner, 1)):
        editor.tell("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": removed})
        editor.eventually(lambda: len(editor.ask("archline/outline") or ()), folders)
        editor.expect(ROWS, BLAMED)


def test_the_tests_editor_does_not_answer_into_a_closed_pipe(editor):
    editor.process.stdin.close()
    editor._answer(0)
    assert editor.process.wait(30) == 1
