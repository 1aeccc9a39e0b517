import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.languages.kotlin.scanner import scan
from archline.languages.protocol import Unreadable
from tests.languages.histories import assert_updates_equal_cold_runs, histories

SAMPLE = '''@file:JvmName("Shops")
package shop
import a.b.C as D

@Marked(1) data class Shop<T : Base>(val till: Till, vararg names: String) : Base(), I by till {
    var size = till.count
        @Synchronized private set(value) { field = value }
    val tag = object : Tag() { override fun f() = "$size ${g { it }}" }
    companion object { fun open(): Shop<*> = Shop(Till()) }
    fun Till.audit(block: suspend Till.() -> Unit = {}) = when (val n = count) {
        is Int if n > 0 -> try { g<Int>(n) } catch (e: Fault) { null }
        else -> for ((a, b) in all) l@{ """${a}""" }
    }
}
enum class Colour { RED { }, BLUE }
val last = 1
'''
PIECES = ["", "{", "}", "(", '"', "${", "/*", "\n get() = A()", ".b", " object { }", "@A", "<", "`", "\n"]


def edited(edit):
    offset, removed, piece = edit
    return SAMPLE[:offset] + piece + SAMPLE[offset + removed :]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, len(SAMPLE)), st.integers(0, 9), st.sampled_from(PIECES)), max_size=3)
)
def test_a_scan_after_edits_equals_a_first_one(edits):
    for text in (SAMPLE, *map(edited, edits)):
        assert scan("edited/Shop.kt", text) == scan(f"{hash(text), edits}/Shop.kt", text)


def test_a_file_that_ends_anywhere_keeps_its_class():
    for end in range(SAMPLE.index("<T"), len(SAMPLE)):
        assert "jvm type Shop" in scan("Shop.kt", SAMPLE[:end]).provides


@pytest.mark.parametrize(
    "opening", ["f(", "f {", "class A {", "if (a) {", "object : A() { val a = ", '"${', "(a as B, "]
)
def test_deep_nesting_is_refused(opening):
    with pytest.raises(Unreadable, match="nested"):
        scan("Deep.kt", "val a = " + opening * 500)


def test_long_ladders_and_chains_are_not_deep():
    text = "val a = " + "if (b) 1 else " * 500 + "c" + ".d()" * 500 + " + e" * 500 + " + Last()"
    assert "Last(0" in [site.module for site in scan("Long.kt", text).imports]


KOTLIN = [
    "class A : B() { fun f() = g() }",
    "open class B { val a = A()\n companion object { fun g() = B() } }",
    "typealias A = B",
    "typealias B = A",
    "fun g(block: A.() -> Unit = {}) = B()",
    "fun B.f() = a",
    "val x = g { f().a.f() }",
    "expect class A",
    "actual class A { val x = y",
    "val y = x",
]
JAVA = ["class B { A getA() { return OneKt.g().getA(); } }", "class C extends A { Object o = TwoKt.getX(); }"]
PATHS = [
    *(f"src/{name}/kotlin/{stem}.kt" for name in ("commonMain", "jvmMain") for stem in ("One", "Two")),
    "src/jvmMain/java/p/B.java",
]


def code_for(path):
    lines = st.lists(st.sampled_from(KOTLIN if path.endswith(".kt") else JAVA), max_size=3)
    return lines.map(lambda chosen: "\n".join(["package p;", *chosen]))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(histories(PATHS, code_for))
def test_updates_equal_cold_runs(history):
    assert_updates_equal_cold_runs(history)
