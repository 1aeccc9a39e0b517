"""`archline check` and `archline init`, as a user runs them."""

import json
import random
import sys

import pytest

from archline.cli.main import run
from tests.support import SHOP, commit, git, write

LAYERS = '[[rules]]\ntype = "layers"\nname = "Core"\nlayers = ["shop.web", "shop.orders", "shop.db"]\n'
CHAIN = {
    "archline.toml": LAYERS,
    "shop/db/session.py": "import shop.text\n",
    "shop/orders/tax.py": "import shop.text\n",
    "shop/text.py": "\nimport shop.web.style\n",
}


@pytest.fixture
def archline(capsys):
    def call(*words):
        return run(list(map(str, words))), *capsys.readouterr()

    return call


def test_a_clean_project_gets_one_line(tmp_path, archline):
    assert archline("check", write(tmp_path, SHOP)) == (0, "No findings in 10 files.\n", "")


def test_text_shows_a_chain_and_advises_only_without_a_reference(tmp_path, archline):
    commit(write(tmp_path, SHOP | CHAIN | {"shop/text.py": ""}))
    status, said, _ = archline("check", write(tmp_path, CHAIN))
    assert status == 1
    assert (
        "    shop/db/session.py:1 -> shop/text.py\n      then: shop/text.py:2 -> shop/web/style.py\n" in said
    )
    assert "--update-baseline" in said
    _, said, _ = archline("check", tmp_path, "--since", "main")
    assert said.endswith("\n1 new finding in 1 of 11 files since main. 1 rule broken.\n")


def test_many_findings_are_summed_up_unless_all_are_asked_for(tmp_path, archline):
    many = {f"shop/db/m{number}.py": "import shop.web.style" for number in range(500)}
    write(tmp_path, {**SHOP, **many, "archline.toml": LAYERS})
    _, said, _ = archline("check", tmp_path)
    assert "and 497 more" in said and "500 findings" in said and said.count("\n") < 20
    assert archline("check", tmp_path, "--all")[1].count("-> shop/web/style.py") == 500


def test_a_subfolder_shows_its_own_findings_under_its_own_paths(tmp_path, archline):
    status, said, _ = archline("check", write(tmp_path, SHOP | CHAIN) / "shop/db", "--format", "json")
    (finding,) = json.loads(said)["findings"]
    assert status == 1
    assert [finding[key] for key in ("path", "line", "column", "target")] == [
        "session.py",
        1,
        1,
        "../text.py",
    ]
    assert archline("check", tmp_path / "shop/web")[0] == 0


def test_sarif_and_annotations_start_from_the_repository_and_keep_names_as_text(tmp_path, archline):
    files = {
        "archline.toml": LAYERS + r'reason = "\u001b 100% {0} \\[a](b)"',
        "shop/db/a, b.py": "import shop.web",
    }
    folder = write(tmp_path / "my app", SHOP | files)
    commit(tmp_path)
    (report,) = json.loads(archline("check", folder, "--format", "sarif")[1])["runs"]
    (result,) = report["results"]
    assert (
        report["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "layer-violation"
    )
    assert result["message"]["text"].endswith(r"{{0}} \\\[a\](b).")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20app/shop/db/a%2C%20b.py", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 16},
    }
    line = archline("check", folder, "--format", "github")[1].split("\n")[0]
    assert line.startswith("::error file=my app/shop/db/a%2C b.py,line=1,") and "100%25" in line
    assert line.isprintable()


def test_the_baseline_is_reported_as_it_changes(tmp_path, archline):
    write(tmp_path, SHOP | CHAIN)
    assert archline("check", tmp_path, "--update-baseline")[:2] == (
        0,
        "archline.baseline accepts 2 findings.\n",
    )
    status, said, _ = archline("check", write(tmp_path, {"shop/orders/tax.py": ""}))
    assert status == 0 and "drop 1 mended" in said
    assert "(0 added, 1 removed)" in archline("check", tmp_path, "--update-baseline")[1]


@pytest.mark.parametrize(
    ("files", "words", "message"),
    [
        ({}, ["--since", "nowhere"], "nowhere"),
        ({"archline.baseline": "<<<<<<< ours\n"}, [], "conflict markers"),
        ({"archline.baseline": "format 9\n"}, ["--update-baseline"], "newer format 9"),
        ({"archline.toml": "rule = []"}, [], "archline.toml:1: Unknown key 'rule'"),
        ({"archline.toml": LAYERS.replace("db", "bd")}, ["--format", "json"], "archline.toml:4: In the rule"),
        ({"archline.toml": LAYERS.replace("db", "bd")}, ["--update-baseline"], "Did you mean 'shop.db'?"),
    ],
)
def test_bad_input_ends_with_status_2_and_changes_nothing(tmp_path, archline, files, words, message):
    commit(write(tmp_path, SHOP | files))
    status, _, complaint = archline("check", tmp_path, *words)
    assert (status, complaint.count("\n"), git(tmp_path, "status", "--short")) == (2, 1, "")
    assert message in complaint


def test_a_shallow_clone_without_the_merge_base_is_named(tmp_path, archline):
    origin = commit(write(tmp_path / "origin", SHOP))
    git(origin, "branch", "old")
    commit(origin, "later")
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", origin.as_uri(), "clone")
    status, _, complaint = archline("check", tmp_path / "clone", "--since", "origin/old")
    assert status == 2 and "shallow" in complaint


@pytest.mark.parametrize("seed", range(6))
def test_init_writes_short_rules_that_pass_on_tangled_code(tmp_path, archline, seed):
    rng = random.Random(seed)
    if seed % 2:
        names = ["(group)", "[id]", "a.b", "é f", "index", "util", "=x", "x|y", "core", "tests"]
        paths = [f"src/{name}{leaf}.ts" for name in names for leaf in ("", "/index", "/(a)", "/b.test")]
        lines = {path: f'import "@/{path[4:-3]}";\n' for path in paths}
        write(tmp_path, {"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}'})
    else:
        paths = [
            f"app/{name}/{leaf}.py" for name in "abcdefghij" for leaf in ("__init__", "x", "y", "test_z")
        ]
        lines = {path: f"import {path[:-3].removesuffix('/__init__').replace('/', '.')}\n" for path in paths}
        write(tmp_path, {"app/__init__.py": "import app.a"} if seed else {})
    write(
        tmp_path,
        {path: "".join(map(lines.get, rng.sample(paths, rng.randint(0, 3 + seed // 2)))) for path in paths},
    )
    assert archline("init", tmp_path)[0] == 0
    status, said, _ = archline("check", tmp_path, "--format", "json")
    assert (status, json.loads(said)["findings"]) == (0, [])
    assert (tmp_path / "archline.toml").read_text("utf-8").count("\n") < 45


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses such a name")
def test_init_names_a_package_whose_path_no_rule_could_hold(tmp_path, archline):
    assert archline("init", write(tmp_path, {f"a:b/{path}": text for path, text in SHOP.items()}))[0] == 0
    status, said, _ = archline("check", write(tmp_path, {"a:b/shop/db/session.py": "import shop.orders"}))
    assert status == 1 and "layer-violation" in said


def test_init_gives_no_layer_to_scripts_and_examples(tmp_path, archline):
    files = SHOP | {"examples/tour.py": "import shop.web.pages\n", "scripts/seed.py": "import shop.db.rows\n"}
    files |= {f"shop/db/table{n}.py": "" for n in range(10)}
    assert archline("init", write(tmp_path, files))[0] == 0
    settings = (tmp_path / "archline.toml").read_text()
    assert "Layers of shop" in settings and "examples" not in settings and "scripts" not in settings


def test_many_old_upward_imports_excuse_no_new_one_after_init(tmp_path, archline):
    down = {f"shop/web/page{number}.py": "import shop.db.session\n" for number in range(20)}
    up = {f"shop/db/report{number}.py": "import shop.web.style\n" for number in range(3)}
    write(tmp_path, SHOP | down | up)
    assert '"shop.db -> shop.web"' in archline("init", tmp_path, "--print")[1]
    assert archline("init", tmp_path)[0] == archline("check", tmp_path)[0] == 0
    write(commit(tmp_path), {"shop/db/chart.py": "import shop.web.style\n"})
    for options in [], ["--since", "HEAD"]:
        findings = json.loads(archline("check", tmp_path, "--format", "json", *options)[1])["findings"]
        assert [(each["code"], each["path"]) for each in findings] == [
            ("layer-violation", "shop/db/chart.py")
        ]


def test_inits_rules_catch_an_upward_import(tmp_path, archline):
    archline("init", write(tmp_path, SHOP))
    status, said, _ = archline("check", write(tmp_path, {"shop/db/session.py": "import shop.orders"}))
    assert status == 1 and "layer-violation" in said


@pytest.mark.parametrize(
    ("name", "text", "folder"),
    [("archline.toml", "", ""), ("pyproject.toml", "[tool.archline]", ""), ("tach.toml", "", "shop")],
)
def test_init_displaces_no_settings(tmp_path, archline, name, text, folder):
    commit(write(tmp_path, {**SHOP, name: text}))
    assert archline("init", tmp_path / folder)[0] == 2
    assert "[[rules]]" in archline("init", tmp_path / folder, "--print")[1]
    assert git(tmp_path, "status", "--short") == ""


def test_init_writes_to_another_file_but_never_over_one(tmp_path, archline):
    output = write(tmp_path, {**SHOP, "archline.toml": ""}) / "draft.toml"
    assert archline("init", tmp_path, "--output", output)[0] == 0
    assert output.read_text() == archline("init", tmp_path, "--print")[1]
    assert archline("init", tmp_path, "--output", tmp_path / "archline.toml")[0] == 2
    assert (tmp_path / "archline.toml").read_text() == ""


def test_after_init_the_main_package_keeps_its_layers(tmp_path, archline):
    more = {f"shop/web/page{number}.py": "import shop.orders.tax" for number in range(4)}
    write(tmp_path, SHOP | more | {"tools/run.py": "import shop.web.pages"})
    assert archline("init", tmp_path)[0] == 0
    files = json.loads(archline("layers", tmp_path, "--format", "json")[1])["files"]
    assert {"web", "orders", "db"} <= {file["layer"] for file in files}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_every_format_can_name_a_file_that_is_not_named_in_utf8(tmp_path, archline, form):
    files = SHOP | {"archline.toml": LAYERS, "shop/db/caf\udce9.py": "import shop.web.style\n"}
    status, said, _ = archline("check", write(tmp_path, files), "--format", form)
    assert status == 1 and "caf" in said
