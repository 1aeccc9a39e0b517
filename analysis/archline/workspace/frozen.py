"""A workspace at one moment. Nothing that happens to the workspace afterwards shows here."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

from archline.graph.codebase import Codebase
from archline.workspace.query_cache import Complaint
from archline.workspace.resolver import Followed, followed
from archline.workspace.view import WorkspaceView


class FrozenWorkspace:
    def __init__(
        self,
        codebase: Codebase,
        skipped: Mapping[str, str],
        complaints: Sequence[Complaint],
        unread: Collection[str],
        settings_files: Sequence[str],
        text: Callable[[str], str | None],
        make_view: Callable[[], WorkspaceView],
    ) -> None:
        self.codebase = codebase
        self.skipped = skipped  # The files and folders that could not be analysed, and why.
        self.complaints = complaints  # The faults that resolution met in manifests.
        self.unread = unread  # The source files in languages that no reader takes.
        self.settings_files = settings_files  # The files that can hold settings or a baseline, sorted.
        # Manifests and overlaid files are kept. To spare memory, any other text comes from the disk.
        self.text = text
        self._make_view = make_view

    def followed(self, path: str) -> Followed:
        return self._view.memo(followed, path)

    @cached_property
    def _view(self) -> WorkspaceView:
        """Only following re-exports needs one, and a check does not do that."""
        return self._make_view()
