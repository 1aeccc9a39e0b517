"""What the hook asks of a check and what it gets back, as values that can be stored or sent."""

import json
from collections.abc import Mapping, Sequence
from typing import TypeVar

import msgspec
from msgspec import Struct

from archline.api.results import Finding

Message = TypeVar("Message")


class Memory(Struct, frozen=True):
    """A finding is remembered by its key, and only for as long as it stands."""

    settled: frozenset[str] = frozenset()  # Those that the agent was told of, or that were there before it.
    # Those that its first edit did not make. Another edit of the same batch may have.
    put_aside: frozenset[str] = frozenset()
    has_begun: bool = False  # If so, a finding that is in neither of those is the agent's.
    fault: str | None = None  # Why the last check failed, if the agent was told.


class Question(Struct, frozen=True):
    root: str
    since: str | None
    paths: Sequence[str]  # The edited files, from the root.
    memory: Memory
    is_start: bool


class Verdict(Struct, frozen=True):
    memory: Memory  # What to remember now.
    findings: Sequence[Finding] = ()  # Those to tell.
    reasons: Mapping[str, str] = {}  # By the name of a rule.
    fault: str | None = None  # Why nothing could be checked.


def encoded(message: object) -> bytes:
    """Unlike msgspec, `json` can spell a file name that is not Unicode."""
    return json.dumps(msgspec.to_builtins(message)).encode()


def decoded(data: bytes, kind: type[Message]) -> Message:
    return msgspec.convert(json.loads(data), kind)
