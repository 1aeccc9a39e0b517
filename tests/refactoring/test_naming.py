import pytest

from archline.refactoring.naming import FileNamer
from archline.refactoring.themes import themes_of, words_of_file
from tests.refactoring.declared import declared, graph_of
from tests.refactoring.projects import sources_in


def files_for(root, path, group, beside=(), text="", others=None):
    sources = sources_in(root, {path: text, **dict.fromkeys(beside, "")})
    themes = themes_of(path, group, words_of_file(path))
    return list(FileNamer(sources, graph_of({path: group, **(others or {})})).files_for(path, group, themes))


def test_a_declaration_that_the_others_serve_names_the_file(tmp_path):
    path = "shop/helpers.py"
    group = [declared(path, "Downloader", "_retry", word="class", lines=40), declared(path, "_retry")]
    assert files_for(tmp_path, path, group)[0] == "shop/downloader.py"


def test_a_module_is_named_after_a_thing_and_not_a_deed(tmp_path):
    group = [declared("shop/utils.py", "get_package_version")]
    assert files_for(tmp_path, "shop/utils.py", group)[0] == "shop/package_version.py"


@pytest.mark.parametrize(
    ("beside", "expected"),
    [
        ("dropZone.ts", "appContext.ts"),
        ("drop-zone.ts", "app-context.ts"),
        ("drop_zone.js", "app_context.ts"),
    ],
)
def test_a_shared_word_is_spelt_in_the_style_of_the_folder(tmp_path, beside, expected):
    group = [
        *(declared("App.tsx", name, word="constant") for name in ("DeviceContext", "ThemeContext")),
        declared("App.tsx", "useDevice", "DeviceContext"),
        declared("App.tsx", "useTheme", "ThemeContext"),
    ]
    assert files_for(tmp_path, "App.tsx", group, [beside])[0] == expected


def test_a_component_keeps_its_capitals_and_its_markup(tmp_path):
    found = files_for(tmp_path, "App.tsx", [declared("App.tsx", "SideBar")], text="const SideBar = <b/>")
    assert found[0] == "SideBar.tsx"


def test_exceptions_join_those_of_their_folder(tmp_path):
    group = [declared("shop/db.py", name, word="class") for name in ("LockedError", "StaleWarning")]
    assert files_for(tmp_path, "shop/db.py", group, ["shop/errors.py"])[:2] == [
        "shop/errors.py",
        "shop/exceptions.py",
    ]


def test_unrelated_helpers_have_no_file(tmp_path):
    group = [declared("shop/utils.py", name) for name in ("get_width", "get_price", "slugify")]
    assert files_for(tmp_path, "shop/utils.py", group) == []


@pytest.mark.parametrize("name", ["Import", "Cache", "Basket"])
def test_a_keyword_a_folder_and_a_name_of_the_package_are_avoided(tmp_path, name):
    group = [declared("shop/orders.py", name, word="class")]
    package = {"shop/__init__.py": [declared("shop/__init__.py", "basket")]}
    found = files_for(tmp_path, "shop/orders.py", group, [*package, "shop/cache/a.py"], others=package)
    assert found == [f"shop/orders_{name.lower()}.py"]


def test_a_script_does_not_hide_the_standard_library(tmp_path):
    assert files_for(tmp_path, "jobs.py", [declared("jobs.py", "Queue", word="class")]) == ["jobs_queue.py"]


@pytest.mark.parametrize(
    ("path", "name", "expected"),
    [
        ("shop/urls.py", "_urlencode", "shop/_urlencode.py"),
        ("shop/urls.py", "build_id", "shop/build_id.py"),
        ("shop/utils/reload.py", "is_shop", "shop/utils/is_shop.py"),
        ("shop/__init__.py", "registry", "shop/_registry.py"),
    ],
)
def test_private_vague_and_taken_names_still_give_a_file(tmp_path, path, name, expected):
    assert files_for(tmp_path, path, [declared(path, name)])[0] == expected
