"""A label finds its file, whichever way either spells an accent."""

from itertools import permutations

import pytest

from archline import compare, read_snapshot
from tests.support import write


@pytest.mark.filterwarnings("error")  # A label that names no file gives a warning.
@pytest.mark.parametrize(("on_disk", "typed"), list(permutations(["\xe9.py", "e\u0301.py"])))
def test_a_label_finds_its_file_in_either_form(tmp_path, on_disk, typed):
    write(tmp_path, {on_disk: "import b\n", "b.py": "", "labels.csv": f"{typed},upper\nb.py,lower\n"})
    snapshot, labels = read_snapshot(tmp_path), tmp_path / "labels.csv"
    assert compare(labels, snapshot).common == compare(labels, {on_disk: "x", "b.py": "y"}).common == 2
    assert snapshot.layers(labels=labels).evaluation
