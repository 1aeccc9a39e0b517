"""The `archline-server` command."""

import argparse
import gc
import io
import os
import signal
import sys

from archline.api.system import private_stdio
from archline_server.collector import collector_paused
from archline_server.worker_client import Worker


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="archline-server", description="Archline's language server, on stdio."
    )
    parser.add_argument("--stdio", action="store_true", help="accepted, as it is the only transport")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    parser.add_argument("--version", action="store_true", help="print the version")
    if parser.parse_args().version:
        from archline import VERSION

        print("archline-server", VERSION)
        return
    requests, replies = private_stdio()
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # As editors read the log.
    # A handler in Python could miss a signal that comes just before a blocking read. Nothing needs saving.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Few objects here form cycles, and a full collection would stall a keystroke.
    gc.set_threshold(200_000, 20, 100)
    # Requests must get their turn quickly while a thread is loading.
    sys.setswitchinterval(0.001)
    worker = Worker()  # It starts up while this process imports the rest.

    with collector_paused():
        from archline_server.message_handlers import create_server
        from archline_server.transport import serve

    status = serve(create_server(worker), requests, replies)
    sys.stderr.flush()
    # Busy threads must not hold up the exit. The worker ends when its input closes.
    os._exit(status)
