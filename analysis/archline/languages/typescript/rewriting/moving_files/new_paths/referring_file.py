"""A file whose references are being brought up to date, and the paths that start at its folder."""

from archline.graph.paths import join, parent
from archline.languages.rewriting import Sources
from archline.languages.typescript.rewriting.moving_files.relocation import Relocation, written_like
from archline.languages.typescript.rewriting.specifiers.choosing import relative_path
from archline.languages.typescript.suffix_lookup import workspace_path


class Unsure(Exception):
    """The reference may need a change that only a person can choose."""


class Referrer:
    """`view` is from before the move. `after` has the files at their new paths, and new manifests."""

    def __init__(self, relocation: Relocation, after: Sources, path: str) -> None:
        self.relocation, self.after, self.view = relocation, after, relocation.sources.view
        self.path, self.new_path = path, relocation.moves.get(path, path)
        self.folder, self.new_folder = parent(path), parent(self.new_path)
        self.is_displaced = self.folder != self.new_folder


def rebased(referrer: Referrer, written: str) -> str:
    """A path from the file's own folder."""
    if written.startswith("/"):
        return written
    place = workspace_path(referrer.view, referrer.folder, written)
    if place is None:
        root = referrer.view.root
        outside = f"{root}/{join(referrer.folder, written)}"
        return relative_path(f"{root}/{referrer.new_folder}", outside) if referrer.is_displaced else written
    relocation = referrer.relocation
    is_module = relocation.file_at(place) and place not in relocation.all_folders
    return path_to(referrer, written, relocation.followed(place) if is_module else relocation.moved(place))


def path_to(referrer: Referrer, written: str, place: str) -> str:
    is_right = workspace_path(referrer.view, referrer.new_folder, written) == place
    return written if is_right else written_like(written, referrer.new_folder, place)
