"""The files that history alone says belong with some given ones. They need not be sources."""

from collections.abc import Callable, Collection

from archline.history.co_change import CoChange
from archline.history.commits import History
from archline.history.related import RelatedFile

OFTEN, USUALLY = 1 / 3, 2 / 3  # Shares of a given file's commits.


def habitual_files(
    history: History, given: Collection[str], least_share: float, shown: Callable[[str], str] = str
) -> dict[str, RelatedFile]:
    """By their paths from the root, the most habitual first. A score is the share of the commits."""
    found = []
    for start in given:
        together, name = CoChange(history, start), shown(start) if len(given) > 1 else None
        found += [
            (-share, path, together.reason(path, name))
            for path, share in together.habitual(least_share).items()
            if path not in given
        ]
    files: dict[str, RelatedFile] = {}
    for share, path, reason in sorted(found):
        files.setdefault(path, RelatedFile(shown(path), round(-share, 3), reason))
    return files
