"""Works out what a path in markup or in styles must say after a move."""

import re
from collections.abc import Iterator

from archline.graph.paths import basename, is_within, join, parent
from archline.languages.rewriting import Refusal
from archline.languages.typescript.build_outputs import below
from archline.languages.typescript.resolution import RELATIVE, importer_of
from archline.languages.typescript.rewriting.moving_files.new_paths.imports import updated_specifier
from archline.languages.typescript.rewriting.moving_files.new_paths.referring_file import (
    Referrer,
    Unsure,
    path_to,
)
from archline.languages.typescript.rewriting.moving_files.relocation import respelled
from archline.languages.typescript.rewriting.reading.path_literals import STYLE_SHEETS
from archline.languages.typescript.rewriting.specifiers.targets import is_source, split_specifier
from archline.languages.typescript.suffix_lookup import suffix_of, workspace_path

_NOT_A_PATH = re.compile(r"[a-zA-Z][\w+-]*:|//|#|$|.*[{<]")  # A URL, a fragment, or a template.


def updated_link(referrer: Referrer, written: str, is_sheet: bool) -> str:
    if _NOT_A_PATH.match(written):
        return written
    _, path, query = split_specifier(written)
    is_rooted = path.startswith("/")
    for base in _served_folders(referrer) if is_rooted else [referrer.folder]:
        place = workspace_path(referrer.view, base, path.lstrip("/"))
        if place is not None and (file := _linked_file(referrer, place, is_sheet)):
            new_place = _relinked(place, file, referrer.relocation.moves.get(file, file))
            if not is_rooted:
                return path_to(referrer, path, new_place) + query
            new_base = referrer.relocation.moved(base)
            if not is_within(new_place, new_base):
                raise Refusal(f"{referrer.path} names {path}, which would no longer be in {base}")
            return f"/{below(new_place, new_base)}{query}"
    if RELATIVE.match(path):
        if referrer.is_displaced and suffix_of(path):
            raise Unsure
        return written
    specifier = written if written.startswith("~/") else written.removeprefix("~")  # Webpack's mark.
    is_bundled = referrer.path.endswith(STYLE_SHEETS) or is_source(referrer.path)
    if is_rooted or not is_bundled or not (is_sheet or suffix_of(path)):
        return written
    return written.removesuffix(specifier) + updated_specifier(referrer, specifier, False)


def _served_folders(referrer: Referrer) -> list[str]:
    """Where a development server may look for a path that starts with `/`."""
    roots = (referrer.folder, referrer.view.memo(importer_of, referrer.path).package_folder)
    return [join(root, inner) for root in roots for inner in ("", "public", "static")]


def _linked_file(referrer: Referrer, place: str, is_sheet: bool) -> str | None:
    possible = _sheets(place) if is_sheet else [place]
    if found := next((file for file in possible if file in referrer.relocation.files), None):
        return found
    return referrer.relocation.file_at(place) if is_source(place) else None


def _sheets(place: str) -> Iterator[str]:
    """The files that a style sheet may mean. Sass adds a suffix, a leading `_`, or `index`."""
    for stem in (place, join(place, "index")):
        for name in (basename(stem), f"_{basename(stem)}"):
            yield from (join(parent(stem), name + suffix) for suffix in ("", *STYLE_SHEETS))


def _relinked(place: str, file: str, new_file: str) -> str:
    if file == new_file:
        return place
    if place == file or not file.endswith(STYLE_SHEETS):
        return respelled(place, file, new_file)
    name = (
        basename(new_file) if suffix_of(place) == suffix_of(file) else basename(new_file).rpartition(".")[0]
    )
    name = name if basename(place).startswith("_") else name.removeprefix("_")
    return parent(new_file) if name == "index" and place == parent(file) else join(parent(new_file), name)
