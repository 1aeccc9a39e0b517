"""Turns offsets in a text into lines and columns."""


class Lines:
    """Of a text whose offsets count code points.

    Far fewer places are asked for than there are lines. So it counts on from the last, and they should come
    in order.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._counted = self._line = self._line_start = 0

    def span(self, start: int, end: int) -> tuple[int, int, int, int]:
        """The line, column, end line and end column, as an `Import` has them."""
        text = self._text
        if start < self._counted:
            self._counted = self._line = self._line_start = 0
        if passed := text.count("\n", self._counted, start):
            self._line += passed
            self._line_start = text.rfind("\n", 0, start) + 1
        self._counted, line, line_start = start, self._line, self._line_start
        if "\n" not in text[start:end]:
            return line, start - line_start, line, end - line_start
        return (
            line,
            start - line_start,
            line + text.count("\n", start, end),
            end - text.rfind("\n", 0, end) - 1,
        )
