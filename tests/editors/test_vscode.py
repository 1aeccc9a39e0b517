"""What a user of VS Code sees: lenses, findings, quick fixes, the tree and the map."""

import os
import re
import signal

import pytest
from playwright.sync_api import expect

from tests.changing import change
from tests.editors.machine import recording_server, runs, script, started
from tests.editors.vscode import ROWS, UPWARD, configure, environments
from tests.support import commit, write

CRASHING = "from shop.web import pages"  # That leads back to `Row`, which is not yet defined.
# Its one step moves the style, and so rewrites the HTML.
SITE = {
    "archline.toml": '[[rules]]\ntype = "forbidden"\nname = "Rows"\nfrom = ["db"]\nto = ["ui"]\n',
    "package.json": '{"private": true}\n',
    "index.html": '<script type="module" src="./ui/style.ts"></script>\n',
    "db/rows.ts": 'import { colour } from "../ui/style";\nexport const row = colour;\n',
    "ui/page.ts": 'import { row } from "../db/rows";\nexport const page = row;\n',
    "ui/style.ts": "export const colour = 1;\n",
}


def with_finding(code):
    expect(code.lenses).to_have_count(3)
    code.insert_line(3, UPWARD)
    expect(code.warnings).to_have_count(1)


def test_installing_the_extension_is_enough_for_lenses_lists_and_hovers(start, home):
    code = start()
    expect(code.lenses).to_have_text(
        [re.compile("files?"), re.compile("layer, level"), re.compile("used by 2 files")]
    )
    expect(code.status).to_contain_text(" layer")
    [environment] = environments(home)
    assert "uv = " in (environment / "pyvenv.cfg").read_text()
    assert list(environment.glob("lib/*/site-packages/archline/cli/__pycache__/main.*.pyc"))

    code.go_to(2, 25)
    code.see_hover("shop/db/session.py")

    code.page.keyboard.press("Escape")
    code.lenses.last.click()
    expect(code.choices).to_contain_text(["shop/orders/basket.py", "shop/orders/tax.py"])
    code.choices.last.click()
    expect(code.tab).to_contain_text("tax.py")
    expect(code.lenses.last).to_contain_text("used by 2 files")

    code.run("Archline: List This File's Layer")
    expect(code.choices.filter(has_text="shop/orders/tax.py")).to_have_count(1)


@pytest.mark.slow
def test_each_compiled_language_gets_lenses_and_findings(start, polyglot):
    root, breaking_lines = polyglot
    code = start("go/db/row.go", root)
    for path, line in breaking_lines.items():
        code.open(path)
        expect(code.lenses.last).to_contain_text("used by 1 file")
        code.insert_line(3, line)
        expect(code.page.locator(".squiggly-error").first).to_be_visible()


def test_an_unsaved_upward_import_is_underlined_and_has_quick_fixes(start, shop):
    code = start()
    with_finding(code)
    assert UPWARD not in (shop / ROWS).read_text()
    code.go_to(3, 22)
    code.see_hover("upward-import")
    code.hover.get_by_role("link", name="upward-import").click()
    expect(code.web_view.get_by_role("heading", name="upward-import")).to_be_visible()

    code.page.locator(".tab", has_text="rows.py").click()
    code.go_to(3, 22)
    code.quick_fix("with a reason")
    code.input.fill("costs $& more")
    code.page.keyboard.press("Enter")
    expect(code.text).to_contain_text("# archline: ignore[upward-import] costs $& more")
    expect(code.warnings).to_have_count(0)

    code.page.keyboard.press("Control+Z")
    expect(code.warnings).to_have_count(1)
    code.quick_fix("to the baseline")
    expect(code.warnings).to_have_count(0)
    assert "shop/web/style.py" in (shop / "archline.baseline").read_text()


def test_the_first_quick_fix_is_a_cure(start, shop):
    write(shop, {"shop/web/style.py": "COLOUR = 'green'\nWIDTH = 80\n"})
    write(commit(shop), {ROWS: "from shop.web.style import COLOUR\n\n\nclass Row:\n    colour = COLOUR\n"})
    code = start()
    expect(code.warnings).to_have_count(1)
    code.go_to(1, 10)
    code.quick_fix("Move COLOUR to shop/db/")
    expect(code.text).to_contain_text("from shop.db.")
    expect(code.warnings).to_have_count(0)
    code.save_all_until(lambda: "shop.web" not in (shop / ROWS).read_text() and runs(shop))


@pytest.mark.slow
def test_renaming_a_file_rewrites_its_imports(start, shop):
    code = start()
    expect(code.lenses).to_have_count(3)
    code.rename("rows.py", "records.py")
    expect(code.tab).to_contain_text("records.py")
    code.save_all_until(lambda: "shop.db.records" in (shop / "shop/orders/tax.py").read_text() and runs(shop))


def test_the_tree_follows_the_file_and_the_disk_and_names_stay_text(start, shop):
    odd = "$(bug) <b>&.ts"
    write(shop, {odd: 'import "./b";\n', "b.ts": "export {};\n"})
    write(shop, {"archline.toml": '[subsystems]\n"$(zap) <i>" = ["*.ts"]\n'})
    code = start()
    expect(code.lenses).to_have_count(3)
    code.page.get_by_role("tab", name="Archline").click()
    layers = code.tree.filter(has_text="layer")
    expect(layers).to_contain_text(["upper layer", "lower layer"])
    selected = code.tree.and_(code.page.locator("[aria-selected=true]"))
    selected.click()  # The subsystem of the active file.
    code.open("shop/web/pages.py")
    code.tree.filter(has_text="rows.py").click()
    expect(code.tab).to_contain_text("rows.py")

    write(shop, {"tests/test_rows.py": "import shop.db.rows\n"})
    expect(code.tree.last).to_have_text(re.compile(r"^tests\s*1 file$"))

    code.open("b.ts")
    code.lenses.filter(has_text="used by 1 file").click()
    code.choices.filter(has_text=odd).click()
    expect(code.tab).to_contain_text(odd)
    for place in (code.lenses.first, code.status, selected):
        expect(place).to_contain_text("$(zap) <i>")


def test_the_map_follows_the_file_and_the_typing_and_opens_an_import(start, shop):
    code = start()
    expect(code.status).to_contain_text(" layer")
    code.status.click()
    expect(code.web_view.locator("button.import[data-path='shop/orders/tax.py']")).to_be_visible()
    expect(code.web_view.locator(".arrow.wrong")).to_have_count(0)

    expect(code.tab).to_contain_text("rows.py")  # The map has not taken the focus.
    code.insert_line(3, CRASHING)
    expect(code.web_view.locator(".arrow.wrong").first).to_be_attached()
    code.insert_line(3, "# A line above it.")
    expect(code.web_view.locator(f"button.import[data-path='{ROWS}'][data-line='4']").first).to_be_visible()

    code.open("shop/orders/tax.py")
    code.web_view.locator("button.import[data-path='shop/web/pages.py']").click()
    expect(code.tab).to_contain_text("pages.py")
    expect(code.page.locator(".statusbar")).to_contain_text("Ln 2, Col 1")
    expect(code.groups).to_have_count(2)

    # VS Code backs up unsaved text only after a delay, so a quick reload would lose the import.
    code.save_all_until(lambda: CRASHING in (shop / ROWS).read_text())
    code.reload()
    expect(code.web_view.locator(".arrow.wrong").first).to_be_attached()
    expect(code.tab).to_contain_text("pages.py")


@pytest.mark.slow
def test_with_no_folder_the_map_keeps_its_place_and_leaves_the_commands_their_file(start):
    code = start(with_folder=False)
    expect(code.lenses.last).to_contain_text("used by 2 files")
    code.run("Archline: Show Map")
    code.web_view.locator("button.import[data-path='shop/orders/basket.py']").click()
    expect(code.tab).to_contain_text("basket.py")

    map_tab = code.groups.last.locator(".tab", has_text="Archline Map")
    map_tab.click()
    expect(code.tab).to_contain_text("Archline Map")
    code.run("Archline: List the Files That Use This File")
    code.choices.filter(has_text="shop/web/pages.py").click()
    expect(code.groups.first.locator(".tab.active")).to_contain_text("pages.py")

    map_tab.click()
    code.open("rows.py")
    expect(code.groups.last.locator(".tab")).to_have_count(1)


@pytest.mark.slow
def test_the_map_tells_of_a_dead_server_and_previews_and_makes_steps(start, shop, tmp_path):
    server = recording_server(tmp_path / "server")
    configure(write(shop, {"shop/web/style.py": "COLOUR = 'green'\nWIDTH = 80\n"}), serverPath=str(server))
    write(commit(shop), {ROWS: "from shop.web.style import COLOUR\n\n\nclass Row:\n    colour = COLOUR\n"})
    code = start()
    expect(code.warnings).to_have_count(1)
    code.run("Archline: Show Map")
    red, notice = code.web_view.locator(".canvas .arrow.wrong"), code.web_view.get_by_text("is out of date")
    expect(red).to_have_count(1)

    script(server, "exit 3")
    os.kill(started(server)[0], signal.SIGKILL)
    expect(notice).to_contain_text("server is not running")
    recording_server(server)
    code.page.get_by_role("button", name="Try Again").click()
    expect(notice).to_be_hidden()

    red.dispatch_event("click")
    code.web_view.get_by_role("button", name="Preview").click()
    expect(code.text).to_contain_text("-from shop.web.style import COLOUR")
    code.web_view.get_by_role("button", name="Apply").click()
    expect(red).to_have_count(0)
    code.save_all_until(lambda: "shop.web" not in (shop / ROWS).read_text() and runs(shop))


def test_no_step_is_made_over_unsaved_text_that_the_server_does_not_see(start, tmp_path):
    project = commit(write(tmp_path / "site", SITE))
    code = start("db/rows.ts", project)
    expect(code.lenses).to_have_count(3)
    code.run("Archline: Show Map")
    code.open("index.html")
    code.insert_line(1, "Mine")
    code.web_view.locator(".canvas .arrow.wrong").dispatch_event("click")
    code.web_view.get_by_role("button", name="Apply").click()
    expect(code.page.get_by_text("index.html has changed. Save it").first).to_be_attached()
    expect(code.text).to_contain_text(re.compile(r"Mine.*ui/style"))
    assert (project / "ui/style.ts").exists()


@pytest.mark.slow
def test_history_shows_in_the_hover_the_list_and_the_map(start, shop):
    change(shop, ROWS, "shop/web/style.py", times=3)
    code = start()
    expect(code.lenses).to_have_count(3)
    code.run("Archline: List Related Files")
    expect(code.choices.first).to_contain_text(re.compile(r"shop/web/style\.py.*4 of 4 commits"))
    code.choices.first.click()
    expect(code.tab).to_contain_text("style.py")
    code.go_to(1)
    code.see_hover("Related: shop/db/rows.py")

    code.page.keyboard.press("Escape")
    code.run("Archline: Show Map")
    code.web_view.get_by_role("button", name="Changes").click()
    expect(code.web_view.locator(".heat-legend")).to_contain_text("most changed file")
    expect(code.web_view.locator("aside")).to_contain_text("4 commits since")
    change(shop, "shop/web/style.py")
    expect(code.web_view.locator("aside")).to_contain_text("5 commits since")
    expect(code.lenses).to_have_count(3)


def test_the_map_opens_no_file_outside_the_workspace(start, shop):
    code = start("rows.py", commit(write(shop, {"archline.toml": ""})) / "shop/db")
    code.run("Archline: Show Map")
    code.web_view.locator("button.import[data-path='shop/orders/tax.py']").click()
    expect(code.notices).to_contain_text(["tax.py is outside the workspace"])


@pytest.mark.slow
def test_settings_are_checked_and_completed_as_they_are_typed(start, shop):
    project = '[project]\nname = "shop"\n[[tool.archline.rules]]\ntype = "forbidden"\n\n'
    commit(write(shop, {"archline.toml": "exclude = []\n\n", "pyproject.toml": project}))
    code = start("archline.toml")
    expect(code.status).to_be_visible()
    code.insert_line(2, "source-r = []")
    expect(code.page.locator(".squiggly-error")).to_have_count(1)
    code.go_to(2, 9)
    code.see_suggestion("source-roots")
    code.suggestions.filter(has_text="source-roots").click()
    expect(code.page.locator(".squiggly-error")).to_have_count(0)
    code.go_to(1, 3)
    code.see_hover("leave out")

    code.open("pyproject.toml")
    code.go_to(5)
    code.see_suggestion("reason")
    expect(code.suggestions).to_contain_text(["external", "from", "reason"])
    expect(code.suggestions.filter(has_text="containers")).to_have_count(0)
    code.page.keyboard.press("Escape")
    code.go_to(4, 9)
    code.see_suggestion("layers")
    expect(code.suggestions).to_contain_text(["forbidden", "layers"])


@pytest.mark.slow
def test_a_rule_is_written_from_a_snippet_and_a_misspelt_name_is_fixed(start, shop):
    code = start("archline.toml", commit(write(shop, {"archline.toml": "rul\n"})))
    errors = code.page.locator(".squiggly-error")
    expect(errors).to_have_count(1)
    code.go_to(1, 4)
    code.see_suggestion("rules: forbidden")
    code.suggestions.filter(has_text="rules: forbidden").click()
    code.page.keyboard.press("Tab")
    code.page.keyboard.insert_text("shop.d")
    code.see_suggestion("shop.db")
    code.suggestions.filter(has_text="shop.db").click()
    code.page.keyboard.press("Tab")
    code.page.keyboard.insert_text("shop.wbe")
    expect(code.text).to_contain_text(re.compile(r'from\s=\s\["shop.db"]to\s=\s\["shop.wbe"]'))
    expect(errors).to_have_count(1)
    code.quick_fix("Change to 'shop.web'")
    expect(errors).to_have_count(0)
