"""Model-written workspaces that other tools get wrong, each with the edges that its compiler gives."""

from pathlib import Path
from shutil import copytree

import pytest

from tests.support import edges

CASES = sorted(Path(__file__).with_name("cases").iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_edges_are_exact(case, tmp_path):
    expected = {tuple(line.split("\t")) for line in (case / "expected.tsv").read_text("utf-8").splitlines()}
    assert edges(copytree(case, tmp_path / "case")) == expected
