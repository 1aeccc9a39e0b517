"""What a check finds: violations, which belong to edges, and findings, which have a place in the text."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from msgspec import Struct

from archline.graph.imports import FileEdge, Import, Link

Severity = Literal["error", "warning", "hint"]
Sites = tuple[tuple[Link, str], ...]  # Imports, each with the name at fault, or "" for all that it takes.


class Violation(Struct, frozen=True):
    """An edge that breaks a declared rule or the inferred order. `Checker` turns it into findings."""

    code: str
    source: str
    target: str  # A path, the name of an external module, or "" if it concerns the whole file.
    message: str
    chain: tuple[FileEdge, ...] = ()  # The edges of the indirect import or the cycle that shows why.
    contract: str | None = None  # The name of the declared rule, if there is one.
    known: bool = False  # The reference or the baseline already had it.
    # The imports behind the edge. Only these have positions, so an inferred violation is kept without them
    # until it is shown, and moving a line does not change it.
    sites: Sites = ()
    severity: Severity = "error"
    cause: str | None = None  # As in a finding.


def whole_imports(links: Iterable[Link]) -> Sites:
    """The sites of a violation that concerns these imports as a whole, whichever names they take."""
    return tuple([(link, "") for link in links])


class Span(Struct, frozen=True, order=True):
    """Positions count from 0, in code points, and the end is exclusive."""

    path: str
    line: int = 0
    column: int = 0
    end_line: int = 0
    end_column: int = 0


def span_of(path: str, site: Import) -> Span:
    return Span(path, site.line, site.column, site.end_line, site.end_column)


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
        *("target", "message", "contract", "chain", "cause"),
    )

    code: str
    severity: Severity
    span: Span
    message: str
    target: str | None = None
    contract: str | None = None
    chain: tuple[Step, ...] = ()
    known: bool = False  # A known finding is a hint, and fails nothing.
    cause: str | None = None  # A sentence that is the same for all findings with one cause.
    # A chain or a cycle is one fault, however often its file is imported. These are the other imports.
    repeats: tuple[Span, ...] = ()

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
