"""Checks tiny projects in this process."""

import re

from archline import read_snapshot
from archline.api.baseline_update import update_baseline
from tests.support import write


def found(root, since=None):
    """Each finding that is not known, as `path:line code`."""
    return [
        f"{each.span.path}:{each.span.line + 1} {each.code}" for each in read_snapshot(root, since).check()
    ]


def check(root, files, since=None):
    """Write the files. Their findings must be exactly those that a line announces with `expect: CODE`."""
    write(root, files)
    expected = [
        f"{path.relative_to(root).as_posix()}:{number} {code}"
        for path in root.rglob("*")
        if path.is_file() and ".git" not in path.parts
        for number, line in enumerate(path.read_text("utf-8").split("\n"), 1)
        for code in re.findall(r"expect: ([a-z-]+)", line)
    ]
    assert sorted(found(root, since)) == sorted(expected)
    return read_snapshot(root, since).check()


def accept(root):
    update_baseline(read_snapshot(root))
    assert not [each for each in read_snapshot(root).check() if each.target]
