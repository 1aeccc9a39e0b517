"""Keeps a process's stdin and stdout for its messages."""

import os
from typing import BinaryIO


def private_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Take over stdin and stdout, so that no stray `print` and no child process can touch the protocol."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams
