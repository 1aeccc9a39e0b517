"""Has a check made by the project's daemon, and starts one if none answers.

Loading the library and resolving every import take several times as long as catching up with an edit.
"""

import os
import sys
from contextlib import chdir, suppress
from multiprocessing.connection import Client
from pathlib import Path

from archline.api.edits.memory import short_name
from archline.api.edits.messages import Question, Verdict, decoded, encoded
from archline.workspace.processes import start_module

_PATIENCE = 30  # Seconds. Agents end a hook after 60.
# A daemon keeps the variables that it was started with, and these change what git answers.
_STEERING = ("GIT", "HOME", "PATH", "XDG_CONFIG_HOME")


def daemons_verdict(question: Question, folder: Path) -> Verdict | None:
    """None if there is no daemon to be had. `folder` is private, and the caller holds its lock."""
    variables = sorted(each for each in os.environ.items() if each[0].startswith(_STEERING))
    name = f"archline-{short_name(repr((folder, question.since, sys.executable, __file__, variables)))}"
    address = rf"\\.\pipe\{name}" if sys.platform == "win32" else name
    with suppress(OSError, EOFError):
        try:
            return _ask(question, folder, address)
        except (FileNotFoundError, ConnectionError, EOFError):  # There is none, or it has just left.
            (folder / name).unlink(missing_ok=True)
            _start(question.root, folder, address)
            return _ask(question, folder, address)
    return None


def _ask(question: Question, folder: Path, address: str) -> Verdict | None:
    with chdir(folder):  # A socket's path must be short.
        connection = Client(address)
    with connection:
        connection.send_bytes(encoded(question))
        return decoded(connection.recv_bytes(), Verdict) if connection.poll(_PATIENCE) else None


def _start(root: str, folder: Path, address: str) -> None:
    """The daemon writes a line once it listens."""
    # An agent waits until all who hold the hook's streams have closed them.
    process = start_module("archline.api.edits.daemon", shares_stderr=False)
    assert process.stdin and process.stdout
    with process.stdout:
        with process.stdin:
            process.stdin.write(encoded([root, os.fspath(folder), address]))
        process.stdout.readline()
    process.returncode = 0  # It is meant to outlive this process, so nothing waits for it.
