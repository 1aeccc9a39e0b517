"""`archline hook`. It always exits with 0, as agents take 2 for a veto."""

import sys
from argparse import ArgumentParser, Namespace

from archline.api.agents.review import reviews_of
from archline.cli.hook_events import edit_of, read_event, reply_to_model, reply_to_user
from archline.cli.options import show, warn
from archline.errors import ArchlineError
from archline.report.terminal_text import printable


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "The agent runs it after each edit, with the event as JSON on standard input."
    parser.add_argument("--no-daemon", action="store_true", help="leave no process running, and be slower")


def run(arguments: Namespace) -> int:
    try:
        reply = _reply(b"" if sys.stdin.isatty() else sys.stdin.buffer.read(), not arguments.no_daemon)
    except Exception as error:
        cause = str(error) if isinstance(error, ArchlineError) else f"the hook met a fault: {error!r}"
        warn(cause)
        reply = reply_to_user(f"archline: {printable(cause)}")
    show(f"{reply}\n".encode() if reply else b"")
    return 0


def _reply(data: bytes, with_daemon: bool) -> str:
    event = read_event(data)
    edit = edit_of(event)
    if not (reviews := reviews_of(edit, with_daemon)):
        return ""
    from archline.report.agents import reviews_text

    return reply_to_model(event, reviews_text(reviews, edit.folder))
