"""Where nothing tells new imports from old, only strong evidence fails a check."""

import random

import pytest

from archline import read_snapshot
from tests.rules.projects import accept
from tests.support import archline, commit, write

# A facade and the folder beside it, which use each other by design. They make the project a disorderly one.
LIVED_IN = {f"plugins/kit/part{n}.py": "import plugins.hub\n" for n in range(4)} | {
    "plugins/hub.py": "".join(f"import plugins.kit.tool{n}\n" for n in range(4)),
    **{f"plugins/kit/tool{n}.py": "" for n in range(4)},
}
UP = "from orders.text import clip\n"


def layered(down, up=1, higher="orders", lower="store"):
    """`lower` is below `higher`, yet takes `clip` from it."""
    files = {f"{higher}/text.py": "def clip(): ...\n"}
    for n in range(down):
        files[f"{higher}/page{n}.py"] = f"import {lower}.table{n}\n"
        files[f"{lower}/table{n}.py"] = UP.replace("orders", higher) * (n < up)
    return LIVED_IN | files


def failing(root, since=None):
    return sorted(each.path for each in read_snapshot(root, since).check() if each.severity != "hint")


WIDELY_USED = {f"job{n}/run.py": UP for n in range(5)}
REACHING = {
    f"{part}/{name}": text
    for part in ("bills", "mails")
    for name, text in {"text.py": "", **{f"page{n}.py": f"import store.table{n}\n" for n in range(9)}}.items()
} | {"store/table0.py": f"{UP}import bills.text, mails.text\n"}


@pytest.mark.parametrize(
    ("files", "count"),
    [
        pytest.param(layered(25), 1, id="a lone import"),
        pytest.param(layered(75, up=3), 3, id="a few imports"),
        pytest.param(layered(10, lower="utils"), 1, id="a name that bears out the order"),
    ],
)
def test_an_import_against_a_lopsided_order_fails(tmp_path, files, count):
    assert [path[6:] for path in failing(write(tmp_path, files))] == [f"table{n}.py" for n in range(count)]


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(layered(24), id="folders that lean on each other"),
        pytest.param(layered(30) | WIDELY_USED, id="an interface"),
        pytest.param(layered(30, higher="internal"), id="an implementation"),
        pytest.param(layered(30) | {"store/table0.py": f"def load():\n    {UP}"}, id="deferred"),
        pytest.param(layered(30) | {"store/table0.py": f"# A known cycle.\n{UP}"}, id="a comment"),
        pytest.param(layered(30, up=0) | {"store/shim.py": UP}, id="an importer that nothing uses"),
    ],
)
def test_what_may_be_by_design_is_a_hint(tmp_path, files):
    found = read_snapshot(write(tmp_path, files)).check()
    assert {each.severity for each in found if each.path.startswith("store/")} == {"hint"}


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(layered(30, up=3), id="a lower ratio"),
        pytest.param(layered(100, up=4), id="a habit"),
        pytest.param(layered(30) | REACHING, id="an importer that reaches up in many directions"),
        pytest.param(layered(30) | {f"store/late{n}.py": f"def f(): {UP}" for n in range(4)}, id="deferred"),
    ],
)
def test_more_imports_against_a_lopsided_order_leave_one_failing(tmp_path, files):
    assert failing(write(tmp_path, files)) == ["store/table0.py"]


def cycles(count, folder="app"):
    pairs = [(f"{one}{n}", f"{other}{n}") for n in range(count) for one, other in ("ab", "ba")]
    return {f"{folder}/{one}.py": f"import {folder}.{other}\n" for one, other in pairs}


def test_past_three_cycles_one_fails_and_stands_for_the_rest(tmp_path):
    assert [len(failing(write(tmp_path, cycles(count)))) for count in range(1, 6)] == [1, 2, 3, 1, 1]
    assert "It stands for 5 such findings" in " ".join(archline("check", tmp_path).stdout.split())


def test_cycles_elsewhere_do_not_make_a_subfolder_pass(tmp_path):
    write(tmp_path, cycles(4) | cycles(1, "web") | {"archline.toml": ""})
    assert len(failing(tmp_path / "web")) == 1


def test_classes_that_go_up_between_packages_do_not_excuse_each_other(tmp_path):
    for up in range(1, 7):
        files = {
            f"web/Page{n}.java": f"package web; public class Page{n} {{ db.Row{n} a; }}" for n in range(20)
        }
        files |= {
            f"db/Row{n}.java": f"package db; public class Row{n} {{ {f'web.Page{n + 1} a;' * (n < up)} }}"
            for n in range(20)
        }
        assert failing(write(tmp_path, files))


@pytest.mark.parametrize(("others", "blamed"), [(0, ["shop/store/table0.py"]), (30, [])])
def test_only_the_main_parts_of_a_product_are_taken_for_layers(tmp_path, others, blamed):
    files = {f"shop/orders/page{n}.py": f"from ..store import table{n}\n" for n in range(25)}
    files |= {f"shop/store/table{n}.py": "" for n in range(25)} | {"shop/orders/text.py": ""}
    files |= {"shop/store/table0.py": "from ..orders import text\n", "shop/__init__.py": ""}
    files |= {f"reports/sheet{n}.py": "" for n in range(others)}
    assert failing(write(tmp_path, LIVED_IN | files)) == blamed


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("", "text.py needs nothing of orders/, so what is used of it belongs lower."),
        ("def clip():\n    import orders.page9\n", "Have the higher part pass in what the lower one uses."),
    ],
)
def test_a_failing_finding_gives_its_evidence_and_its_cure(tmp_path, text, cure):
    checked = read_snapshot(write(tmp_path, layered(25) | {"orders/text.py": text})).check()
    (found,) = (each for each in checked if each.severity != "hint")
    assert found.message == found.cause == f"store/ is below orders/: 25 imports go down, and 1 up. {cure}"
    assert [(step.path, step.target) for step in found.chain] == [("orders/page0.py", "store/table0.py")]


def scripts(comment="", users=5, taken="{ size }"):
    files = {
        "a.js": f"{comment}import {taken} from './b.js';\nexport const x = () => size, y = 1, z = 2;\n",
        "b.js": "import { x, y, z } from './a.js';\nexport const size = () => [x, y, z], b = 1;\n"
        "export default size;\n",
    }
    return LIVED_IN | files | {f"user{n}.js": "import './a.js';\nimport './b.js';\n" for n in range(users)}


@pytest.mark.parametrize(
    ("files", "blamed"),
    [
        pytest.param(scripts(), ["a.js"], id="one name ties two files"),
        pytest.param(scripts(taken="size"), [], id="the default export"),
        pytest.param(scripts(taken="{ b as size }"), [], id="the file's namesake"),
        pytest.param(scripts(users=1), [], id="two halves of one thing"),
        pytest.param(scripts("// eslint-disable-next-line import/no-cycle\n"), [], id="a comment"),
    ],
)
def test_a_cycle_fails_if_it_is_needless(tmp_path, files, blamed):
    assert failing(write(tmp_path, files)) == blamed


def test_a_further_cycle_does_not_excuse_a_needless_one(tmp_path):
    files = scripts() | {"c.js": "import './b.js';\n"}
    files["a.js"] += "import './c.js';\n"
    assert len(failing(write(tmp_path, files))) == 1


@pytest.mark.parametrize(("above", "count"), [("", 1), ("def early(): ...\n", 0)])
def test_an_import_below_a_definition_shows_a_deliberate_cycle(tmp_path, above, count):
    files = {f"user{n}.py": "import a, b\n" for n in range(5)}
    files |= {"a.py": "x = 1\nfrom b import y\n", "b.py": f"y = 2\n{above}from a import x\n"}
    assert len(failing(write(tmp_path, LIVED_IN | files))) == count


def test_in_an_orderly_project_thin_evidence_is_enough(tmp_path):
    files = layered(4, up=2)
    assert failing(write(tmp_path, files)) == []
    assert failing(write(tmp_path, {"plugins/hub.py": ""})) == ["store/table0.py", "store/table1.py"]


@pytest.mark.parametrize("seed", range(6))
def test_no_number_of_upward_imports_and_cycles_makes_an_orderly_project_pass(tmp_path, seed):
    rng, parts = random.Random(seed), ("pages", "orders", "bills", "store")
    files = {
        f"{part}/m{n}.py": "".join(
            f"import {lower}.m{n}\n" for lower in parts[height + 1 :][: rng.randint(1, 2)]
        )
        for height, part in enumerate(parts)
        for n in range(3)
    }
    assert not failing(write(tmp_path, files))
    for _ in range(10):
        higher, lower = sorted(rng.sample(parts, 2), key=parts.index)
        files[f"{lower}/m{rng.randrange(3)}.py"] += f"import {higher}.m{rng.randrange(3)}\n"
        files |= cycles(rng.randrange(3), lower)
        assert failing(write(tmp_path, files))


def test_a_class_may_use_the_subpackages_that_it_serves(tmp_path):
    parts = ("fonts", "forms", "pages")
    fields = " ".join(f"doc.{part}.Part0 {part};" for part in parts)
    files = {"doc/Document.java": f"package doc; public class Document {{ {fields} }}"}
    for part in parts:
        for n in range(4):
            body = "doc.Document owner;" * (n > 0)
            files[f"doc/{part}/Part{n}.java"] = f"package doc.{part}; public class Part{n} {{ {body} }}"
    assert [each.severity for each in read_snapshot(write(tmp_path, files)).check()] == ["hint"] * 3


@pytest.mark.parametrize("guard", ["reference", "baseline"])
def test_new_imports_need_no_strong_evidence(tmp_path, guard):
    commit(write(tmp_path, layered(12, up=0) | LIVED_IN))
    if guard == "baseline":
        accept(tmp_path)
    write(tmp_path, layered(12, up=3) | {"a.py": "import b\n", "b.py": "import a\n"})
    assert len(failing(tmp_path, "HEAD" if guard == "reference" else None)) == 4


def test_settings_can_ask_for_every_finding(tmp_path):
    assert len(failing(write(tmp_path, LIVED_IN | {"archline.toml": '[inference]\nfindings = "all"\n'}))) == 4


def test_a_pass_counts_its_hints_and_says_how_to_guard_new_imports(tmp_path):
    said = archline("check", write(tmp_path, LIVED_IN)).stdout
    assert "Add --all to list 4 hints" in said and "--since main" in said and "hub.py" not in said
    assert "hub.py" in archline("check", tmp_path, "--all").stdout


@pytest.mark.parametrize("option", ["--all", "--format=text", "--format=github", "--format=sarif"])
def test_a_pass_says_that_it_withholds_findings_and_how_to_gate_on_them(tmp_path, option):
    done = archline("check", write(tmp_path, LIVED_IN), option)
    said = done.stdout + done.stderr
    assert done.returncode == 0 and "withholds 4 findings" in said and 'findings = "all"' in said
    assert "No findings" not in said


PACKAGE = dict.fromkeys(
    ("lib/__init__.py", "lib/tests/test_a.py", "lib/tests/rows.py", "tests/test_b.py"), ""
)


@pytest.mark.parametrize(
    ("importer", "module", "text", "severity", "harm"),
    [
        ("lib/core.py", "lib.tests.rows", "", "hint", "loads no test framework"),
        ("lib/core.py", "lib.tests.rows", "import pytest\n", "warning", "needs pytest to load"),
        ("lib/core.py", "lib.tests.test_a", "", "warning", "ships it"),
        ("lib/core.py", "tests.rows", "", "warning", "ships it"),
        ("lib/seed_db.py", "lib.tests.rows", "import pytest\n", "hint", "seeds data"),
    ],
)
def test_an_import_of_a_test_fails_for_its_harm(tmp_path, importer, module, text, severity, harm):
    files = PACKAGE | {importer: f"import {module}\n", f"{module.replace('.', '/')}.py": text}
    (found,) = read_snapshot(write(tmp_path, files)).check()
    assert (found.code, found.severity) == ("test-import", severity) and harm in found.message


def test_seeding_that_the_product_loads_is_no_excuse(tmp_path):
    files = {"lib/seed.py": "import lib.tests.rows\n", "lib/tests/rows.py": "import pytest\n"}
    assert failing(write(tmp_path, PACKAGE | files | {"lib/core.py": "import lib.seed\n"})) == ["lib/seed.py"]


@pytest.mark.parametrize("tool", ["release/build.py", "build-plugins/copy.ts", "src/msw.setup.ts"])
def test_tools_are_not_held_to_the_product_s_rules(tmp_path, tool):
    files = {"app.py": "", "tests/test_app.py": "", "tests/app.test.ts": ""}
    text = "import tests.test_app\n" if tool.endswith(".py") else "import '../tests/app.test';\n"
    assert read_snapshot(write(tmp_path, files | {tool: text})).check() == []
    assert failing(write(tmp_path, {f"lib/main.{tool[-2:]}": text}))


def test_a_fixture_that_was_already_broken_is_not_mentioned_again(tmp_path):
    commit(
        write(tmp_path, {"src/a.ts": "", "playground/a.ts": "import 'b';", "playground/tsconfig.json": "{]"})
    )
    assert [each.code for each in read_snapshot(tmp_path).check()] == ["skipped-file"]
    assert read_snapshot(tmp_path, "HEAD").check() == []


@pytest.mark.parametrize(("target", "blamed"), [("parts/b.js", ["engine.js"]), ("parts/index.js", [])])
def test_a_file_and_the_folder_whose_entry_it_imports_may_be_mutual(tmp_path, target, blamed):
    files = {f"parts/p{n}.js": "import '../engine.js';" for n in range(4)}
    files |= {"engine.js": f"import './{target}';", target: "import './p0.js';"}
    assert read_snapshot(write(tmp_path, files)).check() and failing(tmp_path) == blamed
