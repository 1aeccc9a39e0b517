"""Where Go's imports lead, and which files are built together."""

import pytest

from archline.graph.imports import Role
from archline.languages.conditions import both
from archline.languages.go.constraints import condition_of
from tests.support import open_workspace, write


def links(root, files, path="app/main.go"):
    """The targets, with `module` for what is external and `?module` for a gap."""
    found = open_workspace(write(root, files)).codebase.links[path]
    return sorted(link.target or "?" * link.unresolved + link.module for link in found)


def main(imported, code="var _ = lib.F"):
    return {"app/main.go": f"package main\nimport {imported}\n{code}\n"}


LIB = {"lib/go.mod": "module x.test/lib\n", "lib/f.go": "package lib\nfunc F() {}\n"}
APP = "module x.test/app\n\nrequire (\n\tx.test/lib v1.0.0 // indirect\n)\n"
MANIFESTS = {
    "replaced": ({"app/go.mod": APP + "replace x.test/lib v1.0.0 => ../lib\n"}, "lib/f.go"),
    "as saved on Windows": (
        {
            "app/go.mod": ("\ufeff" + APP + 'replace (\n"x.test/lib"=>..\\lib\\ // why\n)').replace(
                "\n", "\r\n"
            )
        },
        "lib/f.go",
    ),
    "in a workspace": ({"app/go.mod": APP, "go.work": "use (\n./app\n./lib\n)\n"}, "lib/f.go"),
    "which git ignores": (
        {"app/go.mod": APP, "go.work": "use app\nuse ./lib\n", ".gitignore": "go.work\n"},
        "lib/f.go",
    ),
    "replaced by a workspace": (
        {"app/go.mod": APP, "go.work": "use ./app\nreplace x.test/lib => ./lib\n"},
        "lib/f.go",
    ),
    "outside the workspace": ({"app/go.mod": APP, "go.work": "use ./lib\n"}, "?x.test/lib"),
    "a published copy": ({"app/go.mod": APP}, "?x.test/lib"),
    "from outside any module": ({}, "lib/f.go"),
    "not yet required": ({"app/go.mod": "module x.test/app\n"}, "lib/f.go"),
}


@pytest.mark.parametrize(("manifests", "target"), MANIFESTS.values(), ids=MANIFESTS)
def test_another_module(tmp_path, manifests, target):
    assert links(tmp_path, LIB | manifests | main('"x.test/lib"')) == [target]


def test_what_looks_like_the_project_s_own_is_a_gap(tmp_path):
    files = {"go.mod": "module x.test/m\nrequire x.test/m/v2 v2.0.0\n", "lib/f.go": "package lib\n"}
    imports = '("fmt"; "x.test/m/gone"; "x.test/m/v2/lib"; ours "x.test/m/lib"; "x.test/more")'
    assert links(tmp_path, files | main(imports, "var _ = ours.Made")) == [
        *("?x.test/m/gone", "?x.test/m/lib.Made", "fmt", "lib/f.go", "x.test/m/v2/lib", "x.test/more")
    ]


def test_a_vendored_package_is_a_file_and_a_library(tmp_path):
    files = {"go.mod": APP, "vendor/x.test/lib/f.go": LIB["lib/f.go"]}
    assert links(tmp_path, files | main('"x.test/lib"')) == ["vendor/x.test/lib/f.go", "x.test/lib"]


def test_without_a_module_the_project_s_folder_is_part_of_the_path(tmp_path):
    files = {"lib/f.go": LIB["lib/f.go"], "errors/e.go": "package errors\n"}
    imports = '("x.test/me/shop/lib"; "x.test/pkg/errors")'
    assert links(tmp_path / "shop", files | main(imports)) == ["lib/f.go", "x.test/pkg/errors"]


@pytest.mark.parametrize(
    ("name", "targets"), [("_", ["lib/a.go", "lib/b.go"]), ("", ["lib/lib.go"]), (".", ["lib/lib.go"])]
)
def test_an_import_that_gives_no_name_still_leads_to_its_package(tmp_path, name, targets):
    files = {f"lib/{stem}.go": "package lib\nfunc init() {}\n" for stem in ("a", "b", "a_test")}
    files |= {"go.mod": "module m\n", "lib/lib.go": "package lib\n", "lib/a0.go": "package main\n"}
    assert links(tmp_path, files | main(f'{name} "m/lib"', "")) == targets


def test_a_blank_import_leads_to_calls_that_are_made_for_their_effect(tmp_path):
    codes = {
        "a": "var _ io.Reader = f()",
        "b": "var _ = f",
        "c": "func f() { var _ = f() }",
        "d": "var _ = f()",
    }
    files = {f"lib/{stem}.go": f"package lib\n{code}\n" for stem, code in codes.items()}
    assert links(tmp_path, files | {"go.mod": "module m\n"} | main('_ "m/lib"', "")) == ["lib/d.go"]


VARIANTS = {
    "go.mod": "module m\n",
    "kind.go": "package p\ntype Kind int\n",
    "open_linux.go": "package p\nfunc open() {}\nfunc (Kind) shut() {}\nvar _ = open\n",
    "open_windows_arm64.go": "package p\nfunc open() {}\nfunc (Kind) shut() {}\n",
    "other.go": "// +build !linux,!windows\n\npackage p\nfunc open() {}\nfunc (Kind) shut() {}\n",
    "gen.go": "//go:build ignore\n\npackage p\nfunc open() {}\n",
    "_old.go": "package p\nfunc open() {}\n",
    "shut_test.go": "//go:build plan9\n\npackage p\nfunc (Kind) shut() {}\n",
}


@pytest.mark.parametrize("code", ["var _ = open", "func f(k Kind) { k.shut() }"])
@pytest.mark.parametrize(
    ("constraint", "seen"),
    [
        ("!purego", "open_linux.go open_windows_arm64.go other.go"),
        ("android", "open_linux.go"),
        ("unix && !linux", "other.go"),
        ("!(unix || amd64)", "open_windows_arm64.go other.go"),
        ("ignore", ""),
    ],
)
def test_a_file_sees_each_variant_that_can_be_built_with_it(tmp_path, code, constraint, seen):
    files = VARIANTS | {"user.go": f"// Licence.\n\n//go:build {constraint}\n\npackage p\n{code}\n"}
    assert set(links(tmp_path, files, "user.go")) - {"kind.go"} == set(seen.split())


def test_programs_in_one_folder_keep_to_their_own_declarations(tmp_path):
    program = "package main\nfunc main() { run() }\nfunc run() {}\n"
    assert links(tmp_path, {"a.go": program, "b.go": program}, "a.go") == []


@pytest.mark.parametrize(
    ("one", "other", "can_meet"),
    [
        ("go1.21", "!go1.20", False),
        ("go1.20", "!go1.21", True),
        ("a || b && c", "!a && !c", False),
        ("(a &&", "b", True),
    ],
)
def test_constraints(one, other, can_meet):
    assert bool(both(condition_of(one), condition_of(other))) == can_meet


def test_cgo_leads_to_the_headers_that_it_includes(tmp_path):
    files = {
        "app/main.go": 'package main\n/*\n#include <stdio.h>\n#include "own.h"\n*/\n'
        '// #include "far.h"\nimport "C"\n',
        "app/flags.go": 'package main\n// #cgo linux CFLAGS: -O2 -I${SRCDIR}/../inc\nimport "C"\n',
        "app/own.h": "",
        "inc/far.h": "",
    }
    assert links(tmp_path, files) == ["C", "app/own.h", "inc/far.h", "stdio.h"]


def test_roles(tmp_path):
    expected = {
        "a/a.go": Role.SOURCE,
        "a/a_test.go": Role.TEST,
        "a/testdata/in.go": Role.TEST,
        "cmd/test/run.go": Role.SOURCE,
        "test/suite.go": Role.TEST,
        "test/all_test.go": Role.TEST,
        "a/_old/b.go": Role.AUXILIARY,
        "vendor/x.test/b/b.go": Role.VENDORED,
    }
    files = dict.fromkeys(expected, "package a\n")
    files["a/a.pb.go"] = "//go:build linux\n\n// Code generated for you; DO NOT EDIT.\n\npackage a\n"
    roles = open_workspace(write(tmp_path, files)).codebase.roles
    assert roles == expected | {"a/a.pb.go": Role.GENERATED}


def test_a_damaged_manifest_is_reported(tmp_path):
    workspace = open_workspace(write(tmp_path, {"go.mod": "module m\nrequire (\n", **main('"m/a"')}))
    assert [(each.line, each.message) for each in workspace.complaints()] == [
        (2, "This `require` block is never closed")
    ]
