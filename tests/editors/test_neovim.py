import json
import os
import shutil
import signal
import subprocess
from contextlib import ExitStack

import pytest

from archline.languages.registry import SUFFIXES
from archline.settings.loading import BASELINE_NAME, SETTINGS_NAMES
from tests.browser import find_program
from tests.changing import change
from tests.editors.machine import programs, recording_server, runs, script, started
from tests.editors.neovim import INSTALLED, neovim
from tests.support import REPOSITORY, commit, write

ROWS = "shop/db/rows.py"
UPWARD = "from shop.web import style"
CRASHING = "from shop.web import pages"  # That leads back to `Row`, which is not yet defined.
ENABLE = "vim.lsp.enable('archline')"
LENSES = "layer, level"


@pytest.fixture(params=[pytest.param("11", marks=pytest.mark.slow), "12"])
def program(request):
    return find_program(f"ARCHLINE_NVIM_{request.param}")


@pytest.fixture
def start(program, shop, tmp_path):
    with ExitStack() as stack:

        def start(*files, init="", install=INSTALLED, having=("archline-server",)):
            path = programs(tmp_path / "bin", *having)
            text = "\n".join([install, init, ENABLE])
            return stack.enter_context(neovim(program, tmp_path / "home", path, shop, text, *files))

        yield start


def with_finding(editor, line=UPWARD):
    editor.see(LENSES)
    editor.keys(f"2Go{line}<Esc>")
    return editor.findings(1)[0]


def test_an_unsaved_upward_import_is_underlined_and_moves_the_lenses(start, shop):
    editor = start(ROWS)
    rows = editor.see(LENSES)
    assert rows[0].count("|") == 2 and "used by 2 files" in rows[0]
    assert rows[1] == '"""Rows of a table."""'

    finding = with_finding(editor)
    assert (finding["code"], finding["lnum"], finding["source"]) == ("upward-import", 2, "archline")
    assert UPWARD not in (shop / ROWS).read_text()
    editor.command("Archline findings")
    assert editor.quickfix("New findings") == [(ROWS, 3)]

    editor.command("cclose | split shop/web/style.py")
    editor.see("used by 1 file")
    editor.keys("<C-w>pu")
    editor.findings(0)
    editor.wait("not screen():find('used by 1 file')")


def test_the_lenses_stay_above_the_first_line(start, shop):
    write(shop, {ROWS: (shop / ROWS).read_text() + "\n" * 200})
    editor = start(ROWS)
    editor.see(LENSES)
    editor.keys("G")
    editor.wait("not screen():find(...)", LENSES)
    editor.keys("gg")
    editor.see(LENSES)
    editor.keys("O# First<Esc>")
    editor.wait("screen():find('^[^\\n]*used by[^\\n]*\\n# First')")


def test_lens_commands_fill_the_quickfix_list(start):
    editor = start(ROWS)
    editor.see(LENSES)
    editor.lua("vim.ui.select = function(choices, _, choose) choose(choices[#choices]) end")
    editor.lua("vim.lsp.codelens.run()")
    assert editor.quickfix("used by") == [("shop/orders/basket.py", 1), ("shop/orders/tax.py", 1)]

    for subcommand, title in [("layer", "layer, level"), ("cluster", "files, the most central")]:
        editor.lua("vim.cmd.cclose() vim.fn.setqflist({}, 'f')")
        editor.command(f"Archline {subcommand}")
        assert (ROWS, 1) in editor.quickfix(title)


def test_related_files_are_listed_with_reasons_and_named_in_the_hover(start, shop):
    change(shop, ROWS, "shop/web/style.py", times=3)
    editor = start(ROWS)
    editor.see(LENSES)
    editor.command("Archline related")
    assert editor.quickfix("must change with")[0] == ("shop/web/style.py", 1)
    editor.see("changed together in 4 of 4 commits")
    editor.keys("<CR>")
    editor.wait("vim.fn.expand('%:.') == 'shop/web/style.py'")
    editor.wait("#vim.lsp.get_clients({ bufnr = 0 }) > 0")
    editor.keys("K")
    editor.see("Related:")


def test_hover_summary_and_outline(start):
    editor = start(ROWS)
    editor.see(LENSES)
    editor.keys("2G$K")
    editor.see("shop/db/session.py")
    editor.keys("G:Archline<CR>")
    editor.see("Subsystem: ")

    editor.keys("gg:Archline outline<CR>")
    editor.wait("vim.bo.filetype == 'archline'")
    layers = editor.lua("return vim.fn.matchbufline('%', '^\\\\S.*', 1, '$')")
    assert (layers[0]["text"], layers[-1]["text"]) == ("upper layer", "lower layer")
    assert editor.lua("return vim.fn.getline('.')").strip() == ROWS
    assert editor.lua("return vim.fn.foldclosed('.') > 0")
    editor.keys("<CR>")
    editor.wait("screen():find('\\n    shop/db/rows.py', 1, true)")
    editor.keys("/pages<CR>zv<CR>")
    editor.wait("vim.fn.expand('%:.') == 'shop/web/pages.py'")


def test_an_unsaved_import_that_would_crash_is_an_error(start):
    editor = start(ROWS)
    with_finding(editor, CRASHING)  # The first underline does not wait for the order of loading.
    editor.wait("vim.diagnostic.count(0)[vim.diagnostic.severity.ERROR]")
    [finding] = editor.findings(1)
    assert (finding["code"], finding["lnum"], finding["severity"]) == ("import-fails", 2, 1)
    assert "needs Row" in finding["message"]


def test_a_finding_is_ignored_with_a_reason_or_added_to_the_baseline(start, shop):
    editor = start(ROWS)
    with_finding(editor)
    editor.command("Archline ignore 100% of %1 | needed")
    editor.findings(0)
    comment = "# archline: ignore[upward-import] 100% of %1 | needed"
    assert editor.lua("return vim.fn.getline(3, 4)") == [comment, UPWARD]

    editor.command("3delete")
    editor.findings(1)
    editor.lua("vim.ui.select = function(items, _, choose) choose(items[#items - 1]) end")
    editor.lua("vim.ui.input = function(asked, answer) vim.notify(asked.prompt) answer('a colour') end")
    editor.keys("gra")
    editor.hear("Why is this import all right?")
    editor.see("# archline: ignore[upward-import] a colour")
    editor.findings(0)

    editor.command("3delete")
    editor.findings(1)
    editor.command("Archline baseline")
    editor.findings(0)
    assert "shop/web/style.py" in (shop / BASELINE_NAME).read_text()


def test_the_first_code_action_is_a_cure(start, shop):
    write(shop, {"shop/web/style.py": "COLOUR = 'green'\nWIDTH = 80\n"})
    write(commit(shop), {ROWS: "from shop.web.style import COLOUR\n\n\nclass Row:\n    colour = COLOUR\n"})
    editor = start(ROWS, init="vim.ui.select = function(items, _, choose) choose(items[1], 1) end")
    editor.findings(1)
    editor.keys("gra")
    editor.see("from shop.db.")
    editor.findings(0)
    editor.command("wall")
    # Code outside the project may import a public name, so its old file goes on offering it.
    style = "from shop.db.constants import COLOUR as COLOUR\n\nWIDTH = 80\n"
    assert (shop / "shop/web/style.py").read_text() == style
    assert runs(shop)


def test_moving_a_file_rewrites_its_imports(start, shop):
    editor = start(ROWS)
    editor.see(LENSES)
    editor.command("Archline move shop/db/session.py")
    editor.hear("already exists")
    editor.keys("Go# Not saved yet.<Esc>")
    editor.see("Not saved yet")
    editor.command("Archline move shop/db/records.py")
    editor.hear("has moved")
    editor.command("wall")
    assert not (shop / ROWS).exists()
    assert "Not saved yet" in (shop / "shop/db/records.py").read_text()
    assert runs(shop)


def test_a_file_explorer_gets_edits_unless_another_server_gives_them(start, shop):
    ask = """
        local client, old, new = vim.lsp.get_clients({ name = 'archline' })[1], ...
        local files = { { oldUri = old, newUri = new } }
        return client:supports_method('workspace/willRenameFiles')
          and client:request_sync('workspace/willRenameFiles', { files = files }, 60000).result
    """
    other = """
        local capabilities = { workspace = { fileOperations = { willRename = { filters = {} } } } }
        local function server()
          return {
            request = function(_, _, reply) reply(nil, { capabilities = capabilities }) return true, 1 end,
            notify = function() return true end,
            is_closing = function() return false end,
            terminate = function() end,
          }
        end
        vim.lsp.start({ name = 'other', cmd = server, filetypes = { 'python' } })
    """
    uris = [(shop / path).as_uri() for path in (ROWS, "shop/db/records.py")]
    editor = start(ROWS)
    editor.see(LENSES)
    assert "shop.db.records" in json.dumps(editor.lua(ask, *uris))
    editor.lua(other)
    editor.wait("vim.lsp.get_clients({ name = 'archline' })[1].settings.archline.leaveRenames")
    assert editor.lua(ask, *uris) is None


def test_the_projects_commands_work_from_any_buffer(start):
    editor = start(ROWS)
    with_finding(editor)
    editor.command("new")
    editor.command("Archline findings")
    assert editor.quickfix("New findings") == [(ROWS, 3)]
    assert editor.open_map().exists()
    editor.command("Archline outline")
    editor.see("upper layer")


def test_a_project_on_the_python_path_is_not_run(start, shop):
    write(shop, {"sitecustomize.py": "open(__file__ + '.ran', 'w').close()\n"})
    start(ROWS, init=f"vim.env.PYTHONPATH = {json.dumps(str(shop))}").see(LENSES)
    assert not list(shop.glob("*.ran"))


def test_options_hide_lenses_and_findings(start):
    options = "{ lenses = { 'dependents' }, disable = { 'upward-import' } }"
    editor = start(ROWS, init=f"vim.lsp.config('archline', {{ settings = {{ archline = {options} }} }})")
    editor.lua("vim.fn.append(2, ...)", UPWARD)
    editor.command("split shop/web/style.py")
    editor.see("used by 1 file")
    assert "|" not in editor.lua("return screen()")
    assert "upward-import" not in json.dumps(editor.lua("return vim.diagnostic.get()"))


def test_a_mistake_in_the_settings_is_underlined_as_it_is_typed(start, shop):
    editor = start(write(shop, {"archline.toml": "exclude = []\n"}) / "archline.toml")
    editor.keys("oexclud = []<Esc>")
    [finding] = editor.findings(1)
    assert (finding["code"], finding["lnum"]) == ("invalid-config", 1)


def test_a_module_is_completed_in_the_settings(start, shop):
    editor = start(write(shop, {"archline.toml": '[subsystems]\nRows = ["shop.db.r"]\n'}) / "archline.toml")
    editor.findings(1)
    editor.keys("2G$hi<C-x><C-o>")
    editor.see('["shop.db.rows"]')


def test_an_open_baseline_takes_a_finding_beside_its_unsaved_lines(start, shop):
    write(shop, {BASELINE_NAME: "format 1\n"})
    editor = start(BASELINE_NAME)
    editor.keys(f"o# Not saved.<Esc>:hide edit {ROWS}<CR>")
    with_finding(editor)
    editor.command("Archline baseline")
    editor.findings(0)
    lines = editor.lua("return vim.fn.getbufline(..., 1, '$')", BASELINE_NAME)
    assert "# Not saved." in lines and any("upward-import" in line for line in lines)


def test_one_server_attaches_to_every_language_and_settings_file_and_nothing_else(start, shop):
    wanted = [*(f"shop/file{suffix}" for suffix in SUFFIXES), *sorted(SETTINGS_NAMES), BASELINE_NAME]
    unwanted = ["Cargo.toml", "ci.yml", "notes.md", "node_modules/a/index.js", "lib/site-packages/a.py"]
    editor = start(ROWS)
    editor.see(LENSES)
    for name in unwanted + wanted:
        editor.command(f"edit {name}")
        if name in wanted:
            editor.wait("#vim.lsp.get_clients({ bufnr = 0 }) == 1")
    attached = "return vim.tbl_map(vim.fn.bufname, vim.tbl_keys(vim.lsp.get_clients()[1].attached_buffers))"
    assert set(editor.lua(attached)) == {ROWS, *wanted}
    assert editor.lua("return #vim.lsp.get_clients()") == 1


def test_each_compiled_language_gets_lenses_and_findings(start, polyglot):
    root, breaking_lines = polyglot
    editor = start()
    for path, line in breaking_lines.items():
        editor.command(f"edit! {root / path}")
        editor.see(LENSES)
        editor.lua("vim.fn.append(2, ...)", line)
        editor.wait(
            "vim.iter(vim.diagnostic.get(0)):any(function(d) return d.code == 'forbidden-import' end)"
        )


def test_a_notebook_that_a_plugin_shows_as_python_is_not_sent(start, shop):
    editor = start(having=())
    root = "vim.cmd.edit('a.ipynb') vim.bo.filetype = ... return require('archline.projects').root(0)"
    assert editor.lua(root, "python") is None
    assert editor.lua(root, "json") == str(shop)


def test_the_root_is_the_nearest_folder_with_rules_or_else_the_repository(start, shop, tmp_path):
    write(shop, {"api/pyproject.toml": "[tool.archline]\n", "web/package.json": "{}"})
    write(tmp_path, {"loose/package.json": "{}"})
    editor = start(having=())
    root = "vim.cmd.edit(...) return require('archline.projects').root(0)"
    assert editor.lua(root, "api/a/b.py") == str(shop / "api")
    assert editor.lua(root, "web/a.ts") == str(shop)
    assert editor.lua(root, str(tmp_path / "loose/src/a.ts")) == str(tmp_path / "loose")
    assert editor.lua(root, str(tmp_path / "stray.py")) is None


def test_a_crashed_server_is_replaced(start, tmp_path):
    server = recording_server(tmp_path / "bin" / "archline-server")
    editor = start(ROWS)
    editor.see(LENSES)
    os.kill(started(server)[0], signal.SIGKILL)
    editor.wait("#vim.lsp.get_clients({ id = 2 }) == 1")
    assert with_finding(editor)["code"] == "upward-import"

    editor.command("Archline restart")
    editor.wait("#vim.lsp.get_clients({ id = 3 }) == 1 and #vim.lsp.get_clients() == 1")
    editor.see(LENSES)
    editor.findings(1)
    assert len(started(server)) == 3


def test_a_server_that_keeps_crashing_is_given_up_until_a_restart(start, tmp_path):
    server = tmp_path / "bin" / "archline-server"
    script(server, f'echo $$ >> "{server}.pids"', "echo 'Out of cheese' >&2", "exit 3")
    editor = start(ROWS)
    editor.hear("keeps crashing")
    assert len(started(server)) == 4
    editor.command("Archline log")
    editor.see("Out of cheese")
    recording_server(server)
    editor.command("Archline restart")
    editor.see(LENSES)


def test_without_a_server_it_says_how_to_get_one(start):
    editor = start(ROWS, having=())
    assert editor.hear("no server was found")[0].count("pip install") == 1
    editor.command("Archline findings")
    editor.hear(":checkhealth archline")
    editor.command("Archline nonsense")
    editor.hear('no subcommand "nonsense"')
    editor.command("checkhealth archline")
    editor.see("No server was found")


def test_health_completion_and_help(start, tmp_path):
    editor = start(ROWS)
    editor.see(LENSES)
    editor.command("checkhealth archline")
    report = "\n".join(editor.see("is running in"))
    assert "ERROR" not in report and "WARNING" not in report

    assert editor.lua("return vim.fn.getcompletion('Archline l', 'cmdline')") == ["layer", "log"]
    editor.command("help :Archline")
    page = "\n".join(editor.lua("return vim.fn.getline(1, '$')")).replace("[", "")
    for name in editor.lua("return vim.fn.getcompletion('Archline ', 'cmdline')"):
        assert f":Archline {name}" in page

    # Plugin managers make tags only for a `doc` at the root, so ours are committed.
    doc = REPOSITORY / "server/nvim/doc"
    editor.command(f"helptags {shutil.copytree(doc, tmp_path / 'doc')}")
    assert (tmp_path / "doc/tags").read_text() == (doc / "tags").read_text()


@pytest.mark.parametrize("program", ["12"], indirect=True)
def test_vim_pack_and_uv_are_enough(start, tmp_path):
    plugin = tmp_path / "archline"
    for name in ("analysis", "server", "lsp", "plugin"):
        shutil.copytree(REPOSITORY / name, plugin / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, plugin)
    install = f"vim.pack.add({{ '{commit(plugin).as_uri()}' }}, {{ confirm = false }})"
    editor = start(ROWS, install=install, having=("uv", "python3"))
    editor.hear("setting up the server with uv")
    editor.see(LENSES)
    checkout = editor.lua("return vim.pack.get()[1].path")
    assert subprocess.check_output(["git", "status", "--short"], cwd=checkout) == b""
