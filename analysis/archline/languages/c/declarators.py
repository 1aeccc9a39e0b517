"""Finds the names that one declaration introduces, without knowing its types or macros."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple


def nested(opening: str, closing: str, depth: int) -> str:
    """A pattern for a pair of brackets and all that is between them."""
    pattern = "(?!)"
    for _ in range(depth):
        pattern = rf"\{opening}(?:[^\{opening}\{closing}]++|{pattern})*+\{closing}"
    return pattern


NAME = r"[A-Za-z_]\w*+(?:::~?[A-Za-z_]\w*+)*+"
_PARENTHESES = nested("(", ")", 6)
_ANGLES = r"<(?:[^<>;]++|<(?:[^<>;]++|<(?:[^<>;]++|<[^<>;]*+>)*+>)*+>)*+>"
_ANNOTATIONS = (
    "__attribute__|__attribute|__declspec|alignas|_Alignas|noexcept|throw|asm|__asm__|__asm|_Pragma"
)
_TYPE_OPERATORS = "decltype|typeof|__typeof__|_Atomic"
_NOISE = re.compile(
    rf"\b(?:{_ANNOTATIONS})\s*+{_PARENTHESES}|\b(?:{_TYPE_OPERATORS})\s*+{_PARENTHESES}(?P<is_type>)"
    rf"|\[\[[^\[\]]*+\]\]|\b(?:public|private|protected|signals|slots|Q_SIGNALS|Q_SLOTS)\s*+:(?!:)"
    rf"|\boperator\b\s*+(?:\(\s*\)|[^(]*+)(?P<is_operator>)|\btemplate\s*+{_ANGLES}"
    rf"|{_ANGLES}(?P<is_scope>(?=::))?"
)
_IN_PLACE_OF: dict[str | None, str] = {"is_type": " int ", "is_operator": "operator", "is_scope": ""}
# Most declarations are of this shape, and need no more thought.
_PLAIN_FUNCTION = re.compile(
    rf"\s*+(?:\w++(?:::\w++)*+[\s*&]++(?!\())++({NAME})\s*+(?=\([^()*^][^()]*+\)\s*+(?:const\s*+)?$)"
)
_PIECE = re.compile(rf"\b{NAME}|{_PARENTHESES}|\[[^\[\]]*+\]|->|::|[,=:]")
# `(name)` keeps a macro of that name from acting, and `(*name)` is a pointer.
_WRAPPED = re.compile(rf"\((?:\s*+\w++(?=\s*+\*))?([\s*&]*+)(?:const\s++)?({NAME})\s*+([(\[)])")
_MACRO_LIKE = re.compile(r"__\w*|[A-Z_][A-Z0-9_]*")
_TYPE_WORDS = "void char short int long float double signed unsigned bool auto const"
_BUILT_IN_TYPES = frozenset(_TYPE_WORDS.split())
_TAGS = ("struct", "class", "union", "enum")
_QUALIFIERS = ("extern", "static", "const", "volatile")
_SUFFIXES = ("const", "noexcept", "override", "final", "volatile", "try")


class Declarator(NamedTuple):
    name: str  # As written, such as `Cart::add`, less the arguments of templates.
    is_function: bool = False
    is_typed: bool = True  # Else it is a constructor, or the use of a macro.
    has_value: bool = False


class Declaration(NamedTuple):
    specifiers: frozenset[str]  # The words that stand outside brackets, such as `static`.
    declarators: tuple[Declarator, ...]


def without_noise(head: str) -> str:
    """Less its attributes, access labels and the arguments of templates."""
    return _NOISE.sub(lambda noise: _IN_PLACE_OF.get(noise.lastgroup, " "), head)


@lru_cache(4096)  # An edit leaves nearly all of a file's declarations as they were.
def read_declaration(head: str) -> Declaration:
    """`head` is a statement less its `;`, or a function less its body."""
    if (plain := _PLAIN_FUNCTION.match(head)) and not _MACRO_LIKE.fullmatch(plain[1]):
        return Declaration(frozenset(head[: plain.start(1)].split()), (Declarator(plain[1], True),))
    parts: list[list[str]] = [[]]
    valued = set()
    for match in _PIECE.finditer(without_noise(head)):
        piece = match[0]
        if piece in (":", "->"):
            break  # A constructor's initialisers, or the type of a result.
        if piece == ",":
            parts.append([])
        elif piece == "=":
            valued.add(len(parts) - 1)
        elif len(parts) - 1 not in valued and piece != "::":
            parts[-1].append(piece)
    found = (_declarator(["int"] * bool(n) + pieces, n in valued) for n, pieces in enumerate(parts))
    return Declaration(frozenset(parts[0]), tuple(filter(None, found)))


def _declarator(pieces: list[str], has_value: bool) -> Declarator | None:
    """The pieces are words, and pairs of brackets with all that they hold."""
    for piece, following in pairwise(pieces[1:]):
        if not _is_word(following) and (wrapped := _WRAPPED.match(piece)):
            return Declarator(wrapped[2], not wrapped[1] or wrapped[3] == "(", has_value=has_value)
    if (at := _place_of_function(pieces)) is not None:
        return Declarator(pieces[at], True, at > 0, has_value)
    name = _variable([piece for piece in pieces if _is_word(piece)])
    return Declarator(name, has_value=has_value) if name else None


def _place_of_function(pieces: list[str]) -> int | None:
    """Macros may stand on either side of its name: `EXPORT(int) f(char *s, ...) PRINTF(1, 2)`."""
    called = []
    for at, (word, following) in enumerate(pairwise(pieces)):
        if following.startswith("((") and at > 1 and _is_word(pieces[at - 1]):  # As in `f PROTO((int))`.
            called.append(at - 1)
        elif following[0] == "(" and _is_word(word) and word not in _BUILT_IN_TYPES:
            called.append(at)
    if plain := [at for at in called if at and not _MACRO_LIKE.fullmatch(pieces[at])]:
        return plain[-1]
    if not called:
        return None
    at = next(filter(None, called), 0)
    # In `EXPORT(int) count`, what looks like a call is only the type.
    rest = (piece for piece in pieces[at + 1 :] if _is_word(piece) and piece not in _SUFFIXES)
    return at if all(map(_MACRO_LIKE.fullmatch, rest)) else None


def _variable(words: list[str]) -> str | None:
    if len(words) < 2 or words[-2] in _TAGS or words[-1] in _BUILT_IN_TYPES:
        return None
    # In `int count UNUSED` the last word is a macro, but not in `const Limits LIMITS`.
    is_after_name = (
        len(words) > 2
        and words[-3] not in (*_TAGS, *_QUALIFIERS)
        and not (words[-2] in _BUILT_IN_TYPES or _MACRO_LIKE.fullmatch(words[-2]))
    )
    return words[-2] if is_after_name and _MACRO_LIKE.fullmatch(words[-1]) else words[-1]


def _is_word(piece: str) -> bool:
    return piece[0] not in "(["
