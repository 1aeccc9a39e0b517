"""An import that looks like one of the project's own, and leads to no file, is unresolved."""

import pytest

from tests.support import open_workspace, write

EDIT = "import sys\nsys.path.insert(0, home() / 'shop/tools')\n"


def unresolved(root, files, path):
    return [
        link.module for link in open_workspace(write(root, files)).codebase.links[path] if link.unresolved
    ]


@pytest.mark.parametrize("manifest", [{}, {"package.json": "{}"}])
@pytest.mark.parametrize(
    "specifier",
    ["@/ui/a", "~/ui/a", "#ui", "$lib/a", "~ui/a", "@ui/a", "@ui", "ui/a", "src/ui/a", "@app/ui/a"],
)
def test_an_alias_that_only_a_bundler_knows(tmp_path, manifest, specifier):
    files = {"src/ui/a.ts": "", "src/ui/index.ts": "", "src/main.ts": f"import '{specifier}';"}
    assert unresolved(tmp_path, files | manifest, "src/main.ts") == [specifier]


def test_a_package_is_no_alias(tmp_path):
    files = {f"src/{name}.ts": "" for name in ("util", "config", "core", "redux/store")}
    files["src/main.ts"] = "".join(
        f"import '{each}';" for each in ("util", "config", "@babel/core", "redux/x")
    )
    listed = {"package.json": '{"dependencies": {"config": "1"}}', "yarn.lock": '"@babel/core@7":'}
    assert unresolved(tmp_path, files | listed, "src/main.ts") == []


@pytest.mark.parametrize(
    ("text", "files", "expected"),
    [
        ("import helper", {"tools/helper.py": ""}, ["helper"]),
        ("from helper import go", {"tools/helper.py": "def go(): ..."}, ["helper"]),
        ("from kit import saw", {"tools/kit/saw.py": ""}, ["kit"]),
        (
            "import kit.saw",
            {f"{top}/kit/{name}.py": "" for top in "ab" for name in ("__init__", "saw")},
            ["kit.saw"],
        ),
        (EDIT + "import helper", {"shop/tools/helper.py": ""}, ["helper"]),
        ("import helper", {"shop/tools/helper.py": ""}, []),
        (EDIT + "import numpy", {"shop/printing/numpy.py": ""}, []),
        ("from redis import Redis", {"tools/redis.py": ""}, []),
        ("import yaml", {"tools/yaml.py": "", "requirements.txt": "PyYAML"}, []),
        ("import json", {"tools/json.py": ""}, []),
    ],
)
def test_a_module_that_is_on_no_known_root(tmp_path, text, files, expected):
    assert (
        unresolved(tmp_path, files | {"shop/__init__.py": "", "shop/main.py": text}, "shop/main.py")
        == expected
    )


def test_a_runnable_file_of_a_namespace_package_is_not_misled_by_the_package_s_namesake(tmp_path):
    main = "import sys\nif __name__ == '__main__':\n    from shop.cli import main\n"
    files = {"src/shop/shop.py": "", "src/shop/cli.py": "import shop.shop", "src/shop/__main__.py": main}
    workspace = open_workspace(write(tmp_path, files | {"pyproject.toml": "[project]\nname = 'shop'\n"}))
    assert list(workspace.codebase.edges["src/shop/__main__.py"]) == ["src/shop/cli.py"]
