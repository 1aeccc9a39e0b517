"""Where `import-fails` is reported, what it says, and what excuses it."""

import pytest

from archline import open_project, read_snapshot
from archline.api.live_project import LiveProject
from archline.settings.loading import BASELINE_NAME
from tests.rules.load_programs import python_errors
from tests.rules.projects import accept, check, found
from tests.support import commit, write

SHOP = {
    "shop/__init__.py": "from .money import Money\nfrom .basket import Basket\n",
    "shop/money.py": "class Money: ...\n",
    "shop/basket.py": "import shop.rows\nclass Basket: ...\n",
    "shop/rows.py": "",
}
EARLY = "from shop import Basket"
FAILS = "  # expect: import-fails\n"
# A harmless cycle, from whichever end it is loaded.
PAIR = {"p/__init__.py": "", "p/a.py": "A = 1\nimport p.b\nLATE = 2\n", "p/b.py": "from p.a import A\n"}
SHAPES = {
    "package.json": '{"type": "module", "main": "src/main.js"}',
    "src/main.js": "import './circle.js';\nimport './shape.js';\n",
    "src/shape.js": "export class Shape {}\n",
    "src/circle.js": "import { Shape } from './shape.js';\nexport class Circle extends Shape {}\n",
}
BACK = "import { Circle } from './circle.js';\nexport class Shape { unit = () => new Circle(); }\n"
SHAPE_FIRST = "import './shape.js';\nimport './circle.js';\n"


def failures(root, since=None):
    return [each for each in found(root, since) if each.endswith("import-fails")]


def test_it_names_the_entry_the_name_and_the_route(tmp_path):
    commit(write(tmp_path, SHOP))
    (finding,) = check(tmp_path, {"shop/rows.py": EARLY + FAILS}, since="HEAD")
    assert finding.severity == "error"
    assert finding.message == (
        "Loading shop/__init__.py fails: shop/rows.py needs Basket before shop/__init__.py has defined it. "
        "The order of loading is shop/__init__.py -> shop/basket.py -> shop/rows.py."
    )
    assert [(step.path, step.line) for step in finding.chain] == [
        ("shop/__init__.py", 2),
        ("shop/basket.py", 1),
        ("shop/rows.py", 1),
    ]
    assert found(tmp_path) == ["shop/rows.py:1 import-fails"]


def test_a_new_name_on_an_old_edge_is_blamed(tmp_path):
    commit(write(tmp_path, PAIR))
    check(tmp_path, {"p/b.py": f"from p.a import A\nfrom p.a import LATE{FAILS}"}, since="HEAD")


def test_a_very_large_cycle_is_entered_near_the_change(tmp_path):
    """It fails only if p/m900.py, which is late in the alphabet, is loaded first."""
    ring = {f"p/m{number}.py": f"import p.m{(number + 1) % 1000}\n" for number in range(1000)}
    pair = {"p/m900.py": "import p.reader\nimport p.m901\nLATE = 1\n", "p/m899.py": "import p.reader\n"}
    commit(write(tmp_path, ring | pair | {"p/__init__.py": "", "p/reader.py": "import p.m900\n"}))
    write(tmp_path, {"p/reader.py": "from p.m900 import LATE\n"})
    assert failures(tmp_path, "HEAD") == ["p/reader.py:1 import-fails"]


def test_a_new_order_of_statements_is_blamed_where_it_changed(tmp_path):
    commit(write(tmp_path, PAIR))
    check(tmp_path, {"p/a.py": f"import p.b{FAILS}A = 1\n"}, since="HEAD")


def test_a_new_import_is_blamed_and_not_the_old_read_that_it_breaks(tmp_path):
    commit(write(tmp_path, PAIR | {"p/a.py": "A = 1\nif __name__ == '__main__':\n    import p.b\n"}))
    text = f"import p.b{FAILS}A = 1\nif __name__ == '__main__':\n    import p.b\n"
    check(tmp_path, {"p/a.py": text}, since="HEAD")


def test_a_new_order_of_imports_outside_the_cycle_is_blamed(tmp_path):
    commit(write(tmp_path, SHAPES | {"src/shape.js": BACK}))
    assert failures(tmp_path) == []
    write(tmp_path, {"src/main.js": SHAPE_FIRST})
    assert found(tmp_path, "HEAD") == ["src/main.js:1 import-fails"]
    assert found(tmp_path) == ["src/circle.js:1 import-fails"]


@pytest.mark.parametrize(("rest", "count"), [("export const draft = () => Shape;", 0), ("new Shape();", 1)])
def test_a_file_that_nothing_imports_is_an_entry_only_if_it_is_a_script(tmp_path, rest, count):
    commit(write(tmp_path, SHAPES | {"src/shape.js": BACK}))
    write(tmp_path, {"src/new.js": f"import {{ Shape }} from './shape.js';\n{rest}\n"})
    assert failures(tmp_path, "HEAD") == ["src/new.js:1 import-fails"] * count


def test_a_module_that_only_fails_when_loaded_first_counts_only_as_a_new_failure(tmp_path):
    commit(write(tmp_path, PAIR))
    write(tmp_path, {"p/b.py": "from p.a import LATE\n"})
    assert failures(tmp_path, "HEAD") == ["p/b.py:1 import-fails"]
    assert failures(tmp_path) == []
    commit(tmp_path)
    write(tmp_path, {"p/b.py": "from p.a import A, LATE\n"})
    assert found(tmp_path, "HEAD") == []


@pytest.mark.parametrize(
    "entry",
    [
        {"p/__init__.py": "import p.a\n"},
        {"p/__main__.py": "import p.a\n"},
        {"run.py": "import p.a\n"},
        {"pyproject.toml": '[project.scripts]\nrun = "p.a:main"\n'},
        {"p/a.py": "from p.b import B\nLATE = 2\n", "p/b.py": "from p.a import LATE\nB = 1\n"},
    ],
)
def test_a_plain_check_reports_what_surely_fails(tmp_path, entry):
    assert len(failures(write(tmp_path, PAIR | {"p/b.py": "from p.a import LATE\n"} | entry))) == 1


@pytest.mark.parametrize("folder", ["tests", "vendor", "src"])
@pytest.mark.parametrize("header", ["", "# @generated\n"])
def test_it_is_found_in_any_kind_of_file(tmp_path, folder, header):
    files = {f"{folder}/a.py": f"{header}from b import B\nA = 1\n", f"{folder}/b.py": f"{header}B = 1\n"}
    commit(write(tmp_path, files))
    check(tmp_path, {f"{folder}/b.py": f"{header}from a import A{FAILS}B = 1\n"}, since="HEAD")


def test_a_plain_check_leaves_fixtures_alone(tmp_path):
    write(
        tmp_path, {f"tests/fixtures/{path}": text for path, text in (SHOP | {"shop/rows.py": EARLY}).items()}
    )
    assert failures(tmp_path) == []


@pytest.mark.parametrize(
    "settings",
    [
        '[inference]\nfindings = "new"\n',
        'disable = ["import-cycle", "upward-import"]\n',
        '[[rules]]\ntype = "forbidden"\nname = "No"\nfrom = ["shop.money"]\nto = ["shop.rows"]\n',
    ],
)
def test_it_holds_under_any_settings(tmp_path, settings):
    check(tmp_path, SHOP | {"archline.toml": settings, "shop/rows.py": EARLY + FAILS})


def test_a_plain_check_under_another_tool_s_rules_keeps_that_tool_s_verdict(tmp_path):
    contract = "type = forbidden\nname = No\nsource_modules = shop.money\nforbidden_modules = shop.rows\n"
    rules = f"[importlinter]\nroot_package = shop\n[importlinter:contract:1]\n{contract}"
    commit(write(tmp_path, SHOP | {".importlinter": rules}))
    write(tmp_path, {"shop/rows.py": EARLY})
    assert (found(tmp_path), found(tmp_path, "HEAD")) == ([], ["shop/rows.py:1 import-fails"])


def test_it_takes_the_place_of_the_cycle_unless_it_is_disabled(tmp_path):
    commit(write(tmp_path, SHAPES | {"src/main.js": SHAPE_FIRST}))
    write(tmp_path, {"src/shape.js": BACK})
    assert found(tmp_path, "HEAD") == ["src/shape.js:1 import-fails"]
    assert found(tmp_path) == ["src/circle.js:1 import-fails"]
    write(tmp_path, {"archline.toml": 'disable = ["import-fails"]\n'})
    assert found(tmp_path, "HEAD") == ["src/shape.js:1 import-cycle"]


@pytest.mark.parametrize("codes", ["", "[import-fails]", "[import-cycle]"])
def test_a_comment_excuses_it_and_stays_in_use(tmp_path, codes):
    commit(write(tmp_path, SHOP))
    write(tmp_path, {"shop/rows.py": f"{EARLY}  # archline: ignore{codes} Never loaded.\n"})
    for _ in range(2):
        assert not read_snapshot(tmp_path, "HEAD").check_report().failing
        assert found(tmp_path) == ["shop/rows.py:1 import-may-fail"] * (codes == "[import-cycle]")
        commit(tmp_path)
    check(tmp_path, {"shop/rows.py": f"import shop  # archline: ignore{codes} expect: unused-ignore\n"})


@pytest.mark.parametrize("edge", ["shop/rows.py -> shop/__init__.py", "shop/basket.py -> shop/rows.py"])
def test_a_baseline_that_accepts_the_cycle_excuses_it(tmp_path, edge):
    write(tmp_path, SHOP | {"shop/rows.py": EARLY, BASELINE_NAME: f"format 1\n{edge} import-cycle\n"})
    assert found(tmp_path) == ["shop/rows.py:1 import-may-fail"]


def test_a_baseline_can_accept_it(tmp_path):
    accept(write(tmp_path, SHAPES | {"src/main.js": SHAPE_FIRST, "src/shape.js": BACK}))


def test_an_accepted_cycle_does_not_excuse_a_change_that_makes_it_fail(tmp_path):
    text = "A = 1\nimport p.b  # archline: ignore[import-cycle] Harmless.\nLATE = 2\n"
    commit(write(tmp_path, PAIR | {"p/a.py": text}))
    write(tmp_path, {"p/b.py": "from p.a import LATE\n"})
    assert failures(tmp_path, "HEAD") == ["p/b.py:1 import-fails"]


def test_a_failure_that_only_moves_to_another_file_name_is_not_new(tmp_path):
    body = "".join(f"def f{n}(): return {n}\n" for n in range(20))
    commit(write(tmp_path, SHOP | {"shop/rows.py": f"{EARLY}\n{body}"}))
    basket = SHOP["shop/basket.py"].replace("rows", "table")
    write(tmp_path, {"shop/rows.py": None, "shop/table.py": f"{EARLY}\n{body}", "shop/basket.py": basket})
    assert failures(tmp_path, "HEAD") == []


def test_an_overlay_is_checked_and_the_disk_is_not(tmp_path):
    project = open_project(commit(write(tmp_path, SHOP)), since="HEAD")
    assert [each.code for each in project.with_overlay({"shop/rows.py": EARLY}).check()] == ["import-fails"]
    assert not project.snapshot().check()


def test_a_snapshot_keeps_its_answer_when_committed_files_change(tmp_path):
    snapshot = open_project(commit(write(tmp_path, SHOP | {"shop/rows.py": EARLY}))).snapshot()
    write(tmp_path, {"shop/rows.py": "", "shop/__init__.py": None})
    assert [each.code for each in snapshot.check()] == ["import-fails"]


@pytest.mark.parametrize("since", [None, "HEAD"])
def test_a_snapshot_keeps_its_answer_when_uncommitted_text_changes(tmp_path, since):
    write(commit(write(tmp_path, SHOP)), {"shop/rows.py": EARLY})
    project = open_project(tmp_path, since)
    snapshots = [read_snapshot(tmp_path, since), project.snapshot(), project.refresh()]
    snapshots.append(project.with_overlay({"shop/new.py": ""}))
    write(tmp_path, dict.fromkeys(SHOP, ""))
    for snapshot in snapshots:
        assert [each.code for each in snapshot.check()] == ["import-fails"]


def test_a_snapshot_never_judges_text_that_it_did_not_have(tmp_path):
    snapshot = open_project(write(tmp_path, PAIR | {"p/__init__.py": "import p.a\n"})).snapshot()
    write(tmp_path, {"p/a.py": "import p.b\nA = 1\n"})
    assert "import-fails" in [each.code for each in read_snapshot(tmp_path).check()]
    assert "import-fails" not in [each.code for each in snapshot.check()]


def test_a_cycle_can_be_longer_than_our_recursion_is_deep(tmp_path):
    size = 1500
    files = {f"p/m{n}.py": f"from p.m{(n + 1) % size} import X\n" for n in range(1, size)}
    write(tmp_path, files | {"p/m0.py": "import p.m1\nX = 1\n", "p/__init__.py": "import p.m0\n"})
    assert failures(tmp_path) == [f"p/m{size - 1}.py:1 import-fails"]


@pytest.mark.parametrize("comment", ["", "  # archline: ignore[import-fails] Only loaded through the other."])
def test_one_new_failure_in_a_cycle_does_not_hide_another(tmp_path, comment):
    hub = "import p.first\nimport p.second\nLATE = 1\n"
    files = {"p/__init__.py": "", "p/hub.py": "LATE = 1\n"}
    commit(write(tmp_path, files | dict.fromkeys(["p/first.py", "p/second.py"], "from p.hub import LATE\n")))
    write(tmp_path, {"p/hub.py": hub.replace("first", "first" + comment)})
    lines = [each.span.line for each in read_snapshot(tmp_path, "HEAD").check() if each.severity == "error"]
    assert lines == ([1] if comment else [0, 1])


TAKES = "    from shop import Basket{}    return given\n"


@pytest.mark.parametrize(
    "text",
    [
        f"def setup(given=1):\n{TAKES}setup()\n",
        f"def setup(given=1):\n{TAKES}TABLE = {{\n    'a': setup(),\n}}\n",
        f"def setup(given=1):\n{TAKES}try:\n    setup()\nfinally:\n    pass\n",
        f"def setup(given=1):\n{TAKES}def outer():\n    return setup()\nouter()\n",
        f"def setup(given):\n{TAKES}@setup\ndef marked(): ...\n",
        f"def setup(given=1):\n{TAKES}class Table:\n    def a(self): ...\n    size = setup()\n",
        f"def setup(given=1):\n    '''Prose\nthat is not indented.'''\n{TAKES}first, second = setup(), 2\n",
        "class Table:\n  size = 1\n  def __init__(self):\n\n    from shop import Basket{}Table()\n",
    ],
)
def test_an_import_in_a_function_that_is_called_at_load_can_close_the_cycle(tmp_path, text):
    commit(write(tmp_path, SHOP))
    check(tmp_path, {"shop/rows.py": text.replace("Basket{}", f"Basket{FAILS}")}, since="HEAD")
    assert len(failures(tmp_path)) == 1


@pytest.mark.parametrize(
    ("call", "count"), [("setup()", 1), ("later = setup", 0), ("if __name__ == '__main__':\n    setup()", 0)]
)
def test_a_new_call_of_an_old_function_is_found_as_it_is_typed(tmp_path, call, count):
    text = f"def setup():\n    {EARLY}\n"
    project = LiveProject(commit(write(tmp_path.resolve(), SHOP | {"shop/rows.py": text})), {})
    project.prepare()
    for typed, expected in ((f"{text}\n", 0), (f"{text}{call}\n", count), (text, 0)):
        project.edit(project.root / "shop/rows.py", typed)
        assert [each.code for each in project.findings()] == ["import-fails"] * expected


CALLED = {
    "p/__init__.py": "",
    "p/app.py": "LATE = 1\n",
    "p/view.py": "from p.app import LATE\n",
    "p/kit/__init__.py": "from .hooks import setup\n",
    "p/kit/hooks.py": "def setup(given=1):\n    inner()\ndef inner():\n    import p.view\n",
}


@pytest.mark.parametrize(
    "call",
    [
        "from p.kit.hooks import setup\nsetup()",
        "from p.kit.hooks import setup as start\nstart()",
        "from p.kit.hooks import *\nTABLE = [setup()]",
        "from p.kit import setup\n@setup\ndef marked(): ...",
        "from p.kit import hooks\nhooks.setup()",
        "import p.kit\np.kit.setup()",
        "def start():\n    from p.kit import setup\n    setup()\nstart()",
    ],
)
@pytest.mark.parametrize("is_early", [True, False])
def test_a_function_that_only_another_file_calls_at_load_can_close_the_cycle(tmp_path, call, is_early):
    commit(write(tmp_path, CALLED))
    write(tmp_path, {"p/app.py": f"{call}\nLATE = 1\n" if is_early else f"LATE = 1\n{call}\n"})
    assert any(python_errors([(tmp_path, "p.app")])) == is_early
    assert [each.partition(":")[0] for each in failures(tmp_path, "HEAD")] == ["p/app.py"] * is_early


IN_INIT = "    def __init__(self):\n        import p.view\n"


@pytest.mark.parametrize(
    ("hooks", "crashes"),
    [
        ("import abc\nclass setup(metaclass=abc.ABCMeta):\n" + IN_INIT, True),
        ("class Meta(type):\n    def __call__(cls): ...\nclass setup(metaclass=Meta):\n" + IN_INIT, False),
        ("class setup:\n    def __new__(cls): ...\n" + IN_INIT, False),
        ("def setup():\n    import p.view\ndef off():\n    global setup\n    setup = int\noff()\n", False),
    ],
)
def test_a_call_that_may_run_other_code_is_not_followed(tmp_path, hooks, crashes):
    commit(write(tmp_path, CALLED | {"p/kit/hooks.py": hooks}))
    write(tmp_path, {"p/app.py": "from p.kit import setup\nsetup()\nLATE = 1\n"})
    assert any(python_errors([(tmp_path, "p.app")])) == bool(failures(tmp_path, "HEAD")) == crashes


@pytest.mark.parametrize("taken", ["import p.view", "from p.app import LATE"])
def test_a_new_import_in_such_a_function_is_found_as_it_is_typed(tmp_path, taken):
    hooks, app = "def setup():\n    pass\n", "from p.kit import setup\nsetup()\nLATE = 1\n"
    commit(write(tmp_path, CALLED | {"p/kit/hooks.py": hooks, "p/app.py": app}))
    project = LiveProject(tmp_path.resolve(), {})
    project.prepare()
    for text, blamed in ((hooks.replace("pass", taken), ["p/kit/hooks.py"]), (hooks, [])):
        project.edit(project.root / "p/kit/hooks.py", text)
        assert [each.path for each in project.findings() if each.code == "import-fails"] == blamed


USER = "import p.a\n{}\n"
SCRIPT_USER = "import {{ late }} from './a.js';\n{}\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("p/b.py", USER.format("if input():\n    p.a.LATE")),
        ("p/b.py", USER.format("for each in input():\n    p.a.LATE")),
        ("p/b.py", USER.format("list(map(lambda _: p.a.LATE, 'ab'))")),
        ("p/b.py", "if input():\n    from p.a import LATE\n"),
        ("b.js", SCRIPT_USER.format("if (Math.random()) late;")),
        ("b.js", SCRIPT_USER.format("[1].map(() => late);")),
        ("d.cjs", "require('./c.cjs').late();\n"),
    ],
)
def test_a_cycle_whose_failure_is_in_doubt_still_fails_as_a_cycle(tmp_path, path, text):
    files = {"p/__init__.py": "", "p/a.py": "import p.b\nLATE = 1\n", "p/b.py": "", "b.js": "", "d.cjs": ""}
    files["a.js"] = "import './b.js';\nexport const late = 1;\n"
    files["c.cjs"] = "require('./d.cjs');\nexports.late = () => 1;\n"
    write(commit(write(tmp_path, files)), {path: text})
    for since in ("HEAD", None):
        assert [each.code for each in read_snapshot(tmp_path, since).check_report().failing] == [
            "import-cycle"
        ]


def test_an_old_call_at_load_is_part_of_a_new_cycle(tmp_path):
    early = "def setup():\n    import p.b\nsetup()\nLATE = 1\n"
    commit(write(tmp_path, {"p/__init__.py": "", "p/a.py": early, "p/b.py": ""}))
    check(tmp_path, {"p/b.py": f"from p.a import LATE{FAILS}"}, since="HEAD")


@pytest.mark.parametrize(
    ("others", "count"),
    [
        ({"shop/rows.cpython-311-darwin.so": ""}, 0),
        ({"shop/rows.pyd": ""}, 0),
        ({"shop/rows.pyd": "", ".gitignore": "*.pyd\n"}, 1),
        ({"shop/rows_fast.pyd": "", "shop/basket.pyd": ""}, 1),
    ],
)
def test_a_source_is_not_blamed_if_the_project_ships_an_extension_in_its_place(tmp_path, others, count):
    write(commit(write(tmp_path, SHOP | others)), {"shop/rows.py": EARLY})
    assert len(failures(tmp_path, "HEAD")) == len(failures(tmp_path)) == count
