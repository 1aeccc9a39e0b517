import random

import pytest

from archline.settings.keys import FileRoles
from tests.support import open_workspace, state, write

PRODUCT = {"src/main.ts": "", "shop/__init__.py": "", "shop/models.py": ""}


def auxiliary(root, files, **declared):
    workspace = open_workspace(write(root, files), roles=FileRoles(**declared))
    return {path for path, role in workspace.codebase.roles.items() if role.name == "AUXILIARY"}


@pytest.mark.parametrize(
    "path",
    [
        "examples/deep/a.c",
        "playground/hmr/a.js",
        "docs_src/a.py",
        "scripts/release.py",
        "benchmarks/src/main/java/A.java",
        "benchmarking/run.js",
        "shop/migrations/0001_initial.py",
        "shop/locale/pt_BR/formats.py",
        "src/i18n/pt-BR.ts",
        "src/db/vite.config.mts",
        "setup.py",
        "runtests.py",
    ],
)
def test_a_name_suggests_the_role(tmp_path, path):
    assert auxiliary(tmp_path, PRODUCT | {path: ""}) == {path}


@pytest.mark.parametrize(
    "path",
    [
        "src/docs/page.tsx",
        "src/templates/mail.ts",
        "src/i18n/index.ts",
        "src/config.ts",
        "src/main/java/com/example/demo/App.java",
        "shop/scripts/import_orders.py",
        "shop/setup.py",
    ],
)
def test_inside_the_product_most_names_are_its_own_words(tmp_path, path):
    assert auxiliary(tmp_path, PRODUCT | {path: ""}) == set()


def test_a_manifest_marks_the_top_of_a_package(tmp_path):
    manifests = {f"packages/{name}/package.json": "{}" for name in ("core", "playground", "scripts")}
    paths = ["packages/core/scripts/a.js", "packages/playground/a.js", "packages/scripts/a.js"]
    assert auxiliary(tmp_path, PRODUCT | manifests | dict.fromkeys(paths, "")) == set(paths[:2])


def test_what_the_product_imports_is_product_and_so_on(tmp_path):
    files = {
        "src/main.ts": "import '../templates/a'; import './app.config'",
        "src/app.config.ts": "",
        "templates/a.ts": "import '../fixtures/a'",
        "templates/b.ts": "",
        "fixtures/a.ts": "",
        "vite.config.ts": "import './scripts/a'",
        "src/main.test.ts": "import '../scripts/a'",
        "scripts/a.ts": "",
    }
    assert auxiliary(tmp_path, files) == {"vite.config.ts", "scripts/a.ts"}


def test_a_folder_that_is_the_whole_project_is_product(tmp_path):
    files = {"examples/a.ts": "", "examples/vite.config.ts": "", "setup.py": "", "tests/test_a.py": ""}
    assert auxiliary(tmp_path, files) == {"examples/vite.config.ts", "setup.py"}


def test_settings_set_the_role_and_undo_it(tmp_path):
    files = {"src/main.ts": "import './words/en'", "src/words/en.ts": "", "scripts/a.ts": ""}
    assert auxiliary(tmp_path, files, auxiliary=("words/",), source=("scripts/",)) == {"src/words/en.ts"}


@pytest.mark.parametrize("seed", range(4))
def test_updates_agree_with_a_fresh_reading(tmp_path, seed):
    rng = random.Random(seed)
    sources = ["src/a.ts", "examples/a.ts", "examples/b.ts", "p/scripts/a.ts", "test/a.ts", "a.config.ts"]
    workspace = open_workspace(tmp_path, live=True)
    for _ in range(40):
        path = rng.choice([*sources, "p/package.json"])
        if (tmp_path / path).exists() and rng.random() < 0.4:
            (tmp_path / path).unlink()
        else:
            imports = f"import '{'../' * path.count('/') or './'}{rng.choice(sources)}'"
            write(tmp_path, {path: imports if path in sources else "{}"})
        workspace.refresh([path])
        assert state(workspace) == state(open_workspace(tmp_path))
