"""The `Sources` of a snapshot, for reading declarations. Only a live workspace can imagine a change."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Any, NoReturn, cast

from archline.languages.protocol import View
from archline.languages.rewriting import ANY_SUFFIX, Parsed, Refusal, Rewrite
from archline.workspace.frozen import FrozenWorkspace


class ReadOnlySources:
    def __init__(self, workspace: FrozenWorkspace) -> None:
        self._workspace, self.codebase = workspace, workspace.codebase
        self._parsed = cache(self._parse)

    @property
    def view(self) -> View:
        return self._workspace.sources.ask(_itself, "")

    def text(self, path: str) -> str | None:
        is_source = path in self.codebase.edges
        return self._workspace.sources.source_text(path) if is_source else self._workspace.text(path)

    def files(self) -> Collection[str]:
        return self.codebase.edges

    def containing(self, word: str, suffixes: tuple[str, ...] = ANY_SUFFIX) -> list[str]:
        paths = (path for path in self.files() if path.endswith(suffixes))
        return sorted(path for path in paths if word in (self.text(path) or ""))

    def parsed(self, parse: Callable[[str, str], Parsed], path: str) -> Parsed:
        return cast(Parsed, self._parsed(parse, path))

    def _parse(self, parse: Callable[[str, str], Any], path: str) -> Any:
        return parse(path, self.text(path) or "")

    def after(self, rewrite: Rewrite) -> NoReturn:
        raise Refusal("a snapshot never changes")


def _itself(view: View, _: str) -> View:
    return view
