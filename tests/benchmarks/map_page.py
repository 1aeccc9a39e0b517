"""How long the map's page takes to open, and to answer: `python -m tests.benchmarks.map_page FOLDER`.

An answer is timed from the browser's input event until the next frame has been drawn.
CPU is that of the page's main thread, and includes the work of driving it.
"""

import sys
import time
from itertools import chain
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import msgspec

from archline import read_graph
from archline.report.map.page import map_data, page_html
from tests.browser import chromium, new_page

ROUNDS = 5
OPENING_AIM, ANSWER_AIM = 2000, 100  # Milliseconds.

PROBE = """
window.acquireVsCodeApi = () => ({ postMessage() {}, getState() {}, setState() {} });
window.since = (start) => new Promise((done) =>
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))));
for (const type of ["click", "dblclick", "keydown", "input", "wheel", "change", "message"])
  addEventListener(type, (event) => (window.answer = since(event.timeStamp)), true);
addEventListener("DOMContentLoaded", () => (window.answer = since(0)));
"""
SEND = "(text) => dispatchEvent(new MessageEvent('message', { data: JSON.parse(text) }))"


def steps(page, data):
    """Does one thing after another, and yields the name of each."""
    central = data["files"]["path"][data["central"][0]]
    sized = "(all) => all.map((each) => +each.querySelector('.caption').textContent.replace(/\\D/g, ''))"

    def largest(selector):
        boxes = page.locator(f".canvas .in-layer{selector}")
        sizes = boxes.evaluate_all(sized)
        return boxes.nth(sizes.index(max(sizes))) if sizes else None

    def key(name):
        page.keyboard.press(name)

    for name, selector in (("subsystem", ".subsystem"), ("fold", ".fold")):
        if box := largest(selector):
            yield f"select the largest {name}", box.click()
            yield f"open the largest {name}", key("Enter")
            yield f"move inside the {name}", key("ArrowDown")
            yield f"show the {name}'s matrix", key("m")
            yield f"show the {name}'s map", key("m")
            yield f"leave the {name}", key("Backspace")
    yield "clear the selection", key("Escape")
    yield "draw all arrows", page.select_option("select", "all")
    yield "draw the main arrows", page.select_option("select", "main")
    page.focus(".canvas")
    yield "zoom", key("+")
    yield "scroll", page.mouse.wheel(0, 100)
    yield "show the matrix", key("m")
    yield "select the heaviest kind of cell", page.locator(".matrix .cell.shade-3").first.click()
    yield "show the map", key("m")
    yield "search for a letter that is everywhere", page.fill("input", "e")
    yield "search for the most central file", page.fill("input", central)
    yield "go to it", key("Enter")
    key("Backspace")
    for name, message in (
        ("follow the editor", {"type": "focus", "path": central}),
        ("take new data", {"type": "map", "map": data}),
    ):
        yield name, page.evaluate(SEND, msgspec.json.encode(message).decode())


def one_round(browser, file, data):
    page = new_page(browser, 1440, 900)
    page.add_init_script(PROBE)
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.goto(file.as_uri())
    before = 0
    for name, _ in chain([("open", None)], steps(page, data)):
        wall = page.evaluate("answer")
        metrics = {each["name"]: each["value"] for each in meter.send("Performance.getMetrics")["metrics"]}
        yield name, wall, 1000 * (metrics["TaskDuration"] - before)
        before = metrics["TaskDuration"]
    page.close()


def main(folder):
    loaded = read_graph(folder)
    architecture, project = loaded.architecture(), loaded.state
    started = time.process_time()
    data = map_data(architecture, project.codebase, folder.name, project.scope)
    spent, html = time.process_time() - started, page_html(data).encode()
    files = len(architecture.graph.nodes)
    print(f"{files:,} files: {spent * 1000:.0f} ms of CPU for the data, {len(html) / 1e6:.1f} MB")
    times = {}
    with TemporaryDirectory() as scratch, chromium() as browser:
        file = Path(scratch, "map.html")
        file.write_bytes(html)
        for _ in range(ROUNDS):
            for name, *spans in one_round(browser, file, data):
                times.setdefault(name, []).append(spans)
    print(f"{'':40}median   worst     CPU  (ms, of {ROUNDS})")
    for name, spans in times.items():
        walls, cpus = zip(*spans, strict=True)
        aim = OPENING_AIM if name == "open" else ANSWER_AIM
        verdict = f"  over {aim}" * (median(walls) > aim)
        print(f"{name:40}{median(walls):6.0f}{max(walls):8.0f}{median(cpus):8.0f}{verdict}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
