"""Aliases in the settings of bundlers, frameworks and Deno, and versions in catalogs."""

import json

import pytest

from tests.languages.typescript.projects import empty, options, project, targets_of
from tests.support import archline

FILES = {"package.json": {}, "src/main.js": ["@kit/button"], "lib/parts/button.js": ""}
BABEL = {"plugins": [["module-resolver", {"alias": {"@kit": "./lib/parts"}}]]}


def found(root, files):
    return targets_of(project(root, FILES | files), "src/main.js")


@pytest.mark.parametrize(
    ("preamble", "target"),
    [
        ("", "'./lib/parts'"),
        ("", "'/lib/parts'"),
        ("", "path.resolve(__dirname, 'lib', 'parts')"),
        ("", "path.posix.join(process.cwd(), `lib/parts/`)"),
        ("", "path.resolve('lib/parts')"),
        ("", "__dirname + '/lib/parts'"),
        ("", "`${import.meta.dirname}/lib/parts`"),
        ("", "new URL('./lib/parts', import.meta.url).pathname"),
        ("import { resolve as at } from 'path'", "at(__dirname, /* Why. */ './lib/parts') as string"),
        ("const { join } = require('node:path')", "join(__dirname, 'lib/parts')"),
        (
            "const root = dirname(fileURLToPath(import.meta.url)), lib = join(root, 'lib')",
            "join(lib, 'parts')",
        ),
        ("const root = fileURLToPath(new URL('.', import.meta.url))", "`${root}lib/parts`"),
        ("const at = (p: string) => resolve(__dirname, p)", "at('lib/parts')"),
        ("function at(p) { const top = __dirname; return path.join(top, p) }", "at('lib/parts')"),
        ("const { resolve } = createResolver(import.meta.url)", "resolve('./lib/parts')"),
        ("import { parts } from './tools/places'", "parts"),
        ("const places = require('./tools/older')", "places.parts"),
    ],
)
def test_the_usual_spellings_of_a_path(tmp_path, preamble, target):
    files = {
        "vite.config.ts": f"{preamble}\nx(() => ({{ resolve: {{ alias: {{ '@kit': {target} }} }} }}))",
        "tools/places.ts": "export const parts = resolve(__dirname, '../lib/parts')",
        "tools/older.js": "module.exports = { parts: path.join(__dirname, '..', 'lib/parts') }",
    }
    assert found(tmp_path, files) == ["lib/parts/button.js"]


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("vite.config.js", "x({ resolve: { alias: [{ find: '@kit', replacement: '/lib/parts' }] } })"),
        ("vite.config.js", r"x({ alias: [{ find: /^@kit\/(.*)$/, replacement: resolve('lib/parts/$1') }] })"),
        ("vite.config.js", r"x({ alias: [{ find: /^@kit\//, replacement: resolve('lib/parts') + '/' }] })"),
        ("vite.config.js", "x({ alias: { '@kit/': `${resolve('lib/parts')}/` } })"),
        ("vite.config.js", "x({ alias: { '@kit/': resolve('lib/parts/') } })"),
        (
            "vite.config.js",
            "const alias = { ...(dev ? { '@kit': '/lib/parts' } : {}) }; x({ resolve: { alias } })",
        ),
        ("vite.config.js", "\ufeff// é\r\nx({ 'alias': { '@kit': '/lib/parts', }, })\r\nconst half = ("),
        ("vite.config.js", "import base from './tools/vite.base'"),
        ("vitest.config.ts", "x({ test: { alias: { '@kit': '/lib/parts' } } })"),
        ("webpack.prod.js", "x({ resolve: { alias: { '@kit/button$': resolve('lib/parts/button.js') } } })"),
        (
            "webpack.config.js",
            "x({ resolve: { alias: { '@kit': [resolve('src'), resolve('lib/parts')] } } })",
        ),
        (
            "build/webpack.base.conf.js",
            "x({ resolve: { alias: { '@kit': join(__dirname, '../lib/parts') } } })",
        ),
        ("next.config.js", "config.resolve.alias['@kit'] = resolve('lib/parts')"),
        (
            "next.config.js",
            "config.resolve.alias = { ...config.resolve.alias, '@kit': resolve('lib/parts') }",
        ),
        ("next.config.js", "Object.assign(config.resolve.alias, { '@kit': resolve('lib/parts') })"),
        ("vue.config.js", "config.resolve.alias.set('@', resolve('src')).set('@kit', resolve('lib/parts'))"),
        ("rollup.config.js", "alias({ entries: [{ find: '@kit', replacement: './lib/parts' }] })"),
        ("svelte.config.js", "export default { kit: { alias: { '@kit': 'lib/parts' } } }"),
        ("svelte.config.js", "export default { kit: { alias: { '@kit/*': 'lib/parts/*' } } }"),
        ("nuxt.config.ts", "export default defineNuxtConfig({ alias: { '@kit': '~~/lib/parts' } })"),
        ("babel.config.js", f"module.exports = (api) => ({json.dumps(BABEL)})"),
        (
            "babel.config.js",
            r"x([[require.resolve('module-resolver'), { alias: { '^@kit/(.+)': './lib/parts/\\1' } }]])",
        ),
        (".babelrc", f"// A comment.\n{json.dumps(BABEL)}"),
        ("package.json", {"babel": BABEL}),
        (
            "deno.jsonc",
            '// A comment.\n{"imports": {"@kit/": "./src/", "@kit/button": "./lib/parts/button.js",}}',
        ),
        ("deno.json", {"importMap": "tools/map.json"}),
        ("deno.json", {"imports": {"@kit/": "./src/"}, "scopes": {"./src/": {"@kit/": "./lib/parts/"}}}),
        ("tsconfig.json", options(paths={"@kit/": ["./lib/parts/"]})),
    ],
)
def test_each_tool_s_settings(tmp_path, path, settings):
    files = {
        "tools/vite.base.js": "export default { resolve: { alias: { '@kit': resolve('lib/parts') } } }",
        "tools/map.json": {"imports": {"@kit/": "../lib/parts/"}},
    }
    assert found(tmp_path, files | {path: settings}) == ["lib/parts/button.js"]


def test_module_alias_can_be_called_in_any_file(tmp_path):
    files = {
        "package.json": {"dependencies": {"module-alias": "2"}},
        "src/boot.js": "require('module-alias').addAliases({ '@kit': __dirname + '/../lib/parts' })",
    }
    assert found(tmp_path, files) == ["lib/parts/button.js"]


def test_what_nuxt_generates_is_no_gap_in_a_module_for_it(tmp_path):
    files = {
        "package.json": {
            "dependencies": {"@nuxt/kit": "4"},
            "imports": {"#components/*": "./lib/parts/*.js"},
        },
        "src/main.js": ["#imports", "#components/button"],
    }
    assert found(tmp_path, files) == ["+#imports", "lib/parts/button.js"]


def test_sveltekit_s_lib_can_be_elsewhere(tmp_path):
    files = {
        "svelte.config.js": "x({ kit: { files: { lib: 'lib/parts' } } })",
        "src/main.js": ["$lib/button"],
    }
    assert found(tmp_path, files) == ["lib/parts/button.js"]


@pytest.mark.parametrize(
    "aliases",
    [
        "{ '@kit': findParts() }",
        "{ '@kit': resolve(__dirname, process.env.PARTS) }",
        "{ '@kit': dev ? '/lib/parts' : '/src' }",
        "{ '@kit': a }",
        "{ '@kit': resolve('lib/gone') }",
        "{ ...makeAliases() }",
        "{ [name]: '/lib/parts' }",
        "folders.map(toAlias)",
        "filled",
        "circular",
    ],
)
def test_a_computed_alias_is_a_gap_and_a_library_is_not(tmp_path, aliases):
    files = {
        "vite.config.js": "const a = b + b, b = a + a, filled = {}; for (n of ns) filled[n] = n\n"
        "import { circular } from './vite.config'; export { circular }\n"
        f"export default {{ resolve: {{ alias: {aliases} }} }}",
        "package.json": {"dependencies": {"vue": "3"}},
        "yarn.lock": "\nindirect@^1.0.0:\n",
        "src/main.js": ["@kit/button", "vue", "fs", "indirect", "~icons/x", "@kit/logo.svg"],
    }
    assert found(tmp_path, files) == ["?@kit/button", "+vue", "+fs", "+indirect", "+~icons/x"]


def test_an_alias_of_a_library_stays_outside(tmp_path):
    files = {
        "webpack.config.js": """x({
            resolveLoader: { alias: { own: resolve('lib/parts/button.js') } },
            resolve: { modules: ['src'],
                alias: { react: 'preact/compat', vue$: resolve('node_modules/vue/a.js') } } })""",
        "package.json": {"dependencies": {"redux": "5"}},
        "src/redux/index.js": "",
        "src/main.js": ["react", "vue", "redux", "redux/index", "own"],
    }
    assert found(tmp_path, files) == ["+react", "+vue", "+redux", "src/redux/index.js", "+own"]


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("vitest.config.ts", "x({ resolve: { alias: { vscode: resolve('lib/parts/button.js') } } })"),
        ("vite.config.ts", "x({ test: { alias: { vscode: resolve('lib/parts/button.js') } } })"),
    ],
)
def test_the_aliases_of_tests_give_the_product_no_edge(tmp_path, path, settings):
    workspace = project(
        tmp_path,
        FILES
        | {path: settings, "src/main.js": ["vscode"], "src/a.test.js": ["vscode"]}
        | {"package.json": {"devDependencies": {"@types/vscode": "1"}}},
    )
    assert targets_of(workspace, "src/main.js") == ["+vscode"]
    assert targets_of(workspace, "src/a.test.js") == ["lib/parts/button.js"]


def test_aliases_do_not_reach_into_another_project(tmp_path):
    files = FILES | {".babelrc": BABEL, "other/package.json": {}, "other/a.js": ["@kit/button"]}
    assert targets_of(project(tmp_path, files), "other/a.js") == ["+@kit/button"]


def test_a_slash_at_the_end_means_the_folder(tmp_path):
    files = {
        "tsconfig.json": options(paths={"@/*": ["./lib/*"], "parts": ["./lib/parts/"]}),
        "src/main.js": ["@/parts", "@/parts/", "parts"],
    }
    expected = ["lib/parts.ts", "lib/parts/index.ts", "lib/parts/index.ts"]
    assert found(tmp_path, files | empty(*expected)) == expected


def test_deno_s_members_are_local_under_any_name(tmp_path):
    files = {
        "deno.json": {"workspace": ["./lib/*"], "imports": {"kit": "jsr:@my/kit@^1", "std": "jsr:@std/fs@1"}},
        "lib/parts/deno.json": {"name": "@my/kit", "exports": {"./button": "./button.js"}},
        "src/main.js": ["@my/kit/button", "kit/button", "jsr:@my/kit@1/button", "@my/kit/gone", "std/walk"],
    }
    assert found(tmp_path, files) == [*["lib/parts/button.js"] * 3, "?@my/kit/gone", "+std/walk"]


@pytest.mark.parametrize(
    ("wanted", "catalogs", "expected"),
    [
        ("catalog:", "catalog:\n  ms: ^2.1.3", "+ms"),
        ("catalog:", "catalog:\n  ms: ^9.0.0", "+ms"),
        ("catalog:", "linkWorkspacePackages: true\ncatalog:\n  ms: ^9.0.0", "ms/index.js"),
        ("catalog:own", "catalogs:\n  own:\n    ms: workspace:*", "ms/index.js"),
        ("catalog:", "", "+ms"),
    ],
)
def test_a_catalog_gives_the_version(tmp_path, wanted, catalogs, expected):
    files = {
        "pnpm-workspace.yaml": f"packages: [src, ms]\n{catalogs}",
        "src/package.json": {"dependencies": {"ms": wanted}},
        "src/main.js": ["ms"],
        "ms/package.json": {"name": "ms", "version": "9.0.0"},
        "ms/index.js": "",
    }
    assert found(tmp_path, files) == [expected]


def test_a_member_that_is_bundled_by_an_alias_or_as_a_layer_need_not_be_declared(tmp_path):
    files = {
        "package.json": {"workspaces": ["app", "parts", "base"]},
        "app/package.json": {"name": "app"},
        "app/nuxt.config.ts": "export default { extends: '../base', alias: { '@kit': '../parts' } }",
        "app/main.js": "import '@kit/button'; useBase()",
        "parts/package.json": {"name": "parts"},
        "base/package.json": {"name": "base", "exports": "./nuxt.config.ts"},
        "base/composables/base.ts": "export const useBase = () => 1",
    }
    workspace = project(tmp_path, files | empty("parts/button.js", "base/nuxt.config.ts"))
    assert targets_of(workspace, "app/main.js") == ["parts/button.js", "base/composables/base.ts"]
    assert "No findings" in archline("check", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "settings",
    [
        {"metro.config.js": "config.resolver.extraNodeModules = { '@kit': path.resolve('lib/parts') }"},
        {"config-overrides.js": "override(addWebpackAlias({ ['@kit']: path.resolve('lib/parts') }))"},
        {"webpack.mix.js": "mix.js('a', 'b').alias({ '@kit': path.join(__dirname, 'lib/parts') })"},
        {"config/webpack/base.js": "x({ resolve: { alias: { '@kit': path.resolve('lib/parts') } } })"},
        {
            "package.json": {"scripts": {"build": "webpack --mode production --config tools/web.js"}},
            "tools/web.js": "x({ resolve: { alias: { '@kit': path.resolve(__dirname, '../lib/parts') } } })",
        },
    ],
)
def test_other_places_for_an_alias(tmp_path, settings):
    assert found(tmp_path, settings) == ["lib/parts/button.js"]


def test_a_module_alias_into_the_build_leads_to_the_source(tmp_path):
    files = {"package.json": {"_moduleAliases": {"@kit": "dist/kit"}}, "src/kit/button.ts": ""}
    assert found(tmp_path, files) == ["src/kit/button.ts"]


@pytest.mark.parametrize(
    "settings",
    [
        {"jest.config.js": "x({ moduleNameMapper: { '^kit/(.*)$': '<rootDir>/lib/parts/$1' } })"},
        {"jest.config.json": {"moduleNameMapper": {"^kit/(.*)$": "<rootDir>/lib/parts/$1"}}},
        {"package.json": {"jest": {"rootDir": "lib", "moduleNameMapper": {"t/(b.*)": "<rootDir>/parts/$1"}}}},
    ],
)
def test_jest_s_aliases(tmp_path, settings):
    workspace = project(tmp_path, FILES | settings | {"a.test.js": ["kit/button"]})
    assert targets_of(workspace, "a.test.js") == ["lib/parts/button.js"]


def test_jest_puts_no_mock_in_the_product(tmp_path):
    manifest = {
        "dependencies": {"@kit/button": "1"},
        "jest": {"moduleNameMapper": {"@kit": "<rootDir>/a.js"}},
    }
    assert found(tmp_path, {"package.json": manifest, "a.js": ""}) == ["+@kit/button"]


@pytest.mark.parametrize(("lock", "expected"), [("", "?@kit/button"), ('"@kit/button@1":', "+@kit/button")])
def test_an_unlisted_package_that_ends_like_a_source_is_a_gap(tmp_path, lock, expected):
    assert found(tmp_path, {"yarn.lock": lock}) == [expected]
