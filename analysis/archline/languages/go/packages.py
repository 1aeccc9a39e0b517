"""The package that a folder holds, and those that a file imports."""

from collections import Counter

from msgspec import Struct

from archline.graph.paths import basename, join, parent
from archline.languages.go.header import INCLUDE
from archline.languages.go.modules import Location, locate
from archline.languages.go.summary import go_file, is_test_file
from archline.languages.name_lookup import summary
from archline.languages.protocol import View

PROGRAM = "main"  # The name of a package that cannot be imported.


class Package(Struct, frozen=True):
    id: str
    name: str


def package_in(view: View, folder: str) -> Package | None:
    """What an import of the folder gets. Programs behind tags of their own often stand beside it."""
    files = (view.memo(go_file, path) for path in _sources(view, folder))
    counts = Counter(Package(file.package, file.package_name) for file in files if file.condition)
    return max(counts, key=lambda each: (each.name not in (PROGRAM, ""), counts[each]), default=None)


def files_of(view: View, folder: str) -> tuple[str, ...]:
    """Those of the folder's package, less its tests. The one that best stands for it comes first."""
    package = view.memo(package_in, folder)
    paths = [
        each for each in _sources(view, folder) if package and view.memo(go_file, each).package == package.id
    ]
    best = (f"{package.name if package else ''}.go", f"{basename(folder)}.go")
    return tuple(sorted(paths, key=lambda path: (basename(path) not in best, basename(path) == "doc.go")))


def _sources(view: View, folder: str) -> list[str]:
    return [
        join(folder, name)
        for name in view.children(folder)
        if name.endswith(".go") and not is_test_file(name)
    ]


def imported_by(view: View, path: str) -> tuple[tuple[Location, Package | None], ...]:
    """For each of the file's imports, where it leads."""
    statements = summary.summary_of(view, path)[0][1]
    found = (
        Location() if name == INCLUDE else locate(view, parent(path), each) for each, name, _ in statements
    )
    return tuple(
        (each, None if each.folder is None else view.memo(package_in, each.folder)) for each in found
    )
