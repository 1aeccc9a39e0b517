"""An editor's texts, and which of them count."""

import os
from collections.abc import Mapping
from pathlib import Path


class OpenBuffers:
    """A tab outlives its file. Its text then counts no more, until it is edited or the file comes back.

    That of a file which was never saved does count.
    """

    def __init__(self, texts: Mapping[Path, str]) -> None:
        self.texts = dict(texts)  # Those that count.
        self._on_disk = set(filter(os.path.lexists, texts))  # The files among them that were last seen there.
        self._of_deleted: dict[Path, str] = {}

    def put(self, file: Path, text: str | None, was_read: bool) -> None:
        """None stands for a closed buffer. A file that `was_read` from disk may have gone since."""
        is_opening = self._of_deleted.pop(file, None) is None
        if text is None:
            self.texts.pop(file, None)
            self._on_disk.discard(file)
            return
        if file not in self.texts and ((is_opening and was_read) or os.path.lexists(file)):
            self._on_disk.add(file)
        self.texts[file] = text

    def follow_disk(self) -> dict[Path, str | None]:
        """Returns the texts that count again, and None for each file whose text no longer does."""
        present = set(filter(os.path.lexists, [*self.texts, *self._of_deleted]))
        back = {file: self._of_deleted.pop(file) for file in present.intersection(self._of_deleted)}
        gone = {file: self.texts.pop(file) for file in self._on_disk - present}
        self.texts |= back
        self._of_deleted |= gone
        self._on_disk = present
        return {**back, **dict.fromkeys(gone)}
