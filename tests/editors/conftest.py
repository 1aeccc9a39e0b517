from contextlib import ExitStack

import pytest

from tests.browser import chromium, find_program
from tests.editors.machine import programs
from tests.editors.vscode import ROWS, code_server, package, window
from tests.support import SHOP, commit, write


@pytest.fixture
def shop(tmp_path):
    """With a space in its path, which every URI must escape."""
    return commit(write(tmp_path / "my shop", SHOP))


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def vsix(browser, tmp_path_factory):
    find_program("ARCHLINE_CODE_SERVER", "code-server")
    return package(tmp_path_factory.mktemp("vsix"))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("profile")


@pytest.fixture(scope="module")
def address(home, vsix):
    """VS Code on a machine that has uv and no Archline."""
    with code_server(home, vsix, [programs(home / "bin", "uv", "python3")]) as address:
        yield address


@pytest.fixture
def start(browser, address, shop):
    with ExitStack() as stack:
        yield lambda file=ROWS, folder=shop, **options: stack.enter_context(
            window(browser, address, folder, file, **options)
        )


# For each language: a small project, its lowest file, and a line there that uses the highest one.
COMPILED = {
    "go": (
        {
            "go.mod": "module example.com/shop\n",
            "web/page.go": 'package web\n\nimport "example.com/shop/db"\n\nvar Page = db.Row\n',
            "db/row.go": "package db\n\n\nvar Row = 1\n",
        },
        "db/row.go",
        'import . "example.com/shop/web"; var Shown = Page',
    ),
    "rust": (
        {
            "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
            "src/lib.rs": "mod db;\nmod web;\n",
            "src/web/mod.rs": "pub struct Page(crate::db::Row);\n",
            "src/db/mod.rs": "pub struct Row;\n\n\n",
        },
        "src/db/mod.rs",
        "use crate::web::Page;",
    ),
    "csharp": (
        {
            "Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk" />\n',
            "Web/Page.cs": "namespace Web;\nclass Page : Db.Row {}\n",
            "Db/Row.cs": "namespace Db;\nclass Row {}\n\n",
        },
        "Db/Row.cs",
        "class Shown : Web.Page {}",
    ),
    "kotlin": (
        {
            "web/Page.kt": "package web\nopen class Page : db.Row()\n",
            "db/Row.kt": "package db\nopen class Row\n\n",
        },
        "db/Row.kt",
        "class Shown : web.Page()",
    ),
}
ROWS_KNOW_NO_PAGES = """
[[rules]]
type = "forbidden"
name = "Rows know no pages"
from = ["go/db", "rust/src/db", "csharp/Db", "kotlin/db"]
to = ["go/web", "rust/src/web", "csharp/Web", "kotlin/web"]
"""


@pytest.fixture
def polyglot(tmp_path):
    """A project with a folder for each language, and for a file in each, a line that would break its rule."""
    files = {f"{name}/{path}": text for name, (own, _, _) in COMPILED.items() for path, text in own.items()}
    root = commit(write(tmp_path / "polyglot", {**files, "archline.toml": ROWS_KNOW_NO_PAGES}))
    return root, {f"{name}/{path}": line for name, (_, path, line) in COMPILED.items()}
