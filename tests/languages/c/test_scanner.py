import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.graph.imports import Comment
from archline.languages.c import scanner
from archline.languages.c.summary import Form


def scan(text):
    return scanner.scan("a.cpp", text)


def includes(text):
    return [found for found in scan(text).imports if isinstance(found.extra, Form)]


INCLUDES = {
    "spacing": ('  #  include<a.h>\n#/**/include /* x */ "b.h"\n#include \\\n "c.h"', '<a.h> "b.h" "c.h"'),
    "after a comment": ('/* one\n two */ #include "a.h"', '"a.h"'),
    "in comments": ('/*\n#include "a.h"\n*/\n// #include "b.h" \\\n#include "c.h"', ""),
    "after code": ('int n; #include "a.h"\n#define S(include) #include "b.h"', ""),
    "comment marks in literals": ('char *s = "/*", c = \'"\';\n#include "a.h"\n/* */', '"a.h"'),
    "raw string": ('auto s = u8R"x(\n#include "a.h"\n)"\n)x";\n#include "b.h"', '"b.h"'),
    "not a raw string": ('f(ERR"(");\n#include "a.h"', '"a.h"'),
    "digit separator": ("int n = 1'000; /*\n#include <a.h>\n*/", ""),
    "apostrophe in prose": ("#error can't\n#include <a.h>", "<a.h>"),
    "slashes in a name": ("#include <a/*.h>\n#include <b.h>", "<a/*.h> <b.h>"),
    "in an initialiser": ('int all[] = {\n#include "a.h"\n};', '"a.h"'),
    "every platform": ("#ifdef _WIN32\n#include <a.h>\n#else\n#include <b.h>\n#endif", "<a.h> <b.h>"),
    "if 0": ("#if 0 // old\n#if X\n#else\n#include <a.h>\n#endif\n#else\n#include <b.h>\n#endif", "<b.h>"),
    "if 1": ("#if 1\n#include <a.h>\n#else\n#include <b.h>\n#endif\n#include <c.h>", "<a.h> <c.h>"),
    "not quite 0": ("#if 0 || X\n#include <a.h>\n#endif", "<a.h>"),
    "macros": ('#define A "a.h"\n#include A\n#include B', '"a.h" B'),
    "half typed": ('#include "a\n#include\n#include <b\n#endif\nvoid f( {\n#include "c.h"', '"c.h"'),
}


@pytest.mark.parametrize(("text", "expected"), INCLUDES.values(), ids=INCLUDES)
def test_includes(text, expected):
    assert " ".join(found.module for found in includes(text)) == expected


def test_positions_count_code_points():
    facts = scan('\n/* 😀 */ #include "é.h" // archline: ignore\n  // archline: ignore\n')
    [found] = facts.imports
    assert (found.line, found.column, found.end_line, found.end_column) == (1, 8, 1, 22)
    assert facts.comments == (
        Comment("// archline: ignore", 1, 23, False),
        Comment("// archline: ignore", 2, 2, True),
    )


def test_a_banner_marks_a_generated_file():
    assert scan("/* A Bison parser, made by GNU Bison 3.8. */\n").generated
    assert not scan('#include "a.h"\n// Do not edit this table without a test.\n').generated


PIECES = [
    "#",
    "include",
    "#include ",
    "#if 0",
    "#else",
    "#endif",
    '"a.h"',
    "<b.h>",
    'R"(',
    "é",
    *"\n\n\\\"'/* )",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, "/*", "*/", "// archline:"]), max_size=30).map("".join))
def test_any_text_is_read_and_ranges_hold_what_was_found(text):
    lines, facts = text.split("\n"), scan(text)
    for found in includes(text):
        assert lines[found.line][found.column] == "#"
        assert lines[found.end_line][: found.end_column].endswith(found.module)
    for comment in facts.comments:
        assert lines[comment.line][comment.column :].startswith(comment.text.split("\n")[0])
