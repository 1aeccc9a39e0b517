"""What `check` and the editor say of Go."""

import pytest

from archline import read_snapshot
from archline.api.live_project import LiveProject
from tests.rules.projects import accept, check, found
from tests.server.editor import Editor
from tests.support import archline, commit, write

FAILS = " // expect: import-fails"


def code(package, *imports, top=""):
    """A file that declares `F`, and uses that of each import. An import may be followed by a comment."""
    paths = [each.partition(" ") for each in imports]
    lines = [f'import "m/{path}" {comment}' for path, _, comment in paths]
    uses = [f"var _ = {path}.F" for path, _, _ in paths]
    return "\n".join([f"{top}package {package}", *lines, *uses, "func F() {}", ""])


SHOP = {
    "go.mod": "module m\n",
    "web/web.go": code("web", "orders"),
    "web/more.go": code("web", "orders"),
    "orders/orders.go": code("orders", "db"),
    "orders/more.go": code("orders", "db"),
    "db/db.go": code("db") + "var _ = other\n",
    "db/other.go": "package db\nfunc other() { F() }\n",
}


def test_files_of_one_package_may_use_each_other(tmp_path):
    check(tmp_path, SHOP)


@pytest.mark.parametrize("since", [None, "HEAD"])
@pytest.mark.parametrize("name", ["", "_ ", ". "])
def test_a_cycle_of_packages_is_an_error_though_no_files_form_one(tmp_path, since, name):
    commit(write(tmp_path, SHOP))
    (finding,) = check(tmp_path, {"db/new.go": f'package db\nimport {name}"m/web"{FAILS}\n'}, since)
    assert finding.severity == "error"
    assert (
        finding.message
        == "This import makes a cycle, so the packages cannot compile: db -> web -> orders -> db."
    )
    assert [step.path for step in finding.chain] == ["db/new.go", "web/more.go", "orders/more.go"]


def test_a_package_cannot_import_itself(tmp_path):
    check(tmp_path, {"go.mod": "module m\n", "a/a.go": code("a", "a" + FAILS)})


def test_the_new_import_is_blamed_however_many_files_make_it(tmp_path):
    commit(write(tmp_path, {"go.mod": "module m\n", "a/a.go": code("a", "b"), "b/b.go": code("b")}))
    check(tmp_path, {f"b/{stem}.go": code("b", "a" + FAILS) for stem in "bcd"}, "HEAD")


def test_only_a_test_inside_the_package_makes_a_cycle(tmp_path):
    check(tmp_path, SHOP | {"db/outer_test.go": code("db_test", "web", "db")})
    (finding,) = check(tmp_path, {"db/inner_test.go": code("db", "web" + FAILS)})
    assert "the tests of db cannot compile" in finding.message


def test_a_test_is_not_blamed_for_the_cycle_of_its_package(tmp_path):
    tests = {"web/web_test.go": code("web", "db"), "db/db_test.go": code("db", "web")}
    check(tmp_path, SHOP | tests | {"db/new.go": code("db", "web" + FAILS)})


def test_the_tests_of_two_packages_are_never_built_together(tmp_path):
    files = {
        "a/a.go": code("a"),
        "b/b.go": code("b"),
        "a/a_test.go": code("a", "b"),
        "b/b_test.go": code("b", "a"),
    }
    commit(write(tmp_path, files | {"go.mod": "module m\n"}))
    check(tmp_path, {})
    check(tmp_path, {"b/b.go": code("b", "a" + FAILS)}, "HEAD")


@pytest.mark.parametrize(
    ("tags", "fails"),
    [
        (("linux", "windows", "!x"), False),
        (("unix", "!darwin", "amd64"), True),
        (("linux || darwin", "darwin || windows", "windows || linux"), False),
        (("x", "y", "!x"), False),
        (("x", "y", "ignore"), False),
    ],
)
def test_a_cycle_needs_a_build_that_has_all_its_imports(tmp_path, tags, fails):
    files = {"go.mod": "module m\n"}
    for package, imported, tag in zip("abc", "bca", tags, strict=True):
        files[f"{package}/doc.go"] = f"package {package}\n"
        files[f"{package}/x.go"] = code(package, imported, top=f"//go:build {tag}\n\n")
    assert sum(each.endswith("import-fails") for each in found(write(tmp_path, files))) == fails


def test_an_old_cycle_fails_only_a_plain_check(tmp_path):
    check(tmp_path, SHOP | {"db/new.go": code("db", "web" + FAILS)})
    assert found(commit(tmp_path), "HEAD") == []


def test_a_comment_or_the_baseline_excuses_a_cycle(tmp_path):
    check(tmp_path, SHOP | {"db/new.go": code("db", "web // archline: ignore[import-fails] soon")})
    check(tmp_path, {"db/new.go": code("db", "web" + FAILS)})
    accept(tmp_path)


def test_a_cycle_is_found_before_saving_and_goes_with_any_of_its_imports(tmp_path):
    commit(write(tmp_path, SHOP | {"orders/more.go": "package orders\n"}))
    project = LiveProject(tmp_path.resolve(), {})

    def failures():
        return [each.line for each in project.findings_in("db/db.go") if each.code == "import-fails"]

    assert failures() == []
    project.edit(project.root / "db/db.go", 'package db\nimport (\n\t"m/web"\n')
    assert failures() == [3]
    project.edit(project.root / "orders/orders.go", code("orders"))
    assert failures() == []


def test_rules_name_packages_by_folder_and_libraries_by_path(tmp_path):
    rules = '[[rules]]\nname = "r"\ntype = "forbidden"\nfrom = ["orders"]\n'
    rules += 'to = ["db"]\nexternal = ["x.test/sql"]\n'
    imports = (
        'import "m/db" // expect: forbidden-import\nimport _ "x.test/sql/v2" // expect: forbidden-import\n'
    )
    files = {"archline.toml": rules, "orders/more.go": None}
    write(tmp_path, SHOP)
    check(
        tmp_path,
        files
        | {
            "orders/orders.go": f"package orders\n{imports}var F, _ = db.F, 0\n",
            "db/g.go": "package db\nvar G int\n",
        },
    )


def test_a_module_must_require_the_one_that_it_uses(tmp_path):
    files = {f"{name}/go.mod": f"module x.test/{name}\n" for name in "ab"} | {"b/b.go": code("b")}
    text = 'package a\nimport "x.test/b"{}\nvar _ = b.F\n'
    check(tmp_path, files | {"a/a.go": text.format(" // expect: undeclared-dependency")})
    check(tmp_path, {"a/a.go": text.format(""), "go.work": "use ./a\nuse ./b\n"})


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"db/db.go": None, "db/other.go": None}, ["orders/more.go:2", "orders/orders.go:2"]),
        ({"db/db.go": None}, ["db/other.go:2", "orders/more.go:3", "orders/orders.go:3"]),
        ({"db/db.go": None, "db/moved.go": SHOP["db/db.go"]}, []),
        ({"db/other.go": None, "db/db.go": SHOP["db/db.go"] + "func other() {}\n"}, []),
    ],
)
def test_broken_imports(tmp_path, change, broken):
    write(commit(write(tmp_path, SHOP)), change)
    assert found(tmp_path, "HEAD") == [f"{each} broken-import" for each in broken]


def test_a_move_is_refused(tmp_path):
    done = archline("move", "db/db.go", "web/db.go", cwd=commit(write(tmp_path, SHOP)))
    assert done.returncode == 2
    assert "Go" in done.stderr
    assert not read_snapshot(tmp_path, "HEAD").check()


@pytest.mark.parametrize(("folder", "is_upward"), [("internal", False), ("pkg", False), ("base", True)])
def test_internal_holds_packages_of_any_height(tmp_path, folder, is_upward):
    users = {f"api/{stem}.go": f'package api\nimport _ "m/{folder}/low"\n' for stem in "abcd"}
    commit(write(tmp_path, users | {"go.mod": "module m\n", f"{folder}/low/low.go": code("low")}))
    write(tmp_path, {f"{folder}/high/high.go": 'package high\nimport _ "m/api"\n'})
    assert found(tmp_path, "HEAD") == [f"{folder}/high/high.go:2 upward-import"] * is_upward
    assert archline("check", cwd=tmp_path).returncode == 0  # In old code it is only a hint.


NO_ORDERS = {"archline.toml": '[[rules]]\nname = "r"\ntype = "forbidden"\nfrom = ["web"]\nto = ["orders"]\n'}
TWO_FILES = {
    "go.mod": "module m\n",
    "web/web.go": 'package web\nimport "m/orders"\nvar _ = orders.A\n',
    "orders/a.go": "package orders\nvar A int\n",
    "orders/b.go": "package orders\nvar B int\n",
}
USES_BOTH = {"web/web.go": TWO_FILES["web/web.go"] + "var _ = orders.B\n"}


def test_an_import_of_several_files_has_one_finding(tmp_path):
    write(tmp_path, TWO_FILES | USES_BOTH | NO_ORDERS)
    assert [each.target for each in read_snapshot(tmp_path).check()] == ["orders/a.go"]
    with Editor(tmp_path) as editor:
        editor.ready("web/web.go")
        editor.expect("web/web.go", (1, "forbidden-import"))


@pytest.mark.parametrize("since", [None, "HEAD"])
@pytest.mark.parametrize(
    "change", [USES_BOTH, {"orders/a.go": "package orders\n", "orders/b.go": "package orders\nvar A int\n"}]
)
def test_an_accepted_import_stays_so_whichever_files_it_reaches(tmp_path, change, since):
    write(tmp_path, TWO_FILES | NO_ORDERS)
    commit(tmp_path) if since else accept(tmp_path)
    write(tmp_path, change | {"web/new.go": 'package web\nimport "m/orders"\nvar _ = orders.A\n'})
    assert found(tmp_path, since) == ["web/new.go:2 forbidden-import"]


def test_an_import_that_broke_no_rule_does_not_excuse_a_forbidden_file(tmp_path):
    rules = {"archline.toml": NO_ORDERS["archline.toml"].replace('"orders"', '"orders/b.go"')}
    write(commit(write(tmp_path, TWO_FILES | rules)), USES_BOTH)
    assert found(tmp_path, "HEAD") == ["web/web.go:2 forbidden-import"]


def test_a_blank_import_leads_to_no_definition(tmp_path):
    snapshot = read_snapshot(write(tmp_path, TWO_FILES | {"web/web.go": 'package web\nimport _ "m/orders"'}))
    assert [edge.target for edge in snapshot.graph().edges] == ["orders/a.go"]
    assert not snapshot.graph(definitions=True).edges


def test_a_rule_that_gives_an_import_path_is_told_the_folder(tmp_path):
    rule = '[[rules]]\ntype = "forbidden"\nname = "R"\nfrom = ["x.test/me/shop/pkg/db"]\nexternal = ["os"]\n'
    files = {"go.mod": "module x.test/me/shop\n", "pkg/db/db.go": "package db\n", "archline.toml": rule}
    (finding,) = read_snapshot(write(tmp_path, files)).check()
    assert finding.message.endswith("matches no file. Did you mean 'pkg/db'?")


def test_a_file_whose_module_is_its_path_is_suggested_once(tmp_path):
    refused = archline("explain", "pkg/dbs", cwd=write(tmp_path, {"pkg/db/a.go": "package db\n"}))
    assert refused.stderr.endswith("Did you mean 'pkg/db/a.go'?\n")
