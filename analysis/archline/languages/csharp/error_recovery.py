"""Keeps half-typed code from hiding the rest of its file."""

import re

from archline.languages.java.error_recovery import without_strays

# The strings that Java lacks: raw, verbatim, and with holes. Other tokens are matched only to be passed.
_STRING = re.compile(
    r"""(?=[/'"@$]) (?: //[^\n]*+ | '(?:[^'\\\n]|\\.)' | (?P<own> ("{3,}+)[\s\S]*?\2 | @\$?"(?:[^"]++|"")*+"
    | \$"(?:[^"\\\n{]++|\\.|\{\{|\{[^{}\n]*+\})*+" ) | "(?:[^"\\\n]++|\\.)*+"? )""",
    re.VERBOSE,
)


def without_stray_brackets(text: str) -> str:
    """The text without unclosed strings and unmatched brackets. No position moves."""
    masked = _STRING.sub(lambda token: re.sub(".", "_", token[0]) if token["own"] else token[0], text)
    lines = zip(*(each.split("\n") for each in (text, masked, without_strays(masked))), strict=True)
    return "\n".join(
        line if old == new else "".join(c if a == b else b for c, a, b in zip(line, old, new, strict=True))
        for line, old, new in lines
    )
