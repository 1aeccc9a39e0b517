"""What git knows of one working tree: its settings, and the files that it tracks."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

from archline.workspace import git
from archline.workspace.gitignore import Spelling

_SETTINGS = r"^core\.(ignorecase|precomposeunicode|excludesfile)$"
# In the output of `ls-files --stage -t -z`. The tag `S` marks a file that a sparse checkout may leave out.
_PATH = r"\t([^\0]*)\0"
_SPARSE = r"\0S (\d+) (\w+) \d\t([^\0]*)"
_SUBMODULE = rf"\0. ({git.SUBMODULE}) (\w+) \d\t([^\0]*)"


class Checkout:
    """Its paths start at `folder`, which lies in the repository at `top`. Git is asked once, and late."""

    def __init__(self, folder: Path, top: Path) -> None:
        self.folder, self.top = folder, top
        self.own_folder, self.common_folder = git.git_folders(top)
        # A hook is given the index of the commit that is being made.
        given = Path(os.path.realpath(os.environ.get("GIT_INDEX_FILE") or self.own_folder / "index"))
        self._index_file = given if given.parent == self.own_folder else self.own_folder / "index"
        self._stamp = self._index_stamp()
        self._listing: git.Process | None = None

    @cached_property
    def spelling(self) -> Spelling:
        ignores_case, precomposes = (
            self._settings.get(key, "").lower() not in ("", "false", "no", "off", "0")
            for key in ("core.ignorecase", "core.precomposeunicode")
        )
        return Spelling(ignores_case, precomposes)

    def ignore_files(self) -> list[Path]:
        """Those that apply besides `.gitignore`, the one that takes precedence first."""
        default = f"{os.environ.get('XDG_CONFIG_HOME') or '~/.config'}/git/ignore"
        personal = os.path.expanduser(self._settings.get("core.excludesfile", default))
        return [self.common_folder / "info/exclude", self.top / personal]

    def start_listing(self) -> None:
        """Have git list its files while we do something else. `index` must be asked for afterwards."""
        if self._stamp and not self._listing:
            with suppress(git.GitError):  # `index` meets it again.
                self._listing = self._list()

    @cached_property
    def index(self) -> "Index":
        try:
            listed = (self._listing or self._list()).output() if self._stamp else b""
        except git.GitError as error:
            return Index("", self.spelling, error.reason or "git failed")
        return Index(os.fsdecode(listed), self.spelling)

    def is_stale(self) -> bool:
        """Has git written its index since?"""
        return self._stamp != self._index_stamp()

    def _list(self) -> git.Process:
        return git.Process(self.folder, "ls-files", "--stage", "-t", "-z", index=self._index_file)

    def _index_stamp(self) -> tuple[int, ...] | None:
        try:
            status = os.stat(self._index_file)
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    @cached_property
    def _settings(self) -> dict[str, str]:
        try:
            return git.config(self.folder, _SETTINGS)
        except git.GitError:
            return {}  # Listing the index fails too, and that is reported.


class Index:
    """The tracked files. A path is looked up as git would, so the disk may spell it in another way."""

    def __init__(self, listed: str, spelling: Spelling, fault: str | None = None) -> None:
        self.fault = fault  # Why git could not say. Nothing then counts as tracked.
        self._listed, self._spelling = listed, spelling
        self.sparse, self.submodules = (
            {path: git.Entry(mode, name) for mode, name, path in re.findall(pattern, "\0" + listed)}
            if hint in listed
            else {}
            for pattern, hint in ((_SPARSE, "S 1"), (_SUBMODULE, f" {git.SUBMODULE} "))
        )

    def has(self, path: str) -> bool:
        key = self._key(path)
        at = bisect_left(self._keys, key)
        return self._keys[at : at + 1] == [key]

    def below(self, folder: str) -> Iterator[str]:
        """The paths in a folder, in lower case if git ignores case."""
        prefix = self._key(folder) + "/"
        following = map(self._keys.__getitem__, range(bisect_left(self._keys, prefix), len(self._keys)))
        return takewhile(lambda key: key.startswith(prefix), following)

    def difference(self, other: "Index") -> set[str]:
        """The paths that only one of the two has, spelt as by `below`."""
        return set(self._keys).symmetric_difference(other._keys)

    @cached_property
    def _keys(self) -> list[str]:
        """Only a file that is hidden or ignored is ever looked up."""
        return sorted(re.findall(_PATH, self._key(self._listed)))

    def _key(self, path: str) -> str:
        path = normalize("NFC", path) if self._spelling.precomposes else path
        return path.lower() if self._spelling.ignores_case else path
