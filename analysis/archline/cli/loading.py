"""Opens a command's input, and tells the user how that goes."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from archline.api.project import Progress, project_around, read_graph, read_snapshot
from archline.api.snapshot import GraphSnapshot, Snapshot
from archline.cli.options import warn

_PATIENCE = 0.7  # Seconds. Shorter work shows no bar, and does not pay for importing one.
_TICK = 0.1
_COMPILING = "Compiling, for this first run only"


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

        from archline.api.first_run import is_compiling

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


def load(path: Path, starts_cache: bool = True) -> GraphSnapshot:
    """A folder or a graph file."""
    with progress_bar("Reading") as progress:
        snapshot = read_graph(path, progress, keep_texts=False, starts_cache=starts_cache)
    if isinstance(snapshot, Snapshot):
        warn_of_faults(snapshot)
    return snapshot


def load_folder(folder: Path, since: str | None = None) -> Snapshot:
    with progress_bar("Reading") as progress:
        snapshot = read_snapshot(folder, since, progress, keep_texts=False)
    warn_of_faults(snapshot)
    return snapshot


def warn_of_faults(snapshot: Snapshot) -> None:
    """What was not analysed must never pass in silence."""
    for line in snapshot.reading_faults():
        warn(line)


def add_root(parser: ArgumentParser) -> None:
    parser.add_argument("--root", type=Path, help="the project's folder (default: the repository, else .)")


def load_around(name: str, root: Path | None) -> Snapshot:
    """The project that a file is in, for the commands that take files and not a folder."""
    return load_folder(root or project_around(name))
