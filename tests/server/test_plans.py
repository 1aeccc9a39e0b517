"""The steps of `archline fix` that the map offers."""

import pytest

from tests.server.editor import Editor
from tests.server.test_refactoring import ABLE, apply, loads
from tests.support import archline_json, commit, write

ROWS, STYLE = "shop/db/rows.py", "shop/web/style.py"
TAX, BASKET = "shop/orders/tax.py", "shop/orders/basket.py"
UPWARD = "from shop.web.style import COLOUR\n\n\nclass Row:\n    colour = COLOUR\n"
TANGLED = {
    STYLE: "COLOUR = 'green'\nWIDTH = 80\n",
    TAX: "from shop.db.rows import Row\nfrom shop.orders.basket import CURRENCY\n\nUNIT = CURRENCY, Row\n",
    BASKET: (
        'CURRENCY = "EUR"\n\n\ndef total(prices):\n    from shop.orders import tax\n\n'
        "    return tax.UNIT, sum(prices), CURRENCY\n\n\nclass Basket: ...\n"
    ),
}


@pytest.fixture
def editor(shop):
    with Editor(commit(write(shop, TANGLED)), capabilities=ABLE) as editor:
        editor.ready(ROWS)
        yield editor


def refusal(editor, method, **parameters):
    return editor.reply_to(method, parameters)["error"]["message"]


def test_the_plan_is_the_commands_and_its_steps_are_previewed_and_made(editor, shop):
    offered = editor.ask("archline/plan")
    [step] = offered["plan"]["steps"]
    assert [step["action"]] == [each["action"] for each in archline_json("fix", cwd=shop)["steps"]]
    assert step["frees"] == [BASKET, TAX]

    # An edit that leaves the plan as it was must be kept, and be no reason to refuse.
    unsaved = editor.open(BASKET) + "\n\nLIMIT = 3\n"
    editor.change(BASKET, unsaved)
    steps = editor.ask("archline/steps", key=offered["key"], steps=[1])
    assert '+CURRENCY = "EUR"' in steps["preview"] and "Files in cycles: 2 before, and 0" in steps["preview"]
    assert (shop / BASKET).read_text() == TANGLED[BASKET]
    apply(steps["edit"], {shop / BASKET: unsaved})
    assert "LIMIT = 3" in (shop / BASKET).read_text() and loads(shop, "shop.web.pages")
    assert archline_json("fix", cwd=shop)["tangled_before"] == 0


def test_a_new_unsaved_finding_has_a_plan_of_its_own_until_the_code_changes(editor):
    editor.open(ROWS, UPWARD)
    offered = editor.ask("archline/plan", onlyNew=True)
    assert [step["ends"] for step in offered["plan"]["steps"]] == [[[ROWS, STYLE]]]
    chosen = {"onlyNew": True, "key": offered["key"]}
    assert "there is no step 2" in refusal(editor, "archline/steps", **chosen, steps=[2])
    assert "needs the key of a plan" in refusal(editor, "archline/steps", **chosen, steps="1")

    editor.change(ROWS, "class Row: ...\n")
    assert "the code has changed" in refusal(editor, "archline/steps", **chosen, steps=[1])
    editor.open("archline.toml", "[[rules")
    assert "archline.toml" in refusal(editor, "archline/plan")


def test_in_a_subfolder_the_steps_have_the_paths_of_the_map(shop):
    with Editor(commit(write(shop, TANGLED)) / "shop/orders", capabilities=ABLE) as editor:
        editor.ready("tax.py")
        [step] = editor.ask("archline/plan")["plan"]["steps"]
        assert step["frees"] == [BASKET, TAX]
        assert set(step["frees"]) <= set(editor.ask("archline/map")["map"]["files"]["path"])
