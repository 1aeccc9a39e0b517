"""Times `check --since` after one new import at random, to find the edits that cost far more than most.

    python -m tests.benchmarks.new_imports FOLDER...

Each folder holds Python packages, or sources in JavaScript or TypeScript. A copy of it is edited.
"""

import posixpath
import random
import re
import shutil
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import archline, commit, edges

TRIALS = 30

_DEFINED = re.compile(r"(?m)^(?:def|class|export (?:function|class|const)) (\w+)")
_SUFFIXES = (".py", ".js", ".ts", ".tsx")


def import_line(source, target, name):
    if source.endswith(".py"):
        module = target.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        return f"from {module} import {name} as probe"
    path = posixpath.relpath(target, posixpath.dirname(source) or ".")
    return f'import {{ {name} as probe }} from "./{path}"; export const probed = () => probe;'


def new_imports(root):
    """Each a file and a line for it. A file is chosen as often as it is imported, so hubs come up most."""
    chance = random.Random(0)
    sources = sorted(target for _, target, _ in edges(root) if target.endswith(_SUFFIXES))
    names = {path: _DEFINED.findall((root / path).read_text("utf-8")) for path in dict.fromkeys(sources)}
    for source in chance.choices(sources, k=TRIALS):
        others = (path for path in names if path != source and path.endswith(".py") == source.endswith(".py"))
        if targets := [path for path in others if names[path]]:
            target = chance.choice(targets)
            yield source, import_line(source, target, chance.choice(names[target]))


def seconds_with(root, path, line):
    text = (root / path).read_bytes()
    (root / path).write_bytes(text + f"\n{line}\n".encode())
    start = time.perf_counter()
    done = archline("check", root, "--since", "HEAD")
    seconds = time.perf_counter() - start
    (root / path).write_bytes(text)
    assert done.returncode in (0, 1), done.stderr
    return seconds


def main():
    for folder in map(Path, sys.argv[1:]):
        with TemporaryDirectory() as scratch:
            root = Path(scratch).resolve() / folder.name
            commit(shutil.copytree(folder, root, symlinks=True, ignore=shutil.ignore_patterns(".git")))
            archline("check", root, "--since", "HEAD")  # It fills the cache.
            times = sorted((seconds_with(root, *edit), edit) for edit in new_imports(root))
        median, (worst, (path, line)) = statistics.median(seconds for seconds, _ in times), times[-1]
        print(f"{folder.name}: median {median:.1f} s, worst {worst:.1f} s, for {path}: {line}", flush=True)


if __name__ == "__main__":
    main()
