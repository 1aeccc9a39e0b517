"""The text of the nodes of the merged graph. It is read only when a crowded folder is to be divided."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from archline.workspace.file_scan import read_file, text_of

ReadText = Callable[[str], str | None]  # From a file's path. None if there is no text to be had.


class SourceTexts(Struct, frozen=True, dict=True):
    read_text: ReadText | None  # None for a graph that came without its sources.
    companions: Mapping[str, str]

    def of_node(self, node: str) -> str:
        """The text of a main file and its companions."""
        if self.read_text is None:
            return ""
        return "\n".join(self.read_text(path) or "" for path in (node, *self._by_main_file.get(node, ())))

    @cached_property
    def _by_main_file(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for companion, main_file in sorted(self.companions.items()):
            found[main_file].append(companion)
        return found


def saved_text(folder: Path, path: str) -> str | None:
    """The file's text on disk, for a process that has no workspace."""
    content = read_file(f"{folder}/{path}")
    return text_of(content) if isinstance(content, bytes) else None
