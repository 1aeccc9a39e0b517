"""Declared rules on Home Assistant: `archline check` against `lint-imports`, and the cost to an edit.

    python -m tests.benchmarks.declared_rules FOLDER

FOLDER holds the `homeassistant` package. It is copied, not changed.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from archline.graph.codebase import Reference
from archline.rules.baseline.file_format import Baseline
from archline.rules.checker import Checker
from archline.settings.keys import Settings
from archline.settings.loading import load_settings
from tests.rules.peers import import_linter_verdicts, our_verdicts
from tests.support import SCRIPTS, open_workspace

CONTRACTS = """
[importlinter]
root_package = homeassistant

[importlinter:contract:layers]
name = layers
type = layers
layers =
    homeassistant.components
    homeassistant.helpers
    homeassistant.util

[importlinter:contract:forbidden]
name = forbidden
type = forbidden
source_modules = homeassistant.auth
forbidden_modules = homeassistant.components

[importlinter:contract:independence]
name = independence
type = independence
modules =
    homeassistant.components.hue
    homeassistant.components.mqtt
    homeassistant.components.sonos
    homeassistant.components.zha
"""
# Rules that reach every file, and that thousands of imports break.
WIDE_RULES = """
[[rules]]
type = "independent"
name = "all components"
modules = ["homeassistant.components.*"]
[[rules]]
type = "acyclic"
name = "acyclic"
within = ["homeassistant"]
[[rules]]
type = "layers"
name = "containers"
containers = ["homeassistant.components.*"]
layers = ["(sensor)", "(coordinator)", "(const)"]
"""
RUNS = 5


def cold_run(root, *command):
    """The least wall time, and the least processor time."""
    times = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | {"XDG_CACHE_HOME": cache}
            started, before = time.perf_counter(), sum(os.times()[2:4])
            subprocess.run(
                [SCRIPTS / command[0], *command[1:]], cwd=root, env=environment, capture_output=True
            )
            times.append((time.perf_counter() - started, sum(os.times()[2:4]) - before))
    return tuple(map(min, zip(*times, strict=True)))


def edit_costs(root):
    """For each rule alone, the milliseconds that `update` and `findings` take after each kind of edit."""
    workspace, loaded, rng = open_workspace(root, live=True), load_settings(root), random.Random(0)
    codebase, earlier = workspace.codebase, workspace.codebase.copy()
    reference = Reference(earlier, {}, earlier.edges)
    quiet = Settings(disable=("upward-import", "import-cycle"))
    reviews = {
        each.rule.name: Checker(
            codebase,
            replace(loaded, by_folder=(replace(loaded.own, settings=quiet, rules=(each,)),)),
            reference,
            Baseline(),
            False,
        )
        for each in loaded.rules
    }
    for checker in reviews.values():
        checker.prepare()
    paths = sorted(codebase.edges)
    core = [path for path in paths if "/components/" not in path]
    costs = {name: {"move": [], "add": [], "delete": []} for name in reviews}
    for path in [*rng.sample(paths, 50), *rng.sample(core, 50)]:
        text = (root / path).read_text("utf-8")
        added = f"\n{text}import {codebase.modules[rng.choice(rng.choice([paths, core]))]}\n"
        for edit, content in (("move", "\n" + text), ("add", added), ("delete", None)):
            change = workspace.edit(path, content)
            for name, checker in reviews.items():
                started = time.process_time()
                checker.update(change)
                checker.findings(path)
                costs[name][edit].append(1000 * (time.process_time() - started))
    return costs


def main(folder):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        others = shutil.ignore_patterns("*.json", "*.yaml", "translations")
        shutil.copytree(Path(folder, "homeassistant"), root / "homeassistant", ignore=others)
        (root / ".importlinter").write_text(CONTRACTS)
        print("Same verdicts:", our_verdicts(root) == import_linter_verdicts(root))
        ours, theirs = cold_run(root, "archline", "check"), cold_run(root, "lint-imports", "--no-cache")
        for label, mine, other in zip(("wall", "processor"), ours, theirs, strict=True):
            print(f"{label:9}  archline {mine:.2f} s  lint-imports {other:.2f} s  ratio {other / mine:.1f}")
        (root / "archline.toml").write_text(WIDE_RULES)
        print("\nMilliseconds for each edit: median / 95th percentile")
        for name, edits in edit_costs(root).items():
            cells = (
                f"{edit} {statistics.median(times):.2f} / {statistics.quantiles(times, n=20)[-1]:5.2f}"
                for edit, times in edits.items()
            )
            print(f"{name:15}", *cells, sep="  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
