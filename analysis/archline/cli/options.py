"""The options that commands share, and where their results go."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from archline.api.results import KINDS, to_json
from archline.api.system import write_file
from archline.errors import ArchlineError
from archline.report.terminal_text import printable


def add_input(parser: ArgumentParser, what: str = "a folder or a graph file") -> None:
    parser.add_argument(
        "input", nargs="?", default=".", type=Path, metavar="INPUT", help=f"{what} (default: .)"
    )


def add_output(parser: ArgumentParser, *more_formats: str) -> None:
    parser.add_argument("--format", choices=("text", "json", *more_formats), default="text")
    parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="write the result here")


def emit(arguments: Namespace, result: str | bytes) -> None:
    """Write the result, as UTF-8 whatever the locale."""
    data = result.encode(errors="replace") if isinstance(result, str) else result
    ending = b"\n" if data and not data.endswith(b"\n") else b""
    if arguments.output is None:
        show(data)  # It can be too large to be worth copying for one more byte.
        show(ending)
    else:
        write_file(arguments.output, data + ending)


def show(data: bytes) -> None:
    """Write to standard output. Everything goes through here, so that no failure passes unnoticed."""
    try:
        while data:  # An unbuffered stream may take only a part.
            data = data[sys.stdout.buffer.write(data) :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ArchlineError(f"cannot write to standard output: {error.strerror}") from error


def emit_json(arguments: Namespace, result: object) -> None:
    emit(arguments, to_json(result))


def warn(message: str) -> None:
    print(f"archline: {printable(message)}", file=sys.stderr)


def add_kinds(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--kinds",
        type=_kinds,
        default=default,
        metavar="K,K",
        help=f"the edges that count (default: {default})",
    )


def _kinds(listing: str) -> list[str]:
    names = [name.strip().lower() for name in listing.split(",")]
    for name in names:
        if name not in KINDS:
            raise ArgumentTypeError(f"{name!r} is none of {', '.join(KINDS)}")
    return names
