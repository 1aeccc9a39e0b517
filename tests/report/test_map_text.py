import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from archline.api.results import Gaps
from archline.report.map.text import Screen, map_text
from tests.report.maps import BROKEN, HOSTILE, LAYERS, chain, graph_file, overview, plugins
from tests.support import write

FIVE = {
    "cli.py": "import app, config",
    "app.py": "import store, config",
    "store.py": "import config",
    "config.py": "",
    "test_app.py": "import app",
}


def text_of(found, screen=None):
    return map_text(found, "demo", Gaps([], [], {}), screen or Screen())


def stack_in(text):
    return text.split("\n\n")[1].splitlines()[1:]


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    names = [f"layer_with_a_rather_long_name_{number}" for number in range(45)]
    tall = {f"shop/{a}.py": f"import shop.{b}" for a, b in chain([*names, "end"])}
    rule = LAYERS.partition("layers =\n")[0] + "layers =\n" + "".join(f"  shop.{name}\n" for name in names)
    tall |= {"shop/__init__.py": "", "shop/end.py": "", ".importlinter": rule}
    folders = [write(tmp_path_factory.mktemp("kind"), each) for each in (FIVE, BROKEN, plugins(120), tall)]
    return [*map(overview, folders), overview(graph_file(tmp_path_factory.mktemp("kind"), chain(HOSTILE)))]


@settings(max_examples=60)
@given(columns=st.integers(44, 100), lines=st.integers(22, 40))
def test_it_fits_any_screen_and_holds_no_control_character(kinds, columns, lines):
    for found in kinds:
        printed = text_of(found, Screen(columns, lines)).split("\n")
        assert len(printed) <= lines
        assert all(len(line) <= columns and line.isprintable() for line in printed)


def test_a_few_files_are_stacked_themselves(kinds):
    text = text_of(kinds[0])
    assert text.startswith("demo: 4 files in 1 subsystem")
    assert [line.split()[-1] for line in stack_in(text)] == ["cli.py", "app.py", "store.py", "config.py"]
    assert text.partition("most central files")[2].splitlines()[1].split()[:3] == ["config.py", "3", "files"]


def test_declared_layers_keep_their_names_and_order(kinds):
    text = text_of(kinds[1])
    declared = [line.split()[0] for line in stack_in(text) if line.startswith("shop.")]
    assert declared == ["shop.web", "shop.orders", "shop.db"]
    assert "1 upward import: " in text


def test_declared_layers_stay_together_and_those_side_by_side_share_a_row(tmp_path):
    files = """
        === archline.toml
        [[rules]]
        type = "layers"
        name = "Tiers"
        containers = ["app"]
        layers = ["web", "store", "errors | units"]
        === app/__init__.py
        === app/errors.py
        === app/units.py
        === app/web/pages.py
        from app.store import rows
        from app.web import style
        === app/web/style.py
        === app/store/rows.py
        from app import errors, units
        from app.store import session
        === app/store/session.py
        === tools/seed.py
        from app.store import rows
        from tools import sample
        === tools/sample.py
        from app import units
    """
    text = text_of(overview(write(tmp_path, files)))
    rows = [line for line in stack_in(text) if not line.startswith(" ")]
    labels = [row.partition("  ")[0] for row in rows]
    start = labels.index("web")
    assert labels[start : start + 3] == ["web", "store", "errors | units"]
    assert "tools" in "".join(rows[:start])
    assert {"app/errors.py", "app/units.py"} <= set(rows[start + 2].split())
    assert "Inferred (3 files): in no declared layer." in text


def test_a_long_path_loses_whole_folders(tmp_path):
    folder = "core/src/main/java/org/example/" + "deeply/" * 12
    names = [f"{folder}model/{name}.java" for name in ("Order", "Item", "Money")]
    text = text_of(overview(graph_file(tmp_path, chain(names))))
    assert re.search(r"(?m)^core/…/(deeply/)*model/Money.java ", text)


def test_upward_imports_inside_subsystems_are_not_blamed_on_a_pair(kinds):
    assert "9 upward imports, mostly inside a subsystem." in text_of(replace(kinds[1], wrong_in_all=9))


def test_many_alike_subsystems_are_counted_and_the_core_is_shown(kinds):
    stack = stack_in(text_of(kinds[2]))
    assert "more in plugins/" in "".join(stack)
    assert "core 3" in stack[-1]
    assert len(stack) < 10


def test_it_says_when_centralities_are_estimates(kinds):
    architecture = kinds[0].architecture
    sampled = replace(architecture, centrality=replace(architecture.centrality, sampled=0.1))
    assert "estimated" in text_of(replace(kinds[0], architecture=sampled))
    assert "estimated" not in text_of(kinds[0])


@pytest.mark.parametrize(("name", "words"), [("test_a.py", "only tests"), ("a.py", "1 file in 1 subsystem")])
def test_a_lone_file(tmp_path, name, words):
    assert words in text_of(overview(write(tmp_path, {name: ""})))
