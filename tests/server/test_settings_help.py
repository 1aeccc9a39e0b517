"""Completion in the settings, and the quick fixes that change a few words."""

import random
import tomllib
from copy import deepcopy
from pathlib import Path
from typing import get_args

import pytest

from archline.api.settings_cursor import cursor_at
from archline.report.settings_help import completions, key_description
from archline.settings.loading import load_settings
from archline.settings.rule_kinds import Rule
from tests.server.editor import CAPABILITIES, Editor, span
from tests.support import SHOP, write

OWN, PYPROJECT, ROWS = "archline.toml", "pyproject.toml", "shop/db/rows.py"
FORBIDDEN = '[[rules]]\ntype = "forbidden"\nname = "No"\n'
LAYERS = '[[rules]]\ntype = "layers"\nname = "Down"\n'
KINDS = [f"rules: {each.__struct_config__.tag}" for each in get_args(Rule)]


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    files = SHOP | {"src/ui/menu.ts": "", "src/ui/keys.ts": "", "src/main.ts": ""}
    with Editor(write(tmp_path_factory.mktemp("shop").resolve(), files)) as editor:
        editor.ready(ROWS)
        yield editor


def edited(text, edit):
    lines = text.split("\n")
    start, end = (
        sum(len(line) + 1 for line in lines[: at["line"]]) + at["character"]
        for at in map(edit["range"].get, ("start", "end"))
    )
    return text[:start] + edit["newText"] + text[end:]


def completed(editor, marked, path=OWN):
    """What each completion at the `^` makes of the text, by its label."""
    before, text = marked.partition("^")[0].split("\n"), marked.replace("^", "")
    editor.open(path, text)
    position = {"line": len(before) - 1, "character": len(before[-1])}
    found = editor.ask("textDocument/completion", textDocument={"uri": editor.uri(path)}, position=position)
    editor.close(path)
    return {each["label"]: edited(text, each["textEdit"]) for each in (found["items"] if found else ())}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (OWN, "rul^"),
        (OWN, "[[ru^]]\n"),
        (OWN, "exclude = []\n^\n[inference]\n"),
        (PYPROJECT, "[tool.archline]\n^"),
        (PYPROJECT, '[project]\nname = "shop"\n\n[[tool.archline.r^]]\n'),
    ],
)
def test_each_kind_of_rule_has_a_snippet_that_is_valid(editor, tmp_path, path, text):
    found = completed(editor, text, path)
    for kind in KINDS:
        (rule,) = load_settings(write(tmp_path, {path: found[kind]})).settings.rules
        assert kind == f"rules: {rule.__struct_config__.tag}"


@pytest.mark.parametrize(
    "text",
    [
        "^",
        "[inference]\n^",
        "[inference.thresholds]\n^",
        "[[rules]]\n^",
        '[[rules]]\ntype = "dependencies"\nmodules = [{ ^ }]',
        "^\nexclude = []",
    ],
)
def test_every_completion_of_a_key_is_valid_toml(editor, text):
    found = completed(editor, text)
    assert len(found) > 3
    for result in found.values():
        assert tomllib.loads(result) != tomllib.loads(text.replace("^", ""))


def test_no_table_is_offered_where_it_would_capture_the_keys_below(editor):
    assert set(completed(editor, "^\nexclude = []")) == {"source-roots", "disable", "lenses", "other-tools"}


@pytest.mark.parametrize(
    ("text", "label", "result"),
    [
        ("source-r^ = []", "source-roots", "source-roots = []"),
        ('disable = [\n  "import-^"]', "import-cycle", '"import-cycle"]'),
        ("inference.method = ^", "knn", 'method = "knn"'),
        (FORBIDDEN + "indirect = ^", "false", "indirect = false"),
        (FORBIDDEN + 'from = ["^"]', "shop", 'from = ["shop"]'),
        (FORBIDDEN + 'from = ["shop.d^', "shop.db", 'from = ["shop.db'),
        (FORBIDDEN + "to = [\n 'shop.db',\n '(=shop.web.p^ge)']", "shop.web.pages", "'(=shop.web.pages)']"),
        (FORBIDDEN + 'to = ["shop.*.r^"]', "shop.*.rows", '["shop.*.rows"]'),
        (FORBIDDEN + 'to = ["src/ui/^"]', "src/ui/menu", '["src/ui/menu"]'),
        (FORBIDDEN + 'ignore = ["shop.db->shop.^"]', "shop.web", '["shop.db->shop.web"]'),
        (LAYERS + 'layers = ["shop.web | shop::^"]', "shop::db", '["shop.web | shop::db"]'),
        (LAYERS + 'containers = ["shop"]\nlayers = ["^"]', "orders", '["orders"]'),
        (LAYERS + 'layers = [{ name = "é", modules = ["shop.^"] }]', "shop.db", '["shop.db"] }]'),
        ('[subsystems]\nMenus = ["src/^"]', "src/ui", '["src/ui"]'),
    ],
)
def test_keys_choices_and_modules_are_completed(editor, text, label, result):
    assert completed(editor, text)[label].endswith(result)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (OWN, "# ^"),
        (OWN, FORBIDDEN + 'reason = "shop.^"'),
        (OWN, FORBIDDEN + 'to = ["../^"]'),
        (PYPROJECT, "[project]\n^"),
        (PYPROJECT, '[tool.other]\nfrom = ["^"]'),
        (ROWS, "import shop.^"),
    ],
)
def test_nothing_is_offered_elsewhere(editor, path, text):
    assert completed(editor, text, path) == {}


def test_a_client_that_takes_snippets_gets_placeholders(tmp_path):
    capabilities = deepcopy(CAPABILITIES)
    capabilities["textDocument"]["completion"] = {"completionItem": {"snippetSupport": True}}
    with Editor(tmp_path.resolve(), capabilities=capabilities) as editor:
        assert 'from = ["${2:importer}"]' in completed(editor, "^")["rules: forbidden"]


def test_a_key_has_a_hover(editor):
    editor.open(OWN, FORBIDDEN + "from = []")
    assert (editor.hover(OWN, 3, 1), editor.hover(OWN, 2, 9)) == ("The importers.", None)
    editor.close(OWN)


def fixed(editor, path, text):
    """The text after the one quick fix of its first finding, or None if that has none."""
    editor.ask("archline/map")  # It waits for the session, and so for what earlier edits publish.
    editor.open(path, text)
    first, *_ = editor.until(lambda: editor.diagnostics(path))
    at = first["range"]["start"]["line"], 0
    where = {"textDocument": {"uri": editor.uri(path)}, "range": span(at, at)}
    offered = editor.ask("textDocument/codeAction", context={"diagnostics": []}, **where)
    editor.close(path)
    editor.until(lambda: not editor.diagnostics(path))
    assert len(offered) <= 1
    return edited(text, *offered[0]["edit"]["changes"][editor.uri(path)]) if offered else None


ENDS = 'from = ["shop.db"]\nto = ["shop.web"]\n'
UNUSED, USED = '"shop.db -> shop.web"', '"(shop.db -> shop.orders)"'
CONTRACT = "[importlinter]\nroot_package = shop\n[importlinter:contract:1]\nname = A\ntype = independence\n"
CONTRACT += "modules =\n    shop.web.style\n    shop.db\nignore_imports =\n"


@pytest.mark.parametrize(
    ("path", "text", "wrong", "right"),
    [
        (OWN, "exclud = []  # 'exclud'\n", "exclud =", "exclude ="),
        (OWN, 'disable = ["import-cycle", "upward-imprt"]\n', "imprt", "import"),
        (OWN, FORBIDDEN.replace("forbidden", "forbiden") + ENDS, "forbiden", "forbidden"),
        (OWN, LAYERS + 'layers = ["shop.web | shop.order", "shop.db"]\n', "order", "orders"),
        (OWN, FORBIDDEN + ENDS.replace("shop.db", "rows"), '"rows"', '"shop.db.rows"'),
        (OWN, FORBIDDEN + ENDS + f"ignore = [{UNUSED}, {USED}]\n", f"{UNUSED}, ", ""),
        (OWN, FORBIDDEN + ENDS + f"ignore = [{USED}, {UNUSED}]\n", f", {UNUSED}", ""),
        (OWN, FORBIDDEN + ENDS + f"ignore = [\n  {UNUSED},\n]\n", f"  {UNUSED},\n", ""),
        (".importlinter", CONTRACT + "    shop.db.rows -> shop.web\n", "    shop.db.rows -> shop.web\n", ""),
        (ROWS, "import os  # archline: ignore[upward-imprt] why\n", "imprt", "import"),
        (ROWS, "import os  # archline: ignore see #12\n", "  # archline: ignore see #12", ""),
        (ROWS, "if x:\n    # archline: ignore why\n    import os\n", "    # archline: ignore why\n", ""),
        (ROWS, "import os  # noqa  # archline: ignore why\n", "  # archline: ignore why", ""),
        (ROWS, "import os  # archline: ignore why  # noqa\n", "# archline: ignore why  ", ""),
        ("src/main.ts", "import 'é' // archline: ignore why\n", " // archline: ignore why", ""),
        ("src/main.ts", "f(import('a' /* archline: ignore */))\n", " /* archline: ignore */", ""),
    ],
)
def test_a_quick_fix_changes_only_what_is_wrong(editor, path, text, wrong, right):
    assert fixed(editor, path, text) == text.replace(wrong, right)


def test_a_comment_with_other_words_is_left_to_the_user(editor):
    assert fixed(editor, "src/main.ts", "/* archline: ignore\n   Copyright. */\nimport 'a'\n") is None


def test_any_place_in_any_damaged_text_has_an_answer():
    chance, whole = (
        random.Random(0),
        LAYERS + "layers = [{ name = \"a\", modules = ['b'] }] # c\n[inference]\nx.y = 1",
    )
    for _ in range(3000):
        text = "".join(chance.choice("[]{}=,.\"'\n") if chance.random() < 0.06 else each for each in whole)
        at = chance.randrange(len(text) + 1)
        if cursor := cursor_at(Path(OWN), text[:at], text[at:]):
            key_description(cursor)
            for each in completions(cursor, lambda typed, _: [typed]):
                assert "\n" not in text[at - each.replaced[0] : at + each.replaced[1]], (text, at)
