"""Keeps half-typed code from hiding the rest of its file."""

import re
from collections.abc import Callable, Iterator

from archline.languages.csharp.declaration_walker import PARTIAL
from archline.languages.java.error_recovery import without_strays
from archline.languages.name_lookup import summary
from archline.languages.syntax import Source

# The strings that Java lacks: raw, verbatim, and with holes. Other tokens are matched only to be passed.
_STRING = re.compile(
    r"""(?=[/'"@$]) (?: //[^\n]*+ | '(?:[^'\\\n]|\\.)' | (?P<own> ("{3,}+)[\s\S]*?\2 | @\$?"(?:[^"]++|"")*+"
    | \$"(?:[^"\\\n{]++|\\.|\{\{|\{[^{}\n]*+\})*+" ) | "(?:[^"\\\n]++|\\.)*+"? )""",
    re.VERBOSE,
)
# A parser joins a using that lacks its end to whatever follows it.
_OPEN_USING = re.compile(
    r"\n[ \t]*+(?:global )?using(?: static)?(?: \w++ =)?( [\w.]*+)? *+"
    r"(?=\n\s*+(?:[\[/]|(?:using|global|namespace|public|internal|static|sealed|class)\b))"
)
# A line that stops short: the next is indented no deeper, and does not go on with it. The last item of an
# initializer looks so too.
_OPEN_LINE = re.compile(
    r"^([ \t]*+)[^\s/#\[][^\n]*+(?<![;{},:])(?<![;{},:] )(?=\n(?:[ \t]*+\n)*+(?!\1[ \t])[ \t]*+[\w}\[/])",
    re.MULTILINE,
)
# At the end of such a line, a sign that it is whole: it closes an initializer, or goes on in the next.
# It does so after an operator, before a list that follows `=` or `return`, and before `where` or `using`.
_IS_WHOLE = re.compile(r"(?:\s*+\})++[;,).]|(?<=&&|\|\||\?\?)|(?<=[=n])\s*+\[|(?<=\))\s*+(?:where|using \()")
_MOST_LINES_TRIED = 3
_NAMESPACE = re.compile(r"^[ \t]*+namespace\s++([\w.]*\w)", re.MULTILINE)
_TYPE = re.compile(
    r"^([ \t]*+)((?:[a-z]++ )*?)(?:class|struct|interface|enum|record(?: class| struct)?) "
    r"(\w++)(<[\w, ]*+>)?",
    re.MULTILINE,
)


def with_usings_ended(text: str) -> str:
    """A half-typed using gets its `;`, or is blanked if it names nothing yet."""

    def ended(using: re.Match[str]) -> str:
        return f"{using[0].rstrip('. ')};" if (using[1] or "").strip() else "\n".ljust(len(using[0]))

    # A pattern that starts with a line's end is found much faster than one that starts with `^`.
    return _OPEN_USING.sub(ended, f"\n{text}")[1:]


def repaired(text: str, parse: Callable[[str], Source]) -> Source:
    """Without its strays, and if that ends all errors, with a half-typed line ended or taken out."""
    written, text = text, _without_strays(text)
    if (closed := _with_call_closed(written, text)) and not (source := parse(closed)).has_error:
        return source
    if not (source := parse(text)).has_error:
        return source
    tried = (
        parse(text[: line.start()] + ended + text[line.end() :])
        for line in _suspects(text, source)
        for ended in (f"{line[0].rstrip('. ')};", "")
    )
    return next((each for each in tried if not each.has_error), source)


def _with_call_closed(written: str, cleaned: str) -> str | None:
    """The first line that has a stray `(`, as in `Log.Write(a, b.`, keeps it and gets its end."""
    lines = cleaned.split("\n")
    for number, line in enumerate(written.split("\n")):
        if line != lines[number] and (opened := line.count("(") - lines[number].count("(")):
            lines[number] = f"{line.rstrip('., ')}{')' * opened};"
            return "\n".join(lines)
    return None


def _suspects(text: str, source: Source) -> Iterator[re.Match[str]]:
    """The lines that may be half typed. The place of the error is asked last, as it costs a whole parse."""
    lines = [each for each in _OPEN_LINE.finditer(text) if "//" not in each[0]]
    likely = [each for each in lines if not _IS_WHOLE.match(text, each.end())]
    if len(likely) <= _MOST_LINES_TRIED:
        yield from likely
        lines = [each for each in lines if each not in likely]
    row = _first_error_row(source)
    yield from sorted(lines, key=lambda each: abs(text.count("\n", 0, each.start()) - row))[
        :_MOST_LINES_TRIED
    ]


def _first_error_row(source: Source) -> int:
    node = source.root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point.row


def _without_strays(text: str) -> str:
    """The text without unclosed strings and unmatched brackets. No position moves."""
    masked = _STRING.sub(lambda token: re.sub(".", "_", token[0]) if token["own"] else token[0], text)
    lines = zip(*(each.split("\n") for each in (text, masked, without_strays(masked))), strict=True)
    return "\n".join(
        line if old == new else "".join(c if a == b else b for c, a, b in zip(line, old, new, strict=True))
        for line, old, new in lines
    )


def first_namespace(text: str) -> str:
    return found[1] if (found := _NAMESPACE.search(text)) else ""


def outer_types(text: str) -> list[summary.TypeRow]:
    """The types that are declared with the least indentation, found without a parser."""
    declarations, namespace = _TYPE.findall(text), first_namespace(text)
    least = min((len(indent) for indent, *_ in declarations), default=0)
    return [
        (
            f"{name}`{brackets.count(',') + 1}" if brackets else name,
            summary.STATIC | summary.SPLIT | (PARTIAL if "partial" in modifiers else 0),
            (),
            namespace,
        )
        for indent, modifiers, name, brackets in declarations
        if len(indent) == least
    ]
