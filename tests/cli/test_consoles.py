"""Windows' consoles and code pages."""

import os
import subprocess
import sys

import pytest

from tests.support import SCRIPTS, SHOP, write

NAME = "données_数据"
# It runs the command on a console that has colour codes off, and writes down what it then finds.
ON_CONSOLE = """
import ctypes, msvcrt, os, pathlib, sys
from archline.cli import main, map
sys.stdout = open(os.open("CONOUT$", os.O_RDWR), "w")
kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
kernel.SetConsoleMode(console, 3)
shown = []
map.emit = lambda arguments, text: shown.append(text)
main.run(["map", sys.argv[1]])
kernel.GetConsoleMode(console, ctypes.byref(mode))
pathlib.Path(sys.argv[2]).write_text(f"{mode.value} {chr(27) in shown[0]}")
"""
CTRL_C = """
import ctypes, time
from archline.workspace.processes import start_module
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # A test runner may have turned Ctrl-C off.
child = start_module("code")  # An interpreter, which answers what is typed.
def ask(line):
    child.stdin.write(line + b"\\n")
    child.stdin.flush()
    return child.stdout.readline().split()[-1:]
assert ask(b"import signal; signal.signal(signal.SIGINT, signal.SIG_DFL); print(flush=True)")
try:
    ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
    time.sleep(60)
except KeyboardInterrupt:
    time.sleep(1)
    print(child.poll())
"""
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="it is about a Windows console")


@on_windows
def test_ctrl_c_does_not_reach_our_child_processes():
    command = [sys.executable, "-c", CTRL_C]
    done = subprocess.run(command, creationflags=subprocess.CREATE_NO_WINDOW, capture_output=True)
    assert done.stdout.strip() == b"None", done.stderr


@on_windows
def test_colour_is_turned_on_in_a_windows_console(tmp_path):
    command = [sys.executable, "-c", ON_CONSOLE, write(tmp_path, SHOP), tmp_path / "found"]
    plain = {key: value for key, value in os.environ.items() if key not in ("NO_COLOR", "TERM")}
    done = subprocess.run(command, env=plain, creationflags=subprocess.CREATE_NO_WINDOW, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "found").read_text() == "7 True"


def on_code_page(root, *arguments):
    variables = os.environ | {"PYTHONIOENCODING": "cp437"}
    return subprocess.run([SCRIPTS / "archline", *arguments], cwd=root, env=variables, capture_output=True)


@pytest.mark.parametrize(
    "arguments", [["map"], ["map", "--by", "file"], ["graph"], ["check"], ["explain", f"{NAME}.py"]], ids=str
)
def test_results_are_utf8_on_any_code_page(tmp_path, arguments):
    write(tmp_path, {f"{NAME}.py": "import b", "b.py": f"import {NAME}"})
    done = on_code_page(tmp_path, *arguments)
    assert done.returncode in (0, 1), done.stderr
    assert NAME in done.stdout.decode()


@pytest.mark.parametrize(("arguments", "status"), [(["graph"], 0), (["graph", NAME], 2), ([NAME], 2)])
def test_warnings_and_errors_escape_what_the_code_page_lacks(tmp_path, arguments, status):
    done = on_code_page(write(tmp_path, {f"{NAME}.py": b"\0\0", "b.py": ""}), *arguments)
    assert done.returncode == status
    assert NAME.encode("cp437", "backslashreplace") in done.stderr
    assert b"Traceback" not in done.stderr
