"""The server, timed from outside: python -m tests.benchmarks.editing FOLDER LOW_FILE STATEMENT [--tach TOML]

FOLDER is a git work tree. STATEMENT is an import that earns a warning when it is added to LOW_FILE.
Nothing in FOLDER is changed, unless tach is compared: that needs the file to be saved.
"""

import argparse
import re
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import psutil

from tests.server.editor import CAPABILITIES, Editor
from tests.support import SCRIPTS

MOVING_FILES = {
    "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename", "delete"]}
}
ABLE_TO_MOVE = CAPABILITIES | {"workspace": CAPABILITIES["workspace"] | MOVING_FILES}


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def forget_projects(cache):
    """The compiled kernels stay, and what is known of any project goes."""
    for name in ("projects", "parses", "analyses", "history"):
        shutil.rmtree(f"{cache}/archline/{name}", ignore_errors=True)


def start_up(root, path, cache):
    """Seconds to the first lens, which counts the dependents, and to the end of the first analysis."""
    start = time.perf_counter()
    editor = Editor(root, env={"XDG_CACHE_HOME": cache}, capabilities=ABLE_TO_MOVE)
    editor.open(path)
    moments = []
    for is_reached in (
        lambda: editor.lenses(path),
        lambda: editor.ask("archline/file", uri=editor.uri(path)),
    ):
        while (seen := refreshes(editor)) >= 0 and not is_reached():
            editor.until(lambda seen=seen: refreshes(editor) > seen, 600)
        moments.append(time.perf_counter() - start)
    return editor, *moments


def refreshes(editor):
    return len(editor.sent("workspace/codeLens/refresh"))


def processes(editor):
    server = psutil.Process(editor.process.pid)
    return [server, *server.children()]


def processor_seconds(editor):
    return sum(sum(process.cpu_times()[:2]) for process in processes(editor))


def wait_until_idle(editor):
    while (before := processor_seconds(editor)) and (time.sleep(0.5) or processor_seconds(editor) != before):
        pass


def megabytes(editor, field):
    lines = (
        line
        for each in processes(editor)
        for line in Path(f"/proc/{each.pid}/status").read_text().splitlines()
    )
    return sum(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def toggle(editor, path, text, statement, turn, apply):
    is_bad, line = turn % 2 == 0, text.count("\n")
    apply(text + statement * is_bad)
    editor.until(lambda: any(at == line for at, _ in editor.warnings(path)) == is_bad)


def measure_edits(editor, path, text, statement):
    to_diagnostic, to_lens = [], []
    for turn in range(20):
        seen, start = refreshes(editor), time.perf_counter()
        toggle(editor, path, text, statement, turn, lambda new: editor.change(path, new))
        to_diagnostic.append(time.perf_counter() - start)
        editor.until(lambda seen=seen: refreshes(editor) > seen)
        editor.lenses(path)
        to_lens.append(time.perf_counter() - start)
        time.sleep(0.1)
    return median(to_diagnostic), median(to_lens)


def measure_requests(editor, path, text, statement):
    """The 99th percentiles, while edits keep the worker busy."""
    hovers, lenses = [], []
    for turn in range(1000):
        if turn % 20 == 0:
            toggle(editor, path, text, statement, turn // 20, lambda new: editor.change(path, new))
        hovers.append(timed(lambda: editor.hover(path, 0, 0)))
        lenses.append(timed(lambda: editor.lenses(path)))
        time.sleep(0.003)
    return [quantiles(times, n=100)[98] for times in (hovers, lenses)]


def measure_details(editor, path, text, statement):
    """From an edit to the new closeness in the file's hover, which follows in a pause. None if it stays."""

    def closeness():
        return re.findall(r"closeness [\d.]+", editor.hover(path, 0, 0) or "")

    times = []
    for turn in range(2):
        wait_until_idle(editor)
        before, start = closeness(), time.perf_counter()
        toggle(editor, path, text, statement, turn, lambda new: editor.change(path, new))
        while closeness() == before and time.perf_counter() < start + 10:
            time.sleep(0.02)
        if closeness() != before:
            times.append(time.perf_counter() - start)
    return median(times) if times else None


def seconds_for(editor, method, params):
    """The first answer, and the median of three more. A refusal is an answer too, and is reported."""
    start = time.perf_counter()
    if error := editor.reply_to(method, params).get("error"):
        print(f"  {params.get('command', method)} is refused: {error['message'][:80]}")
    first = time.perf_counter() - start
    return first, median(timed(lambda: editor.reply_to(method, params)) for _ in range(3))


def command(name, *arguments):
    return "workspace/executeCommand", {"command": f"archline.{name}", "arguments": arguments}


def code_action(editor, path, line):
    at = {"line": line, "character": 0}
    context = {"diagnostics": [d for d in editor.diagnostics(path) if d["range"]["start"]["line"] == line]}
    params = {
        "textDocument": {"uri": editor.uri(path)},
        "range": {"start": at, "end": at},
        "context": context,
    }
    return "textDocument/codeAction", params


def measure_other_requests(editor, path):
    """Moves are only worked out. The server leaves it to the editor to make them."""
    uri, renamed = editor.uri(path), editor.uri(Path(path).with_stem(f"{Path(path).stem}_renamed"))
    requests = {
        "code action": code_action(editor, path, 0),
        "file": ("archline/file", {"uri": uri}),
        "outline": ("archline/outline", {}),
        "map": ("archline/map", {"uri": uri}),
        "map with its page": ("archline/map", {"uri": uri, "page": True}),
        **{
            name.lower(): command(f"show{name}", uri)
            for name in ("Cluster", "Layer", "Dependents", "Related")
        },
        "rename": ("workspace/willRenameFiles", {"files": [{"oldUri": uri, "newUri": renamed}]}),
        "move": command("move", uri, renamed),
    }
    return {name: seconds_for(editor, *asked) for name, asked in requests.items()}


def measure_repairs(editor, path, text, statement):
    """The requests that need a finding. `addToBaseline` is left out, as it writes to the project."""
    uri, line = editor.uri(path), text.count("\n")
    toggle(editor, path, text, statement, 0, lambda new: editor.change(path, new))
    times = {"cures": seconds_for(editor, *code_action(editor, path, line))}
    only_new = {"uri": uri, "onlyNew": True}
    times["plan"] = seconds_for(editor, "archline/plan", only_new)
    if (plan := editor.reply_to("archline/plan", only_new).get("result")) and plan["plan"]["steps"]:
        times["steps"] = seconds_for(editor, "archline/steps", only_new | {"key": plan["key"], "steps": [1]})
    toggle(editor, path, text, statement, 1, lambda new: editor.change(path, new))
    return times


def measure_settings_help(editor):
    """In an unsaved settings file. It has the project checked anew, so it comes last."""
    editor.open("archline.toml", '[[rules]]\ntype = "forbidden"\nfrom = [""]\n')
    wait_until_idle(editor)
    document = {"textDocument": {"uri": editor.uri("archline.toml")}}
    return {
        f"settings {name}": seconds_for(
            editor, f"textDocument/{name}", document | {"position": {"line": 2, "character": column}}
        )
        for name, column in (("hover", 1), ("completion", 9))
    }


def print_times(times):
    for name, (first, later) in times.items():
        print(f"  {name}: first {first * 1000:.1f} ms, then {later * 1000:.1f} ms")


def measure_growth(editor, path, text, statement, edits):
    """Megabytes after a tenth of the edits, and after all. Each is new text, as in typing."""
    sizes = []
    for turn in range(edits):
        editor.change(path, text + statement * (turn % 2) + statement.replace("import ", f"import x{turn}"))
        editor.lenses(path)
        if turn in (edits // 10, edits - 1):
            wait_until_idle(editor)
            sizes.append(megabytes(editor, "VmRSS"))
    return sizes


def measure_tach(root, path, text, statement, settings):
    (root / "tach.toml").write_text(settings)
    try:
        with Editor(root, command=[SCRIPTS / "tach", "server"], quiet=True) as peer:
            peer.open(path)

            def save(new):
                (root / path).write_text(new)
                peer.tell("textDocument/didSave", textDocument={"uri": peer.uri(path)})

            return median(
                [timed(lambda n=n: toggle(peer, path, text, statement, n, save)) for n in range(6)][2:]
            )
    finally:
        (root / "tach.toml").unlink()
        (root / path).write_text(text)


def measure(root, path, statement, edits=0, tach=None):
    """Prints the figures of one project."""
    text, statement = (root / path).read_text("utf-8"), statement + "\n"
    with tempfile.TemporaryDirectory() as cache:
        for name in ("very first", "cold", "warm"):
            if name == "cold":
                forget_projects(cache)
            editor, first, full = start_up(root, path, cache)
            wait_until_idle(editor)
            peak = megabytes(editor, "VmHWM")
            print(f"  {name} start: first lens {first:.2f} s, all three current {full:.2f} s, {peak:.0f} MB")
            if name != "warm":
                editor.__exit__()
        with editor:
            diagnostic, lens = measure_edits(editor, path, text, statement)
            print(f"  edit to diagnostic {diagnostic * 1000:.1f} ms, to refreshed lens {lens * 1000:.0f} ms")
            hover, lens = measure_requests(editor, path, text, statement)
            print(f"  busy worker, 99th percentile: hover {hover * 1000:.1f} ms, lens {lens * 1000:.1f} ms")
            if details := measure_details(editor, path, text, statement):
                print(f"  edit to the details of a hover {details * 1000:.0f} ms")
            wait_until_idle(editor)
            print(f"  peak memory, server and worker: {megabytes(editor, 'VmHWM'):.0f} MB")
            print_times(measure_other_requests(editor, path))
            print(f"  peak memory after those requests: {megabytes(editor, 'VmHWM'):.0f} MB")
            wait_until_idle(editor)
            before = processor_seconds(editor)
            time.sleep(3)
            print(f"  processor time in 3 idle seconds: {processor_seconds(editor) - before:.2f} s")
            if edits:
                early, late = measure_growth(editor, path, text, statement, edits)
                print(f"  after {edits // 10:,} edits {early:.0f} MB, after {edits:,} {late:.0f} MB")
            print_times(measure_repairs(editor, path, text, statement) | measure_settings_help(editor))
    if tach:
        theirs = measure_tach(root, path, text, statement, tach)
        print(f"  tach server, save to diagnostic {theirs * 1000:.0f} ms: {theirs / diagnostic:.0f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("file")
    parser.add_argument("statement")
    parser.add_argument("--edits", type=int, default=0, help="also follow the memory over this many edits")
    parser.add_argument("--tach", type=Path, help="settings under which tach rejects the statement")
    given = parser.parse_args()
    measure(
        given.folder.resolve(),
        given.file,
        given.statement,
        given.edits,
        given.tach and given.tach.read_text(),
    )


if __name__ == "__main__":
    main()
