"""Moves code at random in real projects, has their tests or `tsc` judge it, and times it beside other tools.

    python -m tests.benchmarks.refactoring FOLDER [--parts PART...] [--projects NAME...] [--moves N]

docs/methods/refactoring.md says what FOLDER must hold. The projects are changed only in copies. This runs
the tests of the Python ones.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tarfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.server.editor import Editor, span
from tests.server.test_refactoring import ABLE
from tests.support import archline, archline_json, commit, git, write


class Subject(NamedTuple):
    name: str
    origin: str  # The name of a source distribution, or of a clone.
    sources: str  # A regular expression for the start of the paths that may move.
    revision: str = ""  # Only the TypeScript projects are clones.
    parts: tuple[str, ...] = ("safety", "speed")


SUBJECTS = (
    Subject("flask", "flask-3.1.2", "src/flask/"),
    Subject("jinja2", "jinja2-3.1.6", "src/jinja2/"),
    Subject("marshmallow", "marshmallow-4.0.1", "src/marshmallow/"),
    Subject("django", "django-5.2.7", "django/", parts=("speed", "fixes")),
    Subject("vue", "vuejs+core", r"packages/[^/]+/src/", "e2bede961"),
    Subject(
        "excalidraw",
        "excalidraw+excalidraw",
        r"packages/[^/]+/",
        "4872083c0444",
        ("safety", "speed", "plan", "fixes"),
    ),
)
BULKY = ("png", "jpg", "gif", "mp4", "ttf", "otf", "woff2", "pdf", "zip", "wasm")
DECLARATION = re.compile(
    r"^(?:def|class|export (?:async )?(?:function|const|class|interface|type)) (?!enum\b)([A-Za-z]\w*)", re.M
)
FUNCTION = re.compile(r"^(?:def|export (?:function|const)) ([a-z]\w+)", re.M)
# The projects' libraries are not installed, and nothing is written.
CHECKING = {
    "types": [],
    "composite": False,
    "incremental": False,
    "isolatedDeclarations": False,
    "noEmit": True,
}
ROPE = """
import sys
from rope.base.project import Project
from rope.refactor.move import create_move
project = Project(".", ropefolder=None)
move = create_move(project, project.get_file(sys.argv[1]))
assert move.get_changes(project.get_folder(sys.argv[2])).changes
"""


@contextmanager
def copy_of(folder, subject):
    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / subject.origin
        if subject.revision:
            git(scratch, "clone", "--shared", "--no-checkout", folder / subject.origin, root)
            git(root, "sparse-checkout", "set", "--no-cone", "/*", *(f"!*.{suffix}" for suffix in BULKY))
            git(root, "checkout", "--force", subject.revision)
            shutil.rmtree(root / ".git")  # The clone may be a partial one, to which nothing can be committed.
        else:
            with tarfile.open(folder / f"{subject.origin}.tar.gz") as archive:
                archive.extractall(scratch, filter="data")
            if "safety" not in subject.parts:
                shutil.rmtree(root / "tests")  # Django's have errors of syntax, at which rope stops.
        yield commit(root)


def imports_in(root, subject):
    """The pairs of an importing file and a file that may move."""
    pairs = ((edge["source"], edge["target"]) for edge in archline_json("graph", cwd=root)["edges"])
    return sorted(
        (source, target)
        for source, target in pairs
        if re.match(subject.sources, target)
        and target.endswith((".py", ".ts", ".tsx"))
        and "__" not in target
    )


def neighbours_of(rng, root, subject):
    """A random file that is imported, and all such files of its package."""
    files = sorted({target for _, target in imports_in(root, subject)})
    path = rng.choice(files)
    package = re.match(subject.sources, path)[0]
    return PurePosixPath(path), [PurePosixPath(file) for file in files if file.startswith(package)]


def file_move(rng, root, subject):
    path, others = neighbours_of(rng, root, subject)
    folder = rng.choice(sorted({other.parent for other in others}))
    return ["move", path, folder / f"moved_{path.name}"]


def declaration_move(rng, root, subject):
    """Half go to a new file, and half to one that is there."""
    while True:
        path, others = neighbours_of(rng, root, subject)
        if names := DECLARATION.findall((root / path).read_text("utf-8")):
            break
    name = rng.choice(names)
    other = rng.choice([other for other in others if other != path and other.suffix == path.suffix] or [path])
    is_new = other == path or rng.random() < 0.5
    return ["move", f"{path}:{name}", other.with_stem(f"moved_{name.lower()}") if is_new else other]


def passing_tests(folder, root):
    command = [folder / "venv/bin/python", "-B", "-m", "pytest", "-qrp", "-p", "no:cacheprovider", "tests"]
    command += ["--continue-on-collection-errors", "--tb=no"]
    done = subprocess.run(
        command, cwd=root, env=os.environ | {"PYTHONPATH": str(root / "src")}, capture_output=True, text=True
    )
    # A parameter can show an address or a module's name, so each test function's cases are only counted.
    return Counter(re.findall(r"(?m)^PASSED ([^\s\[]+)", done.stdout))


def compiler_errors(folder, root):
    """All of them, less their places and any paths, which a move rightly changes."""
    write(root, {"check.json": json.dumps({"extends": "./tsconfig.json", "compilerOptions": CHECKING})})
    done = subprocess.run(
        [folder / "node_modules/.bin/tsc", "-p", "check.json"], cwd=root, capture_output=True, text=True
    )
    write(root, {"check.json": None})
    assert done.returncode in (0, 2), done.stdout + done.stderr
    errors = re.findall(r"error (TS\d+: .*)", done.stdout)
    return {re.sub(r"""(?<=["'])[./][^"']*/|moved_""", "", error) for error in errors}


def judge_of(folder, root, subject):
    """A function that lists what is wrong with the project, and was not when this was called."""
    if subject.revision:
        known = compiler_errors(folder, root)
        print(f"{subject.name}: judged by tsc, which gives {len(known)} different errors at the start")
        return lambda: sorted(compiler_errors(folder, root) - known)
    passing = passing_tests(folder, root)
    assert passing, f"none of the tests of {subject.name} pass"
    print(f"{subject.name}: judged by {passing.total():,} tests")
    return lambda: sorted(passing - passing_tests(folder, root))


def outcome_of(root, arguments):
    """Run a command, and commit what it changes."""
    done, said = archline(*arguments, cwd=root), " ".join(map(str, arguments))
    is_changed = bool(git(root, "status", "--porcelain"))
    if done.returncode == 0:
        commit(root, said)
        return "applied" if is_changed else "with nothing to do"
    is_refused = done.returncode == 2 and not is_changed and not re.search("Traceback|usage:", done.stderr)
    print(f"    {said}: {done.stderr.strip()[-300:]}")
    git(root, "reset", "--hard")
    git(root, "clean", "-fd")
    return "refused" if is_refused else "CRASHED"


def first_broken(root, start, judge):
    """Of the commits since the start, the last of which is broken."""
    commits = git(root, "rev-list", "--reverse", f"{start}..HEAD").split()
    while len(commits) > 1:
        half = len(commits) // 2
        git(root, "checkout", commits[half - 1])
        commits = commits[:half] if judge() else commits[half:]
    return git(root, "log", "-1", "--format=%s", commits[0])


def safety(folder, root, subject, options):
    """Each series starts from the untouched project. Its changes pile up, and are judged together."""
    judge, start = judge_of(folder, root, subject), git(root, "rev-parse", "HEAD")
    rng = random.Random(f"{subject.name} {options.seed}")
    series = {
        "files": (file_move(rng, root, subject) for _ in range(options.moves)),
        "declarations": (declaration_move(rng, root, subject) for _ in range(options.moves)),
        "fix": [["fix", "--apply", "--steps", "10"]],
    }
    is_sound = True
    for name, commands in series.items():
        if not (counts := Counter(outcome_of(root, arguments) for arguments in commands)):
            continue
        faults = judge() if counts["applied"] else []
        verdict = (
            f"BROKEN by `{first_broken(root, start, judge)}`: {faults[:3]}" if faults else "nothing broken"
        )
        print(f"  {name}: {', '.join(f'{count} {each}' for each, count in counts.items())}; {verdict}")
        is_sound &= not faults and not counts["CRASHED"]
        git(root, "reset", "--hard", start)
    return is_sound


def cold_seconds(root, *arguments):
    """Of a new process with an empty cache. None if it refuses."""
    with TemporaryDirectory() as cache:
        start = time.perf_counter()
        done = archline(*arguments, cwd=root, env={"XDG_CACHE_HOME": cache})
        return time.perf_counter() - start if done.returncode in (0, 1) else None


def rope_seconds(folder, root, old, new):
    start = time.perf_counter()
    subprocess.run([folder / "venv/bin/python", "-c", ROPE, old, new.parent], cwd=root, check=True)
    return time.perf_counter() - start


def tsserver_seconds(folder, root, old, new):
    """From its start to its edits. It loads a project only when a file of that project is opened."""
    requests = {
        "open": {"file": str(root / old)},
        "getEditsForFileRename": {"oldFilePath": str(root / old), "newFilePath": str(root / new)},
    }
    command = [folder / "node_modules/.bin/tsserver", "--disableAutomaticTypingAcquisition"]
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        for number, (name, arguments) in enumerate(requests.items()):
            request = {"seq": number, "type": "request", "command": name, "arguments": arguments}
            print(json.dumps(request), file=server.stdin, flush=True)
        messages = (json.loads(line) for line in server.stdout if line.startswith("{"))
        answer = next(each for each in messages if each.get("command") == "getEditsForFileRename")
        seconds = time.perf_counter() - start
        server.terminate()
    assert answer["success"], answer
    return seconds


def speed(folder, root, subject, options):
    """Both tools work out the same moves, and write nothing. rope cannot rename a file as it moves it."""
    peer, peer_seconds = ("tsserver", tsserver_seconds) if subject.revision else ("rope", rope_seconds)
    rng, pairs = random.Random(f"{subject.name} {options.seed}"), []
    start = git(root, "rev-parse", "HEAD")
    for _ in range(10 * options.timings):
        old, _ = neighbours_of(rng, root, subject)
        new = old.parent / "elsewhere" / old.name
        write(root, {} if subject.revision else {new.with_stem("__init__"): ""})
        commit(root)
        if not pairs:
            # pip compiled rope as it installed it. In a checkout, a first run does that for us.
            archline("move", old, new, "--dry-run", cwd=root, env={"PYTHONDONTWRITEBYTECODE": ""})
        if (ours := cold_seconds(root, "move", old, new, "--dry-run")) is not None:
            pairs.append((ours, peer_seconds(folder, root, old, new)))
        git(root, "reset", "--hard", start)
        if len(pairs) == options.timings:
            break
    ours, theirs = map(median, zip(*pairs, strict=True))
    print(
        f"{subject.name}: a file's move, cold, {ours:.2f} s; {peer} {theirs:.2f} s; ratio {ours / theirs:.2f}"
    )


def plan(folder, root, subject, options):
    times = [cold_seconds(root, "fix") for _ in range(options.timings)]
    assert None not in times, "`archline fix` failed"
    print(f"{subject.name}: the plan, cold, {median(times):.1f} s")


def closing_import(root, path, importer):
    """Code for the file that imports and uses a function of its importer, and so makes a cycle."""
    if not (found := FUNCTION.search((root / importer).read_text("utf-8"))):
        return None
    name, stem = found[1], PurePosixPath(importer).with_suffix("")
    if path.endswith(".py"):
        return f"from {'.'.join(stem.parts)} import {name}\n\n\ndef probe():\n    return {name}\n"
    specifier = os.path.relpath(stem, PurePosixPath(path).parent)
    return f'import {{ {name} }} from "./{specifier}";\nexport const probe = () => {name};\n'


def fixes(folder, root, subject, options):
    """The time for the first list of quick fixes for a new warning, in a server that is running."""
    pairs = [
        (importer, path)
        for importer, path in imports_in(root, subject)
        if importer.startswith(re.match(subject.sources, path)[0]) and "__" not in importer
    ]
    random.Random(f"{subject.name} {options.seed}").shuffle(pairs)
    times, cured = [], 0
    with (
        TemporaryDirectory() as cache,
        Editor(root, capabilities=ABLE, env={"XDG_CACHE_HOME": cache}) as editor,
    ):
        for importer, path in pairs:
            if len(times) < options.moves and (added := closing_import(root, path, importer)):
                text = (root / path).read_text("utf-8")
                editor.open(path)
                editor.ready(path)
                editor.change(path, text + added)
                time.sleep(1)  # As a user reads the warning, and since not every such import earns one.
                if (line := text.count("\n")) in dict(editor.warnings(path)):
                    where = {"textDocument": {"uri": editor.uri(path)}, "range": span((line, 0), (line, 0))}
                    start = time.perf_counter()
                    actions = editor.ask("textDocument/codeAction", context={"diagnostics": []}, **where)
                    times.append(1000 * (time.perf_counter() - start))
                    cured += any(action["title"].startswith(("Import", "Move")) for action in actions)
                editor.close(path)
    print(
        f"{subject.name}: {len(times)} lists of quick fixes, {cured} with a cure; "
        f"the first {times[0]:.0f} ms, median {median(times):.0f} ms, slowest {max(times):.0f} ms"
    )


def main():
    parts = {part.__name__: part for part in (safety, speed, plan, fixes)}
    names = [subject.name for subject in SUBJECTS]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--projects", nargs="+", choices=names, default=names)
    parser.add_argument(
        "--moves", type=int, default=10, help="of each kind in each project, and lists of fixes"
    )
    parser.add_argument("--timings", type=int, default=3, help="the runs behind each median")
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()
    folder, results = options.folder.resolve(), []
    for subject in (subject for subject in SUBJECTS if subject.name in options.projects):
        if chosen := [parts[name] for name in subject.parts if name in options.parts]:
            with copy_of(folder, subject) as root:
                results += [part(folder, root, subject, options) for part in chosen]
    return 1 if False in results else 0


if __name__ == "__main__":
    raise SystemExit(main())
