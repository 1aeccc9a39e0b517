"""Reads the options of unplugin-auto-import and unplugin-vue-components, which do for Vue what Nuxt does."""

import re
from collections.abc import Iterator

from archline.graph.paths import parent
from archline.languages.protocol import View
from archline.languages.typescript import package_json
from archline.languages.typescript.summary import UNPLUGIN
from archline.languages.typescript.tool_configs.expressions import Evaluator
from archline.languages.typescript.tool_configs.layers import ComponentFolder, Layer
from archline.languages.typescript.tool_configs.values import (
    UNKNOWN_KEY,
    Text,
    Value,
    items,
    member,
    place_of,
)
from archline.languages.typescript.tree_queries import operands

_NAMED = r"""(?:import\s++|(?:const|let|var)\s++)([\w$]++)\s*+(?:from\s*+|=\s*+require\()["']{0}\b"""
_REQUIRED = r"""require\(["']{0}\b[^)]*+\)(?:\.default)?"""


def layer(view: View, folder: str) -> Layer:
    """For the package in this folder."""
    scanned: list[str] = []
    components: list[ComponentFolder] = []
    computed: list[tuple[str, str]] = []
    for path in view.providers(UNPLUGIN):
        if view.memo(package_json.enclosing, parent(path))[:1] != (folder,):
            continue
        for options in _options(view, folder, path, "unplugin-auto-import"):
            places = _places(folder, options, [])
            scanned += filter(None, places)
            computed += [(path, path)] * (None in places)
        for options in _options(view, folder, path, "unplugin-vue-components"):
            places = _places(folder, options, [Text("src/components")])
            by_path = member(options, "directoryAsNamespace") is True
            components += (ComponentFolder(place, "", by_path) for place in places if place)
            computed += [(path, path)] * (None in places or member(options, "globs") is not None)
    return Layer(folder, folder, None, (), tuple(components), tuple(scanned), computed=tuple(computed))


def _options(view: View, folder: str, path: str, plugin: str) -> Iterator[Value]:
    """Those of each call of the plugin."""
    evaluator = Evaluator(view, folder)
    script = evaluator.script(path)
    names = (rf"\b{re.escape(name)}" for name in re.findall(_NAMED.format(plugin), script.text))
    callee = "|".join((*names, _REQUIRED.format(plugin)))
    for found in re.finditer(rf"(?:{callee})\(".encode(), script.text.encode(errors="replace")):
        bracket = script.root.descendant_for_byte_range(found.end() - 1, found.end())
        if bracket and bracket.parent and bracket.parent.type == "arguments":
            given = operands(bracket.parent)
            yield evaluator.value(script, given[0]) if given else {}


def _places(folder: str, options: Value, default: list[Value]) -> list[str | None]:
    """What `dirs` names in the workspace. None stands for what is computed."""
    if not isinstance(options, dict):
        return [None]
    listed = items(options.get("dirs", None if UNKNOWN_KEY in options else default))
    paths = [member(each, "glob") or each for each in listed]
    return [place_of(folder, each.value) if isinstance(each, Text) else None for each in paths]
