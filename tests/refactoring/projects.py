"""Small projects for rewriters to work on."""

from archline.refactoring.sources import sources_of
from tests.support import open_workspace, write


def sources_in(root, files=None):
    return sources_of(open_workspace(write(root, files or {}), live=True))


def write_rewrite(root, sources, rewrite):
    """Put a rewrite on the disk, with none of the checks that a command makes."""
    changed = sources.after(rewrite).changed
    return write(root, changed)
