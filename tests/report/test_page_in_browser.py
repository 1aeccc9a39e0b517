"""What the page draws and lists."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from archline.report.terminal_text import printable
from tests.changing import change
from tests.report.browsing import box, click_arrow, double_click, double_click_at, press, settle, tell
from tests.report.maps import DECLARED, HOSTILE, chain, data_of, graph_file
from tests.support import commit, write


def test_subsystems_are_stacked_and_an_upward_arrow_lists_its_imports(show, data):
    page = show(data["broken"])
    tops = [box(page, name).bounding_box()["y"] for name in ("web", "orders", "db")]
    assert tops == sorted(set(tops))
    expect(box(page, "db")).to_contain_text("▲1")
    click_arrow(page, '.canvas .arrow.wrong[data-from="db"][data-to="web"]')
    expect(page.locator(".import")).to_have_text("shop/db/session.py:3→ shop/web/style.pyCOLOUR")
    expect(page.locator(".message")).to_contain_text("layer-violation")


def test_violations_are_on_one_side_of_the_matrix(show, data):
    page = show(data["broken"])
    page.get_by_role("button", name="Matrix").click()
    sides = page.locator(".matrix .cell").evaluate_all(
        "(cells) => cells.map((c) => [c.matches('.wrong'), c.getBBox().x < c.getBBox().y])"
    )
    assert sorted(sides) == [[False, False], [False, False], [True, True]]
    page.locator('.cell[data-from="orders"][data-to="db"]').click()
    expect(page.locator(".import")).to_contain_text(["basket.py:1", "tax.py:1"])


def test_a_subsystem_opens_to_its_files_and_closes(show, data):
    page = show(data["clean"])
    double_click(box(page, "orders"))
    expect(page.locator("nav button")).to_have_text(["demo", "orders"])
    names = ("web", "shop/orders/basket.py", "shop/orders/tax.py", "db")
    tops = [box(page, name).bounding_box()["y"] for name in names]
    assert tops == sorted(set(tops))
    page.locator("nav button").first.click()
    expect(page.locator(".box.selected")).to_have_attribute("data-name", "orders")


def test_the_keyboard_reaches_everything(show, data):
    page = show(data["broken"])
    press(page, "ArrowDown")
    expect(page.locator(".box.selected")).to_have_attribute("data-name", "web")
    press(page, "Enter")
    expect(page.locator("nav button")).to_have_text(["demo", "web"])
    press(page, "Escape", "m", "ArrowRight", "Enter")
    expect(page.locator("h2")).to_have_text("web → orders")
    expect(page.locator(".import").first).to_be_focused()
    press(page, "m", "/", *"rows", "Enter")
    expect(page.locator(".box.selected")).to_have_attribute("data-name", "shop/db/rows.py")


def test_zoom(show, data):
    page = show(data["clean"])
    widths = [box(page, "web").bounding_box()["width"]]
    for key in "+-":
        press(page, key)
        widths.append(box(page, "web").bounding_box()["width"])
    assert widths[1] > widths[0] == pytest.approx(widths[2], abs=0.1)


@pytest.mark.parametrize("width", [1280, 420])
def test_a_large_project_is_folded_into_boxes_that_do_not_overlap(show, data, width):
    page = show(data["large"], width=width)
    places = page.locator(".canvas .box > .outline:last-of-type").evaluate_all(
        "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"
    )
    assert 5 < len(places) < 60
    assert all(0 <= each["left"] < each["right"] <= width for each in places)
    for at, a in enumerate(places):
        for b in places[:at]:
            assert (
                max(
                    a["left"] - b["right"],
                    b["left"] - a["right"],
                    a["top"] - b["bottom"],
                    b["top"] - a["bottom"],
                )
                > 0
            )


def test_what_is_folded_can_be_opened_and_found(show, data):
    page = show(data["large"])
    double_click(page.locator(".canvas .box.fold", has_text="more in plugins/"))
    expect(page.locator("nav button").last).to_contain_text("more in plugins/")
    expect(box(page, "p149")).to_have_count(0)
    press(page, "/", *"p149", "Enter")
    expect(page.locator(".box.selected")).to_have_attribute("data-name", "p149")


def test_special_files_stand_apart_in_their_own_shape(show, data):
    page = show(data["large"])
    apart = page.locator('.canvas .in-apart:is(.omnipresent, .library)[data-name="app/core/base.py"]')
    assert apart.bounding_box()["y"] > box(page, "core").bounding_box()["y"]
    apart.click()
    expect(page.locator("aside")).to_contain_text("It is used by 152 files")


def test_a_long_path_gives_up_its_folders_first(show, tmp_path):
    names = ["main.py", "a_folder_with_a_long_name/and_another/ThePartThatMatters.py"]
    page = show(data_of(graph_file(tmp_path, chain(names))))
    expect(box(page, names[1]).locator(".title")).to_have_text("…/ThePartThatMatters.py")


def test_hostile_names_stay_text(show, tmp_path):
    names = [f"{folder}/{name}" for folder in HOSTILE for name in HOSTILE[:3]]
    found = data_of(graph_file(tmp_path, chain([*names, names[0]]))) | {"name": HOSTILE[1]}
    page = show(found)
    expect(page.locator("h2")).to_have_text(HOSTILE[1])
    for name in HOSTILE:
        page.fill("input", name[:8])
        expect(page.locator(".entry").last).to_contain_text(printable(name[:8]))
        press(page, "Enter", "Enter", "m", "ArrowRight", "m")
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 2


def test_the_policy_stops_any_other_script(show, data):
    page = show(data["clean"])
    blocked = page.evaluate(
        """() => new Promise((resolve) => {
            addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
            document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = 1" }));
        })"""
    )
    assert blocked.startswith("script-src") and page.evaluate("window.ran") is None
    while not page.mishaps:  # The browser logs it after the event.
        page.wait_for_timeout(20)
    assert "script-src" in page.mishaps.pop()


def test_themes(show, data):
    page = show(data["clean"])
    expect(page.locator("body")).to_have_css("color-scheme", "light dark")
    page.evaluate("document.body.className = 'vscode-dark'")
    expect(page.locator("body")).not_to_have_css("background-color", "rgb(255, 255, 255)")
    page.evaluate("document.body.className = 'vscode-light'")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.evaluate("document.documentElement.style.setProperty('--vscode-editor-background', '#fdf6e3')")
    expect(page.locator("body")).to_have_css("background-color", "rgb(253, 246, 227)")


def test_in_the_editor_it_follows_updates_and_opens(show, data):
    page = show(data["clean"], in_editor=True)
    tell(page, type="focus", path="shop/db/session.py")
    expect(page.locator(".box.active")).to_have_attribute("data-name", "db")
    expect(page.locator(".faded, .canvas .wrong")).to_have_count(0)
    expect(page.locator(".status")).to_contain_text("db/session.py")
    expect(page.locator("aside")).to_contain_text("How to read it")
    tell(page, type="map", map=data["broken"])
    expect(page.locator(".canvas .arrow.wrong")).to_have_count(1)
    page.get_by_role("button", name="Show all").click()
    expect(page.locator("aside")).to_contain_text("1 new finding")
    page.locator(".import.wrong").click()
    assert page.evaluate("sent") == [
        {"type": "ready"},
        {"type": "open", "path": "shop/db/session.py", "line": 3},
    ]


def test_news_from_the_editor_waits_for_a_click_to_end(show, data):
    page = show(data["broken"], in_editor=True)
    page.locator(".import.wrong").hover()
    page.mouse.down()
    tell(page, type="notice", text="Out of date")
    page.mouse.up()
    expect(page.get_by_role("alert")).to_have_text("Out of date")
    assert page.evaluate("sent")[-1] == {"type": "open", "path": "shop/db/session.py", "line": 3}


def test_the_map_is_coloured_by_change(show, tmp_path):
    root = change(commit(write(tmp_path / "project", DECLARED)), "shop/db/rows.py", times=9)
    page = show(data_of(change(root, "shop/orders/tax.py", times=2)))

    def fills(locator):
        return locator.evaluate_all("(all) => all.map((each) => getComputedStyle(each).fill)")

    def fills_of(*names):
        return [fills(box(page, name).locator(".outline"))[0] for name in names]

    by_layer = fills_of("web", "orders", "db")
    expect(page.locator(".heat-legend")).to_be_hidden()
    page.get_by_role("button", name="Changes").click()
    expect(page.locator(".scale span")).to_have_text(["0", "1\N{EN DASH}2", "3", "4\N{EN DASH}6", "7+"])
    settle(page)
    key = fills(page.locator(".scale .swatch"))
    assert len(set(key)) == 5 and fills_of("web", "orders", "db") == [key[1], key[2], key[4]]
    expect(page.locator(".entry").first).to_have_text("shop/db/rows.py10 commits")
    press(page, "m")
    assert fills(page.locator(".matrix .swatch"))[:3] == [key[1], key[2], key[4]]
    press(page, "m", "c")
    assert fills_of("web", "orders", "db") == by_layer
    press(page, "c")
    double_click(box(page, "db"))
    assert fills_of("shop/db/rows.py", "shop/db/session.py") == [key[4], key[1]]


def test_without_history_the_map_says_why_it_keeps_its_colours(show, data):
    page = show(data["clean"])
    press(page, "c")
    expect(page.locator(".heat-legend")).to_contain_text("There is no git history")
    expect(page.locator(".by-change")).to_have_count(0)


def test_a_project_of_tests_alone(show, tmp_path):
    page = show(data_of(write(tmp_path / "project", {"test_a.py": "", "test_b.py": ""})))
    press(page, "ArrowDown", "m", "ArrowDown", "m", "/", *"test_a", "Enter")
    expect(page.locator(".status")).to_contain_text("only tests")
    expect(page.locator("h2")).to_have_text("test_a.py")


def test_a_box_is_sized_by_its_files_and_not_by_its_name(show, tmp_path):
    sizes = {"a_very_long_name_for_so_little": 4, "middling_name": 12, "io": 41}
    files = {
        f"app/{name}/m{at}.py": "".join(f"from . import m{earlier}\n" for earlier in range(at))
        for name, count in sizes.items()
        for at in range(count)
    }
    page = show(data_of(write(tmp_path / "project", files)))
    outlines = [box(page, name).locator(".outline").bounding_box() for name in sizes]
    assert all(a["width"] < b["width"] and a["height"] < b["height"] for a, b in pairwise(outlines))
    for name, outline in zip(sizes, outlines, strict=True):
        assert box(page, name).locator(".title").bounding_box()["width"] < outline["width"]


def test_the_arrow_of_one_file_opens_only_its_imports(show, data):
    page = show(data["clean"], in_editor=True)
    tell(page, type="focus", path="shop/orders/tax.py")
    click_arrow(page, '.canvas .arrow[data-from="orders"][data-to="db"]')
    expect(page.locator(".import")).to_have_text(["shop/orders/tax.py:1→ shop/db/rows.pyRow"])


def test_the_main_subsystems_say_where_to_start(show, data):
    page = show(data["clean"])
    page.locator("[data-list=main] .entry", has_text="start at rows.py").click()
    expect(page.locator("h2")).to_have_text("db")
    page.get_by_role("button", name="rows.py", exact=True).click()
    expect(page.locator(".box.selected")).to_have_attribute("data-name", "shop/db/rows.py")


def test_a_file_lists_those_that_use_it_through_a_barrel(show, tmp_path):
    files = {
        "keys/index.ts": "export * from './keys';",
        "keys/keys.ts": "export const KEYS = 1;",
        "app.ts": "import { KEYS } from './keys';\nKEYS;",
    }
    page = show(data_of(write(tmp_path / "project", files)), "select=file:keys/keys.ts")
    expect(page.locator("[data-list=in] h3")).to_have_text("It is used by 2 files")
    expect(page.locator("[data-list=in] .import")).to_contain_text(["keys/index.ts", "app.ts"])


def test_the_matrix_shows_both_numbers_and_the_mirror_cell(show, tmp_path):
    typed = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import shop.orders.tax\n"
    found = data_of(write(tmp_path / "project", DECLARED | {"shop/db/a.py": typed, "shop/db/b.py": typed}))
    a, tax = map(found["files"]["path"].index, ("shop/db/a.py", "shop/orders/tax.py"))
    page = show(found | {"wrong": [[a, tax, "", False]]}, "view=matrix")
    expect(page.locator('.cell[data-from="db"] + text')).to_have_text(["2", "1"])
    expect(page.locator(".matrix .two-way")).to_have_count(2)
    pair = page.locator("[data-list=pairs] .entry")
    expect(pair).to_have_text("db ⇄ orders▲1 of 2 ⇄ 2")
    pair.click()
    mirror = page.locator('.cell[data-from="orders"][data-to="db"]').bounding_box()
    assert page.locator(".cursor.mirror").bounding_box() == pytest.approx(mirror, abs=8)
    page.get_by_role("button", name="2 the other way").click()
    expect(page.locator("h2")).to_have_text("orders → db")


def test_a_narrow_window_cuts_off_no_target_path_or_answer(show, tmp_path):
    names = [f"{'a_long_folder_' * 2}{at}/{'a_long_name_' * 5}{at}.py" for at in range(3)]
    page = show(data_of(graph_file(tmp_path, chain([*names, names[0]]))), width=380)
    cut_off = """(all) => all.filter((each) => each.scrollWidth > each.clientWidth + 1
        || each.getBoundingClientRect().right > innerWidth).length"""
    lists = page.locator("aside section:not(.legend)").last
    assert lists.bounding_box()["y"] < page.locator(".legend").bounding_box()["y"]
    assert page.locator(".entry .name").evaluate_all(cut_off) == 0
    page.locator("[data-list=tangles] .entry").click()
    page.get_by_role("button", name="Open").click()
    expect(page.locator("nav button")).to_have_count(2)
    assert page.locator("nav button").first.evaluate_all(cut_off) == 0
    page.locator("[data-list=wrong] .entry").click()
    expect(page.locator(".import .base")).to_have_count(2)
    assert page.locator(".import .base").evaluate_all(cut_off) == 0


def test_a_double_click_at_the_edge_of_the_view_opens_the_box(show, data):
    page = show(data["clean"], "zoom=3,0.5,0")
    stage, place = page.locator(".stage").bounding_box(), box(page, "db").bounding_box()
    bottom = stage["y"] + stage["height"]
    page.locator(".canvas").dispatch_event("wheel", {"deltaY": place["y"] - bottom + 20})
    assert box(page, "db").bounding_box()["y"] == pytest.approx(bottom - 20, abs=3)
    double_click_at(page, place["x"] + place["width"] / 2, bottom - 10)
    expect(page.locator("nav button")).to_have_text(["demo", "db"])


def test_a_saved_page_shows_the_steps_that_end_a_red_arrow_and_a_tangle(show, data, plan):
    page = show(data["tangled"] | {"plan": plan})
    click_arrow(page, '.canvas .arrow.wrong[data-from="db"][data-to="web"]')
    expect(page.locator(".step")).to_contain_text([plan["steps"][0]["action"]])
    expect(page.locator(".cure code")).to_have_text("archline fix --only 1 --diff")
    press(page, "Escape")
    page.locator("[data-list=tangles] .entry").click()
    expect(page.locator(".step")).to_contain_text(["It frees its 2 files"])
    expect(page.locator(".canvas .box:not(.faded)")).to_have_attribute("data-name", "orders")
    expect(page.get_by_role("button", name="Apply")).to_have_count(0)


def test_the_editor_is_asked_for_steps_only_when_they_are_wanted(show, data, plan):
    page = show(data["tangled"], in_editor=True)
    box(page, "db").click()
    assert page.evaluate("sent") == [{"type": "ready"}]
    page.locator("[data-list=wrong] .entry").click()
    expect(page.locator(".cure")).to_contain_text("Planning")
    tell(page, type="plan", id=1, plan=plan)
    page.get_by_role("button", name="Preview").click()
    tell(page, type="map", map=data["tangled"] | {"noHistory": "The history came, and no code changed."})
    page.get_by_role("button", name="Apply").click()
    imports = data["tangled"]["imports"]
    lower = imports | {"line": [line + 1 for line in imports["line"]]}
    tell(page, type="map", map=data["tangled"] | {"imports": lower})
    expect(page.locator(".cure")).to_contain_text("The code has changed")
    page.get_by_role("button", name="Plan the steps").click()
    tell(page, type="plan", id=2, error="<b>no</b>")
    expect(page.locator(".cure")).to_contain_text("No plan was made: <b>no</b>")
    assert page.evaluate("sent")[1:] == [
        {"type": "plan", "id": 1, "onlyNew": True},
        {"type": "preview", "id": 1, "steps": [1]},
        {"type": "apply", "id": 1, "steps": [1]},
        {"type": "plan", "id": 2, "onlyNew": True},
    ]
    tell(page, type="notice", text="The server has stopped.")
    expect(page.get_by_role("alert")).to_have_text("The server has stopped.")
    tell(page, type="notice", text="")
    expect(page.locator(".notice")).to_be_hidden()
