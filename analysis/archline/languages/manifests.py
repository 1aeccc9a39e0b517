"""Reads the text of a manifest, in whichever language. One that cannot be read is reported."""

from archline.languages.protocol import BINARY, View


def manifest_text(view: View, path: str) -> str:
    """Empty if there is no such file, or if it cannot be read."""
    text = view.text(path)
    if text is None and view.is_file(path):
        view.complain(path, "cannot be read; check its permissions and its size")
    elif text and "\0" in text:
        view.complain(path, BINARY)
        return ""
    return text or ""
