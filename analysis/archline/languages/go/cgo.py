"""Finds the C headers that a Go file includes, in the comment above its `import "C"`."""

from archline.graph.imports import Import, Link
from archline.graph.paths import join, normalised, parent
from archline.languages.go.packages import files_of
from archline.languages.go.summary import go_file
from archline.languages.protocol import View


def include_link(view: View, path: str, site: Import) -> Link:
    folder = parent(path)
    places = (normalised(join(join(folder, each), site.module)) for each in view.memo(_searched, folder))
    return Link(site, site.module, next((place for place in places if place and view.is_file(place)), None))


def _searched(view: View, folder: str) -> tuple[str, ...]:
    """The package's folder, and those that the `#cgo` lines of any of its files add."""
    added = (
        each for path in view.memo(files_of, folder) for each in view.memo(go_file, path).include_folders
    )
    return tuple(dict.fromkeys(("", *added)))
