"""No source goes in silence because a link to it is not followed."""

import pytest

from archline import read_snapshot
from tests.support import SHOP, commit, open_workspace, state, write

RULE = '[[rules]]\ntype = "layers"\nname = "Shop"\nlayers = ["shop.web", "shop.db"]\n'


def skipped(root, since=None):
    return [(each.path, each.severity) for each in read_snapshot(root, since).check_report().findings]


@pytest.fixture
def shop(tmp_path):
    write(tmp_path, {"outside/a.py": "", "pictures/a.png": "", "env/pyvenv.cfg": "", "env/lib/a.py": ""})
    return write(tmp_path / "project", SHOP | {"archline.toml": "", ".gitignore": "ignored*\n"})


@pytest.mark.parametrize("target", ["gone.py", "../../../gone.py", "link.py"])
def test_a_dangling_link_named_like_a_source_is_skipped(shop, target):
    for name in ("link.py", ".#rows.py", "ignored.py", "link.txt"):
        (shop / "shop/db" / name).symlink_to(target)
    assert skipped(shop) == [("shop/db/link.py", "error")]
    assert skipped(commit(shop), "HEAD") == [("shop/db/link.py", "hint")]


def test_deleting_the_file_behind_a_link_is_new(shop):
    (shop / "shop/web/link.py").symlink_to("style.py")
    assert skipped(commit(shop)) == []
    assert skipped(write(shop, {"shop/web/style.py": None}), "HEAD") == [("shop/web/link.py", "error")]


def test_a_link_to_sources_outside_is_named_and_fails_only_beside_rules(shop):
    targets = {"shared": "outside", "art": "pictures", "venv": "env"}
    for name, target in (targets | dict.fromkeys(["ignored", ".hidden", "node_modules"], "outside")).items():
        (shop / name).symlink_to(f"../{target}", target_is_directory=True)
    assert skipped(shop) == [("shared", "hint")]
    assert skipped(write(shop, {"archline.toml": RULE})) == [("shared", "error")]
    assert skipped(write(shop, {"archline.toml": 'exclude = ["shared"]\n' + RULE})) == []


@pytest.mark.parametrize(("name", "target"), [("shared", "../outside"), ("link.py", "../gone.py")])
def test_a_live_workspace_follows_such_links(shop, name, target):
    workspace = open_workspace(shop, live=True)
    (shop / name).symlink_to(target, target_is_directory=name == "shared")
    workspace.refresh([name])
    assert list(workspace.skipped) == [name] and state(workspace) == state(open_workspace(shop))
    (shop / name).unlink()
    workspace.refresh([name])
    assert workspace.skipped == {}


def test_a_windowed_script_is_read(shop):
    write(shop, {"archline.toml": RULE, "shop/db/window.pyw": "import shop.web.style\n"})
    assert skipped(shop) == [("shop/db/window.pyw", "error")]
