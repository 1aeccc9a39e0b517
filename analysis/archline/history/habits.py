"""The files that history alone says belong with some given ones. They need not be sources."""

from collections.abc import Callable, Collection

from archline.history.co_change import CoChange
from archline.history.commits import History
from archline.history.related import RelatedFile

OFTEN, USUALLY = 1 / 3, 2 / 3  # Shares of a given file's commits.


def habitual_files(
    history: History, given: Collection[str], least_share: float, name: Callable[[str], str | None] = str
) -> dict[str, RelatedFile]:
    """By their paths, the most habitual first. `name` says what a reason calls a given file, if anything."""
    found = []
    for start in given:
        together = CoChange(history, start)
        found += [
            RelatedFile(path, round(share, 3), together.reason(path, name(start)))
            for path, share in together.habitual(least_share).items()
            if path not in given
        ]
    files: dict[str, RelatedFile] = {}
    for each in sorted(found, key=lambda each: (-each.score, each.path, each.reason)):
        files.setdefault(each.path, each)
    return files
