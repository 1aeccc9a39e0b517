"""Ignore rules, held to what `git check-ignore` says."""

import random
import re
import subprocess

import pytest

from archline.workspace.discovery import Finder
from archline.workspace.gitignore import IgnoreRules, Spelling
from tests.support import git, write

FOLDERS = ["a", "B", "a/b", "a/b/a", "B/1 "]
NAMES = ["ab", "Ab", "b1", "1", "é", "É", "z", "Z", "a ", " a", "a\nb", "\t", "\v", *"-]![*?#^\\_~"]
FILES = [f"{folder}/{name}".lstrip("/") for folder in ["", *FOLDERS] for name in NAMES]
CLASSES = "alnum alpha blank cntrl digit graph lower print punct space upper xdigit none"
MEMBERS = [*"abzAZ1é-][!^/\\:", "a-z", "A-Z", "z-a", "Z-a", "\\]", *(f"[:{c}:]" for c in CLASSES.split())]
PIECES = [*"aabbAB1é ?*/*/![]#-\\\t", "**", "**/", "/**", "***", "\\ ", "\\*", "\\A", "\\/", "\\\\", "\\!"]
# Some releases of git let `a**/b` cross folders, against git's own manual.
DISPUTED = re.compile(r"[^*?\[\\]*[^*?\[\\/]\*\*+(/|\\/| *$)")


def random_rule(chance):
    def piece():
        if chance.random() < 0.8:
            return chance.choice(PIECES)
        members = "".join(chance.choices(MEMBERS, k=chance.randint(1, 3)))
        return f"[{chance.choice(['', '', '!', '^'])}{members}]"

    rule = "".join(piece() for _ in range(chance.randint(1, 4)))
    return random_rule(chance) if DISPUTED.match(rule) else chance.choice(["", "", "", "!"]) + rule


def ignored_by_us(lines, ignore_case):
    rules, ignored = IgnoreRules(lines, spelling=Spelling(ignore_case)), set()
    for path in FOLDERS + FILES:
        folder, _, name = path.rpartition("/")
        mark = "/" if path in FOLDERS else ""
        if folder in ignored or rules.verdict(path + mark, name + mark):
            ignored.add(path)
    return ignored


def ignored_by_git(root, rule_sets, ignore_case):
    """Each set of rules gets a folder of its own, so that one call judges them all."""
    for number, lines in enumerate(rule_sets):
        write(root, {f"{number}/.gitignore": "\n".join(lines).encode()})
        for folder in FOLDERS:
            (root / f"{number}/{folder}").mkdir()
    git(root, "init")
    paths = [f"{number}/{path}" for number in range(len(rule_sets)) for path in FOLDERS + FILES]
    answer = subprocess.run(
        [
            "git",
            "-c",
            f"core.ignorecase={ignore_case}",
            "-c",
            "core.excludesFile=",
            "check-ignore",
            "-z",
            "--stdin",
        ],
        input="\0".join(paths).encode(),
        cwd=root,
        stdout=subprocess.PIPE,
        check=True,
    )
    ignored = [set() for _ in rule_sets]
    for path in answer.stdout.decode().split("\0")[:-1]:
        number, _, rest = path.partition("/")
        ignored[int(number)].add(rest)
    return ignored


@pytest.mark.parametrize("ignore_case", [False, True])
def test_rules_match_what_git_matches(tmp_path, ignore_case):
    chance = random.Random(1)
    rule_sets = [[f"[[:{name}:]]"] for name in CLASSES.split()]
    rule_sets += [["a/**"], ["a/**/"], ["**/a/**/a/?"], ["a/**\\/z"], ["a\\  "], ["??"], ["a/*", "!a/b"]]
    rule_sets += [[random_rule(chance) for _ in range(chance.randint(1, 4))] for _ in range(400)]
    for lines, expected in zip(rule_sets, ignored_by_git(tmp_path, rule_sets, ignore_case), strict=True):
        assert ignored_by_us(lines, ignore_case) == expected, lines


def test_two_stars_inside_a_name_stay_in_one_folder():
    rules = IgnoreRules(["a**/z"])
    assert rules.verdict("ab/z", "z")
    assert rules.verdict("a/b/z", "z") is None


def test_a_walk_can_ignore_case(tmp_path):
    git(write(tmp_path, {".gitignore": "BUILD/", "app/build/a.py": "", "app/b.py": ""}), "init")
    assert sorted(Finder(tmp_path).walk()) == ["app/b.py", "app/build/a.py"]
    git(tmp_path, "config", "core.ignorecase", "true")
    assert Finder(tmp_path).walk() == ["app/b.py"]
    assert Finder(tmp_path / "app").walk() == ["b.py"]
