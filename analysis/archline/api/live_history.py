"""What a live project needs of the history. Reading is slow, so the caller chooses where that happens."""

from archline.history.commits import History
from archline.history.reading import read_history
from archline.history.related import RelatedFile, related_files

__all__ = ["History", "RelatedFile", "read_history", "related_files"]
