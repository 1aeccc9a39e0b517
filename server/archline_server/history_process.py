"""Reads one project's history and ends. In the server's own process, that would slow keystrokes."""

import os
import pickle
import sys
import threading
from typing import BinaryIO

from archline.api.live_history import read_history
from archline.api.system import private_stdio


def _end_with(requests: BinaryIO) -> None:
    """The input closes however the server ends."""
    requests.read()
    os._exit(0)


def main() -> None:
    requests, replies = private_stdio()
    if sys.platform != "win32":
        os.nice(10)  # Findings come first, and then lenses.
    try:
        root = pickle.load(requests)
        threading.Thread(target=_end_with, args=(requests,), daemon=True).start()
        pickle.dump(read_history(root), replies)
        replies.flush()
    except (EOFError, BrokenPipeError):
        pass
    os._exit(0)


if __name__ == "__main__":
    main()
