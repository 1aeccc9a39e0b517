"""The one conversion between paths from the project's root and paths from the folder that was opened."""

import posixpath
from collections.abc import Mapping
from typing import TypeVar

from msgspec import Struct

from archline.graph.paths import is_within

Value = TypeVar("Value")


class Scope(Struct, frozen=True):
    """The folder that was opened. The root of the project can lie above it."""

    folder: str = ""  # From the root.

    def holds(self, path: str) -> bool:
        return is_within(path, self.folder)

    def inside(self, path: str) -> str | None:
        """The path from the folder, or None if it lies outside."""
        if not self.folder:
            return path
        return path[len(self.folder) + 1 :] if self.holds(path) else None

    def keys_inside(self, by_path: Mapping[str, Value]) -> Mapping[str, Value]:
        """The entries that lie in the folder, under their paths from it."""
        if not self.folder:
            return by_path
        return {inside: value for path, value in by_path.items() if (inside := self.inside(path))}

    def relative(self, path: str) -> str:
        """The path from the folder, with `..` if it lies outside."""
        return posixpath.relpath(f"/{path}", f"/{self.folder}") if self.folder else path

    def below(self, outer: str) -> "Scope":
        """The same folder, from another that holds it."""
        return Scope(Scope(outer).inside(self.folder) or "")

    def from_root(self, path: str) -> str:
        return posixpath.normpath(f"{self.folder}/{path}") if self.folder else path
