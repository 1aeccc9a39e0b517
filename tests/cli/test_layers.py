import json

import pytest

from archline.cli.main import run
from tests.support import SHOP, archline_json, write

LABELS = "file,layer\nshop/db,lower\nshop/orders,middle\nshop/web,upper\n"
CONTRACT = """
[importlinter]
root_package = shop

[importlinter:contract:1]
name = Layers
type = layers
layers =
    shop.web
    shop.db
"""


@pytest.fixture
def layers(tmp_path, monkeypatch, capsys):
    """Runs the command in the shop. Gives its status, its output and its warnings."""
    monkeypatch.chdir(
        write(tmp_path, {**SHOP, "labels.csv": LABELS, "tests/test_a.py": "import shop.web.pages\n"})
    )
    return lambda *words: (run(["layers", *words]), *capsys.readouterr())


def test_json_has_every_file(layers):
    status, out, err = layers("--format", "json")
    files = {file["path"]: file for file in json.loads(out)["files"]}
    assert (status, err) == (0, "")
    assert files["shop/db/rows.py"]["height"] < files["shop/orders/tax.py"]["height"]
    assert (files["shop/db/session.py"]["layer"], files["shop/web/pages.py"]["layer"]) == ("lower", "upper")
    assert files["tests/test_a.py"] == {
        "path": "tests/test_a.py",
        "layer": None,
        "level": None,
        "height": None,
    }


def test_text_lists_the_levels_from_the_top(layers):
    _, out, _ = layers()
    assert out.startswith("10 files in ")
    assert out.index("upper") < out.index("shop/web/") < out.index("lower") < out.rindex("shop/db/")


@pytest.mark.parametrize("method", ["structure", "rules", "tree", "knn", "svm"])
def test_with_labels_every_method_is_scored(layers, method):
    status, out, err = layers("--method", method, "--labels", "labels.csv")
    assert (status, err) == (0, "")
    assert "on 9 labelled files" in out
    assert "lower  middle  upper  precision  recall    F1" in out
    assert ("cross-validation" in out) == (method not in ("structure", "rules"))


def test_its_own_csv_is_a_labels_file(layers):
    layers("--method", "rules", "--format", "csv", "--output", "own.csv")
    _, out, _ = layers("--method", "rules", "--labels", "own.csv", "--format", "json")
    assert json.loads(out)["evaluation"]["accuracy"] == 1


def test_the_settings_choose_the_method_and_its_labels(layers, tmp_path):
    write(tmp_path, {"archline.toml": '[inference]\nmethod = "tree"\nlabels = "labels.csv"\n'})
    result = json.loads(layers("shop", "--format", "json")[1])
    assert result["method"] == "tree"
    assert {file["layer"] for file in result["files"] if file["path"].startswith("db/")} == {"lower"}


def test_training_on_the_rules_and_scoring_against_labels(layers):
    _, out, _ = layers("--method", "tree", "--labels", "rules", "--truth", "labels.csv")
    assert "Labels: labels.csv" in out


def test_some_unknown_files_are_a_warning(layers, tmp_path):
    write(tmp_path, {"labels.csv": LABELS + "shop/web/page.py,upper\n"})
    status, _, err = layers("--labels", "labels.csv")
    assert status == 0
    assert (
        "1 of 4 labels names no known file or folder: 'shop/web/page.py'. Did you mean 'shop/web/pages.py'?"
        in err
    )


def test_names_listed_highest_first_are_questioned(layers, tmp_path):
    write(tmp_path, {"labels.csv": "file,layer\nshop/web,ui\nshop/db,data\n shop/orders,logic\n"})
    _, out, _ = layers("--labels", "labels.csv")
    assert "Read as: lower = ui; middle = data; upper = logic" in out
    write(tmp_path, {"labels.csv": "file,layer\nshop/web,ui\nshop/orders,logic\nshop/db,data\n"})
    assert "most imports between these layers point up" in layers("--labels", "labels.csv")[2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--method svm", "svm learns from labels: give --labels FILE"),
        ("--labels rules", "--labels rules trains a classifier"),
        ("--labels gone.csv", "gone.csv: No such file"),
    ],
)
def test_a_job_that_cannot_be_done(layers, words, message):
    status, out, err = layers(*words.split())
    assert (status, out) == (2, "")
    assert message in err and err.count("\n") == 1


def test_declared_layers_give_way_to_a_named_method(layers, tmp_path):
    write(tmp_path, {".importlinter": CONTRACT})

    def layer_of_session(*words):
        files = json.loads(layers("--format", "json", *words)[1])["files"]
        return next(file["layer"] for file in files if file["path"] == "shop/db/session.py")

    assert layer_of_session().endswith("db")
    assert layer_of_session("--method", "structure") == "lower"


def test_a_header_shares_the_layer_of_its_source(layers, tmp_path):
    write(
        tmp_path,
        {
            "c/main.c": '#include "a.h"\n',
            "c/a.c": '#include "a.h"\n#include "b.h"\n',
            "c/a.h": "",
            "c/b.h": "",
        },
    )
    height = {
        file["path"]: file["height"] for file in json.loads(layers("c", "--format", "json")[1])["files"]
    }
    assert height["b.h"] < height["a.h"] == height["a.c"] < height["main.c"]


def test_levels_and_warnings_agree_where_re_exports_would_turn_the_order_round(tmp_path):
    write(
        tmp_path,
        {
            "app/__init__.py": "",
            "app/one/__init__.py": "".join(f"from .part{n} import Part{n}\n" for n in range(4)),
            **{f"app/one/part{n}.py": f"class Part{n}: ...\n" for n in range(4)},
            "app/one/user.py": "import app.two.a\nimport app.two.b\n",
            "app/two/a.py": "from app.one import Part0, Part1, Part2, Part3\n",
            "app/two/b.py": "",
        },
    )
    (finding,) = archline_json("check", tmp_path)["findings"]
    assert finding["path"] == "app/two/a.py"
    for command in ("layers", "map"):
        level = {file["path"]: file["level"] for file in archline_json(command, tmp_path)["files"]}
        assert level[finding["path"]] < level[finding["target"]]
