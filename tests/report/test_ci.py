"""What GitHub needs in order to show a finding."""

import re

from archline.report.sarif_and_github import github, sarif
from archline.rules.findings import Finding, Span, Step


def finding(severity="error", path="db/a.py", chain=()):
    return Finding("layer-violation", severity, Span(path, 2, 0, 2, 9), "No [a].", "web/b.py", "Core", chain)


def test_the_message_of_an_annotation_has_the_place():
    (line,) = github([finding()], "backend")
    assert line.split("::")[2] == "backend/db/a.py:3: No [a]."


def test_failing_annotations_come_first_and_those_that_github_drops_are_counted():
    *lines, last = github([finding("hint")] * 11 + [finding("warning")] * 10 + [finding()] * 12, "")
    assert [line.split()[0] for line in lines] == ["::error"] * 12 + ["::warning"] * 10 + ["::notice"] * 11
    assert last == "GitHub shows only 10 annotations of each level, so look in this log for 3 more findings."
    assert len(github([finding("hint"), finding()] * 10, "")) == 20


def test_a_chain_is_a_code_flow_and_the_message_links_to_each_import():
    chain = (Step(Span("db/a.py", 2), "[id].py"), Step(Span("[id].py", 0), "web/b.py"))
    linked, plain = sarif([finding(chain=chain), finding()], "", "1")["runs"][0]["results"]
    text = linked["message"]["text"]
    assert text.split("\n") == [
        r"No \[a\].",
        r"[db/a.py:3 imports \[id\].py](1)",
        r"[\[id\].py:1 imports web/b.py](2)",
    ]
    related = linked["relatedLocations"]
    assert [str(each.pop("id")) for each in related] == re.findall(r"\]\((\d)\)", text)
    assert linked["codeFlows"] == [{"threadFlows": [{"locations": [{"location": each} for each in related]}]}]
    assert "codeFlows" not in plain and plain["message"] == {"text": "No [a]."}
