import pytest

from archline.graph.imports import Edge, Kind
from tests.support import edges, open_workspace, write


def pairs(root, files, **settings):
    return {(source, target) for source, target, _ in edges(open_workspace(write(root, files), **settings))}


def test_loose_scripts_import_their_neighbours(tmp_path):
    files = {"tools/run.py": "import helper, random, os", "tools/helper.py": "", "tools/random.py": ""}
    assert pairs(tmp_path, files | {"tools/os.py": ""}) == {
        ("tools/run.py", "tools/helper.py"),
        ("tools/run.py", "tools/random.py"),
    }


def test_a_namespace_package_does_not_shadow_other_packages(tmp_path):
    files = {
        "acme/cloud/logging/__init__.py": "",
        "acme/cloud/redis/__init__.py": "",
        "acme/cloud/queue/__init__.py": "import logging, redis\nfrom acme.cloud.queue import push",
        "acme/cloud/queue/push.py": "",
    }
    assert pairs(tmp_path, files) == {("acme/cloud/queue/__init__.py", "acme/cloud/queue/push.py")}
    assert open_workspace(tmp_path).codebase.modules["acme/cloud/queue/push.py"] == "acme.cloud.queue.push"


def test_a_namespace_spans_the_projects_of_a_monorepo(tmp_path):
    files = {
        "libs/pay/pyproject.toml": "",
        "libs/pay/src/acme/pay/__init__.py": "import acme.mail\nimport shared",
        "libs/mail/setup.py": "",
        "libs/mail/acme/mail/__init__.py": "",
        "libs/shared/pyproject.toml": "",
        "libs/shared/shared/__init__.py": "",
    }
    assert {target for _, target in pairs(tmp_path, files)} == {
        "libs/mail/acme/mail/__init__.py",
        "libs/shared/shared/__init__.py",
    }


def test_a_name_in_two_other_projects_is_not_guessed(tmp_path):
    files = {f"{name}/{file}": "" for name in "ab" for file in ("setup.py", "app/__init__.py", "app/x.py")}
    assert pairs(tmp_path, files | {"run.py": "import app.x"}) == set()


def test_a_fixture_project_does_not_capture_an_external_name(tmp_path):
    files = {"main.py": "import flask", "tests/data/setup.py": "", "tests/data/flask/__init__.py": ""}
    assert pairs(tmp_path, files) == set()


@pytest.mark.parametrize(
    "manifest",
    [
        '[tool.setuptools.packages.find]\nwhere = ["code"]',
        '[tool.poetry]\npackages = [{include = "app", from = "code"}]',
        '[tool.hatch.build.targets.wheel]\npackages = ["code/app"]',
    ],
)
def test_roots_named_in_the_manifest(tmp_path, manifest):
    files = {"pyproject.toml": manifest, "code/app/__init__.py": "", "tests/test_app.py": "import app"}
    assert pairs(tmp_path, files) == {("tests/test_app.py", "code/app/__init__.py")}


def test_roots_named_in_the_settings(tmp_path):
    files = {"odd/place/app.py": "", "run.py": "import app"}
    assert pairs(tmp_path, files, source_roots=("odd/place",)) == {("run.py", "odd/place/app.py")}


def test_the_workspace_may_be_the_package_itself(tmp_path):
    files = {"__init__.py": "", "a.py": "import shop.b\nimport redis", "b.py": "", "redis.py": ""}
    assert pairs(tmp_path / "shop", files) == {("a.py", "b.py")}
    assert open_workspace(tmp_path / "shop").codebase.modules["a.py"] == "shop.a"


def test_a_package_beats_a_module_and_a_lone_stub_serves(tmp_path):
    files = {"run.py": "import a, b", "a.py": "", "a/__init__.py": "", "b.pyi": ""}
    assert pairs(tmp_path, files) == {("run.py", "a/__init__.py"), ("run.py", "b.pyi")}


def test_missing_and_external_modules_give_no_edge(tmp_path):
    write(tmp_path, {"app/__init__.py": "", "app/a.py": "import app.gone\nimport yaml.x\nfrom ... import y"})
    links = open_workspace(tmp_path).codebase.links["app/a.py"]
    assert [(link.module, link.target, link.unresolved) for link in links] == [
        ("app.gone", None, True),
        ("yaml.x", None, False),
        ("...", None, True),
    ]


def test_an_edge_has_the_strongest_kind_and_counts_distinct_names(tmp_path):
    write(tmp_path, {"b.py": "", "a.py": "from b import x, y\ndef f():\n from b import y as w, z"})
    assert open_workspace(tmp_path).codebase.edges["a.py"] == {"b.py": Edge(Kind.RUNTIME, 3)}


def test_re_exports_are_followed_to_the_defining_file(tmp_path):
    write(
        tmp_path,
        """
        === run.py
        from lib import Renamed, starred, own, looped
        === lib/__init__.py
        from .inner import Deep as Renamed
        from .stars import *
        from lib.inner import looped
        own = 1
        === lib/stars.py
        def starred(): ...
        === lib/inner/__init__.py
        from .deep import Deep
        from lib import looped
        === lib/inner/deep.py
        """,
    )
    workspace = open_workspace(tmp_path)
    assert set(workspace.codebase.edges["run.py"]) == {"lib/__init__.py"}
    followed, _ = workspace.resolver.followed("run.py")
    assert set(followed) == {"lib/inner/deep.py", "lib/stars.py", "lib/__init__.py", "lib/inner/__init__.py"}


def test_a_linked_package_resolves_to_its_real_files(tmp_path):
    write(tmp_path, {"app/run.py": "import common.util", "elsewhere/lib2/util.py": ""})
    (tmp_path / "app/common").symlink_to("../elsewhere/lib2")
    assert edges(tmp_path) == {("app/run.py", "elsewhere/lib2/util.py", "runtime")}


def test_a_path_may_pass_through_several_links(tmp_path):
    write(tmp_path, {"run.py": "import one.sub.c\nimport loop.x", "other/c.py": "", "code/a.py": ""})
    for link, target in {"one": "code", "code/sub": "../other", "loop": "loop/deeper"}.items():
        (tmp_path / link).symlink_to(target)
    assert edges(tmp_path) == {("run.py", "other/c.py", "runtime")}
    assert not open_workspace(tmp_path).resolver.view.is_file("loop/x.py")
