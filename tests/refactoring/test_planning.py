from random import Random

import networkx
import pytest

from archline import ArchlineError, open_project
from archline.graph.imports import Edge, Kind
from archline.refactoring.planning.bit_graph import bits_of, members, tangles_among
from archline.refactoring.planning.changes import Change, Move
from archline.refactoring.planning.model import model_of
from archline.refactoring.planning.prospects import prospects
from archline.refactoring.planning.shortlist import Shortlist
from tests.refactoring.declared import declared, graph_of
from tests.support import archline, commit, write


def in_cycles(edges):
    parts = networkx.strongly_connected_components(networkx.DiGraph(edges))
    return {node for part in parts if len(part) > 1 for node in part}


def model(uses):
    """`uses` maps `path:name` to the others that it uses."""
    files, edges = {}, {}
    for user, used in uses.items():
        path, name = user.split(":")
        files.setdefault(path, []).append(declared(path, name, *(e.removeprefix(f"{path}:") for e in used)))
        targets = {each.split(":")[0] for each in used} - {path}
        edges.setdefault(path, {}).update(dict.fromkeys(targets, Edge(Kind.RUNTIME, 1)))
    return model_of(files, edges, graph_of(files))


def move_of(parts, name, destination):
    [number] = [n for n, place in enumerate(parts.places) if f"{place.path}:{place.name}" == name]
    return Change((Move(1 << number, name.split(":")[0], destination, False),))


def plan_for(root, files, **options):
    return open_project(write(root, files)).fix(**options)


@pytest.mark.parametrize("seed", range(20))
def test_tangles_are_the_strong_components(seed):
    random = Random(seed)
    edges = {tuple(random.sample(range(25), 2)) for _ in range(35)}
    rows = [[bits_of(edge[1 - end] for edge in edges if edge[end] == n) for n in range(25)] for end in (0, 1)]
    found = {frozenset(members(each)) for each in tangles_among((1 << 25) - 1, *rows)}
    parts = networkx.strongly_connected_components(networkx.DiGraph(edges))
    assert found == {frozenset(part) for part in parts if len(part) > 1}


@pytest.mark.parametrize("seed", range(20))
def test_moves_on_the_model_leave_the_cycles_that_the_declarations_then_make(seed):
    random = Random(seed)
    names = [f"f{file}.py:d{number}" for file in range(8) for number in range(3)]
    uses = {name: random.sample(names, random.randrange(2)) for name in names}
    parts, layout = model(uses)
    homes = {name: name.split(":")[0] for name in names}
    for name in random.sample(names, 6):
        destination = random.choice(sorted({"new.py", "newer.py", "f0.py"} - {homes[name]}))
        if after := move_of(parts, name, destination).made_on(layout, parts):
            layout, homes[name] = after.settled(), destination
        edges = [(homes[user], homes[used]) for user in uses for used in uses[user]]
        assert {layout.paths[file] for file in members(layout.tangled)} == in_cycles(edges)


def test_a_change_that_frees_nothing_alone_has_a_prospect_if_it_helps_another():
    ring = {"low.py:a": ["top.py:x"], "low.py:b": ["mid.py:y"], "low.py:c": [], "low.py:idle": []}
    ring |= {"top.py:x": [], "top.py:main": ["mid.py:use"], "mid.py:y": [], "mid.py:use": ["low.py:c"]}
    parts, layout = model(ring | {"mid.py:back": ["top.py:main"], "top.py:also": ["low.py:c"]})
    moved = ("top.py:x", "mid.py:y", "low.py:idle")
    afters = [move_of(parts, name, "new.py").made_on(layout, parts) for name in moved]
    assert [after.tangled for after in afters] == [layout.tangled] * 3
    assert [prospect > 0 for prospect in prospects(layout, afters)] == [True, True, False]


# `db` is held by two cycles, and `pages` and `theme` cannot be parted.
HELD_TWICE = """
    === db.ts
    import { PAGE_SIZE } from "./pages";
    import { slugify } from "./theme";
    export class Db {
      rows = () => slugify(PAGE_SIZE);
    }
    === pages.ts
    import { Db } from "./db";
    import { Theme } from "./theme";
    export const PAGE_SIZE = 20;
    export class Pages {
      show = () => [new Db(), new Theme()];
    }
    === theme.ts
    import { Db } from "./db";
    import { Pages } from "./pages";
    export const slugify = (value) => `${value}`;
    export class Theme {
      show = () => [new Db(), new Pages()];
    }
"""


def test_a_step_that_frees_nothing_says_which_it_prepares(tmp_path):
    first, second = plan_for(tmp_path, HELD_TWICE, steps=2).steps
    assert "prepares step 2" in first.gain and first.needs == []
    assert second.gain.startswith("1 file leaves its cycle") and second.needs == [1]
    with pytest.raises(ArchlineError, match="step 2 needs step 1: choose 1,2"):
        open_project(tmp_path).fix(2, only=[2])


def app_with(declarations, taken):
    body = "".join(f"  part{n} = () => Panel();\n" for n in range(8))
    return {
        "App.tsx": f'import {{ Panel }} from "./Panel";\n{declarations}export class App {{\n{body}}}\n',
        "Panel.tsx": f'import {{ {taken} }} from "./App";\nexport const Panel = () => [{taken}];\n',
    }


def test_contexts_move_with_their_hooks(tmp_path):
    contexts = "".join(
        f"const {name}Context = {{}};\nexport const use{name} = () => {name}Context;\n"
        for name in ("Device", "Theme", "User", "Zoom")
    )
    plan = plan_for(tmp_path, app_with(contexts, "useDevice, useTheme, useUser, useZoom"))
    assert plan.steps[0].action == "Move 4 hooks and 4 helpers from App.tsx to appContext.ts"
    plan.apply()
    assert (tmp_path / "Panel.tsx").read_text().splitlines()[0].endswith('from "./appContext";')


def test_unrelated_helpers_are_neither_bundled_nor_scattered(tmp_path):
    helpers = "export const slugify = () => 1;\nexport const measureWidth = () => 2;\n"
    assert plan_for(tmp_path, app_with(helpers, "slugify, measureWidth")).steps == []


def test_one_step_takes_things_of_two_themes_to_two_files(tmp_path):
    helpers = "export const slugify = () => 1;\nexport const MAX_WIDTH = 2;\n"
    plan = plan_for(tmp_path, app_with(helpers, "slugify, MAX_WIDTH"))
    assert [step.action for step in plan.steps] == [
        "Move slugify from App.tsx to slugify.ts, and MAX_WIDTH to constants.ts"
    ]
    assert plan.tangled_after == 0


HELPERS = """
    === shop/__init__.py
    === shop/helpers.py
    def clean(text):
        text = text.strip()
        return text.lower()


    def download():
        from shop.session import Session

        return Session()
    === shop/session.py
    class Session:
        def name(self):
            from shop.helpers import clean

            return clean("a")
"""


def test_a_move_that_keeps_public_names_importable_is_preferred(tmp_path):
    [step] = plan_for(tmp_path, HELPERS).steps
    assert (step.action, step.withdrawn) == ("Move clean from shop/helpers.py to clean.py", [])


def test_a_name_leaves_its_module_only_if_nothing_else_knows_it_there(tmp_path):
    pinned = HELPERS.replace("return text.lower()", "return text.lower() + __file__")
    [step] = plan_for(tmp_path / "plain", pinned).steps
    assert step.withdrawn == ["shop.helpers.download"]
    for number, (path, text) in enumerate(
        [("docs/api.md", "Call `download`."), ("shop/cli.py", "def run(module):\n    module.download()\n")]
    ):
        assert plan_for(write(tmp_path / str(number), {path: text}), pinned).steps == []


def test_a_step_that_would_break_a_rule_gives_way_to_another(tmp_path):
    rule = '[[rules]]\ntype = "protected"\nname = "Own"\n'
    rule += 'modules = ["(shop.clean)"]\nimporters = ["shop.helpers"]\n'
    commit(write(write(tmp_path, HELPERS), {"archline.toml": rule}))
    assert archline("check", cwd=tmp_path).returncode == 0
    plan = open_project(tmp_path).fix()
    assert [step.change.created for step in plan.steps] == [["shop/download.py"]]
    assert plan.failing_after == 0


def test_what_a_test_expects_in_its_module_stays_there(tmp_path):
    write(tmp_path, {"tests/test_names.py": 'EXPECTED = "<function shop.helpers.clean at"\n'})
    assert [step.change.created for step in plan_for(tmp_path, HELPERS).steps] == [["shop/download.py"]]


@pytest.mark.parametrize(("path", "name"), [("vnode.ts", "VNode"), ("errors.ts", "StaleError")])
def test_what_a_file_is_named_after_stays_in_it(tmp_path, path, name):
    files = app_with(f"export class {name} {{}}\n", name)
    files = {path: files["App.tsx"], "Panel.tsx": files["Panel.tsx"].replace("./App", f"./{path[:-3]}")}
    assert all(name not in step.action for step in plan_for(tmp_path, files).steps)


def test_a_class_stays_in_a_file_of_errors_whatever_its_name(tmp_path):
    files = app_with("export class NotFound {}\n", "NotFound")
    files = {"errors.ts": files["App.tsx"], "Panel.tsx": files["Panel.tsx"].replace("./App", "./errors")}
    assert all("NotFound" not in step.action for step in plan_for(tmp_path, files).steps)


def ring(size):
    """Files that one constant holds in a cycle."""
    files = {f"ring/r{n}.ts": f'import {{ r{n + 1} }} from "./r{n + 1}";\n' for n in range(size - 1)}
    files = {
        path: f"{text}export const r{n} = () => r{n + 1};\n" for n, (path, text) in enumerate(files.items())
    }
    files["ring/r0.ts"] += "export const LIMIT = 1;\n"
    last = f'import {{ LIMIT }} from "./r0";\nexport const r{size - 1} = () => LIMIT;\n'
    return files | {f"ring/r{size - 1}.ts": last}


@pytest.mark.parametrize(("size", "left"), [(4, 0), (70, 2)])
def test_a_file_for_one_short_function_must_bring_a_fair_part_of_the_gain(tmp_path, size, left):
    files = app_with("export const slugify = () => 1;\n", "slugify") | ring(size)
    assert plan_for(tmp_path, files).tangled_after == left


def test_a_late_cure_leaves_code_where_one_would_look_for_it(tmp_path):
    files = {
        f"app/page{n}.ts": 'import { pad } from "../base/pad";\nimport { url } from "./url";\n'
        for n in range(9)
    }
    files = {path: f"{text}export const page = [pad, url];\n" for path, text in files.items()}
    files["app/url.ts"] = "export const url = () => 1;\n"
    files["base/pad.ts"] = 'import { url } from "../app/url";\nexport const pad = () => url();\n'
    plan = plan_for(tmp_path, files)
    assert (plan.failing_before, plan.steps) == (1, [])


def test_a_shortlist_keeps_the_best_changes_and_gives_the_others_their_turn():
    changes, shortlist, seen = list(range(20)), Shortlist(work=400), set()
    assert shortlist.among(changes, files=100) == changes
    shortlist.note({change: change for change in changes})
    for _ in range(9):
        chosen = shortlist.among(changes, files=100)
        assert len(chosen) == 4 and chosen[2:] == [18, 19]
        shortlist.note({change: change for change in chosen})
        seen.update(chosen)
    assert seen == set(changes)
