"""A project's history, as a value. It knows nothing of authors or messages."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property

from msgspec import Struct

_HALF_LIFE = 300  # In commits and not days, so that a result does not depend on the day on which it is asked.

ACTIVE_SPAN = 4 * _HALF_LIFE  # Older commits add little to any file's activity.
_LAST_TIME = 2**32


class Commit(Struct, frozen=True, gc=False):
    name: str  # In hexadecimal.
    time: int  # When it was committed, in seconds since 1970.
    files: tuple[str, ...]  # Those that it added or edited and that still exist, under today's paths.
    size: int  # How many files it touched in all.


def day_of(commit: Commit) -> str:
    """As 2025-06-21. Git takes any number for a time, even one that no calendar has."""
    return datetime.fromtimestamp(min(commit.time, _LAST_TIME), UTC).date().isoformat()


class History(Struct, frozen=True, dict=True):
    """The commits that lead to HEAD, newest first, but for merges, bulk commits and those without `files`."""

    commits: Sequence[Commit] = ()
    is_shallow: bool = False  # The clone lacks the older commits.
    notice: str | None = None  # A sentence for the user, if the history is missing or shallow.

    def __repr__(self) -> str:
        return f"<History of {len(self.commits)} commits>"

    @property
    def is_missing(self) -> bool:
        return not self.commits

    @cached_property
    def ages(self) -> Mapping[str, Sequence[int]]:
        """For each file that a commit changed, the indices in `commits` of all that did, newest first."""
        ages: dict[str, list[int]] = {}
        for age, commit in enumerate(self.commits):
            for path in commit.files:
                ages.setdefault(path, []).append(age)
        return ages

    def changes(self, path: str) -> int:
        """How many commits changed the file."""
        return len(self.ages.get(path, ()))

    def activity(self, path: str) -> float:
        """The same, but the newest commit counts as 1, and one that is 300 commits older as a half."""
        return sum(0.5 ** (age / _HALF_LIFE) for age in self.ages.get(path, ()))

    def with_paths(self, paths: Mapping[str, str]) -> "History":
        """The history of just these files, each under the path that it is mapped to."""
        commits = (
            Commit(each.name, each.time, files, each.size)
            for each in self.commits
            if (files := tuple(dict.fromkeys(paths[path] for path in each.files if path in paths)))
        )
        return History(tuple(commits), self.is_shallow, self.notice)
