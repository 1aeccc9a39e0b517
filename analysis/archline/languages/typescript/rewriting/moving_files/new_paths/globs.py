"""Works out what a glob, or the start of a computed import, must say after a move."""

from archline.graph.paths import basename, is_within, join
from archline.languages.globs import matches
from archline.languages.rewriting import Refusal
from archline.languages.typescript.build_outputs import below
from archline.languages.typescript.file_sets import folder_named
from archline.languages.typescript.globs import split_pattern
from archline.languages.typescript.rewriting.moving_files.new_paths.referring_file import Referrer, Unsure
from archline.languages.typescript.rewriting.specifiers.choosing import relative_path


def updated_pattern(referrer: Referrer, written: str, is_glob: bool) -> str:
    """The files that a pattern finds must all be found after the move."""
    view, relocation, pattern = referrer.view, referrer.relocation, written.removeprefix("!")
    start, rest = split_pattern(pattern if is_glob else _as_pattern(referrer, pattern))

    def place_from(path: str) -> str | None:
        return folder_named(view, path, start) if start else None

    if (
        place := place_from(referrer.path)
    ) is None:  # It starts with an unknown alias, or leaves the project.
        last_folder = f"/{basename(start[:-1])}/"
        if referrer.is_displaced or any(last_folder in path for path in relocation.moves):
            raise Unsure
        return written
    new_place = relocation.moved(place)
    is_kept = place_from(referrer.new_path) == new_place
    if is_glob and not is_kept:
        raise Refusal(
            f"the keys that import.meta.glob gives for {written} in {referrer.path} would change; "
            "make the pattern, and the code that reads the keys, independent of the place first"
        )
    has_other_keys = False
    for old, new in relocation.moves.items():
        keeps_its_key = is_within(old, place) and new == join(new_place, below(old, place))
        if old == referrer.path or keeps_its_key:
            continue
        was_found, is_found = matches(join(place, rest), old), matches(join(new_place, rest), new)
        if was_found and not is_found and not written.startswith("!"):
            raise Refusal(f"{referrer.path} may load {old} through {written}, which would no longer find it")
        has_other_keys |= was_found or is_found
    if not is_kept:
        return (
            relative_path(referrer.new_folder, new_place) + "/" * (start in pattern) + pattern[len(start) :]
        )
    if has_other_keys:
        raise Unsure
    return written


def _as_pattern(referrer: Referrer, prefix: str) -> str:
    """A glob for every file whose path could start so."""
    is_folder = folder_named(referrer.view, referrer.path, prefix) in referrer.relocation.all_folders
    return f"{prefix.rstrip('/')}/**" if is_folder else f"{prefix}*/**"
