"""Keeps half-typed code from hiding the rest of its file."""

import re

from archline.languages.csharp.declaration_walker import PARTIAL
from archline.languages.java.error_recovery import without_strays
from archline.languages.name_lookup import summary

# The strings that Java lacks: raw, verbatim, and with holes. Other tokens are matched only to be passed.
_STRING = re.compile(
    r"""//[^\n]*+ | '(?:[^'\\\n]|\\.)' | (?P<own> ("{3,}+)[\s\S]*?\2 | @\$?"(?:[^"]++|"")*+"
    | \$"(?:[^"\\\n{]++|\\.|\{\{|\{[^{}\n]*+\})*+" ) | "(?:[^"\\\n]++|\\.)*+"?""",
    re.VERBOSE,
)
# A parser joins a using that lacks its end to whatever follows it.
_OPEN_USING = re.compile(
    r"(?m)^[ \t]*+(?:global )?using(?: static)?(?: \w++ =)?( [\w.]*+)? *+"
    r"(?=\n\s*+(?:[\[/]|(?:using|global|namespace|public|internal|static|sealed|class)\b))"
)
_NAMESPACE = re.compile(r"^[ \t]*+namespace\s++([\w.]*\w)", re.MULTILINE)
_TYPE = re.compile(
    r"^([ \t]*+)((?:[a-z]++ )*?)(?:class|struct|interface|enum|record(?: class| struct)?) "
    r"(\w++)(<[\w, ]*+>)?",
    re.MULTILINE,
)


def with_usings_ended(text: str) -> str:
    """A half-typed using gets its `;`, or is blanked if it names nothing yet."""
    return _OPEN_USING.sub(
        lambda using: f"{using[0].rstrip('. ')};" if (using[1] or "").strip() else " " * len(using[0]), text
    )


def mended(text: str) -> str:
    """The text without unclosed strings and unmatched brackets. No position moves."""
    masked = _STRING.sub(lambda token: re.sub(".", "_", token[0]) if token["own"] else token[0], text)
    lines = zip(*(each.split("\n") for each in (text, masked, without_strays(masked))), strict=True)
    return "\n".join(
        line if old == new else "".join(c if a == b else b for c, a, b in zip(line, old, new, strict=True))
        for line, old, new in lines
    )


def outer_types(text: str) -> list[summary.TypeRow]:
    """The types that are declared with the least indentation, found without a parser."""
    declarations, namespace = _TYPE.findall(text), _NAMESPACE.search(text)
    least = min((len(indent) for indent, *_ in declarations), default=0)
    return [
        (
            f"{name}`{brackets.count(',') + 1}" if brackets else name,
            summary.STATIC | summary.SPLIT | (PARTIAL if "partial" in modifiers else 0),
            (),
            namespace[1] if namespace else "",
        )
        for indent, modifiers, name, brackets in declarations
        if len(indent) == least
    ]
