"""Holds the TypeScript reader to the compiler's own resolution.

    npm install --prefix FOLDER typescript@5 rxjs effect@3 three
    python -m tests.benchmarks.typescript_accuracy FOLDER [PROJECT...]

With no projects named, it takes the sources of the three packages.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import edges, open_workspace

FLOOR = 99.5
PARTS = {"rxjs": ["src"], "effect": ["src"], "three": ["src", "examples", "build"]}


def copy_sources(installed, name, scratch):
    """A package as its repository has it: the sources and the manifests, outside `node_modules`."""
    package, copy = installed / "node_modules" / name, Path(scratch).resolve() / name
    for part in PARTS[name]:
        shutil.copytree(package / part, copy / part)
    for manifest in (*package.glob("package.json"), *package.glob("tsconfig.json")):
        shutil.copy(manifest, copy)
    return copy


def compare(installed, root):
    oracle = Path(__file__).with_name("typescript_oracle.cjs")
    command = ["node", oracle, installed / "node_modules/typescript", root]
    compiler = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    workspace = open_workspace(root)
    files = set(compiler["files"])
    theirs = {(a, b) for a, b in compiler["edges"] if a != b and b in files}
    kinds = {(a, b): kind for a, b, kind in edges(workspace) if a in files and b in files}
    shared = theirs & kinds.keys()
    precision, recall = 100 * len(shared) / len(kinds), 100 * len(shared) / len(theirs)
    print(
        f"{root.name}: {len(files):,} files, {len(theirs):,} edges by tsc {compiler['version']}, "
        f"precision {precision:.2f}%, recall {recall:.2f}%"
    )
    show("only tsc", theirs - shared)
    show("only ours", kinds.keys() - shared)
    emitted = set(map(tuple, compiler["emitted"]))
    if typed := {(a, b) for a, b in shared if a.endswith(("ts", "tsx"))}:
        differing = {edge for edge in typed if (kinds[edge] != "type") != (edge in emitted)}
        print(f"  type-only or not, as tsc emits: {len(typed) - len(differing):,} of {len(typed):,}")
        show("only tsc keeps", differing & emitted)
        show("only tsc erases", differing - emitted)
    return min(precision, recall) >= FLOOR


def show(label, pairs, most=12):
    for source, target in sorted(pairs)[:most]:
        print(f"  {label}: {source} -> {target}")
    if len(pairs) > most:
        print(f"  {label}: {len(pairs) - most} more")


def main(installed, *projects):
    with TemporaryDirectory() as scratch:
        roots = projects or [copy_sources(installed, name, scratch) for name in PARTS]
        verdicts = [compare(installed, root) for root in roots]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(*(Path(argument).resolve() for argument in sys.argv[1:])))
