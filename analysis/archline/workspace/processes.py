"""Our own processes, which talk over their stdin and stdout."""

import os
import sys
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from subprocess import Popen


def start_module(name: str, shares_stderr: bool = True, pipe_size: int = -1) -> "Popen[bytes]":
    import subprocess

    return subprocess.Popen(
        # `-P` and the working folder keep the analysed project's modules from being imported.
        [sys.executable, "-P", "-m", name],
        cwd=os.path.dirname(sys.executable),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if shares_stderr else subprocess.DEVNULL,
        bufsize=1 << 16,  # Each read must win the interpreter back from a busy thread.
        pipesize=pipe_size,
        # Ctrl-C is for the parent. A worker ends when its input closes.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # The same, on Windows.
    )


def private_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Take over stdin and stdout, so that no stray `print` and no child process can touch the messages."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams
