import pytest

from archline.languages.rewriting import Rewrite
from archline.refactoring.file_style import in_style_of, plain_text
from tests.refactoring.projects import sources_in


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"import a\nx = 1\n", b"import b\nx = 1\n"),
        (b"import a\r\nx = 1\r\n", b"import b\r\nx = 1\r\n"),
        (b"import a\rx = 1", b"import b\rx = 1"),
        (b"\xef\xbb\xbfimport a\nx = 1\n", b"\xef\xbb\xbfimport b\nx = 1\n"),
        (b"import a\nx = 'caf\xe9'\n", b"import b\nx = 'caf\xe9'\n"),
        (b"import a\r\nx = 1\ny = 2\r\n", b"import b\r\nx = 1\ny = 2\r\n"),
    ],
)
def test_an_edit_keeps_every_other_byte(before, after):
    assert in_style_of(before, plain_text(before).replace("import a", "import b")) == after


def test_an_imagined_state_resolves_anew_and_leaves_the_present_alone(tmp_path):
    now = sources_in(tmp_path, {"a.py": "import b\r\n", "b.py": "", "notes.md": "See b.py"})
    later = now.after(Rewrite({"a.py": "import c\n"}, {"b.py": "c.py"}))
    assert set(later.codebase.edges["a.py"]) == {"c.py"}
    assert later.changed == {"a.py": b"import c\r\n", "b.py": None, "c.py": b""}
    assert set(later.files()) == {"a.py", "c.py", "notes.md"}
    assert set(now.codebase.edges["a.py"]) == {"b.py"}
    assert now.containing("b.py") == ["notes.md"]
