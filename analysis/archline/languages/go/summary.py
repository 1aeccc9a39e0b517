"""What the scanner tells of a Go file beyond `name_lookup`'s summary, to whose end it is added."""

from typing import cast

from msgspec import Struct

from archline.graph.paths import parent
from archline.languages.conditions import Condition
from archline.languages.go.constraints import condition_of
from archline.languages.protocol import View

FAMILY = "go"

# The name in its package clause, its build constraint, whether it has an `init`, and cgo's include folders.
FileRow = tuple[str, str, bool, tuple[str, ...]]


class GoFile(Struct, frozen=True):
    package: str  # As `package_id` gives it.
    package_name: str
    condition: Condition
    has_init: bool
    include_folders: tuple[str, ...]


def is_test_file(path: str) -> bool:
    return path.endswith("_test.go")


def package_id(path: str, package_name: str, constraint: str) -> str:
    """Tells a file's package from all others. It has no `.` or `/`, which `name_lookup` takes for nesting.

    A folder holds a package and its external tests. A file that no build compiles is a program of its own.
    """
    place = parent(path) if condition_of(constraint) else path
    return f"{place}:{package_name}".replace(".", "\0").replace("/", "\1")


def go_file(view: View, path: str) -> GoFile:
    rows = cast(tuple[FileRow, ...] | None, view.summary(path))
    name, constraint, has_init, include_folders = rows[-1] if rows else ("", "", False, ())
    return GoFile(
        package_id(path, name, constraint), name, condition_of(constraint), has_init, include_folders
    )
