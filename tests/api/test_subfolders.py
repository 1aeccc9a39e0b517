"""A subfolder gets the answers that it has in its repository, and its own settings count at the root."""

import json

import pytest

from archline import ArchlineError, open_project, read_snapshot
from archline.api.analysis.analyser import Analyser
from archline.api.analysis.graphs import LiveGraphs
from archline.api.live_project import LiveProject
from tests.support import SHOP, commit, git, write

SESSION, UPWARD = "shop/db/session.py", "from shop.web import style\n"
LAYERS = '[[rules]]\ntype = "layers"\nname = "Shop"\nlayers = ["shop.web", "shop.db"]\n'
SITE = {
    "tsconfig.json": json.dumps({"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}),
    "src/web/page.ts": "import '@/db/table';",
    "src/web/style.ts": "",
    "src/db/table.ts": "",
}


def below(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def found(folder, since=None):
    return [(each.path, each.code) for each in read_snapshot(folder, since).check_report().failing]


@pytest.mark.parametrize("prepare", [commit, lambda root: root], ids=["in git", "without git"])
def test_a_subfolder_uses_the_manifests_above_it(tmp_path, prepare):
    graph = read_snapshot(prepare(write(tmp_path, SITE)) / "src").graph()
    assert [(edge.source, edge.target) for edge in graph.edges] == [("web/page.ts", "db/table.ts")]


def test_a_namespace_package_knows_its_name_and_its_users(tmp_path):
    files = {
        "pyproject.toml": "",
        "src/app/a.py": "import app.b",
        "src/app/b.py": "",
        "tests/t.py": "import app.b",
    }
    assert read_snapshot(commit(write(tmp_path, files)) / "src/app").explain("b.py").importers == 2


@pytest.mark.parametrize(
    "settings",
    [
        {"archline.toml": LAYERS},
        {"archline.toml": LAYERS.replace("shop.", "shop/")},
        {"pyproject.toml": LAYERS.replace("[[rules]]", "[[tool.archline.rules]]")},
        {
            ".importlinter": "[importlinter]\nroot_package = shop\n[importlinter:contract:a]\nname = A\n"
            "type = layers\nlayers =\n  shop.web\n  shop.db\n"
        },
        {
            "tach.toml": 'layers = ["a", "b"]\n[[modules]]\npath = "shop.web"\nlayer = "a"\n'
            '[[modules]]\npath = "shop.db"\nlayer = "b"\n'
        },
    ],
)
def test_the_rules_of_a_subfolder_hold_there_and_only_there(tmp_path, settings):
    broken = SHOP | {SESSION: UPWARD}
    commit(write(tmp_path, below("api", broken | settings) | below("other", broken)))
    assert found(tmp_path) == [(f"api/{SESSION}", "layer-violation"), (f"other/{SESSION}", "upward-import")]
    assert found(tmp_path / "api") == [(SESSION, "layer-violation")]
    assert found(tmp_path / "api/shop/db") == [("session.py", "layer-violation")]


def test_a_subfolder_cannot_turn_off_a_rule_from_above(tmp_path):
    inner = {SESSION: UPWARD, "shop/db/archline.toml": 'disable = ["layer-violation"]'}
    commit(write(tmp_path, SHOP | inner | {"archline.toml": LAYERS}))
    assert found(tmp_path / "shop/db") == [("session.py", "layer-violation")]


@pytest.mark.parametrize(
    "settings",
    ['disable = ["upward-import"]', 'exclude = ["session.py"]', 'exclude = ["/shop/db"]', 'exclude = ["*"]'],
)
def test_the_options_of_a_subfolder_reach_no_further(tmp_path, settings):
    broken = SHOP | {SESSION: UPWARD}
    commit(write(tmp_path, below("a[1]", broken | {"archline.toml": settings}) | below("b", broken)))
    project = open_project(tmp_path)
    for findings in (project.snapshot().check(), project.refresh().check()):
        assert [each.path for each in findings] == [f"b/{SESSION}"]


def test_source_roots_serve_their_own_folder(tmp_path):
    part = {"archline.toml": 'source-roots = ["deep/down"]', "deep/down/x.py": "", "main.py": "import x"}
    graph = read_snapshot(commit(write(tmp_path, below("a", part) | below("b", part)))).graph()
    assert [edge.target for edge in graph.edges] == ["a/deep/down/x.py", "b/deep/down/x.py"]


def test_broken_settings_stop_only_the_checks_that_they_bear_on(tmp_path):
    broken = {"archline.toml": "rules = ["}
    commit(
        write(tmp_path, below("a", SHOP | below("tests/fixtures/bad", broken)) | below("b", SHOP | broken))
    )
    assert found(tmp_path / "a") == []
    with pytest.raises(ArchlineError, match=r"b.archline\.toml"):
        read_snapshot(tmp_path)


@pytest.mark.parametrize(
    ("folder", "above"),
    [("build/a", {".gitignore": "build/"}), ("old/a", {"archline.toml": 'exclude = ["old"]'}), (".a", {})],
)
def test_a_folder_that_is_left_out_from_above_can_be_opened_on_purpose(tmp_path, folder, above):
    write(commit(write(tmp_path, above | {"main.py": ""})), below(folder, SHOP | {SESSION: UPWARD}))
    assert found(tmp_path / folder) == [(SESSION, "upward-import")]


def test_a_repository_of_dotfiles_is_no_project(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path.resolve()))
    write(commit(write(tmp_path, {"requirements.txt": ""})), below("code/shop", SHOP))
    assert read_snapshot(tmp_path / "code/shop").root == tmp_path.resolve() / "code/shop"


def test_moving_the_checked_folder_brings_nothing_new(tmp_path):
    commit(write(tmp_path, below("backend", SHOP | {SESSION: UPWARD, "archline.toml": LAYERS})))
    git(tmp_path, "mv", "backend", "server")
    assert found(tmp_path / "server", "HEAD") == []


@pytest.mark.parametrize("place", ["", "api/"])
def test_settings_that_a_sparse_checkout_leaves_out_still_hold(tmp_path, place):
    files = below("api", SHOP | {SESSION: UPWARD}) | {f"{place}archline.toml": LAYERS}
    git(commit(write(tmp_path, files)), "sparse-checkout", "set", "--no-cone", "/api/shop/db/")
    project = open_project(tmp_path)
    for snapshot in (read_snapshot(tmp_path), project.snapshot(), project.refresh()):
        assert [each.code for each in snapshot.check()] == ["layer-violation"]


def test_the_editor_follows_the_settings_of_subfolders(tmp_path):
    root = commit(write(tmp_path.resolve(), {"main.py": ""} | below("api", SHOP | {SESSION: UPWARD})))
    project = LiveProject(root, {})
    project.edit(root / "api/archline.toml", LAYERS)
    assert [each.code for each in project.findings()] == ["layer-violation"]
    project.edit(root / "api/archline.toml", None)
    assert project.findings() == []
    write(root, below("new", SHOP | {SESSION: UPWARD, "archline.toml": LAYERS}))
    project.refresh([root / "new"])
    assert [(each.path, each.code) for each in project.findings()] == [(f"new/{SESSION}", "layer-violation")]


def test_the_editor_shows_the_structure_of_the_folder_that_it_opened(tmp_path):
    root = commit(write(tmp_path.resolve(), SITE | below("api", SHOP)))
    project = LiveProject(root / "api", {})
    nodes, options, _ = project.take_changes()
    shown = Analyser().analyse(LiveGraphs().update(nodes), options).from_root(project.analysed_scope)
    printed = read_snapshot(root / "api").architecture()
    assert shown.graph.nodes == tuple(f"api/{path}" for path in printed.graph.nodes)
    assert (shown.subsystems, shown.layering) == (printed.subsystems, printed.layering)


def test_a_subfolder_s_settings_keep_the_choice_of_findings_from_above(tmp_path):
    upward = {"shop/db/session.py": "import shop.web.style\n"}
    files = SHOP | upward | {"archline.toml": 'disable = ["upward-import"]\n', "shop/db/archline.toml": ""}
    assert read_snapshot(commit(write(tmp_path, files))).check() == []
    rule = '[[rules]]\ntype = "forbidden"\nname = "Offline"\nfrom = ["./"]\nexternal = ["requests"]\n'
    write(tmp_path, {"archline.toml": '[inference]\nfindings = "all"\n', "shop/db/archline.toml": rule})
    assert [each.code for each in read_snapshot(tmp_path).check()] == ["upward-import"]
    write(
        tmp_path,
        {"archline.toml": 'disable = ["forbidden-import"]\n', "shop/db/session.py": "import requests"},
    )
    assert [each.code for each in read_snapshot(tmp_path).check()] == ["forbidden-import"]


def test_outside_a_repository_settings_can_appear_above_the_root(tmp_path):
    write(tmp_path, SHOP | {"shop/db/session.py": "import requests\n"})
    project, settings = LiveProject(tmp_path.resolve() / "shop", {}), tmp_path.resolve() / "archline.toml"
    assert settings in project.configuration_files()
    settings.write_text(
        '[[rules]]\ntype = "forbidden"\nname = "Off"\nfrom = ["shop"]\nexternal = ["requests"]\n'
    )
    project.refresh([settings])
    assert "forbidden-import" in [each.code for each in project.findings()]
