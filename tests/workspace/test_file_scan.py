import os
import sys

import pytest

from archline.languages.typescript import reader
from archline.report.terminal_text import printable
from archline.workspace.file_scan import scan
from tests.support import edges, open_workspace, write

SOURCES = {
    "a.py": "s = '{}'\nimport größe\n",
    "a.ts": "const s = '{}';\nimport './größe';\n",
    "a.c": 'char *s = "{}";\n#include "größe.h"\n',
    "A.java": 'class A {{ String s = "{}";\nGröße g; }}\n',
}


@pytest.mark.parametrize("path", SOURCES)
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_utf8_is_read_however_it_is_saved_and_a_wide_encoding_is_named(path, encoding):
    text = SOURCES[path].format("")
    saved = f"\ufeff{text}".replace("\n", "\r\n")
    assert scan(path, saved.encode()) == scan(path, text)
    assert "save it as UTF-8" in scan(path, saved.encode(encoding)).skipped


@pytest.mark.parametrize("path", SOURCES)
@pytest.mark.parametrize("before", [0, 9000])
def test_a_lone_nul_is_read_and_unmarked_utf16_is_named_wherever_they_stand(path, before):
    padding, text = "\n" * before, SOURCES[path]
    assert scan(path, padding + text.format("\0")) == scan(path, padding + text.format(" "))
    assert "UTF-16" in scan(path, padding.encode() + text.encode("utf-16-le")).skipped


def test_bytes_that_are_not_utf8_lose_no_other_import():
    assert scan("a.py", b"# coding: nonsense\n# \xff\nimport b\n").facts.imports[0].module == "b"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
@pytest.mark.parametrize("name", ["a\u3000b", " a ", "a\nb", "a\tb", os.fsdecode(b"caf\xe9")])
def test_any_legal_name_is_read(tmp_path, name):
    write(tmp_path, {f"{name}/{name}.ts": "import '../b'", "b.ts": ""})
    assert edges(tmp_path) == {(f"{name}/{name}.ts", "b.ts", "runtime")}


def test_spaces_print_as_they_are_and_controls_do_not():
    assert printable("a\u3000b\u00a0c\u200cd") == "a\u3000b\u00a0c\u200cd"
    assert printable("a\n\x1b\u202e\udce9") == r"a\n\x1b\u202e\udce9"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.js", "export const rows = [" + "row(1,2)," * 500 + "];\n"),
        ("a.js", "export const script = '" + "function a(b){return c(b)}" * 100 + "';\n"),
        ("a.js", "import { c } from './c';\n" + "function a(b){return c(b)}" * 100),
        ("a.vue", '<template><path transform="' + "rotate(1) " * 500 + '"/></template>\n'),
    ],
    ids=["table", "string", "import", "markup"],
)
def test_one_long_line_makes_no_bundle(path, text):
    assert scan(path, text).facts


@pytest.mark.parametrize("live", [False, True])
def test_a_crash_in_resolving_is_reported_until_its_cause_is_gone(tmp_path, monkeypatch, live):
    resolve = reader.resolve

    def divide(view):
        return 1 / len(view.text("package.json").strip("{}"))

    def fragile(view, path, facts):
        if path == "a.ts":
            view.memo(divide)
        return resolve(view, path, facts)

    monkeypatch.setattr(reader, "resolve", fragile)
    files = {"a.ts": "import './b'", "b.ts": "import './a'", "package.json": "{}"}
    workspace = open_workspace(write(tmp_path, files), live)
    [complaint] = workspace.complaints()
    assert (complaint.path, complaint.may_hide_imports) == ("a.ts", True)
    assert "ZeroDivisionError" in complaint.message
    assert edges(workspace) == {("b.ts", "a.ts", "runtime")}
    if live:
        workspace.edit("package.json", "{ }")
        assert not workspace.complaints() and len(edges(workspace)) == 2
