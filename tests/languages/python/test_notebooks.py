"""Jupyter notebooks."""

import json

import pytest

from archline.graph.imports import Role
from archline.languages.python.reader import comment_places, scan
from tests.support import edges, open_workspace, write

FILES = {
    "shop/__init__.py": "",
    "shop/cart.py": "",
    "notes/plots.py": "",
    "kit/saw.py": "",
    "notes/first.ipynb": "",
}
PATH = "notes/My notes.ipynb"


def notebook(*sources, language="python", output="import shop", **style):
    outputs = [{"text": [output], "metadata": {"source": "import shop"}}]
    cells = [{"cell_type": "code", "outputs": outputs, "source": each.splitlines(True)} for each in sources]
    cells.insert(0, {"cell_type": "markdown", "source": "import shop"})
    return json.dumps(
        {"cells": cells, "metadata": {"kernelspec": {"language": language}}}, **{"indent": 1} | style
    )


def targets(root, text):
    return {target for _, target, _ in edges(write(root, FILES | {PATH: text}))}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["!echo it's", "%matplotlib inline\r\nfrom shop import cart\r\n"], {"shop/cart.py"}),
        (["%%time\nimport plots", "%time import shop.cart"], {"notes/plots.py", "shop/cart.py"}),
        (["%%writefile a.py\nimport plots", "%%bash\nimport shop", "!python -c 'import shop'"], set()),
        (["import sys; sys.path.append('../kit')", "import saw"], {"kit/saw.py"}),
        (["%run -i ./first.ipynb\n%run ../kit/saw 3"], {"notes/first.ipynb", "kit/saw.py"}),
        (["%run -m shop.cart\n%load_ext autoreload\n%aimport plots"], {"shop/cart.py", "notes/plots.py"}),
        (["def broken(:", "import plots"], {"notes/plots.py"}),
    ],
)
def test_only_python_cells_and_their_magics_make_edges(tmp_path, cells, expected):
    assert targets(tmp_path, notebook(*cells)) == expected


def test_another_kernel_s_code_is_not_python(tmp_path):
    assert targets(tmp_path, notebook("import plots", language="julia")) == set()


def test_the_format_before_version_4(tmp_path):
    text = json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": "x = 1\nimport plots"}]}]})
    assert targets(tmp_path, text) == {"notes/plots.py"}


def test_large_outputs_do_not_hide_the_code_and_a_notebook_is_no_product(tmp_path):
    workspace = open_workspace(
        write(tmp_path, FILES | {PATH: notebook("import plots", output="A" * (9 << 20))})
    )
    assert list(workspace.codebase.edges[PATH]) == ["notes/plots.py"]
    assert workspace.codebase.roles[PATH] is Role.AUXILIARY


@pytest.mark.parametrize("style", [{}, {"indent": None}, {"ensure_ascii": False}])
def test_positions_are_those_in_the_json(style):
    text = notebook('x = "é\t😀"; import a', "\nimport b  # archline: ignore\n", **style)
    facts, lines = scan(PATH, text), text.split("\n")
    assert [lines[each.line][each.column : each.end_column] for each in facts.imports] == [
        "import a",
        "import b",
    ]
    assert [lines[each.line][each.column :][:10] for each in facts.comments] == ["# archline"]


def test_a_comment_is_added_inside_the_string_and_hides_no_code():
    text = notebook("import a; import b\nx = 1")
    first, second = (
        list(comment_places(PATH, text.split("\n"), x, 'say "no"')) for x in scan(PATH, text).imports
    )
    assert not first and [each.text for each in second] == ['  # say \\"no\\"']


def test_a_merge_conflict_is_reported(tmp_path):
    workspace = open_workspace(write(tmp_path, {PATH: "{\n<<<<<<< HEAD\n"}))
    assert "is not valid JSON" in workspace.skipped[PATH]
