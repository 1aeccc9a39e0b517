"""Where results go, and what is left when they cannot get there."""

import os
import signal
import stat
import subprocess
import sys

import pytest

from tests.support import SCRIPTS, SHOP, archline, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a POSIX shell and /dev/full")
NO_ROOM = "ulimit -f 0; "


@pytest.fixture
def shop(tmp_path):
    return write(tmp_path, SHOP | {"old.txt": "yesterday's"})


def shell(root, line, **streams):
    environment = os.environ | {"PATH": f"{SCRIPTS}:{os.environ['PATH']}"}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(["sh", "-c", line], cwd=root, env=environment, text=True, **streams)


def files_in(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command", ["check -o old.txt", "graph -o new.txt", "init", "init -o new.toml", "check --update-baseline"]
)
def test_a_failed_write_changes_nothing(shop, command):
    before = files_in(shop)
    done = shell(shop, f"{NO_ROOM}archline {command}")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith("archline: cannot write") and "File too large" in done.stderr
    assert files_in(shop) == before


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_during_a_write_stops_the_process_and_leaves_no_draft(tmp_path, name):
    program = f"""
import os, pathlib, signal
from archline.writing import write_file
signal.signal(signal.{name}, signal.SIG_DFL)
os.fsync = lambda _: signal.raise_signal(signal.{name})
write_file(pathlib.Path("out"), b"whole")
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == -getattr(signal, name)
    assert files_in(tmp_path) == {tmp_path / "out": b"whole"}


def test_a_link_and_the_mode_are_kept(shop):
    (shop / "old.txt").chmod(0o640)
    (shop / "shop/link").symlink_to("../old.txt")
    archline("check", "-o", "shop/link", cwd=shop)
    assert (shop / "shop/link").is_symlink() and (shop / "old.txt").read_text().startswith("No findings")
    assert stat.S_IMODE((shop / "old.txt").stat().st_mode) == 0o640


def test_a_new_file_follows_the_umask_and_can_have_the_longest_name(shop):
    shell(shop, f"umask 027; archline check -o {'x' * 255}")
    assert stat.S_IMODE((shop / ("x" * 255)).stat().st_mode) == 0o640


@pytest.mark.parametrize(
    "line",
    [
        "archline check -o /dev/stdout",
        "archline check -o /dev/fd/3 3>&1",
        "archline check -o /dev/null && test -c /dev/null && archline check",
        "mkfifo pipe; cat pipe & archline check -o pipe; wait; test -p pipe",
    ],
)
def test_a_stream_is_written_to(shop, line):
    done = shell(shop, line)
    assert (done.returncode, done.stdout) == (0, archline("check", cwd=shop).stdout)


def test_standard_output_by_name_adds_to_the_file_that_the_shell_opened(shop):
    shell(shop, "(archline check -o /dev/stdout; echo end) >> old.txt")
    assert (shop / "old.txt").read_text() == f"yesterday's{archline('check', cwd=shop).stdout}end\n"


@pytest.mark.parametrize(
    ("locked", "reason"), [(".", "folder is read-only"), ("old.txt", "Permission denied")]
)
def test_what_is_read_only_is_left_alone(shop, locked, reason):
    as_user = "setpriv --bounding-set=-dac_override" if os.getuid() == 0 else ""  # Root can write anywhere.
    done = shell(shop, f"chmod a-w {locked}; {as_user} archline check -o old.txt; chmod u+w {locked}")
    assert reason in done.stderr and (shop / "old.txt").read_text() == "yesterday's"


@pytest.mark.parametrize("name", ["old.txt", "dangling", "shop"])
def test_init_never_overwrites(shop, name):
    (shop / "dangling").symlink_to("nowhere")
    before = files_in(shop)
    assert archline("init", "-o", name, cwd=shop).returncode == 2
    assert files_in(shop) == before and (shop / "dangling").is_symlink()


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize("command", ["check", "init --print", "--help", "why --help", "--version"])
def test_output_that_cannot_be_written_is_one_line_and_status_2(shop, command, redirection, unbuffered):
    done = shell(shop, f"PYTHONUNBUFFERED={unbuffered} archline {command} {redirection}")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith("archline: cannot write to standard output: ")


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-", ">&- 2>&- <&-"])
@pytest.mark.parametrize("command", ["graph", "check nowhere", "--nonsense", ""])
def test_a_message_that_cannot_be_written_is_status_2(shop, command, redirection):
    done = shell(write(shop, {"binary.py": b"\0\0\1"}), f"archline {command} {redirection}")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_closed_stream_that_is_not_needed_does_no_harm(shop):
    assert shell(shop, "archline check -o old.txt >&- 2>&- <&-").returncode == 0
    assert (shop / "old.txt").read_text().startswith("No findings")


@pytest.mark.parametrize("command", ["check", "check -o /dev/stdout", "--help", "--version"])
def test_a_closed_pipe_ends_the_run_quietly(shop, command):
    reader, writer = os.pipe()
    os.close(reader)
    done = shell(shop, f"archline {command}", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")
