"""Reads one file, and has its language scan it. A file that cannot be scanned is skipped with a reason."""

import os
import re
import stat

from msgspec import Struct

from archline.languages.protocol import BINARY, Facts, NoText, Unreadable
from archline.languages.registry import language_of, reader_of
from archline.workspace.stamps import Stamp

LARGEST_SOURCE = 8 << 20
LARGEST_BULKY_SOURCE = 128 << 20  # A notebook holds its pictures.
LARGEST_MANIFEST = 256 << 20  # A `compile_commands.json` can be vast.
# Without the first flag, opening a named pipe would hang.
_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)

# A file's bytes, an editor's text, the reason why there are none, or None if there is no such file.
Content = bytes | str | Unreadable | None


class ScanResult(Struct, frozen=True, gc=False, array_like=True):
    """The result of scanning a file. A source has facts, a skipped file a reason, and a manifest neither."""

    facts: Facts | None = None
    skipped: str | None = None
    digest: bytes | None = None  # Git's object name for the file's bytes.
    stamp: Stamp | None = None  # What the file on disk had before it was read.


def _size_fault(path: str, size: int, limit: int = LARGEST_SOURCE) -> Unreadable | None:
    if size > limit and (language := language_of(path)) and path.endswith(language.bulky_suffixes):
        limit = max(limit, LARGEST_BULKY_SOURCE)
    return Unreadable(f"is larger than {limit >> 20} MB") if size > limit else None


def read_file(file: str, limit: int = LARGEST_SOURCE) -> Content:
    try:
        descriptor = os.open(file, _FLAGS)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                return None
            return _size_fault(file, status.st_size, limit) or os.read(descriptor, status.st_size)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    except OSError as error:
        return Unreadable(f"cannot be read: {error.strerror}")


def text_of(content: bytes | str) -> str:
    """The text as scanners want it: with only `\\n` line ends, and no byte order mark."""
    text = content if isinstance(content, str) else content.decode(errors="replace")
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def as_text(content: Content) -> str | None:
    """As `View.text` gives it."""
    if isinstance(content, Unreadable):
        return NoText(content)
    return None if content is None else text_of(content)


def digest_of(content: Content) -> bytes | None:
    if not isinstance(content, bytes):
        return None
    import hashlib

    digest = hashlib.sha1(b"blob %d\0" % len(content), usedforsecurity=False)
    digest.update(content)
    return digest.digest()


def reader_fault(error: Exception) -> str:
    """Words for a crash, which complete "it ..."."""
    return f"met a fault in Archline's reader: {error!r}"


def content_digest(content: Content) -> bytes | None:
    """An editor's text has the digest that it would have once saved."""
    return digest_of(content.encode(errors="replace") if isinstance(content, str) else content)


def scan(
    path: str, content: Content, digest: bytes | None = None, stamp: Stamp | None = None
) -> ScanResult | None:
    """None if there is no such file. This never raises."""
    if content is None:
        return None
    stamp = stamp if digest else None  # A file that could not be read must be tried again.
    if language_of(path) is None:
        return ScanResult(None, None, digest, stamp)
    try:
        if isinstance(content, Unreadable):
            raise content
        if fault := _size_fault(path, len(content)):
            raise fault
        text = text_of(content)
        if "\0" in text:
            # A lone NUL can stand in a string, and would only confuse the parsers.
            if re.search("(?s)\0.?[\0-\x08\ufffd]", text):
                raise Unreadable(BINARY)
            text = text.replace("\0", " ")
        return ScanResult(reader_of(path).scan(path, text), None, digest, stamp)
    except Unreadable as reason:
        return ScanResult(None, str(reason), digest, stamp)
    except Exception as error:
        # One file must not cost the user all the others.
        return ScanResult(None, reader_fault(error), digest, stamp)
