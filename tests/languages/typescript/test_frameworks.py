"""Edges that a bundler or a framework makes: globs, workers, platform files, auto-imports, Astro and MDX."""

import pytest

from tests.languages.typescript.projects import empty, kinds_of, project, targets_of
from tests.support import archline, open_workspace, write

PAGES = empty("src/p/a.ts", "src/p/_b.js", "src/p/deep/c.ts", "src/p/.hidden.ts", "src/p/types.d.ts")
VITE = {"vite.config.js": "export default { resolve: { alias: { '@': '/src' } } }"}
NATIVE = {"package.json": {"dependencies": {"expo": "53"}}}
NUXT = {
    "nuxt.config.ts": "",
    "composables/cart.ts": "export const total = 1, useCart = () => 1; export interface Cart {}",
    "components/Header.vue": "",
}


@pytest.mark.parametrize(
    ("code", "names", "kind"),
    [
        ("import.meta.glob<Page>('./p/*')", "_b.js a.ts", "deferred"),
        ("import.meta.glob('/src/p/**/*.ts')", "a.ts deep/c.ts", "deferred"),
        ("import.meta.glob('@/p/*.{js,ts}', { eager: false })", "_b.js a.ts", "deferred"),
        ("import.meta.glob('./p/[^_]*.(js|ts)')", "a.ts", "deferred"),
        ("import.meta.glob(['!**/deep/**', './p/**/*.ts'])", "a.ts", "deferred"),
        ("import.meta.glob('./*.ts', { base: './p' })", "a.ts", "deferred"),
        ("f(() => import.meta.glob('./p/a.ts', { eager: true, import: 'default' }))", "a.ts", "runtime"),
        ("import.meta.glob('./p/*', { query: '?raw' }); import.meta.glob('./art/*.svg')", "", ""),
        ("// import.meta.glob('./p/*')", "", ""),
        ("require.context('./p')", "_b.js a.ts deep/c.ts", "runtime"),
        (r"require.context('@/p', false, /^\.\/[A-Z]\.ts$/i)", "a.ts", "runtime"),
        ("require.context('./p', true, /deep/, 'lazy')", "deep/c.ts", "deferred"),
        ("new SharedWorker(new URL('p/a.ts', import.meta.url))", "a.ts", "deferred"),
        ("new Worker(new URL('@/p/a', import.meta.url).href)", "a.ts", "deferred"),
        ("new Worker(import.meta.resolve('./p/a.ts'))", "a.ts", "deferred"),
        ("audio.audioWorklet.addModule(new URL('./p/a.js', import.meta.url))", "a.ts", "deferred"),
        ("(import.meta as any).glob('./p/a.ts', { eager: true } as const)", "a.ts", "runtime"),
        ("import.meta\n  .glob('./p/a.ts')", "a.ts", "deferred"),
        ("(require as any).context('./p', false, /a.ts/)", "a.ts", "runtime"),
        ("import.meta.webpackContext('./p', { regExp: /deep/, mode: 'lazy' })", "deep/c.ts", "deferred"),
        ("const at = new URL('./p/a.ts', import.meta.url); f(() => new Worker(at))", "a.ts", "deferred"),
        ("new Worker(fileURLToPath(new URL('./p/a.js', import.meta.url)))", "a.ts", "deferred"),
        ("new Piscina({ filename: new URL('./p/a.ts', import.meta.url).href })", "a.ts", "deferred"),
        ("import Job from './p/a?worker'", "a.ts", "deferred"),
        ("import Job from './p/a.ts?worker&inline'", "a.ts", "deferred"),
        ("read(new URL('./p/a.ts', import.meta.url)); new URL(name, import.meta.url)", "", ""),
    ],
)
def test_what_a_bundler_s_call_loads(tmp_path, code, names, kind):
    workspace = project(tmp_path, PAGES | VITE | {"src/main.ts": code})
    assert kinds_of(workspace, "src/main.ts") == {f"src/p/{name}": kind for name in names.split()}
    assert not any(link.unresolved for link in workspace.codebase.links["src/main.ts"])


@pytest.mark.parametrize(
    "code",
    [
        "import.meta.glob('%unknown/*.ts')",
        "import.meta.glob('./p/!(a).ts')",
        "import.meta.glob(`./${folder}/*.ts`)",
        "require.context('./p', true, pattern)",
        "new Worker(new URL(name, import.meta.url))",
        "new Worker(new URL('./gone.ts', import.meta.url))",
    ],
)
def test_a_call_that_cannot_be_followed_is_a_gap(tmp_path, code):
    links = project(tmp_path, PAGES | {"src/main.ts": code}).codebase.links["src/main.ts"]
    assert [link.unresolved for link in links] == [True]


@pytest.mark.parametrize(
    ("path", "specifier", "expected"),
    [
        ("a.ts", "./b", "b.ts b.ios.ts b.native.js"),
        ("a.ts", "./b.ios", "b.ios.ts"),
        ("a.ios.ts", "./b", "b.ios.ts"),
        ("a.android.ts", "./b", "b.native.js"),
        ("a.native.ts", "./b", "b.ios.ts b.native.js"),
        ("a.web.ts", "./b", "b.ts"),
        ("b.web.ts", "./b", "b.ts"),
    ],
)
def test_a_platform_s_file_loads_only_that_platform_s(tmp_path, path, specifier, expected):
    workspace = project(tmp_path, NATIVE | empty("b.ts", "b.ios.ts", "b.native.js") | {path: [specifier]})
    assert targets_of(workspace, path) == expected.split()


def test_only_react_native_has_platforms(tmp_path):
    assert targets_of(project(tmp_path, empty("b.ts", "b.web.ts") | {"a.ts": ["./b"]}), "a.ts") == ["b.ts"]


@pytest.mark.parametrize(
    ("path", "code", "kind"),
    [
        ("a.ts", "f({ total })", "runtime"),
        ("a.ts", "let a: Cart<string>, b: typeof total", "type"),
        ("a.ts", "import { total as t } from 'x'; total", "runtime"),
        ("a.ts", "import { useCart, ref } from '#imports'", "runtime"),
        ("a.ts", "useCart(", "runtime"),
        ("a.vue", "<template><p :a='[...total]' /></template>", "runtime"),
        ("a.vue", '<template><p v-for="a in useCart()" /></template>', "runtime"),
        ("a.vue", '<template><p :a="`total ${useCart()}`" /></template>', "runtime"),
        ("a.ts", "a.total; f({ total: 1 }, 'total') // total", None),
        ("a.ts", "import { total } from 'x'; total", None),
        ("a.ts", "f((total) => total); const { a: useCart } = b; useCart()", None),
        ("a.ts", "for (const total of a) f(total); function useCart() { useCart() }", None),
        (
            "a.vue",
            '<template><p a="total">total {{ a.total }} {{ "total" }}<!-- {{ total }} --></p></template>',
            None,
        ),
        (
            "a.vue",
            '<template><p v-for="total in a" #b="{ useCart }">{{ total + useCart }}</p></template>',
            None,
        ),
        (
            "a.vue",
            "<script lang=ts>defineProps<{ total: 1 }>()</script><template>{{ total }}</template>",
            None,
        ),
        (
            "a.vue",
            "<script>defineProps(['total'])</script><template><header>{{ total }}</header></template>",
            None,
        ),
        ("a.vue", "<script>import Header from 'x'</script><template><Header /></template>", None),
        ("server/api/a.ts", "useCart()", None),
    ],
)
def test_nuxt_imports_only_free_names(tmp_path, path, code, kind):
    workspace = project(tmp_path, NUXT | {path: code})
    assert kinds_of(workspace, path) == ({"composables/cart.ts": kind} if kind else {})
    assert not any(link.unresolved for link in workspace.codebase.links[path])


@pytest.mark.parametrize(
    ("config", "file", "use"),
    [
        ("", "components/base/BaseButton.vue", "<base-button />"),
        ("", "components/user/card/index.vue", "<UserCard />"),
        ("", "components/global/Map.client.vue", "<Map />"),
        ("", "components/UIButton.vue", "<UIButton />"),
        ("", "app/components/Logo.vue", "<logo />"),
        ("", "layers/shop/components/Cart.vue", "<Cart />"),
        ("components: [{ path: '~/ui', prefix: 'X', pathPrefix: false }]", "ui/a/Tab.vue", "<XTab />"),
        ("", "composables/use-thing.ts", "{{ useThing() }}"),
        ("", "shared/utils/a.ts", "{{ thing }}"),
        ("imports: { dirs: ['more/**'] }", "more/deep/a.ts", "{{ thing }}"),
        ("modules: ['@pinia/nuxt']", "stores/a.ts", "{{ thing }}"),
    ],
)
def test_where_nuxt_looks(tmp_path, config, file, use):
    files = {
        "nuxt.config.ts": f"export default defineNuxtConfig({{ {config} }})",
        "layers/shop/nuxt.config.ts": "",
        "composables/not/scanned.ts": "export const thing = 1",
        file: "export const thing = 1; export default 1",
        "a.vue": f"<template>{use}</template>",
    }
    assert kinds_of(project(tmp_path, files), "a.vue") == {file: "runtime"}


def test_nuxt_s_server_lazy_components_and_switch(tmp_path):
    files = NUXT | {
        "nuxt.config.ts": "export default { imports: { autoImport: false } }",
        "a.vue": "<template><LazyHeader>{{ total }}</LazyHeader></template>",
        "server/utils/db/open.ts": "export function open() {}",
        "server/api/a.ts": "import { open } from '#imports'",
    }
    workspace = project(tmp_path, files)
    assert kinds_of(workspace, "a.vue") == {"components/Header.vue": "deferred"}
    assert kinds_of(workspace, "server/api/a.ts") == {"server/utils/db/open.ts": "runtime"}


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("a.astro", "---\nimport type { B } from './b'\n---\nimport './c'", "type"),
        ("a.astro", "---\nimport\xa0'./b'\nconst half = (", "runtime"),
        (
            "a.astro",
            "<p>---</p>\n<script>\nimport './b'\n</script><script is:inline>import './c'</script>",
            "deferred",
        ),
        ("a.astro", "---\n---\n<script src='./b.ts' />\n<!-- <script>import './c'</script> -->", "deferred"),
        (
            "a.mdx",
            "---\nimport './c'\n---\nimport {\n  B,\n\n} from './b'\n\nWe can\nimport './c' so.",
            "runtime",
        ),
        (
            "a.mdx",
            "````md\n```js\nimport './c'\n```\n\nimport './c'\n````\n# A\nexport { b } from './b'",
            "runtime",
        ),
        ("a.mdx", "{/*\n\nimport './c'\n\n*/}\n\nimport './b'\n\n~~~\nimport './c'", "runtime"),
    ],
)
def test_the_code_of_astro_and_mdx(tmp_path, path, text, kind):
    assert kinds_of(project(tmp_path, empty("b.ts", "c.ts") | {path: text}), path) == {"b.ts": kind}


@pytest.mark.parametrize(
    "files",
    [
        NATIVE | {"a.ios.ts": ["./b"], "b.android.ts": ["./a"]} | empty("a.android.ts", "b.ios.ts"),
        {
            "index.ts": "import { job } from './job'; export const size = job",
            "job.ts": "export const job = new Worker(new URL('./index.ts', import.meta.url))",
        },
        {
            "index.astro": "---\nimport { b } from './b'\nconst a = b.size\n---",
            "b.ts": "export const b = import.meta.glob('./*.astro')",
        },
    ],
)
def test_what_never_loads_together_is_no_cycle(tmp_path, files):
    project(tmp_path, files)
    assert "No findings" in archline("check", "--all", cwd=tmp_path).stdout


def test_typing_a_name_makes_nuxt_s_edge(tmp_path):
    live = open_workspace(write(tmp_path, NUXT | {"a.ts": "useCar()"}), live=True)
    live.edit("a.ts", "useCart()")
    assert kinds_of(live, "a.ts") == {"composables/cart.ts": "runtime"}
    live.edit("composables/cart.ts", "export const useBasket = () => 1")
    assert kinds_of(live, "a.ts") == {}


@pytest.mark.parametrize(
    ("path", "code", "kind"),
    [
        ("a.astro", "---\nconst all = await Astro.glob('./b.*')\n---\n", "deferred"),
        ("a.astro", "---\nconst text = `\n---\n`\nimport B from './b.astro'\n---\n", "runtime"),
        ("a.mdx", "---\nlayout: ./b.astro\n---\n", "runtime"),
        ("a.mdx", "--- \nlayout: ./b.astro \n--- \n", "runtime"),
        ("a.mdx", "```mdx-code-block\nimport B from './b.astro'\n```\n", "runtime"),
    ],
)
def test_other_ways_in_which_a_page_loads_a_file(tmp_path, path, code, kind):
    assert kinds_of(project(tmp_path, {path: code, "b.astro": ""}), path) == {"b.astro": kind}


def test_a_template_in_pug_uses_auto_imports(tmp_path):
    code = "<template lang='pug'>\ndiv total\n  Header(:a='useCart()')\n</template>"
    found = targets_of(project(tmp_path, NUXT | {"a.vue": code}), "a.vue")
    assert found == ["components/Header.vue", "composables/cart.ts"]


def nuxt_with(root, options, call):
    module = f"const {{ resolve }} = createResolver(import.meta.url)\n{call}"
    files = {
        "nuxt.config.ts": f"export default defineNuxtConfig({{ {options} }})",
        "kit/index.ts" if "modules" in options else "modules/kit.ts": module,
        "lib/pay.ts": "export const pay = 1, charge = 2",
        "lib/parts/Till.vue": "",
        "app.vue": "<template><ShopTill :a='pay' /></template>",
    }
    return project(root, files)


@pytest.mark.parametrize(
    ("options", "call", "target"),
    [
        ("", "addImportsDir(resolve('../lib'))", "pay.ts"),
        (
            "modules: ['~/kit']",
            "addImports([{ name: 'charge', as: 'pay', from: resolve('../lib/pay') }])",
            "pay.ts",
        ),
        ("", "addComponentsDir({ path: resolve('../lib/parts'), prefix: 'shop' })", "parts/Till.vue"),
        ("", "addComponent({ name: 'ShopTill', filePath: resolve('../lib/parts/Till') })", "parts/Till.vue"),
        ("imports: { imports: [{ name: 'pay', from: '~/lib/pay' }] }", "", "pay.ts"),
        ("imports: { presets: [{ from: '~/lib/pay', imports: ['pay'] }] }", "", "pay.ts"),
        ("", "addServerImportsDir(resolve('../lib')); addImports({ name: 'pay', from: 'stripe' })", None),
    ],
)
def test_what_a_module_or_an_option_adds_to_nuxt(tmp_path, options, call, target):
    workspace = nuxt_with(tmp_path, options, call)
    assert targets_of(workspace, "app.vue") == ([f"lib/{target}"] if target else [])
    assert targets_of(workspace, "nuxt.config.ts") == []


@pytest.mark.parametrize(
    ("options", "call", "where"),
    [
        ("", "addImportsDir(folders.map(resolve))", "modules/kit.ts:2"),
        ("", "addComponent({ name: names[0], filePath: resolve('../lib/parts/Till') })", "modules/kit.ts:2"),
        ("", "nuxt.hook('components:dirs', (dirs) => dirs.push(found))", "modules/kit.ts:2"),
        ("hooks: { 'imports:dirs'(dirs) { dirs.push('lib') } }", "// imports:dirs", "nuxt.config.ts:1"),
        ("imports: { dirs: await find() }", "", "nuxt.config.ts"),
    ],
)
def test_auto_imports_that_are_computed_are_a_gap(tmp_path, options, call, where):
    found = targets_of(nuxt_with(tmp_path, options, call), "nuxt.config.ts")
    assert found == [f"?the auto-imports that {where} adds"]


@pytest.mark.parametrize(
    ("plugins", "expected"),
    [
        ("Names({ dirs: ['src/use'] }), Tags()", ["src/components/shop/Row.vue", "src/use/cart.ts"]),
        ("Names(), Tags({ directoryAsNamespace: true })", []),
        ("Tags({ dirs: ['src/use'] })", []),
    ],
)
def test_the_auto_imports_of_unplugin(tmp_path, plugins, expected):
    imports = (
        "import Names from 'unplugin-auto-import/vite'\nimport Tags from 'unplugin-vue-components/vite'\n"
    )
    files = {
        "package.json": {"devDependencies": {"unplugin-auto-import": "1"}},
        "build/plugins.ts": f"{imports}export default [{plugins}]",
        "src/use/cart.ts": "export const total = 1",
        "src/components/shop/Row.vue": "",
        "src/App.vue": "<template><Row :a='total' /></template>",
    }
    assert targets_of(project(tmp_path, files), "src/App.vue") == expected
