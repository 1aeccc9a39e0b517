import asyncio
import email
from pathlib import Path
from textwrap import dedent, indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.graph.imports import Comment
from archline.languages.protocol import COMPUTED
from archline.languages.python.reader import scan
from tests.languages.python.oracle import imports_by_ast


def found(text, path="a.py"):
    return [(site.module, site.kind.label) for site in scan(path, dedent(text)).imports]


SIMPLE = st.sampled_from(
    [
        *("import a", "import a.b as c, d", "import  a . b", "import \\\n  é", "from . import a"),
        *(
            "from.import a",
            "from .. a import b as c",
            "from a import *",
            "from a import(b)",
            "from .a import*",
        ),
        "from a import (  # it's (here)\n b,\n\nc as d,\n)",
        *("from a import (\n    b,\n\n    c as d,\n)", "from a import (b,\n c)", "from a import (\nb)"),
        "from importlib \\\n import important, \\\nlazy",
        *("lazy = imports", "x = 'import a'", 'x = "\\"; import a"', "x = {'😀': y}", "x = y[1:]", "pass"),
        *('"""\nimport a\n"""', "r'''\\'''\nif x:\n import a'''", "x = 'a\\\nimport b'", "x = '#'", 'x = ""'),
        *("f'{x!r:>{w}} {{'", "f\"{x['a']}\"", 'f"""{x:\'^9}\nimport a"""', "rb'{'", "f'\\N{BULLET}{x}'"),
        *(
            "x = (a\n        if b\n        else c)".replace("        ", " " * 40),
            "raise A from b",
            "x: int = 1",
        ),
    ]
)
LINE = st.builds(
    lambda parts, note: "; ".join(parts) + note,
    st.lists(SIMPLE, min_size=1, max_size=3),
    st.sampled_from(["", "", ";", "  # import z", " # it's '''", "\n", "\n#if x:"]),
)
CONDITIONS = st.sampled_from(
    [
        *(
            "x",
            "TYPE_CHECKING",
            "t.TYPE_CHECKING",
            "not TYPE_CHECKING",
            "(\nTYPE_CHECKING  # a: b\n)",
            "MYPY",
        ),
        *(
            "TYPE_CHECKING and x",
            "x or TYPE_CHECKING",
            "x or not TYPE_CHECKING",
            "False",
            "NOT_TYPE_CHECKING",
        ),
    ]
)
HEADERS = st.one_of(
    st.sampled_from([["def f()"], ["async def f(\n a: int,\n) -> int"], ["class C"], ["with a as b"]]),
    st.sampled_from([["try", "except A", "else", "finally"], ["for a in b", "else"], ["while x"]]),
    st.builds(
        lambda a, b, n: [f"if {a}", f"elif {b}", "else"][:n], CONDITIONS, CONDITIONS, st.integers(1, 3)
    ),
    st.builds(lambda a: [f"if {a}", "else"], CONDITIONS),
)


@st.composite
def suites(draw, margin="", depth=0):
    text = ""
    for _ in range(draw(st.integers(1, 3))):
        if depth == 3 or draw(st.booleans()):
            text += f"{margin}{draw(LINE)}\n"
            continue
        for header in draw(HEADERS):
            inner = margin + draw(st.sampled_from([" ", "    "]))
            body = (
                f" {draw(LINE)}\n" if draw(st.integers(0, 3)) == 0 else "\n" + draw(suites(inner, depth + 1))
            )
            text += f"{margin}{header}:{body}"
    return text


@given(suites())
@settings(max_examples=300)
def test_agrees_with_ast_on_generated_code(text):
    assert list(scan("a.py", text).imports) == imports_by_ast(text)


@pytest.mark.parametrize("package", [asyncio, email])
def test_agrees_with_ast_on_the_standard_library(package):
    for file in Path(package.__file__).parent.rglob("*.py"):
        text = file.read_text("utf-8")
        assert list(scan("a.py", text).imports) == imports_by_ast(text), file


PIECES = ["import", "from", "lazy", "if", "f", "a", ".", " ", "\n", "\t", "\\", "#", ";", ":", ",", "*", "as"]
PIECES += ["(", ")", "{", "}", "'", '"', '"""', "'''", "import_module(", "TYPE_CHECKING", "archline:", "\f"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
@settings(max_examples=500)
def test_any_text_keeps_the_imports_before_it(noise):
    facts = scan("a.py", "import first\n" + noise)
    assert facts.imports[0].module == "first"
    assert all(site.module and site.end_line <= noise.count("\n") + 1 for site in facts.imports)


@pytest.mark.parametrize(
    "broken",
    [
        *("def broken(:", "from x import (y,", "from x import", "from", "import", "import x.", "x = 'open"),
        *('x = f"{open', 'x = """open', "call(a,", "class", "if", "type X[T = int] = list[T]", "t'{x}'"),
        *(
            'f"{x["key"]}"',
            'f"{"#"}" + """\nimport no\n"""',
            'f"{\n\'"\'\n}"',
            'f"""{"""\nimport no\n"""}"""',
        ),
    ],
)
def test_broken_and_newer_syntax_loses_nothing_else(broken):
    text = f"import before\n{broken}\nimport after\ndef f():\n    import inner\n"
    assert found(text) == [("before", "runtime"), ("after", "runtime"), ("inner", "deferred")]


@pytest.mark.parametrize(
    "header", ["from typing import TYPE_CHECKING as TC\nif TC:", "if typing.TYPE_CHECKING is True:"]
)
def test_other_spellings_of_type_checking(header):
    assert found(f"{header}\n    import a\nelse:\n    import b\n")[-2:] == [("a", "type"), ("b", "runtime")]


def test_lazy_imports_are_deferred():
    assert found("lazy import a\nlazy from b import c\nlazy = 1") == [("a", "deferred"), ("b", "deferred")]


def test_what_only_a_script_runs_is_deferred():
    text = "if __name__ == '__main__':\n    import a\nelse:\n    import b\nimport c"
    assert found(text) == [("a", "deferred"), ("b", "runtime"), ("c", "runtime")]


def test_a_stub_is_never_run():
    assert found("import a", "x.pyi") == [("a", "type")]


def test_calls_that_import():
    calls = """
        importlib.import_module("a.b")
        import_module('.c', __package__)
        import_module("..d", package="x.y")
        import_module("e." + name)
        import_module(name)
        my_import_module("f")
        "import_module('g')"
    """
    text = dedent(calls) + "def f():\n" + indent("return __import__('h')", "  ")
    assert found(text) == [
        ("a.b", "runtime"),
        (".c", "runtime"),
        ("x.d", "runtime"),
        *[(COMPUTED, "runtime")] * 2,
        ("h", "deferred"),
    ]


def test_only_real_comments_can_be_directives():
    text = "x = '# archline: no'\nimport a  # archline: ignore[x] why\n  # tach-ignore\n# other"
    assert scan("a.py", text).comments == (
        Comment("# archline: ignore[x] why", 1, 10, False),
        Comment("# tach-ignore", 2, 2, True),
    )


def test_generated_files_say_so_at_the_top():
    assert scan("a.py", "# Generated by the protocol buffer compiler.  DO NOT EDIT!\n").generated
    assert not scan("a.py", '"""Reports that are generated nightly."""\n').generated


def test_other_forms_of_calls():
    calls = """
        from importlib import import_module as load
        load("a")
        reload("b")
        later = {"c": lambda: load(".c", __spec__.parent)}
        __import__("d", globals(), locals(), [], 1)
    """
    assert found(calls) == [
        ("importlib", "runtime"),
        ("a", "runtime"),
        (".c", "deferred"),
        (COMPUTED, "runtime"),
    ]


def test_a_comment_among_the_names_may_speak_of_imports():
    assert found("from a import (\n    b,  # import this (first)\n    c,\n)\n") == [("a", "runtime")]


@pytest.mark.parametrize("piece", ['f"{', 'f"{"', 'f"""{', 'f"{f"{', 'f"""{"""\n', 'f"{\n'])
def test_thousands_of_broken_templates_are_got_through(piece):
    assert found(f"import a\n{piece * 5000}\nimport b")[0] == ("a", "runtime")


@pytest.mark.parametrize(
    "text",
    [
        "def f():\n  x = [a\nfor a in b]\n  import a",
        "def f():\n  x = (1\nif a\nelse 2)\n  import a",
        "def f():\n  pass\nif g(1,\n  2):\n  import a",
        "if version[:2] > (3, 9) and name != 'a:b' and TYPE_CHECKING:\n  import a",
    ],
)
def test_brackets_and_colons_do_not_confuse_the_blocks(text):
    assert list(scan("a.py", text).imports) == imports_by_ast(text)


def test_a_call_belongs_to_the_line_on_which_its_statement_starts():
    assert found("def f():\n  pass\nregister(\n  import_module('a'))") == [("a", "runtime")]
