"""A circle of imports that keeps code from loading or compiling, however it was found."""

from collections.abc import Sequence

from msgspec import Struct

from archline.graph.imports import FileEdge


class FailingCircle(Struct, frozen=True):
    blamed: FileEdge
    loop: tuple[FileEdge, ...]
    chain: tuple[FileEdge, ...]  # What the finding shows, which may begin outside the loop.
    message: str
    explained: tuple[FileEdge, ...]  # All the edges of the blamed import. They need no other finding.
    taken: tuple[FileEdge, str] | None = None  # The import that takes a name too early, and that name.
    is_old: bool = False  # The reference had it too.


def shortened(names: Sequence[str]) -> str:
    """The chain has them all."""
    return " -> ".join(names if len(names) <= 6 else (*names[:2], f"{len(names) - 5} more", *names[-3:]))
