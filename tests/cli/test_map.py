import csv
import json
import os
import subprocess
import sys

import pytest

from tests.report.maps import TANGLED
from tests.support import REPOSITORY, SCRIPTS, SHOP, archline, archline_json, write

UPWARD = SHOP | {
    "shop/db/session.py": "from shop.web import style\n",
    "tests/test_tax.py": "import shop.orders.tax",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return write(tmp_path_factory.mktemp("shop"), UPWARD)


def on_terminal(*arguments, **env):
    pty = pytest.importorskip("pty")
    reader, writer = pty.openpty()
    clean = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([SCRIPTS / "archline", *arguments], stdout=writer, env=clean | env, check=True)
    text = os.read(reader, 1 << 16).decode()
    os.close(reader)
    os.close(writer)
    return text


def test_json_gives_each_file_its_place(shop):
    document = archline_json("map", shop)
    files = {file["path"]: file for file in document["files"]}
    assert files.keys() == UPWARD.keys()
    assert files["shop/orders/tax.py"]["cluster"] == files["shop/orders/basket.py"]["cluster"]
    assert files["shop/orders/tax.py"]["centrality"]["in_degree"] == 2
    assert [files["tests/test_tax.py"][key] for key in ("layer", "level", "height")] == [None] * 3
    assert sum(each["files"] for each in document["subsystems"]) == len(SHOP)


def test_the_papers_example(tmp_path):
    example = json.loads((REPOSITORY / "tests/worked/examples.json").read_text())["centrality"]
    write(tmp_path, {"g.mdg": "".join(f"{a} {b}\n" for a, b in example["edges"])})
    rows = csv.DictReader(archline("map", tmp_path / "g.mdg", "--format", "csv").stdout.splitlines())
    found = {row["file"]: row for row in rows}
    for measure, values in example["expected"].items():
        assert {node: float(found[node][measure]) for node in values} == pytest.approx(values, abs=0.01)


def test_the_table_can_be_grouped_and_normalised(shop):
    rows = archline_json("map", shop, "--by", "folder", "--normalised")["rows"]
    assert {row["name"]: row["files"] for row in rows} == {
        "shop": 1,
        "shop/db": 3,
        "shop/orders": 3,
        "shop/web": 3,
    }
    assert all(0 <= value <= 1 for row in rows for value in row["centrality"].values())
    assert archline("map", shop, "--by", "layer").stdout.split("\n")[0].endswith("eigen  layer")


def test_it_counts_the_findings_of_check(shop):
    assert len(archline_json("check", shop)["findings"]) == 1
    assert "\n1 upward import" in archline("map", shop).stdout


def test_it_counts_what_it_left_out(tmp_path):
    write(
        tmp_path,
        UPWARD | {"shop/blob.py": b"\0\0", "shop/web/style.py": "from . import gone\nimport shop.lost"},
    )
    assert "1 test, 1 skipped file, 1 unresolved import" in archline("map", tmp_path).stdout


def test_colour_and_size_follow_the_terminal(shop):
    assert "\x1b[" not in archline("map", shop).stdout
    assert "\x1b[" in on_terminal("map", shop)
    plain = on_terminal("map", shop, NO_COLOR="1", COLUMNS="50", LINES="24")
    assert "\x1b" not in plain
    assert max(map(len, plain.splitlines())) <= 50
    assert len(plain.splitlines()) <= 22


@pytest.mark.parametrize("form", ["text", "html", "mermaid", "dot"])
def test_the_output_does_not_depend_on_the_hash_seed(shop, form):
    first, second = (
        archline("map", shop, "--format", form, env={"PYTHONHASHSEED": s, "ARCHLINE_NO_CACHE": "1"})
        for s in "12"
    )
    assert first.returncode == 0
    assert first.stdout == second.stdout


def test_the_page_waits_for_a_plan_only_if_one_can_help_and_then_says_so(tmp_path):
    ring = {"Db/A.cs": "class A : B {}\n", "Web/B.cs": "class B { A a; }\n"}
    projects = {"tangled": TANGLED, "clean": SHOP, "unrewritable": ring | SHOP}
    tangled, clean, unrewritable = (
        archline("map", write(tmp_path / name, files), "--format", "html") for name, files in projects.items()
    )
    assert "Planning the steps of `archline fix`" in tangled.stderr and "--no-plan" in tangled.stderr
    assert clean.stderr == unrewritable.stderr == ""
    assert '"plan":{"steps"' not in clean.stdout
    assert '"plan":{"steps":[],"notRewritten":["C#"]}' in unrewritable.stdout


def test_the_page_holds_a_plan_unless_that_would_take_long(tmp_path):
    small = write(tmp_path / "small", TANGLED)
    ring = {f"ring/m{at}.py": f"from . import m{(at + 1) % 251}" for at in range(251)}
    step = "Move CURRENCY from shop/orders/basket.py"
    assert step in archline("map", small, "--format", "html").stdout
    assert step not in archline("map", small, "--format", "html", "--no-plan").stdout
    large = write(tmp_path / "large", ring)
    assert '"plan":{"steps"' not in archline("map", large, "--format", "html").stdout
    clean = write(tmp_path / "clean", SHOP)
    assert '"plan":{"steps":[]' in archline("map", clean, "--format", "html", "--plan").stdout


def test_a_small_project_needs_no_heavy_library(shop):
    code = "import sys; from archline.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "map", shop], capture_output=True, check=True)
    assert not {b"scipy", b"networkx", b"sklearn", b"numba"} & set(done.stdout.split())


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({}, ["absent"], "no such file or folder"),
        ({"notes.txt": ""}, [], "no source files"),
        ({"a.py": "", "archline.toml": "exclud = []"}, [], "exclud"),
        ({"a.py": ""}, ["--by", "folder", "--format", "html"], "give a table"),
        ({"a.py": ""}, ["--plan"], "add --format html"),
        ({"a.py": ""}, ["--output", "absent/map.txt"], "cannot write"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, files, arguments, cause):
    done = archline("map", *arguments, cwd=write(tmp_path, files))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
