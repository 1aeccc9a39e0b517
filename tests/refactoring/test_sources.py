import pytest

from archline.languages.rewriting import Rewrite
from archline.refactoring.declarations import declaration_graph
from archline.refactoring.file_style import in_style_of, plain_text
from archline.refactoring.review_standards import Customs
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


def test_a_search_keeps_to_its_suffixes_and_passes_over_binary_files(tmp_path):
    now = sources_in(tmp_path, {"a.py": "word = 1\n", "b.py": "", "notes.md": "word", "a.mo": "\0word"})
    later = now.after(Rewrite({"a.py": "", "b.py": "word = 1\n", "new.md": "word"}))
    assert now.containing("word") == ["a.py", "notes.md"]
    assert now.containing("word", (".py",)) == ["a.py"]
    assert later.containing("word") == ["b.py", "new.md", "notes.md"]
    assert later.containing("word", (".py",)) == ["b.py"]


@pytest.mark.parametrize(
    ("page", "text", "ways"),
    [
        ("README.md", "Call `connect`.", [True]),
        ("docs/api.txt", "Call connect().", [True]),
        ("README.md", "Call `reconnect`.", [True, False]),
        ("requirements.txt", "connect", [True, False]),
        ("CHANGELOG.md", "Added `connect`.", [True, False]),
    ],
)
def test_a_name_in_the_manual_must_stay_importable(tmp_path, page, text, ways):
    sources = sources_in(tmp_path, {"shop/db.py": "def connect(): ...\n", page: text})
    declarations = declaration_graph(sources)
    group = list(declarations.file("shop/db.py").declarations)
    assert Customs(sources, declarations, lambda _: True).ways_to_keep("shop/db.py", group) == ways
