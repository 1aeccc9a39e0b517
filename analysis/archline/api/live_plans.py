"""The plan of `archline fix` for a project in an editor. It sees the unsaved texts, and writes nothing."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from archline.api.live_project import LiveProject
from archline.api.queries.fix import Planning
from archline.errors import ArchlineError

_MOST_STEPS = 10  # As the command's default, so that the two give one plan.


def planning_for(folder: Path, buffers: Mapping[Path, str], only_new: bool) -> Planning:
    """It reads the project anew. `only_new` is as `--since`, with the commit that the editor compares to."""
    project = LiveProject(folder, dict(buffers))
    for fault in project.problems():
        if (fault.code, fault.severity) == ("invalid-config", "error"):
            raise ArchlineError(fault.message, fault.path, fault.line)
    present = project.present()
    if not only_new or project.reference_notice:  # With no commit, nothing is new to a project just read.
        present = replace(present, base=None, base_of=lambda _: None)
    return Planning(present, present.imagined({}), _MOST_STEPS)
