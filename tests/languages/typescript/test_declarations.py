import pytest

from archline.graph.imports import Kind
from archline.languages.typescript.rewriting import declarations
from tests.refactoring.projects import sources_in

LIBRARY = "export const x = 1, y = 2;\nexport class X {}\nexport default 3;\n"


def read(root, text, name="a.tsx"):
    return declarations(sources_in(root, {name: text, "lib.ts": LIBRARY}), name)


def uses(found):
    return {(use.path, use.name, use.kind) for use in found}


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("const f = x;", Kind.RUNTIME),
        ("const f = { x };", Kind.RUNTIME),
        ("const f = [...x];", Kind.RUNTIME),
        ("const f = `é😀${x}`;", Kind.RUNTIME),
        ("const f = [1].map(() => x);", Kind.RUNTIME),
        ("const f = (() => x)();", Kind.RUNTIME),
        ("const f = <X />;", Kind.RUNTIME),
        ("const f = <x.a />;", Kind.RUNTIME),
        ("class f extends X {}", Kind.RUNTIME),
        ("class f { static a = x; }", Kind.RUNTIME),
        ("class f { [x]() {} }", Kind.RUNTIME),
        ("class f { m(@x a) {} }", Kind.RUNTIME),
        ("class f { a = x; }", Kind.DEFERRED),
        ("const f = (a = x) => a;", Kind.DEFERRED),
        ("const f = ({ a = x }) => a;", Kind.DEFERRED),
        ("const f = ({ [x]: a }) => a;", Kind.DEFERRED),
        ("function f() { { const x = 1; } return x; }", Kind.DEFERRED),
        ("function f<X>() { return new X(); }", Kind.DEFERRED),
        ("function f(X: X) {}", Kind.TYPE),
        ("class f implements X {}", Kind.TYPE),
        ("type f = typeof x;", Kind.TYPE),
        ("const f = 1 as X;", Kind.TYPE),
        ("type f<T> = T extends infer X ? 1 : X;", Kind.TYPE),
        ("const f = <x />;", None),
        ("const f = { x: 1 }.x; // x", None),
        ("const f = (x) => x;", None),
        ("const f = x => x;", None),
        ("const f = function x() { return x; };", None),
        ("function f({ a: [x] }) { return x; }", None),
        ("function f() { g(x); if (1) { var x; } }", None),
        ("function f() { for (const x of []) g(x); }", None),
        ("function f() { try {} catch (x) { g(x); } }", None),
        ("function f<X>(a: X) {}", None),
        ("type f = (x: 1) => typeof x;", None),
        ("type f = [x: 1];", None),
        ("type f = { [X in 'a']: X };", None),
        ("type f = { [x: string]: a.X };", None),
        ("type f<T> = T extends Array<infer X> ? X : 1;", None),
    ],
)
def test_a_use_has_a_kind_and_heeds_scopes(tmp_path, code, kind):
    (declaration,) = read(tmp_path, f'import {{ x, X }} from "./lib";\n{code}\n').declarations
    assert [use.kind for use in declaration.uses] == ([kind] if kind else [])


def test_aliases_namespaces_and_calls_give_the_name_in_the_other_file(tmp_path):
    text = """import three, * as all from "./lib";
import { x as one } from "./lib";
const f = [three, one, all.y, null as all.X];
const g = () => h(all);
const h = async () => { const { y } = await import("./lib"); };
"""
    f, g, h = read(tmp_path, text).declarations
    values = {("lib.ts", name, Kind.RUNTIME) for name in ("default", "x", "y")}
    assert uses(f.uses) == {*values, ("lib.ts", "X", Kind.TYPE)}
    assert uses(g.uses) == {("a.tsx", "h", Kind.DEFERRED), ("lib.ts", None, Kind.DEFERRED)}
    assert uses(h.uses) == {("lib.ts", "y", Kind.DEFERRED)}


def test_statements_for_one_name_are_one_declaration(tmp_path):
    text = """export function f(a: 1): void;
export function f(a) {}
f.label = "f";
type Mode = 1;
const Mode = 1;
enum E {}
namespace E {}
let { a, b } = {};
const set = () => a++;
export { Mode as Kind };
export default class {}
"""
    found = read(tmp_path, text)
    assert [(each.names, each.word, each.line_count, each.is_public) for each in found.declarations] == [
        (("f",), "function", 3, True),
        (("Mode",), "constant", 2, True),
        (("E",), "enum", 2, False),
        (("a", "b"), "variable", 1, False),
        (("set",), "function", 1, False),
        (("default",), "class", 1, True),
    ]
    assert found.declarations[4].uses[0].is_assigned
    assert [(each.name, each.source.name) for each in found.re_exports] == [("Kind", "Mode")]


def test_re_exports_and_unused_imports_are_other_uses(tmp_path):
    text = """import { x, y } from "./lib";
export type * from "./lib";
export { X as Y } from "./lib";
export { x };
"""
    found = read(tmp_path, text)
    assert [(each.name, each.source.name) for each in found.re_exports] == [
        (None, None),
        ("Y", "X"),
        ("x", "x"),
    ]
    values = {("lib.ts", name, Kind.RUNTIME) for name in ("x", "y", "X")}
    assert uses(found.other_uses) == {*values, ("lib.ts", None, Kind.TYPE)}


def test_markup_uses_names_and_state_stays_in_its_component(tmp_path):
    text = """<template><my-x :a="é + count" /></template>
<script setup lang="ts">
import { X as MyX } from "./lib";
const count = ref(0);
const LIMIT = 3;
</script>
"""
    found = read(tmp_path, text, "a.vue")
    assert [each.why_fixed for each in found.declarations] == [
        "belongs to each instance of its component",
        None,
    ]
    assert uses(found.other_uses) == {("lib.ts", "X", Kind.DEFERRED), ("a.vue", "count", Kind.DEFERRED)}


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.ts", "export const f = import.meta.url;", "`import.meta.url`"),
        ("a.ts", "export const f = () => __dirname;", "`__dirname`"),
        ("a.ts", "export const f = (n) => import(`./${n}.js`);", "cannot be rewritten"),
        ("a.ts", "declare const f: 1;\nexport {};", "defined elsewhere"),
        ("a.ts", "export class f {}\nregister(f);", "set up by line 2"),
        ("a.ts", "configure();\nexport const f = process.env.A;", "after line 1"),
        ("a.ts", "export const f = () => { 1 +* 2 };", "syntax"),
        ("a.js", "function f() {}\nmodule.exports = f;", "CommonJS"),
        ("a.js", "/** @typedef {1} T */\n\n/** @type {T} */\nexport const f = 1;", "JSDoc"),
        ("routes/+page.ts", "export function load() {}", "framework"),
        ("a.vue", '<script setup lang="ts" generic="T">\ntype f = T;\n</script>', "type parameter"),
        ("a.svelte", "<script>\nexport let f;\n</script>", "prop"),
    ],
)
def test_what_works_only_in_its_file_says_why(tmp_path, name, text, reason):
    assert reason in read(tmp_path, text, name).declarations[0].why_fixed
