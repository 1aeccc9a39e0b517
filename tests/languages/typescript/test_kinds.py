import pytest

from tests.languages.typescript.projects import options, project
from tests.support import edges, open_workspace, write


@pytest.mark.parametrize(
    ("text", "given", "kind"),
    [
        ("import { type A } from './b'", {}, "type"),
        ("export { type A } from './b'", {}, "type"),
        ("import { A } from './b'; let a: A[]; f<typeof A>; x.A; 'A' // A", {}, "type"),
        ("import * as b from './b'; class C implements b.A {}", {}, "type"),
        ("import { A } from './b'; export type { A }", {}, "type"),
        ("import { A, unused } from './b'; let a: A", {}, "type"),
        ("import { A } from './b'", {}, "runtime"),
        ("import { A } from './b'; export { A }", {}, "runtime"),
        ("import { A } from './b'; let a: A = { A }", {}, "runtime"),
        ("import { A, B } from './b'; class C extends B<A> {}", {}, "runtime"),
        ("import { A } from './b'; let a: A = <A />", {}, "runtime"),
        ("import { A } from './b'; let a: A", {"verbatimModuleSyntax": True}, "runtime"),
        ("import { type A } from './b'", {"verbatimModuleSyntax": True}, "runtime"),
        ("import type { A } from './b'", {"verbatimModuleSyntax": True}, "type"),
        (
            "import { A } from './b'\n@D() class C { constructor(a: A) {} }",
            {"emitDecoratorMetadata": True},
            "runtime",
        ),
        (
            "import { A } from './b'\nexport @D() class C { constructor(a: A) {} }",
            {"emitDecoratorMetadata": True},
            "runtime",
        ),
    ],
)
def test_an_import_that_the_compiler_erases_is_a_type_edge(tmp_path, text, given, kind):
    workspace = project(tmp_path, {"a.tsx": text, "b.ts": "", "tsconfig.json": options(**given)})
    assert edges(workspace) == {("a.tsx", "b.ts", kind)}


DECLARED = {
    "b.ts": "export * from './c'; export { Shape as Form } from './c'; export { Far } from 'library'",
    "c.ts": "export interface Shape {}\nexport class Box {}\nexport type Both = 1\nexport const Both = 1",
}


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("a.ts", "import { Shape, Form } from './b'", "type"),
        ("a.ts", "export { Shape } from './b'", "type"),
        ("a.ts", "import { Shape } from './b'\nconst a = f(b as Shape", "type"),
        ("a.vue", "<script lang='ts'>import { Shape } from './b'; let a: Shape</script>", "type"),
        ("a.ts", "export { Shape, Box } from './b'", "runtime"),
        ("a.ts", "export { Both } from './b'", "runtime"),
        ("a.ts", "export { Far } from './b'", "runtime"),
        ("a.ts", "export * from './b'", "runtime"),
        ("kept/a.ts", "import { Shape } from '../b'", "runtime"),
    ],
)
def test_a_name_that_is_declared_as_a_type_is_one_however_it_is_used(tmp_path, path, text, kind):
    files = DECLARED | {path: text, "kept/tsconfig.json": options(verbatimModuleSyntax=True)}
    assert (path, "b.ts", kind) in edges(project(tmp_path, files))


def test_the_kind_follows_a_change_of_the_declaration(tmp_path):
    workspace = open_workspace(write(tmp_path, DECLARED | {"a.ts": "export { Form } from './b'"}), live=True)
    assert ("a.ts", "b.ts", "type") in edges(workspace)
    workspace.edit("c.ts", "export class Shape {}")
    assert ("a.ts", "b.ts", "runtime") in edges(workspace)


@pytest.mark.parametrize("typed", ["if (a) {", "f(", "if (a) { f(b, ["])
def test_a_stray_bracket_does_not_turn_a_type_into_a_value(tmp_path, typed):
    text = f"""import {{ Box }} from './c'
export class A {{
  first() {{
    {typed}
    return 1;
  }}
  protected second(box: Box, size: number = 0): void {{}}
}}"""
    assert ("a.ts", "c.ts", "type") in edges(project(tmp_path, DECLARED | {"a.ts": text}))
