"""What `check`, rules and `move` make of Rust."""

import pytest

from archline import read_snapshot
from archline.graph.imports import Role
from tests.server.editor import Editor
from tests.support import archline, commit, open_workspace, write


def package(name, more=""):
    return f'[package]\nname = "{name}"\nedition.workspace = true\n{more}\n'


WORKSPACE = {
    "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nexclude = ["crates/old"]\npackage.edition = "2021"',
    "crates/base/Cargo.toml": package("base"),
    "crates/base/src/lib.rs": "pub struct Id;\n",
    "crates/kit/Cargo.toml": package("kit", '[dependencies]\nbase = { path = "../base" }'),
    "crates/kit/src/lib.rs": "pub use base;\npub struct Fake;\n",
    "crates/old/Cargo.toml": package("old"),
    "crates/old/src/lib.rs": "",
    "crates/shop/Cargo.toml": package("shop", '[dev-dependencies]\nkit = { path = "../kit" }'),
    "crates/shop/src/lib.rs": "mod db;\nmod web;\n",
    "crates/shop/src/db.rs": "mod rows;\npub use rows::Row;\npub struct Pool;\n",
    "crates/shop/src/db/rows.rs": "use super::Pool;\npub struct Row;\n",
    "crates/shop/src/web.rs": "mod pages;\npub use pages::render;\n",
    "crates/shop/src/web/pages.rs": "use crate::db::rows::Row;\npub fn render() {}\n",
}
ROWS, SHOP = "crates/shop/src/db/rows.rs", "crates/shop/Cargo.toml"
LAYERS = '[[rules]]\ntype = "layers"\nname = "shop"\nlayers = ["shop::web", "shop.db"]\n'
NO_FILES = '[[rules]]\ntype = "forbidden"\nname = "pure"\nfrom = ["shop.db"]\nexternal = ["std::fs"]\n'


def findings_after(root, change, before=None):
    write(commit(write(root, WORKSPACE | (before or {}))), change)
    return [(each.code, each.path, each.line) for each in read_snapshot(root, since="HEAD").check()]


def in_rows(code):
    return {ROWS: f"{code}\n{WORKSPACE[ROWS]}"}


def test_a_healthy_workspace_has_no_findings_and_its_members_are_modules(tmp_path):
    write(tmp_path, WORKSPACE)
    assert read_snapshot(tmp_path).check() == []
    modules = open_workspace(tmp_path).codebase.build_modules
    assert {each.name: (each.dependencies, each.dev_dependencies) for each in modules} == {
        "base": (set(), set()),
        "kit": ({"crates/base"}, set()),
        "shop": (set(), {"crates/kit"}),
    }


@pytest.mark.parametrize(
    ("code", "rules", "finding"),
    [
        ("use crate::web::pages::render;", "", "upward-import"),
        ("fn f() { crate::web::render() }", LAYERS, "layer-violation"),
        ("use std::fs::File;", NO_FILES, "forbidden-import"),
        ("use std::fs::{File, read};", NO_FILES.replace("::fs", "::fs::read"), "forbidden-import"),
        ("use std::fs; fn f() { fs::read(a); fs::write(a); }", NO_FILES, "forbidden-import"),
        (
            "use std::fs as d; fn f() { d::read(a); }",
            NO_FILES.replace("::fs", "::fs::read"),
            "forbidden-import",
        ),
        ("use crate::web::pages::{render, self};", LAYERS, "layer-violation"),
        ("use kit::Fake;", "", "undeclared-dependency"),
        ("fn f(_: base::Id) {}", "", "undeclared-dependency"),
    ],
)
def test_a_fault_is_found_in_the_product_unless_it_is_excused_or_for_tests(tmp_path, code, rules, finding):
    before = {"archline.toml": rules}
    assert findings_after(tmp_path / "product", in_rows(code), before) == [(finding, ROWS, 1)]
    assert findings_after(tmp_path / "excused", in_rows(f"// archline: ignore\n{code}"), before) == []
    assert findings_after(tmp_path / "test", in_rows(f"#[cfg(test)]\nmod tests {{ {code} }}"), before) == []


def test_one_comment_on_an_import_excuses_the_paths_that_start_with_it(tmp_path):
    code = "/// Docs.\n// archline: ignore\nuse crate::{\n    web,\n};\nfn f() { web::pages::render() }"
    assert findings_after(tmp_path, in_rows(code), {"archline.toml": LAYERS}) == []


def test_a_crate_that_a_dependency_re_exports_needs_no_declaration(tmp_path):
    before = {SHOP: package("shop", '[dependencies]\nkit = { path = "../kit" }')}
    assert findings_after(tmp_path, in_rows("use kit::base::Id;"), before) == []


def test_modules_may_use_each_other(tmp_path):
    keys = {"crates/shop/src/db/keys.rs": "use super::rows::Row;\npub struct Key;"}
    before = keys | {"crates/shop/src/db.rs": "mod keys;\n" + WORKSPACE["crates/shop/src/db.rs"]}
    assert findings_after(tmp_path, in_rows("use super::keys::Key;"), before) == []


def test_a_module_for_tests_is_a_test_whatever_its_name_and_its_users_are_not_blamed(tmp_path):
    db = "#[cfg(test)]\nmod clock;\n#[cfg(not(test))]\nuse std::time as clock;\nfn f() { clock::now() }\n"
    clock = "crates/shop/src/db/clock.rs"
    change = {
        "crates/shop/src/db.rs": db + WORKSPACE["crates/shop/src/db.rs"],
        clock: "use kit::Fake;\npub fn now() {}",
    }
    assert findings_after(tmp_path, change) == []
    assert open_workspace(tmp_path).codebase.roles[clock] is Role.TEST


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({ROWS: None}, {"db.rs", "web/pages.rs"}),
        ({"crates/shop/src/db.rs": "pub struct Pool;\n"}, {"web/pages.rs"}),
        ({ROWS: None, "crates/shop/src/db/rows/mod.rs": WORKSPACE[ROWS]}, set()),
    ],
)
def test_an_import_of_a_lost_module_is_broken(tmp_path, change, broken):
    found = {(code, path) for code, path, _ in findings_after(tmp_path, change)}
    assert found == {("broken-import", f"crates/shop/src/{path}") for path in broken}


@pytest.mark.parametrize(("source", "codes"), [('"1"', []), ('{ path = "../base" }', ["broken-import"])])
def test_a_crate_from_a_registry_stands_in_for_one_that_has_gone(tmp_path, source, codes):
    change = dict.fromkeys(("crates/base/Cargo.toml", "crates/base/src/lib.rs"))
    change["crates/kit/Cargo.toml"] = package("kit", f"[dependencies]\nbase = {source}")
    assert [code for code, _, _ in findings_after(tmp_path, change)] == codes


def test_move_refuses(tmp_path):
    done = archline("move", ROWS, "crates/shop/src/rows.rs", cwd=write(tmp_path, WORKSPACE))
    assert done.returncode == 2
    assert "Rust" in done.stdout + done.stderr
    assert (tmp_path / ROWS).exists()


def test_the_file_of_a_module_is_in_the_subsystem_of_its_folder(tmp_path):
    files = {"Cargo.toml": '[package]\nname = "a"\nedition = "2021"', "src/lib.rs": "mod db;\nmod web;"}
    for module in ("db", "web"):
        files[f"src/{module}.rs"] = "".join(f"mod m{n};\n" for n in range(12))
        files |= {f"src/{module}/m{n}.rs": f"use super::m{n // 2}::A;\npub struct A;" for n in range(12)}
    cluster = {each.path: each.cluster for each in read_snapshot(write(tmp_path, files)).map().files}
    assert cluster["src/db.rs"] == cluster["src/db/m0.rs"] != cluster["src/web.rs"]


def test_a_crate_of_one_file_is_not_called_by_the_folder_above(tmp_path):
    files = {
        f"lib/{name}/src/m{n}.rs": f"use crate::m{n // 2};" for name in ("db", "web") for n in range(12)
    } | {f"crates/app/src/m{n}.rs": f"use crate::m{n // 2};" for n in range(40)}
    files["lib/lines/src/index.rs"] = ""
    cluster = {each.path: each.cluster for each in read_snapshot(write(tmp_path, files)).map().files}
    assert cluster["lib/lines/src/index.rs"] == "lines"


def test_an_editor_gets_lenses_hovers_and_underlines(tmp_path):
    with Editor(commit(write(tmp_path, WORKSPACE))) as editor:
        editor.ready(ROWS)
        editor.open(ROWS, WORKSPACE[ROWS] + "#[cfg(test)]\nuse kit::Fake;\nuse base::Id;\n")
        editor.expect(ROWS, (4, "undeclared-dependency"))
        assert "test-only" in editor.hover(ROWS, 3, 5)
        assert editor.lenses(ROWS)[2].startswith("used by 2 files")


def test_commands_take_a_module_as_the_code_spells_it(tmp_path):
    write(tmp_path, WORKSPACE)
    assert archline("explain", "shop::db::rows", cwd=tmp_path).stdout.startswith(f"{ROWS}\n")
    assert f"pages.rs:1  ->  {ROWS}" in archline("why", "shop::web", "shop::db", cwd=tmp_path).stdout
    misspelt = archline("explain", "shop::db::rowz", cwd=tmp_path).stderr
    assert "called 'shop::db::rowz'. Did you mean 'shop.db.rows'" in misspelt


def test_init_can_excuse_an_import_of_a_folder_s_own_module(tmp_path):
    files = {
        "Cargo.toml": '[package]\nname = "a"\nedition = "2021"',
        "src/lib.rs": "mod db;\nmod web;",
        "src/db/mod.rs": "use crate::web::Page;\npub struct Row;",
        "src/web/mod.rs": "mod a;\nmod b;\nmod c;\npub struct Page;",
        **{f"src/web/{name}.rs": "use crate::db::Row;" for name in "abc"},
    }
    assert archline("init", cwd=write(tmp_path, files)).returncode == 0
    assert "src/db/mod.rs -> src/web/mod.rs" in (tmp_path / "archline.toml").read_text("utf-8")
    assert read_snapshot(tmp_path).check() == []
