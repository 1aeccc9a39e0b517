"""How Python divides into pieces, for a guess at what a call may run."""

import re

from archline.languages.code_pieces import PieceSyntax

SYNTAX = PieceSyntax(
    prose=re.compile(r"""#.*|(?s:("{3}|'{3}).*?\1)|(["'])(?:\\.|(?!\2)[^\n\\{])*+\2"""),
    imports=re.compile(r"(?:from|import)\b"),
    idle=re.compile(r"if __name__ ==|type \w"),
    definition=re.compile(r"(?:async )?(?:(?P<keyword>def|class) ++)?(?P<name>\w*+)"),
    function_value=re.compile(r"[\s(]*+lambda\b"),
    method=re.compile(r"(?:(?:async )?def ++|(?=\w++ *+= *+lambda\b))(\w++)"),
    running_field=re.compile(""),
    implicit_method=re.compile("__"),
)
