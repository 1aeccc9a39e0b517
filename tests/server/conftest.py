import pytest

from tests.server.editor import Editor
from tests.support import HAS_GIT, SHOP, commit, write


@pytest.fixture
def shop(tmp_path):
    """Without git, the server takes the files as it first finds them for its reference."""
    root = write(tmp_path.resolve() / "the [shop] + #é", SHOP)
    return commit(root) if HAS_GIT else root


@pytest.fixture
def editor(shop):
    with Editor(shop) as editor:
        editor.open("shop/db/rows.py")
        editor.ready("shop/db/rows.py")
        yield editor
