"""What the manifests of each build tool are read to say."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.languages.histories import assert_updates_equal_cold_runs, histories
from tests.support import open_workspace, write


def modules_of(root, files):
    texts = {path: text if isinstance(text, str) else json.dumps(text) for path, text in files.items()}
    return {module.folder: module for module in open_workspace(write(root, texts)).codebase.build_modules}


def pom(name, *dependencies, more=""):
    listed = f"<dependencies>{''.join(dependencies)}</dependencies>"
    return f"<project><groupId>g</groupId><artifactId>{name}</artifactId>{more}{listed}</project>"


def needs(name, more="", group="g"):
    return f"<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId>{more}</dependency>"


def reactor(**poms):
    listed = "".join(f"<module>{name}</module>" for name in poms)
    files = {f"{name}/pom.xml": text for name, text in poms.items()}
    return {"pom.xml": pom("top", more=f"<modules>{listed}</modules>"), **files}


def test_a_package_declares_for_its_product_and_for_its_tests(tmp_path):
    app = {
        "name": "app",
        "dependencies": {"core": "workspace:*", "react": "^19", "short": "workspace:dates@*"},
        "peerDependencies": {"host": "*"},
        "devDependencies": {"host": "*", "fakes": "file:../fakes"},
    }
    names = ("core", "dates", "host", "fakes", "tools", "other")
    files = {f"p/{name}/package.json": {"name": name} for name in names} | {"p/app/package.json": app}
    root = {"workspaces": ["p/*"], "devDependencies": {"tools": "*"}}
    module = modules_of(tmp_path, files | {"package.json": root})["p/app"]
    assert (module.name, module.manifest, module.build) == ("app", "p/app/package.json", "package.json")
    assert module.dependencies == {"p/core", "p/dates", "p/host"}
    assert module.dev_dependencies == {"p/fakes"}
    assert module.available == {"p/core", "p/dates", "p/host", "p/fakes", "p/tools"}


def test_a_package_that_ships_its_sources_cannot_have_bundled_anything(tmp_path):
    app = {"name": "app", "version": "1.0.0", "main": "index.js", "devDependencies": {"core": "*"}}
    files = {
        "pnpm-workspace.yaml": "packages: [p/*, '!p/out']",
        "p/app/package.json": app,
        "p/app/index.js": "",
    }
    modules = modules_of(tmp_path, files | {f"p/{n}/package.json": {"name": n} for n in ("core", "out")})
    assert modules.keys() == {"p/app", "p/core"}
    assert (modules["p/app"].available, modules["p/app"].dev_dependencies) == (set(), {"p/core"})


def test_a_file_is_in_the_innermost_module_of_its_language(tmp_path):
    files = {"package.json": '{"workspaces": ["web"]}', "web/package.json": "{}", **reactor(a=pom("a"))}
    modules = open_workspace(write(tmp_path, files)).codebase.build_modules
    paths = ("web/src/x.ts", "a/x.ts", "a/src/X.java")
    assert [modules.of(path).manifest for path in paths] == ["web/package.json", "package.json", "a/pom.xml"]
    assert modules.of("a/x.py") is None


def test_one_project_is_no_build_of_modules(tmp_path):
    files = {"package.json": "{}", "pom.xml": pom("a"), "pyproject.toml": "[tool.poetry]\nname = 'a'"}
    assert modules_of(tmp_path, files | {"settings.gradle": "rootProject.name = 'a'"}) == {}


def test_a_uv_workspace(tmp_path):
    files = {
        "pyproject.toml": "[tool.uv.workspace]\nmembers = ['p/*']\nexclude = ['p/out']",
        "p/app/pyproject.toml": "[project]\nname = 'app'\ndependencies = ['My_Core[x]>=1']\n"
        "[dependency-groups]\ndev = ['fakes', {include-group = 'lint'}]",
        "p/core/pyproject.toml": "[project]\nname = 'my-core'\noptional-dependencies.all = ['base']",
        "p/late/pyproject.toml": "[project]\nname = 'late'\ndynamic = ['dependencies']",
        **{f"p/{name}/pyproject.toml": f"[project]\nname = '{name}'" for name in ("base", "fakes", "out")},
    }
    modules = modules_of(tmp_path, files)
    app = modules["p/app"]
    assert (app.dependencies, app.dev_dependencies) == ({"p/core"}, {"p/fakes"})
    assert app.available == {"p/core", "p/base"}
    assert app.is_understood and not modules["p/late"].is_understood
    assert modules[""].foreign_folders == ("p/out",)


@pytest.mark.parametrize(
    "manifest",
    [
        "[tool.poetry]\nname = 'app'\ndependencies.core = {path = '../core', develop = true}",
        "[project]\nname = 'app'\ndependencies = ['core']\n[tool.uv.sources]\ncore = {path = '../core'}",
        "[project]\nname = 'app'\ndependencies = ['core @ file:///${PROJECT_ROOT}/../core']",
    ],
)
def test_python_projects_that_depend_by_path(tmp_path, manifest):
    files = {f"{name}/pyproject.toml": f"[project]\nname = '{name}'" for name in ("core", "apart")}
    modules = modules_of(tmp_path, files | {"app/pyproject.toml": manifest})
    assert {folder: each.dependencies for folder, each in modules.items()} == {"app": {"core"}, "core": set()}


def test_maven_passes_on_only_what_is_compiled_and_not_optional(tmp_path):
    scoped = [needs(scope, f"<scope>{scope}</scope>") for scope in ("compile", "provided", "runtime", "test")]
    leaves = {name: pom(name) for name in ("compile", "provided", "runtime", "test", "optional")}
    middle = pom("middle", *scoped, needs("optional", "<optional>true</optional>"))
    modules = modules_of(tmp_path, reactor(app=pom("app", needs("middle")), middle=middle, **leaves))
    assert modules["middle"].available == {"compile", "provided", "optional"}
    assert modules["middle"].dev_dependencies == {"test"}
    assert modules["app"].available == {"middle", "compile"}


def test_maven_inherits_dependencies_and_properties_and_only_defaults_from_management(tmp_path):
    managed = needs("managed") + needs("fakes", "<scope>test</scope>")
    managed += needs("core", "<type>test-jar</type><scope>test</scope>")
    more = "<properties><core>core</core></properties>"
    more += f"<dependencyManagement><dependencies>{managed}</dependencies></dependencyManagement>"
    own = needs("${core}", group="${project.groupId}"), needs("fakes"), needs("managed", group="elsewhere")
    poms = {
        "app": pom("app", *own, more="<parent><artifactId>base</artifactId></parent>"),
        "base": pom("base", needs("inherited"), more=more),
        "vague": pom("vague", needs("${unknown}")),
        **{name: pom(name) for name in ("core", "managed", "fakes", "inherited")},
    }
    modules = modules_of(tmp_path, reactor(**poms))
    assert (modules["app"].dependencies, modules["app"].dev_dependencies) == (
        {"core", "inherited"},
        {"fakes"},
    )
    assert modules["app"].is_understood and not modules["vague"].is_understood


GRADLE = {
    "settings.gradle.kts": 'include(\n  ":app",\n  ":libs:data-store", // include(":gone")\n)\n'
    'include("open", "closed", "fakes")\nproject(":fakes").projectDir = file("support/fakes")\n',
    "libs/data-store/build.gradle": "dependencies {\n  api project(':open')\n"
    "  implementation(project(path: ':closed')) { }\n}",
    **{f"{folder}/build.gradle": "" for folder in ("open", "closed", "support/fakes", "gone")},
}


def test_gradle_passes_on_api_and_not_implementation(tmp_path):
    script = "dependencies {\n implementation(projects.libs.dataStore)\n"
    script += ' testImplementation(project(":fakes"))\n /* api(project(":closed")) */ }'
    modules = modules_of(tmp_path, GRADLE | {"app/build.gradle.kts": script})
    app = modules["app"]
    assert "gone" not in modules and app.is_understood
    assert (app.dependencies, app.dev_dependencies) == ({"libs/data-store"}, {"support/fakes"})
    assert app.available == {"libs/data-store", "open"}


def test_a_gradle_script_can_configure_other_projects(tmp_path):
    script = "project(':app') {\n  dependencies { api project(':open') }\n}\n"
    script += "subprojects { dependencies { implementation project(':closed') } }"
    modules = modules_of(tmp_path, GRADLE | {"build.gradle": script, "app/A.java": ""})
    assert (modules["app"].dependencies, modules["app"].available) == ({"open"}, {"open", "closed"})
    assert (modules["app"].manifest, modules[""].dependencies) == ("build.gradle", set())


@pytest.mark.parametrize(
    "line", ['api project(":$name")', "api project(name)", "api project(':unknown')", "parts.each { api it }"]
)
def test_a_computed_gradle_dependency_is_not_understood(tmp_path, line):
    modules = modules_of(tmp_path, GRADLE | {"app/build.gradle": f"dependencies {{\n  {line}\n}}"})
    assert not modules["app"].is_understood and modules["open"].is_understood


@pytest.mark.parametrize("manifest", ["a/pom.xml", "a/package.json", "a/pyproject.toml"])
def test_a_broken_manifest_is_reported_and_not_understood(tmp_path, manifest):
    tops = {"package.json": '{"workspaces": ["a"]}', "pyproject.toml": "[tool.uv.workspace]\nmembers = ['a']"}
    files = tops | {"pom.xml": reactor(a="")["pom.xml"], manifest: "<{["}
    workspace = open_workspace(write(tmp_path, files))
    assert [each.path for each in workspace.complaints()] == [manifest]
    assert [m.is_understood for m in workspace.codebase.build_modules if m.folder == "a"] == [False]


def test_a_change_says_when_the_build_differs_and_an_overlay_leaves_it_alone(tmp_path):
    workspace = open_workspace(write(tmp_path, reactor(a=pom("a"), b=pom("b"))), live=True)
    before = workspace.codebase.build_modules
    imagined = workspace.overlaid({"a/pom.xml": pom("a", needs("b"))}).codebase.build_modules
    assert imagined.of("a/A.java").dependencies == {"b"}
    assert workspace.codebase.build_modules == before
    assert not workspace.edit("a/pom.xml", pom("a", needs("junit"))).build_changed
    assert workspace.edit("a/pom.xml", pom("a", needs("b"))).build_changed
    assert workspace.codebase.build_modules == imagined


TEXTS = {
    "pom.xml": [reactor(a="", b="")["pom.xml"], pom("a", needs("b")), pom("b"), "<"],
    "package.json": ['{"workspaces": ["*"]}', '{"name": "a", "dependencies": {"b": "*"}}', '{"name": "b"}'],
    "pyproject.toml": [
        "[tool.uv.workspace]\nmembers = ['*']",
        "[project]\nname = 'a'\ndependencies = ['b']",
        "[project]\nname = 'b'",
    ],
    "settings.gradle": ["include 'a', 'b'", ""],
    "build.gradle": ["api project(':b')", ""],
}
PATHS = [folder + name for folder in ("", "a/", "b/") for name in TEXTS]


@settings(max_examples=30)
@given(histories(PATHS, lambda path: st.sampled_from(TEXTS[path.rpartition("/")[2]])))
def test_updates_equal_cold_runs(history):
    assert_updates_equal_cold_runs(history)
