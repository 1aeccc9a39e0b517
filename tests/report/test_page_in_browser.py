import pytest
from playwright.sync_api import expect

from archline.report.map.page import page_html
from archline.report.terminal_text import printable
from tests.browser import chromium, new_page
from tests.changing import change
from tests.report.maps import BROKEN, DECLARED, HOSTILE, chain, data_of, graph_file, plugins
from tests.support import commit, write

EDITOR = "window.sent = []; window.acquireVsCodeApi = () => ({ postMessage: (each) => sent.push(each) })"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    projects = {"clean": DECLARED, "broken": BROKEN, "large": plugins(150)}
    return {name: data_of(write(tmp_path_factory.mktemp(name), files)) for name, files in projects.items()}


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page. Any error, breach of its policy, dialog or further request fails the test."""
    pages, skipped_files = [], []

    def opened(map_data, in_editor=False, **options):
        file = write(tmp_path, {"map.html": page_html(map_data)}) / "map.html"
        page = new_page(browser, **options)
        pages.append(page)
        for event in ("pageerror", "console"):
            page.on(event, lambda mishap: skipped_files.append(str(mishap)))
        page.on("dialog", lambda dialog: (skipped_files.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url == file.as_uri() or skipped_files.append(request.url))
        if in_editor:
            page.add_init_script(EDITOR)
        page.goto(file.as_uri())
        page.skipped_files = skipped_files
        return page

    yield opened
    for page in pages:
        page.close()
    assert not skipped_files


def box(page, name):
    return page.locator(f'.box[data-name="{name}"]')


def tell(page, **message):
    page.evaluate("(data) => dispatchEvent(new MessageEvent('message', { data }))", message)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def click_arrow(page, selector):
    point = page.locator(f"{selector} .shaft").evaluate(
        "(p) => DOMMatrix.fromMatrix(p.getScreenCTM()).transformPoint(p.getPointAtLength(40)).toJSON()"
    )
    page.mouse.click(point["x"], point["y"])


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
    box(page, "orders").dblclick()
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
    page.locator(".canvas .box.fold", has_text="more in plugins/").dblclick()
    expect(page.locator("nav button").last).to_contain_text("more in plugins/")
    expect(box(page, "p149")).to_have_count(0)
    press(page, "/", *"p149", "Enter")
    expect(page.locator(".box.selected")).to_have_attribute("data-name", "p149")


def test_special_files_stand_apart_in_their_own_shape(show, data):
    page = show(data["large"])
    apart = page.locator('.canvas .in-apart:is(.omnipresent, .library)[data-name="app/core/base.py"]')
    assert apart.bounding_box()["y"] > box(page, "core").bounding_box()["y"]
    apart.click()
    expect(page.locator("aside")).to_contain_text("It is imported by 152 files")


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
    add = "document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' }))"
    with page.expect_console_message():
        page.evaluate(add)
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in page.skipped_files.pop()


def test_themes(show, data):
    page = show(data["clean"], color_scheme="dark")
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


def test_new_data_and_a_file_opened_from_the_list_keep_the_users_place(show, data):
    page = show(data["clean"], in_editor=True)
    box(page, "orders").dblclick()
    page.locator(".entry", has_text="web").click()
    page.locator(".import").first.click()
    tell(page, type="focus", path="shop/web/pages.py")
    tell(page, type="map", map=data["broken"])
    expect(page.locator("nav button")).to_have_text(["demo", "orders"])
    expect(page.locator("h2")).to_have_text("web → orders")
    tell(page, type="focus", path="shop/db/rows.py")
    expect(page.locator("nav button")).to_have_text(["demo", "db"])
    tell(page, type="map", map=data["large"])
    expect(page.locator("nav button")).to_have_text(["demo"])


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
    key = fills(page.locator(".scale .swatch"))
    assert len(set(key)) == 5 and fills_of("web", "orders", "db") == [key[1], key[2], key[4]]
    expect(page.locator(".entry").first).to_have_text("shop/db/rows.py10 commits")
    press(page, "m")
    assert fills(page.locator(".matrix .swatch"))[:3] == [key[1], key[2], key[4]]
    press(page, "m", "c")
    assert fills_of("web", "orders", "db") == by_layer
    press(page, "c")
    box(page, "db").dblclick()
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
