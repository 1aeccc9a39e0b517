"""Reads files from git's objects as a checkout would write them, and tells which ones the disk has already.

Git may store other bytes than it writes: it converts line ends and encodings, runs filters, and with LFS
keeps only a pointer. See docs/git.md.
"""

import os
import re
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from archline.workspace import git
from archline.workspace.file_scan import LARGEST_MANIFEST, read_file
from archline.workspace.lfs import pointed_name
from archline.workspace.tracked_files import Checkout

_TRUST_KEY = "archline.trustFilters"
# A record of `ls-files --stage --debug -z`: the object's name, the path, and its time and size when written.
_RECORD = r"\d+ (\w+) 0\t([^\0]*)\0.*\n +mtime: (\d+):(\d+)\n(?:.*\n)*? +size: (\d+)"


class _Conversion(NamedTuple):
    driver: str | None  # The filter whose program a checkout would run.
    is_reencoded: bool


class StoredFiles:
    """Paths start at the checkout's folder. `names` gives each path the name of an object."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._altering: set[str | None] = set()  # The filters that were seen to change a file's content.

    def already_on_disk(self, names: Mapping[str, str]) -> set[str]:
        """The paths whose file is the object, as far as can be told without reading the object."""
        others = [path for path, name in names.items() if not _is_object(self._on_disk(path), name)]
        same = names.keys() - others
        for path, conversion in self._conversions(others).items():
            if written := self._untouched.get(path):
                if written == names[path]:
                    same.add(path)
                if not _is_object(self._on_disk(path), written):
                    self._altering.add(conversion.driver)
        return same

    def read(self, names: Mapping[str, str], commit: str = "HEAD") -> dict[str, bytes]:
        stored = git.blobs(self._checkout.folder, set(names.values()))
        contents = {path: stored[name] for path, name in names.items()}
        for path, conversion in self._conversions(names).items():
            if large := pointed_name(contents[path]):
                contents[path] = self._from_lfs(path, large, commit)
            else:
                contents[path] = self._converted(path, names[path], contents[path], conversion)
        return contents

    def _converted(self, path: str, name: str, stored: bytes, conversion: _Conversion) -> bytes:
        top, driver = self._checkout.top, conversion.driver
        if driver is None and not conversion.is_reencoded:
            return stored
        if driver is None or self._trusts_filters:
            from_top = (self._checkout.folder / path).relative_to(top).as_posix()
            return git.run(top, "cat-file", "--filters", f"--path={from_top}", name)
        if name in self._untouched_by_name:
            return self._on_disk(self._untouched_by_name[name])  # The file was only moved.
        if driver not in self._altering and not _lines(stored).isdisjoint(_lines(self._on_disk(path))):
            return stored
        remedy = git.command_for_user(top, "config", "--global", "--add", _TRUST_KEY, top.as_posix())
        raise git.GitError(
            f"git stores {path!r} through the filter {driver!r}, which Archline does not run unasked; "
            f"if you trust this repository, run `{remedy}`"
        )

    def _from_lfs(self, path: str, name: str, commit: str) -> bytes:
        """Not through its filter, which would download the file."""
        file = self._checkout.common_folder / "lfs/objects" / name[:2] / name[2:4] / name
        if isinstance(content := read_file(str(file), LARGEST_MANIFEST), bytes):
            return content
        top = self._checkout.top
        remedy = git.command_for_user(top, "lfs", "fetch", git.remotes(top)[0], commit)
        raise git.GitError(f"Git LFS has not fetched a version of {path!r}; run `{remedy}`")

    def _conversions(self, paths: Collection[str]) -> dict[str, _Conversion]:
        """For those of the paths that have a filter or an encoding."""
        if not paths:
            return {}
        asked = os.fsencode("".join(f"{path}\0" for path in paths))
        command = "check-attr", "--stdin", "-z", "filter", "working-tree-encoding"
        values = os.fsdecode(git.run(self._checkout.folder, *command, given=asked)).split("\0")[2::3]
        return {
            path: _Conversion(driver if driver in self._drivers else None, encoding != "unspecified")
            for path, driver, encoding in zip(paths, values[::2], values[1::2], strict=True)
            if (driver, encoding) != ("unspecified", "unspecified")
        }

    def _on_disk(self, path: str) -> bytes:
        content = read_file(f"{self._checkout.folder}/{path}", LARGEST_MANIFEST)
        return content if isinstance(content, bytes) else b"\0"

    @cached_property
    def _drivers(self) -> set[str]:
        keys = git.config(self._checkout.folder, r"^filter\..*\.(smudge|process)$")
        return {key.removeprefix("filter.").rpartition(".")[0] for key in keys}

    @cached_property
    def _trusts_filters(self) -> bool:
        """Only the user's own settings can say so. A repository must not vouch for itself."""
        top = self._checkout.top
        trusted = git.answer(top, "config", "--global", "--includes", "-z", "--get-all", _TRUST_KEY)
        return not {"*", top.as_posix()}.isdisjoint(trusted.split("\0"))

    @cached_property
    def _untouched(self) -> dict[str, str]:
        """The object of each file that has kept the time and size at which git last saw it.

        `git diff-files` knows this too, but runs the filter of a file that was written a moment before.
        """
        listed = os.fsdecode(git.run(self._checkout.folder, "ls-files", "--stage", "--debug", "-z"))
        return {
            path: name
            for name, path, *recorded in re.findall(_RECORD, listed)
            if _has_status(f"{self._checkout.folder}/{path}", *map(int, recorded))
        }

    @cached_property
    def _untouched_by_name(self) -> dict[str, str]:
        return {name: path for path, name in self._untouched.items()}


def _has_status(file: str, seconds: int, nanoseconds: int, size: int) -> bool:
    try:
        status = os.stat(file)
    except OSError:
        return False
    whole, fraction = divmod(status.st_mtime_ns, 10**9)
    # Some builds of git record no fraction.
    return (whole, status.st_size) == (seconds, size) and nanoseconds in (0, fraction)


def _is_object(content: bytes, name: str) -> bool:
    """Is this the object's content, apart from line ends?"""
    import hashlib

    algorithm = "sha1" if len(name) == 40 else "sha256"
    return any(
        hashlib.new(algorithm, b"blob %d\0%s" % (len(form), form), usedforsecurity=False).hexdigest() == name
        for form in (content.replace(b"\r\n", b"\n"), content)
    )


def _lines(content: bytes) -> set[bytes]:
    return set(filter(None, map(bytes.strip, content.splitlines())))
