"""Moves of what is reached through a tool's alias, a glob, an auto-import, a platform or a page."""

import pytest

from tests.languages.typescript.projects import project
from tests.support import archline

ALIASED = {"package.json": {}, "src/main.js": ["@kit/button"], "lib/parts/button.js": "", "lib/other.js": ""}
NUXT = {
    "nuxt.config.ts": "",
    "composables/cart.ts": "export const useCart = () => 1\nexport const other = () => helper()\n",
    "utils/helper.ts": "export const helper = () => 2\n",
    "components/Row.vue": "<template><p /></template>\n",
    "app.vue": "<script setup>\nuseCart()\n</script>\n<template><Row /></template>\n",
}
OLD = "export const a = 1;\nexport const b = 2;\n"


def move(root, files, old, new):
    project(root, files)
    return archline("move", old, new, cwd=root)


def text(root, path):
    return (root / path).read_text("utf-8")


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("vite.config.js", "x({ /* é */ alias: { '@kit': './%s' } })"),
        ("vite.config.js", "x({ alias: { '@kit': path.resolve(__dirname, '%s') } })"),
        ("vite.config.js", "const at = (p) => resolve(p); x({ alias: { '@kit/': at('%s') + '/' } })"),
        ("svelte.config.js", "x({ kit: { alias: { '@kit/*': '%s/*' } } })"),
        (".babelrc", '{"plugins": [["module-resolver", {"alias": {"@kit": "./%s"}}]]}'),
        ("package.json", '{"_moduleAliases": {"@kit": "%s"}}'),
        ("deno.json", '{"imports": {"@kit/": "./%s/"}}'),
    ],
)
def test_an_alias_follows_its_folder(tmp_path, path, settings):
    result = move(tmp_path, ALIASED | {path: settings % "lib/parts"}, "lib/parts", "ui/kit")
    assert text(tmp_path, path) == settings % "ui/kit", result
    assert text(tmp_path, "src/main.js") == "import '@kit/button'\n"


@pytest.mark.parametrize(
    ("new", "specifier"), [("lib/parts/a/b.js", "@kit/a/b"), ("more/b.js", "@more/b"), ("src/b.js", "./b")]
)
def test_an_import_keeps_to_the_aliases(tmp_path, new, specifier):
    files = ALIASED | {"vite.config.js": "x({ alias: { '@kit': './lib/parts', '@more': './more' } })"}
    move(tmp_path, files, "lib/parts/button.js", new)
    assert text(tmp_path, "src/main.js") == f"import '{specifier}'\n"


def test_an_alias_that_cannot_follow_is_listed(tmp_path):
    settings = "const lib = resolve('lib')\nx({ alias: { '@kit': join(lib, 'parts') } })"
    result = move(tmp_path, ALIASED | {"vite.config.js": settings}, "lib", "ui")
    assert "an alias leads to lib/parts" in result.stdout
    assert text(tmp_path, "src/main.js") == "import '../ui/parts/button'\n"


@pytest.mark.parametrize("code", ["import.meta.glob('@kit/*.js')", "require.context('@kit')"])
def test_a_file_does_not_leave_a_pattern(tmp_path, code):
    files = ALIASED | {"vite.config.js": "x({ alias: { '@kit': './lib/parts' } })", "src/main.js": code}
    assert "would no longer find it" in move(tmp_path, files, "lib/parts/button.js", "lib/b.js").stderr


def test_a_worker_s_url_follows(tmp_path):
    code = "new Worker(new URL('%s', import.meta.url))"
    move(tmp_path, {"a.ts": code % "./job.ts", "job.ts": ""}, "job.ts", "jobs/blur.ts")
    assert text(tmp_path, "a.ts") == code % "./jobs/blur.ts"


@pytest.mark.parametrize(("new", "specifier"), [("ui/c.%s.ts", "./ui/c"), ("c/index.%s.ts", "./c")])
def test_platform_files_move_together(tmp_path, new, specifier):
    files = {"package.json": {"dependencies": {"react-native": "1"}}, "a.ts": ["./b"]}
    move(tmp_path, files | {"b.ios.ts": "", "b.android.ts": ""}, "b.android.ts", new % "android")
    assert (tmp_path / (new % "ios")).exists()
    assert text(tmp_path, "a.ts") == f"import '{specifier}'\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("composables/cart.ts", "lib/cart.ts"),
        ("components/Row.vue", "components/shelf/Row.vue"),
        ("composables/cart.ts:other", "server/other.ts"),
    ],
)
def test_nothing_is_parted_from_its_auto_imports(tmp_path, old, new):
    assert "The build imports" in move(tmp_path, NUXT, old, new).stderr
    assert not (tmp_path / new).exists()


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        ("composables/cart.ts:useCart", "composables/new.ts", "export const other"),
        ("composables/cart.ts:useCart", "lib/new.ts", "export { useCart } from"),
        ("utils/helper.ts", "composables/helper.ts", "export const useCart"),
    ],
)
def test_an_auto_imported_name_is_still_found(tmp_path, old, new, left):
    result = move(tmp_path, NUXT, old, new)
    assert (tmp_path / new).exists(), result
    assert text(tmp_path, "composables/cart.ts").startswith(left)
    assert text(tmp_path, "app.vue") == NUXT["app.vue"]


@pytest.mark.parametrize("old", ["old.ts", "old.ts:a"])
@pytest.mark.parametrize(
    ("path", "page"),
    [
        ("p.astro", '---\nimport { a } from "%s";\n---\n<p>{a}</p>\n'),
        ("p.astro", '<p />\n<script>\n  import { a } from "%s";\n  f(a);\n</script>\n'),
        ("p.mdx", '# A\n\nimport { a } from "%s";\n\n{a}\n\n```js\nimport { a } from "./old";\n```\n'),
    ],
)
def test_a_page_s_imports_follow(tmp_path, old, path, page):
    move(tmp_path, {"old.ts": OLD, path: page % "./old"}, old, "new.ts")
    assert text(tmp_path, path) == page % "./new"


def test_a_page_with_several_scripts_keeps_its_imports(tmp_path):
    page = '---\nimport { a } from "./old";\n---\n<script>\nimport { a } from "./old";\n</script>\n'
    result = move(tmp_path, {"old.ts": OLD, "p.astro": page}, "old.ts:a", "new.ts")
    assert text(tmp_path, "p.astro") == page and "p.astro:2" in result.stdout
    assert text(tmp_path, "old.ts").startswith('export { a } from "./new";')


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("jest.config.js", "x({ moduleNameMapper: { '^@kit/(.*)$': '<rootDir>/%s/$1' } })"),
        ("jest.config.json", '{"moduleNameMapper": {"^@kit/(.*)$": "<rootDir>/%s/$1"}}'),
        ("package.json", '{"jest": {"moduleNameMapper": {"^@kit/(.*)$": "<rootDir>/%s/$1"}}}'),
    ],
)
def test_an_alias_of_jest_s_follows_its_folder(tmp_path, path, settings):
    files = ALIASED | {"src/main.js": "", "a.test.js": ["@kit/button"], path: settings % "lib/parts"}
    move(tmp_path, files, "lib/parts", "lib/ui")
    assert text(tmp_path, path) == settings % "lib/ui"
    assert text(tmp_path, "a.test.js") == "import '@kit/button'\n"


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.ts", "(require as any).context('./%s', true)"),
        ("a.ts", "import.meta.webpackContext('./%s')"),
        ("a.ts", "import Job from './%s/b.astro?worker&inline'"),
        ("a.mdx", "---\nlayout: ./%s/b.astro\n---\n"),
    ],
)
def test_rarer_forms_follow_a_folder(tmp_path, path, code):
    move(tmp_path, {path: code % "old", "old/b.astro": ""}, "old", "new")
    assert text(tmp_path, path) == code % "new"


def test_an_alias_into_the_build_follows_the_sources(tmp_path):
    files = {
        "package.json": '{"_moduleAliases": {"@kit": "dist/kit"}}',
        "tsconfig.json": '{"compilerOptions": {"outDir": "dist", "paths": {"@kit/*": ["./src/kit/*"]}}}',
        "src/main.ts": ["@kit/button"],
        "src/kit/button.ts": "",
    }
    move(tmp_path, files, "src/kit", "src/ui")
    assert text(tmp_path, "package.json") == '{"_moduleAliases": {"@kit": "dist/ui"}}'


def test_aliases_outlast_a_move_of_the_file_that_holds_their_paths(tmp_path):
    settings = {
        "vite.config.js": "import { kit } from './paths'\nx({ alias: { '@kit': kit } })",
        "paths.js": "export const kit = './lib/parts'",
    }
    assert move(tmp_path, ALIASED | settings, "paths.js", "config/paths.js").returncode == 0
    assert text(tmp_path, "src/main.js") == "import '@kit/button'\n"


def test_a_layout_that_is_known_by_its_name_is_pointed_out(tmp_path):
    result = move(tmp_path, NUXT | {"layouts/wide.vue": ""}, "layouts/wide.vue", "layouts/broad.vue")
    assert "may find this file by its path" in result.stdout
