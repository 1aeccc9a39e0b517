"""Holds the C and C++ reader to `gcc -H`, and compares its lexer with tree-sitter.

    python -m tests.benchmarks.c_edges PROJECT... [--show N]

Each project has been configured, so that it has `build/compile_commands.json`. Every command is run through
the preprocessor. `-H` is silent on an include that a guard makes needless, so `-dI` lists the includes that
ran, and `-H` is asked about each of those that it passed over. The result is kept in the build folder.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import time
from functools import cache
from pathlib import Path

from tree_sitter import Query, QueryCursor

from archline.languages.c import preprocessor
from archline.languages.c.roles_and_suffixes import LANGUAGE
from archline.languages.syntax import Source, grammar
from tests.support import open_workspace

MARKER_OR_INCLUDE = re.compile(r'(?m)^# \d+ "([^"]+)"( 1)?.*|^#include ([<"].+[>"])')


def preprocess(entry, *more, text=None):
    words = entry.get("arguments") or shlex.split(entry["command"])
    del words[words.index("-o") : words.index("-o") + 2]
    words = [word for word in words[1:] if word not in ("-c", entry["file"])]
    language = "c" if entry["file"].endswith(".c") else "c++"
    command = ["gcc", "-x", language, "-E", "-H", *more, *words, "-" if text else entry["file"]]
    return subprocess.run(
        command,
        cwd=entry["directory"],
        input=text,
        capture_output=True,
        text=True,
        errors="replace",
        check=not text,
    )


def ask_gcc(root):
    """The edges, and the includes that ran, as (file, operand)."""
    pairs, ran, probed = set(), set(), {}
    for entry in json.loads((root / "build/compile_commands.json").read_text()):

        def relative(path, entry=entry):
            return os.path.relpath(os.path.join(entry["directory"], path), root)

        done = preprocess(entry, "-dI")
        stack = [relative(entry["file"])]
        for dots, path in re.findall(r"(?m)^(\.+) (.+)", done.stderr):
            stack[len(dots) :] = [relative(path)]
            pairs.add((stack[-2], stack[-1]))
        current, waiting, passed_over = None, None, set()
        for path, entered, operand in MARKER_OR_INCLUDE.findall(done.stdout):
            current = path or current
            if operand:
                waiting = (relative(current), operand)
                passed_over.add(waiting)
                ran.add(waiting)
            elif entered:
                passed_over.discard(waiting)
        flags = tuple(
            re.findall(r"-(?:I|iquote|isystem) ?\S+", entry.get("command") or " ".join(entry["arguments"]))
        )
        for file, operand in passed_over:
            folder = os.path.dirname(file)
            if file.startswith(".."):
                continue
            if (key := (folder, operand, flags)) not in probed:
                tree = preprocess(entry, "-iquote", root / folder, text=f"#include {operand}\n").stderr
                probed[key] = re.search(r"(?m)^\. (.+)", tree)
            if probed[key]:
                pairs.add((file, relative(probed[key][1])))
    return sorted(pairs), sorted(ran)


def oracle(root):
    kept = root / "build/gcc-includes.json"
    if not kept.exists():
        kept.write_text(json.dumps(ask_gcc(root)))
    return ({tuple(pair) for pair in pairs} for pairs in json.loads(kept.read_text()))


def compare(root, with_database, shown):
    pairs, ran = oracle(root)
    workspace = open_workspace(root, exclude=("/build/",), live=True)
    if not with_database:
        workspace.edit("build/compile_commands.json", "[]")
    links = workspace.codebase.links
    truth = {(a, b) for a, b in pairs if a in links and b in links and a != b}
    compiled = {file for pair in pairs for file in pair}
    found = [
        (file, link)
        for file in compiled & set(links)
        for link in links[file]
        if link.target not in (None, file) and not link.names
    ]
    everything = {(file, link.target) for file, link in found}
    ours = {(file, link.target) for file, link in found if (file, link.site.module) in ran}
    agreed = len(ours & truth)
    print(
        f"{root.name}, {'with' if with_database else 'without'} its commands: {len(truth):,} edges, "
        f"precision {agreed / len(ours):.2%}, recall {agreed / len(truth):.2%}; "
        f"{len(everything - ours)} more in branches that this build skips "
        f"(precision {len(everything & truth) / len(everything):.2%} if those count as wrong)"
    )
    if shown:
        print("  extra:", sorted(ours - truth)[:shown], "\n  missing:", sorted(truth - ours)[:shown])


@cache
def include_query(language):
    return Query(language, "(preproc_include) @include")


def lexed_includes(text):
    commands = preprocessor.preprocess(text).commands
    return {text.count("\n", 0, each.start) for each in commands if each.word.startswith("i")}


def parsed_includes(path, text):
    language = grammar("tree_sitter_c" if path.suffix == ".c" else "tree_sitter_cpp")
    found = QueryCursor(include_query(language)).captures(Source(language, str(path), text).root)
    return {node.start_point[0] for node in found.get("include", ())}


def compare_with_parser(root):
    texts = {
        path: path.read_text(errors="replace") for path in root.rglob("*") if path.suffix in LANGUAGE.suffixes
    }
    start = time.process_time()
    lexed = {(path, line) for path, text in texts.items() for line in lexed_includes(text)}
    middle = time.process_time()
    parsed = {(path, line) for path, text in texts.items() for line in parsed_includes(path, text)}
    print(
        f"{root.name}: the lexer finds {len(lexed):,} includes in {middle - start:.2f} s; tree-sitter misses "
        f"{len(lexed - parsed)} of them, adds {len(parsed - lexed)}, "
        f"and takes {time.process_time() - middle:.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--show", type=int, default=0, help="list this many of each kind of difference")
    arguments = parser.parse_args()
    for root in map(Path.resolve, arguments.projects):
        compare(root, True, arguments.show)
        compare(root, False, arguments.show)
        compare_with_parser(root)


if __name__ == "__main__":
    main()
