"""Where nothing tells new imports from old, only strong evidence fails a check."""

import pytest

from archline import read_snapshot
from tests.rules.projects import accept
from tests.support import archline, commit, write

# A registry and its plug-ins, which import each other by design. They make the project a disorderly one.
LIVED_IN = {f"plugins/part{n}.py": "import plugins.hub\n" for n in range(4)} | {
    "plugins/hub.py": "".join(f"import plugins.part{n}\n" for n in range(4))
}
UP = "from orders.text import clip\n"


def layered(down, up=1, helped=2, higher="orders"):
    """`store/` is below `higher`, yet takes `clip` from it. So do some of that folder's own files."""
    taken = UP.replace("orders", higher)
    files = {f"{higher}/text.py": "def clip(): ...\n"}
    for n in range(down):
        files[f"{higher}/page{n}.py"] = f"import store.table{n}\n" + taken * (n < helped)
        files[f"store/table{n}.py"] = taken * (n < up)
    return LIVED_IN | files


def failing(root, since=None):
    return sorted(each.path for each in read_snapshot(root, since).check() if each.severity != "hint")


ENTANGLED = {"orders/text.py": "import orders.page8, orders.page9\n"}
WIDELY_USED = {f"job{n}/run.py": UP for n in range(5)}


@pytest.mark.parametrize(
    ("files", "count"),
    [
        pytest.param(layered(3), 1, id="the only outside use of a helper"),
        pytest.param(layered(30, up=3), 3, id="a shared helper"),
        pytest.param(layered(20, up=2, helped=0), 2, id="a file that only the lower folder uses"),
        pytest.param(layered(200, up=4, helped=9), 4, id="an overwhelming order"),
        pytest.param(layered(30) | ENTANGLED, 1, id="a lone import"),
    ],
)
def test_strong_evidence_against_an_upward_import_fails(tmp_path, files, count):
    assert failing(write(tmp_path, files)) == [f"store/table{n}.py" for n in range(count)]


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(layered(12, up=3), id="folders that lean on each other"),
        pytest.param(layered(12) | ENTANGLED, id="a file that builds on its folder"),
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


def test_a_failing_finding_gives_its_evidence_and_its_cure(tmp_path):
    (found,) = (
        each for each in read_snapshot(write(tmp_path, layered(3))).check() if each.severity != "hint"
    )
    assert found.cause == (
        "store/ is below orders/: 3 imports go down, and 1 up. "
        "text.py needs little of its folder, so move it or the part used down."
    )


def scripts(comment="", users=5):
    files = {
        "a.js": f"{comment}import {{ size }} from './b.js';\nexport const x = () => size, y = 1, z = 2;\n",
        "b.js": "import { x, y, z } from './a.js';\nexport const size = () => [x, y, z];\n",
    }
    return LIVED_IN | files | {f"user{n}.js": "import './a.js';\nimport './b.js';\n" for n in range(users)}


@pytest.mark.parametrize(
    ("files", "blamed"),
    [
        pytest.param(scripts(), ["a.js"], id="one name ties two files"),
        pytest.param(scripts(users=1), [], id="two halves of one thing"),
        pytest.param(scripts("// eslint-disable-next-line import/no-cycle\n"), [], id="a comment"),
    ],
)
def test_a_cycle_fails_if_it_is_needless(tmp_path, files, blamed):
    assert failing(write(tmp_path, files)) == blamed


@pytest.mark.parametrize(("above", "count"), [("", 1), ("def early(): ...\n", 0)])
def test_an_import_below_a_definition_shows_a_deliberate_cycle(tmp_path, above, count):
    files = {f"user{n}.py": "import a, b\n" for n in range(5)}
    files |= {"a.py": "x = 1\nfrom b import y\n", "b.py": f"y = 2\n{above}from a import x\n"}
    assert len(failing(write(tmp_path, LIVED_IN | files))) == count


def test_in_an_orderly_project_thin_evidence_is_enough(tmp_path):
    files = layered(4, up=2, helped=0)
    assert failing(write(tmp_path, files)) == []
    assert failing(write(tmp_path, {"plugins/hub.py": ""})) == ["store/table0.py", "store/table1.py"]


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


@pytest.mark.parametrize(("core", "severity"), [("", "hint"), ("from . import provision\n", "warning")])
def test_only_what_the_product_never_loads_may_extend_its_test_library(tmp_path, core, severity):
    files = dict.fromkeys(("lib/__init__.py", "lib/testing/hooks.py", "lib/testing/test_suite.py"), "")
    files |= {"lib/core.py": core, "lib/provision.py": "from .testing import hooks\n"}
    (found,) = read_snapshot(write(tmp_path, files)).check()
    assert (found.code, found.severity) == ("test-import", severity)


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
