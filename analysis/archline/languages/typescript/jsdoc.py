"""Reads the imports of types that JavaScript keeps in its comments."""

import re
from collections.abc import Iterator

from archline.languages.typescript import import_patterns
from archline.languages.typescript.import_patterns import bound_by, names_of, unquoted

_IMPORT = re.compile(rb"import\b")
_TAG = re.compile(rb"@(?:(?P<import>import\b)|(?!example|link|see)\w++\s*+\{)[^@]*+(?:(?<=[\"'])@[^@]*+)*+")
_MARGIN = re.compile(rb"(?m)^[ \t]*+\*(?!/|\s*+as\b)")


def jsdoc_imports(comment: bytes) -> Iterator[tuple[str, tuple[str, ...], int, int]]:
    """`@import` tags, and `import(...)` in the braces of other tags. Examples and prose do not count."""
    comment = _MARGIN.sub(lambda margin: b" " * len(margin[0]), comment)
    for tag in _TAG.finditer(comment):
        if not tag["import"]:
            for keyword in _IMPORT.finditer(comment, tag.start(), comment.rfind(b"}", *tag.span()) + 1):
                if call := import_patterns.CALL.match(comment, keyword.start()):
                    member = import_patterns.MEMBER.match(comment, call.end())
                    names = (unquoted(member["member"]),) if member else ()
                    yield unquoted(call["specifier"]), names, *call.span()
        elif match := import_patterns.IMPORT.match(comment, tag.start("import")):
            yield unquoted(match["specifier"]), names_of(bound_by(match)), *match.span()
