"""How an ES module divides into pieces, for a guess at what a call may run."""

import re

from archline.languages.code_pieces import PieceSyntax

SYNTAX = PieceSyntax(
    # After a colon, `//` is likely part of an address in a template.
    prose=re.compile(r"""(?<!:)//.*|(?s:/\*.*?\*/)|(["'])(?:\\.|(?!\1)[^\n\\])*+\1"""),
    imports=re.compile(r"import\b|export (?:type )?[*{]"),
    idle=re.compile(r"(?:export )?(?:declare|interface|type) [\w$]"),
    definition=re.compile(
        r"""(?:export\ )?(?P<default>default\ )?(?:(?:abstract|async)\ )?
        (?:(?P<keyword>function|class)\b[ *]*+|(?:const|let|var)\ )?(?P<name>[\w$]*+)""",
        re.VERBOSE,
    ),
    function_value=re.compile(
        r"\s*+(?:async\b\s*+)?(?:function\b|[\w$]++ *+=>|<|\((?!\s*+(?:[\w$.]*+\(|async|function|new\b)))"
    ),
    method=re.compile(
        r"(?:(?:abstract|async|get|override|private|protected|public|readonly|set|static) )*+"
        r"[#*]?([\w$]++)(?:[(<]| *+= *+(?:async )?(?:\(|[\w$]++ *+=>))"
    ),
    running_field=re.compile(r"@|(?:\w++ )?static\b"),
    implicit_method=re.compile("constructor$"),
    markup=re.compile(r"(?m)(?:/>|</[\w.]*+>)[),;]*+$"),
)
