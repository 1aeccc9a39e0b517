"""Retakes the pictures beside this file, in real editors, on a copy of Django.

    . .ci/editors && python docs/pictures/retake.py FOLDER_THAT_HOLDS_DJANGO

It also needs tmux and pngquant. For another project, say which import to type where.
"""

import argparse
import html
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent))

from tests.browser import PATIENCE_SECONDS, chromium, find_program, new_page  # noqa: E402
from tests.editors.machine import programs  # noqa: E402
from tests.editors.neovim import INSTALLED, environment  # noqa: E402
from tests.editors.vscode import code_server, package, window  # noqa: E402
from tests.support import commit, write  # noqa: E402

LOOK = {
    "breadcrumbs.enabled": False,
    "editor.codeLensFontSize": 13,
    "editor.fontFamily": "DejaVu Sans Mono",
    "editor.lightbulb.enabled": "off",
    "editor.occurrencesHighlight": "off",
    "window.commandCenter": False,
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.layoutControl.enabled": False,
}
INIT = f"""{INSTALLED}
vim.o.termguicolors, vim.o.number, vim.o.swapfile, vim.o.winborder = true, true, false, 'rounded'
vim.lsp.enable('archline')
-- A message names the layers only once the analysis has ended.
vim.keymap.set('n', '<F2>', function()
  local function ended() return vim.inspect(vim.diagnostic.get(0)):find('layer%)') ~= nil end
  vim.wait({PATIENCE_SECONDS * 1000}, ended)
  vim.diagnostic.open_float({{ header = '' }})
end)
"""


def vscode(browser, scratch, project, scene):
    path = [programs(scratch / "bin", "archline-server")]
    with (
        code_server(scratch / "vscode", package(scratch), path, LOOK) as address,
        window(browser, address, project, scene.file, width=1200, height=640) as code,
    ):
        code.lenses.nth(2).wait_for()
        code.page.get_by_role("tab", name="Archline").click()
        code.tree.first.wait_for()
        code.run("Notifications: Clear All Notifications")
        code.insert_line(scene.line, scene.curable)
        code.insert_line(scene.line + 1, scene.use)
        code.page.locator(".squiggly-warning, .squiggly-error").wait_for(state="attached")
        code.go_to(scene.line, len(scene.curable) + 1)
        code.see_quick_fix("Move ")
        save(code.page, scene.output / "cure.png")
        code.page.keyboard.press("Escape")
        code.run("File: Revert File")

        code.insert_line(scene.line, scene.text)
        code.warnings.wait_for(state="attached")
        code.run("Notifications: Clear All Notifications")
        code.go_to(scene.line, len(scene.text) - 1)
        code.see_hover("Quick Fix")
        pull_down(code.page, code.hover.bounding_box())
        save(code.page, scene.output / "vscode.png")

        code.page.keyboard.press("Escape")
        code.page.set_viewport_size({"width": 1400, "height": 860})
        code.run("View: Close Primary Side Bar")
        code.run("Archline: Show Map")
        code.web_view.locator(".box.active").first.wait_for()
        code.page.locator(".editor-group-container .tab").last.click()  # The focus stayed with the code.
        code.run("View: Toggle Maximize Editor Group")
        code.page.wait_for_function("document.querySelector('iframe.webview').clientWidth > 1200")
        code.web_view.locator("svg.canvas").press("Escape")  # A selection dims the rest.
        code.web_view.locator("svg.canvas").blur()
        code.web_view.locator("button.open").wait_for(state="detached")
        code.page.mouse.move(700, 850)
        save(code.page, scene.output / "map.png")


def save(view, path):
    picture = view.screenshot(animations="disabled")
    path.write_bytes(subprocess.check_output(["pngquant", "--nofs", "--strip", "-"], input=picture))


def pull_down(page, box):
    """Drags a hover's lower edge until all of it shows."""
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"]
    page.mouse.move(x, y, steps=2)
    page.mouse.down()
    page.mouse.move(x, y + 60, steps=4)
    page.mouse.up()


def neovim(browser, scratch, project, scene):
    home = write(scratch / "neovim", {"init.lua": INIT})
    variables = environment(home, programs(scratch / "bin", "archline-server"))
    command = [find_program("ARCHLINE_NVIM_12"), "-i", "NONE", "-u", home / "init.lua", scene.file]
    with terminal(scratch, project, variables, command) as (keys, see):
        see("layer, level")
        keys(f"{scene.line}GO{scene.text}", "Escape")
        see("W:1")
        keys("F2")
        screen = see("╰")
    page = new_page(browser)
    page.set_content(terminal_html(screen))
    save(page.locator("pre"), scene.output / "neovim.png")


@contextmanager
def terminal(scratch, folder, variables, command):
    """Gives one function that presses keys, and one that waits for a text and returns the screen."""
    start = [shutil.which("tmux"), "-u", "-f", "/dev/null", "-S", scratch / "tmux"]

    def tmux(*arguments):
        return subprocess.check_output([*start, *arguments], cwd=folder, env=variables, encoding="utf-8")

    def keys(*pressed):
        for key in pressed:
            tmux("send-keys", key)

    def see(text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in (screen := tmux("capture-pane", "-p")):
            if time.monotonic() > deadline:
                sys.exit(f"{screen}\nThis screen never showed {text!r}.")
            time.sleep(0.1)
        return tmux("capture-pane", "-p", "-e", "-N")

    tmux("new-session", "-d", "-x", "110", "-y", "24", *command)
    try:
        yield keys, see
    finally:
        tmux("kill-server")


def terminal_html(screen):
    """Understands only the escapes that tmux writes for 24-bit colour, bold and underlines."""
    plain = {
        "color": "inherit",
        "background": "none",
        "font-weight": "normal",
        "text-decoration-line": "none",
    }
    coloured = {"38": "color", "48": "background", "58": "text-decoration-color"}
    switches = {
        "0": plain,
        "1": {"font-weight": "bold"},
        "4": {"text-decoration-line": "underline"},
        "39": {"color": "inherit"},
        "49": {"background": "none"},
    }
    style, spans = dict(plain), []
    for codes, text in re.findall(r"\x1b\[([\d;:]*)m([^\x1b]*)", f"\x1b[0m{screen.removesuffix(chr(10))}"):
        for kind, colour, switch in re.findall(r"([345]8)[;:]2[;:]+(\d+[;:]\d+[;:]\d+)|(\d+)(?::\d)?", codes):
            style |= (
                {coloured[kind]: f"rgb({re.sub('[;:]', ' ', colour)})"} if kind else switches.get(switch, {})
            )
        css = ";".join(f"{name}:{value}" for name, value in style.items())
        spans.append(f'<span style="{css}">{html.escape(text)}</span>')
    frame = (
        "display:inline-block;padding:10px;background:#14161b;color:#e0e2ea;font:15px/18px DejaVu Sans Mono"
    )
    return f'<pre style="{frame}">{"".join(spans)}</pre>'


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path, help="it is copied, and never changed")
    parser.add_argument("--file", default="django/db/models/manager.py", help="the file to edit")
    parser.add_argument("--line", type=int, default=5, help="where to type")
    parser.add_argument("--text", default="from django.contrib.messages import INFO", help="what to type")
    curable, use = (
        "from django.contrib.admin.utils import flatten",
        "def names(fields): return flatten(fields)",
    )
    parser.add_argument("--curable", default=curable, help="an import that a move can cure")
    parser.add_argument("--use", default=use, help="a line that uses it")
    parser.add_argument("--output", type=Path, default=HERE, help="the folder for the pictures")
    parser.add_argument("--only", choices=["vscode", "neovim"])
    scene = parser.parse_args()
    if not all(map(shutil.which, ("tmux", "pngquant"))):
        parser.error("it needs tmux and pngquant")
    if not (scene.project / scene.file).is_file():
        parser.error(f"{scene.project} has no {scene.file}")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chromium() as browser:
        scratch = Path(folder)
        skipped = shutil.ignore_patterns(".git", "__pycache__", "*.mo", "*.po")
        project = commit(
            shutil.copytree(scene.project, scratch / scene.project.resolve().name, ignore=skipped)
        )
        for take in (vscode, neovim):
            if scene.only in (None, take.__name__):
                take(browser, scratch, project, scene)


if __name__ == "__main__":
    main()
