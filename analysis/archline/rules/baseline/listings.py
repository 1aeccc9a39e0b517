"""Has a baseline remember which files stood beside those that it names.

With no reference, only this tells a new file from an old one. A folder's *listing* is stored as the
fingerprint of `FOLDER/*`, and is a hash of the name of each source file directly in it.
"""

from collections.abc import Container, Iterable, Mapping

from archline.graph.paths import basename, join, parent
from archline.rules.baseline.file_format import LISTED, TANGLED, BaselineEntry
from archline.rules.baseline.hashes import hash_of, hashes_as_text, hashes_from_text


def listing_name(path: str) -> str:
    """The name under which the listing of a file's folder is stored."""
    return join(parent(path), LISTED)


def listing_names(entries: Iterable[BaselineEntry]) -> set[str]:
    """Those of the listings that go with these entries."""
    return {
        listing_name(path)
        for entry in entries
        if entry.target
        for path in (entry.source, entry.target if entry.code == TANGLED else entry.source)
    }


def listings(
    names: Iterable[str], files: Iterable[str], stored: Mapping[str, str], named: Container[str]
) -> dict[str, str]:
    """The text of each of these listings, unless its folder has no file.

    To keep diffs small, a `stored` one stays until it lacks a file that the baseline has not `named`.
    """
    folders: dict[str, list[str]] = {name: [] for name in names}
    for path in files:
        if (name := listing_name(path)) in folders:
            folders[name].append(path)

    def text_of(name: str, paths: list[str]) -> str:
        needed = {hash_of(basename(path)) for path in paths if path not in named}
        if name in stored and needed <= hashes_from_text(stored[name]):
            return stored[name]
        return hashes_as_text({hash_of(basename(path)) for path in paths})

    return {name: text_of(name, paths) for name, paths in folders.items() if paths}


class Listings:
    """Tells which files have come since a baseline was written."""

    def __init__(self, fingerprints: Mapping[str, str], renames: Mapping[str, str]) -> None:
        self._fingerprints, self._renamed = fingerprints, set(renames.values())
        # A folder that has moved takes its listing along.
        self._former_names = {
            listing_name(now): listing_name(then)
            for then, now in sorted(renames.items())
            if basename(then) == basename(now) and listing_name(now) not in fingerprints
        }

    def covers(self, path: str) -> bool:
        """Is the file's folder listed? It is not in a baseline that Archline 0.1 wrote."""
        return self._text_for(path) is not None

    def had(self, path: str) -> bool:
        """Is the file known to have been there, under this name or another?"""
        listed = hashes_from_text(self._text_for(path) or "")
        return path in self._fingerprints or path in self._renamed or hash_of(basename(path)) in listed

    def _text_for(self, path: str) -> str | None:
        name = listing_name(path)
        return self._fingerprints.get(self._former_names.get(name, name))
