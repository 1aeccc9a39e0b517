"""Whether a file uses the names that it imports, and whether only as types."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from tree_sitter import Node

from archline.graph.imports import Kind
from archline.languages.syntax import Source
from archline.languages.typescript.plain_code import is_plain_code
from archline.languages.typescript.tree_queries import ancestors, is_word_byte, kind_within

_VALUES = frozenset({"identifier", "shorthand_property_identifier"})
_MOST_USES_TRACED = 2000
_MOST_GLANCES = 8  # For each name. One costs a search of the text before it.
_LIKE_A_TYPE = re.compile(rb"(?:(?<=[\w?)]: )|(?<=\w[:<])|(?<= \| ))[\w$]++(?![(.])")
# Each stands at a name where no type, key or declaration can.
_PLAINLY_A_VALUE = re.compile(
    rb"""(?:(?<=[(!{\[])|(?<=[=>:?&|]\ )|(?<=\.\.\.)|(?<=\ new\ )|(?<=\ await\ ))[\w$.]++\(  # A call.
      | (?<=\s)[\w$]++(?:\.[\w$.]++\(|\([("'`]|\([^:\n]{0,200}\);\n)  # One that is no signature.
      | (?<=\ =\ )[\w$]++<[^\n()]{0,200}>\(
      | (?:(?<=\s\sreturn\ )|(?<=\s\scase\ ))[\w$.]++[(;:]
      | (?:(?<=[=!]==\ )|(?<=\ instanceof\ )|(?<=\w=\{)|(?<=\ \?\?\ )|(?<=\ [&|][&|]\ ))[\w$]  # An operand.
      | (?<=[\s(]<)[\w$.]++(?:\ />|\s++[\w-]++=["{]) | (?<=</)[\w$.]++>  # An element.
    """,
    re.VERBOSE,
)


def places_of(data: bytes, names: Iterable[str], skipped: range = range(0)) -> Iterator[int]:
    """Where each name stands as a whole word, outside the skipped bytes."""
    for word in map(str.encode, names):
        offset = 0
        while (start := data.find(word, offset)) >= 0:
            offset = start + len(word)
            if start not in skipped and not is_word_byte(data, offset) and not is_word_byte(data, start - 1):
                yield start


def tokens_at(source: Source, places: Iterable[int]) -> Iterator[Node]:
    """A comment that holds several of the places comes once."""
    return (token for token, _ in groupby(map(source.token_at, places)))


def is_plainly_used(data: bytes, names: Iterable[str], skipped: range) -> bool:
    """Is any of them used as a value, in a way that needs no tree to tell? Most imports are.

    Prose in JSX can pass for such a use. The import then counts as it is written.
    """
    for name in names:
        likely = (each for each in places_of(data, [name], skipped) if _PLAINLY_A_VALUE.match(data, each))
        if any(is_plain_code(data, each) for each in islice(likely, _MOST_GLANCES)):
            return True
    return False


def has_value(source: Source, places: Iterable[int]) -> bool:
    """Is there a use at these places that the compiler does not erase? Among too many, there may be."""
    tokens = enumerate(tokens_at(source, places))
    return any(count == _MOST_USES_TRACED or _is_value(source, token) for count, token in tokens)


def has_name(source: Source, places: Iterable[int]) -> bool:
    """Is there a use at these places, and not only a comment, a key or the like?"""
    return any(token.type in ("identifier", "type_identifier") for token in tokens_at(source, places))


def _is_value(source: Source, token: Node) -> bool:
    return token.type in _VALUES and not _is_in_type(source, token)


def _is_in_type(source: Source, token: Node) -> bool:
    around = ancestors(source, token)
    if around[0].type == "export_specifier":
        return any(child.type == "type" for node in around[:3:2] for child in node.children)
    if kind_within(around) is Kind.TYPE:
        return True
    # After a stray bracket, the parser takes signatures for calls. That must not make a value of a type.
    is_misread = any(node.has_error for node in around[:3])
    return is_misread and _LIKE_A_TYPE.match(source.data, token.start_byte) is not None
