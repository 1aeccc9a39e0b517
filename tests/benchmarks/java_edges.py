"""Holds the Java reader to `jdeps -v`, and to `javac` where constants are inlined.

    python -m tests.benchmarks.java_edges JDK_HOME SOURCES MODULE... [--show N]

SOURCES is the unpacked `lib/src.zip` of that JDK. Only the edges inside a module count. What the JDK's tools
print is kept in SOURCES, since they take far longer than we do.
"""

import argparse
import re
import subprocess
from collections import Counter
from pathlib import Path

from tests.support import edges

# The types that belong to the language, which only `java.base` has edges to. Compiled code refers to most
# where the source does not: for `+` on strings, lambdas, `assert`, enums, records, boxing, `finally`, for-
# each loops and the implicit superclass. It is the other way round with the annotations, which the compiler
# erases.
BUILT_IN = re.compile(
    r"java/lang/(invoke/(Method\w+|CallSite|\w+[fF]actory|TypeDescriptor)|runtime/\w+|annotation/Annotation"
    r"|Object|String|StringBuilder|Class|Throwable|AssertionError|NoSuchFieldError|Enum|Record|Integer|Long"
    r"|Boolean|Character|Byte|Short|Double|Float|Override|SuppressWarnings)\.java"
    r"|java/util/(Iterator|Objects)\.java|java/io/Serial\.java"
)


def output_of(command, kept):
    if not kept.exists():
        kept.write_text(subprocess.run(command, check=True, capture_output=True, text=True).stdout)
    return kept.read_text()


def oracle(jdk, folder):
    """Sets of pairs of files: `compiled` from jdeps, and `named` and `constant` from javac."""
    helper = Path(__file__).with_name("JavacUses.java")
    javac = output_of([jdk / "bin/java", helper, folder], Path(f"{folder}.javac"))
    jdeps = output_of([jdk / "bin/jdeps", "-v", "-filter:none", "-m", folder.name], Path(f"{folder}.jdeps"))
    rows = [line.split("\t") for line in javac.splitlines()]
    files = {name: path for kind, path, name in rows if kind == "declares"}

    def file_of(name):
        return files.get(name.partition("$")[0])

    rows += [("compiled", file_of(a), b) for a, b in re.findall(r"(?m)^\s+(\S+)\s+-> (\S+)", jdeps)]
    pairs = {kind: set() for kind in ("compiled", "named", "constant", "declares")}
    for kind, source, name in rows:
        if source and file_of(name) not in (None, source):
            pairs[kind].add((source, file_of(name)))
    return pairs


def score(ours, truth):
    agreed = len(ours & truth)
    return f"{len(truth):,} edges, precision {agreed / len(ours):.2%}, recall {agreed / len(truth):.2%}"


def compare(jdk, folder, shown):
    """Prints one module's figures, and returns our edges and the true ones."""
    pairs = oracle(jdk, folder)
    truth = pairs["compiled"] | pairs["constant"]
    ours = {(source, target) for source, target, _ in edges(folder) if not source.endswith("-info.java")}
    named = {pair for pair in pairs["named"] if not pair[0].endswith("-info.java")}
    built_in = {pair for pair in ours | truth if BUILT_IN.fullmatch(pair[1])}
    print(f"{folder.name}: {score(ours, truth)}")
    if built_in:
        print(f"  without the language's own types: {score(ours - built_in, truth - built_in)}")
    differences = {
        "extra, named in source but erased": (ours - truth) & named,
        "extra, other": ours - truth - named,
        "missing, named in source": named - ours,
        "missing, the language's own types": (truth - ours - named) & built_in,
        "missing, not inferred": truth - ours - named - built_in,
    }
    for label, found in differences.items():
        print(f"  {label}: {len(found):,}")
        if shown and found:
            print("   ", Counter(Path(target).stem for _, target in sorted(found)).most_common(shown))
            sample = sorted(found)[:: len(found) // shown + 1]
            print("   ", [f"{Path(source).stem} > {Path(target).stem}" for source, target in sample])
    return ours, truth


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jdk", type=Path)
    parser.add_argument("sources", type=Path)
    parser.add_argument("modules", nargs="+")
    parser.add_argument("--show", type=int, default=0, help="list this many of each kind of difference")
    arguments = parser.parse_args()
    folders = [arguments.sources.resolve() / module for module in arguments.modules]
    ours, truth = zip(*(compare(arguments.jdk, folder, arguments.show) for folder in folders), strict=True)
    print(f"all: {score(set().union(*ours), set().union(*truth))}")


if __name__ == "__main__":
    main()
