"""Carries messages to and from pygls.

Its own loop sends each line through a thread pool, leaves a request that it cannot parse unanswered,
and falls silent after a wrong length. This one does none of that.
"""

import json
import logging
import re
import threading
from typing import Any, BinaryIO

from lsprotocol.types import EXIT, INITIALIZE, SHUTDOWN, ErrorCodes
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

LARGEST_MESSAGE = 256 << 20
_HEADER = re.compile(rb"(?i)content-length: *(\d{1,12})\s*|[\w-]+: [^{]*")
_log = logging.getLogger(__name__)


class OutOfStep(Exception):
    """The stream can no longer be cut into messages."""


class _Writer:
    """Several threads send."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._lock = stream, threading.Lock()

    def write(self, data: bytes) -> None:
        with self._lock:
            self._stream.write(data)
            self._stream.flush()

    def close(self) -> None:
        self._stream.close()

    def refuse(self, request: Any, code: ErrorCodes, reason: str) -> None:
        body = json.dumps(
            {"jsonrpc": "2.0", "id": request, "error": {"code": code, "message": reason}}
        ).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))


def serve(server: LanguageServer, requests: BinaryIO, replies: BinaryIO) -> int:
    """Returns the exit status."""
    writer = _Writer(replies)
    server.protocol.set_writer(writer)
    is_initialized = is_shut_down = False
    try:
        while (body := _read(requests)) is not None:
            message = _parse(body, writer)
            if message is None:
                continue
            method = message.get("method")
            if method == EXIT:
                break
            if refusal := _refusal(method, is_initialized, is_shut_down):
                if method and "id" in message:  # A notification is dropped without a word.
                    writer.refuse(message["id"], *refusal)
            elif _dispatch(server, message, writer):
                is_initialized, is_shut_down = True, method == SHUTDOWN
    except OutOfStep as error:
        _log.error("Stopping, as the input is not a stream of messages: %s", error)
        return 2
    except BrokenPipeError:
        pass
    return 0 if is_shut_down else 1


def _refusal(method: object, is_initialized: bool, is_shut_down: bool) -> tuple[ErrorCodes, str] | None:
    """Why this is the wrong time for a message, if it is."""
    if is_shut_down:
        return ErrorCodes.InvalidRequest, "the server has been shut down"
    if method == INITIALIZE:
        return (ErrorCodes.InvalidRequest, "the server is already initialized") if is_initialized else None
    return None if is_initialized else (ErrorCodes.ServerNotInitialized, "send initialize first")


def _read(stream: BinaryIO) -> bytes | None:
    length = None
    while (line := stream.readline(1024)).strip():
        header = _HEADER.fullmatch(line)
        if not header:
            raise OutOfStep(f"{line[:60]!r} is no header; the last Content-Length may have been wrong")
        length = int(header[1]) if header[1] else length
    if not line:
        return None
    if length is None or length > LARGEST_MESSAGE:
        raise OutOfStep(f"Content-Length is missing, or over {LARGEST_MESSAGE >> 20} MB")
    body = stream.read(length)
    if body.strip() and not body.rstrip().endswith((b"}", b"]")):
        raise OutOfStep("a message does not end where its Content-Length says")
    return body


def _parse(body: bytes, writer: _Writer) -> dict[str, Any] | None:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError) as error:
        writer.refuse(None, ErrorCodes.ParseError, f"not JSON: {error}")
        return None
    if isinstance(message, dict) and message.get("jsonrpc") == "2.0":
        return message
    request = message.get("id") if isinstance(message, dict) else None
    writer.refuse(request, ErrorCodes.InvalidRequest, "not a JSON-RPC 2.0 message")
    return None


def _dispatch(server: LanguageServer, message: dict[str, Any], writer: _Writer) -> bool:
    """Returns whether the message was well formed."""
    if "method" in message:
        message.setdefault("params", None)
    try:
        structured = server.protocol.structure_message(message)
    except JsonRpcException:
        if "id" in message and "method" in message:
            writer.refuse(
                message["id"], ErrorCodes.InvalidParams, f"invalid parameters for {message['method']}"
            )
        return False
    server.protocol.handle_message(structured)
    return True
