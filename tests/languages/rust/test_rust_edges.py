"""Which files a Rust file leads to. Each project is model-written, with the edges that the language gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline import read_snapshot
from archline.graph.imports import Kind, Role
from tests.languages.histories import assert_updates_equal_cold_runs, histories
from tests.support import open_workspace, write


def package(name, more="", edition='edition = "2021"'):
    return f'[package]\nname = "{name}"\n{edition}\n{more}\n'


SHOP = {
    "Cargo.toml": package("shop", '[dependencies]\nlog = "0.4"'),
    "src/lib.rs": "#[macro_use]\nmod macros;\nmod db;\nmod user;\nmod prelude;\n",
    "src/macros.rs": "macro_rules! trace { () => {} }\n#[macro_export]\nmacro_rules! shout { () => {} }\n",
    "src/db.rs": "pub mod rows;\nmod open;\npub mod r#type;\npub use self::open::open;\npub use rows::Row;\n",
    "src/db/rows.rs": "pub struct Row;\npub enum Key { Id }\npub fn count() {}\nstruct Hidden;\n",
    "src/db/open.rs": "pub fn open() {}\nimpl super::Row { pub fn load() {} }\n",
    "src/db/type.rs": "pub const TEXT: u8 = 0;\n",
    "src/prelude.rs": "pub use crate::db::rows::*;\npub use std::fmt::Display;\n",
}


def targets(root, source, definitions=False):
    snapshot = read_snapshot(root)
    assert not snapshot.gaps().unresolved
    found = (edge.target for edge in snapshot.graph(definitions).edges if edge.source == source)
    return " ".join(path.removeprefix("src/").removesuffix(".rs") for path in found)


@pytest.mark.parametrize(
    ("code", "direct", "definers"),
    [
        ("use crate::db::Row;", "db", "db/rows"),
        ("use crate::{db::{self, rows::{Key::*, count as n}}};", "db db/rows", "db/rows"),
        ("use crate::db; fn f() { db::open(); }", "db", "db/open"),
        ("use super::db as d; fn f(_: d::rows::Row) {}", "db db/rows", "db/rows"),
        ("use crate::db::r#type::TEXT;", "db/type", "db/type"),
        ("fn f() { match k { crate::db::rows::Key::Id => {} } }", "db/rows", "db/rows"),
        ("#[derive(crate::db::Row)] struct A;", "db", "db/rows"),
        ('fn f() { println!("{}", crate::db::rows::count()); }', "db/rows", "db/rows"),
        ("fn f() { <crate::db::Row as Default>::default(); }", "db", "db/rows"),
        ("fn f() { Vec::<crate::db::Row>::new(); }", "db", "db/rows"),
        ("fn f() { crate :: db :: rows :: count (); }", "db/rows", "db/rows"),
        ("use crate::db; impl :: db :: rows :: Row { fn f(_: &'db :: rows :: Key) {} }", "db", ""),
        ("use crate::db::rows::Row; fn f() { Row::load(); }", "db/open db/rows", "db/open db/rows"),
        ("impl crate::db::rows::Row { fn f(&self) { Self::load() } }", "db/open db/rows", "db/open db/rows"),
        ("impl crate::db::rows::Row { fn f(&self) { self.load() } }", "db/open db/rows", "db/open db/rows"),
        ("use crate::prelude::*; fn f(_: Row) {}", "prelude", "db/rows"),
        ("use crate::prelude::*; fn f() { A { ..count() }; }", "prelude", "db/rows"),
        ("use crate::prelude::*; fn f(_: Hidden, _: &dyn Display) { x.count(); }", "prelude", ""),
        ("use crate::db::*; fn f() { rows::count(); }", "db db/rows", "db/rows"),
        ("fn f() { use crate::db::rows; rows::count() } fn g() { rows::x() }", "db/rows", "db/rows"),
        ('fn f() { g(); #[path = "db/type.rs"] mod t; t::TEXT }', "db/type", "db/type"),
        ("mod db { pub fn open() {} } fn f() { db::open(); }", "", ""),
        ("use log::log; fn f() { log::info!(); }", "", ""),
        ("fn f() { trace!(); }", "macros", "macros"),
        ("fn f() { crate::shout!(); }", "macros", "macros"),
        ("macro_rules! trace { () => {} } fn f() { trace!(); }", "", ""),
        ("macro_rules! m { ($db:ident) => { $db::a(); $crate::db::rows::count() } }", "db/rows", "db/rows"),
        ("macro_rules! m { () => { super::db::rows::count(); super::only::there() } }", "db/rows", "db/rows"),
        ("macro_rules! m { ($n:ident) => { mod $n { use super::db::Row; } } }", "", ""),
        ("macro_rules! m { () => { mod a { $crate::db::rows::count(); } } }", "db/rows", "db/rows"),
        ("macro_rules! m { () => { mod a {} use super::db::rows::count; } }", "db/rows", "db/rows"),
        (
            'struct A { #[serde(rename = "crate::db::Row", with = "crate::db::rows")] a: u8 }',
            "db/rows",
            "",
        ),
        ('struct A(#[cfg_attr(x, serde(default = "super::db::rows::count"))] u8);', "db/rows", "db/rows"),
        ("fn f() { quote! { crate::db::Row; crate::gone::X } }", "", ""),
        ("pub(in crate::user) fn f() {}", "", ""),
        ('// crate::db::Row\n/* /* */ crate::db::Row */ const A: &str = "crate::db::Row";', "", ""),
        ('const A: &str = r##""# crate::db::Row"##; const B: &[u8] = br"\\"; use crate::db;', "db", ""),
        ("fn f<'a>(_: &'a u8) { ('\"', '\\'', '{'); } use crate::db::Row;", "db", "db/rows"),
    ],
)
def test_what_code_names(tmp_path, code, direct, definers):
    write(tmp_path, SHOP | {"src/user.rs": code})
    assert (targets(tmp_path, "src/user.rs"), targets(tmp_path, "src/user.rs", True)) == (direct, definers)


@pytest.mark.parametrize(
    ("declaration", "files"),
    [
        ('#[path = "x/y.rs"] pub mod os;', "x/y"),
        ('#[cfg(unix)] #[path = "u.rs"] mod os;\n#[cfg(windows)] #[path = "w.rs"] mod os;', "u w"),
        ('#[cfg_attr(unix, path = "u.rs")]\n#[cfg_attr(windows, path = "w.rs")]\nmod os;', "u w"),
        ('#[cfg_attr(unix, path = "u.rs")] mod os;', "sys/os u"),
        ('/// path = "w.rs"\n#[doc(hidden)] mod os;', "sys/os"),
        ("cfg_if! { if #[cfg(a)] { mod u; use u as os; } else { mod w; use w as os; } }", "sys/u sys/w"),
        ("cfg_net! { #![doc(hidden)] pub(crate) mod os; }", "sys/os"),
        ("cfg_select! { unix => { mod u; use u as os; } _ => { mod w; use w as os; } }", "sys/u sys/w"),
        ("modules!(os, other);", "sys/os"),
        ("mod a { pub mod os; } use a::os;", "sys/a/os"),
        ('mod a { #[path = "z.rs"] pub mod os; } use a::os;', "sys/a/z"),
        ('#[path = "x"] mod a { pub mod y; } use a::y as os;', "x/y"),
        ('pub mod os { include!("x/y.rs"); }', "x/y"),
    ],
)
def test_where_a_module_is(tmp_path, declaration, files):
    everywhere = {f"src/{name}.rs": "pub fn page() {}" for name in files.split()}
    sys = f"{declaration}\n"
    lib = "mod sys;\nfn f() { sys::os::page() }"
    write(tmp_path, everywhere | {"Cargo.toml": package("a"), "src/lib.rs": lib, "src/sys.rs": sys})
    assert targets(tmp_path, "src/lib.rs", True) == files
    assert not any(link.unresolved for link in open_workspace(tmp_path).codebase.links["src/sys.rs"])


def test_an_included_file_sees_the_names_around_it(tmp_path):
    user = 'use crate::db::rows;\ninclude!("parts/a.rs");'
    write(
        tmp_path,
        SHOP | {"src/user.rs": user, "src/parts/a.rs": "fn f() { rows::count(); super::db::open() }"},
    )
    assert targets(tmp_path, "src/user.rs") == "db/rows parts/a"
    assert targets(tmp_path, "src/parts/a.rs") == "db db/rows"


def test_paths_of_2015_start_at_the_root(tmp_path):
    files = {
        "Cargo.toml": package("a", '[dependencies]\nb = { path = "b" }', edition=""),
        "src/lib.rs": "#[macro_use] extern crate b as bee;\nmod db;\nmod keys;\nmod user;\nfn top() {}",
        "src/user.rs": "use {db::Row, top};\nuse bee::Hive;\nfn f() { ::keys::new(); buzz!(); }",
        "src/db.rs": "pub struct Row;",
        "src/keys.rs": "pub fn new() {}",
        "b/Cargo.toml": package("b"),
        "b/src/lib.rs": "mod noise;\npub struct Hive;",
        "b/src/noise.rs": "#[macro_export] macro_rules! buzz { () => {} }",
    }
    assert targets(write(tmp_path, files), "src/user.rs") == "b/src/lib b/src/noise db keys lib"


@pytest.mark.parametrize(
    ("own", "shared", "crate", "found"),
    [
        ('[dependencies]\nshop-db = { path = "../db" }', "", "store", "crates/db/store"),
        ('[dependencies]\nd = { package = "shop-db", path = "../db" }', "", "d", "crates/db/store"),
        (
            "[dependencies]\nd.workspace = true",
            'd = { package = "shop-db", path = "crates/db" }',
            "d",
            "crates/db/store",
        ),
        ("[target.'cfg(unix)'.dependencies.shop-db]\npath = '..\\db'", "", "store", "crates/db/store"),
        (
            '[dependencies]\nshop-db = "1"',
            '[patch.crates-io]\nshop-db = { path = "crates/db" }',
            "store",
            "crates/db/store",
        ),
        ('[dependencies]\nstore = "1"', "", "store", ""),
    ],
)
def test_which_crate_a_name_means(tmp_path, own, shared, crate, found):
    files = {
        "Cargo.toml": f'[workspace]\nmembers = ["crates/*"]\n[workspace.dependencies]\n{shared}',
        "crates/db/Cargo.toml": package("shop-db", '[lib]\nname = "store"\npath = "store.rs"'),
        "crates/db/store.rs": "pub struct Row;",
        "crates/web/Cargo.toml": package("web", own),
        "crates/web/src/lib.rs": f"use {crate}::Row;",
    }
    assert targets(write(tmp_path, files), "crates/web/src/lib.rs") == found


def test_each_target_is_a_crate_with_its_own_root_name_and_role(tmp_path):
    more = '[[bin]]\nname = "tool"\npath = "cli/start.rs"\n'
    more += '[[test]]\nname = "it"\npath = "checks/all.rs"'
    roots = [
        "src/main.rs",
        "src/bin/b/main.rs",
        "cli/start.rs",
        "checks/all.rs",
        "examples/e/main.rs",
        "build.rs",
    ]
    parts = {root: root.rpartition("/")[0] + "/" * ("/" in root) + "part.rs" for root in roots}
    files = dict.fromkeys(roots, "mod part;\nconst A: u8 = 0;") | dict.fromkeys(
        parts.values(), "use crate::A;"
    )
    write(tmp_path, files | {"Cargo.toml": package("my-app", more)})
    codebase = open_workspace(tmp_path).codebase
    assert {root: list(codebase.edges[part]) for root, part in parts.items()} == {
        root: [root] for root in roots
    }
    assert [codebase.modules[path] for path in (*roots[:2], *parts.values())] == [
        *("my_app.main", "my_app.bin.b", "my_app.part", "my_app.bin.b.part", "my_app.bin.tool.part"),
        *("checks/part.rs", "examples/e/part.rs", "part.rs"),
    ]
    assert [codebase.roles[parts[root]] for root in roots[2:]] == [
        Role.SOURCE,
        Role.TEST,
        Role.AUXILIARY,
        Role.AUXILIARY,
    ]


def test_a_file_that_two_crates_share_leads_to_both_roots(tmp_path):
    root = "mod shared;\nconst NAME: u8 = 0;"
    files = {"src/lib.rs": root, "src/main.rs": root, "src/shared.rs": "use crate::NAME;"}
    assert targets(write(tmp_path, files | {"Cargo.toml": package("a")}), "src/shared.rs") == "lib main"


def test_crates_without_manifests_are_found_by_their_folders(tmp_path):
    files = {
        "db/src/lib.rs": "pub mod rows;",
        "db/src/rows.rs": "pub struct Row;",
        "web/main.rs": "mod pages;\nconst A: u8 = 0;",
        "web/pages.rs": "use crate::A;\nuse db::rows::Row;",
    }
    assert targets(write(tmp_path, files), "web/pages.rs") == "db/src/rows web/main"


def test_imports_that_go_round_in_circles_end(tmp_path):
    files = {
        "src/lib.rs": '#[path = "lib.rs"] mod again;\npub mod a;\npub mod b;\nuse a::{Lost, Found};',
        "src/a.rs": "pub use crate::b::*;\npub use crate::b::Lost;\npub use self::x::*;",
        "src/b.rs": 'pub use crate::a::*;\npub use crate::a::Lost;\npub struct Found;\ninclude!("b.rs");',
    }
    snapshot = read_snapshot(write(tmp_path, files | {"Cargo.toml": package("a")}))
    assert ("src/lib.rs", "src/b.rs") in {(edge.source, edge.target) for edge in snapshot.graph(True).edges}
    assert snapshot.reading_faults() == []


@pytest.mark.parametrize(
    ("code", "missing"),
    [
        ("use crate::gone::A;\nfn f() { A::new() }", "shop.gone"),
        ("use crate::db::gone;\nfn f() { gone::g() }", "shop.db.gone"),
        ("use crate::db;\nfn f() { db::gone::g() }", "shop.db.gone"),
        ("mod gone;", "shop.user.gone"),
        ("use forgotten::A;", "shop.user.forgotten"),
        ('include!(concat!(env!("OUT_DIR"), "/made.rs"));', "a computed name"),
    ],
)
def test_what_should_be_there_and_is_not_is_a_gap(tmp_path, code, missing):
    gaps = read_snapshot(write(tmp_path, SHOP | {"src/user.rs": code, "src/user/forgotten.rs": ""})).gaps()
    assert [each.module for each in gaps.unresolved] == [missing]


def test_a_path_is_one_gap_even_in_a_file_that_no_crate_reaches(tmp_path):
    write(tmp_path, SHOP | {"src/user.rs": "", "src/db/old.rs": "use crate::gone::A;"})
    gaps = read_snapshot(tmp_path).gaps()
    assert [each.module for each in gaps.unresolved] == ["shop.gone"]


@pytest.mark.parametrize(
    ("text", "words"),
    [("[package]\nname =\n", "2: This file is not valid TOML"), ("[package]", "1: This file has neither")],
)
def test_a_broken_manifest_is_reported_and_the_crate_still_resolves(tmp_path, text, words):
    write(tmp_path, SHOP | {"Cargo.toml": text, "src/user.rs": "use crate::db::Row;"})
    assert targets(tmp_path, "src/user.rs") == "db"
    write(tmp_path, {"tests/broken/in/Cargo.toml": "["})
    (fault,) = read_snapshot(tmp_path).reading_faults()
    assert fault.startswith(f"Cargo.toml:{words}")


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("#[cfg(test)]\nmod tests { use crate::db::rows::Row; }", Kind.TEST),
        ("#[cfg(all(unix, test))]\nuse crate::db::rows::Row;", Kind.TEST),
        ("#[tokio::test(flavor = 1)]\nasync fn t<A, B>() { crate::db::rows::count() }", Kind.TEST),
        ("struct A { #[cfg(test)] row: Map<u8, crate::db::rows::Row>, b: u8 }", Kind.TEST),
        ("fn f() { #[cfg(test)] crate::db::rows::count(); }", Kind.TEST),
        ("#[cfg_attr(test, derive(crate::db::rows::Row))]\nstruct A;", Kind.TEST),
        ("#![cfg(test)]\nfn f() {}\nuse crate::db::rows::Row;", Kind.TEST),
        ("struct A { #[cfg(test)] a: u8, row: crate::db::rows::Row }", Kind.RUNTIME),
        ("#[cfg(test)]\nmod tests {}\nuse crate::db::rows::Row;", Kind.RUNTIME),
        ("#[cfg(not(test))]\nuse crate::db::rows::Row;", Kind.RUNTIME),
        ('#[cfg(any(test, feature = "test"))]\nuse crate::db::rows::Row;', Kind.RUNTIME),
        ("#[cfg_attr(test, derive(Debug))]\nstruct A(crate::db::rows::Row);", Kind.RUNTIME),
    ],
)
def test_code_for_tests_is_told_from_the_product(tmp_path, code, kind):
    edges = open_workspace(write(tmp_path, SHOP | {"src/user.rs": code})).codebase.edges
    assert edges["src/user.rs"]["src/db/rows.rs"].kind is kind
    assert kind.label == "runtime"


@pytest.mark.parametrize(
    "typed",
    [
        "use crate::",
        "use extern",
        "use crate::{db::",
        "fn f(",
        "fn f() {",
        "fn f() { g(",
        'const A: &str = "',
        "/*",
        "#[",
        "impl",
        "}",
    ],
)
def test_half_typed_code_loses_nothing_below_it(tmp_path, typed):
    rows = f'{typed}\nasync fn count() {{ g("a") }}\nuse crate::prelude::Display;\n'
    write(tmp_path, SHOP | {"src/db/rows.rs": rows, "src/user.rs": "use crate::db::rows::count;"})
    edges = open_workspace(tmp_path).codebase.edges
    assert "src/db/rows.rs" in edges["src/user.rs"]
    assert "src/prelude.rs" in edges["src/db/rows.rs"]


def test_a_file_nested_too_deeply_is_skipped(tmp_path):
    deep = "".join(f"{' ' * depth}mod a {{\n" for depth in range(500)) + "}" * 500
    assert "nested" in open_workspace(write(tmp_path, {"lib.rs": deep})).skipped["lib.rs"]


PATHS = ["Cargo.toml", "b/Cargo.toml", "b/src/lib.rs", "src/lib.rs", "src/main.rs", "tests/t.rs"]
PATHS += ["src/a.rs", "src/a/mod.rs", "src/a/c.rs", "src/c.rs"]
MANIFESTS = [package("a", '[workspace]\n[dependencies]\nb = { path = "b" }'), package("b", edition=""), "["]
LINES = [
    *("mod a;", "pub mod c;", "#[cfg(test)] mod c;", "#[macro_use] mod a;", '#[path = "c.rs"] mod a;'),
    *('include!("c.rs");', "m!(c);", "pub struct S;", "pub fn f() {}", "impl S { fn n() {} }", "fn h() {"),
    *("#[macro_export] macro_rules! m { () => {} }", "extern crate b;", "pub use crate::a::*;"),
    *("use super::*;", "pub use c::S;", "use b::S;", "use crate::c;", "use a::f;", "pub use self::c::*;"),
    *("fn g() { S::n(); c::f(); m!(); f() }", "#[cfg(test)] mod t { use crate::S; }"),
]


def text_for(path):
    lines = st.lists(st.sampled_from(LINES), max_size=6).map("\n".join)
    return st.sampled_from(MANIFESTS) if path.endswith(".toml") else lines


@settings(max_examples=60)
@given(histories(PATHS, text_for))
def test_updates_equal_cold_runs(history):
    assert_updates_equal_cold_runs(history)
