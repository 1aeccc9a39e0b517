import pytest

from archline.graph.imports import Role
from tests.support import open_workspace, write

LIBRARY = {
    "lib/Shop.java": """package lib;
        public class Shop extends Base {
            public Shop() {}
            public Shop(Till till) {}
            public Till till() { return null; }
            public Till[] tills;
            public static Shop open() { return null; }
            public void put(Till till) {}
            public void put(Tag tag) {}
            public void sell(Till till) {}
            public void sell(String... names) {}
            public static class Shelf { public static class Row {} }
        }""",
    "lib/Base.java": """package lib;
        public class Base implements Limits {
            protected Till spare;
            protected int lib;
            public static final int READ = 1 + Integer.getInteger("n"), FIXED = (int) 'a' + MOST;
            public static final String CALL = "f(null)";
            public interface Node {}
            private static class Secret {}
        }""",
    "lib/Limits.java": "package lib; public interface Limits { int MOST = 3; }",
    "lib/Till.java": "package lib; public class Till { public int total; public void ring() {} }",
    "lib/Tag.java": "package lib; public @interface Tag { int Till() default 0; }",
    "lib/Colour.java": "package lib; public enum Colour { RED, Own }",
    "lib/Hidden.java": "package lib; class Hidden {}",
    "lib/Pair.java": "package lib; public record Pair(Till left, int right) {}",
    "more/Hidden.java": "package more; public class Hidden {}",
    "more/Own.java": "package more; public class Own {}",
    "more/Door.java": "package more; public class Door { public static void open(int n) {} }",
    "more/Lid.java": "package more; public class Lid { public static void open(String s) {} }",
    "app/Own.java": "package app; class Own { static int n; }",
    "app/Node.java": "package app; class Node {}",
    "app/Secret.java": "package app; class Secret {}",
    "app/List.java": "package app; class List {}",
}

# The text of app/Main.java after its package, and the files that it uses.
USES = {
    "unused imports": ("import lib.Shop; import lib.*; import static lib.Limits.MOST; class Main {}", ""),
    "comments and strings": (
        'import lib.Shop; /** {@link Shop} */ class Main { String s = "Own", t = """\n Own"""; } // Own',
        "",
    ),
    "annotation": ("import lib.*; @Tag(Till = 1) class Main {}", "lib/Tag"),
    "qualified annotation": ("class Main { @lib.Tag int n; }", "lib/Tag"),
    "nested import": ("import lib.Shop.Shelf.Row; class Main { Row row; }", "lib/Shop"),
    "nested wildcard": ("import lib.Shop.*; class Main { Shelf shelf; }", "lib/Shop"),
    "static import of a type": ("import static lib.Shop.Shelf; class Main { Shelf shelf; }", "lib/Shop"),
    "type argument and bound": (
        "class Main<T extends Own> { java.util.Set<? super Node> s; }",
        "app/Node app/Own",
    ),
    "cast, test and literal": (
        "class Main { Object f(Object o) { return o instanceof Own ? (Node) o : Secret.class; } }",
        "app/Node app/Own app/Secret",
    ),
    "method reference": ("class Main { Runnable r = lib.Shop::open, s = Own::new; }", "app/Own lib/Shop"),
    "single import over package": ("import more.Own; class Main { Own own; }", "more/Own"),
    "library import over package": ("import java.util.List; class Main { List<String> list; }", ""),
    "package over wildcard": ("import more.*; class Main { Own own; }", "app/Own"),
    "wildcard sees only public": ("import lib.*; import more.*; class Main { Hidden h; }", "more/Hidden"),
    "class type parameter": ("class Main<Own> { Own own; class In { Own again; } }", ""),
    "method type parameter": ("class Main { <Own> Own f(Own own) { return own; } }", ""),
    "type parameter ends": ("class Main { <Own> void f() {} Own own; }", "app/Own"),
    "member type, used first": ("class Main { Own own; class Own {} }", ""),
    "local class": ("class Main { void f() { class Own {} Own own = new Own(); } }", ""),
    "before a local class": ("class Main { void f() { Own own; class Own {} } }", "app/Own"),
    "after a local class": ("class Main { void f() { { class Own {} } Own own; } }", "app/Own"),
    "inherited member type": ("class Main extends lib.Shop { Node node; }", "lib/Base lib/Shop"),
    "private type is not inherited": ("class Main extends lib.Base { Secret s; }", "app/Secret lib/Base"),
    "members are not in the heading": ("class Main extends Own { class Own {} }", "app/Own"),
    "anonymous class inherits": ("class Main { Object o = new lib.Base() { Node node; }; }", "lib/Base"),
    "local hides a type": ("class Main { int n; int f(Main Own) { return Own.n; } }", ""),
    "field hides a type": ("class Main { int f() { return Own.n; } int n; Main Own; }", ""),
    "local hides a package": (
        "class Main { Main Limits; int MOST; int f(Main lib) { return lib.Limits.MOST; } }",
        "",
    ),
    "variable does not hide in a type": ("class Main { void f(int lib) { lib.Till t; } }", "lib/Till"),
    "lambda parameter": (
        "class Main { int n; java.util.function.ToIntFunction<Main> f = Own -> Own.n; }",
        "",
    ),
    "variable's scope ends": (
        "class Main { int f() { for (Main Own : new Main[0]) {} return Own.n; } }",
        "app/Own",
    ),
    "labels and method names": ("class Main { void Own() { Node: for (;;) { Own(); break Node; } } }", ""),
    "case label": (
        "class Main { void f(lib.Colour c) { switch (c) { case Own: } } }",
        "lib/Colour",
    ),
    "own member over static import": (
        "import static lib.Shop.*; class Main { void open() { open(); } }",
        "",
    ),
    "static import of enum constant": (
        "import static lib.Colour.*; class Main { Object o = RED; }",
        "lib/Colour",
    ),
    "inherited constant": ("class Main { int n = lib.Shop.MOST; }", "lib/Limits lib/Shop"),
    "constant expression": ("class Main { int n = lib.Shop.FIXED; }", "lib/Base lib/Shop"),
    "constant text": ("class Main { String s = lib.Shop.CALL; }", "lib/Base lib/Shop"),
    "computed field is no constant": ("class Main { int n = lib.Shop.READ; }", "lib/Shop"),
    "overloads from two static imports": (
        'import static more.Door.open; import static more.Lid.open; class Main { { open(1); open("a"); } }',
        "more/Door more/Lid",
    ),
    "static overloads of another arity": (
        "import static more.Door.*; import static lib.Shop.*; class Main { { open(1); } }",
        "more/Door",
    ),
    "result of a call": ("class Main { { lib.Shop.open().till().ring(); } }", "lib/Shop lib/Till"),
    "var and arrays": ("class Main { { var s = new lib.Shop(); s.tills[0].ring(); } }", "lib/Shop lib/Till"),
    "inherited field": ("class Main extends lib.Base { { spare.ring(); } }", "lib/Base lib/Till"),
    "constructor's parameter": ("class Main { Object o = new lib.Shop(null); }", "lib/Shop lib/Till"),
    "overloads are not guessed": (
        'class Main { void f(lib.Shop s, lib.Tag t) { s.put(t); s.sell("x"); } }',
        "lib/Shop lib/Tag",
    ),
    "cast or brackets": (
        "class Main { int f(int Own) { return ((lib.Pair) o).left().total + (Own) - 1; } }",
        "lib/Pair lib/Till",
    ),
    "types as operands": (
        "class Main { Object[] all = {lib.Tag[].class, Set<lib.Till>::size, lib.Base[]::new}; }",
        "lib/Base lib/Tag lib/Till",
    ),
    "guard that ends in a name": (
        "class Main { int n = switch (o) { case lib.Pair p when p -> p.left().total; default -> 0; }; }",
        "lib/Pair lib/Till",
    ),
    "bound that names a later parameter": ("class Main<A extends Set<Own>, Own> {}", ""),
    "annotated dimensions": (
        "class Main { void f(int @lib.Tag [] @lib.Till ... Own) {} }",
        "lib/Tag lib/Till",
    ),
    "record accessor": ("class Main { int f(lib.Pair p) { return p.left().total; } }", "lib/Pair lib/Till"),
}


def targets(root, path="app/Main.java"):
    found = open_workspace(root).codebase.edges[path]
    return " ".join(sorted(target.removesuffix(".java") for target in found))


@pytest.mark.parametrize(("text", "expected"), USES.values(), ids=USES)
def test_an_edge_is_a_type_that_is_used(tmp_path, text, expected):
    assert targets(write(tmp_path, LIBRARY | {"app/Main.java": f"package app; {text}"})) == expected


def links(root, text):
    write(root, LIBRARY | {"app/Main.java": text})
    return open_workspace(root).codebase.links["app/Main.java"]


def test_a_link_sits_on_its_import_or_else_on_the_first_use(tmp_path):
    text = 'package app;\n/* é */ import lib.Till;\nclass Main {\n String s = "😀"; Own a, b;\n Till t = new Till(); Own c;\n}'  # noqa: E501
    found = [(k.module, k.uses, k.site.line, k.site.column, k.site.end_column) for k in links(tmp_path, text)]
    assert found == [("lib.Till", 2, 1, 8, 24), ("app.Own", 2, 3, 17, 20)]


def test_libraries_keep_their_names_and_only_our_packages_can_be_unresolved(tmp_path):
    text = """package app; import java.sql.*; import static org.junit.Assert.fail; import lib.Gone;
        class Main { java.net.URI uri; int n = java.io.File.separatorChar; }"""
    assert [(link.module, link.target, link.unresolved) for link in links(tmp_path, text)] == [
        ("java.sql", None, False),
        ("org.junit.Assert", None, False),
        ("lib.Gone", None, True),
        ("java.net.URI", None, False),
        ("java.io.File", None, False),
    ]


def test_inheritance_in_a_circle_ends(tmp_path):
    files = {
        "A.java": "class A extends B.X { Y y; int n = m.k; }",
        "B.java": "class B extends A implements A.Z { class X extends B {} }",
    }
    assert targets(write(tmp_path, files), "A.java") == "B"


def test_a_module_declaration_uses_its_services(tmp_path):
    text = "import lib.Till; module lib.Shop { requires lib.Tag; exports lib; provides Till with more.Own; }"
    assert (
        targets(write(tmp_path, LIBRARY | {"module-info.java": text}), "module-info.java")
        == "lib/Till more/Own"
    )


def pom(artifact, *needs):
    listed = "".join(f"<dependency><artifactId>{each}</artifactId></dependency>" for each in needs)
    return (
        '<?xml version="1.0" encoding="ISO-8859-1"?><project xmlns="http://maven.apache.org/POM/4.0.0">'
        f"<artifactId>{artifact}</artifactId><name>&oslash;</name><dependencies>{listed}</dependencies></project>"
    )


MAIN = "web/src/main/java/web/Page.java"
TWINS = {
    MAIN: "package web; import util.Text; class Page { Text text; }",
    "old-core/src/main/java/util/Text.java": "package util; public class Text {}",
    "new-core/src/main/java/util/Text.java": "package util; public class Text {}",
}


@pytest.mark.parametrize(
    "manifests",
    [
        {
            "web/pom.xml": pom("web", "core2"),
            "new-core/pom.xml": pom("core2"),
            "old-core/pom.xml": pom("core"),
        },
        {
            "web/pom.xml": pom("web", "api"),
            "api/pom.xml": pom("api", "web", "c"),
            "new-core/pom.xml": pom("c"),
        },
        {"web/build.gradle": "dependencies {\n // api project(':old-core')\n api project(':new-core') }"},
        {"web/build.gradle.kts": 'dependencies { api(project(path = ":new-core")) }'},
        {"web/build.gradle.kts": "dependencies { implementation(projects.newCore) }"},
    ],
)
def test_the_build_chooses_between_namesakes(tmp_path, manifests):
    assert targets(write(tmp_path, TWINS | manifests), MAIN) == "new-core/src/main/java/util/Text"


def test_a_module_prefers_its_own_class(tmp_path):
    write(tmp_path, TWINS | {"web/src/main/java/util/Text.java": "package util; public class Text {}"})
    assert targets(tmp_path, MAIN) == "web/src/main/java/util/Text"


def test_a_class_for_a_later_release_gives_way(tmp_path):
    text = "package util; public class Text {}"
    files = {f"core/src/main/{root}/util/Text.java": text for root in ("java", "java11")}
    assert targets(write(tmp_path, files | {MAIN: TWINS[MAIN]}), MAIN) == "core/src/main/java/util/Text"


def test_namesakes_that_nothing_tells_apart_are_unresolved(tmp_path):
    [link] = open_workspace(write(tmp_path, TWINS)).codebase.links[MAIN]
    assert (link.target, link.unresolved) == (None, True)


def test_a_broken_pom_is_reported_and_the_rest_resolves(tmp_path):
    files = TWINS | {"web/pom.xml": "<project>\n<oops</project>", "old-core/src/main/java/util/Text.java": ""}
    workspace = open_workspace(write(tmp_path, files))
    assert [(each.path, each.line) for each in workspace.complaints()] == [("web/pom.xml", 2)]
    assert list(workspace.codebase.edges[MAIN]) == ["new-core/src/main/java/util/Text.java"]


def test_a_pom_among_test_data_is_no_module(tmp_path):
    poms = {
        "web/pom.xml": pom("web", "core"),
        "new-core/pom.xml": pom("core"),
        "web/src/test/bad/pom.xml": "<",
    }
    assert not open_workspace(write(tmp_path, TWINS | poms)).complaints()


def test_tests_see_the_product_and_the_product_does_not_see_tests(tmp_path):
    files = {
        "src/main/java/a/Clock.java": "package a; import b.*; class Clock { Fake fake; }",
        "src/main/java/b/Fake.java": "package b; public class Fake {}",
        "src/test/java/a/Fake.java": "package a; import org.junit.*; class Fake extends Clock {}",
    }
    write(tmp_path, files)
    assert targets(tmp_path, "src/main/java/a/Clock.java") == "src/main/java/b/Fake"
    assert targets(tmp_path, "src/test/java/a/Fake.java") == "src/main/java/a/Clock"


def test_an_unrelated_module_does_not_capture_a_library_name(tmp_path):
    files = {
        "one/src/main/java/a/Job.java": "package a; import java.util.*; class Job { List<Process> all; }",
        "two/src/main/java/a/List.java": "package a; class List {} class Process {}",
    }
    assert targets(write(tmp_path, files), "one/src/main/java/a/Job.java") == ""


def test_roles_and_module_names(tmp_path):
    files = {
        "src/main/java/org/test/vendor/TestRunner.java": "package org.test.vendor; class TestRunner {}",
        "src/test/java/org/Helper.java": "package org; class Helper {}",
        "plain/CartTest.java": "class CartTest {}",
        "plain/Latest.java": "class Latest {}",
        "gen/Msg.java": "// Generated by protoc.  DO NOT EDIT!\npackage p; class Msg {}",
        "gen/Mapper.java": 'package p;\n@Generated("x")\nclass Mapper {}',
    }
    codebase = open_workspace(write(tmp_path, files)).codebase
    assert {codebase.modules[path]: codebase.roles[path] for path in files} == {
        "org.test.vendor.TestRunner": Role.SOURCE,
        "org.Helper": Role.TEST,
        "CartTest": Role.TEST,
        "Latest": Role.SOURCE,
        "p.Msg": Role.GENERATED,
        "p.Mapper": Role.GENERATED,
    }


BROKEN_LINES = [
    "shop.",
    "call(",
    "if (ready) {",
    "run(x -> { add(new int[] {1",
    "}",
    'String s = "open',
    "Map<",
    "int n = ",
    "for (int i = 0;",
    ")",
]


@pytest.mark.parametrize("line", BROKEN_LINES)
def test_a_broken_statement_loses_nothing_else(tmp_path, line):
    main = f"""package app;
import lib.Till;
class Main {{
    void first() {{
        Own own = null;
        {line}
        return;
    }}
    Till till() {{
        String s = "text";
        return null;
    }}
    static class Part {{}}
}}"""
    user = "package app; class User { void f(Main main) { main.till().ring(); } }"
    write(tmp_path, LIBRARY | {"app/Main.java": main, "app/User.java": user})
    assert targets(tmp_path) == "app/Own lib/Till"
    assert targets(tmp_path, "app/User.java") == "app/Main lib/Till"


@pytest.mark.parametrize(
    "line", ["import", "import lib.", "import static", "import more.Own", "import module java.base;"]
)
@pytest.mark.parametrize("place", [1, 2])
def test_a_half_typed_import_loses_nothing_else(tmp_path, line, place):
    lines = ["package app;", "import lib.Till;", "public class Main { Till till; }"]
    lines.insert(place, line)
    user = "package other; class User { app.Main main; }"
    write(tmp_path, LIBRARY | {"app/Main.java": "\n".join(lines), "other/User.java": user})
    assert targets(tmp_path) == "lib/Till"
    assert targets(tmp_path, "other/User.java") == "app/Main"


def test_a_tests_resources_never_stand_in_for_a_library(tmp_path):
    user, sample = "package app; import org.lib.Dom; class A { Dom dom; }", "its/src/test/resources/sample"
    files = {
        "app/src/main/java/app/A.java": user,
        f"{sample}/src/main/java/app/A.java": user,
        f"{sample}/src/main/java/org/lib/Dom.java": "package org.lib; public class Dom {}",
    }
    links = open_workspace(write(tmp_path, files)).codebase.links
    [outer], [inner] = links["app/src/main/java/app/A.java"], links[f"{sample}/src/main/java/app/A.java"]
    assert (outer.target, outer.unresolved) == (None, False)
    assert inner.target == f"{sample}/src/main/java/org/lib/Dom.java"


@pytest.mark.parametrize(
    "root", ["app/src/test/testData", "testdata", "test/resources", "other/src/test/java"]
)
def test_nor_does_any_other_fake_among_tests(tmp_path, root):
    user = "app/src/main/java/com/shop/A.java"
    files = {
        user: "package com.shop; import org.lib.Dom; import org.lib.Sax; class A { Dom dom; }",
        f"{root}/org/lib/Dom.java": "package org.lib; public class Dom {}",
    }
    links = open_workspace(write(tmp_path, files)).codebase.links[user]
    assert [(link.target, link.unresolved) for link in links] == [(None, False), (None, False)]


def test_a_package_may_be_named_like_a_folder_of_resources(tmp_path):
    files = {
        "test/shop/A.java": "package shop; class A { shop.testdata.Rows rows; }",
        "test/shop/testdata/Rows.java": "package shop.testdata; public class Rows {}",
    }
    assert targets(write(tmp_path, files), "test/shop/A.java") == "test/shop/testdata/Rows"
