"""Layer rules as the text of an `archline.toml`."""

import json
from collections.abc import Iterator, Sequence

from archline.report.check import WIDTH, wrapped
from archline.settings.rule_kinds import Layers

_HEADER = """\
# Written by `archline init` from the imports as they stand. Edit it freely.
# Layers are listed from the top, and none may import one above it.
# In "a : b" the two may import each other. In "a | b" they may not.
"""
_ALL_FINDINGS = """
[inference]
# Cycles, and upward imports that the rules do not decide, fail a plain `archline check` too.
findings = "all"
"""
_NEW_FINDINGS = """
[inference]
# There are inferred findings today, so only the editor and `check --since` report new ones.
# To go further, set this to "all", and accept today's with `archline check --update-baseline`.
findings = "new"
"""


def proposal_toml(rules: Sequence[Layers], infers_all: bool) -> str:
    inference = _ALL_FINDINGS if infers_all else _NEW_FINDINGS
    return _HEADER + inference + "".join("\n" + "\n".join(_lines(rule)) + "\n" for rule in rules)


def _lines(rule: Layers) -> Iterator[str]:
    yield from ("[[rules]]", 'type = "layers"', f"name = {_value(rule.name)}")
    yield f"containers = {_value(rule.containers)}"
    yield from ("layers = [", *(_item(str(layer)) for layer in rule.layers), "]")
    yield f"kinds = {_value(rule.kinds)}"
    yield from (f"indirect = {_value(rule.indirect)}", f"tests = {_value(rule.tests)}")
    if rule.ignore:
        yield "# These imports point upward today. Delete each line as you mend it."
        yield from ("ignore = [", *(f"    {_value(arrow)}," for arrow in rule.ignore), "]")


def _item(layer: str) -> str:
    quoted = _value(layer)
    if len(quoted) + 5 <= WIDTH or any(" " in part for part in layer.split(" : ")):
        return f"    {quoted},"
    return '    """' + "\n".join(wrapped(quoted[1:-1], " " * 7)).lstrip() + '""",'


def _value(value: object) -> str:
    """JSON spells strings, booleans and lists as TOML does, but leaves one control character bare."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
