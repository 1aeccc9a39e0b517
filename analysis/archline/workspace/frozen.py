"""A workspace at one moment. Nothing that happens to the workspace afterwards shows here."""

from collections.abc import Callable, Collection, Mapping, Sequence

from archline.graph.codebase import Codebase
from archline.languages.file_names import is_fixture
from archline.workspace.frozen_sources import FrozenSources
from archline.workspace.query_cache import Complaint
from archline.workspace.resolver import Followed


def any_unusable(complaints: Sequence[Complaint]) -> bool:
    """Does one of the product's manifests have a fault that can send imports astray?"""
    return any(each.may_hide_imports and not is_fixture(each.path) for each in complaints)


class FrozenWorkspace:
    def __init__(
        self,
        codebase: Codebase,
        skipped: Mapping[str, str],
        complaints: Sequence[Complaint],
        unread: Collection[str],
        settings_files: Sequence[str],
        consulted: Collection[str],
        text: Callable[[str], str | None],
        followed: Callable[[str], Followed],
        sources: FrozenSources,
    ) -> None:
        self.codebase = codebase
        self.skipped = skipped  # The files and folders that could not be analysed, and why.
        self.complaints = complaints  # The faults that resolution met in manifests.
        self.unread = unread  # The source files in languages that no reader takes.
        self.settings_files = settings_files  # The files that can hold settings or a baseline, sorted.
        self.consulted = consulted  # The files that resolution asked for. Only a live workspace records them.
        self._text = text
        self._settings_texts = {path: text(path) for path in settings_files}
        self.followed = followed
        self.sources = sources

    @property
    def has_unusable_manifest(self) -> bool:
        return any_unusable(self.complaints)

    def text(self, path: str) -> str | None:
        """Manifests, settings and overlaid files are kept. To spare memory, any other is read again."""
        return self._settings_texts[path] if path in self._settings_texts else self._text(path)
