"""Divides Java into tokens. A `>` is always one by itself, as it may close type arguments."""

import re

from archline.languages.name_lookup.token_scanner import COMMENT, IN_NAME, Token

PRIMITIVES = frozenset({"boolean", "byte", "char", "double", "float", "int", "long", "short", "void"})
STATEMENT_KEYWORDS = frozenset(
    "assert break case catch continue do else finally for if return throw try while".split()  # noqa: SIM905
)
ACCESS_KEYWORDS = frozenset({"public", "protected", "private"})
KEYWORDS = PRIMITIVES.union(
    STATEMENT_KEYWORDS,
    ACCESS_KEYWORDS,
    """abstract class default enum extends false final implements import instanceof interface native new null
    package static strictfp super switch synchronized this throws transient true volatile""".split(),  # noqa: SIM905
)

_GAP = rf"[\0- ]*+(?:(?:{COMMENT}|\s)[\0- ]*+)*+"
_TOKEN = re.compile(
    _GAP
    + rf'''( [(),;{{}}\[\]>@] | non-sealed\b | [a-zA-Z_$][a-zA-Z0-9_{IN_NAME}$]*+
    | \.(?:\.\.|[0-9]\w*+)? | [0-9][\w.]*+
    | """(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:""")? | "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]|\\.\w*+)'
    | [{IN_NAME}$]++ | :: | -> | \+\+ | -- | && | \|\| | (?:<<|[-+*/%&|^!<=])=? | . | \Z )''',
    re.VERBOSE,
)


def tokens_of(text: str) -> list[Token]:
    return list(_TOKEN.finditer(text))
