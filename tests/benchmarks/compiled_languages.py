"""Times a cold `graph` of a project, and the judging of edits to its file of nearest 2,000 lines.

    python -m tests.benchmarks.compiled_languages SUFFIX FOLDER

SUFFIX is java, kt, cs, go, rs or c. An edit is timed in a live project, from the new text to its findings.
"""

import argparse
import gc
import re
import time
from pathlib import Path
from statistics import median

from archline.api.live_project import LiveProject
from archline.graph.imports import Role
from tests.benchmarks.speed import seconds
from tests.support import SCRIPTS

LINES = 2000
ROUNDS = 21
# For each suffix and kind of edit: the text after which it goes, and what is typed in round `n`.
EDITS = {
    "java": {
        "a statement": (r"\) \{\n(?= {8}\w)", "String typed = String.valueOf(typed{n}).trim();\n"),
        "a half-typed statement": (r"\) \{\n(?= {8}\w)", "typed{n}.of(\n"),
        "an import": (r"\nimport .*\n", "import typed.Name{n};\n"),
        "a method": (r"\n {4}\}\n", "public void typed{n}() {{}}\n"),
    },
    "kt": {
        "a statement": (r"fun .*\{\n", "val typed = listOf(typed{n}).size\n"),
        "a half-typed statement": (r"fun .*\{\n", "typed{n}.of(\n"),
        "an import": (r"\nimport .*\n", "import typed.Name{n}\n"),
        "a method": (r"\n {4}\}\n", "fun typed{n}() {{}}\n"),
    },
    "cs": {
        "a statement": (r"public .*\)\n +\{\n", "var typed = typed{n}.Trim();\n"),
        "a half-typed statement": (r"public .*\)\n +\{\n", "typed{n}.Of(\n"),
        "an import": (r"\nusing .*\n", "using Typed.Name{n};\n"),
        "a method": (r"\}\n\n(?= +public )", "public void Typed{n}() {{}}\n"),
    },
    "go": {
        "a statement": (r"\nfunc .*\{\n", "typed := typed{n}.Trim()\n"),
        "a half-typed statement": (r"\nfunc .*\{\n", "typed{n}.Of(\n"),
        "an import": (r"\nimport \(\n", '"typed/name{n}"\n'),
        "a function": (r"\n\}\n", "func Typed{n}() {{}}\n"),
    },
    "rs": {
        "a statement": (r"fn .*\{\n", "let typed = typed{n}.trim();\n"),
        "a half-typed statement": (r"fn .*\{\n", "typed{n}.of(\n"),
        "an import": (r"\nuse .*;\n", "use typed::Name{n};\n"),
        "a function": (r"\n\}\n", "pub fn typed{n}() {{}}\n"),
    },
    "c": {
        "a statement": (r"\n\}\n", "int typed{n};\n"),
        "an include": (r"\n#include .*\n", '#include "typed{n}.h"\n'),
    },
}


def time_edits(project, folder, path, text, anchor, typed):
    places = [found.end() for found in re.finditer(anchor, text)]
    place, times = places[len(places) // 2], []
    for n in range(ROUNDS):
        start = time.perf_counter()
        project.edit(folder / path, text[:place] + typed.format(n=n) + text[place:])
        project.checker.findings(path)
        times.append((time.perf_counter() - start) * 1000)
    project.edit(folder / path, text)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suffix", choices=EDITS)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    folder, graph = arguments.folder.resolve(), [SCRIPTS / "archline", "graph", "--format", "json"]
    cold = median(seconds(graph, folder, {"ARCHLINE_NO_CACHE": "1"}) for _ in range(3))
    project = LiveProject(folder, {})
    project.checker.prepare()
    gc.freeze()  # As the server does once a project has loaded.
    roles = project.codebase.roles
    own = [path for path in roles if path.endswith(f".{arguments.suffix}")]
    print(f"{len(roles):,} files, {len(own):,} in the language: graph {cold:.2f} s")
    texts = {path: (folder / path).read_text("utf-8") for path in own if roles[path] == Role.SOURCE}
    path = min(texts, key=lambda path: abs(texts[path].count("\n") - LINES))
    print(f"{path} has {len(texts[path].splitlines()):,} lines")
    for label, edit in EDITS[arguments.suffix].items():
        times = time_edits(project, folder, path, texts[path], *edit)
        print(f"  {label}: median {median(times):.1f} ms, first {times[0]:.1f} ms")


if __name__ == "__main__":
    main()
