"""tach's `exclude` leaves out the same files here as in tach."""

import pytest

from archline.errors import ArchlineError
from archline.settings.loading import load_settings
from archline.settings.tach_exclude import ignore_patterns, is_excluded
from tests.rules.peers import our_tach_errors, run_peer, tach_errors
from tests.support import write

MODULES = '[[modules]]\npaths = ["core", "web"]\ndepends_on = []\n'
NAMES = [
    "a",
    "b",
    "ab",
    "a_old",
    "old/a",
    "old/deep/b",
    "new/a",
    "new/web/old/b",
    "!a",
    "#a",
    "{a}",
    "a,b",
    "[a",
]
FILES = [f"web/{name}.py" for name in NAMES]


def project(root, pattern, files=()):
    settings = f"exclude = ['{pattern}']\n{MODULES}"
    packages = {"core/__init__.py": "", "web/__init__.py": "", "tach.toml": settings}
    return write(root, packages | dict.fromkeys(FILES, "import core\n") | dict(files))


@pytest.mark.parametrize(
    "pattern",
    [
        *("{old,new}", "**/{old,new}/", "web/{old,new}/**", "/web/{a,b}.py", "{a,b}.py/", "{a,b}{b,_old}.py"),
        *("{web/old,a.py}", "{old/,b.py}", "{**/deep,web/?.py}", "{a,{b,new}}*", "a{,_old}.py", "a{}.py"),
        *(
            "!a.py",
            "#a.py",
            r"\{a\}.py",
            "[{]a[}].py",
            "a,b.py",
            "{a[,]b,ab}.py",
            "[^a].py",
            "old  ",
        ),
    ],
)
def test_a_pattern_excludes_what_it_does_in_tach(tmp_path, pattern):
    theirs = tach_errors(project(tmp_path, pattern))
    assert our_tach_errors(tmp_path) == theirs
    assert {(file, 1) for file in FILES if not is_excluded(file, ignore_patterns(pattern))} == theirs


def test_an_excluded_domain_is_not_read(tmp_path):
    project(tmp_path, "web/{old,new}", {"web/old/deep/tach.domain.toml": "not TOML"})
    assert our_tach_errors(tmp_path) == tach_errors(tmp_path)


@pytest.mark.parametrize("pattern", ["{a,b", "a}", "[a"])
def test_a_pattern_that_tach_refuses_is_an_error_on_its_line(tmp_path, pattern):
    done = run_peer(project(tmp_path, pattern), "tach", "check")
    assert "error parsing glob" in done.stdout + done.stderr
    with pytest.raises(ArchlineError, match=r"tach\.toml:1: .* without a"):
        load_settings(tmp_path)


def test_a_pattern_cannot_stand_for_countless_others():
    with pytest.raises(ValueError, match="more than 256"):
        ignore_patterns("{a,b}" * 40)
