"""Labels and the names of rules match, whichever way they spell an accent."""

from itertools import permutations

import pytest

from archline import ArchlineError, compare, read_snapshot
from tests.support import write


@pytest.mark.filterwarnings("error")  # A label that names no file gives a warning.
@pytest.mark.parametrize(("on_disk", "typed"), list(permutations(["\xe9.py", "e\u0301.py"])))
def test_a_label_finds_its_file_in_either_form(tmp_path, on_disk, typed):
    write(tmp_path, {on_disk: "import b\n", "b.py": "", "labels.csv": f"{typed},upper\nb.py,lower\n"})
    snapshot, labels = read_snapshot(tmp_path), tmp_path / "labels.csv"
    assert compare(labels, snapshot).common == compare(labels, {on_disk: "x", "b.py": "y"}).common == 2
    assert snapshot.layers(labels=labels).evaluation


def test_a_rule_s_name_is_one_name_in_either_form(tmp_path):
    rule = '[[rules]]\ntype = "forbidden"\nname = "{}"\nfrom = ["a"]\nto = ["b"]\n'
    forms = ["Caf\xe9", "Cafe\u0301"]
    for declared, accepted in permutations(forms):
        baseline = f'format 1\na.py -> b.py forbidden-import "{accepted}"\n'
        files = {"archline.toml": rule.format(declared), "archline.baseline": baseline}
        assert read_snapshot(write(tmp_path, files | {"a.py": "import b", "b.py": ""})).check() == []
    with pytest.raises(ArchlineError, match="already named"):
        read_snapshot(write(tmp_path, {"archline.toml": "".join(map(rule.format, forms))}))
