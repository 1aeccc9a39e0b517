"""Opens a command's input, and tells the user how that goes."""

import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from archline.cli.options import warn
from archline.engine.inputs import Input
from archline.engine.project import Project
from archline.errors import ArchlineError
from archline.settings.reading import load_settings
from archline.workspace.finding import enclosing_repository
from archline.workspace.scanners import Progress

_PATIENCE = 0.4  # Seconds. Shorter work shows no bar, and does not pay for importing one.
_MOST_LISTED = 3


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Gives a function to call with the steps done and the steps in all. It draws on a terminal only."""
    started, is_terminal = time.monotonic(), sys.stderr.isatty()
    bar: Any = None

    def advance(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and is_terminal and time.monotonic() - started > _PATIENCE:
            from tqdm import tqdm

            layout = "{desc} {bar} {n_fmt}/{total_fmt}"
            bar = tqdm(desc=label, total=total, initial=done, leave=False, ncols=60, bar_format=layout)
        if bar is not None:
            bar.n = done
            bar.refresh()

    try:
        yield advance
    finally:
        if bar is not None:
            bar.close()


def load(path: Path, since: str | None = None) -> Input:
    with progress_bar("Reading") as progress:
        loaded = Input(path, progress, since)
    if loaded.project:
        warn_of_gaps(loaded.project)
    return loaded


def warn_of_gaps(project: Project) -> None:
    """What was not analysed must never pass in silence."""
    skipped = project.workspace.mishaps()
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
    loaded = load(root)
    if loaded.project is None:
        raise ArchlineError(f"{root} is not a folder")
    return loaded, loaded.project


def _outside_packages(folder: Path) -> Path:
    tops = [above for above in (folder, *folder.parents) if (above / "__init__.py").exists()]
    return tops[-1].parent if tops else folder
