import pytest

from archline.languages.rewriting import Refusal
from archline.languages.typescript.rewriting import (
    import_for_types,
    import_from_definitions,
    import_in_function,
)
from tests.refactoring.projects import sources_in

LIBRARY = {
    "lib/index.ts": 'export * from "./all";\nexport { default as make, b as c } from "./b";\n'
    "export const own = 1;\n",
    "lib/all.ts": 'export * from "./a";\n',
    "lib/a.ts": "export class A {}\nexport type T = 1;\nexport let count = 0;\n",
    "lib/b.ts": "export const b = 1;\nexport default class {}\n",
}
VERBATIM = {"tsconfig.json": '{"compilerOptions": {"verbatimModuleSyntax": true}}'}


def cured(root, cure, text, target, files=None, path="user.ts"):
    return cure(sources_in(root, LIBRARY | (files or {}) | {path: text}), path, target).texts[path]


def test_names_come_from_their_definitions(tmp_path):
    text = 'import { A, type T, c, make } from "./lib";\n\nexport { c as d } from "./lib";\n'
    assert cured(tmp_path, import_from_definitions, text, "lib/index.ts") == (
        'import { A, type T } from "./lib/a";\nimport make, { b as c } from "./lib/b";\n\n'
        'export { b as d } from "./lib/b";\n'
    )


@pytest.mark.parametrize(
    ("text", "files", "reason"),
    [
        ('import { A, own } from "./lib";', {}, "defined in lib/index.ts itself"),
        ('import * as all from "./lib";', {}, "not known"),
        ('import { missing } from "./lib";', {}, "not known"),
        ('import { A } from "./lib";\nimport "./lib";', {}, "what loading it does"),
        ('import { A } from "./lib";', {"lib/package.json": '{"name": "lib"}'}, "another package"),
        ('import { A } from "./lib";', {"a.test.ts": 'vi.mock("./lib");'}, "mocks"),
        ('import { A } from "./lib";\nnew A();', {"lib/b.ts": "export const b = register();"}, "lib/b.ts"),
    ],
)
def test_a_barrel_is_not_bypassed_where_that_is_unsure(tmp_path, text, files, reason):
    with pytest.raises(Refusal, match=reason):
        cured(tmp_path, import_from_definitions, text, "lib/index.ts", files)


@pytest.mark.parametrize(
    ("before", "after", "target"),
    [
        ('import { A, type T } from "./lib/a";', 'import type { A, T } from "./lib/a";', "a"),
        ('import { type A } from "./lib/a";', 'import type { A } from "./lib/a";', "a"),
        ('import * as A from "./lib/a";', 'import type * as A from "./lib/a";', "a"),
        ('export { T } from "./lib/a";', 'export type { T } from "./lib/a";', "a"),
        (
            'import A, { b } from "./lib/b";',
            'import type A from "./lib/b";\nimport type { b } from "./lib/b";',
            "b",
        ),
    ],
)
def test_an_import_becomes_one_for_types(tmp_path, before, after, target):
    code = "\n\nexport let x: [typeof A, typeof b];\n"
    assert cured(tmp_path, import_for_types, before + code, f"lib/{target}.ts", VERBATIM) == after + code


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("new A();", "as a value"),
        ("export { A };", "may be a value"),
        ("", "does not name"),
        ("class B { @inject a: A; }", "emitDecoratorMetadata"),
    ],
)
def test_a_value_is_not_imported_for_types(tmp_path, code, reason):
    files = {"tsconfig.json": '{"compilerOptions": {"emitDecoratorMetadata": true}}'}
    with pytest.raises(Refusal, match=reason):
        cured(tmp_path, import_for_types, f'import {{ A }} from "./lib/a";\n{code}', "lib/a.ts", files)


def test_an_async_function_waits_for_the_import_where_it_needs_it(tmp_path):
    text = """import make, { b } from './lib/b'

export async function f(event) {
  event.preventDefault()
  // Why.
  return [1].map(() => new make(b))
}
"""
    assert (
        cured(tmp_path, import_in_function, text, "lib/b.ts")
        == """export async function f(event) {
  event.preventDefault()
  const { default: make, b } = await import('./lib/b')
  // Why.
  return [1].map(() => new make(b))
}
"""
    )


def test_a_type_stays_imported_for_the_signature(tmp_path):
    text = 'import { A } from "./lib/a";\nconst f = async (): Promise<A> => { return new A(); };\n'
    assert cured(tmp_path, import_in_function, text, "lib/a.ts") == (
        'import type { A } from "./lib/a";\n'
        'const f = async (): Promise<A> => { const { A } = await import("./lib/a"); return new A(); };\n'
    )


def test_commonjs_requires_in_any_function(tmp_path):
    text = 'const { c } = require("./c");\n\nexports.f = function () {\n  return c;\n};\n'
    assert cured(tmp_path, import_in_function, text, "c.js", {"c.js": "exports.c = 1;\n"}, "user.js") == (
        'exports.f = function () {\n  const { c } = require("./c");\n  return c;\n};\n'
    )


@pytest.mark.parametrize(
    ("name", "code", "reason"),
    [
        ("A", "function f() { A; }", "not async"),
        ("A", "async function f() { A; }\nasync function g() { A; }", "one function"),
        ("A", "async function f(a = A) { A; }", "one function"),
        ("A", "async function f() { A; }\nexport { A };", "exports A"),
        ("A", "async function f() { A; }\nawait f();", "can hang"),
        ("count", "async function f() { count; }", "is a variable"),
    ],
)
def test_an_import_is_not_deferred_where_it_cannot_be_awaited(tmp_path, name, code, reason):
    with pytest.raises(Refusal, match=reason):
        cured(tmp_path, import_in_function, f'import {{ {name} }} from "./lib/a";\n{code}', "lib/a.ts")


SETS_THEN_READS = {
    "lib/index.js": "export * from './z.js'\nexport * from './b.js'\nexport * from './a.js'\n",
    "lib/z.js": "globalThis.size = 5\nexport const z = 1\n",
    "lib/b.js": "export const b = window.size\n",
    "lib/a.js": "import { b, z } from './index.js'\nexport const a = () => b + z\n",
}


def test_definitions_that_run_code_keep_the_order_of_their_barrel(tmp_path):
    rewrite = import_from_definitions(sources_in(tmp_path, SETS_THEN_READS), "lib/a.js", "lib/index.js")
    assert rewrite.texts["lib/a.js"].startswith("import { z } from './z.js'\nimport { b } from './b.js'\n")


def test_a_global_must_still_be_set_before_it_is_read(tmp_path):
    files = SETS_THEN_READS | {
        "lib/a.js": "import { b } from './index.js'\nexport const a = () => b\n",
        "main.js": "import { a } from './lib/a.js'\nimport { z } from './lib/z.js'\nuse(a, z)\n",
    }
    with pytest.raises(Refusal, match=r"lib/b\.js would read window\.size before lib/z\.js has set it"):
        import_from_definitions(sources_in(tmp_path, files), "lib/a.js", "lib/index.js")


def test_a_type_from_another_package_joins_the_imports_of_packages(tmp_path):
    files = {
        "package.json": '{"workspaces": ["*"]}',
        "kit/package.json": '{"name": "kit", "exports": "./index.ts"}',
        "kit/index.ts": "export type T = 1\n",
        "app/package.json": '{"name": "app", "dependencies": {"kit": "*"}}',
        "app/index.ts": "export * from 'kit'\nexport * from './b'\n",
        "app/b.ts": "export const b = 1\n",
        "app/a.ts": "import x from 'react'\n\n"
        "import type { T } from './index'\nimport { b } from './index'\n\nx<T>(b)\n",
    }
    text = import_from_definitions(sources_in(tmp_path, files), "app/a.ts", "app/index.ts").texts["app/a.ts"]
    assert text.startswith("import type { T } from 'kit'\nimport x from 'react'\n\nimport { b } from './b'\n")
