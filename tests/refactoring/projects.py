"""Small projects for rewriters to work on."""

from archline.api.project import open_project
from archline.api.refactorings import sources_of
from tests.support import write


def sources_in(root, files=None, since=None):
    with open_project(write(root, files or {}), since)._present() as present:
        return sources_of(present)


def write_rewrite(root, sources, rewrite):
    """Put a rewrite on the disk, with none of the checks that a command makes."""
    return write(root, sources.after(rewrite).changed)
