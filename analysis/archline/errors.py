"""The one error and the one warning that users are meant to see."""

from collections.abc import Iterable


class ArchlineError(Exception):
    """The job cannot be done. The message is one line that names the cause."""

    def __init__(self, reason: str, path: str | None = None, line: int | None = None) -> None:
        place = f"{path}:{line}: " if path and line else f"{path}: " if path else ""
        super().__init__(place + reason)
        self.reason = reason
        self.path = path
        self.line = line  # Counts from 1.


class ArchlineWarning(UserWarning):
    """The job was done, but some of its input looks wrong."""


def did_you_mean(name: str, known: Iterable[str], most: int = 1) -> str:
    """A sentence to append to an error, or nothing when no known name is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, dict.fromkeys(known), n=most)
    return f" Did you mean {' or '.join(map(repr, nearest))}?" if nearest else ""


def suggestion_in(message: str) -> str | None:
    """The first name that `did_you_mean` put into a message."""
    return message.partition(" Did you mean '")[2].partition("'")[0] or None
