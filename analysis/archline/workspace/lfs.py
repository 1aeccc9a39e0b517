"""Git LFS leaves a small pointer in place of a file that it has not fetched."""

import re

from archline.languages.protocol import Unreadable
from archline.workspace.file_scan import Content

_START = b"version https://git-lfs."


def pointed_name(content: bytes) -> str | None:
    """The name of the LFS object, if this is a pointer."""
    match = re.search(rb"\noid sha256:([0-9a-f]{64})", content) if content.startswith(_START) else None
    return match[1].decode() if match else None


def unless_pointer(content: Content) -> Content:
    """A pointer must not pass for a source without imports."""
    if isinstance(content, bytes) and pointed_name(content):
        return Unreadable("is only a pointer of Git LFS; run `git lfs pull`")
    return content
