import json
import shutil
import subprocess

import pytest

from archline.languages.rewriting import Refusal
from archline.languages.typescript.rewriting.moving_files.file_moves import move_files
from tests.languages.typescript.projects import options
from tests.refactoring.projects import sources_in
from tests.support import archline, write

MOVE = {"src/db/old.ts": "src/store/new.ts"}
WORKSPACE = {
    "package.json": {"workspaces": ["packages/*"]},
    "packages/app/package.json": {"name": "app", "dependencies": {"kit": "*", "react": "19"}},
    "packages/kit/package.json": {"name": "kit", "exports": {".": "./index.ts", "./parts/*": "./parts/*.ts"}},
    "packages/kit/index.ts": "",
}


def moved(root, files, paths=MOVE):
    """The rewrite for these files and folders. A file that is not given is empty."""
    texts = {path: json.dumps(text) if isinstance(text, dict) else text for path, text in files.items()}
    folders = {old: new for old, new in paths.items() if any(path.startswith(f"{old}/") for path in files)}
    moves = {old: new for old, new in paths.items() if old not in folders}
    sources = sources_in(root, dict.fromkeys(moves, "") | texts)
    for old, new in folders.items():
        moves |= {path: new + path.removeprefix(old) for path in files if path.startswith(f"{old}/")}
    return move_files(sources, moves, folders)


def listed(rewrite):
    return [mention.text for mention in rewrite.mentions]


@pytest.mark.parametrize(
    "code",
    [
        "import a, { b } from '%s'  // Kept.",
        'import "%s";',
        "import type {\n  A,\n} from /* é */ '%s'",
        "export * as a from '%s'",
        "export type * from '%s'",
        "import a = require('%s')",
        "const a = await import(/* webpackChunkName: 'a' */ `%s`)",
        "type A = import('%s').A<B>",
        "const a = { ...require('%s') }",
        "require.resolve('%s'); import.meta.resolve('%s')",
        "declare module '%s' {}",
        "define('page', ['require', '%s'], f)",
        "/** @type {import('%s').A} */",
        "/**\n * @import { A }\n *   from '%s'\n */",
        "vi.mock('%s', () => vi.importActual<typeof import('%s')>('%s'))",
        "vi.mock(import('%s')); vi.doUnmock('%s')",
        "jest.mock('%s'); jest.requireActual('%s'); jest.unstable_mockModule('%s', f)",
        "import.meta.hot?.accept(['%s'], f)",
        "import a from '%s.js'",
        "import a from '%s.ts?raw'",
        "import a from 'worker-loader!%s'",
        "/// <reference path='%s.ts' />",
        "new Worker(new URL('%s.js', import.meta.url))",
        "path.resolve(__dirname, '%s.ts')",
    ],
)
def test_every_form_is_rewritten_from_both_ends(tmp_path, code):
    files = {"src/web/page.ts": code.replace("%s", "../db/old"), "src/db/old.ts": ""}
    assert moved(tmp_path, files).texts == {"src/web/page.ts": code.replace("%s", "../store/new")}
    rewrite = moved(tmp_path, files, {"src/web/page.ts": "src/page.ts"})
    assert rewrite.texts == {"src/page.ts": code.replace("%s", "./db/old")}


@pytest.mark.parametrize(
    "code",
    [
        "// import a from './db/old'",
        "const sample = `\nimport a from './db/old'\n`",
        "/** @example import('./db/old') */",
    ],
)
def test_what_only_looks_like_an_import_is_listed(tmp_path, code):
    rewrite = moved(tmp_path, {"src/page.ts": code})
    assert not rewrite.texts and len(rewrite.mentions) == 1


@pytest.mark.parametrize("paths", [MOVE, {"src/page.ts": "page.ts"}])
def test_any_other_string_that_names_a_file_is_listed(tmp_path, paths):
    lines = ["loader.import('./db/old')", "`${load('./db/old.ts')}`", "go('./nowhere')"]
    rewrite = moved(tmp_path, {"src/page.ts": "\n".join(lines), "src/db/old.ts": ""}, paths)
    assert not rewrite.texts and listed(rewrite) == lines[:2]


def test_a_bundle_keeps_its_own_modules(tmp_path):
    files = {
        "a.js": "run(function (require) { require('./inner') })",
        "a.min.js": "import'./b.js'",
        "b.js": "",
    }
    rewrite = moved(tmp_path, files, {"a.js": "lib/a.js", "a.min.js": "lib/a.min.js"})
    assert rewrite.texts == {"lib/a.min.js": "import'../b.js'"}


def test_a_folder_s_url_stays_one(tmp_path):
    rewrite = moved(tmp_path, {"src/db/old.ts": "new URL('.', import.meta.url)"})
    assert rewrite.texts == {"src/store/new.ts": "new URL('../db/', import.meta.url)"}


def test_a_moved_file_keeps_its_assets_and_unresolved_imports(tmp_path):
    names = ("a.css", "data", "logo.svg?url", "generated", "../../../outside")
    files = {"src/db/a.css": "", "src/db/data.json": "{}", "src/db/logo.svg": ""}
    files["src/db/old.ts"] = "".join(f"import './{name}'\n" for name in names) + "import './$types'\n"
    expected = "".join(f"import '../db/{name}'\n" for name in names[:-1])
    assert (
        moved(tmp_path, files).texts["src/store/new.ts"]
        == expected + "import '../../../outside'\nimport './$types'\n"
    )


def test_an_asset_is_followed_through_aliases_styles_and_markup(tmp_path):
    def files(folder):
        return {
            "src/a.ts": f"import logo from '@/{folder}/logo.svg'",
            "src/a.css": f"a {{ background: url({folder}/logo.svg#top), url('./{folder}/logo.svg') }}",
            "src/A.vue": f"<template><img src='./{folder}/logo.svg'></template>\n"
            f"<style>a {{ background: url('~@/{folder}/logo.svg') }}</style>",
            "index.html": f"<link href='/src/{folder}/logo.svg'>",
        }

    config = {"tsconfig.json": options(paths={"@/*": ["./src/*"]})}
    assert moved(tmp_path, config | files("old"), {"src/old/logo.svg": "src/new/logo.svg"}).texts == files(
        "new"
    )


def test_a_component_s_blocks_move_with_it(tmp_path):
    code = "<script src='%s/a'></script>\n<style src='%s/a.css'/>\n<style>@use '%s/theme';</style>\n"
    code += (
        "<p>é</p><script>vi.mock('%s/a')</script>\n<template><a href='./a'>import a from './a'</a></template>"
    )
    files = {"A.vue": code.replace("%s", "."), "a.ts": "", "a.css": "", "_theme.scss": ""}
    assert moved(tmp_path, files, {"A.vue": "ui/A.vue"}).texts == {"ui/A.vue": code.replace("%s", "..")}


def test_a_partial_keeps_its_short_name(tmp_path):
    rewrite = moved(
        tmp_path, {"a.ts": "", "a.scss": "@import 'base', 'theme';"}, {"_theme.scss": "css/_colours.scss"}
    )
    assert rewrite.texts == {"a.scss": "@import 'base', 'css/colours';"}


def test_a_folder_s_inner_imports_stay(tmp_path):
    files = {"db/index.ts": "import './a'; import '../b'", "db/a.ts": "import '.'", "b.ts": "import './db'"}
    assert moved(tmp_path, files, {"db": "lib/store"}).texts == {
        "lib/store/index.ts": "import './a'; import '../../b'",
        "b.ts": "import './lib/store'",
    }


def test_a_file_can_become_or_cease_to_be_an_index(tmp_path):
    files = {"a.ts": "import './db'", "db/b.test.ts": "vi.mock('.')"}
    assert moved(tmp_path / "1", files, {"db/index.ts": "db/main.ts"}).texts == {
        "a.ts": "import './db/main'",
        "db/b.test.ts": "vi.mock('./main')",
    }
    assert not moved(tmp_path / "2", {"a.ts": "import './db'"}, {"db.ts": "db/index.ts"}).texts


def test_a_specifier_that_the_new_file_would_capture_is_spelled_out(tmp_path):
    files = {"a.ts": "import './db'", "a.test.ts": "vi.mock('./db')", "db/index.ts": ""}
    assert moved(tmp_path, files, {"old.ts": "db.ts"}).texts == {
        "a.ts": "import './db/index'",
        "a.test.ts": "vi.mock('./db/index')",
    }


def test_companions_go_along(tmp_path):
    names = ("%s.d.ts", "__snapshots__/%s.js.snap", "__mocks__/%s.js", "%s.ios.js")
    rewrite = moved(tmp_path, {f"a/{name % 'old'}": "" for name in names}, {"a/old.js": "b/new.js"})
    assert rewrite.moves == {f"a/{name % 'old'}": f"b/{name % 'new'}" for name in (*names, "%s.js")}


def test_a_path_in_several_arguments_keeps_its_form(tmp_path):
    rewrite = moved(tmp_path, {"run.js": "join(__dirname, 'src', 'db', 'old.ts')"})
    assert rewrite.texts == {"run.js": "join(__dirname, 'src', 'store', 'new.ts')"}


def test_other_uses_of_a_file_s_own_place_are_listed(tmp_path):
    lines = ["const here = __dirname", "join(__dirname, 'out')", "createRequire(import.meta.url)"]
    assert listed(moved(tmp_path, {"src/db/old.ts": "\n".join(lines)})) == lines[:2]


def test_a_package_s_entries_follow(tmp_path):
    def manifest(stem):
        fields = {"name": "kit", "main": f"{stem}.js", "types": f"./{stem}.ts", "module": f"./{stem}"}
        fields |= {"bin": {"old": f"{stem}.ts"}, "browser": {f"./{stem}.js": False, "fs": f"./{stem}.js"}}
        fields |= {"exports": {"./old": {"import": [f"./{stem}.ts"]}}, "imports": {"#old": f"./{stem}.ts"}}
        fields |= {"files": [f"{stem}.ts"], "sideEffects": [f"./{stem}.ts"], "description": "src/db/old.ts"}
        return json.dumps(fields, indent=3)

    files = {"package.json": manifest("src/db/old"), "a.ts": "import '#old'; import 'kit/old'"}
    assert moved(tmp_path, files).texts == {"package.json": manifest("src/store/new")}


def test_the_compiler_s_output_follows_its_source(tmp_path):
    def files(stem):
        manifest = {"name": "kit", "main": f"dist/{stem}.js", "types": f"dist/{stem}.d.ts"}
        return {"package.json": json.dumps(manifest), "bin.js": f"require('./dist/{stem}')"}

    assert moved(tmp_path, files("db/old") | {"tsconfig.json": options(outDir="dist")}).texts == files(
        "store/new"
    )


def test_a_configuration_follows_a_folder_and_keeps_its_comments(tmp_path):
    config = '{\n  // "src"\n  "include": ["%s/**/*", "*.ts",],\n  "files": ["%s/a.ts"],\n'
    config += '  "compilerOptions": {"paths": {"@/*": ["./%s/*"], "a": ["%s/a"]}}}'
    files = {"tsconfig.json": config.replace("%s", "src"), "src/a.ts": "", "b.ts": "import '@/a'; import 'a'"}
    assert moved(tmp_path, files, {"src": "app/lib"}).texts == {
        "tsconfig.json": config.replace("%s", "app/lib")
    }


def test_a_moved_configuration_keeps_its_links(tmp_path):
    files = {
        "tsconfig.json": {"references": [{"path": "./kit"}], "files": []},
        "tsconfig.base.json": {},
        "kit/tsconfig.json": {"extends": "../tsconfig.base", "include": ["*.ts"]},
        "kit/a.ts": "",
    }
    assert moved(tmp_path, files, {"kit": "libs/kit"}).texts == {
        "tsconfig.json": json.dumps({"references": [{"path": "./libs/kit"}], "files": []}),
        "libs/kit/tsconfig.json": json.dumps({"extends": "../../tsconfig.base", "include": ["*.ts"]}),
    }


def test_a_file_that_changes_package_is_named_through_its_exports(tmp_path):
    files = WORKSPACE | {"packages/app/a.ts": "import './old'"}
    rewrite = moved(tmp_path, files, {"packages/app/old.ts": "packages/kit/parts/new.ts"})
    assert rewrite.texts == {"packages/app/a.ts": "import 'kit/parts/new'"}


def test_a_bundler_s_alias_is_followed_where_one_file_fits(tmp_path):
    assert moved(tmp_path, {"src/a.ts": "import '~/db/old'"}).texts == {"src/a.ts": "import '~/store/new'"}


def test_a_computed_import_follows_its_folder(tmp_path):
    code = "import(`./%s/${name}.json`); require('./%s/text-' + name); require.context('./%s', true)"
    files = {"a.js": code.replace("%s", "texts"), "texts/text-fr.json": ""}
    assert moved(tmp_path, files, {"texts": "i18n/all"}).texts == {"a.js": code.replace("%s", "i18n/all")}


def test_a_rename_within_a_glob_is_listed(tmp_path):
    code = "import.meta.glob('./*/*.ts')"
    assert listed(moved(tmp_path, {"src/a.ts": code})) == [code]


@pytest.mark.parametrize(
    ("files", "paths", "reason"),
    [
        ({"tsconfig.json": {"include": ["src/db"]}}, MOVE, "no longer include"),
        ({"tsconfig.json": options(rootDir="src/db")}, MOVE, "rootDir"),
        ({"esm/package.json": {"type": "module"}}, {"a.js": "esm/a.js"}, '"type"'),
        (
            {
                "src/store/tsconfig.json": {},
                "tsconfig.json": {"include": ["src/db"]},
                "src/db/old.ts": "declare global {}",
            },
            MOVE,
            "global names",
        ),
        ({"package.json": {"sideEffects": ["./src/db/*"]}}, MOVE, "sideEffects"),
        ({"package.json": {"files": ["src/db"]}, "src/db/a.ts": "import './old'"}, MOVE, "not publish"),
        ({"package.json": {"name": "a", "main": "dist/db/old.js"}}, MOVE, "build's settings"),
        ({"src/a.ts": "import.meta.glob('./db/*.ts')"}, MOVE, "no longer find"),
        ({"src/a.ts": "import(`./db/${name}`)"}, MOVE, "no longer find"),
        ({"src/db/old.ts": "import.meta.glob('./*.svg')"}, MOVE, "keys"),
        ({"src/a.ts": "import '~/db/old'", "test/db/old.ts": ""}, MOVE, "alias"),
        ({"tsconfig.json": options(baseUrl="."), "a.ts": "import 'react'"}, {"b.ts": "react.ts"}, "instead"),
        ({"package.json": {"main": "dist/kit.js"}}, {"src/index.ts": "src/main.ts"}, "is an entry"),
        ({"package.json": {"types": "src/db/old.ts", "main": "dist/kit.js"}}, MOVE, "is an entry"),
        (
            {
                "package.json": {"name": "a", "main": "dist/db/old.mjs"},
                "tsconfig.json": options(outDir="dist"),
            },
            MOVE,
            "build's settings",
        ),
        (WORKSPACE, {"packages/kit": "libs/kit"}, "workspace's packages"),
        ({"a.ts": "import.meta.glob('./in/*.ts')"}, {"in/b.ts": "up/b.ts"}, "no longer find"),
        (
            {f"{name}/package.json": {"name": name, "main": "dist/x.js"} for name in "ab"},
            {"a/src/index.ts": "b/src/index.ts"},
            "is an entry",
        ),
        ({"a.ts": "import './b'"}, {"b.ts": "it's.ts"}, "escapes"),
        ({"a.d.ts": "", "b.d.ts": ""}, {"a.js": "b.js"}, "already exists"),
        (WORKSPACE, {"packages/kit/index.ts": "packages/app/a.ts"}, "outside the package"),
        (
            WORKSPACE | {"packages/app/a.ts": "import './b'"},
            {"packages/app/b.ts": "packages/kit/b.ts"},
            "another package",
        ),
        (
            WORKSPACE | {"packages/app/a.ts": "import 'react'"},
            {"packages/app/a.ts": "packages/kit/a.ts"},
            "dependencies",
        ),
    ],
)
def test_what_could_break_is_refused(tmp_path, files, paths, reason):
    with pytest.raises(Refusal, match=reason):
        moved(tmp_path, files, paths)


@pytest.mark.skipif(not shutil.which("node"), reason="it needs Node.js")
def test_node_runs_the_program_after_each_move(tmp_path):
    write(
        tmp_path,
        """
        === package.json
        {"name": "kit", "type": "module", "exports": "./lib/sum.js", "imports": {"#one": "./lib/one.cjs"}}
        === main.js
        import { sum } from "kit";
        console.log(sum, (await import("./lib/sum.js")).sum);
        === lib/sum.js
        import { readFileSync } from "node:fs";
        import one from "#one";
        export const sum = one + Number(readFileSync(new URL("two.txt", import.meta.url)));
        === lib/one.cjs
        module.exports = require("./one.json");
        === lib/one.json
        1
        === lib/two.txt
        2
        """,
    )
    moves = ("lib/sum.js a/b/add.js", "lib/one.cjs unit.cjs", "lib/two.txt a/2.txt", "lib data", "a src/a")
    for move in moves:
        assert archline("move", *move.split(), cwd=tmp_path).stderr == ""
        done = subprocess.run(["node", "main.js"], cwd=tmp_path, capture_output=True, text=True)
        assert done.stdout == "3 3\n", done.stderr


@pytest.mark.parametrize("code", ["require(__dirname + '/%s')", "read(`${import.meta.dirname}/%s.ts`)"])
def test_a_path_that_is_appended_to_the_own_folder_follows(tmp_path, code):
    rewrite = moved(tmp_path, {"src/main.js": code % "db/old"})
    assert rewrite.texts == {"src/main.js": code % "store/new"}


def test_an_unfinished_name_after_the_own_folder_is_only_listed(tmp_path):
    code = "read(__dirname + '/data' + n)"
    rewrite = moved(tmp_path, {"a.js": code, "data.js": ""}, {"a.js": "in/a.js"})
    assert (rewrite.texts, listed(rewrite)) == ({}, [code])


@pytest.mark.parametrize("path", ["vite.config.js", ".eslintrc.cjs", "app/a/page.tsx", "routes/+page.svelte"])
def test_a_file_that_is_found_by_its_path_is_listed(tmp_path, path):
    rewrite = moved(tmp_path, {}, {path: "other/a." + path.rpartition(".")[2]})
    assert [each.path for each in rewrite.mentions] == [path]


def test_a_route_that_the_code_imports_is_not_listed(tmp_path):
    assert not moved(tmp_path, {"main.js": "import './routes/a'"}, {"routes/a.js": "b.js"}).mentions


def test_a_public_subpath_that_changes_is_listed(tmp_path):
    rewrite = moved(tmp_path, WORKSPACE, {"packages/kit/parts/a.ts": "packages/kit/parts/b.ts"})
    assert listed(rewrite) == ['("./parts/*" offers ./parts/a to other projects)']
    files = WORKSPACE | {"packages/kit/parts/a.ts": ""}
    assert not moved(tmp_path / "whole", files, {"packages/kit": "packages/tools"}).mentions


@pytest.mark.parametrize(
    ("old", "text", "new", "reason"),
    [
        ("a.tsx", "export const a = <a href='b' />", "a.ts", "cannot hold"),
        ("a.ts", "export interface A { b: 1 }", "a.js", "cannot hold"),
        ("a.js", "module.exports = 1", "a.mjs", "is CommonJS"),
        ("a.js", "export default 1", "a.cjs", "is an ES module"),
        ("a.mjs", "export default 1", "a.js", "is an ES module"),
    ],
)
def test_a_new_suffix_must_suit_the_code(tmp_path, old, text, new, reason):
    with pytest.raises(Refusal, match=reason):
        moved(tmp_path, {old: text}, {old: new})


@pytest.mark.parametrize(
    ("text", "new"),
    [("module.exports = 1", "a.cjs"), ("export default 1", "a.mjs"), ("exports.a = 1", "a.ts")],
)
def test_a_suffix_that_suits_the_code_can_be_given(tmp_path, text, new):
    assert moved(tmp_path, {"a.js": text}, {"a.js": new}).moves == {"a.js": new}


def test_an_import_that_a_generator_writes_is_listed(tmp_path):
    code = "write(`import { a } from '../db/old';`)"
    rewrite = moved(tmp_path, {"scripts/generate.js": code, "scripts/other.js": code.replace("db", "web")})
    assert (rewrite.texts, listed(rewrite)) == ({}, [code])


@pytest.mark.parametrize(
    ("framework", "old", "other_route", "no_route"),
    [
        ("next", "app/a/page.tsx", "app/b/page.tsx", "app/a/view.tsx"),
        ("next", "pages/a.tsx", "src/app/a/page.tsx", "views/a.tsx"),
        ("nuxt", "pages/a.vue", "pages/b/a.vue", "components/a.vue"),
        ("@sveltejs/kit", "src/routes/a/+page.svelte", "src/routes/+page.svelte", "src/lib/+page.svelte"),
    ],
)
def test_a_route_must_stay_one(tmp_path, framework, old, other_route, no_route):
    files = {"package.json": {"name": "site", "devDependencies": {framework: "*"}}}
    assert [each.path for each in moved(tmp_path, files, {old: other_route}).mentions] == [old]
    with pytest.raises(Refusal, match="is a route"):
        moved(tmp_path, files, {old: no_route})
