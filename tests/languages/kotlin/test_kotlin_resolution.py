import pytest

from tests.support import open_workspace, write

LIBRARY = {
    "lib/Shop.kt": """package lib
        open class Shop(val till: Till) : Base() {
            val tills: List<Till> = emptyList()
            val spare = Till()
            val late by lazy { Till() }
            val visit: () -> Unit = {}
            fun Till.audit() = Ticket()
            companion object : Maker() { fun open() = Shop(Till()) }
        }""",
    "lib/Base.kt": "package lib\nopen class Base { fun sweep() {} }",
    "lib/Maker.kt": "package lib\nopen class Maker { fun make() {} }",
    "lib/Till.kt": "package lib\nclass Till { fun ring() {} }",
    "lib/Ticket.kt": "package lib\nclass Ticket { fun tear() {} }",
    "lib/Colour.kt": "package lib\nenum class Colour { RED { override fun f() {} }, BLUE; open fun f() {} }",
    "lib/Registry.kt": "package lib\nobject Registry { fun first() = Till()\n fun Int.till() = Till() }",
    "lib/aliases.kt": "package lib\ntypealias Store = Shop\ntypealias Setup = Till.() -> Unit",
    "lib/builders.kt": """package lib
        fun till(block: Till.() -> Unit) {}
        fun setUp(name: String = "", block: Setup) {}
        fun each(block: (Till) -> Unit) {}
        fun <T : Base> T.tidy(): T = this""",
    "lib/shops.kt": "package lib\nfun Base.close() {}\nfun Shop.Companion.demo() {}\nval Shop.size get() = 1",
    "lib/tills.kt": "package lib\nfun Till.close() {}\ninfix fun Till.pays(n: Int) {}",
    "lib/operators.kt": "package lib\noperator fun Till.plus(n: Int) = this\noperator fun Int.not() = 1",
    "lib/signs.kt": """package lib
        operator fun Ticket.unaryMinus() = this
        operator fun Ticket.contains(n: Int) = true
        operator fun Ticket.set(n: Int, value: Int) {}
        operator fun Ticket.compareTo(n: Int) = 0
        operator fun Ticket.remAssign(n: Int) {}
        val String.loud get() = this""",
    "lib/values.kt": "package lib\nconst val LIMIT = 3\nprivate val SECRET = 1\nfun `two words`() {}",
    "app/Own.kt": "package app\nclass Own",
    "app/helpers.kt": "package app\nfun help() {}\nfun Own.map() {}\nfun String.shout() {}",
    "app/more.kt": "package app\nfun help(a: Int, b: Int) {}",
}

# The text of app/Main.kt after its package and `import lib.*`, and the stems of the files that it uses.
USES = {
    "nothing": ('/* Own /* Own */ Own */ val s = "Own \\$LIMIT" // Own', ""),
    "templates": ('val s = "$LIMIT ${listOf("}", Own())}"', "Own values"),
    "raw strings": ('val s = """\\ ${Own()} """"\nval t = $$"$LIMIT $${Till()}"', "Own Till"),
    "an unused import": ("import lib.Till\nimport lib.not", "Till operators"),
    "an import's alias": ("import lib.till as counter\nfun f() = counter { ring() }", "Till builders"),
    "an import hides the package": ("import other.Own\nval own: Own? = null", ""),
    "a private value": ("val n = SECRET", ""),
    "backticks": ("val n = `two words`()", "values"),
    "overloads by their count": ("fun f() = help(1, b = 2)", "more"),
    "a reference": ("val f = ::Own\nval g = Shop::sweep", "Base Own Shop"),
    "locals hide": ("fun <Own> f(LIMIT: Own) { fun help() {}\n help(); LIMIT }", ""),
    "a variable hides no function": ("fun f(help: Int) = help()", "helpers"),
    "a label and an argument's name": ("fun f() { LIMIT@ while (g(LIMIT = 1)) break@LIMIT }", ""),
    "destructuring": ("val f = g { (LIMIT, b) -> LIMIT }", ""),
    "a comparison is no type argument": ("fun f(a: Int) = g(a < LIMIT, a > 2)", "values"),
    "a type argument": ("val a = g<Map<Own, *>> { }", "Own"),
    "a property's type": ("fun f(s: Shop) = s.till.ring()", "Shop Till"),
    "an inferred type": ("fun f(s: Shop) = s.spare.ring()", "Shop Till"),
    "a lazy value": ("fun f(s: Shop) = s.late.ring()", "Shop Till"),
    "elements in a loop": ("fun f(s: Shop) { for (t in s.tills) t.ring() }", "Shop Till"),
    "elements in a lambda": ("fun f(s: Shop) = s.tills.filter { true }.forEach { it.ring() }", "Shop Till"),
    "a companion": ("val t = Shop.open().sweep()", "Base Shop"),
    "a companion's superclass": ("val t = Shop.make()", "Maker Shop"),
    "an inherited companion": ("class Kiosk : Shop(g()) { val t = make() }", "Maker Shop"),
    "a companion's extension": ("val t = Shop.demo()", "Shop shops"),
    "an object's member": ("import lib.Registry.first\nval t = first().ring()", "Registry Till"),
    "an object's extension": ("import lib.Registry.till as at\nval t = 1.at().ring()", "Registry Till"),
    "an entry of an enum": ("import lib.Colour.*\nval c = BLUE", "Colour"),
    "an alias": ("fun f(s: Store) = s.close()", "aliases shops"),
    "the extension that fits": ("fun f(t: Till) = t.close()", "Till tills"),
    "a smart cast": ("fun f(a: Any) = when (a) { is Till -> a.close()\n else -> 1 }", "Till tills"),
    "an extension that returns its receiver": ("fun f(s: Shop) = s.tidy().size", "Shop builders shops"),
    "an extension of a library's type": ('val s = "a".shout()', "helpers"),
    "a common name on an unknown type": ("val s = g().map()", ""),
    "infix and operators": ("fun f(t: Till) { t pays 1; t + 1 }", "Till operators tills"),
    **{
        f"the operator in {code}": (f"fun f(t: Ticket) {{ {code} }}", "Ticket signs")
        for code in ("-t", "1 in t", "t[0] = 1", "t >= 1", "t %= 2")
    },
    "a property that extends a library's type": ('fun f(s: String) = s.loud + "a".loud', "signs"),
    "a context parameter": ("context(LIMIT: Shop) fun f() = LIMIT.till.ring()", "Shop Till"),
    "an extension's own receiver": ("fun Shop.f() { sweep(); close() }", "Base Shop shops"),
    "a member extension": ("fun Shop.f() = till.audit().tear()", "Shop Ticket"),
    "a lambda's receiver": ("val t = till { g { close() } }", "builders tills"),
    "a lambda's receiver by an alias": ("val t = setUp { this.ring() }", "Till builders"),
    "a lambda of a declared type": ("val t: Setup = { ring() }", "Till aliases"),
    "a lambda's parameter": ("val t = each { it.ring() }", "Till builders"),
    "with": ("fun f(s: Shop) = with(s) { till.apply { ring() }.let { it.close() } }", "Shop Till tills"),
    "an object expression": ("val o = object : Shop(g()) { fun f() = sweep() }", "Base Shop"),
    "delegation": ("class A(b: I) : I by b { val own = Own() }", "Own"),
    "accessors": (
        "class A {\n var a = 1\n  @Inject set(LIMIT) { Own(LIMIT) }\n @Till fun f() {} }",
        "Own Till",
    ),
    "modifiers as names": ("fun f(open: Till, value: Int) { open.close()\n value }", "Till tills"),
    "an operator that starts a line": ("fun f(t: Till) = g(t\n pays 1)", "Till tills"),
}


def stems(root, path="app/Main.kt"):
    targets = open_workspace(root).codebase.edges[path]
    return " ".join(sorted(target.rpartition("/")[2].partition(".")[0] for target in targets))


@pytest.mark.parametrize(("text", "expected"), USES.values(), ids=USES)
def test_an_edge_leads_to_what_declares_a_name(tmp_path, text, expected):
    assert stems(write(tmp_path, LIBRARY | {"app/Main.kt": f"package app\nimport lib.*\n{text}"})) == expected


def links(root, text):
    return open_workspace(write(root, LIBRARY | {"app/Main.kt": text})).codebase.links["app/Main.kt"]


def test_a_link_sits_on_its_import_or_else_on_the_first_use(tmp_path):
    found = links(tmp_path, 'package app\n/* é */ import lib.Till\nval s = "😀" + Own() + Till()')
    assert [(k.module, k.site.line, k.site.column, k.site.end_column) for k in found] == [
        ("lib.Till", 1, 8, 23),
        ("app.Own", 2, 14, 17),
    ]


def test_only_what_is_missing_from_our_own_packages_is_unresolved(tmp_path):
    write(
        tmp_path, {"ui/Waits.kt": "package androidx.test\nclass Wait", "ui/Io.kt": "package okio\nfun f() {}"}
    )
    names = (
        "lib.Gone",
        "lib.gone",
        "okio.buffer",
        "androidx.test.By",
        "lib.R",
        "lib.R.string",
        "lib.BuildConfig",
    )
    found = links(tmp_path, "package app\n" + "".join(f"import {name}\n" for name in names))
    assert [link.module for link in found] == list(names)
    assert [link.module for link in found if link.unresolved] == ["lib.Gone", "lib.gone"]


BROKEN_LINES = [
    'val s = "open',
    'val s = "${',
    "g(1,",
    "if (a) {",
    "}",
    "own.",
    "val",
    "fun",
    "listOf<",
    "when (a) {",
    "@",
]


@pytest.mark.parametrize("line", BROKEN_LINES)
def test_a_broken_statement_loses_nothing_else(tmp_path, line):
    main = f"""package app
import lib.*
class Main {{
    fun first() {{
        val own = Own()
        {line}
        return
    }}
    fun till(): Till = Till()
}}
fun last() {{}}"""
    write(
        tmp_path, LIBRARY | {"app/Main.kt": main, "app/A.kt": "package app\nfun f(m: Main) = m.till().ring()"}
    )
    write(tmp_path, {"app/B.kt": "package app\nval b = last()"})
    assert [stems(tmp_path, f"app/{stem}.kt") for stem in ("Main", "A", "B")] == [
        "Own Till",
        "Main Till",
        "Main",
    ]


@pytest.mark.parametrize("line", ["import", "import lib.", "import lib.Shop as"])
def test_a_half_typed_import_loses_nothing_else(tmp_path, line):
    text = f"package app\n{line}\nimport lib.Till\n{line}\ndata class Main(val till: Till)"
    write(tmp_path, LIBRARY | {"app/Main.kt": text, "app/User.kt": "package app\nval m: Main? = null"})
    assert "Till" in stems(tmp_path)
    assert stems(tmp_path, "app/User.kt") == "Main"
