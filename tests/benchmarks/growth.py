"""What ten times the files cost each command: python -m tests.benchmarks.growth

Projects of each shape are generated from a seed, with a history and with edits that are not committed.
Times are processor times, so other work matters little. The exit status is 1 if a ratio is too high.
"""

import argparse
import os
import random
import resource
import shlex
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.support import SCRIPTS, commit

MOST_RATIO = 15
IMPORTS_PER_FILE = 5
FILES_PER_FOLDER = 20
FILES_PER_COMMIT = 4
COMMITS = 8
# The share of the imports that lead upward, and whether there are folders.
SHAPES = {"flat": (0.5, False), "folders": (0.1, True), "layered": (0.0, True)}
COMMANDS = {
    "graph": "graph --format json",
    "check": "check",
    "check-all": "check --all --misplaced",
    "check-since": "check --since HEAD",
    "map": "map",
    **{
        f"map-{name}": f"map --format {name}"
        for name in ("json", "html", "markdown", "mermaid", "dot", "csv")
    },
    "explain": "explain {middle}",
    "why": "why {high} {low}",
    "related": "related {middle}",
    "hotspots": "hotspots",
    "cuts": "cuts",
    "move": "move --dry-run {middle} app/moved.py",
    "fix": "fix",
    "diff": "diff HEAD",
    "init": "init --print",
    "cluster": "cluster --format json --output {clusters}",
    "compare": "compare {clusters} folders",
    "layers": "layers",
    "stability": "stability --runs 2",
}


def module_of(number, has_folders):
    return f"app.part{number // FILES_PER_FOLDER}.file{number}" if has_folders else f"app.file{number}"


def path_of(number, has_folders):
    return module_of(number, has_folders).replace(".", "/") + ".py"


def choose_targets(number, size, upward_share, chance):
    """Half of the imports stay near the file. The others lead anywhere, which makes one tangle of it all."""
    targets = set()
    for _ in range(IMPORTS_PER_FILE):
        reach = chance.choice((FILES_PER_FOLDER // 2, size))
        above, below = range(number + 1, size)[:reach], range(number)[-reach:]
        if side := above if chance.random() < upward_share else below:
            targets.add(chance.choice(side))
    return sorted(targets)


def text_of(number, targets, has_folders):
    """Names are used only inside a function, so no cycle crashes."""
    imports = "".join(f"import {module_of(target, has_folders)}\n" for target in targets)
    uses = ", ".join(f"{module_of(target, has_folders)}.run{target}" for target in targets)
    return f"{imports}\n\ndef run{number}():\n    return [{uses}]\n"


def append(file, text):
    file.write_text(file.read_text("utf-8") + text, "utf-8")


def generate(root, shape, size):
    (upward_share, has_folders), chance = SHAPES[shape], random.Random(0)
    files = [root / path_of(number, has_folders) for number in range(size)]
    for folder in {root / "app", *(file.parent for file in files)}:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "__init__.py").touch()
    for number, file in enumerate(files):
        targets = choose_targets(number, size, upward_share, chance)
        file.write_text(text_of(number, targets, has_folders), "utf-8")
    commit(root)
    for _ in range(COMMITS):
        for file in (files[size // 2], *chance.sample(files, FILES_PER_COMMIT - 1)):
            append(file, "# Changed.\n")
        commit(root)
    append(files[size // 4], f"import {module_of(size - 1, has_folders)}\n")


def processor_seconds(words, root, cache, limit):
    """None if the command was stopped at the limit."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [SCRIPTS / "archline", *words],
        cwd=root,
        env=os.environ | {"XDG_CACHE_HOME": str(cache)},
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
    )
    if done.returncode == -signal.SIGKILL:
        return None
    assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, done.stderr
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(work, shape, size, command, limit):
    root, has_folders = work / f"{shape}-{size}", SHAPES[shape][1]
    if not root.exists():
        generate(root, shape, size)
    numbers = {"low": 0, "middle": size // 2, "high": size - 1}
    paths = {name: path_of(number, has_folders) for name, number in numbers.items()}
    paths["clusters"] = f"../{root.name}.json"
    return processor_seconds(shlex.split(COMMANDS[command].format(**paths)), root, work / "cache", limit)


def shown(seconds):
    return "too long" if seconds is None else f"{seconds:.2f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS), metavar="NAME")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--files", type=int, default=500, help="the size of the smaller project")
    parser.add_argument("--limit", type=int, default=30, help="the processor seconds that one run may take")
    parser.add_argument("--work", type=Path, help="keep the projects here, to profile them")
    given, too_high = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as scratch:
        work = (given.work or Path(scratch)).resolve()
        for shape in given.shapes:
            print(f"{shape:<14}{given.files:>10,}{10 * given.files:>10,}", flush=True)
            for command in given.commands:
                small = measure(work, shape, given.files, command, given.limit)
                large = small and measure(work, shape, 10 * given.files, command, given.limit)
                too_high += not large or large > MOST_RATIO * small
                ratio = f"{large / small:.1f}x" if large else ""
                print(f"  {command:<12}{shown(small):>10}{shown(large):>10}{ratio:>8}", flush=True)
    raise SystemExit(bool(too_high))


if __name__ == "__main__":
    main()
