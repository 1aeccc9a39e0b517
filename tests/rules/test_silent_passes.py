"""A rule or an option that checks nothing says so, and no amount of mistakes takes long to list."""

import pytest

from archline import read_snapshot
from archline.rules.settings_problems import MOST_PROBLEMS
from tests.rules.projects import found
from tests.support import SHOP, write

OWN = "archline.toml"
UPWARD = {"shop/db/session.py": "from shop.web import style\n", "tests/test_db.py": ""}
LINTER = "[importlinter]\nroot_package = shop\n"
CONTRACT = "[importlinter:contract:a]\nname = A\ntype = layers\nlayers =\n  shop.web\n  shop.db\n"
TWO_MODULES = 'modules = [{ paths = ["shop.db"] }, { paths = ["shop.web"] }]\n'


def rule(kind, body):
    return f'[[rules]]\ntype = "{kind}"\nname = "R"\n{body}\n'


LAYERS = rule("layers", 'layers = ["shop.web", "shop.db"]')


def problems(root, files):
    return read_snapshot(write(root, SHOP | UPWARD | files)).state.checker.problems()


@pytest.mark.parametrize(
    "settings",
    [
        rule("layers", 'layers = ["shop.web"]'),
        rule("layers", 'layers = ["(shop.wbe)", "shop.db"]'),
        rule("layers", 'layers = ["shop/web", "shop.web"]'),
        rule("independent", 'modules = ["shop.w*"]'),
        rule("acyclic", 'within = ["shop.web.style"]'),
        rule("forbidden", 'from = ["shop.db"]\nto = ["shop.db"]'),
        rule("forbidden", 'from = ["tests"]\nto = ["shop.db"]\ntests = false'),
        rule("protected", 'modules = ["shop.web"]\nimporters = ["./"]'),
        rule("dependencies", "modules = []"),
        rule("dependencies", TWO_MODULES),
        'disable = ["layer-violation"]\n' + LAYERS,
    ],
)
def test_a_rule_that_no_import_could_break_gets_a_hint(tmp_path, settings):
    (hint,) = problems(tmp_path, {OWN: settings})
    assert (hint.severity, settings.split("\n")[hint.span.line]) == ("hint", "[[rules]]")
    assert hint.message.startswith("The rule 'R' checks nothing: ")


@pytest.mark.parametrize(
    ("kind", "body", "severity", "message"),
    [
        ("forbidden", 'from = ["shop"]\nexternal = ["a, b"]', "error", "Give each name an entry."),
        ("forbidden", 'from = ["shop"]\nexternal = ["shop.web"]', "hint", "and so never external."),
        (
            "dependencies",
            TWO_MODULES + 'interfaces = [{ modules = ["shop.wbe"], expose = [] }]',
            "error",
            "'shop.web'?",
        ),
        (
            "dependencies",
            TWO_MODULES + 'interfaces = [{ visible-to = ["shop.bd"], expose = [] }]',
            "error",
            "'shop.db'?",
        ),
        (
            "dependencies",
            'modules = [{ paths = ["shop.*"], cannot-depend-on = ["shop.web.style"] }]',
            "error",
            "of it.",
        ),
        (
            "dependencies",
            'modules = [{ paths = ["shop.*"], deprecated = ["shop.wbe"] }]',
            "error",
            "'shop.web'?",
        ),
    ],
)
def test_an_entry_that_can_never_apply_is_named(tmp_path, kind, body, severity, message):
    (problem,) = problems(tmp_path, {OWN: rule(kind, body)})
    assert (problem.severity, problem.span.line) == (severity, 3 + body.count("\n"))
    assert problem.message.endswith(message)


@pytest.mark.parametrize(
    ("files", "path", "line"),
    [
        ({OWN: "", "pyproject.toml": "[project]\n[tool.archline]"}, "pyproject.toml", 2),
        ({"pyproject.toml": "[tool.archlint]\nexclude = []\nstrict = true"}, "pyproject.toml", 1),
        ({"pyproject.toml": "[tool.archlint]\nexclude = ['old']\nrules = []"}, "pyproject.toml", 1),
        ({"pyproject.toml": "[[tool.archlint.rules]]\ntype = 'layers'\norder = []"}, "pyproject.toml", 1),
        ({".importlinter": CONTRACT}, ".importlinter", 1),
        ({"setup.cfg": LINTER + "[import-linter:contract:b]\n" + CONTRACT}, "setup.cfg", 3),
        ({"tach.yml": "modules: []"}, "tach.yml", 1),
        ({OWN: "\nsource-roots = ['.', 'shop/', 'srcc']"}, OWN, 2),
    ],
)
def test_settings_that_are_passed_over_get_a_hint(tmp_path, files, path, line):
    (hint,) = problems(tmp_path, files)
    assert (hint.severity, hint.span.path, hint.span.line + 1) == ("hint", path, line)


@pytest.mark.parametrize(
    ("text", "others"),
    [
        *(
            (LAYERS.replace("[[", f"[[{table}."), {})
            for table in ("archline", "tool.archlin", "tool.arch-line", "tools.archline", 'tool."Achline"')
        ),
        ("[tool.archlin]\nexclued = []\n" + LAYERS.replace("[[", "[[tool.archlin."), {}),
        ("[archline]\nexclude = ['old']", {}),
        ("[tool]\narchlin.inference.findings = 'all'", {}),
        ("[tool.archline]\n" + LAYERS.replace("[[", "[[tool.archlien."), {}),
        (LAYERS.replace("[[", "[[tool.archline."), {OWN: ""}),
    ],
)
def test_a_table_of_our_settings_that_is_not_read_is_an_error(tmp_path, text, others):
    (problem,) = problems(tmp_path, {"pyproject.toml": text} | others)
    assert (problem.severity, problem.path) == ("error", "pyproject.toml") and "not read" in problem.message


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        (rule("layers", 'layers = ["shop.web", "shop.*"]'), "layer-violation"),
        (
            rule(
                "dependencies",
                'modules = [{ paths = ["shop/db", "shop/web"], cannot-depend-on = ["shop.web"] }]',
            ),
            "forbidden-import",
        ),
    ],
)
def test_two_ways_to_name_the_same_files_hide_no_violation(tmp_path, settings, code):
    assert found(write(tmp_path, SHOP | UPWARD | {OWN: settings})) == [f"shop/db/session.py:1 {code}"]


def test_a_flood_of_problems_is_cut_short_with_the_gravest_kept(tmp_path):
    stale = ",\n".join(f'"shop.db -> m{number}"' for number in range(5000))
    settings = f"{LAYERS}ignore = [{stale}]\n" + rule("private", 'within = ["shpo"]').replace("R", "S")
    listed = problems(tmp_path, {OWN: settings})
    assert len(listed) == MOST_PROBLEMS + 1
    assert listed[-1].message.endswith("Did you mean 'shop'?")
    assert listed[-2].message == "The settings have 4,801 more problems, which are not listed."


@pytest.mark.parametrize(
    ("pattern", "blamed"),
    [
        ("app/__init__.py", ["app/__init__.py"]),
        ("app/*.py", ["app/__init__.py", "app/main.py"]),
        ("app/*/__init__.py", ["app/db/__init__.py"]),
        ("app/*", ["app/db/__init__.py", "app/main.py"]),
    ],
)
def test_a_path_names_a_package_s_own_file_in_the_folder_where_it_lies(tmp_path, pattern, blamed):
    rule = f'[[rules]]\ntype = "forbidden"\nname = "R"\nfrom = ["{pattern}"]\nto = ["web"]\n'
    users = dict.fromkeys(("app/__init__.py", "app/main.py", "app/db/__init__.py"), "import web\n")
    write(tmp_path, users | {"web.py": "", "archline.toml": rule})
    assert found(tmp_path) == [f"{path}:1 forbidden-import" for path in blamed]
