import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.graph.imports import Comment, Import, Kind
from archline.languages.protocol import Unreadable
from archline.languages.typescript.scanner import scan


def found(text, path="a.ts"):
    """Each import in a few words: its specifier, its kind as written, and its names."""
    return [" ".join([site.module, site.kind.label, *site.names]) for site in scan(path, text).imports]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import 'x'", "x runtime"),
        ("import a from 'x'", "x runtime default"),
        ("import type from 'x'", "x runtime default"),
        ("import from from 'x'", "x runtime default"),
        ("import type, {b} from 'x'", "x runtime default b"),
        ("import typeA from 'x'", "x runtime default"),
        ("import a, * as b from 'x'", "x runtime default"),
        ('import{a,b as c,default as d,"e-f" as g}from"x"', "x runtime a b default e-f"),
        ("import { type, as, type as t, type u as v } from 'x'", "x runtime type as u"),
        ("import {\n a, // b, }\n /* { c */ d,\n} from /* e */ 'x'", "x runtime a d"),
        ("import {} from 'x'", "x runtime"),
        ("import { größe } from './é'", "./é runtime größe"),
        ("import a from 'x' with { type: 'json' }", "x runtime default"),
        ("import defer * as a from 'x'", "x deferred"),
        ("import a = require('x')", "x runtime"),
        ("export import a = require('x')", "x runtime"),
        ("import type a = require('x')", "x type"),
        ("import type A from 'x'", "x type default"),
        ("import type { A } from 'x'", "x type A"),
        ("import type * as A from 'x'", "x type"),
        ("export * from 'x'", "x runtime"),
        ("export * as a from 'x'", "x runtime"),
        ("export { a as b, default } from 'x'", "x runtime a default"),
        ("export type { A } from 'x'", "x type A"),
        ("export type * from 'x'", "x type"),
        ("export type * as A from 'x'", "x type"),
        ("let a: import('x').A<string>[]", "x type A"),
        ("let a: import('x')", "x type"),
        ("type A = keyof import('x').B<C> | D", "x type B"),
        ("f<typeof import('x')>()", "x type"),
        ("function f(): typeof import('x') {}", "x type"),
        ("declare module 'm' {\n  import { A } from 'x'\n}", "x type A"),
        ("declare module './x' { interface A {} }", "./x type"),
        ("declare module 'x' {}\nexport {}", "x type"),
        ("/// <reference path='x.d.ts' />", "./x.d.ts type"),
        ("import('x').then(f)", "x deferred"),
        ("import(/* name */ `x`, { with: {} })", "x deferred"),
        ("const { a, b: c, d = 1, ...e } = await import('x')", "x deferred a b d"),
        ("const { a } = require('x')", "x runtime a"),
        ("const a = require('x').b", "x runtime b"),
        ("if (a) { b = { ...require('x') } }", "x runtime"),
        ("function f() { require('x') }", "x deferred"),
        ("const f = (): T => require('x')", "x deferred"),
        ("class A { m() { require('x') } }", "x deferred"),
        ("class A { a = require('x') }", "x deferred"),
        ("class A { static a = require('x') }", "x runtime"),
        ("f(function (require) { require('y') }); require('x')", "x runtime"),
        ("{ function require(a) {} require('y') } require('x')", "x runtime"),
        ("const require = createRequire(url); f(require); require('x')", "x runtime"),
        ("define(function (require) { require('x') })", "x deferred"),
        ("const a = `${require('x')}`", "x runtime"),
    ],
)
def test_each_form_of_import(text, expected):
    assert found(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "// import a from 'x'",
        "/*\nimport a from 'x'\n*/",
        "const a = \"import a from 'x'\"",
        "const a = `\nimport a from 'x'\n`",
        "const a = /import 'x'/",
        "const a = <p>\nimport a from 'x'\n</p>",
        "a.require('x'); a?.import('x'); $require('x'); unrequire('x'); require.cache['x']",
        "import.meta.url; import a = b.c; export { a }",
        "declare module 'x' {\n  export const a: 1\n}",
        "/// <reference types='node' />",
        "/** @type {import('x').A} */",
    ],
)
def test_what_only_looks_like_an_import(text):
    assert found(text, "a.tsx") == []


def test_a_declaration_file_has_only_type_imports():
    assert found("import { A } from 'x'; export * from 'y'", "a.d.ts") == ["x type A", "y type"]


def test_jsdoc_types_count_in_javascript_and_examples_do_not():
    text = """
    /**
     * Use import('prose') like {this}.
     * @import { A,
     *   B } from '@scope/a'
     * @import * as c from './c'
     * @param {Map<import('@scope/d').D, import('./e')>} map
     * @example
     * { import('example') }
     */
    // @type {import('line')}
    """
    assert found(text, "a.js") == ["@scope/a type A B", "./c type", "@scope/d type D", "./e type"]


def test_flow_types():
    assert found("import type { A } from 'x'\nimport typeof B from 'y'", "a.js") == [
        "x type A",
        "y type default",
    ]


@pytest.mark.parametrize(
    "broken",
    [
        "import {",
        "import { a,",
        "import",
        "import a from",
        "import a from './half",
        "export {",
        "const a = 'open",
        "const a = `open",
        "function f( {",
        "class A { m( ",
        "const a = <div><b>",
        "}}) ]",
        "let a: Map<",
        "const a = require(",
    ],
)
@pytest.mark.parametrize("path", ["a.ts", "a.tsx", "a.js"])
def test_a_syntax_error_loses_only_its_statement(broken, path):
    text = f"import a from 'x'\n{broken}\nimport {{ b }} from 'y'\nexport * from 'z'\n"
    assert found(text, path) == ["x runtime default", "y runtime b", "z runtime"]


def test_positions_count_code_points():
    facts = scan("a.ts", "'😀é'; import {\n  é } from '😀'; // archline: ignore[upward-import] why\n")
    assert facts.imports == (Import("😀", ("é",), Kind.RUNTIME, 0, 6, 1, 14, is_idle=True),)
    assert facts.comments == (Comment("// archline: ignore[upward-import] why", 1, 16, False),)


def test_moving_text_leaves_the_summary_alone():
    text = "import { a } from 'x'\nexport { a }\nexport const b = 1\n"
    assert scan("a.ts", text).summary == scan("a.ts", f"\n// note\n{text}let c\n").summary


def test_vue_scripts_keep_their_places():
    text = """<template>
  <p>import a from 'prose' é</p><script>import 'inner'</script>
</template>
<!-- <script>import 'commented'</script> -->
<script src="./logic.ts"></script>
<script setup lang="ts" generic="T extends Map<A, B>">import type { A } from 'x'
const b = <A>c; import('y')
</script>
<style>@import 'z';</style>
"""
    places = [(site.module, site.kind.label, site.line, site.column) for site in scan("a.vue", text).imports]
    assert sorted(places) == [
        ("./logic.ts", "runtime", 4, 13),
        ("x", "type", 5, 54),
        ("y", "deferred", 6, 16),
    ]


@pytest.mark.parametrize(
    "before",
    [
        "<template><p/></template>",
        "<template>\n<p/>\n</template>\n  ",
        "<template>\n",
        "<template>\n<template v-if='a > b'>\n</template>\n",
        "<template><p>\n</p></template> ",
        "<template src='./a.html' />",
        "  <template><template #a/><template #b></template>\n<script>import 'inner'</script></template>",
        "<i18n>{'a': '<script>import \"text\"</script>'}</i18n>",
    ],
)
def test_a_script_is_found_however_the_template_before_it_ends(before):
    assert found(f"{before}<script>import 'x'</script>", "a.vue") == ["x runtime"]


def test_svelte_scripts():
    text = """<script context="module">import 'x'</script><script>
  import a from 'y'
</script>
<svelte:head><script src="/analytics.js"></script></svelte:head>
<script type="application/ld+json">import 'data'</script>
{#await import('z') then z}<p>It's here</p>{/await}
<button onclick={() => import('w')}>import('prose')</button>
"""
    assert found(text, "a.svelte") == ["x runtime", "y runtime default", "z deferred", "w deferred"]


def test_minified_bundles_are_refused_and_long_data_is_not():
    for path, text in [
        ("a.min.js", "f()"),
        ("a.js", "/*! licence */\n" + "function a(b){return c(b)}" * 100),
    ]:
        with pytest.raises(Unreadable, match="minified"):
            scan(path, text)
    assert found(f"import 'x'\nexport const icon = f('{'M1 2 ' * 2000}')", "a.js") == ["x runtime"]


def test_generated_files_say_so():
    assert scan("a.ts", "/* eslint-disable */\n// This file is auto-generated.\n").generated
    assert scan("routeTree.gen.ts", "").generated
    assert not scan("a.ts", "const warning = 'do not edit'").generated


WORDS = """import export require from type as default declare module const * { } ( ) , ; = . ' " ` ${ / é 😀
'./x' // /* /** */ @import @type <script> </script> <a> \ud800"""
PIECES = [*WORDS.split(), "\n"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["a.ts", "a.tsx", "a.js", "a.vue"]))
def test_any_text_is_read_and_every_range_lies_within_it(pieces, path):
    text = " ".join(pieces) + "\nimport 'last'"
    lines = text.split("\n")
    for site in scan(path, text).imports:
        assert lines[site.line].startswith(("import", "export", "require", "declare"), site.column)
        assert lines[site.end_line][site.end_column - 1] in "'\")"
