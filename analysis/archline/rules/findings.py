"""Findings: first as breaches on edges, then placed in the text."""

from typing import ClassVar, Literal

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

    JSON_FIELDS: ClassVar = ("path", "line", "target")

    span: Span
    target: str

    @property
    def path(self) -> str:
        return self.span.path

    @property
    def line(self) -> int:
        """Counts from 1."""
        return self.span.line + 1


class Finding(Struct, frozen=True):
    """What the editor, the terminal and CI all show."""

    JSON_FIELDS: ClassVar = (
        *("code", "severity", "path", "line", "column"),
        *("target", "message", "contract", "chain"),
    )

    code: str
    severity: Severity
    span: Span
    message: str
    target: str | None = None
    contract: str | None = None
    chain: tuple[Step, ...] = ()
    known: bool = False  # A known finding is a hint, and fails nothing.

    @property
    def path(self) -> str:
        return self.span.path

    @property
    def line(self) -> int:
        """Counts from 1, as does the column."""
        return self.span.line + 1

    @property
    def column(self) -> int:
        return self.span.column + 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.message} [{self.code}]"
