import pytest

from archline import open_project
from archline.refactoring.moving_files import moved_together
from tests.refactoring.projects import sources_in
from tests.support import SHOP, archline, write

LAYERS = """# shop.db is the lowest.
[[rules]]
type = "layers"
name = "shop.db is lowest"
layers = ["shop.web", "shop.orders | (shop.db.session)", { name = "shop.db", modules = ["=shop.db"] }]
ignore = ["(shop.db.rows -> shop.web.*)"]
"""


def moved(root, settings, source, destination, name="archline.toml"):
    open_project(write(root, SHOP | {name: settings})).move(source, destination).apply()
    return (root / name).read_text()


def test_patterns_follow_a_package_and_names_and_comments_stay(tmp_path):
    assert moved(tmp_path, LAYERS, "shop/db", "shop/store") == (
        LAYERS.replace("(shop.db.", "(shop.store.").replace("=shop.db", "=shop.store")
    )


def test_patterns_follow_one_module(tmp_path):
    text = moved(tmp_path, LAYERS, "shop/db/rows.py", "shop/db/records.py")
    assert text == LAYERS.replace("shop.db.rows", "shop.db.records")


def test_layers_inside_a_container_follow(tmp_path):
    rule = (
        '[[rules]]\ntype = "layers"\nname = "db"\ncontainers = ["shop"]\nlayers = ["web", "orders", "{}"]\n'
    )
    assert moved(tmp_path, rule.format("db"), "shop/db", "shop/store") == rule.format("store")
    assert archline("check", tmp_path).returncode == 0


@pytest.mark.parametrize(
    "settings",
    [
        '[subsystems]\n"Data base" = ["shop/{}/*.py"]\n',
        '[roles]\ngenerated = ["/shop/{}/", "shop/dbx"]\n',
        'exclude = ["shop/{}/session.py"]\n',
        '[[rules]]\ntype = "protected"\nname = "x"\nmodules = ["./shop/{}"]\nimporters = ["shop/orders"]\n',
    ],
)
def test_paths_follow_a_folder(tmp_path, settings):
    assert moved(tmp_path, settings.format("db"), "shop/db", "shop/store") == settings.format("store")


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (
            ".importlinter",
            "[importlinter]\nroot_package = shop\n\n[importlinter:contract:one]\nname = shop.db's place\n"
            "type = layers\nlayers =\n    shop.web\n    shop.orders\n    shop.{}\n",
        ),
        (
            "tach.toml",
            '[[modules]]\npath = "shop.{0}"\n[[modules]]\npath = "shop.orders"\ndepends_on = ["shop.{0}"]\n',
        ),
        (
            "pyproject.toml",
            '[tool.other]\nmodules = ["shop/db"]\n\n[tool.archline.subsystems]\nData = ["shop.{}"]\n',
        ),
    ],
)
def test_the_rules_of_other_tools_follow_and_other_tables_stay(tmp_path, name, settings):
    assert moved(tmp_path, settings.format("db"), "shop/db", "shop/store", name) == settings.format("store")
    assert archline("check", tmp_path).returncode == 0


def test_a_file_and_a_folder_that_move_together_are_both_followed(tmp_path):
    settings = '[subsystems]\na = ["shop/{}/*.py", "shop/web/{}.py"]\n'
    sources = sources_in(tmp_path, SHOP | {"archline.toml": settings.format("db", "style")})
    after = moved_together(sources, {"shop/db": "shop/store", "shop/web/style.py": "shop/web/look.py"})
    assert after.text("archline.toml") == settings.format("store", "look")
