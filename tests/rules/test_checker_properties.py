"""What holds of any project, rules and edits."""

import random
import re

import pytest

from archline import read_snapshot
from archline.api.baseline_update import updated_baseline
from archline.graph.codebase import Reference
from archline.rules.baseline.file_format import Baseline, parse_baseline
from archline.rules.checker import Checker
from archline.rules.declared import indirect_imports
from archline.settings.loading import load_settings
from tests.rules.projects import accept
from tests.support import commit, open_workspace, write

GROUPS = [f"g{number}" for number in range(10)]
MODULES = [
    *(f"app.{part}.{leaf}" for part in ("web", "shop", "db", "util", "misc") for leaf in ("a", "b", "_c")),
    *(f"app.plugins.{group}.{leaf}" for group in GROUPS for leaf in ("hi", "lo")),
]
RULES = """
[[rules]]
type = "layers"
name = "layers"
layers = ["app.web", "app.shop.a | app.shop.b", "app.db"]
ignore = ["app.util.a -> app.web"]
[[rules]]
type = "layers"
name = "plugins"
containers = ["app.plugins.*"]
layers = ["hi", "lo"]
kinds = ["runtime"]
[[rules]]
type = "forbidden"
name = "bans"
from = ["app.db", "app.shop.a"]
to = ["app.shop", "app.misc.a"]
external = ["requests"]
[[rules]]
type = "independent"
name = "apart"
modules = ["app.*.b"]
[[rules]]
type = "acyclic"
name = "acyclic"
within = ["app"]
[[rules]]
type = "protected"
name = "guard"
modules = ["app.db"]
importers = ["app.shop"]
[[rules]]
type = "private"
name = "private"
within = ["app"]
[[rules]]
type = "dependencies"
name = "lists"
exact = true
modules = [{ paths = ["app.web", "app.db"], depends-on = ["app.shop"] }, { paths = ["app.shop"] }]
"""


def path_of(module):
    return module.replace(".", "/") + ".py"


def pick(rng):
    return rng.choice(MODULES[:15] if rng.random() < 0.8 else MODULES[15:21])


def random_line(rng, with_comments=True):
    module = pick(rng) if rng.random() < 0.9 else "requests"
    comment = "  # archline: ignore" if with_comments and rng.random() < 0.1 else ""
    return rng.choice(["", "", "def later(): "]) + f"import {module}{comment}\n"


def random_project(root, rng, with_comments=True):
    lines = {module: [] for module in MODULES}
    for _ in range(rng.randint(10, 35)):
        lines[pick(rng)].append(random_line(rng, with_comments))
    inference = rng.choice(["", "[inference]\nfindings = 'all'\n"])
    files = {path_of(module): "".join(each) for module, each in lines.items()}
    write(root, {**files, "app/__init__.py": "", "archline.toml": RULES + inference})
    return lines


def stored_baseline(root):
    accept(root)
    return parse_baseline((root / "archline.baseline").read_text())


def snapshot(workspace):
    codebase = workspace.codebase.copy()
    return Reference(codebase, {}, codebase.edges)


def everything(checker, paths):
    for path in paths:
        new = tuple(each for each in checker.findings(path) if not each.known)
        assert checker.findings(path, with_known=False) == new
    return {path: checker.findings(path) for path in paths}, set(checker.flagged()), checker.problems()


def failing(checker):
    return [each for path in checker.flagged() for each in checker.findings(path) if not each.known]


@pytest.mark.parametrize("seed", range(16))
def test_an_updated_checker_equals_a_fresh_one(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(indirect_imports, "MOST_BACKWARD_FILES", 1 + seed % 5)
    rng = random.Random(seed)
    lines = random_project(tmp_path, rng)
    baseline = stored_baseline(tmp_path) if seed % 2 else Baseline()
    workspace = open_workspace(tmp_path, live=True)
    reference = snapshot(workspace) if seed % 4 > 1 else None
    arguments = workspace.codebase, load_settings(tmp_path), reference, baseline, seed % 8 > 5
    checker = Checker(*arguments)
    paths = [path_of(module) + suffix for module in MODULES for suffix in ("", ".moved.py")]
    before = everything(checker, paths)
    for _ in range(30):
        module, roll = pick(rng), rng.random()
        own, path = lines[module], path_of(module)
        if roll < 0.45 or not own:
            own.insert(rng.randint(0, len(own)), random_line(rng))
        elif roll < 0.8:
            own.pop(rng.randrange(len(own)))
        else:
            own.insert(0, "\n")
        if roll < 0.93:
            write(tmp_path, {path: "".join(own)})
        elif (tmp_path / path).exists():
            (tmp_path / path).replace(tmp_path / f"{path}.moved.py")
        affected = checker.update(workspace.refresh([path, f"{path}.moved.py"]))
        after = everything(checker, paths)
        assert after == everything(Checker(*arguments), paths)
        assert {path for path in paths if before[0][path] != after[0][path]} <= affected
        before = after


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("excuse", ["baseline", "reference"])
def test_deleting_imports_makes_no_new_violation(tmp_path, seed, excuse):
    rng = random.Random(seed)
    lines = random_project(tmp_path, rng, with_comments=False)
    (tmp_path / "archline.toml").write_text(RULES.replace("exact = true", "").replace("ignore =", "#"))
    workspace = open_workspace(tmp_path, live=True)
    reference = snapshot(workspace) if excuse == "reference" else None
    baseline = stored_baseline(tmp_path) if excuse == "baseline" else Baseline()
    checker = Checker(workspace.codebase, load_settings(tmp_path), reference, baseline, True)
    while remaining := [module for module in MODULES if lines[module]]:
        own = lines[module := rng.choice(remaining)]
        own.pop(rng.randrange(len(own)))
        checker.update(workspace.edit(path_of(module), "".join(own)))
        assert failing(checker) == []


@pytest.mark.parametrize("seed", range(8))
def test_one_import_makes_at_most_one_finding_for_each_rule(tmp_path, seed):
    rng = random.Random(seed)
    lines = random_project(tmp_path, rng, with_comments=False)
    baseline, loaded = stored_baseline(tmp_path), load_settings(tmp_path)
    workspace = open_workspace(tmp_path, live=True)
    plain = Checker(workspace.codebase, loaded, None, baseline, True)
    editor = Checker(workspace.codebase, loaded, snapshot(workspace), baseline, False)
    count = 0
    for _ in range(25):
        module, other = pick(rng), pick(rng)
        if f"import {other}\n" in "".join(lines[module]):
            continue
        for text in ("".join(lines[module]) + f"import {other}\n", None):
            change = workspace.edit(path_of(module), text)
            plain.update(change)
            editor.update(change)
            in_ci, typed = (
                [each for each in failing(checker) if each.contract] for checker in (plain, editor)
            )
            assert sorted(each.contract for each in in_ci) == sorted({each.contract for each in typed})
            assert [(each.span.path, each.target) for each in typed] == [
                (path_of(module), path_of(other))
            ] * len(in_ci)
            count += len(typed)
    assert count


def test_a_renamed_file_is_recognised_and_lost_as_its_imports_change(tmp_path):
    bad, others = "import app.web.a\n", "import os, re, sys\n"
    files = {"app/web/a.py": "", "app/db/a.py": bad + others, "app/__init__.py": "", "archline.toml": RULES}
    baseline = updated_baseline(read_snapshot(write(tmp_path, files)).state)
    workspace = open_workspace(write(tmp_path, {"app/db/a.py": None, "app/db/b.py": others}), live=True)
    checker = Checker(workspace.codebase, load_settings(tmp_path), None, baseline, False)
    for text, is_known in ((bad + others, True), (bad + "import json\n", False), (others + bad, True)):
        checker.update(workspace.edit("app/db/b.py", text))
        assert {each.known for each in checker.findings("app/db/b.py")} == {is_known}


@pytest.mark.parametrize("seed", range(6))
def test_renaming_files_and_deleting_imports_makes_nothing_new_since_a_commit(tmp_path, seed):
    rng = random.Random(seed)
    lines = random_project(tmp_path, rng, with_comments=False)
    names = {module: module for module in MODULES}

    def save():
        for module, name in names.items():
            text = re.sub(r"app\.\S+", lambda match: names[match[0]], "".join(lines[module]))
            write(tmp_path, {path_of(name): text + "".join(f"X{n} = {numbers[module]}\n" for n in range(9))})

    numbers = {module: number for number, module in enumerate(MODULES)}
    save()
    commit(tmp_path)
    # The rules name the modules `a` and `b`, and a renamed one would leave them.
    for module in rng.sample([each for each in MODULES if each.endswith("_c")], 3):
        (tmp_path / path_of(module)).unlink()
        names[module] += "_renamed"
        del lines[pick(rng)][:1]
        save()
        assert [each for each in read_snapshot(tmp_path, "main").check() if each.target] == []
