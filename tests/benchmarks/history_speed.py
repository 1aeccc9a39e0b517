"""Times the first reading of a clone's history, a later one, and `related` once the history is cached."""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from archline import read_snapshot
from tests.support import SCRIPTS, git

READ = """
from pathlib import Path
from archline.history.reading import read_history
assert read_history(Path.cwd()).notice is None
"""


def timed(command, root, cache):
    """Wall time and CPU time. The latter includes git's."""
    start, before = time.perf_counter(), os.times()
    env = os.environ | {"XDG_CACHE_HOME": cache}
    subprocess.run(command, cwd=root, env=env, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, used


def measure(root, runs):
    snapshot = read_snapshot(root)
    busiest = max(snapshot.graph().files, key=snapshot.history().changes)
    print(f"{root.name}: {int(git(root, 'rev-list', '--count', 'HEAD')):,} commits; asking about {busiest}")
    commands = {
        "first reading": [sys.executable, "-c", READ],
        "cached reading": [sys.executable, "-c", READ],
        "related, cached": [SCRIPTS / "archline", "related", busiest],
        "related, again": [SCRIPTS / "archline", "related", busiest],  # Now the project is cached too.
    }
    times = {name: [] for name in commands}
    for _ in range(runs):
        with TemporaryDirectory() as cache:
            for name, command in commands.items():
                times[name].append(timed(command, root, cache))
    for name, pairs in times.items():
        wall, used = map(median, zip(*pairs, strict=True))
        print(f"  {name:16} {wall:.2f} s, CPU {used:.2f} s")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="+", help="work trees with their whole history")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    for clone in arguments.clones:
        measure(clone.resolve(), arguments.runs)


if __name__ == "__main__":
    main()
