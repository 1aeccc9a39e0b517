"""Every command and request, beside its peer: python -m tests.benchmarks.speed WORK [FOLDER ...]

Python projects are downloaded into WORK. Each FOLDER, in any language, is copied there and timed too.
A cold run has no cache of the project. A second run follows it, after an edit of one file.
For fallow, the peer for TypeScript: npm install --prefix PLACE fallow, and give its program to --fallow.
Run it on a quiet machine, with byte code compiled, as it is after `pip install`.
"""

import argparse
import json
import os
import posixpath
import shutil
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

import anyio
from mcp import Client, StdioServerParameters

from archline import read_graph
from archline.api.live_project import LiveProject
from archline.graph.imports import Role
from archline.languages.go.modules import import_path_of
from archline.languages.registry import language_of
from tests.benchmarks import editing
from tests.support import SCRIPTS, commit

# The last two are held out: tune nothing to them.
RELEASES = {
    "aiohttp": "3.12.15",
    "django": "5.2.7",
    "homeassistant": "2025.10.1",
    "sqlalchemy": "2.0.43",
    "ansible-core": "2.19.2",
}
ARCHLINE = SCRIPTS / "archline"
RUFF = [SCRIPTS / "ruff", "analyze", "graph", "--isolated", "--preview", "--target-version", "py314"]
FALLOW = ["dead-code", "--circular-deps", "--no-cache", "--format", "json"]
TENFOLD = "homeassistant-x10"
EDITS = {"homeassistant": ("homeassistant/util/ulid.py", "import homeassistant.components.hue.bridge")}
TACH = """layers = ["high", "low"]
modules = [{path = "homeassistant.components", layer = "high"}, {path = "homeassistant.util", layer = "low"}]
"""
_edits = count()


def download(name, folder):
    wheel = ["--only-binary=:all:", "--python-version=3.13.2", f"{name}=={RELEASES[name]}"]
    subprocess.run(["uv", "pip", "install", "-q", "--no-deps", "--target", folder, *wheel], check=True)
    for extra in (*folder.glob("*.dist-info"), folder / "bin"):
        shutil.rmtree(extra, ignore_errors=True)


def multiply(original, folder):
    """Ten copies, each a package of its own."""
    for file in original.rglob("*.py"):
        text = file.read_text("utf-8")
        for name in ["homeassistant", *(f"copy{number}" for number in range(9))]:
            copy = folder / name / file.relative_to(original / "homeassistant")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text.replace("homeassistant", name), "utf-8")


def prepare(work, name, folders):
    root = work / name
    if not (root / ".git").exists():
        if name in folders:
            left_out = shutil.ignore_patterns(".git", "node_modules")
            shutil.copytree(folders[name], root, symlinks=True, ignore=left_out)
        elif name == TENFOLD:
            multiply(prepare(work, "homeassistant", folders), root)
        else:
            download(name, root)
        commit(root)
        time.sleep(2)  # The cache would hash files this young on every run.
    return root


def file_to_edit(root, path):
    """Statements are appended. Go takes no import after a declaration, so there `doc.go` serves."""
    if language_of(path).name != "Go":
        return path
    doc = posixpath.join(posixpath.dirname(path), "doc.go")
    return doc if (root / doc).exists() else None


def statement_for(project, source, target):
    if language_of(source).name == "Go":
        return f'import _ "{import_path_of(project.workspace.resolver.view, posixpath.dirname(target))}"'
    way = posixpath.relpath(target, posixpath.dirname(source) or ".")
    module = project.codebase.modules[target]
    (crate, *inner), own_crate = module.split("."), project.codebase.modules[source].partition(".")[0]
    forms = {
        "Python": f"import {module}",
        "Java": f"class Added {{ {module} field; }}",
        "Kotlin": f"class Added(val field: {module})",
        "C#": f"class Added {{ {module} field; }}",
        "Rust": f"use {'::'.join(['crate' if crate == own_crate else crate, *inner])};",
    }
    is_script = "Script" in language_of(source).name
    return forms.get(language_of(source).name, f"import './{way}';" if is_script else f'#include "{way}"')


def find_upward_edit(root):
    """A much used file, and an import of a high one that earns it a warning, if there is one."""
    architecture, project = read_graph(root).architecture(), LiveProject(root, {})
    files = [
        each
        for each in map(architecture.position, range(len(architecture.graph.nodes)))
        if each.role == Role.SOURCE
    ]
    best = {each.subsystem: each for each in sorted(files, key=lambda each: each.centrality["eigenvector"])}
    low = sorted(best.values(), key=lambda each: -each.centrality["eigenvector"])[:20]
    high = sorted((each for each in files if each.centrality["out_degree"]), key=lambda each: -each.height)[
        :10
    ]
    for source, target in ((file_to_edit(root, a.path), b.path) for a in low for b in high):
        if source and language_of(source) is language_of(target):
            statement = statement_for(project, source, target)
            project.edit(root / source, (root / source).read_text("utf-8") + statement)
            if any(finding.severity == "warning" for finding in project.checker.findings(source)):
                return source, statement
            project.edit(root / source, None)
    return low[0].path, None


class Refused(Exception):
    """The command gave no answer, so its time means nothing."""


def seconds(command, root, env=None, given=None):
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, env=os.environ | (env or {}), input=given, capture_output=True)
    if done.returncode not in (0, 1):
        raise Refused(done.stderr.decode(errors="replace").strip())
    return time.perf_counter() - start


def cold_seconds(command, root, cache):
    editing.forget_projects(cache)
    return seconds(command, root, {"XDG_CACHE_HOME": cache})


def second_seconds(command, root, cache, path):
    """After one file has gained a line, and so has a text that no run has seen."""
    original = (root / path).read_bytes()
    try:
        (root / path).write_bytes(original + b"\n" + b" " * next(_edits) + b"\n")
        return seconds(command, root, {"XDG_CACHE_HOME": cache})
    finally:
        (root / path).write_bytes(original)


def compare_with_peer(root, path, cache, peer, commands, runs):
    name = peer[0].name
    cold, second = ([ARCHLINE, *words] for words in commands)
    rounds = []
    for _ in range(runs):
        first_two = seconds(peer, root), cold_seconds(cold, root, cache)
        seconds(second, root, {"XDG_CACHE_HOME": cache})  # The cold one may have started no cache.
        rounds.append((*first_two, second_seconds(second, root, cache, path)))
    theirs, *ours = map(median, zip(*rounds, strict=True))
    for turn, words, time_taken in zip(("cold", "second"), commands, ours, strict=True):
        ratio = theirs / time_taken
        print(f"  {turn} {' '.join(words)} {time_taken:.3f} s, {name} {theirs:.3f} s: {ratio:.2f}x")


def time_commands(root, path, cache, runs):
    clusters = f"{cache}/clusters.json"
    commands = {
        "graph": ["graph", "--format", "json"],
        "map": ["map"],
        "map html": ["map", "--format", "html"],
        "check": ["check"],
        "check --since": ["check", "--since", "HEAD"],
        "explain": ["explain", path],
        "why": ["why", ".", path],
        "related": ["related", path],
        "hotspots": ["hotspots"],
        "cuts": ["cuts"],
        "cluster": ["cluster", "--format", "json", "--output", clusters],
        "layers": ["layers"],
        "compare": ["compare", clusters, "folders"],
        "stability": ["stability", "--runs", "2"],
        "diff": ["diff", "HEAD"],
        "init": ["init", "--print"],
    }
    if language_of(path).has_rewriter:
        folder, name = posixpath.split(path)
        commands["move --dry-run"] = ["move", "--dry-run", path, posixpath.join(folder, f"moved_{name}")]
        commands["fix"] = ["fix", "--steps", "1"]
    print(f"  {'':16}{'cold':>8}{'second':>8}")
    for name, words in commands.items():
        command = [ARCHLINE, *words]
        try:
            rounds = [
                (cold_seconds(command, root, cache), second_seconds(command, root, cache, path))
                for _ in range(runs)
            ]
        except Refused as reason:
            print(f"  {name:16}{reason}", flush=True)
            continue
        cold, second = map(median, zip(*rounds, strict=True))
        print(f"  {name:16}{cold:8.2f}{second:8.2f}", flush=True)


def time_agents(root, path, statement, runs):
    """Each kind of edit follows the start of a new session. The daemon ends when its cache is deleted."""
    file, archline = root / path, ARCHLINE
    original = file.read_bytes()
    edits = {"no import": b"\n", "a bad import": f"\n{statement}\n".encode()}
    with tempfile.TemporaryDirectory() as scratch:

        def hook(name, session, added, *options):
            file.write_bytes(original + added)
            event = {"hook_event_name": name, "session_id": session, "tool_input": {"file_path": path}}
            command, cache = [archline, "hook", *options], {"XDG_CACHE_HOME": scratch}
            return seconds(command, root, cache, json.dumps(event).encode())

        def after_start(session, added):
            hook("SessionStart", session, b"")
            return hook("PostToolUse", session, added)

        try:
            print(f"  hook, first event {hook('SessionStart', 'first', b''):.3f} s", end="")
            for name, added in edits.items():
                times = [after_start(f"{name} {run}", added) for run in range(runs)]
                print(f"  hook, {name} {median(times):.3f} s", end="")
            alone = median(hook("PostToolUse", str(run), b"\n", "--no-daemon") for run in range(runs))
            served = anyio.run(mcp_seconds, root, file, [*edits.values()] * runs)
            print(f"  hook, with no daemon {alone:.3f} s  mcp check, after an edit {served:.3f} s")
        finally:
            file.write_bytes(original)


async def mcp_seconds(root, file, additions):
    original, times = file.read_bytes(), []
    async with Client(
        StdioServerParameters(command=str(SCRIPTS / "archline"), args=["mcp"], cwd=root)
    ) as client:
        await client.call_tool("check")
        for added in additions:
            file.write_bytes(original + added)
            start = time.perf_counter()
            assert not (await client.call_tool("check")).is_error
            times.append(time.perf_counter() - start)
    return median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--only", nargs="+", metavar="NAME", help=f"time just these, such as {TENFOLD}")
    parser.add_argument("--part", choices=("commands", "agents", "server"), help="time just this")
    parser.add_argument("--runs", type=int, default=1, help="of each command; peers get five times as many")
    parser.add_argument("--fallow", type=Path, metavar="PROGRAM")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        time_projects(given, cache)


def time_projects(given, cache):
    folders = {folder.resolve().name: folder for folder in given.folders}
    for number, name in enumerate(given.only or [*RELEASES, *folders]):
        root = prepare(given.work.resolve(), name, folders)
        path, statement = EDITS.get(name.removesuffix("-x10")) or find_upward_edit(root)
        edit = f"{path} gains `{statement}`" if statement else "with no upward import, no edit is timed"
        print(f"{name}: {len(read_graph(root).state.codebase.edges):,} files; {edit}", flush=True)
        if given.part in (None, "commands"):
            if not number:  # The kernels are compiled once, for all the projects.
                shutil.rmtree(f"{cache}/archline", ignore_errors=True)
                print(f"  very first map {cold_seconds([ARCHLINE, 'map'], root, cache):.2f} s")
            runs = given.runs * (1 if name == TENFOLD else 5)
            if language_of(path).name == "Python":
                commands = ["graph", "--format", "json"], ["check", "--since", "HEAD"]
                compare_with_peer(root, path, cache, RUFF, commands, runs)
            elif language_of(path).name == "TypeScript" and given.fallow:
                fallow = [given.fallow.absolute(), *FALLOW]
                compare_with_peer(root, path, cache, fallow, (["check"], ["check"]), runs)
            time_commands(root, path, cache, given.runs)
        if statement and given.part in (None, "agents"):
            time_agents(root, path, statement, 3 * given.runs)
        if statement and given.part in (None, "server"):
            is_main = name == "homeassistant"
            editing.measure(root, path, statement, 10_000 if is_main else 0, TACH if is_main else None)


if __name__ == "__main__":
    main()
