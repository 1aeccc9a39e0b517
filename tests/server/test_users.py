"""One count of a file's users, wherever it is shown."""

import random
import re

import pytest

from archline import Project
from archline.api.live_project import LiveProject
from tests.server.editor import Editor
from tests.support import archline, archline_json, write

KEYS, BARREL = "common/keys.ts", "common/index.ts"
FILES = {
    KEYS: "export const ENTER = 13, TAB = 9\n",
    "common/url.ts": "export const HOME = '/'\n",
    BARREL: "export * from './keys'\nexport * from './url'\n",
    "app/form.ts": "// A form.\nimport { HOME, ENTER } from '../common'\n",
    "app/both.ts": "import { ENTER } from '../common'\nimport { TAB } from '../common/keys'\n",
    "app/link.ts": "import { HOME } from '../common'\n",
    "app/form.test.ts": "import { TAB } from '../common'\n",
}
USERS = {
    KEYS: ["app/both.ts", "app/form.test.ts", "app/form.ts", BARREL],
    BARREL: ["app/both.ts", "app/form.test.ts", "app/form.ts", "app/link.ts"],
}


@pytest.fixture
def editor(tmp_path):
    with Editor(write(tmp_path.resolve(), FILES)) as editor:
        editor.ready(KEYS)
        yield editor


def listed(editor, path):
    command = {"command": "archline.showDependents", "arguments": [editor.uri(path)]}
    return editor.ask("workspace/executeCommand", **command)["items"]


def on_the_map(data, path):
    paths = data["files"]["path"]
    columns = data["imports"], data["otherUsers"]
    uses = {use for each in columns for use in zip(each["source"], each["target"], strict=True)}
    users = sorted(paths[source] for source, target in uses if paths[target] == path)
    return data["files"]["users"][paths.index(path)], users


def test_every_view_has_the_same_users(editor):
    data = editor.ask("archline/map")["map"]
    for path, users in USERS.items():
        assert editor.lenses(path)[2].startswith("used by 4 files")
        summary = editor.ask("archline/file", uri=editor.uri(path))
        assert summary["dependents"] == 4 and "Used by: 4 files" in summary["summary"]
        assert [item["path"] for item in listed(editor, path)] == users
        assert on_the_map(data, path) == (4, users)
        explained = archline_json("explain", path, cwd=editor.root)
        assert (explained["used_by"], explained["reach"][0]["files"]) == (users, 4)
    assert archline("explain", KEYS, cwd=editor.root).stdout.endswith("\n  ".join(USERS[KEYS]) + "\n")
    assert re.search(rf"{KEYS} +4 files", archline("map", editor.root).stdout)


def test_a_user_is_listed_at_the_import_that_takes_the_name(editor):
    assert [(item["line"], item["detail"]) for item in listed(editor, KEYS)[:3]] == [
        (1, "TAB"),
        (0, "TAB"),
        (1, "ENTER"),
    ]


def test_the_hover_ends_with_the_raw_measures(editor):
    headings = re.findall(r"- \*\*(.+?):", editor.hover(KEYS, 0, 0))
    assert (headings[:3], headings[-1]) == (["Subsystem", "Layer", "Used by"], "Centrality")


def test_the_count_follows_a_name_that_is_typed(editor):
    editor.open("app/link.ts", "import { HOME, TAB } from '../common'\n")
    editor.eventually(lambda: editor.lenses(KEYS)[2][:15], "used by 5 files")
    editor.open(BARREL, "export * from './url'\n")
    editor.eventually(lambda: editor.lenses(KEYS)[2][:14], "used by 1 file")


def test_users_outside_the_opened_folder_count(tmp_path):
    root = write(tmp_path.resolve(), FILES | {"package.json": "{}"})
    with Editor(root / "common") as editor:
        editor.ready("keys.ts")
        assert [item["path"] for item in listed(editor, "keys.ts")] == USERS[KEYS]
        assert on_the_map(editor.ask("archline/map")["map"], KEYS) == (4, [BARREL])


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_the_users_are_those_of_a_fresh_run(tmp_path, seed):
    chance, names = random.Random(seed), "abcde"
    forms = ["export * from './{}'", "import {{ {1} }} from './{0}'", "export {{ {1} }} from './{0}'"]
    root = write(tmp_path.resolve(), {"main.ts": "import { a, b, c } from './e'"})
    project = LiveProject(root, {})
    for _ in range(25):
        name = chance.choice(names)
        lines = [chance.choice(forms).format(*chance.choices(names, k=2)) for _ in range(2)]
        text = "\n".join([*lines, f"export let {name}"]) if chance.random() < 0.85 else None
        if text or (root / f"{name}.ts").exists():
            write(root, {f"{name}.ts": text})
        project.refresh([root])
        project.take_changes()
        fresh = Project(root).snapshot().state.users
        for path in project.codebase.edges:
            assert project.users.of(path) == fresh.of(path)
            assert project.users.count(path) == len(project.users.of(path))
