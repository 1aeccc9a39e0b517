"""The process that keeps one project open between the runs of the hook.

It may end at any moment: it holds nothing that the disk does not, and the hook starts another.
It greets each hook with an empty line, reads a line with the question, and answers with a line.
"""

import gc
import os
import signal
import socket
import sys
import threading
import time
from contextlib import chdir, suppress
from itertools import count

from archline.api.agents.messages import Question, decoded, encoded
from archline.api.agents.new_findings import verdict_on
from archline.api.kept_projects import KeptProjects

_LONGEST_IDLE = 15 * 60  # Seconds.
# An old snapshot is large, but too few objects for the collector to come by itself.
_ANSWERS_PER_COLLECTION = 10


def _serve(listener: socket.socket) -> None:
    projects, stamps = KeptProjects(), _code_stamps()
    for turn in count(1):
        signal.alarm(_LONGEST_IDLE)  # It ends the process, even in a check that is stuck.
        # The agent may have ended the hook that asked.
        with suppress(ConnectionError), listener.accept()[0] as connection:
            if stamps != _code_stamps():
                return  # Archline has been installed anew, or edited.
            connection.sendall(b"\n")
            with connection.makefile("rb") as lines:
                if question := lines.readline():
                    connection.sendall(encoded(verdict_on(decoded(question, Question), projects)) + b"\n")
        stamps = _code_stamps() | stamps  # A check loads more modules.
        if turn % _ANSWERS_PER_COLLECTION == 0:
            gc.collect()


def _code_stamps() -> dict[str, int]:
    """For the file of each module of ours that is loaded, when it last changed."""
    files = [each.__file__ for name, each in list(sys.modules.items()) if name.startswith("archline")]
    return {file: os.stat(file).st_ctime_ns for file in files if file}


def _end_when_unwanted(root: str, address: str, own: os.stat_result) -> None:
    """No hook can reach a daemon whose socket was deleted, or replaced by another's."""
    with suppress(OSError):
        while os.path.isdir(root) and os.path.samestat(os.stat(address), own):
            time.sleep(1)
    os._exit(0)


def _main() -> None:
    root, address = decoded(sys.stdin.buffer.read(), tuple[str, str])
    signal.signal(signal.SIGALRM, signal.SIG_DFL)  # The agent may have passed on that it is ignored.
    os.umask(0o077)
    listener = socket.socket(socket.AF_UNIX)
    with chdir(os.path.dirname(address)):  # A socket's path must be short.
        listener.bind(os.path.basename(address))
    listener.listen()
    threading.Thread(target=_end_when_unwanted, args=(root, address, os.stat(address))).start()
    with suppress(BrokenPipeError):  # It was too slow for this hook, but can serve the next.
        print(flush=True)
    _serve(listener)


if __name__ == "__main__":
    gc.set_threshold(20_000)
    try:
        _main()
    finally:
        os._exit(0)  # The hook meets any fault too, when it makes the check itself.
