"""Where `archline init` may write."""

import os
from pathlib import Path

from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.settings.loading import BASELINE_NAME as BASELINE_NAME
from archline.settings.loading import OWN_NAME as OWN_NAME


def new_settings_file(state: ProjectState) -> Path:
    """A new file would hide our settings in `pyproject.toml`, and the options of any folder above."""
    if place := state.loaded.own.place:
        reason = "these settings exist already. `archline init --print` shows the rules, to add by hand"
        raise ArchlineError(reason, os.path.relpath(place.path))
    if (project := state.root / state.loaded.project_folder) != state.folder:
        raise ArchlineError(f"this folder is part of the project in {project}. Run `archline init` there")
    return state.folder / OWN_NAME
