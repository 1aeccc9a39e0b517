import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.languages.histories import assert_updates_equal_cold_runs, histories
from tests.support import open_workspace, write

DATABASE = "build/compile_commands.json"
PROJECT = {
    ".gitignore": "build/\n",
    "build/config.h": "",
    "build/flags.rsp": "/nologo\r\n@more.rsp\r\n",
    "build/more.rsp": '@flags.rsp /I"..\\two words"',
    **dict.fromkeys(["src/near.h", "lib/near.h", "one/twin.h", "two words/twin.h", "win/config.h"], ""),
    **dict.fromkeys(["include/shop/cart.h", "compat/time.h", "compat/sys/stat.h", "src/table.def"], ""),
}


def outcome(root, operand, files=None, path="src/main.c"):
    write(root, PROJECT | (files or {}) | {path: f"#include {operand}\n"})
    [link] = open_workspace(root).codebase.links[path]
    return link.target or ("unresolved" if link.unresolved else "outside")


def database(top, flags, file="src/main.c"):
    top = Path(top).as_posix()
    command = f"cc {flags.replace('TOP', top)} -c {top}/{file}"
    return {
        DATABASE: json.dumps([{"directory": f"{top}/build", "file": f"{top}/{file}", "command": command}])
    }


@pytest.mark.parametrize(
    ("operand", "expected"),
    [
        ('"near.h"', "src/near.h"),
        ('"../lib/near.h"', "lib/near.h"),
        ('"..\\lib\\near.h"', "lib/near.h"),
        ('"lib/near.h"', "lib/near.h"),
        ("<shop/cart.h>", "include/shop/cart.h"),
        ('"cart.h"', "include/shop/cart.h"),
        ('"time.h"', "compat/time.h"),
        ('"hop/cart.h"', "outside"),
        ('"shop/gone.h"', "unresolved"),
        ('"../gone.h"', "unresolved"),
        ('"twin.h"', "unresolved"),
        ("<near.h>", "unresolved"),
        ('"gone.h"', "unresolved"),
        ("SOME_MACRO", "unresolved"),
        ("<time.h>", "outside"),
        ("<sys/stat.h>", "outside"),
        ("<vector>", "outside"),
        ("<zlib.h>", "outside"),
        ('"stdio.h"', "outside"),
        ('"Windows.h"', "outside"),
        ('"table.def"', "outside"),
        ('"Near.h"', "src/near.h"),
        ('"..\\LIB\\NEAR.H"', "lib/near.h"),
        ('"Cart.h"', "include/shop/cart.h"),
        ("<Shop/Cart.h>", "include/shop/cart.h"),
        ("<Cart.h>", "unresolved"),
        ('"Twin.h"', "unresolved"),
        ('"Time.h"', "unresolved"),
        ("<Time.h>", "outside"),
    ],
)
def test_without_a_database(tmp_path, operand, expected):
    assert outcome(tmp_path, operand) == expected


@pytest.mark.parametrize(
    ("flags", "operand", "expected"),
    [
        ("-ITOP/one", '"twin.h"', "one/twin.h"),
        ('-I "TOP/two words" -I../one', "<twin.h>", "two words/twin.h"),
        ("-I../two\\ words", "<twin.h>", "two words/twin.h"),
        ('-isystem "../two words" -I../one', "<twin.h>", "one/twin.h"),
        ("-I../lib", '"near.h"', "src/near.h"),
        ("-I../lib", "<near.h>", "lib/near.h"),
        ("-I../compat", "<time.h>", "compat/time.h"),
        ("-iquote ../compat", "<time.h>", "outside"),
        ("-I/usr/include", "<shop/cart.h>", "outside"),
        ("-I. -I../win", '"config.h"', "outside"),
        ("-external:I../one", "<twin.h>", "one/twin.h"),
        ("/external:I ../lib /I..\\src", "<near.h>", "src/near.h"),
        ("/imsvc ../one", "<twin.h>", "one/twin.h"),
        ("-isystem=../one", "<twin.h>", "one/twin.h"),
        ("@missing.rsp @flags.rsp -I../one", "<twin.h>", "two words/twin.h"),
        ("--options-file flags.rsp", "<twin.h>", "two words/twin.h"),
        ("-I../one", "<Twin.h>", "one/twin.h"),
        ("-I../compat", "<Time.h>", "compat/time.h"),
        ("-I/usr/include", "<Shop/Cart.h>", "outside"),
    ],
)
def test_with_a_database(tmp_path, flags, operand, expected):
    assert outcome(tmp_path, operand, database(tmp_path.resolve(), flags)) == expected


def test_another_case_counts_only_where_the_written_one_finds_nothing(tmp_path):
    assert outcome(tmp_path, '"Util.h"', {"src/util.h": ""}) == "src/util.h"
    assert outcome(tmp_path, '"Util.h"', {"lib/Util.h": ""}) == "lib/Util.h"
    assert outcome(tmp_path, '"list.h"', {"lib/List.h": ""}) == "lib/List.h"
    files = database(tmp_path.resolve(), "-I../lib") | {"lib/String.h": ""}
    assert outcome(tmp_path, "<string.h>", files) == "outside"


def test_a_database_from_another_machine(tmp_path):
    assert outcome(tmp_path, "<twin.h>", database("/in/a/container", "-ITOP/one")) == "one/twin.h"
    entry = {"directory": "C:\\p\\build", "file": "C:\\p\\src\\main.c", "arguments": ["cl", "/Ic:\\p\\one"]}
    assert outcome(tmp_path, "<twin.h>", {DATABASE: json.dumps([entry])}) == "one/twin.h"


def test_a_header_borrows_nearby_commands_if_they_agree(tmp_path):
    entries = [
        {"directory": str(tmp_path.resolve()), "file": file, "arguments": ["cc", f"-I{folder}"]}
        for file, folder in (("src/a.c", "one"), ("lib/b.c", "two words"))
    ]
    files = {DATABASE: json.dumps(entries)}
    assert outcome(tmp_path, '"twin.h"', files, "src/a.h") == "one/twin.h"
    assert outcome(tmp_path, '"twin.h"', files, "include/c.h") == "unresolved"


def test_a_wrapper_does_not_include_itself(tmp_path):
    files = database(tmp_path.resolve(), "-I../one '-I../two words'") | {
        "one/twin.h": "#include_next <twin.h>"
    }
    workspace = open_workspace(write(tmp_path, PROJECT | files))
    assert list(workspace.codebase.edges["one/twin.h"]) == ["two words/twin.h"]


@pytest.mark.parametrize("text", ['[\n{"file": ', "{}", '[{"file": "a.c"}]', "[" * 100_000], ids=range(4))
def test_a_broken_database_is_reported_and_the_rest_resolves(tmp_path, text):
    assert outcome(tmp_path, "<shop/cart.h>", {DATABASE: text}) == "include/shop/cart.h"
    assert [each.path for each in open_workspace(tmp_path).complaints()] == [DATABASE]


def test_a_header_and_its_source_are_one_unit(tmp_path):
    files = {
        **dict.fromkeys(["a/near.h", "a/near.cpp", "a/near.inl", "include/far.h", "include/only.h"], ""),
        **dict.fromkeys(["include/port.h", "other/far.c"], ""),
        "src/far.c": "#include <far.h>",
        "tests/only.c": "#include <only.h>",
        "unix/port.c": "#include <port.h>",
        "win/port.c": "#include <port.h>",
    }
    followed = open_workspace(write(tmp_path, files)).resolver.followed
    shared = {path: unit for path in files if (unit := followed(path)[1]) != path}
    assert shared == {"a/near.h": "a/near.cpp", "a/near.inl": "a/near.cpp", "include/far.h": "src/far.c"}


OPERANDS = st.sampled_from(['"a.h"', "<a.h>", '"x/a.h"', '"../y/b.h"', "<b.h>", '"b.h"', '"A.h"', "<time.h>"])
CODE = st.lists(OPERANDS.map("#include {}\n".format), max_size=3).map("".join)
DATABASES = st.sampled_from(["-I../x", "-I../y -I../x", ""]).map(
    lambda flags: database("/b", flags, "z/a.c")[DATABASE]
)
PATHS = ["x/a.h", "y/a.h", "x/b.h", "y/B.h", "y/time.h", "z/a.c", "x/b.c", "z/b.c", DATABASE]


@settings(max_examples=60)
@given(histories(PATHS, lambda path: DATABASES | st.just("[") if path == DATABASE else CODE))
def test_updates_equal_cold_runs(history):
    assert_updates_equal_cold_runs(history)
