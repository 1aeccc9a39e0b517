"""Drives a real, headless Neovim."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.browser import PATIENCE_SECONDS
from tests.editors.machine import inherited
from tests.support import REPOSITORY, write

# All that a plugin manager does.
INSTALLED = f"vim.opt.runtimepath:prepend({json.dumps(str(REPOSITORY))})"


class Neovim:
    def __init__(self, process):
        self._process = process

    def lua(self, code, *arguments, seconds=0):
        """The code sees its arguments as `...`. False and nil both give None."""
        request = {"code": code, "arguments": arguments, "seconds": seconds}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline())
        assert "failure" not in answer, f"{code} {arguments}\n{answer['failure']}"
        return answer["value"]

    def wait(self, expression, *arguments):
        return self.lua(f"return {expression}", *arguments, seconds=PATIENCE_SECONDS)

    def command(self, text):
        self.lua("vim.cmd(...)", text)

    def keys(self, keys):
        self.lua("vim.api.nvim_input(...)", keys)

    def see(self, text):
        """Waits for the text to be on the screen, and gives the screen's rows."""
        return self.wait("screen():find(..., 1, true) and screen()", text).split("\n")

    def hear(self, text):
        """Waits for a notification that holds the text, and gives all of them."""
        return self.wait("table.concat(notices):find(..., 1, true) and notices", text)

    def findings(self, count):
        """Waits until the buffer has that many warnings and errors, and gives them."""
        found = "vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } })"
        return self.wait(f"#{found} == ... and {found}", count)

    def open_map(self):
        """Gives the file that a browser would be started with."""
        self.lua("vim.ui.open = function(file) _G.opened = file end")
        self.command("Archline map")
        return Path(self.wait("opened"))

    def quickfix(self, title):
        """Waits for a list whose title holds the text, and gives its places."""
        self.wait("vim.fn.getqflist({ title = 1 }).title:find(..., 1, true)", title)
        place = (
            "function(item) return { vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ':.'), item.lnum } end"
        )
        return [tuple(each) for each in self.lua(f"return vim.tbl_map({place}, vim.fn.getqflist())")]


def environment(home, path):
    """Neovim keeps its files below `home`. The cache stays where it is, since uv shares it."""
    kinds = {f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ("CONFIG", "DATA", "STATE")}
    return inherited() | kinds | {"PATH": str(path), "NVIM_APPNAME": "archline-test"}


@contextmanager
def neovim(program, home, path, project, init, *files):
    write(home, {"init.lua": f"vim.o.columns, vim.o.lines, vim.o.swapfile = 160, 40, false\n{init}"})
    remote = Path(__file__).with_name("remote.lua")
    command = [
        program,
        "--headless",
        "-i",
        "NONE",
        "--cmd",
        f"luafile {remote}",
        "-u",
        home / "init.lua",
        *files,
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=project, env=environment(home, path), **pipes) as process:
        try:
            yield (editor := Neovim(process))
            messages = editor.lua("return vim.fn.execute('messages')")
            assert "stack traceback" not in messages, messages
        finally:
            process.stdin.close()
            try:
                process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()
