"""The findings that come from the manifests of a build, with no settings."""

import json
import random
import tomllib

import pytest

from archline import read_snapshot
from archline.graph.codebase import Reference
from archline.rules.baseline.file_format import Baseline
from archline.rules.checker import Checker
from archline.settings.loading import load_settings
from tests.languages.test_builds import needs, pom, reactor
from tests.rules.projects import accept, check, found
from tests.support import archline, commit, open_workspace, write


def package(name, *dependencies, **more):
    fields = {
        "name": name,
        "exports": {".": "./src/index.ts"},
        "dependencies": dict.fromkeys(dependencies, "*"),
    }
    return {f"packages/{name}/package.json": json.dumps(fields | more)}


def uses(specifier, expected=None):
    return f"import {{ x as y }} from '{specifier}';{f' // expect: {expected}' if expected else ''}\ny();\n"


DEFINES = "export const x = () => 1;\n"
APP, CORE = "packages/app/src/index.ts", "packages/core/src/index.ts"
WORKSPACE = {
    "package.json": '{"workspaces": ["packages/*"]}',
    **package("app", "core"),
    **package("core"),
    **package("dates"),
    APP: uses("core"),
    "packages/app/src/more.ts": DEFINES,
    "packages/app/src/__tests__/fakes.ts": DEFINES,
    CORE: DEFINES,
    "packages/core/src/inner.ts": DEFINES,
    "packages/dates/src/index.ts": DEFINES,
}


def aliases(**paths):
    return {"tsconfig.json": json.dumps({"compilerOptions": {"paths": {k: [v] for k, v in paths.items()}}})}


def test_an_undeclared_package(tmp_path):
    (finding,) = check(tmp_path, WORKSPACE | {APP: uses("dates", "undeclared-dependency")})
    assert finding.message == "app uses dates, which packages/app/package.json does not declare."


def test_npm_passes_nothing_on(tmp_path):
    check(tmp_path, WORKSPACE | package("core", "dates") | {APP: uses("dates", "undeclared-dependency")})


@pytest.mark.parametrize(
    "files",
    [
        {APP: "import type { x } from 'dates';\n"},
        {"packages/app/src/a.test.ts": uses("dates") + uses("../../core/src/inner")},
        {"packages/app/vite.config.ts": uses("dates"), "packages/app/scripts/build.ts": uses("dates")},
        {"release.ts": uses("dates")},
        {
            "packages/app/starter/package.json": '{"dependencies": {"a": "1"}}',
            "packages/app/starter/a.ts": uses("dates"),
        },
        {
            APP: uses("dates"),
            "package.json": '{"workspaces": ["packages/*"], "dependencies": {"dates": "*"}}',
        },
        {APP: uses("dates"), **package("app", devDependencies={"dates": "*"})},
        {APP: uses("dates"), **package("app", peerDependencies={"dates": "*"})},
        {APP: uses("dates"), **package("app", "core", private=True), **aliases(dates="./packages/dates/src")},
        {APP: uses("~core"), **aliases(**{"~core": "./packages/core/src"})},
    ],
)
def test_what_a_workspace_allows(tmp_path, files):
    check(tmp_path, WORKSPACE | files)


def test_nothing_is_blamed_on_a_manifest_that_cannot_be_read(tmp_path):
    write(tmp_path, WORKSPACE | {APP: uses("dates"), "packages/app/package.json": "{"})
    assert not [each for each in read_snapshot(tmp_path).check() if each.target]


@pytest.mark.parametrize(
    "specifier", ["../../core/src/inner", "../../core/src", "core/inner", "~/inner", "core/gone"]
)
def test_a_way_around_the_exports(tmp_path, specifier):
    paths = aliases(**{"core/*": "./packages/core/src/*", "~/*": "./packages/core/src/*"})
    check(tmp_path, WORKSPACE | paths | {APP: uses(specifier, "protected-import")})


def test_a_pattern_exports_all_but_what_a_longer_one_withholds(tmp_path):
    exports = {"./*": "./src/*.ts", "./hidden/*": None}
    text = uses("core/inner") + uses("core/hidden/a", "protected-import").replace("y", "z")
    check(
        tmp_path,
        WORKSPACE | package("core", exports=exports) | {APP: text, "packages/core/src/hidden/a.ts": DEFINES},
    )


def test_a_cycle_made_by_use_is_named(tmp_path):
    (finding,) = check(
        tmp_path, WORKSPACE | {"packages/core/src/inner.ts": uses("app", "undeclared-dependency")}
    )
    assert finding.message.endswith("Declaring it would make a cycle: core -> app -> core.")


@pytest.mark.parametrize("field", ["dependencies", "devDependencies"])
def test_a_cycle_that_the_manifests_allow_is_blamed_on_its_new_side(tmp_path, field):
    commit(write(tmp_path, WORKSPACE))
    inner = {f"packages/core/src/{name}.ts": uses("app", "module-cycle") for name in "ab"}
    check(
        tmp_path,
        package("core")
        | {"packages/core/package.json": json.dumps({"name": "core", field: {"app": "*"}})}
        | inner,
        "HEAD",
    )


def test_a_plug_in_may_need_its_host(tmp_path):
    peer = package("core", peerDependencies={"app": "*"})
    check(tmp_path, WORKSPACE | peer | {"packages/core/src/inner.ts": uses("app")})


def test_only_a_new_cause_fails(tmp_path):
    commit(write(tmp_path, WORKSPACE | {APP: uses("dates")}))
    check(tmp_path, {"packages/app/src/more.ts": uses("dates")}, "HEAD")
    check(tmp_path, {CORE: uses("dates", "undeclared-dependency")}, "HEAD")


@pytest.mark.parametrize("more", [{}, aliases(core="./packages/core/src")])
def test_dropping_a_dependency_makes_its_uses_new(tmp_path, more):
    commit(write(tmp_path, WORKSPACE | more))
    write(tmp_path, package("app"))
    assert found(tmp_path, "HEAD") == [f"{APP}:1 undeclared-dependency"]


def test_a_first_declaration_makes_no_old_use_new(tmp_path):
    by_alias = aliases(dates="./packages/dates/src") | package("app") | {APP: uses("dates")}
    commit(write(tmp_path, WORKSPACE | by_alias))
    check(tmp_path, package("app", "core"), "HEAD")


@pytest.mark.parametrize("name", ["fakes", "new"])
def test_an_import_that_would_turn_a_test_folder_into_product(tmp_path, name):
    commit(write(tmp_path, WORKSPACE))
    files = {
        f"packages/app/src/__tests__/{name}.ts": DEFINES,
        APP: uses(f"./__tests__/{name}", "test-import"),
    }
    check(tmp_path, files, "HEAD")


def test_a_test_s_helper_may_move_into_the_product(tmp_path):
    commit(write(tmp_path, WORKSPACE))
    moved = {"packages/app/src/__tests__/fakes.ts": None, "packages/app/src/real.ts": DEFINES}
    check(tmp_path, moved | {APP: uses("./real")}, "HEAD")


@pytest.mark.parametrize(("since", "suite"), [(None, "test_marks"), ("HEAD", "test_marks"), ("HEAD", "more")])
def test_a_package_may_use_its_test_library_unless_that_loads_a_framework(tmp_path, since, suite):
    files = dict.fromkeys(("lib/__init__.py", "lib/testing/marks.py", f"lib/testing/{suite}.py"), "")
    files |= {"lib/testing/cases.py": "from . import base\n", "lib/testing/base.py": "import pytest\n"}
    commit(write(tmp_path, files))
    text = "import lib.testing.marks\nimport lib.testing.cases  # expect: test-import\n"
    (found,) = check(tmp_path, {"lib/core.py": text}, since)
    assert found.message == "Product code imports a test, and so needs pytest to load."


def test_an_import_of_a_test_needs_no_modules_and_no_reference(tmp_path):
    files = {"tests/test_a.py": "", "tests/rows.py": "", "tests/__init__.py": "", "shop/__init__.py": ""}
    files |= {"shop/db.py": "import tests.rows  # expect: test-import\n"}
    check(
        tmp_path, files | {"scripts/seed.py": "import tests.rows\n", "shop/mock_db.py": "import tests.rows\n"}
    )


@pytest.mark.parametrize("code", ["undeclared-dependency", "upward-import"])
def test_a_comment_or_the_baseline_excuses_it_also_under_the_code_that_it_replaces(tmp_path, code):
    check(tmp_path, WORKSPACE | {APP: f"// archline: ignore[{code}]\n{uses('dates')}"})
    entry = f"format 1\n{APP} -> packages/dates/src/index.ts {code}\n"
    check(tmp_path, {APP: uses("dates"), "archline.baseline": entry})


def test_the_baseline_accepts_every_kind(tmp_path):
    text = uses("dates") + uses("dates/gone") + uses("./__tests__/fakes")
    files = {
        APP: text,
        "packages/app/src/__tests__/a.test.ts": "",
        **package("core", "app"),
        CORE: uses("app"),
    }
    write(tmp_path, WORKSPACE | files)
    codes = {each.code for each in read_snapshot(tmp_path).check()}
    assert codes == {"undeclared-dependency", "protected-import", "test-import", "module-cycle"}
    accept(tmp_path)


def java(module, name, body=""):
    last = module.rpartition("/")[2]
    return {
        f"{module}/src/main/java/{last}/{name}.java": f"package {last};\npublic class {name} {{\n{body}\n}}\n"
    }


def test_maven_gives_what_is_passed_on_and_no_more(tmp_path):
    poms = reactor(
        a=pom("a", needs("b"), needs("d", "<scope>test</scope>")),
        b=pom("b", needs("c")),
        c=pom("c"),
        d=pom("d"),
    )
    sources = (
        java("a", "A", "c.C c;\nd.D d; // expect: undeclared-dependency") | java("c", "C") | java("d", "D")
    )
    (finding,) = check(tmp_path, poms | sources)
    assert finding.message == "a uses d, which a/pom.xml gives only to its tests and tools."


def test_a_declared_import_is_never_upward(tmp_path):
    modules = {
        "x/cli": pom("cli", needs("core")),
        "y/core": pom("core", needs("model")),
        "x/model": pom("model"),
    }
    sources = java("x/cli", "A", "core.B b;") | java("x/cli", "A2", "core.B b;") | java("x/model", "C")
    check(tmp_path, reactor(**modules) | sources | java("y/core", "B", "model.C c;"))


def test_a_uv_workspace_and_another_tool_s_verdict(tmp_path):
    files = {f"{name}/pyproject.toml": f"[project]\nname = '{name}'\n" for name in ("web", "db")}
    files |= {"pyproject.toml": "[tool.uv.workspace]\nmembers = ['*']\n", "db/src/db/__init__.py": ""}
    optional = "def plug_in():\n    import db\ntry:\n    import db\nexcept ImportError: ...\n"
    check(tmp_path, files | {"web/src/web/__init__.py": "import db  # expect: undeclared-dependency\n"})
    check(
        tmp_path,
        {"web/src/web/extra.py": optional},
    )
    contract = "[importlinter:contract:a]\nname = a\ntype = layers\nlayers =\n  web\n  db\n"
    write(tmp_path, {".importlinter": f"[importlinter]\nroot_packages =\n  web\n  db\n{contract}"})
    assert found(tmp_path) == []


@pytest.mark.parametrize("seed", range(8))
def test_updates_equal_a_cold_run(tmp_path, seed):
    rng, names = random.Random(seed), ("app", "core", "dates")
    specifiers = [*names, "core/gone", "../../core/src/inner", "./__tests__/fakes", "./more", "vitest"]
    sources = [
        f"packages/{name}/src/{file}.ts"
        for name in names
        for file in ("index", "more", "__tests__/fakes", "__tests__/a.test")
    ]
    workspace = open_workspace(write(tmp_path, WORKSPACE), live=True)
    earlier = workspace.codebase.copy()
    reference = Reference(earlier, {}, earlier.edges) if seed % 2 else None

    def new_checker():
        return Checker(workspace.codebase, load_settings(tmp_path), reference, Baseline(), False)

    checker, shown = new_checker(), {}
    for _ in range(40):
        if rng.random() < 0.25:
            field = rng.choice(["dependencies", "devDependencies"])
            name, wanted = rng.choice(names), dict.fromkeys(rng.sample(names, rng.randrange(3)), "*")
            path, text = (
                f"packages/{name}/package.json",
                json.dumps({"name": name, "exports": "./src/index.ts", field: wanted}),
            )
        else:
            path = rng.choice(sources)
            text = (
                None
                if rng.random() < 0.2
                else "".join(f"import '{each}';\n" for each in rng.sample(specifiers, 2))
            )
        affected, cold = checker.update(workspace.edit(path, text)), new_checker()
        for each in workspace.codebase.edges:
            assert checker.findings(each) == cold.findings(each)
            assert each in affected or shown.get(each, cold.findings(each)) == cold.findings(each)
            shown[each] = cold.findings(each)
        assert checker.flagged() == cold.flagged()


def test_init_follows_the_manifests_and_passes_today(tmp_path):
    against = {f"packages/core/src/{name}.ts": uses("app") for name in "abc"}
    write(tmp_path, WORKSPACE | package("core", "dates") | against)
    assert archline("init", tmp_path).returncode == 0
    (rule,) = tomllib.loads((tmp_path / "archline.toml").read_text())["rules"]
    assert rule["layers"] == ["packages/app", "packages/core", "packages/dates"]
    assert "ignore" not in rule  # The baseline has the three old imports, and so excuses no other.
    assert found(tmp_path) == []
    check(tmp_path, {"packages/dates/src/up.ts": uses("core", "layer-violation")})
