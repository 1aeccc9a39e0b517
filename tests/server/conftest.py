import pytest

from tests.server.editor import Editor
from tests.support import SHOP, commit, write


@pytest.fixture
def shop(tmp_path):
    return commit(write(tmp_path.resolve() / "the [shop] + #é", SHOP))


@pytest.fixture
def editor(shop):
    with Editor(shop) as editor:
        editor.open("shop/db/rows.py")
        editor.ready("shop/db/rows.py")
        yield editor
