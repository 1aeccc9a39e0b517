import re
import subprocess
from xml.etree import ElementTree

import pytest

from archline.report.map.diagrams import map_dot, map_mermaid
from archline.report.terminal_text import printable
from tests.browser import find_program
from tests.report.maps import BROKEN, HOSTILE, chain, graph_file, overview, plugins
from tests.support import write


def boxes_in(mermaid):
    return dict(re.findall(r'(?m)^ +(n\d+)\("(.*?)(?:<br>.*)?"\)$', mermaid))


def links_in(mermaid, arrow):
    boxes = boxes_in(mermaid)
    return [(boxes[a], boxes[b]) for a, b in re.findall(rf"(n\d+) {arrow} (n\d+)", mermaid)]


def test_imports_go_down_and_a_finding_stands_out(tmp_path):
    found = overview(write(tmp_path, BROKEN))
    mermaid = map_mermaid(found)
    assert links_in(mermaid, "-->") == [("web", "orders"), ("orders", "db")]
    assert links_in(mermaid, r'-\. "1 upward" \.->') == [("db", "web")]
    assert f"linkStyle {len(re.findall('-->|~~~', mermaid))} " in mermaid
    assert map_dot(found, "shop").count('label=" 1 upward", style=dashed') == 1


def test_a_large_project_stays_small(tmp_path):
    mermaid = map_mermaid(overview(write(tmp_path, plugins(120))))
    shown = sum(bool(re.fullmatch(r"p\d+", name)) for name in boxes_in(mermaid).values())
    assert f"and {120 - shown} more in plugins/" in mermaid
    assert "core" in boxes_in(mermaid).values()
    assert len(mermaid.splitlines()) < 60


def test_a_lone_part_without_a_box_is_named(tmp_path):
    found = overview(write(tmp_path, plugins(3)))
    [first, *_] = found.stack.parts
    assert found.fold_label([first]) == first.name


@pytest.fixture
def hostile(tmp_path):
    found = overview(graph_file(tmp_path, chain(HOSTILE)))
    return found, {printable(part.name) for part in found.stack.parts}


def test_names_stay_text_in_mermaid(hostile):
    found, names = hostile
    labels = boxes_in(map_mermaid(found)).values()
    assert all(re.fullmatch(r"(?:[A-Za-z0-9 ,./-]|#\d+;)+", label) for label in labels)
    assert {re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels} == names


def test_graphviz_shows_names_as_they_are(hostile):
    found, names = hostile
    dot = find_program("ARCHLINE_DOT", "dot")
    done = subprocess.run([dot, "-Tsvg"], input=map_dot(found, '"').encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert names <= {text.text for text in ElementTree.fromstring(done.stdout).findall(".//{*}text")}
