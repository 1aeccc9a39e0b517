"""Times the TypeScript reader: cold beside dependency-cruiser and fallow, and on edits to a long file.

npm install --prefix FOLDER typescript@5 rxjs effect@3 three dependency-cruiser fallow
python -m tests.benchmarks.typescript_speed FOLDER [RUNS]
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from archline.api.live_project import LiveProject
from tests.benchmarks.typescript_accuracy import copy_sources
from tests.support import SCRIPTS

QUIET = {"DO_NOT_TRACK": "1", "FALLOW_UPDATE_CHECK": "off"}
TYPED = {
    "a statement": "const typed = {}",
    "half a statement": "const typed = f({},",
    "an import": "import {{ typed{} }} from './elsewhere.js'",
}


def commands(installed):
    """Each reads the whole of `src` with no cache, type-only imports included."""
    tools = installed / "node_modules/.bin"
    return {
        "archline": [SCRIPTS / "archline", "graph", "src", "--format", "json"],
        "dependency-cruiser": [
            *(tools / "depcruise", "src", "--no-config", "--ts-pre-compilation-deps"),
            *("--do-not-follow", "node_modules", "--output-type", "json"),
        ],
        "fallow": [tools / "fallow", "dead-code", "--circular-deps", "--no-cache", "--format", "json"],
    }


def seconds(command, root):
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, env=os.environ | QUIET, capture_output=True)
    assert done.returncode in (0, 1) and done.stdout, done.stderr
    return time.perf_counter() - start


def time_edits(root):
    """From the changed text to the findings of every file that it affects."""
    texts = {file: file.read_text("utf-8") for file in sorted(root.glob("src/**/*.[jt]s"))}
    file = min(texts, key=lambda each: abs(texts[each].count("\n") - 2000))
    lines = texts[file].split("\n")
    middle = next(n for n in range(len(lines) // 2, len(lines)) if lines[n] in ("}", "})"))
    project = LiveProject(root, {file: texts[file]})
    project.findings()
    print(f"  edits to {file.relative_to(root)}, {len(lines):,} lines:")
    for label, typed in TYPED.items():
        times = []
        for count in range(21):
            text = "\n".join([*lines[: middle + 1], typed.format(count), *lines[middle + 1 :]])
            start = time.process_time()
            for path in project.edit(file, text) or ():
                project.checker.findings(path)
            times.append(time.process_time() - start)
        print(f"    {label}: {1000 * median(times):.1f} ms")


def main(installed, runs):
    for name in ("effect", "three"):
        with TemporaryDirectory() as scratch:
            root = copy_sources(installed, name, scratch)
            for other in ("examples", "build"):
                shutil.rmtree(root / other, ignore_errors=True)
            print(f"{name}:")
            times = {
                tool: median(seconds(command, root) for _ in range(runs))
                for tool, command in (commands(installed) if runs else {}).items()
            }
            for tool, taken in times.items():
                print(f"  {tool}: {taken:.2f} s, {taken / times['archline']:.1f} times ours")
            time_edits(root)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 3)
