"""Times one edit to a Java, C or C++ file in a live workspace: the scan, resolution and the new edges.

    python -m tests.benchmarks.java_c_edits FOLDER FILE

FILE is relative to FOLDER, and should have about 2,000 lines.
"""

import argparse
import re
import statistics
import time
from pathlib import Path

from tests.support import open_workspace

ROUNDS = 21
# For each kind of edit: the text after which it goes, and what is typed in round `n`.
JAVA = {
    "a statement": (r"\) \{\n(?= {8}\w)", "String typed = String.valueOf(typed{n}).trim();\n"),
    "a half-typed statement": (r"\) \{\n(?= {8}\w)", "typed{n}.of(\n"),
    "an import": (r"\nimport .*\n", "import typed.Name{n};\n"),
    "a method": (r"\n {4}\}\n", "public void typed{n}() {{}}\n"),
}
C = {
    "a statement": (r"\n\}\n", "int typed{n};\n"),
    "an include": (r"\n#include .*\n", '#include "typed{n}.h"\n'),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("file")
    arguments = parser.parse_args()
    start = time.process_time()
    workspace = open_workspace(arguments.folder, live=True)
    text = (arguments.folder / arguments.file).read_text()
    print(f"{len(workspace.codebase.edges):,} files opened in {time.process_time() - start:.1f} s of CPU")
    print(f"{arguments.file} has {len(text.splitlines()):,} lines")
    for label, (anchor, typed) in (JAVA if arguments.file.endswith(".java") else C).items():
        places = [found.end() for found in re.finditer(anchor, text)]
        place, times = places[len(places) // 2], []
        for n in range(ROUNDS):
            edited = text[:place] + typed.format(n=n) + text[place:]
            start = time.process_time()
            workspace.edit(arguments.file, edited)
            times.append((time.process_time() - start) * 1000)
        print(f"  {label}: median {statistics.median(times):.1f} ms, first {times[0]:.1f} ms")


if __name__ == "__main__":
    main()
