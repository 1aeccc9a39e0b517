import pytest

from tests.languages.typescript.projects import empty, options, project, targets_of
from tests.support import edges, open_workspace, write


@pytest.mark.parametrize(
    ("specifier", "present", "expected"),
    [
        ("./x", "x.js x.ts x/index.ts", "x.ts"),
        ("./x", "x.d.ts x.js", "x.js"),
        ("./x", "x.d.ts", "x.d.ts"),
        ("./x", "x/index.jsx", "x/index.jsx"),
        ("./x", "x.vue", "x.vue"),
        ("./x/", "x.ts x/index.ts", "x/index.ts"),
        (".", "index.ts", "index.ts"),
        ("./x.js", "x.js x.ts", "x.ts"),
        ("./x.jsx", "x.tsx", "x.tsx"),
        ("./x.mjs", "x.d.mts x.ts", "x.d.mts"),
        ("./x.ts", "x.ts", "x.ts"),
        ("./x.js", "x.js/index.js", "x.js/index.js"),
        ("./user.service", "user.service.ts", "user.service.ts"),
        ("./state.svelte", "state.svelte.ts", "state.svelte.ts"),
        ("./theme.css", "theme.css.ts", "theme.css.ts"),
        ("./x?worker", "x.ts", "x.ts"),
        ("loader!./x", "x.ts", "x.ts"),
        ("./x", "y.ts", "?x"),
        ("./X", "x.ts", "?X"),
        ("../outside", "outside.ts", "+../outside"),
        ("@/x", "x.ts", "?@/x"),
        ("lodash/fp", "lodash.ts", "+lodash/fp"),
        ("@scope/name/deep", "x.ts", "+@scope/name/deep"),
        ("bootstrap/dist/all.css", "x.ts", "+bootstrap/dist/all.css"),
        ("node:fs/promises", "fs.ts", "+fs/promises"),
        ("virtual:routes", "x.ts", "+virtual:routes"),
        ("./node_modules/a/b.js", "x.ts", "+a/b.js"),
    ],
)
def test_a_specifier_with_no_configuration(tmp_path, specifier, present, expected):
    assert targets_of(project(tmp_path, {"a.ts": [specifier], **empty(*present.split())}), "a.ts") == [
        expected
    ]


def test_assets_are_neither_edges_nor_unresolved(tmp_path):
    imports = [
        "./gone.css",
        "./a.module.css",
        "./package.json",
        "./data",
        "./b.ts?raw",
        "./x.odd",
        "@/logo.PNG",
    ]
    files = {"a.ts": imports, "package.json": {}, **empty("data.json", "b.ts", "x.odd", "a.module.css.d.ts")}
    assert targets_of(project(tmp_path, files), "a.ts") == []


def test_paths_take_the_longest_prefix_and_try_each_target(tmp_path):
    paths = {"@/*": ["gone/*", "all/*"], "@/ui/*": ["kit/*"], "one": ["kit/b.ts"], "*": ["shims/*"]}
    files = {
        "tsconfig.json": options(baseUrl="src", paths=paths),
        "a.ts": ["@/b", "@/ui/b", "one", "@/none", "react"],
        **empty("src/all/b.ts", "src/all/ui/b.ts", "src/kit/b.ts"),
    }
    expected = ["src/all/b.ts", "src/kit/b.ts", "src/kit/b.ts", "?@/none", "+react"]
    assert targets_of(project(tmp_path, files), "a.ts") == expected


def test_inherited_options_are_relative_to_the_file_that_sets_them(tmp_path):
    files = {
        "config/first.json": options(paths={"lost": ["./x"]}, rootDirs=["../app/src", "../made"]),
        "config/second.json": '// Shared.\n{"compilerOptions": {"paths": {"~/*": ["../lib/*"], '
        '"own/*": ["${configDir}/src/*"],},},}',
        "app/tsconfig.json": {"extends": ["../config/first.json", "../config/second"]},
        "app/src/a.ts": ["~/b", "own/c", "./d", "lost"],
        **empty("lib/b.ts", "app/src/c.ts", "made/d.ts", "config/x.ts"),
    }
    assert targets_of(project(tmp_path, files), "app/src/a.ts") == [
        "lib/b.ts",
        "app/src/c.ts",
        "made/d.ts",
        "+lost",
    ]


@pytest.mark.parametrize("home", ["packages/config", "node_modules/@my/config"])
@pytest.mark.parametrize("written", ["@my/config", "@my/config/web"])
def test_extending_a_package(tmp_path, home, written):
    files = {
        "package.json": {"workspaces": ["packages/*"]},
        f"{home}/package.json": {"name": "@my/config", "exports": {"./web": "./tsconfig.json"}},
        f"{home}/tsconfig.json": options(baseUrl="${configDir}/src"),
        "app/tsconfig.json": {"extends": written},
        "app/a.ts": ["b"],
        "app/src/b.ts": "",
    }
    assert targets_of(project(tmp_path, files), "app/a.ts") == ["app/src/b.ts"]


def test_the_configuration_that_includes_a_file_speaks_for_it(tmp_path):
    def config(target, **rest):
        return options(paths={"x": [target]}) | rest

    files = {
        "tsconfig.json": {"files": [], "references": [{"path": "./app.json"}, {"path": "./spec.json"}]},
        "app.json": config("./app.ts", include=["src/**/*"], exclude=["**/*.spec.ts"]),
        "spec.json": config("./spec.ts", include=["src/**/*.spec.ts"], files=["setup.ts"]),
        "web/jsconfig.json": config("../web.ts"),
        **empty("app.ts", "spec.ts", "web.ts"),
        **{path: ["x"] for path in ("src/[id]/a.ts", "src/a.spec.ts", "setup.ts", "web/a.js", "src/old.js")},
    }
    assert {(source, target) for source, target, _ in edges(project(tmp_path, files))} == {
        ("src/[id]/a.ts", "app.ts"),
        ("src/a.spec.ts", "spec.ts"),
        ("setup.ts", "spec.ts"),
        ("web/a.js", "web.ts"),
        ("src/old.js", "app.ts"),
    }


def test_a_file_that_its_nearest_configuration_leaves_out_still_reads_that_first(tmp_path):
    files = {
        "tsconfig.json": options(paths={"x": ["./far.ts"], "y": ["./far.ts"]}),
        "app/tsconfig.json": options(paths={"x": ["./near.ts"]}) | {"include": ["src"]},
        "app/test/a.ts": ["x", "y"],
        **empty("far.ts", "app/near.ts"),
    }
    assert targets_of(project(tmp_path, files), "app/test/a.ts") == ["app/near.ts", "far.ts"]


def test_only_a_built_file_is_traced_to_a_source(tmp_path):
    files = {"tsconfig.json": options(baseUrl="."), "a.ts": ["./dist/b.js", "./lib/b", "types"]}
    workspace = project(tmp_path, files | empty("src/b.ts", "src/index.ts", "lib/c.ts"))
    assert targets_of(workspace, "a.ts") == ["src/b.ts", "?lib/b", "+types"]


def test_module_suffixes(tmp_path):
    files = {"tsconfig.json": options(moduleSuffixes=[".ios", ""]), "a.ts": ["./b", "./c"]}
    assert targets_of(project(tmp_path, files | empty("b.ts", "b.ios.ts", "c.ts")), "a.ts") == [
        "b.ios.ts",
        "c.ts",
    ]


def test_aliases_that_frameworks_generate(tmp_path):
    files = {
        "kit/package.json": {},
        "kit/tsconfig.json": {"extends": "./.svelte-kit/tsconfig.json"},
        "kit/src/routes/+page.ts": ["$lib", "$lib/Card.svelte", "$app/stores", "./$types", "$lib/gone"],
        "nuxt/package.json": {"devDependencies": {"nuxt": "4"}},
        "nuxt/app/a.ts": ["~/b", "~~/c"],
        **empty("kit/src/lib/index.ts", "kit/src/lib/Card.svelte", "nuxt/app/b.ts", "nuxt/c.ts"),
    }
    workspace = project(tmp_path, files)
    expected = ["kit/src/lib/index.ts", "kit/src/lib/Card.svelte", "+$app/stores", "?$lib/gone"]
    assert targets_of(workspace, "kit/src/routes/+page.ts") == expected
    assert targets_of(workspace, "nuxt/app/a.ts") == ["nuxt/app/b.ts", "nuxt/c.ts"]
    assert not workspace.complaints()


@pytest.mark.parametrize(
    "linking",
    [
        {"package.json": {"workspaces": ["libs/*"]}},
        {"package.json": {"workspaces": {"packages": ["./{apps,libs}/**"]}}},
        {"pnpm-workspace.yaml": "packages:\n  # all\n  - '**'\n  - '!**/fixtures/**'\n"},
        {"lerna.json": {"packages": ["libs/*"]}},
        {"app/package.json": {"dependencies": {"kit": "file:../libs/kit"}}},
        {"app/package.json": {"dependencies": {"kit": "workspace:../libs/kit"}}},
    ],
)
def test_each_way_to_link_a_package(tmp_path, linking):
    files = {
        "libs/kit/package.json": {"name": "kit", "version": "2.0.0", "main": "main.js"},
        "fixtures/kit/package.json": {"name": "kit"},
        "app/a.ts": ["kit", "kit/deep", "kit/gone"],
        **empty("libs/kit/main.js", "libs/kit/deep.js", "fixtures/kit/index.js"),
    }
    expected = ["libs/kit/main.js", "libs/kit/deep.js", "?kit/gone"]
    assert targets_of(project(tmp_path, files | linking), "app/a.ts") == expected


def test_a_link_in_node_modules_needs_no_manifest(tmp_path):
    root = tmp_path / "root"
    files = {
        "tsconfig.json": {"extends": "@my/config/base.json"},
        "config/base.json": options(paths={"~/*": ["../src/*"]}),
        "libs/kit/package.json": {"name": "another", "main": "main.js"},
        "a.ts": ["@my/kit", "app/b", "~/b", "store", "outside"],
        **empty("libs/kit/main.js", "src/b.ts", "node_modules/.pnpm/store/index.js", "../outside/index.js"),
    }
    (root / "node_modules/@my").mkdir(parents=True)
    links = {"@my/kit": "../../libs/kit", "@my/config": "../../config", "app": "../src"}
    for name, target in (links | {"store": ".pnpm/store", "outside": "../../outside"}).items():
        (root / "node_modules" / name).symlink_to(target)
    expected = ["libs/kit/main.js", "src/b.ts", "src/b.ts", "+store", "+outside"]
    assert targets_of(project(root, files), "a.ts") == expected


def test_types_for_old_compilers_are_passed_over(tmp_path):
    versions = {"<4": {"*": ["old/*"]}, "*": {"*": ["new/*"]}}
    assert kit(tmp_path, {"typesVersions": versions}, "old/a.ts new/a.ts", "kit/a") == ["new/a.ts"]


@pytest.mark.parametrize(
    ("workspaces", "wanted", "expected"),
    [
        ([], "*", "+kit"),
        (["*"], "^1.2.0", "+kit"),
        (["*"], "npm:other@2", "+kit"),
        (["*"], "^2", "kit/index.js"),
    ],
)
def test_a_namesake_is_not_always_the_package(tmp_path, workspaces, wanted, expected):
    files = {
        "package.json": {"workspaces": workspaces, "dependencies": {"kit": wanted}},
        "kit/package.json": {"name": "kit", "version": "2.0.0"},
        "kit/index.js": "",
        "a.ts": ["kit"],
    }
    assert targets_of(project(tmp_path, files), "a.ts") == [expected]


def kit(root, manifest, present, specifier="kit", more=None):
    """Where an import of a workspace package leads."""
    files = {
        "package.json": {"workspaces": ["kit"]},
        "kit/package.json": {"name": "kit", **manifest},
        "a.ts": [specifier],
        **empty(*(f"kit/{path}" for path in present.split())),
    }
    return [each.removeprefix("kit/") for each in targets_of(project(root, files | (more or {})), "a.ts")]


@pytest.mark.parametrize(
    ("manifest", "present", "expected"),
    [
        ({}, "index.js", "index.js"),
        ({"main": "lib"}, "lib/index.js", "lib/index.js"),
        ({"main": "lib/a.js"}, "lib/a.js src/a.js", "lib/a.js"),
        ({"main": "lib/a.js"}, "src/a.ts", "src/a.ts"),
        ({"main": "a.js", "types": "types/a.d.ts"}, "a.js types/a.d.ts", "a.js"),
        ({"types": "a.d.ts"}, "a.d.ts", "a.d.ts"),
        ({"main": "dist/a.js", "types": "dist/a.d.ts"}, "dist/a.js dist/a.d.ts src/a.ts", "src/a.ts"),
        ({"main": "dist/a.js"}, "dist/a.js", "dist/a.js"),
        ({"main": "dist/kit.umd.js"}, "src/index.tsx", "src/index.tsx"),
        ({"main": "dist/kit.js", "source": "code/all.ts"}, "code/all.ts", "code/all.ts"),
        ({"exports": "./b.js", "main": "a.js"}, "a.js b.js", "b.js"),
        ({"exports": {"require": "./a.cjs", "import": "./b.mjs"}}, "a.cjs b.mjs", "b.mjs"),
        ({"exports": {"browser": "./a.js", "default": "./b.js"}}, "a.js b.js", "b.js"),
        ({"exports": {".": {"import": {"types": "./dist/esm/a.d.mts"}}}}, "src/a.ts", "src/a.ts"),
        ({"exports": {"my-source": "./code/a.ts", "default": "./dist/b.js"}}, "code/a.ts", "code/a.ts"),
        ({"exports": {"./a": "./a.js"}}, "index.js a.js", "?kit"),
    ],
)
def test_the_entry_of_a_package(tmp_path, manifest, present, expected):
    assert kit(tmp_path, manifest, present) == [expected]


@pytest.mark.parametrize(
    ("specifier", "expected"),
    [
        ("kit/a", ["src/a.ts"]),
        ("kit/x/a.js", ["more/a.ts"]),
        ("kit/private/a", ["?kit/private/a"]),
        ("kit/look", []),
    ],
)
def test_patterns_in_exports(tmp_path, specifier, expected):
    exports = {"./*": "./dist/*.js", "./x/*.js": "./more/*.js", "./private/*": None, "./look": "./all.css"}
    assert kit(tmp_path, {"exports": exports}, "src/a.ts more/a.ts src/private/a.ts", specifier) == expected


def test_output_folders_are_read_from_the_configuration(tmp_path):
    more = {"kit/tsconfig.json": options(outDir="made", rootDir="code")}
    assert kit(tmp_path, {"main": "made/a.js"}, "made/a.js code/a.ts src/a.ts", more=more) == ["code/a.ts"]


def test_conditions_follow_the_importer(tmp_path):
    exports = {
        "mine": "./mine.js",
        "node": {"require": "./old.js", "import": "./new.js"},
        "default": "./web.js",
    }
    files = {
        "package.json": {"name": "kit", "exports": exports},
        "a.js": "require('kit'); import('kit')",
        "web/tsconfig.json": options(moduleResolution="Bundler"),
        "node/tsconfig.json": options(module="NodeNext"),
        "mine/tsconfig.json": options(customConditions=["mine"]),
        **{path: ["kit"] for path in ("web/a.ts", "node/a.ts", "node/a.mts", "mine/a.ts")},
        **empty("mine.js", "old.js", "new.js", "web.js"),
    }
    workspace = project(tmp_path, files)
    importers = ("a.js", "web/a.ts", "node/a.ts", "node/a.mts", "mine/a.ts")
    expected = [["old.js", "new.js"], ["web.js"], ["old.js"], ["new.js"], ["mine.js"]]
    assert [targets_of(workspace, path) for path in importers] == expected


def test_imports_in_the_manifest(tmp_path):
    imports = {"#db/*": "./dist/db/*.js", "#fetch": {"node": "undici", "default": "./web.js"}}
    files = {
        "package.json": {"imports": imports},
        "a.ts": ["#db/rows", "#fetch", "#gone"],
        "src/db/rows.ts": "",
    }
    assert targets_of(project(tmp_path, files), "a.ts") == ["src/db/rows.ts", "+undici", "?#gone"]


def test_a_folder_with_a_manifest_has_its_entry(tmp_path):
    files = {"a.js": ["./b"], "b/package.json": {"main": "./main"}, **empty("b/main.js", "b/index.js")}
    assert targets_of(project(tmp_path, files), "a.js") == ["b/main.js"]


def test_symbolic_links_lead_to_the_real_file(tmp_path):
    write(
        tmp_path,
        {"app/a.ts": "import './shared/b'; import './c'", "lib/b.ts": "import './d'", "lib/d.ts": ""},
    )
    (tmp_path / "app/shared").symlink_to("../lib")
    (tmp_path / "app/c.ts").symlink_to("../lib/d.ts")
    workspace = open_workspace(tmp_path)
    assert [link.module for link in workspace.codebase.links["app/a.ts"]] == ["lib/b.ts", "lib/d.ts"]
    assert targets_of(workspace, "app/a.ts") == ["lib/b.ts", "lib/d.ts"]


@pytest.mark.parametrize(
    ("files", "place", "words"),
    [
        ({"tsconfig.json": '{\n"a": 1\n"b": 2}'}, ("tsconfig.json", 3), "not valid JSON"),
        ({"tsconfig.json": '{\n"a": [1,'}, ("tsconfig.json", 2), "never closed"),
        ({"tsconfig.json": "[" * 999}, ("tsconfig.json", 1), "nested too deeply"),
        ({"tsconfig.json": "[]"}, ("tsconfig.json", 1), "should hold an object"),
        ({"tsconfig.json": "{}".encode("utf-16-le")}, ("tsconfig.json", 1), "UTF-16"),
        ({"tsconfig.json": options(paths=["a"])}, ("tsconfig.json", 1), '"paths" should be an object'),
        ({"tsconfig.json": '{\n"extends": "./gone"}'}, ("tsconfig.json", 2), "does not exist"),
        ({"tsconfig.json": {"extends": "./b"}, "b.json": {"extends": "./tsconfig"}}, ("b.json", 1), "circle"),
        ({"tsconfig.json": {"references": [{"path": "."}]}}, ("tsconfig.json", 1), "circle"),
        ({"package.json": "{,}"}, ("package.json", 1), "not valid JSON"),
        (
            {"pnpm-workspace.yaml": "a: 1\nb: c: d", "k/package.json": {"name": "k"}},
            ("pnpm-workspace.yaml", 2),
            "YAML",
        ),
    ],
)
def test_a_broken_manifest_is_reported_and_the_rest_resolves(tmp_path, files, place, words):
    workspace = project(tmp_path, files | {"a.ts": ["./b", "k"], "b.ts": ""})
    assert targets_of(workspace, "a.ts") == ["b.ts", "+k"]
    [complaint] = workspace.complaints()
    assert (complaint.path, complaint.line) == place
    assert words in complaint.message
    assert complaint.may_hide_imports == ("references" not in complaint.message)


def test_a_circle_of_configurations_keeps_their_options(tmp_path):
    files = {
        "tsconfig.json": {"extends": "./b"},
        "b.json": {"extends": "./tsconfig", **options(baseUrl="src")},
    }
    assert targets_of(project(tmp_path, files | {"a.ts": ["c"], "src/c.ts": ""}), "a.ts") == ["src/c.ts"]
