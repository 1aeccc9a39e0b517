"""Small random programs whose files import each other, and what Python and Node.js make of them."""

import json
import subprocess
import sys

from archline import read_snapshot
from archline.rules.load_order.state import LoadState

MODULES = ("p", "p.a", "p.b", "p.q", "p.q.c", "p.q.d")
SCRIPTS = ("a", "b", "c", "d", "e")
ORDER_ERRORS = ("ImportError", "AttributeError", "NameError", "ReferenceError", "TypeError")

_PYTHON_ORACLE = """
import importlib, json, sys
outcomes = []
for folder, module in json.load(sys.stdin):
    sys.path[0] = folder
    sys.path_importer_cache.clear()
    for name in [name for name in sys.modules if name.partition(".")[0] == "p"]:
        del sys.modules[name]
    try:
        importlib.import_module(module)
        outcomes.append(None)
    except Exception as error:
        outcomes.append(f"{type(error).__name__}: {error}")
print(json.dumps(outcomes))
"""
_NODE_ORACLE = """
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
const outcomes = [];
for (const file of JSON.parse(readFileSync(0, "utf8")))
  outcomes.push(await import(pathToFileURL(file)).then(() => null, String));
console.log(JSON.stringify(outcomes));
"""


def python_path(module):
    return module.replace(".", "/") + ("/__init__.py" if module in ("p", "p.q") else ".py")


def python_module(rng, module, uses):
    """Each module defines a class and a function. No statement fails for any reason but the order."""
    own = module.replace(".", "_")
    lazy = rng.choice(MODULES)
    statements = [
        f"class C_{own}: x = 1",
        f"def f_{own}():\n    from {lazy} import C_{lazy.replace('.', '_')}"
        if rng.random() < 0.4
        else f"def f_{own}(): return C_{own}",
    ]
    for _ in range(rng.randint(0, uses)):
        target = rng.choice([each for each in MODULES if each != module])
        tag = target.replace(".", "_")
        package, _, leaf = target.rpartition(".")
        forms = [
            f"import {target}",
            f"import {target} as m",
            f"from {target} import C_{tag} as k",
            f"from {target} import f_{tag} as g\nlater = lambda: g()",
            f"import {target}\nv = {target}.C_{tag}.x",
            f"import {target} as m\nclass Sub(m.C_{tag}): pass",
            f"import {target} as m\ndef h(x=m.C_{tag}): pass",
            f"import {target} as m\ndef h(x: m.C_{tag}): return m.f_{tag}",
            f"import {target} as m\nclass Own:\n    m = str\n    v = m.upper",
            f"import {target} as m\nv = False and m.C_{tag}",
            f"import {target} as m\ndef h(): return m.C_{tag}\nh()",
            f"def h():\n    from {target} import C_{tag}\nh()",
            f"def inner():\n    import {target} as m\n    return m.C_{tag}\ndef h(): inner()\nv = [h()]",
            f"class Made:\n    def __init__(self):\n        from {target} import C_{tag}\nv = Made()",
            f"from {target} import f_{tag} as g\ng()",
            f"import {target} as m\nv = m.f_{tag}()",
            f"import {target} as m\nfor i in (1, 2):\n    v = m.C_{tag}",
            f"import {target} as m\nfor i in (1, 2):\n    if i: continue\n    v = m.C_{tag}",
            f"import {target} as m\nwhile True:\n    v = m.C_{tag}\n    break",
            f"import {target} as m\nv = [m.C_{tag} for i in range(2)], [m.upper for m in 'a']",
            f"try:\n    from {target} import C_{tag} as k\nexcept ImportError:\n    k = None",
            f"try:\n    from {target} import C_{tag} as k\nexcept KeyError:\n    k = None",
            f"from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from {target} import C_{tag}",
            f"if __name__ == '__main__':\n    from {target} import C_{tag}",
            f"from {target} import *\nv = C_{tag}",
            f"from {package} import {leaf} as m\nv = m.C_{tag}" if package else "import p",
        ]
        statements.append(rng.choice(forms))
    return "".join(f"{each}\n" for each in rng.sample(statements, len(statements)))


def python_program(rng, uses=2):
    return {python_path(module): python_module(rng, module, uses) for module in MODULES}


def script(rng, own, uses):
    """Each exports one of every kind of declaration. `all.js` passes them all on."""
    declarations = [
        f"export const k{own} = {{ x: 1 }};",
        f"export class C{own} {{ field = k{own}; }}",
        f"export var v{own} = {{ x: 1 }};",
        f"export function f{own}() {{ return {rng.choice(['1', f'k{own}'])}; }}",
        f"const d = {{ x: 1 }};\nexport {rng.choice(['default d', '{ d as default }'])};",
    ]
    statements = []
    for number in range(rng.randint(0, uses)):
        other, n = rng.choice([each for each in SCRIPTS if each != own]), f"n{number}"
        source = f"'./{other if rng.random() < 0.8 else 'all'}.js'"
        imports = {kind: f"import {{ {kind}{other} as {n} }} from {source};\n" for kind in "Ckvf"}
        forms = [
            f"import {source};",
            f"export {{ k{other} as {n}{own} }} from {source};",
            f"import {n} from './{other}.js';\n{n}.x;",
            f"import * as {n} from {source};\n[{n}.k{other}];",
            f"import * as {n} from {source};\n[{n}];",
            f"{imports['C']}class S{n} extends {n} {{}}",
            f"{imports['C']}new {n}();",
            f"{imports['k']}class S{n} {{ static s = {n}; }}",
            f"{imports['k']}class S{n} {{ s = {n}; m() {{ return {n}; }} }}",
            f"{imports['k']}class S{n} {{ constructor() {{ this.s = {n}; }} }}\nnew S{n}();",
            f"{imports['k']}const o{n} = {{ {n} }};",
            f"{imports['k']}const o{n} = `${{{n}.x}}`;",
            f"{imports['k']}const o{n} = () => {n};",
            f"{imports['k']}const o{n} = () => {n};\no{n}();",
            f"{imports['k']}(function () {{ return {n}; }})();",
            f"{imports['k']}(({n}) => {n})(1);",
            f"{imports['k']}(() => {{ if (Math) return; {n}; }})();",
            f"{imports['k']}{{ const {n} = 1; {n}; }}",
            f"{imports['k']}try {{ {n}; }} catch {{}}",
            f"{imports['k']}false && {n};",
            f"{imports['k']}for (const i of [1]) {{ {n}; }}",
            f"{imports['k']}for (const {n} of [1]) {{ {n}; }}",
            f"{imports['k']}for (const i of [1]) {{ if (i) break; {n}; }}",
            f"{imports['k']}do {{ {n}; }} while (false);",
            f"{imports['v']}[{n}];",
            f"{imports['v']}{n}.x;",
            f"{imports['v']}{n}?.x;",
            f"{imports['f']}[{n}];",
            f"{imports['f']}{n}();",
        ]
        statements.append(rng.choice(forms))
    rest = declarations[2:] + statements
    return "".join(f"{each}\n" for each in declarations[:2] + rng.sample(rest, len(rest)))


def script_program(rng, uses=2):
    barrel = "".join(f"export * from './{name}.js';\n" for name in rng.sample(SCRIPTS, len(SCRIPTS)))
    files = {f"{name}.js": script(rng, name, uses) for name in SCRIPTS}
    return files | {"all.js": barrel, "package.json": '{"type": "module", "main": "a.js"}'}


def _outcomes(command, asked):
    done = subprocess.run(command, input=json.dumps(asked), capture_output=True, text=True, check=True)
    outcomes = json.loads(done.stdout)
    assert all(each is None or each.startswith(ORDER_ERRORS) for each in outcomes), outcomes
    return outcomes


def python_errors(entries):
    """For each folder and module: what importing it first raises, or None."""
    return _outcomes([sys.executable, "-BSc", _PYTHON_ORACLE], [(str(a), b) for a, b in entries])


def node_errors(files):
    """The same for files, of which no two may share a folder."""
    return _outcomes(["node", "--input-type=module", "-e", _NODE_ORACLE], list(map(str, files)))


def fails_from(folder):
    """Whether we take it that a file of this program fails when it is loaded first."""
    state = LoadState(read_snapshot(folder).state.workspace.sources)

    def fails(path):
        approaches = state.approaches_from(path, state.graph.cycles_of(state.graph.reached_from([path])))
        return any(any(state.failures(each)) for each in approaches)

    return fails
