"""The page's history and address, and the user's place in an editor."""

import pytest
from playwright.sync_api import expect

from tests.report.browsing import box, double_click, press, reload_in_editor, tell

PLACE = """() => ({
  path: document.querySelector("nav").textContent,
  title: document.querySelector("h2").textContent,
  rows: document.querySelectorAll("aside li").length,
  scroll: Math.round(document.querySelector("aside").scrollTop),
  view: document.querySelector("[aria-pressed=true]").textContent,
  drawing: Math.round(document.querySelector(".canvas > g").getBoundingClientRect().width),
})"""


def go_deep(page):
    """To a long, scrolled list in a zoomed matrix."""
    double_click(box(page, "core"))
    press(page, "m", "+", "+")
    page.locator(".matrix .name.row", has_text="base.py").dispatch_event("click")
    page.locator("[data-list=in] .more").click()
    page.locator("aside").evaluate("(aside) => (aside.scrollTop = 900)")
    return page.evaluate(PLACE)


def test_a_reload_and_a_shared_address_show_the_same_place(show, data):
    page = show(data["large"])
    place = go_deep(page)
    assert place["rows"] > 100 and place["scroll"] == 900
    page.wait_for_function("() => location.hash.includes('scroll=900')")
    page.reload()
    assert page.evaluate(PLACE) == place
    shared = show(data["large"], page.evaluate("location.hash")[1:], width=900)
    expect(shared.locator("h2")).to_have_text(place["title"])
    expect(shared.locator("nav button")).to_have_text(["demo", "core"])


def test_back_returns_from_an_import_to_its_list_and_then_to_the_top(show, data):
    page = show(data["large"])
    place = go_deep(page)
    page.locator(".import").nth(25).dispatch_event("click")
    expect(page.locator("h2")).to_contain_text("device.py")
    page.get_by_role("button", name="Back to core/base.py").click()
    expect(page.locator("h2")).to_have_text("core/base.py")
    assert page.evaluate(PLACE) == place
    page.evaluate("history.forward()")
    expect(page.locator("h2")).to_contain_text("device.py")
    page.evaluate("history.go(-5)")
    expect(page.locator("h2")).to_have_text("demo")
    assert page.evaluate("location.hash") == ""


def test_back_returns_to_the_matches_of_a_search(show, data):
    page = show(data["clean"])
    page.fill("input", "C:\\work\\demo\\shop\\db\\rows.py:12")
    press(page, "Enter")
    expect(page.locator("h2")).to_have_text("db/rows.py")
    page.evaluate("history.back()")
    expect(page.locator("h3")).to_have_text("1 found")


def test_escape_returns_to_the_stacked_box_that_a_subsystem_was_opened_in(show, data):
    page = show(data["large"])
    double_click(page.locator(".canvas .box.fold", has_text="plugins/"))
    double_click(page.locator(".canvas .box.subsystem.in-group").first)
    expect(page.locator("nav button")).to_have_count(3)
    press(page, "Escape")
    expect(page.locator("nav button").last).to_contain_text("more in plugins/")


def test_an_address_that_makes_no_sense_shows_the_top(show, data):
    page = show(
        data["clean"], "in=gone&in=file:shop/db/rows.py&select=x&zoom=a,b&list=in:-1&arrows=%3Cb%3E&%"
    )
    expect(page.locator("nav button")).to_have_text(["demo"])
    expect(page.locator("h2")).to_have_text("demo")


def test_new_data_and_a_file_opened_from_the_list_keep_the_users_place(show, data):
    page = show(data["clean"], in_editor=True)
    double_click(box(page, "orders"))
    page.locator(".entry", has_text="web").click()
    page.locator(".import").first.click()
    tell(page, type="focus", path="shop/web/pages.py")
    tell(page, type="map", map=data["broken"])
    expect(page.locator("nav button")).to_have_text(["demo", "orders"])
    expect(page.locator("h2")).to_have_text("web → orders")
    tell(page, type="focus", path="shop/db/rows.py")
    expect(page.locator("nav button")).to_have_text(["demo", "db"])
    page.get_by_role("button", name="Back to web → orders").click()
    expect(page.locator("nav button")).to_have_text(["demo", "orders"])
    tell(page, type="map", map=data["large"])
    expect(page.locator("nav button")).to_have_text(["demo"])


@pytest.mark.parametrize("made_with", ["large", "clean"])
def test_the_editor_keeps_the_place_through_new_data_and_a_reload(show, data, made_with):
    """A web view is reloaded with the data that it was made with, and is then sent the present data."""
    page = show(data[made_with], in_editor=True)

    def catch_up():
        tell(page, type="map", map=data["large"])
        tell(page, type="focus", path="app/core/state.py")

    catch_up()
    place = go_deep(page)
    catch_up()
    assert page.evaluate(PLACE) == place
    page.wait_for_function("() => window.savedState?.includes('scroll=900')")
    reload_in_editor(page)
    catch_up()
    assert page.evaluate(PLACE) == place
    assert page.evaluate("location.hash") == ""
