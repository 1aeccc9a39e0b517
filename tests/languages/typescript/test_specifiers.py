import pytest

from archline.languages.rewriting import Refusal
from archline.languages.typescript.rewriting.specifiers.choosing import specifier_for
from tests.languages.typescript.projects import options, project
from tests.refactoring.projects import sources_in

ALIAS = {"tsconfig.json": options(paths={"@/*": ["./src/*"], "@tools/*": ["./tools/*"]})}
WORKSPACE = {
    "package.json": {"workspaces": ["packages/*"]},
    "packages/app/package.json": {"name": "app", "dependencies": {"kit": "*"}},
    "packages/other/package.json": {"name": "other"},
    "packages/kit/package.json": {
        "name": "kit",
        "exports": {".": "./src/index.ts", "./parts/*": "./src/parts/*.ts", "./theme": "./src/theme.css"},
    },
    **dict.fromkeys(("packages/kit/src/index.ts", "packages/kit/src/hidden.ts"), ""),
}


def chosen(root, files, path, target, like=None, **more):
    project(root, {"main.ts": "", target: ""} | files)
    return specifier_for(sources_in(root), path, target, like, **more)


@pytest.mark.parametrize(
    ("like", "target", "expected"),
    [
        ("./old", "src/db/rows.ts", "../db/rows"),
        ("./old.js", "src/db/rows.tsx", "../db/rows.js"),
        ("./old.ts", "src/db/rows.ts", "../db/rows.ts"),
        ("./old.ts", "src/db/rows.d.ts", "../db/rows.js"),
        ("./old", "src/db/rows.mts", "../db/rows.mjs"),
        ("./old", "src/db/Rows.vue", "../db/Rows.vue"),
        ("./old", "src/db/index.ts", "../db"),
        ("./old/index", "src/db/index.ts", "../db/index"),
        ("./old.js", "src/db/index.ts", "../db/index.js"),
        ("./old", "src/index.ts", "../index"),
        (".", "src/index.ts", ".."),
        ("./old", "src/web/.hidden.ts", "./.hidden"),
        ("./old", "src/data.json", "../data"),
        ("raw!./old.svg?inline", "src/logo.svg", "raw!../logo.svg?inline"),
        ("@/old/a.css", "src/db/a.css", "@/db/a.css"),
        ("@/old/a", "src/db/rows.ts", "@/db/rows"),
        ("@/old/a", "tools/rows.ts", "@tools/rows"),
        ("@/old/a", "scripts/rows.ts", "../../scripts/rows"),
    ],
)
def test_the_manner_of_an_old_specifier_is_kept(tmp_path, like, target, expected):
    assert chosen(tmp_path, ALIAS, "src/web/page.ts", target, like) == expected


def test_a_folder_is_not_named_where_a_file_would_answer(tmp_path):
    assert chosen(tmp_path, {"db.ts": ""}, "page.ts", "db/index.ts", "./old") == "./db/index"


def test_a_file_that_another_hides_is_refused(tmp_path):
    with pytest.raises(Refusal, match="same name"):
        chosen(tmp_path, {"db.ts": ""}, "page.ts", "db.tsx", "./old")


@pytest.mark.parametrize("path", ["src/web/page.ts", "src/web/new.ts"])
@pytest.mark.parametrize(("target", "expected"), [("src/web/b.ts", "./b.js"), ("src/db/b.ts", "@/db/b.js")])
def test_other_imports_set_the_manner(tmp_path, path, target, expected):
    files = {"src/web/page.ts": ["./a.js", "@/lib/a.js"], "src/web/a.ts": "", "src/lib/a.ts": ""}
    assert chosen(tmp_path, ALIAS | files, path, target) == expected


def test_node_s_rules_ask_for_an_ending(tmp_path):
    files = {"package.json": {"type": "module"}, "tsconfig.json": options(module="nodenext")}
    assert chosen(tmp_path, files, "a.ts", "db/index.ts") == "./db/index.js"


def test_base_url_and_subpath_imports_are_kept(tmp_path):
    files = {"package.json": {"imports": {"#*": "./src/*.ts"}}, "tsconfig.json": options(baseUrl="src")}
    assert chosen(tmp_path, files, "a.ts", "src/db/rows.ts", "old/rows") == "db/rows"
    assert chosen(tmp_path, files, "a.ts", "src/db/rows.ts", "#old/rows") == "#db/rows"


@pytest.mark.parametrize(
    ("target", "expected"),
    [("index.ts", "kit"), ("parts/a/b.ts", "kit/parts/a/b"), ("theme.css", "kit/theme")],
)
def test_another_package_is_named_through_its_exports(tmp_path, target, expected):
    assert chosen(tmp_path, WORKSPACE, "packages/app/a.ts", f"packages/kit/src/{target}", "./old") == expected


@pytest.mark.parametrize(("package", "target"), [("app", "hidden.ts"), ("other", "index.ts")])
def test_what_is_not_exported_or_not_depended_on_is_refused(tmp_path, package, target):
    with pytest.raises(Refusal, match="another package"):
        chosen(tmp_path, WORKSPACE, f"packages/{package}/a.ts", f"packages/kit/src/{target}", "./old")


def test_a_file_that_reaches_into_a_package_may_go_on_doing_so(tmp_path):
    files = WORKSPACE | {"packages/app/a.ts": ["../kit/src/hidden"]}
    assert chosen(tmp_path, files, "packages/app/a.ts", "packages/kit/src/b.ts") == "../kit/src/b"


@pytest.mark.parametrize("paths", [{}, {"*t": ["./packages/*t/src"]}])
def test_an_export_of_everything_is_not_relied_on(tmp_path, paths):
    manifest = {"name": "kit", "exports": {".": "./src/index.ts", "./*": "./*"}}
    files = WORKSPACE | {"packages/kit/package.json": manifest, "tsconfig.json": options(paths=paths)}
    with pytest.raises(Refusal, match="another package"):
        chosen(tmp_path, files, "packages/app/a.ts", "packages/kit/src/hidden.ts", "kit")


def test_an_import_in_jsdoc_sets_no_example(tmp_path):
    files = {
        "package.json": {"type": "module"},
        "a.js": "/** @import { A } from './types' */",
        "types.ts": "",
    }
    assert chosen(tmp_path, files, "new.js", "b.js") == "./b.js"
