"""Real projects' own settings: do we give the verdicts of import-linter and tach?

    python -m tests.benchmarks.other_tools CHECKOUT...

Projects mostly keep their rules, so a copy of each is also checked with random imports added.
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path

from archline import read_snapshot
from archline.rules.module_tree import ModuleTree
from tests.rules.peers import import_linter_verdicts, our_tach_errors, our_verdicts, tach_errors

ROUNDS = 4
IMPORTS_A_ROUND = 5


def compare(root, scope):
    """The verdicts that agree, all verdicts, and those that are breaches."""
    if scope.packages:
        ours, theirs = our_verdicts(root), import_linter_verdicts(root)
        return len(ours.items() & theirs.items()), len(theirs), list(theirs.values()).count(False)
    ours, theirs = our_tach_errors(root), tach_errors(root)
    return len(ours & theirs), len(ours | theirs), len(theirs)


def add_imports(root, modules, rng):
    paths = sorted(path for path in modules if all(map(str.isidentifier, modules[path].split("."))))
    for _ in range(IMPORTS_A_ROUND):
        with (root / rng.choice(paths)).open("a") as file:
            file.write(f"\nimport {modules[rng.choice(paths)]}\n")


def main(checkouts):
    for checkout in map(Path, checkouts):
        project = read_snapshot(checkout).state
        for scope in dict.fromkeys(each.scope for each in project.loaded.rules):
            modules = {
                path: project.codebase.modules[path] for path in ModuleTree(project.codebase, scope).files
            }
            with tempfile.TemporaryDirectory() as scratch:
                root, rng = Path(scratch).resolve() / "copy", random.Random(0)
                shutil.copytree(checkout, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
                counts = [compare(root, scope)]
                for _ in range(ROUNDS):
                    add_imports(root, modules, rng)
                    counts.append(compare(root, scope))
            agreed, total, broken = map(sum, zip(*counts, strict=True))
            tool = "import-linter" if scope.packages else "tach"
            print(
                f"{checkout.name:26}{tool:15}as it is: {counts[0][0]}/{counts[0][1]}, "
                f"in all rounds: {agreed}/{total} agree ({broken} broken)"
            )


if __name__ == "__main__":
    main(sys.argv[1:])
