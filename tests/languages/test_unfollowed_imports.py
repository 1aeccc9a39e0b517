"""An import that cannot be followed is counted, so that a check never passes over it in silence."""

import json

import pytest

from tests.support import archline_json, commit, edges, open_workspace, write


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("a.py", "import_module(name)\n__import__(f'shop.{name}')\nimport_module('.a', other)\n", 3),
        ("a.py", "def import_module(name): ...\n# import_module(name)\nimport_module('os')\n", 0),
        ("a.ts", "import(name); require(`./${name}`); import('./' + name)", 3),
        ("a.ts", "import.meta.glob<Page>(pattern); import.meta.url", 1),
        ("a.js", "import(name); require.context(folder); import.meta.glob(pattern)", 3),
        ("a.ts", "class A { import(file) {} require(name) {} }\ninterface B { import(file: F): void }", 0),
        ("a.js", "function require(name) {}\nrequire(name); loader.import(name)", 0),
        ("a.ts", "new Worker('w.js'); new SharedWorker(`/${a}.js?v`); new Worker(join(top, 'a', 'w.js'))", 3),
        ("a.ts", "new Worker('mail', f); new Worker('https://a.b/w.js'); startWorker('w.js')", 0),
        ("a.js", "require.resolve(name); require.resolve('./a', { paths }); require.resolve('./gone')", 3),
        ("a.js", "require.resolve('react'); require.resolve('./a.css'); require.resolve.paths('a')", 0),
        ("a.js", "define([name, './gone', 'jquery', 'exports', 'text!./a.html'], f)", 2),
        ("a.js", "// define(['./gone'])\nmodel.define('a', [b]); define('a', {}); define([ /* a */ ], f)", 0),
        ("a.js", "const load = require('module').createRequire(url); load(name); a.load(b); unload(c)", 1),
        ("a.js", "const log = require('module').createRequire(url)('debug'); log(text); log('./gone')", 0),
        ("a.js", "const paths = require('module').createRequire(url).resolve.paths; paths(name)", 0),
        ("a.js", "const load = require('module').createRequire(join(dirname(f(url)), 'a')); load(name)", 1),
        ("A.java", "import module shop.db;\nimport module java.base;\nclass A { Row row; }", 1),
        ("A.java", "import module.Row;\nclass A { Row row; }", 0),
        ("A.java", "class A { \\u0052ow row; }", 2),
        ("A.java", 'class A { String text = "\\u0052"; }', 0),
        ("A.java", "class A { void f() { /* Row row; } }", 1),
        ("A.java", 'package p; class A { class B {} Object b = Class.forName("p.A$B"); }', 1),
        (
            "A.java",
            'package p; class A { Object b = Class.forName("org.Driver"); } // Class.forName("p.A")',
            0,
        ),
        ("a.cpp", "import std;\nimport shop.db;\n/*\nimport old;\n*/\nexport import :rows;\n", 2),
    ],
)
def test_it_is_unresolved(tmp_path, path, text, count):
    links = open_workspace(write(tmp_path, {path: text})).codebase.links[path]
    assert sum(link.unresolved for link in links) == count


@pytest.mark.parametrize("text", ["import __main__", "from __main__ import run"])
def test_the_running_script_is_no_file_of_the_project(tmp_path, text):
    write(tmp_path, {"a.py": text, "tools/__main__.py": "def run(): ..."})
    links = open_workspace(tmp_path).codebase.links["a.py"]
    assert [(link.target, link.unresolved) for link in links] == [(None, False)]


def test_the_import_of_a_header_is_followed(tmp_path):
    assert edges(write(tmp_path, {"a.cpp": 'import "b.h";\n', "b.h": ""})) == {("a.cpp", "b.h", "runtime")}


@pytest.mark.parametrize(("table", "is_unresolved"), [('#include "b.h"\n', True), ("ROW(1)\n", False)])
def test_a_table_is_unresolved_if_it_hides_an_include(tmp_path, table, is_unresolved):
    write(tmp_path, {"a.c": '#include "rows.inc"\n', "rows.inc": table, "b.h": ""})
    assert [link.unresolved for link in open_workspace(tmp_path).codebase.links["a.c"]] == [is_unresolved]


CREATE = "import { createRequire } from 'node:module'\n"


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("a.js", "export default { plugin: require.resolve('./b') }", "deferred"),
        ("a.ts", "new Worker(require.resolve('./b.js'))", "deferred"),
        ("a.js", "define('a', [\n  'require', // Given.\n  './b',\n], function (require, b) {})", "runtime"),
        ("a.js", "(function (f) { define(['./b'], f) })(g)", "deferred"),
        ("a.ts", CREATE + "const load = createRequire(import.meta.url)\nload('./b')", "runtime"),
        ("a.ts", CREATE + "function f() {\n  createRequire(import.meta.url)('./b')\n}", "deferred"),
        (
            "a.astro",
            "---\n---\n<p>{import('./b').then(f)}</p><Code code={`await import('./c')`} />",
            "deferred",
        ),
    ],
)
def test_other_ways_to_name_a_script_are_followed(tmp_path, path, text, kind):
    workspace = open_workspace(write(tmp_path, {path: text, "b.js": ""}))
    assert edges(workspace) == {(path, "b.js", kind)}
    assert not any(link.unresolved for link in workspace.codebase.links[path])


def test_a_name_from_amd_s_base_folder_is_unresolved(tmp_path):
    write(tmp_path, {"js/a.js": "define(['views/b', 'jquery'], f)", "js/views/b.js": ""})
    links = open_workspace(tmp_path).codebase.links["js/a.js"]
    assert [(link.module, link.unresolved) for link in links] == [("views/b", True)]


def test_scripts_and_markup_are_unread_but_build_scripts_are_not(tmp_path):
    files = dict.fromkeys(["A.kt", "tool.main.kts", "Page.xaml", "build.gradle.kts"], "")
    assert archline_json("check", cwd=write(tmp_path, files))["unread"] == {"Kotlin script": 1, "XAML": 1}


@pytest.mark.parametrize(
    ("init", "loaded"),
    [
        ("__all__ = [\n    'b',  # Not 'c'.\n    'value',\n]", "b"),
        ("__all__: list[str] = ['b']\n__all__ += ('c',)", "b c"),
        ("__all__ = ['b', 'c']\nfrom .b import *\ndef c(): ...", ""),
        ("__all__ = []\n__all__.append('b')\n__all__.extend(('c',))", "b c"),
        ("__all__ = []\n__all__[:] = ['b']\n__all__.insert(0, 'c')", "b c"),
        ("__all__ = PUBLIC = \\\n    ['b']", "b"),
        ("__all__ = dir()\n__all__.remove('b')\n__all__.extend(n for n in dir() if n != 'c')", ""),
        ("", ""),
    ],
)
def test_a_star_import_loads_the_listed_submodules(tmp_path, init, loaded):
    write(tmp_path, {"p/__init__.py": init, "p/a.py": "from . import *", "p/b.py": "", "p/c.py": ""})
    targets = open_workspace(tmp_path).codebase.edges["p/a.py"]
    assert set(targets) == {f"p/{name}.py" for name in ("__init__", *loaded.split())}


def test_a_star_import_of_a_listed_folder_is_unresolved_and_not_broken(tmp_path):
    commit(write(tmp_path, {"p/__init__.py": "__all__ = ['b']", "p/b.py": "", "a.py": "from p import *"}))
    write(tmp_path, {"p/__init__.py": "__all__ = [name[:-3] for name in os.listdir(HERE)]"})
    checked = archline_json("check", "--since", "HEAD", cwd=tmp_path)
    assert (checked["findings"], checked["unresolved"]) == ([], 1)


@pytest.mark.parametrize(
    ("code", "targets"),
    [
        ("sys.modules['p.b'].run()", ["p/b.py"]),
        ("b = sys.modules.get('p.b', None)", ["p/b.py"]),
        ("sys.modules['p.b'] = fake; del sys.modules['p.b']  # sys.modules['p.b']", []),
        ("sys.modules[__name__], sys.modules['numpy'], sys.modules['p.made_up']", []),
    ],
)
def test_a_read_of_sys_modules_names_a_module(tmp_path, code, targets):
    write(tmp_path, {"p/__init__.py": "", "p/a.py": f"import sys\n{code}\n", "p/b.py": ""})
    links = open_workspace(tmp_path).codebase.links["p/a.py"][1:]
    assert [(link.target, link.site.line, link.site.kind.label) for link in links] == [
        (target, 1, "type") for target in targets
    ]


def test_each_read_of_sys_modules_has_its_own_place(tmp_path):
    code = "import sys; sys.modules['b']\n\nsys.modules['b'], sys.modules['b']\n"
    links = open_workspace(write(tmp_path, {"a.py": code, "b.py": ""})).codebase.links["a.py"]
    places = [(link.site.line, link.site.column, link.site.end_column) for link in links[1:]]
    assert places == [(0, 25, 26), (2, 13, 14), (2, 31, 32)]


def test_another_folder_s_table_is_unresolved(tmp_path):
    write(tmp_path, {"db/a.c": '#include "../ui/rows.inc"\n', "ui/rows.inc": "ROW(1)\n"})
    assert [link.unresolved for link in open_workspace(tmp_path).codebase.links["db/a.c"]] == [True]


def commands(flags):
    return {
        "compile_commands.json": json.dumps([{"directory": ".", "file": "a.c", "command": f"cc {flags}"}])
    }


@pytest.mark.parametrize(
    "build",
    [
        commands("-include lib/all.h -include stdio.h"),
        commands("-Xclang -include -Xclang all.h -Ilib"),
        commands("/FIall.h /Ilib"),
        {"CMakeLists.txt": "add_library(a a.c)\ntarget_precompile_headers(a PRIVATE <stdio.h> lib/all.h)"},
    ],
)
def test_a_forced_include_is_followed_and_declares_its_names(tmp_path, build):
    files = {"a.c": "int f() { return g(); }", "lib/all.h": "int g();", "lib/g.c": "int g() { return 1; }"}
    assert edges(write(tmp_path, files | build)) == {
        ("a.c", "lib/all.h", "runtime"),
        ("a.c", "lib/g.c", "runtime"),
    }


@pytest.mark.parametrize(("name", "count"), [("a.org/shop/db.(*Row).open", 1), ("runtime.nanotime", 0)])
def test_a_link_name_into_the_project_is_unresolved(tmp_path, name, count):
    code = f'package a\n\nimport _ "unsafe"\n\n//go:linkname f {name}\nfunc f()\n'
    write(tmp_path, {"go.mod": "module a.org/shop", "a.go": code, "db/db.go": "package db"})
    assert sum(link.unresolved for link in open_workspace(tmp_path).codebase.links["a.go"]) == count
