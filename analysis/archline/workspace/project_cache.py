"""Keeps a project's scans and links between runs, so that a run costs what has changed. See docs/cache.md."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from archline.caches import read_cached, write_cached
from archline.languages.protocol import BINARY, MINIFIED
from archline.languages.registry import language_of
from archline.settings.loaded import ReadingOptions
from archline.workspace.file_scan import content_digest, digest_of, read_file
from archline.workspace.packing import UNPACKABLE, PackedScan, packed_resolution, packed_scan
from archline.workspace.parallel_scan import ScanResults
from archline.workspace.resolver import Resolver, resolved
from archline.workspace.stamps import code_stamp, stamp_of
from archline.workspace.stored_links import StoredLinks, marks_of

_OFF = "ARCHLINE_NO_CACHE"
FEWEST_FILES = 50  # Fewer are read about as soon as their cache would be.
_MOST_PROJECTS, _MOST_BYTES = 64, 512 << 20
_FILES_FOR_EACH_CHANGE = 100  # With fewer changes, to read them again costs less than to write the cache.
_LASTING_SKIPS = (None, BINARY, MINIFIED)  # Any other may be the fault of the moment, not of the content.


def is_worth_keeping(files: int) -> bool:
    return files >= FEWEST_FILES and not os.environ.get(_OFF)


class _ScansOnly(Struct, frozen=True):
    """To decode this, where the links are of no use, takes half the memory."""

    scans: dict[str, PackedScan] = {}


class _Stored(_ScansOnly, frozen=True):
    links: StoredLinks | None = None
    surroundings: str = ""  # What resolution can see without a lookup.


class ProjectCache:
    """For one reading of a project: ask for `scans`, then `restore` the links, and at the end `save`."""

    def __init__(self, root: Path, options: ReadingOptions, restores_links: bool, may_start: bool) -> None:
        self._restores_links = restores_links
        self._root, self._source_roots = str(root), options.source_roots
        is_allowed = not os.environ.get(_OFF)
        self._name = f"projects/{_hashed((self._root, options.exclude, os.path.dirname(__file__)))}"
        self._stored = self._load() if is_allowed else _Stored()
        self.is_on = is_allowed and (may_start or not self.is_empty)
        self._code = b""  # It stays empty for a project that is not worth keeping.
        self._untouched: set[str] = set()  # The files whose stamps are as stored. Most are.

    @property
    def is_empty(self) -> bool:
        return not self._stored.scans

    def scans(self, paths: Sequence[str]) -> ScanResults:
        """Of those files that still have the content that was scanned."""
        if not (self.is_on and is_worth_keeping(len(paths))):
            return {}
        self._code = _code()
        root, now, stored = self._root, time.time_ns(), self._stored.scans
        results: ScanResults = {}
        for path in paths:
            if old := stored.get(path):
                stamp = stamp_of(file := f"{root}/{path}", now)
                if stamp and stamp == old.stamp:
                    self._untouched.add(path)
                    results[path] = old
                elif digest_of(read_file(file)) == old.digest:
                    results[path] = replace(old, stamp=stamp)
        return results

    def restore(self, resolver: Resolver, results: ScanResults, aliases: Mapping[str, str]) -> None:
        """Give a new resolver the stored links, if they hold for these files."""
        links, stored = self._stored.links, self._stored.scans
        if not links or self._stored.surroundings != self._surroundings(aliases):
            return
        unchanged = dict(links.resolutions)
        for path in links.resolutions.keys() - self._untouched:
            if not (
                (result := results.get(path)) and path in stored and result.digest == stored[path].digest
            ):
                del unchanged[path]
        # It is not known which file led to a complaint, so any change may have ended it.
        if not links.complaints or len(unchanged) == len(links.resolutions):
            resolver.restore(replace(links, resolutions=unchanged), results)

    def save(self, resolver: Resolver, results: ScanResults, aliases: Mapping[str, str]) -> None:
        """If that will spare the next run more than it costs. `results` are those of the first update."""
        if not self._code:
            return
        lasting = {
            path: each
            for path, each in results.items()
            if each and each.digest and each.skipped in _LASTING_SKIPS
        }
        stored = self._stored.scans
        changes = sum(
            (old := stored.get(path)) is None or old.digest != each.digest or old.stamp != each.stamp
            for path, each in lasting.items()
            if path not in self._untouched
        )
        # A complaint of a source may be of a crash, which need not happen again.
        keeps_links = not any(language_of(each.path) for each in resolver.view.cache.complaints())
        has_new_links = keeps_links and self._restores_links and not resolver.stored
        if changes * _FILES_FOR_EACH_CHANGE <= len(lasting) and not has_new_links:
            return
        with suppress(*UNPACKABLE):
            scans = {path: packed_scan(each) for path, each in lasting.items()}
            links = _links_of(resolver) if keeps_links else None
            data = bytearray(self._code)
            msgspec.msgpack.Encoder().encode_into(
                _Stored(scans, links, self._surroundings(aliases)), data, -1
            )
            write_cached(self._name, data, _MOST_PROJECTS, _MOST_BYTES)

    def _load(self) -> _Stored:
        if (data := read_cached(self._name)) and data[: (start := len(_code()))] == _code():
            with suppress(msgspec.DecodeError):
                if self._restores_links:
                    return msgspec.msgpack.decode(data[start:], type=_Stored)
                return _Stored(msgspec.msgpack.decode(data[start:], type=_ScansOnly).scans)
        return _Stored()

    def _surroundings(self, aliases: Mapping[str, str]) -> str:
        return _hashed((self._source_roots, sorted(aliases.items())))


def _links_of(resolver: Resolver) -> StoredLinks:
    view, earlier = resolver.view, resolver.stored
    resolutions = {
        path: packed_resolution(view.stored_resolutions.get(path) or view.memo(resolved, path))
        for path in resolver.codebase.edges
    }
    marks = marks_of(view, earlier.marks if earlier else {})
    modules, complaints = resolver.codebase.build_modules, view.cache.complaints()
    return StoredLinks(marks, resolutions, modules, complaints, view.paths_digest())


def _code() -> bytes:
    return _hashed(code_stamp()).encode()


def _hashed(value: object) -> str:
    return (content_digest(ascii(value)) or b"").hex()
