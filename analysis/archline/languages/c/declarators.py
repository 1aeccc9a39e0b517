"""Finds the names that one declaration introduces, without knowing its types or macros."""

import re
from functools import lru_cache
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
_PIECE = re.compile(rf"({NAME})|{_PARENTHESES}|\[[^\[\]]*+\]|->|::|[,=:]")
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
    called: list[tuple[bool, int, str]] = []
    for at, piece in enumerate(pieces):
        if piece[0] != "(" or not at:
            continue
        wrapped, before = _WRAPPED.match(piece), pieces[at - 1]
        if wrapped and "".join(pieces[at + 1 : at + 2]).startswith(("(", "[")):
            return Declarator(wrapped[2], not wrapped[1] or wrapped[3] == "(", has_value=has_value)
        if piece.startswith("((") and at > 2 and _is_word(pieces[at - 2]):  # As in `f PROTO((int))`.
            called.append((True, -at, pieces[at - 2]))
        elif _is_word(before) and before not in _BUILT_IN_TYPES:
            # Macros stand on either side: `EXPORT(int) f(char *s, ...) PRINTF(1, 2)`.
            is_plain = not _MACRO_LIKE.fullmatch(before)
            called.append((is_plain, at if is_plain else -at if at > 1 else -len(pieces) - 1, before))
    words = [piece for piece in pieces if _is_word(piece)]
    if called:
        name = max(called)[2]
        # In `EXPORT(int) count`, the call is only a type.
        if not (pieces[-1] == words[-1] != name and words[-1].islower() and words[-1] not in _SUFFIXES):
            return Declarator(name, True, name != pieces[0], has_value)
    if len(words) < 2:
        return None
    names = [word for word in words[1:] if word not in _BUILT_IN_TYPES]
    plain = [name for name in names if not _MACRO_LIKE.fullmatch(name)]
    # In `int count UNUSED` the last word is a macro, but not in `const Limits LIMITS`.
    is_tagged = words[-2] in _TAGS or (len(words) > 2 and words[-3] in _TAGS)
    if plain and len(words) > 2 and not is_tagged and words[words.index(plain[-1]) - 1] not in _QUALIFIERS:
        names = plain
    return Declarator(names[-1], has_value=has_value) if names and words[-2] not in _TAGS else None


def _is_word(piece: str) -> bool:
    return piece[0] not in "(["
