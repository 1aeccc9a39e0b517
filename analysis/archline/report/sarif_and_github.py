"""Findings for continuous integration: SARIF 2.1.0, and the workflow commands of GitHub Actions."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from urllib.parse import quote

from archline.graph.paths import join, normalised
from archline.report.check import place
from archline.report.terminal_text import counted, printable
from archline.rules.codes import CODES
from archline.rules.findings import Finding, Span, Step

_SARIF_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "hint": "notice"}
_MOST_ANNOTATIONS = 10  # GitHub keeps this many of each level in a step. The others are only in its log.
_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def _path(span: Span, prefix: str) -> str:
    return normalised(join(prefix, span.path)) or span.path


def sarif(findings: Sequence[Finding], prefix: str, version: str) -> dict[str, object]:
    """`prefix` leads from the repository's root to the paths, as code scanning starts from there."""
    rules = [
        {
            "id": name,
            "shortDescription": {"text": code.title},
            "fullDescription": {"text": code.explanation},
            "help": {"text": code.remedy},
        }
        for name, code in CODES.items()
    ]
    run = {
        "tool": {"driver": {"name": "Archline", "version": version, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, prefix) for finding in findings],
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding, prefix: str) -> dict[str, object]:
    identity = repr((_path(finding.span, prefix), finding.target or finding.message, finding.contract))
    steps = [
        {**_location(step.span, prefix), "message": _message(f"imports {step.target}")}
        for step in finding.chain
    ]
    result: dict[str, object] = {
        "ruleId": finding.code,
        "ruleIndex": list(CODES).index(finding.code),
        "level": _SARIF_LEVELS[finding.severity],
        "message": _message(finding.message, list(map(_step_text, finding.chain))),
        "locations": [_location(finding.span, prefix)],
        "relatedLocations": [{"id": number, **step} for number, step in enumerate(steps, 1)],
        "partialFingerprints": {"edge/v1": sha256(identity.encode()).hexdigest()[:32]},
        "properties": {"contract": finding.contract, "target": finding.target},
    }
    if steps:
        result["codeFlows"] = [{"threadFlows": [{"locations": [{"location": step} for step in steps]}]}]
    return result


def _step_text(step: Step) -> str:
    return f"{place(step.span)} imports {step.target}"


def _message(text: str, links: Sequence[str] = ()) -> dict[str, str]:
    """With a link to each related location, as GitHub shows no other.

    A name such as `[a](b)` must not become a link, nor `{0}` a placeholder.
    """
    text = _without_links(text) if links or "](" in text else text
    text += "".join(f"\n[{_without_links(link)}]({number})" for number, link in enumerate(links, 1))
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _without_links(text: str) -> str:
    return re.sub(r"[][\\]", r"\\\g<0>", text)


def _location(span: Span, prefix: str) -> dict[str, object]:
    region = {"startLine": span.line + 1}
    if span.end_column:
        region |= {
            "startColumn": span.column + 1,
            "endLine": span.end_line + 1,
            "endColumn": span.end_column + 1,
        }
    uri = quote(_path(span, prefix), errors="surrogateescape")
    return {
        "physicalLocation": {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region}
    }


def github(findings: Sequence[Finding], prefix: str) -> list[str]:
    """An annotation for each finding, the gravest first, and a last line if GitHub will not keep them all."""
    levels = list(_GITHUB_LEVELS)
    lines = [_annotation(each, prefix) for each in sorted(findings, key=lambda e: levels.index(e.severity))]
    counts = Counter(finding.severity for finding in findings)
    if beyond := sum(max(0, count - _MOST_ANNOTATIONS) for count in counts.values()):
        limit = f"GitHub shows only {_MOST_ANNOTATIONS} annotations of each level"
        lines.append(f"{limit}, so look in this log for {counted(beyond, 'more finding')}.")
    return lines


def _annotation(finding: Finding, prefix: str) -> str:
    span, path = finding.span, _path(finding.span, prefix)
    properties: dict[str, object] = {"file": path, "line": span.line + 1}
    if span.end_column:
        properties["endLine"] = span.end_line + 1
    if span.end_column and span.line == span.end_line:  # Columns are refused over several lines.
        properties |= {"col": span.column + 1, "endColumn": span.end_column + 1}
    properties["title"] = f"Archline ({finding.code})"
    listed = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    # The log shows the message without the properties, so it repeats the place.
    lines = [f"{path}:{finding.line}: {finding.message}", *map(_step_text, finding.chain)]
    text = _escaped("\n".join(map(printable, lines)))
    return f"::{_GITHUB_LEVELS[finding.severity]} {listed}::{text}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
