"""Small projects on disk, and ways to run the product on them."""

import json
import os
import re
import subprocess
import sysconfig
from pathlib import Path
from textwrap import dedent

from archline.settings.keys import Settings
from archline.settings.loaded import FolderSettings, LoadedSettings
from archline.workspace.workspace import Workspace

REPOSITORY = Path(__file__).resolve().parent.parent
SCRIPTS = Path(sysconfig.get_path("scripts"))
# It must be said, so that no test is skipped just because git is missing by mistake.
HAS_GIT = os.environ.get("ARCHLINE_WITHOUT_GIT") != "1"

# Three layers: web over orders over db.
SHOP = {
    **{f"shop/{folder}__init__.py": "" for folder in ("", "web/", "orders/", "db/")},
    "shop/web/pages.py": "from shop.orders.basket import Basket\nfrom shop.orders import tax\n",
    "shop/web/style.py": "COLOUR = 'green'\n",
    "shop/orders/basket.py": "from shop.db.rows import Row\nfrom . import tax\n\nclass Basket: ...\n",
    "shop/orders/tax.py": "from shop.db.rows import Row\n",
    "shop/db/rows.py": '"""Rows of a table."""\nfrom shop.db import session\n\nclass Row: ...\n',
    "shop/db/session.py": "TIMEOUT = 5\n",
}


def write(root, files):
    """`files` maps paths to text, bytes or None (to delete), or is one text with `=== path` lines."""
    if isinstance(files, str):
        _, *parts = re.split(r"(?m)^=== (.+)\n?", dedent(files))
        files = dict(zip(parts[::2], parts[1::2], strict=True))
    for name, content in files.items():
        path = root / name
        if content is None:
            path.unlink()
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def git(root, *arguments):
    if not HAS_GIT:
        import pytest

        pytest.skip("it sets up a repository, and this run has no git")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=root, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


def commit(root, message="change"):
    if not (root / ".git").exists():
        git(root, "init", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "--allow-empty", "-m", message)
    return root


def open_workspace(root, live=False, **settings):
    """A live one follows `edit(path, text)` and `refresh(paths)`."""
    return Workspace(
        root.resolve(),
        LoadedSettings(root, by_folder=(FolderSettings(Settings(**settings), ""),)).reading,
        live,
    )


def edges(root_or_workspace):
    """The direct edges, as a set of (source, target, kind)."""
    workspace = (
        open_workspace(root_or_workspace) if isinstance(root_or_workspace, Path) else root_or_workspace
    )
    found = workspace.codebase.edges
    return {(source, target, edge.kind.label) for source in found for target, edge in found[source].items()}


def state(workspace):
    """All that a workspace knows, for comparing one that was updated with one that was just opened."""
    codebase = workspace.codebase
    followed = {path: workspace.resolver.followed(path) for path in codebase.edges}
    comments = {path: found for path, found in codebase.comments.items() if found}
    importers = {path: found for path, found in codebase.importers.items() if found}
    tables = codebase.edges, codebase.links, codebase.modules, codebase.roles, comments, importers
    return *tables, codebase.build_modules, followed, workspace.skipped, workspace.complaints()


def archline(*arguments, cwd=None, env=None):
    """Run the real command. Gives `.returncode`, `.stdout` and `.stderr`."""
    command = [SCRIPTS / "archline", *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, encoding="utf-8"
    )


def archline_json(*arguments, cwd=None):
    done = archline(*arguments, "--format", "json", cwd=cwd)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)
