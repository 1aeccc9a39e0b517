"""Drives real VS Code: code-server, in Chromium."""

import fcntl
import json
import os
import re
import shutil
import signal
import subprocess
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import TimeoutError as TimedOut

from tests.browser import PATIENCE_SECONDS, find_program, new_page
from tests.editors.machine import inherited
from tests.support import REPOSITORY, write

ROWS = "shop/db/rows.py"
UPWARD = "from shop.web import style"
EXTENSION = REPOSITORY / "vscode-extension"
_ATTEMPT_SECONDS = 10
_QUIET = {
    "chat.disableAIFeatures": True,
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off"},
    "editor.suggestOnTriggerCharacters": False,
    "extensions.ignoreRecommendations": True,
    "files.associations": {"*.ts": "plaintext"},  # Or VS Code starts TypeScript, which downloads typings.
    "files.autoSave": "off",
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
_OFFLINE = [
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-getting-started-override",
    "--disable-proxy",
]


def package(folder):
    """Builds the extension as a user does, and gives a copy of the .vsix in the folder."""
    npm = find_program("ARCHLINE_NPM", "npm")
    with open(EXTENSION / "package.json") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Parallel test runs share the build's folders.
        if not (EXTENSION / "node_modules").exists():
            subprocess.run([npm, "ci"], cwd=EXTENSION, check=True)
        subprocess.run([npm, "run", "package"], cwd=EXTENSION, check=True)
        return Path(shutil.copy(EXTENSION / "archline.vsix", folder))


def environments(home):
    return list(home.glob("data/User/globalStorage/archline.archline/server-*"))


def configure(project, **settings):
    write(project, {".vscode/settings.json": json.dumps({f"archline.{k}": v for k, v in settings.items()})})


@contextmanager
def code_server(home, vsix, path, settings=None, trusting=True, variables=None):
    """A clean profile in `home` that has only our extension. Gives its address."""
    program = Path(find_program("ARCHLINE_CODE_SERVER", "code-server"))
    write(home, {"data/User/settings.json": json.dumps(_QUIET | (settings or {}))})
    environment = inherited() | {
        "PATH": os.pathsep.join(map(str, [program.parent, *path])),  # It needs its own Node.js.
        "VSCODE_CLI": "1",  # Or it takes the PATH of a login shell.
        "XDG_DATA_HOME": str(home),
        "EXTENSIONS_GALLERY": "{}",
        **(variables or {}),
    }
    command = [program, "--config", home / "config.yaml", "--user-data-dir", home / "data"]
    command += ["--extensions-dir", home / "extensions"]
    subprocess.run([*command, "--install-extension", vsix], env=environment, check=True)
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", *_OFFLINE]
    command += ["--disable-workspace-trust"] * trusting
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, text=True, process_group=0
    ) as process:
        address = Future()
        reader = threading.Thread(target=_read_address, args=(process.stdout, address), daemon=True)
        reader.start()
        try:
            yield address.result(PATIENCE_SECONDS)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _read_address(output, address):
    for line in output:
        if found := re.search(r"listening on http://([\d.:]+)", line):
            address.set_result(found[1])
    if not address.done():
        address.set_exception(RuntimeError("code-server ended before it listened"))


@contextmanager
def window(browser, address, project, file, with_folder=True, **options):
    workspace = f"folder={quote(str(project))}" if with_folder else "ew=true"
    payload = json.dumps([["openFile", f"vscode-remote://{address}{quote(str(project / file))}"]])
    page = new_page(browser, **options)
    try:
        page.goto(f"http://{address}/?{workspace}&payload={quote(payload)}")
        page.locator(".editor-instance .view-line").first.wait_for()
        yield Window(page)
    finally:
        page.close()


def _retried(gesture):
    """VS Code closes a pop-up whenever something else takes the focus, and then a user opens it again."""

    def attempt(self, *arguments):
        deadline = time.monotonic() + PATIENCE_SECONDS
        self.page.set_default_timeout(_ATTEMPT_SECONDS * 1000)
        try:
            while time.monotonic() < deadline:
                with suppress(TimedOut):
                    return gesture(self, *arguments)
                self.page.keyboard.press("Escape")
        finally:
            self.page.set_default_timeout(PATIENCE_SECONDS * 1000)
        raise AssertionError(f"{gesture.__name__}{arguments} never worked")

    return attempt


class Window:
    def __init__(self, page):
        self.page = page
        self.lenses = page.locator(".codelens-decoration a:visible")
        self.warnings = page.locator(".squiggly-warning")
        self.hover = page.locator(".monaco-hover:visible")
        self.choices = page.locator(".quick-input-list .monaco-list-row:visible")
        self.suggestions = page.locator(".suggest-widget .monaco-list-row:visible")
        self.input = page.locator(".quick-input-box input")
        self.notices = page.locator(".notifications-toasts .notification-list-item-message")
        self.log = page.locator(".output-view")
        self.status = page.locator("[id='archline.archline.archline.status']")
        self.tab = page.locator(".editor-group-container.active .tab.active")
        self.groups = page.locator(".editor-group-container")
        self.text = page.locator(".editor-instance .view-lines").first
        self.tree = page.locator(".part.sidebar").get_by_role("treeitem")
        self.web_view = page.frame_locator("iframe.webview").frame_locator("#active-frame")

    @_retried
    def _choose(self, query, choice):
        self.page.keyboard.press("F1")
        self.input.fill(query)
        self.choices.filter(has_text=choice).first.click()

    def run(self, command):
        self._choose(f">{command}", command)

    def open(self, path):
        self._choose(path, Path(path).name)
        self.tab.filter(has_text=Path(path).name).wait_for()

    def reload(self):
        # VS Code restores no editors if the address names a file to open.
        self.page.evaluate("history.replaceState(null, '', location.href.split('&payload')[0])")
        with self.page.expect_event("load"):
            self.run("Developer: Reload Window")

    def go_to(self, line, column=1):
        self._choose(f":{line}:{column}", f"line {line}")
        self.page.locator(".statusbar").get_by_text(f"Ln {line}, Col {column}").wait_for()

    def insert_line(self, line, text):
        """As a paste, which nothing completes or indents."""
        self.go_to(line)
        self.page.keyboard.press("Enter")
        self.page.keyboard.press("ArrowUp")
        self.page.keyboard.insert_text(text)

    @_retried
    def see_hover(self, text):
        self.page.keyboard.press("Control+K")
        self.page.keyboard.press("Control+I")
        self.hover.filter(has_text=text).wait_for()

    @_retried
    def see_suggestion(self, text):
        self.page.keyboard.press("Control+Space")
        self.suggestions.filter(has_text=text).first.wait_for()

    def _quick_fix_row(self, title):
        self.page.keyboard.press("Control+.")
        row = self.page.locator(".action-widget .monaco-list-row", has_text=title).first
        row.wait_for()
        return row

    @_retried
    def see_quick_fix(self, title):
        self._quick_fix_row(title)

    @_retried
    def quick_fix(self, title):
        row = self._quick_fix_row(title)
        # A veil keeps the mouse off the menu until it moves.
        row.hover(force=True)
        row.click()

    def rename(self, name, new_name):
        """In the explorer. VS Code asks before it lets an extension change other files."""
        self.run("File: Reveal Active File in Explorer View")
        self.tree.filter(has_text=name).click()
        self.page.keyboard.press("F2")
        self.page.locator(".explorer-item input").fill(new_name)
        self.page.keyboard.press("Enter")
        self.page.get_by_role("dialog").get_by_role("button", name="OK").click()

    def save_all_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "the saved files never came to be as expected"
            self.run("File: Save All Files")
