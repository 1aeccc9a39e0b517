"""Reads the text of a manifest, in whichever language. One that cannot be read is reported."""

from archline.languages.protocol import BINARY, NoText, View


def manifest_text(view: View, path: str) -> str:
    """Empty if there is no such file, or if it cannot be read."""
    text = view.text(path)
    if isinstance(text, NoText):
        view.complain(path, f"This file {text.reason}")
    elif text is None and view.is_file(path):
        view.complain(path, "This file is no regular file, or is a link that leads nowhere")
    elif text and "\0" in text:
        view.complain(path, f"This file {BINARY}")
        return ""
    return text or ""
