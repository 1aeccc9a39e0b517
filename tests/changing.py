"""Histories for tests."""

from tests.support import commit, git


def change(root, *paths, times=1):
    """Commits a new comment at the end of each of the files, so many times."""
    for _ in range(times):
        for path in paths:
            with open(root / path, "a", encoding="utf-8") as file:
                file.write("# changed\n")
        git(root, "commit", "-am", "change") if (root / ".git").exists() else commit(root)
    return root


def shallow_clone(root, destination, depth):
    git(root, "clone", f"--depth={depth}", root.as_uri(), str(destination))
    return destination
