"""Bounds the work of ranking changes in a very large tangle. It counts work, so plans stay deterministic."""

from collections.abc import Mapping

from archline.refactoring.planning.changes import Change

_WORK = 150_000  # Of one ranking: its changes, times the files in cycles.
_FIRST_LOOK = 12  # The first ranking has nothing to go by, and may do so many times as much.


class Shortlist:
    def __init__(self, work: int = _WORK) -> None:
        self._work = work
        self._prospects: dict[Change, int] = {}  # As last worked out, the stalest first.

    def among(self, changes: list[Change], files: int) -> list[Change]:
        """All, if there is room. Otherwise half goes to the best so far, and half to the least known."""
        room = max(2, self._work // max(files, 1)) * (1 if self._prospects else _FIRST_LOOK)
        if len(changes) <= room:
            return changes
        freshness = {change: at for at, change in enumerate(self._prospects)}
        promising = (each for each in changes if self._prospects.get(each, 0) > 0)
        chosen = set(sorted(promising, key=lambda each: -self._prospects[each])[: room // 2])
        others = sorted((each for each in changes if each not in chosen), key=lambda e: freshness.get(e, -1))
        chosen.update(others[: room - len(chosen)])
        return [each for each in changes if each in chosen]

    def note(self, prospects: Mapping[Change, int]) -> None:
        for change, prospect in prospects.items():
            self._prospects.pop(change, None)
            self._prospects[change] = prospect
