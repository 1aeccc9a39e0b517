"""Neovim's live map, in a real browser."""

import json
import os
import signal
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import find_program, new_page
from tests.editors.machine import programs, recording_server, runs, script, started
from tests.editors.neovim import INSTALLED, neovim
from tests.support import commit, write

ROWS = "shop/db/rows.py"
UPWARD = ["from shop.web.style import COLOUR", "SHADE = COLOUR"]


@pytest.fixture
def server(tmp_path):
    return recording_server(tmp_path / "tools/archline-server")


@pytest.fixture(params=[pytest.param("11", marks=pytest.mark.slow), "12"])
def editor(request, shop, server, tmp_path):
    program = find_program(f"ARCHLINE_NVIM_{request.param}")
    commit(write(shop, {"shop/web/style.py": "COLOUR = 'green'\nWIDTH = 80\n"}))
    init = f"{INSTALLED}\nvim.lsp.enable('archline')"
    with neovim(program, tmp_path / "home", programs(server.parent), shop, init, ROWS) as editor:
        editor.see("layer, level")
        yield editor


def test_it_follows_edits_opens_imports_makes_steps_and_outlives_the_server(editor, browser, server, shop):
    page = new_page(browser)
    page.goto(editor.open_map().as_uri())
    page.locator("button.import[data-path='shop/orders/basket.py']").click()
    editor.wait("vim.fn.expand('%:.') == 'shop/orders/basket.py'")

    editor.command(f"edit {ROWS}")
    editor.lua("vim.fn.append(2, ...)", UPWARD)
    expect(page.locator(".canvas .arrow.wrong")).to_have_count(1)
    editor.lua("vim.fn.append(2, { '', '' })")
    page.locator(f"button.import[data-path='{ROWS}'][data-line='5']").first.click()
    editor.wait("vim.fn.line('.') == 5")

    script(server, "exit 3")
    os.kill(started(server)[0], signal.SIGKILL)
    expect(page.get_by_text("This map is out of date")).to_be_visible()
    editor.hear("keeps crashing")
    recording_server(server)
    editor.command("Archline restart")
    expect(page.get_by_text("This map is out of date")).to_be_hidden()

    page.locator(".canvas .arrow.wrong").dispatch_event("click")  # The new map may yet move it.
    page.get_by_role("button", name="Preview").click()
    editor.see("diff --git")
    # As with an HTML page, the server is not told of this buffer.
    unseen = editor.lua("return vim.fn.bufadd('shop/web/style.py')")
    editor.command(f"noautocmd call bufload({unseen}) | call appendbufline({unseen}, 0, '# Mine')")
    page.get_by_role("button", name="Apply").click()
    editor.hear("style.py has changed, so nothing was edited")
    assert editor.lua("return vim.fn.getbufline(..., 1, 2)", unseen) == ["# Mine", "COLOUR = 'green'"]
    editor.command(f"bdelete! {unseen}")
    page.get_by_role("button", name="Apply").dblclick()
    editor.hear("the steps are made")
    expect(page.locator(".canvas .arrow.wrong")).to_have_count(0)
    editor.command("wall")
    assert "shop.web" not in (shop / ROWS).read_text() and runs(shop)


def test_it_answers_only_its_own_page_and_opens_only_the_projects_files(editor, shop):
    way = editor.open_map()
    assert way.parent.stat().st_mode & 0o077 == 0
    address = urlsplit(editor.hear("the map is at ")[-1].split()[-1])
    assert address.hostname == "127.0.0.1" and address.geturl() in way.read_text()

    def ask(path, body=None, **headers):
        connection = HTTPConnection(address.netloc)
        connection.request("POST" if body else "GET", path, body, headers)
        return connection.getresponse()

    assert b"basket.py" in ask(address.path).read()
    messages, opening = f"{address.path}messages/1", {"type": "open", "path": "shop/web/pages.py"}
    with ask(messages):
        refused = [
            ask("/"),
            ask(f"/{'0' * 32}/"),
            ask(address.path, Host="shop.invalid"),
            ask(messages, json.dumps(opening), Origin="http://shop.invalid"),
        ]
        assert [(each.status, b"basket.py" in each.read()) for each in refused] == [(403, False)] * 4
        assert ask(messages, "{").status == 400
        write(shop.parent, {"private.py": ""})
        assert ask(messages, json.dumps(opening | {"path": "../private.py"})).status == 200
        editor.hear("no file of the project")
    assert editor.lua("return vim.fn.expand('%:.')") == ROWS
