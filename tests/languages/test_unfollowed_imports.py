"""An import that cannot be followed is counted, so that a check never passes over it in silence."""

import pytest

from tests.support import edges, open_workspace, write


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
        ("A.java", "import module shop.db;\nimport module java.base;\nclass A { Row row; }", 1),
        ("A.java", "import module.Row;\nclass A { Row row; }", 0),
        ("a.cpp", "import std;\nimport shop.db;\n/*\nimport old;\n*/\nexport import :rows;\n", 2),
    ],
)
def test_it_is_unresolved(tmp_path, path, text, count):
    links = open_workspace(write(tmp_path, {path: text})).codebase.links[path]
    assert sum(link.unresolved for link in links) == count


def test_the_import_of_a_header_is_followed(tmp_path):
    assert edges(write(tmp_path, {"a.cpp": 'import "b.h";\n', "b.h": ""})) == {("a.cpp", "b.h", "runtime")}


@pytest.mark.parametrize(("table", "is_unresolved"), [('#include "b.h"\n', True), ("ROW(1)\n", False)])
def test_a_table_is_unresolved_if_it_hides_an_include(tmp_path, table, is_unresolved):
    write(tmp_path, {"a.c": '#include "rows.inc"\n', "rows.inc": table, "b.h": ""})
    assert [link.unresolved for link in open_workspace(tmp_path).codebase.links["a.c"]] == [is_unresolved]
