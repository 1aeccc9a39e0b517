import pytest

from archline.graph.imports import Kind
from archline.languages.load_events import Read
from archline.languages.syntax import Source
from archline.languages.typescript.folding import folded_around
from archline.languages.typescript.grammars import grammar_of
from archline.languages.typescript.load_events import module_actions
from archline.languages.typescript.name_uses import is_plainly_used
from archline.languages.typescript.scanner import scan
from archline.languages.typescript.summary import as_summary


def source_of(text):
    return Source(grammar_of(".tsx"), "a.tsx", text)


def test_only_the_blocks_around_an_offset_are_parsed():
    text = "function f() {\n  if (a) {\n    1;\n  }\n  wanted;\n}\nconst b = [\n  2,\n];\n"
    folded = folded_around(source_of(text), [text.index("wanted")], range(0))
    assert folded.token_at(text.index("wanted")).type == "identifier"
    assert "number" not in str(folded.root)


@pytest.mark.parametrize(
    ("text", "imports"),
    [
        ("function f() {\n  return `\n}\nimport 'no'\nfunction g() {\n  `\n}\n", []),
        ("function f() {\n  /*\n}\nimport 'no'\nfunction g() {\n  */\n}\n", []),
        ("{ /* {\n  */\n}\nimport 'a'\n/* */\n", [("a", Kind.RUNTIME)]),
        ("function f() {\n  if (x) {\n}\nrequire('a')\n}\n", [("a", Kind.DEFERRED)]),
        ("import 'a' // import 'no'\n/*\nimport 'no'\n*/\nimport 'b'\n", [(e, Kind.RUNTIME) for e in "ab"]),
        ("if (a) { // {\n  b;\n} else if (require('a')) { c;\n}\n", [("a", Kind.RUNTIME)]),
        (
            "f(() => { // {\n  a;\n}, require('a'), () => {\n  require('b');\n});\n",
            [("a", Kind.RUNTIME), ("b", Kind.DEFERRED)],
        ),
        ("import 'a'\n/// <reference path='b' />\n", [("a", Kind.RUNTIME), ("./b", Kind.TYPE)]),
    ],
)
def test_a_misleading_layout_changes_no_import(text, imports):
    assert [(each.module, each.kind) for each in scan("a.ts", text).imports] == imports


def test_the_arguments_of_a_glob_are_not_folded_away():
    text = "import.meta.glob([\n  './a/*.ts',\n], {\n  eager: true,\n});\n"
    [folded], [flat] = (scan("a.ts", each).imports for each in (text, text.replace("\n", " ")))
    assert (folded.module, folded.kind, folded.extra) == ("./a/*.ts", Kind.RUNTIME, flat.extra)


def test_the_names_of_a_pattern_are_not_folded_away():
    facts = scan("a.js", "export const {\n  a,\n  b: {\n    c,\n  },\n} = require('x');\n")
    assert (as_summary(facts.summary).declared, facts.imports[0].names) == (("a", "c"), ("a", "b"))


@pytest.mark.parametrize(
    "pattern", ["{\n  a,\n  b,\n}\n", "{ a, c: {\n  b,\n},\n}", "[{\n  a,\n}, {\n  b,\n}]"]
)
def test_a_pattern_declares_its_names_in_any_layout(pattern):
    assert as_summary(scan("a.js", f"export const {pattern} = f();\n").summary).declared == ("a", "b")


@pytest.mark.parametrize(
    ("code", "is_erased"),
    [
        ("// x = new A()", True),
        ("/*\n  x = new A()\n*/", True),
        ("f('use new A()')", True),
        ("f(`\n  x = new A()\n`)", True),
        ("// A stray `\nf(`\n  x = new A()\n`)", True),
        ("f(`${b ? `\n  x = new A()\n` : ''}`)", True),
        ("f(`\n  \\`\n  x = new A()\n  \\`\n`)", True),
        ("f(`\n`);\nf(new A())", False),
        ("interface I {\n  A(b: B): void;\n}", True),
        ("f(<p>\n  in this case A is\n</p>)", True),
        ("f('a', new A())", False),
        ("let b: A;\nfunction f() {\n  g(A);\n}", False),
    ],
)
def test_what_only_looks_like_a_use_does_not_keep_an_import(code, is_erased):
    facts = scan("a.tsx", f"import {{ A }} from 'x';\nlet a: A;\n{code}\n")
    assert bool(as_summary(facts.summary).erased) == is_erased


@pytest.mark.parametrize(
    ("text", "is_read"),
    [
        ("const f = () => {\n  a;\n};\n", False),
        ("const f = (() => {\n  a;\n})();\n", True),
        ("new (class {\n  constructor() {\n    a;\n  }\n})();\n", True),
        ("if (\n  b\n) {\n  await c;\n}\na;\n", False),
    ],
)
def test_code_that_runs_as_a_file_loads_is_not_folded_away(text, is_read):
    reads = [each.name.parts for each in module_actions(source_of(text)) if isinstance(each, Read)]
    assert ((".a",) in reads) == is_read


@pytest.mark.parametrize(
    "text", [b"f(`\n${a ? `${g({ b })}` : ''}\n`);", b"/**\n * ```\n */", b"// `", b"f('a/*.ts', \"`\");"]
)
def test_a_plain_use_after_a_template_or_a_comment_needs_no_tree(text):
    assert is_plainly_used(text + b"\nf(new A());\n", ["A"], range(0))


def test_an_edit_to_a_large_file_reads_as_it_does_afresh(monkeypatch):
    head = f"import {{ A }} from 'a';\nimport {{ B }} from 'b';\n/*{(' ' * 79 + chr(10)) * 2600}*/\n"
    bodies = ("let a: A;", "let a = A.", "let a: A = B; require('c');")
    texts = [f"{head}function f() {{\n  {body}\n}}\n" for body in bodies]
    edited = [scan("edited.ts", text) for text in texts]
    assert edited == [scan(f"fresh{number}.ts", text) for number, text in enumerate(texts)]
    assert [(each.module, each.is_idle) for each in edited[2].imports] == [
        ("a", True),
        ("b", False),
        ("c", False),
    ]
    monkeypatch.delattr(Source, "without")  # Sound code of this size is not folded anew.
    assert scan("edited.ts", texts[0]) == edited[0]
    assert [each.specifier for each in list(module_actions(source_of(texts[0])))[:2]] == ["a", "b"]
