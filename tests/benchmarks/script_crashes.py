"""Holds `import-fails` to Node.js: adds one import or use at a time to a real package of ES modules.

    npm install --prefix FOLDER three
    python -m tests.benchmarks.script_crashes FOLDER three/src/Three.js [PACKAGE/ENTRY...]

This runs the packages' code, so choose ones that you trust.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from archline import open_project
from archline.graph.algorithms import components
from tests.support import commit, edges, write

TRIALS = 80

# Prints, for each export of each file, the uses that work once the whole package has loaded.
_LIST_USES = """
const [entry, ...files] = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));
const print = process.stdout.write.bind(process.stdout);
console.log = console.warn = console.error = () => {};
process.on("unhandledRejection", () => {});
await import(entry);
function works(use, probe) {
  // A promise could fail later, for reasons of its own.
  try { return !(new Function("probe", `return ${use}`)(probe) instanceof Promise); } catch { return false; }
}
const uses = ["[probe];", "probe.member;", "class Probe extends probe {}", "probe();", "new probe();"];
const found = [];
for (const file of files) {
  const exported = Object.entries(await import(file));
  found.push(exported.map(([name, value]) => [name, uses.filter((use) => works(use, value))]));
}
print(JSON.stringify(found), () => process.exit());
"""


def lay_out(installed, entry, scratch):
    """The files that the entry loads, as a repository of their own. Returns it, and what each file loads."""
    package, main = re.fullmatch(r"((?:@[^/]+/)?[^/]+)/(.+)", entry).groups()
    root = Path(scratch).resolve() / "package"
    shutil.copytree(installed / "node_modules" / package, root, ignore=shutil.ignore_patterns("node_modules"))
    os.symlink(installed / "node_modules", root.parent / "node_modules")
    for file in [*root.rglob("*.*ts"), *root.rglob("package.json")]:  # They would make other entries.
        file.unlink()
    write(root, {"package.json": json.dumps({"type": "module", "main": main})})
    imports = {}
    for source, target, kind in sorted(edges(root)):
        imports.setdefault(source, []).extend([target] * (kind == "runtime"))

    def loaded_by(path):
        return {file for files in components([path], lambda each: imports.get(each, ())) for file in files}

    loads = {path: loaded_by(path) for path in sorted(loaded_by(main))}
    for file in [file for file in root.rglob("*.*js") if file.is_file()]:
        if file.relative_to(root).as_posix() not in loads:
            file.unlink()
    return commit(root), main, loads, imports


def working_uses(root, main, paths):
    asked = json.dumps([(root / path).as_uri() for path in (main, *paths)])
    command = ["node", "--input-type=module", "-e", _LIST_USES]
    listed = subprocess.run(command, input=asked, stdout=subprocess.PIPE, text=True, check=True).stdout
    return {path: exports for path, exports in zip(paths, json.loads(listed), strict=True) if exports}


def random_edit(rng, root, source, target, exports):
    """An import at the top or the end of the file. Most are used at once."""
    name, uses = rng.choice(exports)
    specifier = "./" + Path(os.path.relpath(root / target, (root / source).parent)).as_posix()
    statement = f"import {{ {name} as probe }} from '{specifier}';"
    use = rng.choice(uses) if rng.random() < 0.7 else "const later = () => probe;"
    text = (root / source).read_text("utf-8")
    added = f"{statement} {{ {use} }}"
    return added, f"{added}\n{text}" if rng.random() < 0.5 else f"{text}\n{added}\n"


def node_error(root, main, source, text):
    before = (root / source).read_bytes()
    write(root, {source: text})
    done = subprocess.run(["node", main], cwd=root, capture_output=True, text=True)
    write(root, {source: before})
    return done.returncode and next((line for line in done.stderr.splitlines() if "Error" in line), "failed")


def trials(installed, entry, rng):
    """How often each pair came up: whether Node fails, and whether we say so."""
    counts = Counter()
    with TemporaryDirectory() as scratch:
        root, main, loads, imports = lay_out(installed, entry, scratch)
        exports = working_uses(root, main, list(loads))
        project = open_project(root, since="HEAD")
        pairs = [(a, b) for a in loads for b in exports if a != b]
        closing = [(a, b) for a, b in pairs if a in loads[b]]
        old = [(a, b) for a, b in closing if b in imports.get(a, ())]
        for _ in range(TRIALS):
            source, target = rng.choice(rng.choices([closing, old or closing, pairs], [6, 2, 2])[0])
            added, text = random_edit(rng, root, source, target, exports[target])
            is_marked = any(
                each.code == "import-fails" for each in project.with_overlay({source: text}).check()
            )
            error = node_error(root, main, source, text)
            counts[bool(error), is_marked] += 1
            if bool(error) != is_marked:
                print(f"  {source}: {added} {error or 'It loads.'}")
    print(f"{entry}: {len(loads)} files, {describe(counts)}", flush=True)
    return counts


def describe(counts):
    marked, wrong = counts[True, True], counts[False, True]
    failing, loading = marked + counts[True, False], wrong + counts[False, False]
    return f"{marked} of {failing} failures marked, and {wrong} of {loading} that load"


def main(installed, *entries):
    total = sum(
        (trials(Path(installed).resolve(), entry, random.Random(entry)) for entry in entries), Counter()
    )
    right = total[True, True]
    recall, precision = right / (right + total[True, False]), right / max(1, right + total[False, True])
    print(f"In all: {describe(total)}. Recall {recall:.1%}, precision {precision:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
