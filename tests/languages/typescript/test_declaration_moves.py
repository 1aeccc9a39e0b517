import json
import shutil
import subprocess

import pytest

from archline.languages.rewriting import Refusal
from archline.languages.typescript.rewriting import move_declarations
from tests.refactoring.projects import sources_in, write_rewrite

MODULES = {"package.json": '{"type": "module"}'}


def moved(root, files, names, destination="new.ts", path="old.ts", keep=False):
    return move_declarations(sources_in(root, files), path, names.split(), destination, keep)


def test_a_declaration_takes_its_comments_and_imports_along(tmp_path):
    old = """// Copyright Example.
// All rights reserved.

"use client";

import fs from "node:fs";
import { join, sep } from "node:path";

import { type Row, cells, width } from "./lib";

const LIMIT = 3;

// Why it clips.
/** Clips. */
export function clip(row: Row) {
  return join(cells(row), sep).slice(LIMIT);
} // Done.
clip.label = "clip";

export const page = () => clip(fs.readFileSync(sep)) + width;
"""
    files = {"old.ts": old, "lib.ts": "export type Row = 1;\nexport const cells = 1, width = 2;\n"}
    assert moved(tmp_path, files, "clip LIMIT", "text/new.ts").texts == {
        "text/new.ts": """// Copyright Example.
// All rights reserved.

"use client";

import { join, sep } from "node:path";

import { type Row, cells } from "../lib";

const LIMIT = 3;

// Why it clips.
/** Clips. */
export function clip(row: Row) {
  return join(cells(row), sep).slice(LIMIT);
} // Done.
clip.label = "clip";
""",
        "old.ts": """// Copyright Example.
// All rights reserved.

"use client";

import fs from "node:fs";
import { sep } from "node:path";

import { width } from "./lib";
import { clip } from "./text/new";

export const page = () => clip(fs.readFileSync(sep)) + width;
""",
    }


OLD = "export const a = 1;\nexport type T = 1;\nexport const b = 2;\n"
LONG = "aNameThatIsLongEnoughToMakeTheWholeStatementWrapAround"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import { a } from './old'\n", "import { a } from './new'\n"),
        ('import {a as x, b} from "./old";\n', 'import {a as x} from "./new";\nimport {b} from "./old";\n'),
        ('import type { T } from "./old";\n', 'import type { T } from "./new";\n'),
        (
            'import { type T, b } from "./old";\n',
            'import type { T } from "./new";\nimport { b } from "./old";\n',
        ),
        ('import { a, type T } from "./old.js";\n', 'import { a, type T } from "./new.js";\n'),
        (
            f'import {{\n  a,\n  b as {LONG},\n}} from "./old";\n',
            f'import {{ a }} from "./new";\nimport {{ b as {LONG} }} from "./old";\n',
        ),
        (
            'import {\n  a, // One.\n  b, // Two.\n} from "./old";\n',
            'import { a } from "./new"; // One.\nimport {\n  b, // Two.\n} from "./old";\n',
        ),
        (
            '// @ts-ignore\nimport { a } from "./old"; // Why.\nuse(a);\n',
            '// @ts-ignore\nimport { a } from "./new"; // Why.\nuse(a);\n',
        ),
        ('import { a } from "./old"; use(a);\n', 'import { a } from "./new";\nuse(a);\n'),
        (
            'export { a as c, b } from "./old";\n',
            'export { a as c } from "./new";\nexport { b } from "./old";\n',
        ),
        ('export * from "./old";\n', 'export * from "./new";\nexport * from "./old";\n'),
        ('import * as all from "./old";\nall.a;\n', 'import * as all from "./new";\nall.a;\n'),
        (
            'import * as all from "./old";\nall.a + all.b;\n',
            'import * as newModule from "./new";\nimport * as all from "./old";\nnewModule.a + all.b;\n',
        ),
        ('const { a } = await import("./old");\n', 'const { a } = await import("./new");\n'),
        ('(await import("./old")).a;\n', '(await import("./new")).a;\n'),
        ('import("./old").then((m) => m.a);\n', 'import("./new").then((m) => m.a);\n'),
        ('import("./old").then(({ a }) => a);\n', 'import("./new").then(({ a }) => a);\n'),
        ('let t: import("./old").T;\n', 'let t: import("./new").T;\n'),
        ('const { a } = require("./old");\n', 'const { a } = require("./new");\n'),
    ],
)
def test_each_form_of_use_is_repointed(tmp_path, before, after):
    texts = moved(tmp_path, {"old.ts": OLD, "user.ts": before}, "a T").texts
    assert (texts["user.ts"], texts["old.ts"]) == (after, "export const b = 2;\n")


@pytest.mark.parametrize(
    "user",
    [
        'import * as all from "./old";\nuse(all);\n',
        'export * as all from "./old";\n',
        'const all = await import("./old");\n',
        'const { a, b } = await import("./old");\n',
        'const { b, ...rest } = require("./old");\n',
    ],
)
def test_the_old_file_goes_on_offering_what_a_user_may_need(tmp_path, user):
    rewrite = moved(tmp_path, {"old.ts": OLD, "user.ts": user}, "a")
    assert rewrite.texts["old.ts"].startswith('export { a } from "./new";\n\nexport type T')
    assert "user.ts" not in rewrite.texts and [each.path for each in rewrite.mentions] == ["user.ts"]


def test_public_names_stay_importable(tmp_path):
    offer = 'export { a } from "./new";\nexport type { T } from "./new";\n\nexport const b = 2;\n'
    assert moved(tmp_path / "asked", {"old.ts": OLD}, "a T", keep=True).texts["old.ts"] == offer
    entry = {"old.ts": OLD, "package.json": '{"name": "p", "exports": "./old.ts"}'}
    assert moved(tmp_path / "entry", entry, "a T").texts["old.ts"] == offer


def test_a_barrel_gains_only_the_names_that_it_had(tmp_path):
    files = {"old.ts": OLD, "new.ts": "export const hidden = 0;\n", "index.ts": 'export * from "./old";\n'}
    assert moved(tmp_path, files, "a T").texts["index.ts"] == (
        'export { a } from "./new";\nexport type { T } from "./new";\nexport * from "./old";\n'
    )


def test_a_default_export_stays_one_only_in_a_file_of_its_own(tmp_path):
    files = {"old.ts": "const F = 1;\nexport default F;\n", "user.ts": 'import G from "./old";\n'}
    assert moved(tmp_path / "new", files, "F").texts == {
        "old.ts": "export {};\n",
        "new.ts": "const F = 1;\n\nexport default F;\n",
        "user.ts": 'import G from "./new";\n',
    }
    texts = moved(tmp_path / "old", files | {"new.ts": "export default 2;\n"}, "F").texts
    assert texts["new.ts"] == "export default 2;\n\nexport const F = 1;\n"
    assert texts["user.ts"] == 'import { F as G } from "./new";\n'


def test_code_goes_above_what_needs_it_and_below_what_it_needs(tmp_path):
    files = {
        "old.ts": 'import { base } from "./new";\n\nexport const a = () => base;\n',
        "new.ts": 'import { a } from "./old";\n\nexport const base = 1;\n\nexport const c = a();\n',
    }
    text = "export const a = () => base;\n\nexport const base = 1;\n\nexport const c = a();\n"
    assert moved(tmp_path, files, "a").texts["new.ts"] == text


@pytest.mark.parametrize(("jsx", "imports"), [("react", 'import React from "react";\n\n'), ("react-jsx", "")])
def test_classic_jsx_takes_react_along(tmp_path, jsx, imports):
    files = {
        "tsconfig.json": f'{{"compilerOptions": {{"jsx": "{jsx}"}}}}',
        "old.tsx": 'import React from "react";\n\nexport const A = <a />;\nexport const B = <b />;\n',
    }
    texts = moved(tmp_path, files, "A", "new.tsx", "old.tsx").texts
    assert texts["new.tsx"] == f"{imports}export const A = <a />;\n"
    assert texts["old.tsx"].startswith("import React")


def test_decorators_keep_the_values_that_their_metadata_names(tmp_path):
    files = {
        "tsconfig.json": '{"compilerOptions": {"emitDecoratorMetadata": true}}',
        "old.ts": "export class Db {}\n@Service()\nclass A { constructor(db: Db) {} }\nlet a: A;\n",
    }
    assert moved(tmp_path, files, "A").texts["new.ts"] == (
        'import { Db } from "./old";\n\n@Service()\nexport class A { constructor(db: Db) {} }\n'
    )


def test_specifiers_inside_the_code_follow_it(tmp_path):
    files = {
        "old.ts": 'import logo from "./a.svg?url";\nexport const f = () => [logo, import("./lib")];\n',
        "lib.ts": "export {};\n",
        "a.svg": "<svg/>",
    }
    assert moved(tmp_path, files, "f", "in/new.ts").texts["in/new.ts"] == (
        'import logo from "../a.svg?url";\n\nexport const f = () => [logo, import("../lib")];\n'
    )


def test_a_component_gives_up_a_helper_and_is_repointed(tmp_path):
    old = """<script lang="ts">
\timport { a } from './lib';

\tfunction é(n: number) {
\t\treturn `${a}
\tkept`;
\t}

\tlet count = 0;
</script>

<p>{é(count)}</p>
"""
    user = '<template>{{ a }}</template>\n<script setup lang="ts">\nimport { a, b } from "./lib"\n</script>\n'
    files = {"Old.svelte": old, "lib.ts": OLD, "User.vue": user}
    assert moved(tmp_path, files, "é", path="Old.svelte").texts == {
        "new.ts": "import { a } from './lib';\n\n"
        "export function é(n: number) {\n\treturn `${a}\n\tkept`;\n}\n",
        "Old.svelte": "<script lang=\"ts\">\n\timport { é } from './new';\n\n\tlet count = 0;\n</script>\n\n"
        "<p>{é(count)}</p>\n",
    }
    repointed = user.replace('{ a, b } from "./lib"', '{ b } from "./lib"\nimport { a } from "./new"')
    assert moved(tmp_path, files, "a", path="lib.ts").texts["User.vue"] == repointed


def test_a_spy_follows_and_a_harmless_mock_is_listed(tmp_path):
    spy = 'import * as all from "./old";\nvi.spyOn(all, "a");\n'
    mock = 'vi.mock("./old", async (real) => ({ ...(await real()), b: 0 }));\n'
    rewrite = moved(tmp_path, {"old.ts": OLD, "spy.test.ts": spy, "mock.test.ts": mock}, "a")
    assert rewrite.texts["spy.test.ts"] == spy.replace("old", "new")
    assert [each.path for each in rewrite.mentions] == ["mock.test.ts"]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"new.ts": "export const a = 0;"}, "already has something else named a"),
        ({"new.ts": "export const f = () => a;"}, "would hide the global"),
        ({"new.ts": "const z = 0;\nexport { z as a };"}, "already exports something else"),
        ({"new.ts": 'import { a as z } from "./old";'}, "imports a as z"),
        ({"new.ts": "function script() {}"}, "same kind of module"),
        ({"new.ts": "export {};\n) ( {"}, "could not be read"),
        ({"old.ts": "export const a = () => name;", "new.ts": "export const name = 1;"}, "the global name"),
        (
            {"old.ts": 'import x from "p";\nexport const a = x;', "new.ts": 'import x from "q";'},
            "something else named x",
        ),
        (
            {
                "old.ts": "const a = 1;\nexport const b = a;",
                "other.ts": "export const a = 2;",
                "new.ts": "export {};",
                "index.ts": 'export * from "./new";\nexport * from "./other";',
            },
            "index.ts already exports",
        ),
        ({"old.ts": "export let a = 0;\nexport const f = () => a++;"}, "code that assigns it"),
        ({"old.ts": "let n = 0;\nexport const a = () => ([n] = [1]);"}, "code that assigns it"),
        ({"old.ts": "const b = 1;\nexport const a = b;\nexport const f = () => a;"}, "cycle of imports"),
        ({"old.ts": "export const b = start();\nexport const a = finish();"}, "computed before b"),
        ({"old.ts": "declare const b: 1;\nexport const a = () => b;"}, "cannot export"),
        ({"old.ts": '"use client";\nexport const a = 1;', "new.ts": "export {};"}, "use client"),
        ({"old.ts": '"use server";\nconst b = 1;\nexport const a = async () => b;'}, "use server"),
        (
            {"new.ts": "export {};\nstart();", "user.ts": 'import { a } from "./old";\nexport default a;'},
            "start to load",
        ),
        ({"old.ts": "class B {}\nexport const a = () => B;\nexport type { B };"}, "only as a type"),
        ({"old.ts": 'import "p";\nconst a = 1;\nexport = a;'}, "CommonJS"),
        ({"old.ts": "export const a = {};\nObject.freeze(a);"}, "set up by line 2"),
        ({"old.native.ts": OLD}, "on some platforms"),
        ({"a.test.ts": 'vi.mock("./old");'}, "no longer replace a"),
        ({"a.test.ts": 'vi.mock("./old", () => ({ a: 0 }));'}, "no longer replace a"),
        ({"new.ts": "export {};", "a.test.ts": 'jest.mock("./new", () => ({}));'}, "would hide a"),
        (
            {
                "old.ts": "export const a = () => 1;\nexport const b = () => a();",
                "a.test.ts": 'import * as all from "./old";\nvi.spyOn(all, "a");',
            },
            "spies on a",
        ),
        (
            {"old.ts": "export interface a {}", "user.ts": 'declare module "./old" { interface a { b: 1 } }'},
            "declare module",
        ),
    ],
)
def test_what_could_break_is_refused(tmp_path, files, reason):
    with pytest.raises(Refusal, match=reason):
        moved(tmp_path, {"old.ts": OLD} | files, "a")


@pytest.mark.parametrize(
    ("path", "text", "destination", "reason"),
    [
        ("old.tsx", "export const a = <a />;", "new.ts", "has JSX"),
        ("old.ts", "export const a = <T>(t: T) => t;", "new.tsx", "angle brackets"),
        ("old.ts", "export const a: 1 = 1;", "new.js", "is TypeScript"),
        ("old.mjs", "export const a = 1;", "new.cjs", "same kind of module"),
        ("old.ts", "export const a = 1;", "New.vue", "plain module"),
        ("p/old.ts", 'import z from "zod";\nexport const a = z;', "q/new.ts", "needs zod"),
    ],
)
def test_the_destination_must_be_able_to_hold_the_code(tmp_path, path, text, destination, reason):
    packages = {
        "p/package.json": '{"name": "p", "dependencies": {"zod": "1"}}',
        "q/package.json": '{"name": "q"}',
    }
    with pytest.raises(Refusal, match=reason):
        moved(tmp_path, packages | {path: text}, "a", destination, path)


PROGRAM = {
    "old.js": """import { sep } from "node:path";

const SIZE = 2;
export class Shape { size = SIZE; }
export class Square extends Shape {}
let made = 0;
export const make = () => (made++, new Square());
export const count = () => made + sep;
export const greeting = announce("loaded");
function announce(text) { console.log(text); return text; }
export { make as build };
export default function area(shape) { return shape.size ** SIZE; }
""",
    "index.js": 'export * from "./old.js";\nexport { default as area } from "./old.js";\n',
    "other.js": 'import { Shape } from "./old.js";\n\nexport const other = () => new Shape();\n',
    "main.js": """import area, { build } from "./old.js";
import * as all from "./index.js";
import { other } from "./other.js";
const { count } = await import("./old.js");
console.log(area(build()), all.area(other()), count(), all.greeting, new all.Square() instanceof all.Shape);
""",
}


def output(root):
    return subprocess.run(["node", "main.js"], cwd=root, capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
@pytest.mark.parametrize("destination", ["in/new.js", "other.js", "index.js"])
@pytest.mark.parametrize(
    "names", ["SIZE", "SIZE Shape", "SIZE Shape Square made make count", "SIZE area", "greeting announce"]
)
def test_a_program_does_the_same_afterwards(tmp_path, names, destination):
    sources = sources_in(tmp_path, MODULES | PROGRAM)
    try:
        rewrite = move_declarations(sources, "old.js", names.split(), destination, False)
    except Refusal:
        assert destination != "in/new.js"
    else:
        write_rewrite(tmp_path, sources, rewrite)
    assert output(tmp_path) == "loaded\n4 4 1/ loaded true\n"


def test_a_program_goes_on_loading_a_file_for_its_effect(tmp_path):
    files = {
        "old.ts": "export const a = 1;\nstart();\n",
        "main.ts": 'import { a } from "./old";\n\nuse(a);\n',
    }
    text = moved(tmp_path, files, "a").texts["main.ts"]
    assert text == 'import { a } from "./new";\nimport "./old";\n\nuse(a);\n'


def test_markup_takes_its_style_sheet_along(tmp_path):
    files = {
        "old.tsx": 'import "./a.css";\n\nexport const A = <a />;\nexport const b = 1;\n',
        "a.css": "",
        "main.tsx": 'import { A } from "./old";\n\nuse(A);\n',
    }
    texts = moved(tmp_path, files, "A", "in/new.tsx", "old.tsx").texts
    assert texts["in/new.tsx"] == 'import "../a.css";\n\nexport const A = <a />;\n'
    assert texts["main.tsx"] == 'import { A } from "./in/new";\n\nuse(A);\n'
    assert moved(tmp_path, files, "b", "new.ts", "old.tsx").texts["new.ts"] == "export const b = 1;\n"


def test_jsdoc_imports_go_with_the_code_that_uses_them(tmp_path):
    old = """/** @import { A, B } from './types.js' */
import { x } from './lib.js';

/** @param {A} a */
export function f(a) { return x; }

/** @type {B} */
export const b = 1;
"""
    files = {
        "old.js": old,
        "types.ts": "export type A = 1;\nexport type B = 1;\n",
        "lib.js": "export let x;\n",
    }
    assert moved(tmp_path, files, "f", "in/new.js", "old.js").texts == {
        "old.js": "/** @import { B } from './types.js' */\n\n/** @type {B} */\nexport const b = 1;\n",
        "in/new.js": "/** @import { A } from '../types.js' */\nimport { x } from '../lib.js';\n\n"
        "/** @param {A} a */\nexport function f(a) { return x; }\n",
    }


@pytest.mark.parametrize(
    "text",
    [
        'import { a } from "./old";\nexport { a };\n',
        'export { a } from "./old";\n',
        'export { a } from "./index";\n',
    ],
)
def test_a_destination_that_passed_a_name_on_exports_it_once(tmp_path, text):
    files = {"old.ts": OLD, "new.ts": text, "index.ts": 'export * from "./old";\n'}
    assert moved(tmp_path, files, "a").texts["new.ts"] == "export const a = 1;\n"


@pytest.mark.parametrize(("field", "key", "specifier"), [("exports", ".", "p"), ("imports", "#env", "#env")])
def test_an_entry_for_one_condition_keeps_its_names_and_users(tmp_path, field, key, specifier):
    manifest = {"name": "p", field: {key: {"browser": "./old.ts", "default": "./node.ts"}}}
    files = {"old.ts": OLD, "node.ts": OLD, "package.json": json.dumps(manifest)}
    files["user.ts"] = f'import {{ a }} from "{specifier}";\n'
    for path in ("old.ts", "node.ts"):
        texts = moved(tmp_path, files, "a", path=path).texts
        assert texts[path].startswith('export { a } from "./new";') and "user.ts" not in texts


ENVIRONMENT = {"env.js": "process.env.PORT = '9'\nexport const e = 1\n"}
PORT = "export const a = process.env.PORT\nexport const b = 1\n"
PRINTS = "import { a, b } from './old.js'\nconsole.log(a, b)\n"
REGISTRY = {
    "registry.js": "export const all = []\n",
    "plugin.js": "import { all } from './registry.js'\nall.push(1)\nexport const p = 1\n",
    "old.js": "import { all } from './registry.js'\nimport { p } from './plugin.js'\n"
    "export const a = all.length\nexport const b = p\n",
}


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
@pytest.mark.parametrize(
    "files",
    [
        ENVIRONMENT | {"old.js": f"import './env.js'\n{PORT}"},
        ENVIRONMENT | {"old.js": PORT, "main.js": f"import {{ e }} from './env.js'\n{PRINTS}"},
        REGISTRY,
        REGISTRY
        | {"registry.js": "export class all { static length = 0; static push() { all.length++ } }\n"},
        {
            "old.js": "export const b = 1\nfunction a() {}\n[1].forEach(console.log)\n",
            "main.js": "import './old.js'",
        },
    ],
    ids=["bare import", "earlier import", "registry", "static field", "no semicolons"],
)
def test_code_finds_the_same_state_as_it_loads(tmp_path, files):
    sources = sources_in(tmp_path, MODULES | {"main.js": PRINTS} | files)
    before = output(tmp_path)
    write_rewrite(tmp_path, sources, move_declarations(sources, "old.js", ["a"], "a.js", False))
    assert output(tmp_path) == before


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"old.js": "export const b = []\nexport const a = b.length\nb.push(1)\n"}, "before line 3"),
        (
            REGISTRY
            | {
                "old.js": REGISTRY["old.js"] + "export const c = () => a\n",
                "a.js": "export let z\n",
                "main.js": f"import {{ z }} from './a.js'\n{PRINTS}",
            },
            "plugin.js may change",
        ),
    ],
)
def test_code_that_would_find_other_state_stays(tmp_path, files, reason):
    with pytest.raises(Refusal, match=reason):
        moved(tmp_path, MODULES | {"main.js": PRINTS} | files, "a", "a.js", "old.js")


def test_an_enum_member_is_not_the_outer_name(tmp_path):
    enum = "export enum E { A, B = A }\n"
    assert moved(tmp_path, {"old.ts": f"const A = 1;\n{enum}"}, "E").texts["new.ts"] == enum


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({"old.ts": "if (x) {}\nconst b = 1;\nexport const a = b;\n"}, 'import { b } from "./old";'),
        ({"old.ts": "function b() {\n  return 1\n}\nexport const a = b\n"}, 'import { b } from "./old"'),
        (
            {"old.ts": "const b = 1\nconst a = b\nexport {a}\n", "user.ts": "import {a} from './old'\n"},
            "import {b} from './old'",
        ),
    ],
)
def test_a_first_import_takes_the_style_of_the_code_or_of_a_user(tmp_path, files, line):
    assert moved(tmp_path, files, "a").texts["new.ts"].splitlines()[0] == line


@pytest.mark.parametrize(
    ("manifest", "is_public"),
    [
        ({"exports": {"./*": "./src/*.ts"}}, True),
        ({"exports": {"./*.js": {"import": "./dist/*.js"}}}, True),
        ({"exports": {"./*": "./src/*.ts"}, "private": True}, False),
        ({"exports": {"./*": "./src/*.ts", "./old": None}}, False),
        ({"exports": {"./*": {"types": "./dist/*.d.ts"}}}, False),
    ],
)
def test_a_file_that_a_wildcard_publishes_keeps_its_names(tmp_path, manifest, is_public):
    files = {"src/old.ts": OLD, "package.json": json.dumps({"name": "p"} | manifest)}
    text = moved(tmp_path, files, "a", "src/new.ts", "src/old.ts").texts["src/old.ts"]
    assert text.startswith("export { a } from") == is_public


@pytest.mark.parametrize(
    ("path", "user"),
    [
        ("a.test.ts", 'const { a } = jest.requireActual("./old");'),
        ("a.test.ts", 'use((await vi.importActual("./old")).a);'),
        ("user.ts", 'use(import.meta.glob("./o*.ts"));'),
        ("user.ts", "use(import(`./o${name}.ts`));"),
        ("index.html", '<script type="module">import { a } from "./old.ts"</script>'),
    ],
)
def test_a_user_that_makes_no_edge_is_listed_and_keeps_working(tmp_path, path, user):
    rewrite = moved(tmp_path, {"old.ts": OLD, path: user}, "a")
    assert rewrite.texts["old.ts"].startswith('export { a } from "./new";')
    assert [each.text for each in rewrite.mentions] == [user]


def test_a_glob_that_would_find_the_new_file_is_listed(tmp_path):
    user = 'use(import.meta.glob("./plugins/*.ts"));'
    rewrite = moved(tmp_path, {"old.ts": OLD, "user.ts": user}, "a", "plugins/new.ts")
    assert [each.text for each in rewrite.mentions] == [user]
    assert " from " not in rewrite.texts["old.ts"]


def test_code_that_moves_to_another_package_is_imported_through_its_entry(tmp_path):
    files = {
        "package.json": '{"workspaces": ["*"]}',
        "app/package.json": '{"name": "app", "dependencies": {"kit": "*"}}',
        "app/old.ts": "export const a = 1;\nexport const b = a;\n",
        "kit/package.json": '{"name": "kit", "exports": "./index.ts"}',
        "kit/index.ts": 'export * from "./new";\n',
        "kit/new.ts": "export const c = 1;\n",
    }
    texts = moved(tmp_path, files, "a", "kit/new.ts", "app/old.ts").texts
    assert texts["app/old.ts"] == 'import { a } from "kit";\n\nexport const b = a;\n'


@pytest.mark.parametrize("path", ["old.ts", "new.ts"])
def test_a_generated_file_neither_gives_nor_takes_code(tmp_path, path):
    files = {"old.ts": OLD, "new.ts": "export const c = 3;\n"}
    files[path] = (
        f"// This file is generated by a script.\n// Do not edit this file directly.\n\n{files[path]}"
    )
    with pytest.raises(Refusal, match=f"{path} is generated"):
        moved(tmp_path, files, "a")
