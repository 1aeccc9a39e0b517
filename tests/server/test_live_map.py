"""The map that a client keeps open, and asks for again only when the server tells of a change."""

import json
import random

import pytest

from archline.settings.loading import BASELINE_NAME
from tests.server.editor import Editor
from tests.support import SHOP, archline, commit, write

ROWS, STYLE = "shop/db/rows.py", "shop/web/style.py"
UPWARD = "from shop.web.style import COLOUR\n"
IGNORE = "# archline: ignore[upward-import] It is only a colour.\n"
LIVE = {"initializationOptions": {"notify": True}}


class OpenMap:
    def __init__(self, editor):
        self._editor, self._told, self._data = editor, 0, None

    def data(self):
        if self._told != (told := len(self._editor.sent("archline/didChange"))):
            self._told, self._data = told, current_map(self._editor)
        return self._data

    def expect(self, part, expected):
        self._editor.eventually(lambda: (data := self.data()) and part(data), expected)


def current_map(editor):
    return (editor.ask("archline/map") or {}).get("map")


def settled_map(editor):
    """Once the structure and the history have come."""
    editor.eventually(
        lambda: "being read" in (current_map(editor) or {}).get("noHistory", "being read"), False
    )
    return current_map(editor)


def imports_of_style(data):
    """The line and the names of each."""
    columns, style = data["imports"], data["files"]["path"].index(STYLE)
    rows = zip(columns["target"], columns["line"], columns["phrase"], strict=True)
    return [(line, data["phrases"][phrase]) for target, line, phrase in rows if target == style]


def wrong(data):
    return [
        (data["files"]["path"][source], data["files"]["path"][target]) for source, target, *_ in data["wrong"]
    ]


@pytest.fixture
def editor(shop):
    with Editor(shop, **LIVE) as editor:
        editor.open(ROWS)
        settled_map(editor)
        yield editor


def test_lines_names_and_excuses_reach_the_open_map(editor):
    shown = OpenMap(editor)
    editor.change(ROWS, "from shop.web.style import C\n", (2, 0))
    shown.expect(imports_of_style, [(3, "C")])
    editor.change(ROWS, "OLOUR", (2, 28))
    shown.expect(imports_of_style, [(3, "COLOUR")])
    editor.change(ROWS, "\n" * 5, (2, 0))
    shown.expect(imports_of_style, [(8, "COLOUR")])
    shown.expect(wrong, [(ROWS, STYLE)])

    editor.change(ROWS, IGNORE, (7, 0))
    shown.expect(wrong, [])
    editor.change(ROWS, "", (7, 0), (8, 0))
    shown.expect(wrong, [(ROWS, STYLE)])
    arguments = [editor.uri(ROWS), "upward-import", 7]
    editor.ask("workspace/executeCommand", command="archline.addToBaseline", arguments=arguments)
    shown.expect(wrong, [])


def test_the_map_can_be_had_as_text(editor):
    assert json.loads(editor.ask("archline/map", asText=True)["map"]) == current_map(editor)


def test_an_old_finding_is_marked_until_the_baseline_accepts_it(shop):
    write(shop, {ROWS: UPWARD + "def page():\n    import shop.web.pages\n"})
    write(shop, {"shop/db/session.py": "import shop.orders.tax\n"})
    with Editor(commit(shop), **LIVE) as editor:
        assert wrong(settled_map(editor))
        assert archline("check", "--update-baseline", cwd=shop).returncode == 0
        OpenMap(editor).expect(wrong, [])


# Only clusters depend on earlier edits, so these may differ from those of a new server.
OF_CLUSTERS = {"flat", "shelves", "parts", "partNames", "subsystems", "groups", "special"}
OF_CLUSTERS |= {"subsystem", "group", "part", "shelf"}
RULE = '[[rules]]\ntype = "layers"\nname = "Down"\nlayers = ["shop.web", "shop.orders", "shop.db"]\n'
LINES = [
    *(
        "\n",
        "VALUE = 1\n",
        UPWARD,
        "from shop.web.style import COL\n",
        "from shop.web.style import COLOUR, WIDTH\n",
    ),
    *(
        "from shop.web import pages\n",
        "import shop.orders.tax\n",
        "from .rows import Row\n",
        "import shop.gone\n",
    ),
    *("from shop.db import Row\n", "def later(): import shop.orders.basket\n", "from shop.db import extra\n"),
    *(
        IGNORE,
        "# archline: ignore[layer-violation] It is old.\n",
        "# archline: ignore[import-cycle] So is this.\n",
    ),
]
ON_DISK = {
    "shop/db/extra.py": UPWARD,
    "shop/web/legacy.rb": "require 'json'\n",
    "archline.toml": RULE,
    BASELINE_NAME: f"{ROWS} -> {STYLE} upward-import\n",
}


def without_clusters(data):
    kept = {key: value for key, value in data.items() if key not in OF_CLUSTERS}
    return kept | {"files": {key: value for key, value in data["files"].items() if key not in OF_CLUSTERS}}


def make_random_change(chance, editor, buffers):
    path, draw = chance.choice([ROWS, ROWS, "shop/db/__init__.py", *SHOP]), chance.random()
    if draw < 0.15:
        path = chance.choice(list(ON_DISK))
        write(editor.root, {path: None if (editor.root / path).exists() else ON_DISK[path]})
    elif draw < 0.3 and path in buffers:
        text = buffers.pop(path)
        if chance.random() < 0.5:
            write(editor.root, {path: text})
        editor.close(path)
    else:
        lines = (buffers[path] if path in buffers else editor.open(path)).splitlines(keepends=True)
        at = chance.randint(0, len(lines))
        lines[at : at + chance.randint(0, 1)] = chance.sample(LINES, chance.randint(0, 2))
        buffers[path] = "".join(lines)
        editor.change(path, buffers[path])


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edits_the_open_map_equals_a_fresh_one(shop, seed):
    chance, buffers = random.Random(seed), {}
    with Editor(commit(shop), **LIVE) as editor:
        settled_map(editor)
        shown = OpenMap(editor)
        for _ in range(20):
            for _ in range(chance.choice([1, 1, 4])):
                make_random_change(chance, editor, buffers)
            editor.eventually(lambda: current_map(editor) == shown.data())
        with Editor(shop, **LIVE) as fresh:
            for path, text in buffers.items():
                fresh.open(path, text)
            settled_map(fresh)
            editor.eventually(lambda: without_clusters(shown.data()) == without_clusters(current_map(fresh)))
