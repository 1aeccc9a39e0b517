"""Changes to parts of a text, all worked out against the same original."""

from collections.abc import Iterable

from msgspec import Struct

from archline.languages.rewriting import Mention, Refusal


class Edit(Struct, frozen=True):
    """Put `text` in place of `original[start:end]`."""

    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Equal edits count once. Insertions at one place keep their order, and precede a replacement there."""
    pieces: list[str] = []
    done = 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
        if edit.start < done:
            line = text[line_start(text, edit.start) : line_end(text, edit.start)].strip()
            raise Refusal(f"Two changes would overlap in `{line}`.")
        pieces += text[done : edit.start], edit.text
        done = edit.end
    return "".join(pieces) + text[done:]


def mention_at(path: str, text: str, offset: int) -> Mention:
    line = text[line_start(text, offset) : line_end(text, offset)]
    return Mention(path, text.count("\n", 0, offset), line.strip())


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    """Where the next line starts, or the text ends."""
    return text.find("\n", offset) + 1 or len(text)
