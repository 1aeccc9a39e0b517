"""The files that have changed in the same commits as a given one."""

from collections import Counter, defaultdict

from archline.history.commits import History

_FEWEST_FOR_HABIT = 3
_DOUBT = 2  # So many commits are added to the total, so that 3 of 3 is less of a habit than 18 of 20.


class CoChange:
    def __init__(self, history: History, path: str) -> None:
        commits = [history.commits[age] for age in history.ages.get(path, ())]
        self.total = len(commits)
        self.shared = Counter(other for commit in commits for other in commit.files if other != path)
        # The file's last commit counts for a half, the one before for a third, and so on. Each commit's
        # count is divided among its other files, so that a large one says little of any.
        self.strengths: dict[str, float] = defaultdict(float)
        for place, commit in enumerate(commits, 2):
            for other in commit.files:
                if other != path:
                    self.strengths[other] += 1 / place / (commit.size - 1)

    def habitual(self, least_share: float) -> dict[str, float]:
        """The share of the commits that each file was in, where it is at least this much."""
        total = self.total + _DOUBT
        least = max(_FEWEST_FOR_HABIT, least_share * total)
        return {path: count / total for path, count in self.shared.items() if count >= least}

    def reason(self, other: str, name: str | None) -> str:
        """`name` is what to call the given file, where several were given."""
        how = f"with {name}" if name else "together"
        return f"changed {how} in {self.shared[other]:,} of {self.total:,} commit{'s' * (self.total != 1)}"
