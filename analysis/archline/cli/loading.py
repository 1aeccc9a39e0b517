"""Opens a command's input, and tells the user how that goes."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from archline.api.project import Project
from archline.api.snapshot import Input
from archline.cli.options import warn
from archline.errors import ArchlineError
from archline.settings.reading import load_settings
from archline.workspace.discovery import enclosing_repository
from archline.workspace.parallel_scan import Progress

_PATIENCE = 0.7  # Seconds. Shorter work shows no bar, and does not pay for importing one.
_TICK = 0.1
_COMPILING = "Compiling, for this first run only"
_MOST_LISTED = 3


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Gives a function to call with the steps done and the steps in all, if those are known.

    It draws on a terminal only, and from a thread, since compiled code cannot report.
    """
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from threading import Event, Thread

    finished, share = Event(), 0.0

    def advance(done: int, total: int) -> None:
        nonlocal share
        share = done / max(total, 1)

    def draw() -> None:
        if finished.wait(_PATIENCE):
            return
        from tqdm import tqdm

        from archline.structure.kernels import is_compiling

        with tqdm(desc=label, total=1, leave=False, ncols=70, bar_format="{desc} {bar} {elapsed}") as bar:
            while not finished.wait(_TICK):
                bar.n = share
                bar.set_description_str(_COMPILING if is_compiling() else label)

    thread = Thread(target=draw, daemon=True)
    thread.start()
    try:
        yield advance
    finally:
        finished.set()
        thread.join()


def load(path: Path, since: str | None = None) -> Input:
    with progress_bar("Reading") as progress:
        loaded = Input(path, progress, since)
    if loaded.project:
        warn_of_gaps(loaded.project)
    return loaded


def load_checked(path: Path) -> Input:
    """Open the input, and see that no correction of the special files is misspelt."""
    from archline.structure.clustering.subsystems.special import unmatched

    loaded = load(path)
    project, corrections = loaded.project, loaded.settings.special
    if project is None:
        # The settings above a graph file may be about other files.
        for *_, message in unmatched(corrections, loaded.followed().nodes):
            warn(message)
    elif settings := project.loaded.place:
        for key, pattern, message in unmatched(corrections, project.codebase.edges):
            place = settings.of(key).of(pattern)
            raise ArchlineError(message, str(place.path), place.line)
    return loaded


def warn_of_gaps(project: Project) -> None:
    """What was not analysed must never pass in silence."""
    skipped = project.workspace.skipped_files()
    for path, reason in skipped[:_MOST_LISTED]:
        warn(f"skipped {path}: it {reason}")
    if len(skipped) > _MOST_LISTED:
        warn(f"skipped {len(skipped)} files in all; `archline graph --gaps` lists them")
    for path, line, message in project.workspace.complaints():
        warn(f"{path}:{line}: {message}")


def add_root(parser: ArgumentParser) -> None:
    parser.add_argument("--root", type=Path, help="the project's folder (default: the repository, else .)")


def load_around(name: str, root: Path | None) -> tuple[Input, Project]:
    """The project that a file is in, for the commands that take files and not a folder."""
    if root is None:
        here, file = Path.cwd(), Path(name).resolve()
        if not file.exists() or file.is_relative_to(here):
            root = enclosing_repository(here) or load_settings(here).root
        else:
            root = enclosing_repository(file) or _outside_packages(file if file.is_dir() else file.parent)
    loaded = load_checked(root)
    if loaded.project is None:
        raise ArchlineError(f"{root} is not a folder")
    return loaded, loaded.project


def _outside_packages(folder: Path) -> Path:
    tops = [above for above in (folder, *folder.parents) if (above / "__init__.py").exists()]
    return tops[-1].parent if tops else folder
