"""A call is judged as an import is, but gets no finding where its include has been judged already."""

import pytest

from archline import read_snapshot, update_baseline
from tests.support import commit, write

RULE = '[[rules]]\ntype = "forbidden"\nname = "R"\nfrom = ["db/"]\nto = ["ui/"]\n'
PROJECT = {
    "db/rows.h": "int rows(void);",
    "db/rows.c": "int rows(void) { return 1; }",
    "ui/all.h": '#include "draw.h"',
    "ui/draw.h": "int draw(void);",
    **{
        f"ui/{name}.c": f'#include "db/rows.h"\nint {name}(void) {{ rows(); }}' for name in ("draw", "a", "b")
    },
    "main.c": '#include "ui/draw.h"\nint main(void) { draw(); }',
}
CALL = "\nint rows(void) { return draw(); }"


def findings(root, change, before=None, since="HEAD"):
    commit(write(root, PROJECT | (before or {})))
    found = read_snapshot(write(root, change), since=since).check()
    return [(each.code, each.line, each.target) for each in found if not each.known]


@pytest.mark.parametrize(("settings", "code"), [("", "upward-import"), (RULE, "forbidden-import")])
@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("int draw(void);", [(2, "ui/draw.c")]),
        ('#include "ui/draw.h"', [(1, "ui/draw.h")]),
        ('#include "ui/all.h"', [(1, "ui/all.h")]),
        ('#include "ui/draw.h" // archline: ignore', []),
    ],
)
def test_one_fault_is_one_finding(tmp_path, settings, code, opening, expected):
    found = findings(tmp_path, {"db/rows.c": opening + CALL}, {"archline.toml": settings})
    assert found == [(code, *each) for each in expected]


UMBRELLA = {"archline.toml": RULE, "app.h": '#include "ui/draw.h"', "db/rows.c": '#include "app.h"'}


def test_an_old_chain_through_a_header_hides_no_new_call(tmp_path):
    found = findings(tmp_path, {"db/rows.c": f'#include "app.h"{CALL}'}, UMBRELLA)
    assert found == [("forbidden-import", 2, "ui/draw.c")]


def test_nor_does_a_chain_that_the_baseline_accepts(tmp_path):
    update_baseline(read_snapshot(write(tmp_path, PROJECT | UMBRELLA)))
    found = findings(tmp_path, {"db/rows.c": f'#include "app.h"{CALL}'}, UMBRELLA, since=None)
    assert found == [("forbidden-import", 2, "ui/draw.c")]


def test_a_rule_that_ignores_an_include_ignores_its_calls(tmp_path):
    settings = f'{RULE}ignore = ["db/rows.c -> ui/draw.h"]'
    before = {"archline.toml": settings, "db/rows.c": '#include "ui/draw.h"'}
    assert not findings(tmp_path, {"db/rows.c": f'#include "ui/draw.h"{CALL}'}, before)


@pytest.mark.parametrize(
    "change",
    [{"db/rows.c": None}, {"db/rows.c": ""}, {"db/rows.c": None, "db/count.c": PROJECT["db/rows.c"]}],
    ids=["deleted", "emptied", "renamed"],
)
def test_a_lost_definition_breaks_no_import(tmp_path, change):
    assert not findings(tmp_path, change)


def test_a_lost_module_breaks_its_import(tmp_path):
    before = {"shop.cppm": "export module shop;", "till.cpp": "import shop;"}
    assert findings(tmp_path, {"shop.cppm": None}, before) == [("broken-import", 1, "shop")]


def test_folders_that_cmake_now_computes_break_no_import(tmp_path):
    before = {"CMakeLists.txt": "include_directories(x)", "x/twin.h": "", "y/twin.h": ""}
    before["till.c"] = '#include "twin.h"'
    assert not findings(tmp_path, {"CMakeLists.txt": "include_directories(${FOUND})"}, before)
