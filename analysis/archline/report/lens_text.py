"""The titles of the three lenses, and the few words for a file's place that a diagnostic adds."""

from archline.api.analysis.architecture import FilePosition
from archline.graph.imports import Role
from archline.report.terminal_text import counted, printable

_CENTRAL_ENOUGH = 25  # Below the top quarter, a rank is noise on a lens.


def cluster_title(position: FilePosition) -> str:
    marks = [counted(position.subsystem_size, "file")]
    if position.special:
        marks.append(f"this one is {'a library' if position.special == 'library' else position.special}")
    return f"{printable(position.subsystem)} ({', '.join(marks)})"


def layer_title(position: FilePosition) -> str:
    if position.is_set_aside and not position.is_declared:
        return f"{position.role.name.lower()}, set aside from the layers"
    if position.layer is None:
        return "test"
    mark = f", {position.role.name.lower()}" if position.role != Role.SOURCE else ""
    return f"{printable(position.layer)} layer, level {position.level} of {position.levels}{mark}"


def lens_titles(position: FilePosition) -> dict[str, str]:
    return {"cluster": cluster_title(position), "layer": layer_title(position)}


def dependents_title(users: int, position: FilePosition | None) -> str:
    title = f"used by {counted(users, 'file')}"
    if position and position.top_percent and position.top_percent <= _CENTRAL_ENOUGH:
        return f"{title}, top {position.top_percent}% central"
    return title


def place(position: FilePosition) -> str:
    """The subsystem and the layer, for use inside a sentence."""
    has_layer = position.layer and (position.is_declared or not position.is_set_aside)
    return f"{position.subsystem} ({f'{position.layer} layer' if has_layer else position.role.name.lower()})"
