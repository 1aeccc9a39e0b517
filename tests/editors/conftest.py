import pytest

from tests.support import SHOP, commit, write


@pytest.fixture
def shop(tmp_path):
    """With a space in its path, which every URI must escape."""
    return commit(write(tmp_path / "my shop", SHOP))
