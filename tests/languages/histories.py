"""Random histories of edits, creations, moves and deletions, for holding updates to a cold run."""

import tempfile
from pathlib import Path

from hypothesis import strategies as st

from tests.support import open_workspace, state, write


def histories(paths, text_for):
    """A first set of files, then steps. `text_for(path)` is a strategy."""
    files = st.sampled_from(paths).flatmap(lambda path: st.tuples(st.just(path), text_for(path)))
    steps = st.tuples(st.sampled_from(["save", "type", "delete", "move"]), files, st.sampled_from(paths))
    return st.tuples(
        st.lists(files, min_size=4, max_size=12).map(dict), st.lists(steps, min_size=2, max_size=6)
    )


def assert_updates_equal_cold_runs(history):
    first, steps = history
    with tempfile.TemporaryDirectory() as folder:
        root = write(Path(folder), first)
        workspace = open_workspace(root, live=True)
        state(workspace)
        for action, (path, text), other in steps:
            if action == "type":
                workspace.edit(path, text)
                typed = state(workspace)
                write(root, {path: text})
                assert typed == state(open_workspace(root))
                workspace.edit(path, None)
            elif action == "save" or not (root / path).exists():
                write(root, {path: text})
            elif action == "move" and Path(other).suffix == Path(path).suffix and other != path:
                write(root, {other: (root / path).read_text(), path: None})
            else:
                write(root, {path: None})
            workspace.refresh([path, other])
            assert state(workspace) == state(open_workspace(root))
