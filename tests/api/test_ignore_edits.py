"""The ignore fix writes a comment that works and changes nothing else, or is not offered."""

import ast
import random
import re

import pytest
from tree_sitter import Parser

from archline.api.ignore_edits import ignore_edit
from archline.languages.syntax import grammar
from archline.rules.findings import Finding, Span
from archline.rules.ignore_comments import ignores_in
from archline.workspace.file_scan import scan, text_of

CODE = "upward-import"


def fixed(path, text, number=0):
    """The text with the fix for an import, or with None for the file. None if no fix is offered."""
    if number is None:
        finding = Finding("misplaced-file", "hint", Span(path), "", "folder")
    else:
        site = scan(path, text).facts.imports[number]
        finding = Finding(
            CODE, "warning", Span(path, site.line, site.column, site.end_line, site.end_column), "", "b"
        )
    if (edit := ignore_edit(finding, text, "why")) is None:
        return None
    lines = [*text.splitlines(keepends=True), ""]
    column = edit.column + lines[edit.line].startswith("\ufeff") if edit.column else 0
    lines[edit.line] = lines[edit.line][:column] + edit.text + lines[edit.line][column:]
    return "".join(lines)


# What the fix adds stands between « and », with § for the comment's words.
PLACES = [
    ("a.py", "def f():\n«\t# §\n»\timport b\n"),
    ("a.py", "x = 1\r\n«# §\r\n»import b\r\n"),
    ("a.py", "\ufeffimport b«  # §»\n"),
    ("a.py", "#!/bin/python\nimport b«  # §»\n"),
    ("a.py", "# pylint: disable-next=all\nimport b  # noqa«  # §»\n"),
    ("a.py", "x = \\\n    __import__('b')«  # §»\n"),
    ("a.py", "# fmt: off\nfrom b import \\\n    c«  # §»\n"),
    ("a.py", "x = '''\n''', __import__('b')«  # §»\n"),
    ("a.py", "x = \\\n    __import__('b') \\\n    .c\n"),
    ("a.py", "# fmt: off\nimport b  # tach-ignore\n"),
    ("a.ts", "// eslint-disable-next-line\nimport 'b';« // §»\n"),
    ("a.ts", "// @ts-expect-error\nimport 'b';« /* § */» // eslint-disable-line\n"),
    ("a.ts", "x = `\n${require('b')« /* § */»}\n`;\n"),
    ("a.tsx", "x = <p>\n  <b c={import('b')« /* § */»}>go</b>\n</p>;\n"),
    ("a.jsx", "x = <p>\n  {require('b')« /* § */»}\n</p>;\n"),
    ("a.js", "«// §\n»/** @type {import('b').C} */\nlet c;\n"),
    ("a.js", "/**\n * @type {import('b').C}\n */\nlet c;\n"),
    ("a.vue", "<script>import 'b'« /* § */»</script>\n"),
    ("a.vue", "<script>\n«// §\n»import 'b'\n</script>\n"),
    ("a.vue", '<p/>\n<script src="./b.js"></script>\n'),
    ("a.svelte", "<p>\n{#await import('b'« /* § */») then c}{/await}\n</p>\n"),
    ("a.c", '// NOLINTNEXTLINE\n#include "b.h"« // §»\n'),
    ("a.c", '\\\n#include "b.h"« /* § */» \\\n\n'),
    ("a.c", '/* one\ntwo\n*/ #include "b.h"« /* § */» /* three\n*/\n'),
    ("A.java", "class A {\n  @Deprecated\n  B b;« // §»\n}\n"),
    ("A.java", 'class A { Object o = """\n  """ + new B« /* § */»() + """\n  """; }\n'),
]
PLACES_ON_FILES = [
    ("a.py", "«# §\n»import b\n"),
    ("a.py", "#!/bin/python\n# coding: latin-1\n'''a\n\nb'''\n«# §\n»"),
    ("a.ts", "/** @jest-environment node */\n«// §\n»\nimport 'b';\n"),
    ("a.vue", "<template>\n\n</template>\n<script setup>\n«// §\n»f()\n</script>\n"),
]


def before_and_after(marked, code):
    after = re.sub("[«»]", "", marked).replace("§", f"archline: ignore[{code}] why")
    return re.sub("(?s)«.*»", "", marked), after if "«" in marked else None


@pytest.mark.parametrize(("path", "marked"), PLACES)
def test_where_the_comment_on_an_import_goes(path, marked):
    before, after = before_and_after(marked, CODE)
    assert fixed(path, before, -1) == after


@pytest.mark.parametrize(("path", "marked"), PLACES_ON_FILES)
def test_where_the_comment_on_a_file_goes(path, marked):
    before, after = before_and_after(marked, "misplaced-file")
    assert fixed(path, before, None) == after


# Programs are statements with a hole (□), filled with nested expressions and at last with an import.
PYTHON = (
    [
        "import b",
        "from b import (\n  c,\n)",
        "from b \\\n import c",
        "x = □",
        "x = \\\n □",
        "if □:\n  pass",
        "@d\ndef f(x=□): ...",
    ],
    ["(\n□\n)", "□ + \\\n 1", "'''\n''' + □", "□ + '''\n'''", "[□,  # c\n]", "'#' + □"],
    "__import__('b')",
)
SCRIPT = (
    [
        "import 'b'",
        "import {\n c,\n} from 'b';",
        "x = □;",
        "function f() { return □ }",
        "/* c\n*/ f(□) /* c\n*/",
    ],
    [
        "(\n□\n)",
        "`\n${□}\n`",
        "<p>\n{□}\n</p>",
        "<p\n c={□}\n/>",
        "<p>a\n<i c={□}/> b\n</p>",
        "f('a\\\nb', □, 'c\\\nd')",
        "[□, // c\n]",
    ],
    "require('b')",
)
JAVA = (
    ["class A { Object o = □; }", "class A {\n@C\nObject o = □;\n}"],
    ["(\n□\n)", '"""\n  """ + □', '□ + """\n  """', "/* c\n*/ □ /* c\n*/", "f(□ // c\n)"],
    "new B()",
)
GRAMMARS = {
    "a.tsx": ("tree_sitter_typescript", "language_tsx"),
    "a.jsx": ("tree_sitter_javascript",),
    "A.java": ("tree_sitter_java",),
}


def program(rng, statements, expressions, leaf):
    lines = []
    for statement in rng.choices(statements, k=rng.randint(1, 3)):
        for expression in (*rng.choices(expressions, k=rng.randrange(3)), leaf):
            statement = statement.replace("□", expression)
        lines += [*rng.choice(([], [], ["¤ disable-next"])), statement]
    return "\n".join(lines) + "\n"


def meaning(path, text):
    if path.endswith(".py"):
        return ast.dump(ast.parse(text.encode()))
    root = Parser(grammar(*GRAMMARS[path])).parse(text_of(text).encode()).root_node
    assert not root.has_error, text
    return tokens(root)


def tokens(node):
    if "comment" in node.type:
        # Between JSX tags, what looks like a comment is text to a compiler.
        return node.text if node.parent.type == "jsx_element" else None
    return (node.type, [*filter(None, map(tokens, node.children))] or node.text)


@pytest.mark.parametrize(
    ("path", "parts"), [("a.py", PYTHON), ("a.tsx", SCRIPT), ("a.jsx", SCRIPT), ("A.java", JAVA)]
)
def test_a_real_parser_sees_the_same_code_after_the_fix(path, parts):
    rng = random.Random(1)
    for _ in range(150):
        line_end = rng.choice(("\n", "\r\n"))
        text = program(rng, *parts).replace("¤", "#" if parts is PYTHON else "//").replace("\n", line_end)
        text = rng.choice(("", "", "\ufeff")) + text
        for number, written in enumerate(scan(path, text).facts.imports):
            if (after := fixed(path, text, number)) is None:
                # Only Python has no comment that can stand in the middle of a line.
                rest = text_of(text).split("\n")[written.line][written.column :]
                assert parts is PYTHON and rest.endswith(("\\", "'''"))
                continue
            assert meaning(path, after) == meaning(path, text), after
            facts = scan(path, after).facts
            [ignore], site = ignores_in(facts.comments, False), facts.imports[number]
            assert site.line <= ignore.line <= site.end_line
            assert set(re.findall("\r?\n", after)) == {line_end}
            assert not re.search(r"disable-next\s+(#|//) archline", after)
