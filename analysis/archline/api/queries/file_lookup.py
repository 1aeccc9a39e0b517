"""Finds the files that a user means by a name."""

import os
from difflib import get_close_matches
from pathlib import Path

from archline.api.state import ProjectState
from archline.errors import ArchlineError, did_you_mean
from archline.graph.codebase import Codebase
from archline.graph.paths import basename, is_within


def files_named(state: ProjectState, name: str, working_folder: Path | None) -> list[str]:
    """The paths, from the root, for a file, a folder, a module, or the end of just one path.

    A path is tried from any working folder, from the folder that was opened, and from the root.
    """
    codebase = state.codebase
    files = (
        ((working_folder or state.folder) / name).resolve(),
        *(Path(os.path.normpath(top / name)) for top in (state.folder, state.root)),
    )
    for path in (
        "/".join(file.relative_to(state.root).parts) for file in files if file.is_relative_to(state.root)
    ):
        if path in state.workspace.skipped:
            raise ArchlineError(f"{path} was skipped, as it {state.workspace.skipped[path]}")
        if found := [file for file in codebase.edges if is_within(file, path)]:
            return sorted(found)
    for found in (
        [file for file, module in codebase.modules.items() if module == _dotted(name)],
        [file for file in codebase.edges if file.endswith(f"/{name}")],
    ):
        if len(found) == 1:
            return found
        if found:
            raise ArchlineError(
                f"{name!r} could be any of {len(found)} files, such as {' or '.join(sorted(found)[:3])}"
            )
    raise ArchlineError(f"no analysed file is called {name!r}.{_suggestion(codebase, name)}")


def files_below(state: ProjectState, name: str, working_folder: Path | None) -> list[str]:
    """The same, but as in a rule, the name of a package stands for all its modules."""
    modules, package = state.codebase.modules, _dotted(name)
    inside = [path for path, module in modules.items() if module.startswith(f"{package}.") and module != path]
    if not inside or "/" in name:
        return files_named(state, name, working_folder)
    return sorted(inside + [path for path, module in modules.items() if module == package])


def _dotted(name: str) -> str:
    """As in a rule, a module may be written with `::`."""
    return name.replace("::", ".")


def _suggestion(codebase: Codebase, name: str) -> str:
    """Files with nearly the same base name come first, wherever they are."""
    nearest = get_close_matches(basename(name), set(map(basename, codebase.edges)), n=1, cutoff=0.8)
    namesakes = sorted(file for file in codebase.edges if basename(file) in nearest)
    if namesakes:
        return did_you_mean(name, namesakes, 3) or f" Did you mean {' or '.join(map(repr, namesakes[:3]))}?"
    return did_you_mean(name, [*codebase.edges, *codebase.modules.values()], 3)
