"""The process that keeps one project open between the runs of the hook.

It may end at any moment: it holds nothing that the disk does not, and the hook starts another.
"""

import gc
import os
import sys
import threading
import time
from contextlib import chdir, suppress
from itertools import count
from multiprocessing.connection import Listener

from archline.api.edits.messages import Question, decoded, encoded
from archline.api.edits.new_findings import verdict_on
from archline.api.kept_projects import KeptProjects

_LONGEST_IDLE = 15 * 60  # Seconds.
# An old snapshot is large, but too few objects for the collector to come by itself.
_ANSWERS_PER_COLLECTION = 10


class _Daemon:
    def __init__(self) -> None:
        self._last_asked = time.monotonic()
        self._stamps: dict[str, int] = {}  # For each of our modules' files, when it last changed.

    def serve(self, listener: Listener) -> None:
        projects = KeptProjects()
        for turn in count(1):
            if self._is_outdated():
                return
            if turn % _ANSWERS_PER_COLLECTION == 0:
                gc.collect()
            # The agent may have ended the hook that asked.
            with suppress(ConnectionError, EOFError), listener.accept() as connection:
                question = decoded(connection.recv_bytes(), Question)
                self._last_asked = time.monotonic()
                if self._is_outdated():
                    return
                connection.send_bytes(encoded(verdict_on(question, projects)))

    def end_when_unwanted(self, *folders: str) -> None:
        while time.monotonic() - self._last_asked < _LONGEST_IDLE and all(map(os.path.isdir, folders)):
            time.sleep(1)
        os._exit(0)

    def _is_outdated(self) -> bool:
        """Has Archline been installed anew, or edited, since it was loaded?"""
        files = [each.__file__ for name, each in list(sys.modules.items()) if name.startswith("archline")]
        stamps = {file: os.stat(file).st_ctime_ns for file in files if file}
        self._stamps = stamps | self._stamps
        return stamps != self._stamps


def _main() -> None:
    root, folder, address = decoded(sys.stdin.buffer.read(), tuple[str, str, str])
    with chdir(folder):
        listener = Listener(address)
    print(flush=True)
    daemon = _Daemon()
    threading.Thread(target=daemon.end_when_unwanted, args=(root, folder)).start()
    daemon.serve(listener)


if __name__ == "__main__":
    gc.set_threshold(20_000)
    try:
        _main()
    finally:
        os._exit(0)  # The hook meets any fault too, when it makes the check itself.
