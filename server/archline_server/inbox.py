"""How a process that the server starts hears from it."""

import os
import pickle
import threading
from queue import SimpleQueue
from typing import Any, BinaryIO


def inbox(requests: BinaryIO) -> SimpleQueue[Any]:
    """The input closes however the server ends, and this process goes with it, even in mid-job."""
    jobs: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    return jobs
