import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.graph.imports import Comment
from archline.languages.java.reader import scan
from archline.languages.name_lookup.summary import STATIC
from archline.languages.protocol import Unreadable
from tests.languages.histories import assert_updates_equal_cold_runs, histories
from tests.support import open_workspace, write

WORDS = """package import static class interface enum record extends implements new this super var final
    instanceof switch case for try catch module uses a b A B é . , ; : :: -> * @ = < > ( ) [ ] { } " ' /* */
    // ... 1 \\"""
PIECES = WORDS.split()
SOUP = st.lists(st.sampled_from([*PIECES, "\n", "class A {", "void f() {", "new A() {"]), max_size=40).map(
    " ".join
)


@settings(max_examples=300)
@given(SOUP)
def test_any_text_is_read_and_its_links_lie_in_it(tmp_path_factory, text):
    root = write(tmp_path_factory.getbasetemp() / "soup", {"A.java": text, "B.java": "class B { A a; }"})
    lines = text.split("\n")
    for link in open_workspace(root).codebase.links["A.java"]:
        assert link.site.column <= len(lines[link.site.line])
        assert link.site.end_column <= len(lines[link.site.end_line])


MEMBERS = st.sampled_from(
    [
        "A a = new A() { B b; };",
        "void f() { class L {} new L() {}; }",
        "<T> T g(T t) { return B.h(t); }",
        "T t;",
        "class In<T> { T t; }",
        "void broken( {",
        "\n// é\n",
    ]
)


@given(
    st.lists(st.tuples(st.sampled_from(["", "<T>"]), st.lists(MEMBERS, max_size=5)), min_size=2, max_size=4)
)
def test_a_scan_does_not_depend_on_earlier_scans(versions):
    for parameters, members in versions:
        text = f"class A{parameters} {{ {' '.join(members)} }}"
        assert scan("A.java", text) == scan(f"never seen {hash(text)}/A.java", text)


def test_moving_text_or_editing_a_body_keeps_the_summary():
    before = scan("A.java", "class A { B b; void f() { b.g(); } }")
    after = scan("A.java", "\n\nclass A { B b;\n void f() { C.h(b); } }")
    assert before.summary == after.summary
    assert before.imports != after.imports


def test_a_name_may_have_combining_marks(tmp_path):
    write(tmp_path, {"a/A.java": "package a; import b.दुकान; class A { Object o = दुकान.of().size; }"})
    write(tmp_path, {"b/B.java": "package b; public class दुकान { public static C of() {} }"})
    write(tmp_path, {"b/C.java": "package b; public class C { public int size; }"})
    assert sorted(open_workspace(tmp_path).codebase.edges["a/A.java"]) == ["b/B.java", "b/C.java"]


@pytest.mark.parametrize(
    "case",
    [
        "case B b when c ? d : used -> f();",
        "case B b when switch (c) { case 1 -> d; } && used -> f();",
        "case 1: g = x -> x.h(used);",
    ],
)
def test_the_arrow_of_a_case_is_told_from_that_of_a_lambda(case):
    uses = {use.module for use in scan("A.java", f"class A {{{{ switch (a) {{ {case} }} }}}}").imports}
    assert "used" in uses
    assert "x" not in uses


def test_directives_are_kept_from_comments_only():
    text = 'import a.B; // archline: ignore[upward-import]\nclass A { String s = "// archline: no"; }'
    assert scan("A.java", text).comments == (Comment("// archline: ignore[upward-import]", 0, 12, False),)


@pytest.mark.parametrize(
    "code", ["int n = B.n" + " + 1" * 5000, "Object o = B.of()" + ".and()" * 5000, "B" + ".b" * 5000 + " b"]
)
def test_long_expressions_are_read(tmp_path, code):
    write(tmp_path, {"A.java": f"class A {{ {code}; }}", "B.java": "class B {}"})
    assert list(open_workspace(tmp_path).codebase.edges["A.java"]) == ["B.java"]


@pytest.mark.parametrize(
    "text",
    [
        "class A { int n = " + "(" * 900 + "1" + ")" * 900 + "; }",
        "class A {" * 900 + "}" * 900,
        "class A { Object o = " + "new A() { Object o = " * 300 + "1" + "; }" * 300 + "; }",
    ],
    ids=["parentheses", "classes", "anonymous classes"],
)
def test_absurd_nesting_is_refused(text):
    with pytest.raises(Unreadable, match="nested over"):
        scan("A.java", text)


NAMES = st.sampled_from(["A", "B", "C", "p.A", "q.B", "A.In", "In"])
JAVA = st.builds(
    "package {}; {} {} class {} extends {} {{ {} }}".format,
    st.sampled_from("pq"),
    st.sampled_from(["", "import p.*;", "import q.B;", "import static p.A.*;", "import p.A.In;"]),
    st.sampled_from(["", "public"]),
    st.sampled_from("ABC"),
    NAMES,
    st.lists(
        st.builds(
            str.format,
            st.sampled_from(
                [
                    "public static {} f;",
                    "public {} m() {{}}",
                    "{{ f.m().m(); }}",
                    "public class In extends {} {{}}",
                ]
            ),
            NAMES,
        ),
        max_size=3,
    ).map(" ".join),
)
BUILDS = st.sampled_from(["", "project(':one')", "project(':two')", "project(':three')"])
PATHS = [
    *(
        f"{top}/java/{file}.java"
        for top in ("one/src/main", "one/src/test", "two/src/main")
        for file in ("p/A", "q/B")
    ),
    *("three/src/main/java/p/C.java", "three/src/main/java/p/A.java", "one/build.gradle", "two/build.gradle"),
]


@settings(max_examples=80)
@given(histories(PATHS, lambda path: JAVA if path.endswith(".java") else BUILDS))
def test_updates_equal_cold_runs(history):
    assert_updates_equal_cold_runs(history)


@pytest.mark.parametrize("indent", ["", " "], ids=["plain", "indented"])
def test_imports_and_what_follows_them_keep_their_places(indent):
    lines = [
        "import a.B;",
        "",
        "import static c.D.*;",
        "import e.F; class A extends G {} // archline: ignore",
    ]
    facts = scan("A.java", "package p;\n" + "".join(f"{indent}{line}\n" for line in lines))
    places = [(site.module, site.line, site.column - len(indent)) for site in facts.imports]
    assert places == [("a.B", 1, 0), ("c.D.*", 3, 0), ("e.F", 4, 0), (":G", 4, 28)]
    assert [site.end_column - site.column for site in facts.imports] == [11, 20, 11, 1]
    assert facts.summary[0][1] == (("a.B", "B", 0), ("c.D", "*", STATIC), ("e.F", "F", 0))
    assert [(each.line, each.column - len(indent), each.alone) for each in facts.comments] == [(4, 33, False)]
