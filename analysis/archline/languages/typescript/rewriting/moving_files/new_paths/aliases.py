"""Makes the aliases in settings that are scripts follow the files and folders that they name."""

import posixpath
import re
from collections.abc import Iterator

from archline.graph.paths import ancestors
from archline.languages.protocol import View
from archline.languages.rewriting import Mention, Sources
from archline.languages.text_edits import Edit
from archline.languages.typescript.rewriting.moving_files.relocation import Relocation
from archline.languages.typescript.rewriting.specifiers.targets import is_source
from archline.languages.typescript.tool_configs.alias import Alias, is_path
from archline.languages.typescript.tool_configs.lookup import aliases_in, files_in
from archline.languages.typescript.tool_configs.values import Literal, place_of

_WAY_AND_NAMES = re.compile(r"((?:\.{0,2}/)*+)(.*?)(/\*?)?", re.DOTALL)


class MovedAliases:
    """The aliases whose targets move."""

    def __init__(self, relocation: Relocation) -> None:
        self._relocation = relocation
        self._moved: list[tuple[str, str, Literal, str, str]] = []  # With its settings, and the two places.
        self._settings: set[str] = set()
        view = relocation.sources.view
        for folder in sorted(
            {above for path in relocation.moves for above in ancestors(path)} | _homes(view)
        ):
            for path in filter(is_source, view.memo(files_in, folder)):
                for alias in view.memo(aliases_in, path, folder):
                    self._settings.update([path, alias.literal.path] if alias.literal else [path])
                    if alias.literal and (place := _place(alias)) and (new := self._followed(place)) != place:
                        self._moved.append((path, folder, alias.literal, place, new))

    @property
    def files(self) -> set[str]:
        """Those that hold such an alias, and the settings that move or that import what does."""
        moves, edges = self._relocation.moves, self._relocation.sources.codebase.edges
        disturbed = (
            path for path in self._settings if not moves.keys().isdisjoint((path, *edges.get(path, ())))
        )
        return {literal.path for _, _, literal, _, _ in self._moved}.union(disturbed)

    def edits(self, path: str) -> set[Edit]:
        found = (
            self._edit(literal, old, new) for _, _, literal, old, new in self._moved if literal.path == path
        )
        return set(filter(None, found))

    def left_behind(self, after: Sources) -> Iterator[Mention]:
        """Those that do not lead to the new place, as when a constant holds a part of the path."""
        relocation = self._relocation
        for path, folder, literal, old, new in self._moved:
            present = after.view.memo(aliases_in, relocation.moved(path), relocation.moved(folder))
            if new not in map(_place, present):
                line = self._before(literal.path, literal.start).count("\n")
                yield Mention(literal.path, line, f"(an alias leads to {old}, which moves to {new})")

    def _followed(self, place: str) -> str:
        relocation = self._relocation
        return relocation.moved(place) if place in relocation.all_folders else relocation.followed(place)

    def _edit(self, literal: Literal, old: str, new: str) -> Edit | None:
        start, text = len(self._before(literal.path, literal.start)), self._before(literal.path, literal.end)
        parts = _WAY_AND_NAMES.fullmatch(text, start)
        if not parts or not f"/{old}".endswith(f"/{parts[2]}"):
            return None
        anchor = self._relocation.moved(old.removesuffix(parts[2]).rstrip("/"))
        names = posixpath.relpath(f"/{new}", f"/{anchor}")
        return Edit(*parts.span(2), names) if names != parts[2] else None

    def _before(self, path: str, offset: int) -> str:
        return (
            (self._relocation.sources.text(path) or "")
            .encode(errors="replace")[:offset]
            .decode(errors="ignore")
        )


def _homes(view: View) -> set[str]:
    """An alias can lead out of its own package."""
    return {posixpath.dirname(path) for path in view.named("package.json")}


def _place(alias: Alias) -> str | None:
    return place_of("", alias.target) if alias.target and is_path(alias.target) else None
