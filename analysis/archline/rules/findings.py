"""Findings: first as breaches on edges, then placed in the text."""

from typing import Literal

from msgspec import Struct

from archline.graph.imports import FileEdge

Severity = Literal["error", "warning", "hint"]


class Violation(Struct, frozen=True):
    """A verdict on an edge. It holds no position, so moving a line never changes it."""

    code: str
    source: str
    target: str  # A path, or the name of an external module.
    message: str
    chain: tuple[FileEdge, ...] = ()  # The other edges that show why.
    contract: str | None = None
    known: bool = False  # The reference or the baseline already had it.


class Span(Struct, frozen=True, order=True):
    """Positions count from 0, in code points, and the end is exclusive."""

    path: str
    line: int = 0
    column: int = 0
    end_line: int = 0
    end_column: int = 0


class Step(Struct, frozen=True):
    """One import of the chain behind a finding."""

    span: Span
    target: str


class Finding(Struct, frozen=True):
    """What the editor, the terminal and CI all show."""

    code: str
    severity: Severity
    span: Span
    message: str
    target: str | None = None
    contract: str | None = None
    chain: tuple[Step, ...] = ()
    known: bool = False  # A known finding is a hint, and fails nothing.
