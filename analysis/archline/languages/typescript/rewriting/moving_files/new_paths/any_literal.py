"""Works out what a literal of any purpose must say after a move."""

from archline.graph.paths import basename, is_within
from archline.languages.typescript.rewriting.moving_files.new_paths.globs import updated_pattern
from archline.languages.typescript.rewriting.moving_files.new_paths.imports import updated_specifier
from archline.languages.typescript.rewriting.moving_files.new_paths.markup_and_styles import updated_link
from archline.languages.typescript.rewriting.moving_files.new_paths.referring_file import (
    Referrer,
    Unsure,
    rebased,
)
from archline.languages.typescript.rewriting.reading.path_literals import PathLiteral, Purpose
from archline.languages.typescript.rewriting.specifiers.targets import split_specifier
from archline.languages.typescript.suffix_lookup import workspace_path


def updated(referrer: Referrer, literal: PathLiteral) -> str:
    """The new text, which is often the old. Raises `Unsure` or `Refusal`."""
    written = literal.written
    match literal.purpose:
        case Purpose.IMPORT | Purpose.REQUIRE:
            return updated_specifier(referrer, written, literal.purpose is Purpose.REQUIRE)
        case Purpose.LINK | Purpose.SHEET:
            return updated_link(referrer, written, literal.purpose is Purpose.SHEET)
        case Purpose.DIRECTIVE:
            return rebased(referrer, written)
        case Purpose.RUNTIME_PATH:
            return _runtime_path(referrer, written)
        case Purpose.URL if written.startswith(("@", "~", "#", "$")):  # Bundlers allow an alias here.
            return updated_specifier(referrer, written, False)
        case Purpose.URL:
            new = _runtime_path(referrer, written)
            is_folder = basename(written) in (".", "..")  # A folder's URL must end in `/`.
            return f"{new}/" if is_folder and basename(new) not in (".", "..") else new
        case Purpose.LOOSE:
            place = workspace_path(referrer.view, referrer.folder, written)
            if place and referrer.relocation.file_at(place) and rebased(referrer, written) != written:
                raise Unsure
            return written
        case Purpose.PREFIX | Purpose.GLOB:
            return updated_pattern(referrer, written, literal.purpose is Purpose.GLOB)
        case Purpose.OWN_PLACE:
            if referrer.is_displaced:
                raise Unsure
            return written


def _runtime_path(referrer: Referrer, written: str) -> str:
    """Compiled code may run in another folder, so a path is followed only if it fits the sources."""
    _, path, query = split_specifier(written)
    place = workspace_path(referrer.view, referrer.folder, path.lstrip("/"))
    relocation = referrer.relocation
    if not path or place is None or not (place in relocation.all_folders or relocation.file_at(place)):
        if referrer.is_displaced and not _goes_along(referrer, place):
            raise Unsure
        return written
    return "/" * path.startswith("/") + rebased(referrer, path.lstrip("/")) + query


def _goes_along(referrer: Referrer, place: str | None) -> bool:
    """Is the place in a folder that moves as a whole, with this file in it?"""
    folders = (folder for folder in referrer.relocation.folders if is_within(referrer.path, folder))
    return place is not None and any(is_within(place, folder) for folder in folders)
