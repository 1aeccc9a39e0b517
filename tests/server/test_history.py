"""The related files in the hover and in their list, and the map's changes."""

import os
import shutil
import sys

import pytest

from tests.changing import change
from tests.server.editor import Editor
from tests.support import SHOP, write

ROWS, STYLE, PAGES = "shop/db/rows.py", "shop/web/style.py", "shop/web/pages.py"


def related(editor):
    return (editor.hover(ROWS, 0, 0) or "").partition("**Related:** ")[2].partition("\n")[0]


def listing(editor):
    return editor.ask(
        "workspace/executeCommand", command="archline.showRelated", arguments=[editor.uri(ROWS)]
    )


def test_the_hover_the_list_and_the_map_follow_new_commits(editor, shop):
    change(shop, ROWS, STYLE, times=3)
    editor.eventually(lambda: related(editor).startswith(STYLE))
    editor.eventually(lambda: "changed together in 4 of 4 commits" in listing(editor)["items"][0]["detail"])
    assert listing(editor)["items"][0]["uri"] == editor.uri(STYLE)
    assert len(related(editor).split(", ")) == 3

    files = editor.ask("archline/map")["map"]["files"]
    commits = dict(zip(files["path"], files["commits"], strict=True))
    assert (commits[ROWS], commits[PAGES]) == (4, 1)


def test_without_history_it_says_so_until_the_first_commit(tmp_path):
    root = write(tmp_path.resolve(), SHOP)
    with Editor(root) as editor:
        editor.eventually(lambda: related(editor).endswith("by imports alone, as there is no history."))
        found = listing(editor)
        assert "not in a git repository" in found["title"]
        assert {"shop/orders/tax.py", "shop/db/session.py"} <= {each["path"] for each in found["items"]}
        change(root, ROWS, STYLE, times=4)
        editor.eventually(lambda: STYLE in related(editor) and "imports alone" not in related(editor))


@pytest.mark.skipif(sys.platform == "win32", reason="the slow git is a shell script")
def test_nothing_waits_for_a_slow_history(shop, tmp_path):
    change(shop, ROWS, STYLE, times=3)
    gate, slow = tmp_path / "gate", tmp_path / "bin/git"
    waiting = f'case "$*" in *--timestamp*) while [ -e "{gate}" ]; do sleep 0.05; done;; esac'
    write(tmp_path, {"gate": "", "bin/git": f'#!/bin/sh\n{waiting}\nexec "{shutil.which("git")}" "$@"\n'})
    slow.chmod(0o755)
    path = os.pathsep.join([str(slow.parent), os.environ["PATH"]])
    try:
        with Editor(shop, env={"PATH": path}, initializationOptions={"notify": True}) as editor:
            text = editor.open(ROWS)
            editor.ready(ROWS)
            editor.change(ROWS, f"{text}from shop.web import style\n")
            editor.until(lambda: editor.warnings(ROWS))
            assert "Subsystem" in editor.hover(ROWS, 0, 0) and not related(editor)
            assert "still being read" in editor.ask("archline/map")["map"]["noHistory"]

            told = len(editor.sent("archline/didChange"))
            gate.unlink()
            editor.eventually(lambda: related(editor).startswith(STYLE))
            editor.until(lambda: len(editor.sent("archline/didChange")) > told)
    finally:
        gate.unlink(missing_ok=True)
