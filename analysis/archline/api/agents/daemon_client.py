"""Has a check made by the project's daemon, and starts one if none answers.

Loading the library and resolving every import take several times as long as catching up with an edit.
"""

import os
import select
import socket
import sys
from contextlib import chdir, suppress
from pathlib import Path

from msgspec import ValidationError

from archline.api.agents.memory import short_name
from archline.api.agents.messages import Question, Verdict, decoded, encoded
from archline.workspace.processes import start_module

# In seconds. With the wait for its turn, they leave the hook time for a check before an agent ends it, at 60.
_TO_GREET, _TO_START, _TO_ANSWER = 2, 5, 20
# A daemon keeps the variables that it was started with, and these change what git answers.
_STEERING = ("GIT", "HOME", "PATH", "XDG_CONFIG_HOME")


def daemons_verdict(question: Question, folder: Path) -> Verdict | None:
    """None if there is no daemon to be had. `folder` is the user's own, and the caller holds its lock."""
    # On Windows any user could take a pipe's name first, and a running program's files cannot be upgraded.
    if sys.platform == "win32" or not os.access(folder, os.W_OK):
        return None
    variables = sorted(each for each in os.environ.items() if each[0].startswith(_STEERING))
    name = f"archline-{short_name(repr((question.since, sys.executable, __file__, variables)))}"
    with suppress(OSError, ValueError, ValidationError), chdir(folder):  # A socket's path must be short.
        if not (connection := _greeted(name)):
            Path(name).unlink(missing_ok=True)  # A daemon that is still there takes this as its sign to end.
            _start(question.root, folder / name)
            connection = _greeted(name)
        if connection:
            with connection, connection.makefile("rb") as lines:
                connection.settimeout(_TO_ANSWER)
                connection.sendall(encoded(question) + b"\n")
                return decoded(lines.readline(), Verdict)
    return None


def _greeted(name: str) -> socket.socket | None:
    """None if the daemon is gone or hangs. Hooks take turns, so a sound one is not busy."""
    with (
        socket.socket(socket.AF_UNIX) as connection,
        suppress(FileNotFoundError, ConnectionError, TimeoutError, BlockingIOError),
    ):
        connection.settimeout(_TO_GREET)
        connection.connect(name)
        if connection.recv(1):
            return connection.dup()
    return None


def _start(root: str, address: Path) -> None:
    """The daemon writes a line once it listens."""
    # An agent waits until all who hold the hook's streams have closed them.
    process = start_module("archline.api.agents.daemon", shares_stderr=False)
    assert process.stdin and process.stdout
    process.returncode = 0  # It is meant to outlive this process, so nothing waits for it.
    with process.stdout:
        with process.stdin:
            process.stdin.write(encoded([root, os.fspath(address)]))
        select.select([process.stdout], [], [], _TO_START)
