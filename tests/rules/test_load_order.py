"""The order of loading is held to Python and Node.js themselves, and an updated checker to a new one."""

import random

import pytest

from archline import read_snapshot
from archline.api.live_project import LiveProject
from tests.rules.load_programs import (
    MODULES,
    SCRIPTS,
    fails_from,
    node_errors,
    python_errors,
    python_module,
    python_path,
    python_program,
    script,
    script_program,
)
from tests.support import commit, write


def failures(findings):
    return sorted((each for each in findings if each.code == "import-fails"), key=lambda each: each.span)


def edit_python(rng):
    module = rng.choice(MODULES)
    return python_path(module), python_module(rng, module, rng.randint(0, 3))


def edit_script(rng):
    name = rng.choice((*SCRIPTS, "all"))
    return f"{name}.js", script_program(rng)["all.js"] if name == "all" else script(
        rng, name, rng.randint(0, 3)
    )


def test_each_python_module_loads_or_fails_as_in_python(tmp_path):
    folders = [write(tmp_path / str(n), python_program(random.Random(n), 1 + n % 3)) for n in range(100)]
    errors = python_errors([(folder, module) for folder in folders for module in MODULES])
    ours = [fails(python_path(module)) for fails in map(fails_from, folders) for module in MODULES]
    assert ours == [error is not None for error in errors]
    assert 50 < sum(ours) < len(ours) - 50


def test_an_es_module_loads_or_fails_as_in_node(tmp_path):
    folders = [write(tmp_path / str(n), script_program(random.Random(n), 1 + n % 3)) for n in range(150)]
    errors = node_errors(folder / "a.js" for folder in folders)
    ours = [fails_from(folder)("a.js") for folder in folders]
    assert ours == [error is not None for error in errors]
    assert 20 < sum(ours) < len(ours) - 20


def edited_programs(tmp_path, make, edit, count):
    """Each program before and after an edit, in two folders, and whether the edit gets the finding."""
    for seed in range(count):
        rng = random.Random(seed)
        before = make(rng, 1 + seed % 2)
        after = before | dict([edit(rng)])
        folders = write(tmp_path / f"{seed}-before", before), write(tmp_path / f"{seed}-after", after)
        project = LiveProject(folders[0], {})  # With no git, the state at opening is the reference.
        for path in after.keys() - dict(before.items() & after.items()).keys():
            project.edit(folders[0] / path, after[path])
        yield *folders, bool(failures(project.findings()))


def test_an_edit_gets_the_finding_when_python_stops_loading_some_module(tmp_path):
    trials = list(edited_programs(tmp_path, python_program, edit_python, 110))
    before, after = (python_errors([(each[side], m) for each in trials for m in MODULES]) for side in (0, 1))
    breaks = [now is not None and then is None for then, now in zip(before, after, strict=True)]
    expected = [any(breaks[start : start + len(MODULES)]) for start in range(0, len(breaks), len(MODULES))]
    assert [is_marked for *_, is_marked in trials] == expected
    assert sum(expected) > 5


def test_an_edit_gets_the_finding_when_node_stops_loading_the_entry(tmp_path):
    def program(rng, uses):
        """The entry imports every file at last, so that none is an entry of its own."""
        main = "".join(f"import './{name}.js';\n" for name in (*SCRIPTS, "all"))
        return script_program(rng, uses) | {"main.js": main, "package.json": '{"type": "module"}'}

    trials = list(edited_programs(tmp_path, program, edit_script, 250))
    before, after = (node_errors(each[side] / "main.js" for each in trials) for side in (0, 1))
    # Node stops at the first error, so it cannot say whether a program that failed has gained another.
    pairs = [
        (trial[2], bool(now)) for trial, then, now in zip(trials, before, after, strict=True) if not then
    ]
    assert set(pairs) == {(True, True), (False, False)}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("make", "edit"), [(python_program, edit_python), (script_program, edit_script)])
def test_after_each_edit_the_findings_are_those_of_a_cold_run(tmp_path, make, edit, seed):
    rng = random.Random(seed)
    committed = make(rng)
    files = dict(committed)
    project = LiveProject(commit(write(tmp_path, files)).resolve(), {})
    shown = {}
    for _ in range(20):
        path, text = edit(rng)
        lines = files[path].splitlines(keepends=True)
        cut = rng.randrange(len(files[path]))
        half_typed = files[path][:cut] + files[path][cut + rng.randint(1, 5) :]
        text = rng.choice([text, text, committed[path], "\n" + files[path], "".join(lines[::-1]), half_typed])
        files[path] = text
        write(tmp_path, {path: text})
        file = project.root / path
        affected = project.edit(file, text) if rng.random() < 0.7 else project.edit(file, None)
        for each in files if affected is None or not shown else affected:
            shown[each] = project.findings_in(each, with_known=False)
        cold = failures(read_snapshot(tmp_path, "HEAD").check())
        assert failures(project.findings()) == cold
        assert failures(finding for found in shown.values() for finding in found) == cold


def underlined(findings):
    return {each.span for each in findings if each.severity != "hint"}


@pytest.mark.parametrize(("make", "edit"), [(python_program, edit_python), (script_program, edit_script)])
def test_no_underline_flickers_between_a_preview_and_the_findings(tmp_path, make, edit):
    refined = 0
    for seed in range(60):
        rng = random.Random(seed)
        committed = make(rng)
        project = LiveProject(write(tmp_path / str(seed), committed).resolve(), {})
        project.prepare()
        for _ in range(8):
            path, text = edit(rng)
            before, previews = underlined(project.findings_in(path)), {}
            project.edit(project.root / path, rng.choice([text, committed[path]]), previews.__setitem__)
            if path in previews:
                first, last = underlined(previews[path]), underlined(project.findings_in(path))
                assert before & last <= first
                assert first - before <= last
                refined += bool(first and failures(project.findings_in(path)))
    assert refined


def test_two_new_imports_of_one_file_wait_for_the_order_of_loading(tmp_path):
    """A cycle is shown on the first, and a failure on the one that takes the name."""
    files = {"a.js": "import { b } from './b.js';\nexport const a = 1;\n", "b.js": "export const b = 1;\n"}
    project = LiveProject(write(tmp_path, files | {"main.js": "import './a.js';\n"}).resolve(), {})
    project.prepare()
    text, previews = "import './a.js';\nimport { a } from './a.js';\nexport const b = a;\n", {}
    project.edit(project.root / "b.js", text, previews.__setitem__)
    assert [each.span.line for each in failures(project.findings())] == [1]
    assert not previews
