"""What a test's editor can find on its PATH, and in its variables."""

import os
import shutil
import subprocess
import sys
from functools import cache

from tests.browser import find_program
from tests.support import SCRIPTS

_BASICS = ("basename", "bash", "dirname", "env", "git", "ps", "readlink", "realpath", "sed", "sh", "uname")


@cache
def _uv():
    """The real program, since a version manager's shim does not work from another PATH."""
    command = [find_program("UV", "uv"), "run", "--no-project", "--python", sys.executable, "printenv", "UV"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def programs(folder, *wanted):
    """Fills a folder with a shell, git and the wanted ones of `archline-server`, `python3` and `uv`."""
    folder.mkdir(parents=True, exist_ok=True)
    found = {name: shutil.which(name) for name in _BASICS}
    found |= {"archline-server": SCRIPTS / "archline-server", "python3": os.path.realpath(sys.executable)}
    for name in (*_BASICS, *wanted):
        if (target := _uv() if name == "uv" else found[name]) and not (folder / name).exists():
            (folder / name).symlink_to(target)
    return folder


def inherited():
    """Our variables, without those by which a test run would change how an editor sets up its server."""
    ours = ("UV_COMPILE_BYTECODE", "UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV")
    return {name: value for name, value in os.environ.items() if name not in ours}


def script(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(["#!/bin/sh", *lines, ""]))
    path.chmod(0o755)
    return path


def recording_server(path):
    """The real server, which first appends its process id to `path` with the suffix `.pids`."""
    return script(path, f'echo $$ >> "{path}.pids"', f'exec "{SCRIPTS / "archline-server"}" "$@"')


def started(path):
    """The process ids of a recording server's runs."""
    record = path.with_name(f"{path.name}.pids")
    return [int(line) for line in record.read_text().split()] if record.exists() else []


def runs(shop):
    """Does the shop still load?"""
    done = subprocess.run([sys.executable, "-Bc", "import shop.web.pages"], cwd=shop, capture_output=True)
    return done.returncode == 0
