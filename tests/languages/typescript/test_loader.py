"""What counts as running when a script loads, beyond what the random programs try."""

import pytest

from tests.rules.load_programs import fails_from, node_errors
from tests.support import write

# `b` runs before anything in `a` has.
A = """import './b.js';
export class Late { static make() {} }
export function hoisted() {}
export const Component = () => 1;
"""
TYPED = A + "export enum Colour { Red }\nexport const enum Size { Big }\nexport interface Shape {}\n"
IMPORT = "import { Late } from './a.js';\n"


def fails(root, files, entry="a.ts"):
    return fails_from(write(root, {"package.json": '{"type": "module"}'} | files))(entry)


def test_a_use_fails_as_in_node(tmp_path):
    uses = [
        "export { Late };",
        "export default Late;",
        "export default class extends Late {}",
        "export default function () { return Late; }",
        "typeof Late;",
        "Late?.make();",
        "globalThis.none?.(Late);",
        "globalThis.none?.member.call(Late);",
        "globalThis.none?.[Late];",
        "null ?? 1 ?? Late;",
        "Math ? 1 : Late;",
        "if (Late) {}",
        "if (!Math) Late;",
        "for (const each of [Late]) {}",
        "const { make } = Late;",
        "const { x = Late } = { x: 1 };",
        "const table = { [Late.name]: 1 };",
        "const table = { get late() { return Late; }, Late: 1 };",
        "String.raw`${Late}`;",
        "class Own { static { Late; } }",
        "class Own { static run = () => Late; }",
        "class Base { field = Late; }\nclass Own extends Base {}\nnew Own();",
        "function* make() { Late; }\nmake();",
        "(async () => { await 1; Late; })();",
        "(() => { if (Math) { var Late = 1; } return Late; })();",
        "(function ({ Late }) { return Late; })({});",
        "(function Late() { return Late; })();",
        "outer();\nfunction outer() { inner(); }\nfunction inner() { return Late; }",
        "function again(n) { if (n) again(0); }\nagain(1);",
        "let run = () => Late;\nrun = () => 1;\nrun();",
        "function run() { return Late; }\nrun = () => 1;\nrun();",
        "setTimeout(() => Late);",
    ]
    folders = [tmp_path / str(number) for number in range(len(uses))]
    ours = [
        fails(at, {"a.js": A, "b.js": IMPORT + use}, "a.js") for at, use in zip(folders, uses, strict=True)
    ]
    theirs = map(bool, node_errors(folder / "a.js" for folder in folders))
    assert dict(zip(uses, ours, strict=True)) == dict(zip(uses, theirs, strict=True))


@pytest.mark.parametrize(
    ("code", "is_failing"),
    [
        ("class Own extends Late<string> implements Shape {}", True),
        ("export abstract class Own implements Late {}", False),
        ("const x = (Late as unknown)!;", True),
        ("const x = hoisted<Late>() as Late;", False),
        ("let x: typeof Late = hoisted;", False),
        ("declare class Own extends Late {}\nhoisted();", False),
        ("@register(Late) export class Own {}", True),
        ("const x = Colour.Red;", True),
        ("const x = [Colour];", False),
        ("const x = Size.Big;", False),
        ("const x = <Component />;", True),
        ("const x = <div id={Late.name} />;", True),
        ("const x = () => <Component />;", False),
    ],
)
def test_types_are_erased_and_values_are_not(tmp_path, code, is_failing):
    imports = "import { Late, Colour, Size, Shape, Component, hoisted } from './a.js';\n"
    assert fails(tmp_path, {"a.ts": TYPED, "b.tsx": imports + code}) == is_failing


@pytest.mark.parametrize(
    ("statement", "options", "is_failing"),
    [
        ("import { Own } from './b.js'; export const f = () => Own;", "", True),
        ("import type { Own } from './b.js';", "", False),
        ("import { Own } from './b.js'; let x: Own;", "", False),
        ("import { Own } from './b.js';", "", False),
        ("import { Own } from './b.js';", '"verbatimModuleSyntax": true', True),
        ("export { Own } from './b.js';", "", True),
        ("const later = import('./b.js');", "", False),
        ("const { Own } = require('./b.js');", "", False),
    ],
)
def test_only_an_import_that_the_compiler_keeps_loads(tmp_path, statement, options, is_failing):
    files = {
        "a.ts": f"{statement}\nexport class Late {{}}",
        "b.ts": f"{IMPORT}export class Own extends Late {{}}",
    }
    assert fails(tmp_path, files | {"tsconfig.json": f'{{"compilerOptions": {{{options}}}}}'}) == is_failing


@pytest.mark.parametrize(("use", "is_failing"), [("[Late];", False), ("class Own extends Late {}", True)])
def test_compiled_to_commonjs_a_missing_name_is_undefined(tmp_path, use, is_failing):
    config = {"tsconfig.json": '{"compilerOptions": {"module": "CommonJS"}}'}
    assert fails(tmp_path, config | {"a.ts": A, "b.ts": IMPORT + use}) == is_failing


@pytest.mark.parametrize(
    ("suffix", "attributes", "is_failing"),
    [("vue", "", True), ("vue", " setup", False), ("svelte", "", False)],
)
def test_a_script_that_runs_for_each_instance_reads_nothing(tmp_path, suffix, attributes, is_failing):
    component = f"<script{attributes}>\n{IMPORT}const parts = {{ Late }};\n</script>\n"
    files = {"a.js": A.replace("b.js", f"b.{suffix}"), f"b.{suffix}": component}
    assert fails(tmp_path, files, "a.js") == is_failing


def test_half_typed_code_is_never_taken_to_run(tmp_path):
    text = IMPORT + "export function f(x) {\n  if (x) { g(x); }\n  const y = new Late();\n  Late.make();\n}\n"
    for cut in range(len(IMPORT), len(text)):
        for broken in (text[:cut], text[:cut] + text[cut + 1 :]):
            assert not fails(tmp_path, {"a.js": A, "b.js": broken}, "a.js"), broken


def test_half_typed_code_hides_no_failure_above_it(tmp_path):
    assert fails(tmp_path, {"a.ts": A, "b.ts": f"{IMPORT}class Own extends Late {{}}\nfunction f( {{"})
