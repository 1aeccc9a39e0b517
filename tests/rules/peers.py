"""The verdicts of import-linter and tach, and ours in the same form."""

import json
import os
import re
import subprocess

from archline import read_snapshot
from tests.support import SCRIPTS


def run_peer(root, *command):
    environment = os.environ | {"COLUMNS": "1000", "PYTHONPATH": str(root / "src")}
    command = [SCRIPTS / command[0], *command[1:]]
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, encoding="utf-8")


def import_linter_verdicts(root):
    """Whether each contract is kept, by name."""
    done = run_peer(root, "lint-imports", "--no-cache")
    verdicts = re.findall(r"(?m)^(.+) (KEPT|BROKEN)\b", done.stdout)
    assert verdicts, done.stdout + done.stderr
    return {name: verdict == "KEPT" for name, verdict in verdicts}


def our_verdicts(root):
    project = read_snapshot(root)
    findings = project.check()
    assert not [each for each in findings if each.code == "invalid-config" and each.severity == "error"]
    broken = {each.contract for each in findings}
    return {
        each.rule.name: each.rule.name not in broken
        for each in project.state.loaded.rules
        if each.scope.packages
    }


def tach_errors(root):
    """The file and the first line of each import statement that `tach check` rejects."""
    done = run_peer(root, "tach", "check", "--output", "json")
    diagnostics = json.loads(done.stdout)
    assert isinstance(diagnostics, list), diagnostics
    located = (each["Located"] for each in diagnostics if "Located" in each)
    return {
        (each["file_path"].replace(os.sep, "/"), each["original_line_number"] or each["line_number"])
        for each in located
        if each["severity"] == "Error"
    }


def our_tach_errors(root):
    findings = read_snapshot(root).check()
    return {
        (e.span.path, e.span.line + 1) for e in findings if e.contract == "tach" and e.severity == "error"
    }
