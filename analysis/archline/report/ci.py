"""Findings for continuous integration: SARIF 2.1.0, and the workflow commands of GitHub Actions."""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256
from urllib.parse import quote

from archline.graph.paths import join, normalised
from archline.report.columns import printable
from archline.report.findings import place
from archline.rules.codes import CODES
from archline.rules.findings import Finding, Span

_SARIF_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "hint": "notice"}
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
    related = [
        {"id": number, **_location(step.span, prefix), "message": _message(f"imports {step.target}")}
        for number, step in enumerate(finding.chain, 1)
    ]
    return {
        "ruleId": finding.code,
        "ruleIndex": list(CODES).index(finding.code),
        "level": _SARIF_LEVELS[finding.severity],
        "message": _message(finding.message),
        "locations": [_location(finding.span, prefix)],
        "relatedLocations": related,
        "partialFingerprints": {"edge/v1": sha256(identity.encode()).hexdigest()[:32]},
        "properties": {"contract": finding.contract, "target": finding.target},
    }


def _message(text: str) -> dict[str, str]:
    """A name such as `[a](b)` must not become a link, nor `{0}` a placeholder."""
    text = re.sub(r"[][\\]", r"\\\g<0>", text) if "](" in text else text
    return {"text": text.replace("{", "{{").replace("}", "}}")}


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


def github(findings: Iterable[Finding], prefix: str) -> list[str]:
    lines = []
    for finding in findings:
        span = finding.span
        properties: dict[str, object] = {"file": _path(span, prefix), "line": span.line + 1}
        if span.end_column:
            properties["endLine"] = span.end_line + 1
        if span.end_column and span.line == span.end_line:  # Columns are refused over several lines.
            properties |= {"col": span.column + 1, "endColumn": span.end_column + 1}
        properties["title"] = f"Archline ({finding.code})"
        listed = ",".join(
            f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
            for key, value in properties.items()
        )
        steps = (f"{place(step.span)} imports {step.target}" for step in finding.chain)
        text = _escaped("\n".join(map(printable, [finding.message, *steps])))
        lines.append(f"::{_GITHUB_LEVELS[finding.severity]} {listed}::{text}")
    return lines


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
