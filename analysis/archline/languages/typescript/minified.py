"""Tells a minified bundle, which is not read, from hand-written code that has long lines."""

import re

_SCRIPTS = (".js", ".mjs", ".cjs")
_LONG_LINE = 1000
_STRING = re.compile(r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`""")
# Code as only a minifier spaces it. A table of data has none of it, however it is spaced.
_SQUEEZED = re.compile(r"\)\{|[;{}](?:return|var|let|const|if|for|function)\b|\)=>[^ ]")
_MOST_CHARACTERS_FOR_EACH = 200
_SPACED_IMPORT = re.compile(r"""^\s*+import\s|\sfrom\s++["']|(?:^|\s)(?:require|import)\(""")


def is_minified(path: str, text: str) -> bool:
    """Is it named so, or mostly long lines of squeezed code, with no import that a person may have typed?"""
    if not path.endswith(_SCRIPTS):
        return False
    if path.rpartition(".")[0].endswith(".min"):
        return True
    lines = text.split("\n")
    squeezed = sum(len(line) for line in lines if len(line) > _LONG_LINE and _is_squeezed(line))
    return 2 * squeezed > len(text) and not any(
        _SPACED_IMPORT.search(line) for line in lines if len(line) <= _LONG_LINE
    )


def _is_squeezed(line: str) -> bool:
    return _MOST_CHARACTERS_FOR_EACH * len(_SQUEEZED.findall(_STRING.sub("", line))) > len(line)
