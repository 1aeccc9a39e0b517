"""The states of a project that are only imagined, each with the settings that it would have."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from archline.api.root_and_settings import load_again, reads_same_files
from archline.api.state import ProjectState
from archline.graph.paths import basename
from archline.settings.loaded import LoadedSettings
from archline.settings.loading import ReadText
from archline.workspace.discovery import OWN_FILES
from archline.workspace.file_scan import text_of
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.workspace import Workspace

if TYPE_CHECKING:
    from archline.workspace.base_state import BaseRevision


class Present(Struct, frozen=True):
    """A project as it is. Nothing else may use its workspace while a state is imagined."""

    loaded: LoadedSettings
    workspace: Workspace
    base: "BaseRevision | None"
    base_of: Callable[[Workspace], "BaseRevision | None"]  # For settings that have other files read.
    read: ReadText
    buffers: Mapping[str, str] = {}  # An editor's unsaved texts, by their paths from the root.
    excuse_reference: bool = True  # An editor shows even the old imports that break a declared rule.

    def imagined(
        self, contents: Mapping[str, bytes | str | None], frozen: FrozenWorkspace | None = None
    ) -> ProjectState:
        """With these files, by their paths from the root. `frozen` is the workspace with them, if at hand."""
        loaded, workspace, base = self.loaded, self.workspace, self.base
        own = {path: content for path, content in contents.items() if basename(path) in OWN_FILES}
        if own:
            texts = {loaded.root / path: None if new is None else text_of(new) for path, new in own.items()}

            def read(file: Path) -> str | None:
                return texts[file] if file in texts else self.read(file)

            loaded = load_again(loaded, workspace, read, own)
        if not reads_same_files(loaded, self.loaded):
            workspace = Workspace(loaded.root, loaded.reading, True, self.buffers)
            frozen, base = None, self.base_of(workspace)
        frozen = frozen or workspace.overlaid(contents)
        if base is None:
            return ProjectState(loaded, frozen)
        earlier = ProjectState(loaded, base.workspace)
        return ProjectState(loaded, frozen, base.reference_for(frozen), earlier, self.excuse_reference)
