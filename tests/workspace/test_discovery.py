import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.graph.imports import Role
from archline.workspace.discovery import Finder
from archline.workspace.file_scan import LARGEST_SOURCE
from tests.support import edges, git, open_workspace, write

FILES = ["a.py", "b.py", "x/a.py", "x/b.py", "x/y/a.py", "x/y/x/b.py", "y/a.py", "y/x/a.py"]
RULES = [
    "a.py",
    "/a.py",
    "*.py",
    "x",
    "x/",
    "/x",
    "x/*",
    "x/**",
    "**/y",
    "x/**/a.py",
    "*",
    "*/",
    "[ab].py",
    "y/x",
    "**/x/**/b.py",
    "x/**/y/**/*.*y",
    "**/*/**/x/",
    "*[!b]*p*",
    "x[!b]*",
]
LINES = st.lists(st.tuples(st.sampled_from(["", "!"]), st.sampled_from(RULES)).map("".join), max_size=4)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("ignores"), dict.fromkeys(FILES, ""))
    git(root, "init")
    return root


@given(LINES, LINES)
@settings(max_examples=150)
def test_ignores_what_git_ignores(repository, outer, inner):
    write(repository, {".gitignore": "\n".join(outer), "x/.gitignore": "\r\n".join(inner)})
    expected = set(git(repository, "ls-files", "--others", "--exclude-standard", "*.py").split())
    assert set(Finder(repository).walk()) == expected
    assert set(filter(Finder(repository).admits, FILES)) == expected


def test_a_subfolder_keeps_the_rules_above_it_unless_they_ignore_it(tmp_path):
    files = {".gitignore": "/app/made.py\nbuild/", "app/made.py": "", "app/a.py": "", "build/x/b.py": ""}
    git(write(tmp_path, files), "init")
    assert Finder(tmp_path / "app").walk() == ["a.py"]
    assert Finder(tmp_path / "build/x").walk() == ["b.py"]


def test_leaves_out_environments_packages_hidden_folders_and_exclusions(tmp_path):
    others = ["env/pyvenv.cfg", "env/lib/b.py", "node_modules/c/index.js", ".tox/d.py", "old/e.py"]
    assert Finder(write(tmp_path, dict.fromkeys(["a.py", *others], "")), ["old/"]).walk() == ["a.py"]


def test_a_loop_of_links_ends(tmp_path):
    write(tmp_path, {"app/a.py": "import app.b", "app/b.py": ""})
    (tmp_path / "app/again").symlink_to("..")
    (tmp_path / "self.py").symlink_to("self.py")
    assert edges(tmp_path) == {("app/a.py", "app/b.py", "runtime")}


def test_odd_files_are_skipped_with_a_reason(tmp_path):
    write(
        tmp_path,
        {"a.py": "", "wide.py": "import a".encode("utf-16-le"), "huge.py": b"#" * (LARGEST_SOURCE + 1)},
    )
    os.mkfifo(tmp_path / "pipe.py")
    workspace = open_workspace(tmp_path)
    assert list(workspace.codebase.edges) == ["a.py"]
    assert "UTF-16" in workspace.skipped["wide.py"]
    assert workspace.skipped["huge.py"] == "is larger than 8 MB"


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_line_ends_change_nothing(tmp_path, newline):
    text = "\ufeffdef f():\n    import b\nfrom c import \\\n  d\n".replace("\n", newline)
    write(tmp_path, {"a.py": text, "b.py": "", "c.py": ""})
    assert edges(tmp_path) == {("a.py", "b.py", "deferred"), ("a.py", "c.py", "runtime")}


def test_tests_are_told_from_the_product(tmp_path):
    files = {
        "app/main.py": "import app.test.client, app.speed_test, tests.helpers",
        "app/speed_test.py": "",
        "app/test/client.py": "",
        "app/test/cases.py": "",
        "app/test_main.py": "",
        "app/_vendor/six.py": "",
        "tests/helpers.py": "",
        "tests/unit/test_a.py": "",
    }
    roles = open_workspace(write(tmp_path, files)).codebase.roles
    tests = {path for path in roles if roles[path] == Role.TEST}
    assert tests == {"app/test_main.py", "tests/helpers.py", "tests/unit/test_a.py"}
    assert roles["app/_vendor/six.py"] == Role.VENDORED


def test_rules_with_many_wildcards_are_got_through(tmp_path):
    kept = ["a" * 200 + ".py", "a/" * 60 + "c.py"]
    rules = ["*a" * 30 + "*b.py", "**/a/" * 20 + "**/b.py"]
    write(tmp_path, dict.fromkeys([*kept, "a" * 200 + "b.py", "a/" * 60 + "b.py"], ""))
    assert sorted(Finder(write(tmp_path, {".gitignore": "\n".join(rules)})).walk()) == sorted(kept)


def test_manifests_are_found_by_a_suffix_that_a_language_declares(tmp_path):
    # The registry reads the languages once, so a changed one needs a process of its own.
    program = """if True:
        import sys
        from pathlib import Path
        from msgspec.structs import replace
        from archline.languages.c import roles_and_suffixes as c
        c.LANGUAGE = replace(c.LANGUAGE, manifest_suffixes=(".vcxproj",))
        from archline.workspace.discovery import Finder
        from archline.workspace.file_scan import scan
        finder = Finder(Path(sys.argv[1]))
        print(sorted(finder.walk()), finder.admits("new.vcxproj"), scan("app/shop.vcxproj", b"").facts)
    """
    write(tmp_path, {"app/shop.vcxproj": "", "app/a.c": "", "old.vcxproj": "", ".gitignore": "old.*"})
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert printed == "['app/a.c', 'app/shop.vcxproj'] True None\n"
    assert Finder(tmp_path).walk() == ["app/a.c"]


def test_sources_in_other_languages_are_noted_under_the_same_rules(tmp_path):
    names = ["a.py", "job.rb", "x/main.hs", "x/notes.md", "made.zig", "old/b.cs", "node_modules/c.php"]
    write(tmp_path, dict.fromkeys(names, "") | {".gitignore": "made.*"})
    workspace = open_workspace(tmp_path, live=True, exclude=["old/"])
    before = workspace.freeze()
    write(tmp_path, {"job.rb": None, "y/lib.zig": "", "made.hs": ""})
    workspace.refresh(["job.rb", "y", "made.hs"])
    assert set(before.unread) == {"job.rb", "x/main.hs"}
    assert set(workspace.freeze().unread) == {"x/main.hs", "y/lib.zig"}
    assert set(workspace.overlaid({"x/main.hs": None, "z.lua": ""}).unread) == {"y/lib.zig", "z.lua"}


def test_an_overlaid_state_has_its_own_settings_files(tmp_path):
    workspace = open_workspace(write(tmp_path, {"a.py": "", "archline.toml": ""}), live=True)
    overlaid = workspace.overlaid({"archline.toml": None, "x/archline.baseline": ""})
    assert overlaid.settings_files == ["x/archline.baseline"]
    assert workspace.freeze().settings_files == ["archline.toml"]


def test_an_overlay_does_not_swallow_a_change_on_disk(tmp_path):
    def settings(folder):
        return {"tsconfig.json": f'{{"compilerOptions": {{"baseUrl": "{folder}"}}}}'}

    files = {"main.ts": "import 'twin';", "one/twin.ts": "", "two/twin.ts": ""}
    workspace = open_workspace(write(tmp_path, files | settings("one")), live=True)
    write(tmp_path, settings("two"))
    workspace.overlaid({"tsconfig.json": "{}"})
    workspace.refresh(["tsconfig.json"])
    assert list(workspace.codebase.edges["main.ts"]) == ["two/twin.ts"]
