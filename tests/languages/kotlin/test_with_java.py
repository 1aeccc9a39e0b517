import pytest

from tests.support import open_workspace, write

FILES = {
    "lib/Till.java": "package lib; public class Till { public void ring() {} public static int MOST; }",
    "lib/Bean.java": """package lib; public class Bean extends Parent {
        private Object till; public Till getTill() { return null; } }""",
    "lib/Parent.java": "package lib; public class Parent { public boolean isOpen() { return true; } }",
    "lib/Shop.kt": """package lib
        class Shop(var till: Till) {
            @get:JvmName("other") val spare = Till()
            companion object { @JvmStatic fun open() = Till()
                @JvmField val FIRST: Till = Till() }
        }
        object Registry { fun first(): Till = Till() }""",
    "lib/shop-tools.kt": "package lib\nfun Shop.audit() = till\nval count = 1",
    "lib/a.kt": '@file:JvmName("All")\n@file:JvmMultifileClass\npackage lib\nfun a() {}',
    "lib/b.kt": '@file:[JvmName("All") JvmMultifileClass]\npackage lib\nfun b() {}',
}


def targets(root, path, text):
    found = open_workspace(write(root, FILES | {path: text})).codebase.edges[path]
    return " ".join(sorted(target.removeprefix("lib/") for target in found))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("new Shop(null).getTill().ring()", "Shop.kt Till.java"),
        ("new Shop(null).setTill(null)", "Shop.kt Till.java"),
        ("((Shop) null).other().ring()", "Shop.kt Till.java"),
        ("Shop.open().ring()", "Shop.kt Till.java"),
        ("Shop.Companion.open().ring()", "Shop.kt Till.java"),
        ("Shop.FIRST.ring()", "Shop.kt Till.java"),
        ("Registry.INSTANCE.first().ring()", "Shop.kt Till.java"),
        ("Shop_toolsKt.audit(null).ring()", "Shop.kt Till.java shop-tools.kt"),
        ("Shop_toolsKt.getCount()", "shop-tools.kt"),
        ("All.a()", "a.kt"),
        ("All.b()", "b.kt"),
        ("b()", "b.kt"),
    ],
)
def test_java_uses_what_kotlin_is_compiled_to(tmp_path, code, expected):
    text = f"package app; import lib.*; import static lib.All.b; class Main {{ void f() {{ {code}; }} }}"
    assert targets(tmp_path, "app/Main.java", text) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("val t = Bean().till.ring()", "Bean.java Till.java"),
        ("val t = Bean().isOpen", "Bean.java Parent.java"),
        ("import lib.Till.MOST\nval n = MOST", "Till.java"),
    ],
)
def test_kotlin_uses_javas_getters_and_statics(tmp_path, code, expected):
    assert targets(tmp_path, "app/Main.kt", f"package app\nimport lib.*\n{code}") == expected
