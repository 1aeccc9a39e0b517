import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import open_workspace, state, write

SPECIFIERS = ["./a", "./b.js", ".", "..", "../lib", "@/a", "a", "kit", "kit/a", "#a", "./data"]
FORMS = [
    "import {{ x, y }} from '{}'; let a: x",
    "import {{ y }} from '{}'; export {{ y }}",
    "export * from '{}'",
    "export {{ y as x }} from '{}'",
    "const f = () => require('{}')",
    "export const x = 1",
    "export const y = 1",
    "import {{",
    "import.meta.glob('{}/**/*.ts')",
    "f(x, y)",
]
SOURCES = [
    f"{folder}{name}"
    for folder in ("", "src/", "lib/", "lib/src/", "lib/dist/")
    for name in ("a.ts", "a.js", "a.d.ts", "b.tsx", "index.ts", "a.ios.ts")
]
CONFIGS = [
    {"compilerOptions": {"baseUrl": "src"}},
    {"compilerOptions": {"paths": {"@/*": ["./src/*", "./*"]}, "verbatimModuleSyntax": True}},
    {"compilerOptions": {"outDir": "dist", "rootDirs": ["src", "lib"]}, "include": ["src"]},
    {"extends": "./base.json"},
    {"extends": ["./tsconfig.json", "../base", "kit"]},
    {"files": [], "references": [{"path": "./base.json"}, {"path": "lib"}, {"path": ".."}]},
]
PACKAGES = [
    {"workspaces": ["lib"], "imports": {"#a": "./src/a.js"}},
    {"name": "kit", "main": "dist/a.js"},
    {"name": "kit", "exports": {".": {"require": "./a.js", "default": "./index.ts"}, "./*": "./src/*.js"}},
    {"dependencies": {"kit": "file:lib", "react-native": "1"}},
    {"dependencies": {"kit": "catalog:"}, "_moduleAliases": {"@": "lib"}},
]
MANIFESTS = {
    **dict.fromkeys(["tsconfig.json", "base.json", "lib/tsconfig.json", "src/jsconfig.json"], CONFIGS),
    **dict.fromkeys(["package.json", "lib/package.json"], PACKAGES),
    "pnpm-workspace.yaml": [{"packages": ["*"]}],
    "src/data.json": [{}],
    "deno.json": [{"imports": {"@/": "./lib/"}}, {"scopes": {"./src/": {"a": "./a.ts"}}}],
    "vite.config.js": [{"alias": {"@": "/src"}}, {"resolve": {"modules": ["lib"]}}],
    "nuxt.config.js": [{"imports": {"dirs": ["lib"]}}, {"srcDir": "src", "imports": {"dirs": ["."]}}],
}


def content(chance, path):
    if path in MANIFESTS:
        start = "export default " * path.endswith(".js")
        return start + json.dumps(chance.choice(MANIFESTS[path])) if chance.random() < 0.9 else "{"
    return "\n".join(chance.choice(FORMS).format(chance.choice(SPECIFIERS)) for _ in range(4))


@pytest.mark.parametrize("seed", range(12))
def test_after_any_changes_the_graph_is_that_of_a_cold_run(tmp_path, seed):
    chance = random.Random(seed)
    present = {path: content(chance, path) for path in [*SOURCES, *MANIFESTS] if chance.random() < 0.5}
    live = open_workspace(write(tmp_path, present), live=True)
    for _ in range(25):
        kin = chance.choice([SOURCES, list(MANIFESTS)])
        path, other = chance.sample(kin, 2)
        action = chance.choice(["type", "save", "move", "delete"]) if path in present else "save"
        if action == "move":
            changes = {path: None, other: present[path]}
        else:
            changes = {path: None if action == "delete" else content(chance, path)}
        if action == "type":
            live.edit(path, changes[path])
            typed = state(live)
        write(tmp_path, changes)
        present = {name: text for name, text in (present | changes).items() if text is not None}
        if action == "type":
            live.edit(path, None)
            assert state(live) == typed
        else:
            live.refresh(changes)
        assert state(live) == state(open_workspace(tmp_path))


KEYS = """compilerOptions paths baseUrl rootDirs outDir moduleSuffixes module extends references path include
files exclude name version main exports imports workspaces packages dependencies typesVersions default
. ./* * #a kit"""
WORDS = [*KEYS.split(), "", "..", "/", "./a", "**/[", "a\0", "${configDir}", "file:", "workspace:*"]
VALUES = st.recursive(
    st.sampled_from([*WORDS, None, True, 1]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=4),
    max_leaves=8,
)
TABLES = st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=8)


@settings(derandomize=True, max_examples=120, deadline=None)
@given(TABLES, TABLES)
def test_no_manifest_stops_a_relative_import(tmp_path_factory, config, package):
    files = {
        "tsconfig.json": json.dumps({"compilerOptions": config} | config),
        "package.json": json.dumps({"name": "kit"} | package),
        "a.ts": "".join(f"import '{specifier}'\n" for specifier in SPECIFIERS),
        "b.ts": "",
    }
    assert "b.ts" in open_workspace(write(tmp_path_factory.mktemp("fuzz"), files)).codebase.edges["a.ts"]
