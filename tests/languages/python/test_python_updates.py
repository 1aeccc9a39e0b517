"""Updates equal cold runs where resolution reads other files' texts."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.languages.histories import assert_updates_equal_cold_runs, histories
from tests.languages.python.test_notebooks import notebook

PATHS = [
    *("a/models.py", "a/apps.py", "a/extra.py", "b/models/__init__.py", "b/models/x.py", "conftest.py"),
    *("a/__init__.py", "a/fast.pyx", "a/fast.pxd", "kit/saw.py", "b/n.ipynb"),
]
LINES = [
    *("class One(Model): ...", "class Two(Model): ...", "x = ForeignKey('a.One'), ForeignKey('b.Two')"),
    *("class AConfig(AppConfig):\n    label = 'b'", "app_label = 'a'", "from . import extra, fast"),
    *("sys.path.append('kit')", "import saw", "from a.fast cimport f", "%run ../kit/saw.py"),
]


def text_for(path):
    code = st.lists(st.sampled_from(LINES), max_size=5).map(
        lambda lines: "\n".join(["import sys, django.db", *lines])
    )
    return code.map(notebook) if path.endswith(".ipynb") else code


@settings(max_examples=40, deadline=None, derandomize=True)
@given(histories(PATHS, text_for))
def test_updates_equal_cold_runs(history):
    assert_updates_equal_cold_runs(history)
