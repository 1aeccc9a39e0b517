"""What ten times the files cost each command: python -m tests.benchmarks.growth

Projects of each shape are generated from a seed, with a history and with edits that are not committed.
Times are processor times, so runs share the cores. Each starts with no cache but the compiled kernels.
The exit status is 1 if a ratio is too high. It needs Linux.
"""

import argparse
import os
import random
import resource
import shlex
import signal
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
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
    "cluster": "cluster --format json",
    "compare": "compare . folders",
    "layers": "layers",
    "stability": "stability --runs 2",
}


def module_of(number, has_folders):
    return f"app.part{number // FILES_PER_FOLDER}.file{number}" if has_folders else f"app.file{number}"


def path_of(number, has_folders):
    return module_of(number, has_folders).replace(".", "/") + ".py"


def choose_targets(number, size, upward_share, chance):
    """Half of the imports stay near the file. The others lead anywhere, which makes one tangle of it all."""
    targets = {0} if number % 2 else set()  # Most projects have a file that half of the others use.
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


def processor_seconds(words, root, kernels, limit):
    """None if the command was stopped at the limit."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as errors:
        Path(cache, "archline").mkdir()
        Path(cache, "archline", "kernels").symlink_to(kernels)
        command, env = [SCRIPTS / "archline", *words], os.environ | {"XDG_CACHE_HOME": cache}
        with subprocess.Popen(
            command, cwd=root, env=env, stdout=subprocess.DEVNULL, stderr=errors
        ) as process:
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (limit, limit))
            _, status, usage = os.wait4(process.pid, 0)
        if (code := os.waitstatus_to_exitcode(status)) == -signal.SIGKILL:
            return None
        errors.seek(0)
        told = errors.read()
        assert code in (0, 1) and b"Traceback" not in told, told
        return usage.ru_utime + usage.ru_stime


def measure(work, shape, sizes, limit, command):
    """The command's time at each size."""
    times = []
    for size in sizes:
        numbers = {"low": 1, "middle": size // 2, "high": size - 1}
        paths = {name: path_of(number, SHAPES[shape][1]) for name, number in numbers.items()}
        words = shlex.split(COMMANDS[command].format(**paths))
        times.append(processor_seconds(words, work / f"{shape}-{size}", work / "kernels", limit))
    return times


def prepare(work, shape, sizes, limit):
    """Generates the projects. The first time, it also compiles the kernels, which would hide the growth."""
    for size in sizes:
        if not (root := work / f"{shape}-{size}").exists():
            generate(root, shape, size)
    if not (work / "kernels").exists():
        (work / "kernels").mkdir()
        for command in ("map-json", "stability"):
            measure(work, shape, sizes[-1:], limit, command)


def shown(seconds):
    return "too long" if seconds is None else f"{seconds:.2f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS), metavar="NAME")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--files", type=int, default=500, help="the size of the smaller project")
    parser.add_argument("--limit", type=int, default=60, help="the processor seconds that one run may take")
    parser.add_argument("--work", type=Path, help="keep the projects here, to profile them")
    given, too_high = parser.parse_args(), 0
    sizes = given.files, 10 * given.files
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        work = (given.work or Path(scratch)).resolve()
        for shape in given.shapes:
            prepare(work, shape, sizes, given.limit)
            print(f"{shape:<14}{sizes[0]:>10,}{sizes[1]:>10,}", flush=True)
            times = pool.map(partial(measure, work, shape, sizes, given.limit), given.commands)
            for command, (small, large) in zip(given.commands, times, strict=True):
                too_high += not (small and large) or large > MOST_RATIO * small
                ratio = f"{large / small:.1f}x" if small and large else ""
                print(f"  {command:<12}{shown(small):>10}{shown(large):>10}{ratio:>8}", flush=True)
    raise SystemExit(bool(too_high))


if __name__ == "__main__":
    main()
