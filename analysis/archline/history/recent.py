"""The recent part of a history, for showing how often files change."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from archline.history.commits import Commit, History, day_of

YEAR = 365 * 24 * 60 * 60
_FEWEST = 300  # A year of a quiet project says too little.


class RecentChanges(Struct, frozen=True):
    """Either there are commits and `since`, or there is a `notice`."""

    commits: Sequence[Commit] = ()
    counts: Mapping[str, int] = {}  # For each file that they changed, how many did.
    since: str | None = None  # The day of the oldest, as 2025-06-21.
    notice: str | None = None


def recent_changes(history: History) -> RecentChanges:
    """The year before the newest commit, so that no result depends on the day on which it is asked.

    A shallow clone has none, as its few commits would pass for all.
    """
    if history.is_missing or history.is_shallow:
        return RecentChanges(notice=history.notice or "There is no history of these files.")
    start = history.commits[0].time - YEAR
    commits = [each for age, each in enumerate(history.commits) if age < _FEWEST or each.time > start]
    since = day_of(commits[-1])
    return RecentChanges(commits, Counter(path for each in commits for path in each.files), since)
