"""Reads the aliases of Vite, webpack, Babel, module-alias and the frameworks that are built on them.

Settings are often made by functions, merged or changed in hooks. So aliases are sought by their key, anywhere
in the file, and not by following what it exports.
"""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from archline.languages.protocol import View
from archline.languages.typescript.manifests import read_json
from archline.languages.typescript.tool_configs import jest
from archline.languages.typescript.tool_configs.alias import ANY_NAME, Alias, Fit, aliases_to, python_pattern
from archline.languages.typescript.tool_configs.expressions import Evaluator, Script, imported_file
from archline.languages.typescript.tool_configs.values import (
    UNKNOWN_KEY,
    RegExp,
    Text,
    Value,
    absolute,
    from_json,
    items,
    member,
    texts,
)
from archline.languages.typescript.tree_queries import operands, written

_TABLES = (b"alias", b"resolveAlias", b"extraNodeModules")
_OF_JEST = (b"moduleNameMapper", b"modulePaths", b"moduleDirectories")
_KEY = re.compile(
    rf"\b(?:{b'|'.join(_TABLES + _OF_JEST).decode()}|add(?:Webpack)?Alias(?:es)?|addPath|modules|lib"
    r"|module-resolver)\b"
)
_KEY_BYTES = re.compile(_KEY.pattern.encode())
_BABEL_PLUGIN = "module-resolver"
_IN_MANIFEST = re.compile(rf'"_module|"module[NPD]|{_BABEL_PLUGIN}')
_BASE = re.compile(
    r"""(?:\bfrom\s*+|\brequire\()["'](\.\.?/(?=[^"'\n]*?(?:vite|webpack|rspack|config|base|common|shared))[^"'\n]*+)"""
)
_MOST_BASES = 10


def in_script(view: View, path: str, folder: str) -> Iterator[Alias]:
    """Those of a file for a tool that runs in this folder, and of the settings on which it builds."""
    evaluator, files = Evaluator(view, folder), [path]
    for file in files:
        text = view.text(file) or ""
        if _KEY.search(text):
            yield from _ScriptReader(view, folder, evaluator, evaluator.script(file)).aliases()
        for base in (imported_file(view, file, specifier) for specifier in _BASE.findall(text)):
            if base and base not in files and len(files) <= _MOST_BASES:
                files.append(base)


def in_babel_json(view: View, path: str, folder: str) -> Iterator[Alias]:
    if _BABEL_PLUGIN in (view.text(path) or ""):
        yield from _in_babel(view, folder, from_json(read_json(view, path)))


def in_package_json(view: View, path: str, folder: str) -> Iterator[Alias]:
    text = view.text(path) or ""
    if _IN_MANIFEST.search(text):
        content = from_json(read_json(view, path))
        for alias in _table(view, folder, member(content, "_moduleAliases") or {}):
            # These are paths even where there is no such folder, as with the output of a build.
            is_bare = alias.target and not alias.target.startswith("/")
            yield replace(alias, target=f"{absolute(folder)}/{alias.target}") if is_bare else alias
        yield from jest.aliases(folder, member(content, "jest"))
        yield from _roots(view, folder, member(content, "_moduleDirectories") or [])
        yield from _in_babel(view, folder, member(content, "babel"))


def _in_babel(view: View, folder: str, settings: Value) -> Iterator[Alias]:
    for plugin in items(member(settings, "plugins")):
        yield from _of_babel_plugin(view, folder, plugin)
    environments = member(settings, "env")
    for name, inner in environments.items() if isinstance(environments, dict) else ():
        yield from (replace(each, is_for_tests=name == "test") for each in _in_babel(view, folder, inner))


def _of_babel_plugin(view: View, folder: str, plugin: Value) -> Iterator[Alias]:
    match plugin:
        case [Text(name), dict(options), *_] if name.endswith(_BABEL_PLUGIN):
            yield from _table(view, folder, options.get("alias", {}))
            yield from _roots(view, folder, options.get("root", []))


class _ScriptReader:
    def __init__(self, view: View, folder: str, evaluator: Evaluator, script: Script) -> None:
        self._view, self._folder, self._evaluator, self._script = view, folder, evaluator, script

    def aliases(self) -> Iterator[Alias]:
        for key in _KEY_BYTES.finditer(self._script.text.encode(errors="replace")):
            node = self._script.root.descendant_for_byte_range(*key.span())
            node = node.parent if node and node.type == "string_fragment" else node
            if node and node.type != "comment" and "resolveLoader" not in (keys := _keys_around(node)):
                for each in self._at(node, key[0], keys):
                    yield replace(each, is_for_tests=True) if "test" in keys else each

    def _at(self, node: Node, word: bytes, keys: list[str]) -> Iterator[Alias]:
        view, folder, holder = self._view, self._folder, node.parent
        if holder is None:
            return
        if word == _BABEL_PLUGIN.encode():
            entry = holder.parent.parent if holder.type == "arguments" and holder.parent else holder
            yield from _of_babel_plugin(view, folder, self._value(entry))
        elif word in _OF_JEST:
            yield from jest.aliases(folder, self._value(holder.parent if holder.type == "pair" else holder))
        elif node.type == "shorthand_property_identifier":
            yield from self._setting(word, keys, node)
        elif holder.type == "pair" and holder.child_by_field_name("key") == node:
            if written(node).strip("\"'").encode() == word:
                yield from self._setting(word, keys[1:], holder.child_by_field_name("value"))
        elif "identifier" in node.type:
            yield from self._change(word, holder if node.type == "property_identifier" else node)

    def _setting(self, word: bytes, keys: list[str], value: Node | None) -> Iterator[Alias]:
        if word in _TABLES:
            yield from _table(self._view, self._folder, self._value(value))
        elif word == b"modules" and keys[:1] == ["resolve"]:
            yield from _roots(self._view, self._folder, self._value(value))
        elif word == b"lib" and keys[:1] == ["files"]:  # SvelteKit's.
            yield from aliases_to(self._view, self._folder, "$lib", Fit.FOLDER, self._value(value))

    def _change(self, word: bytes, node: Node) -> Iterator[Alias]:
        """What is assigned to an expression that ends in the word, or given to it or to its methods."""
        view, folder, outer = self._view, self._folder, node.parent
        if outer is None or word == b"lib" or (word == b"modules" and "resolve" not in written(node)):
            return
        if outer.type == "assignment_expression" and outer.child_by_field_name("left") == node:
            yield from self._setting(word, ["resolve"], outer.child_by_field_name("right"))
        elif outer.type == "arguments" and written(outer.prev_sibling) == "Object.assign":
            for added in operands(outer)[1:] if operands(outer)[0] == node else ():
                yield from self._setting(word, ["resolve"], added)
        elif word in _TABLES and (key := self._key_assigned(outer)) and outer.parent:
            yield from _table(view, folder, {key: self._value(outer.parent.child_by_field_name("right"))})
        for name, given in self._calls_on(node):
            match name, given:
                case (("set" | "addAlias"), [first, target]):
                    yield from _table(view, folder, {next(iter(texts(first)), UNKNOWN_KEY): target})
                case "alias", [{"entries": entries}]:  # Rollup's plugin.
                    yield from _table(view, folder, entries)
                case (("push" | "unshift" | "add" | "prepend" | "addPath"), _) if word != b"alias":
                    yield from _roots(view, folder, given)
                case (("push" | "unshift" | "merge" | "addAliases" | "addWebpackAlias"), _):
                    yield from _table(view, folder, given)
                case "alias", [dict()] if node.type == "member_expression":  # Laravel Mix's.
                    yield from _table(view, folder, given)

    def _key_assigned(self, node: Node) -> str | None:
        """The key in `alias.key = ...` or `alias["key"] = ...`."""
        assignment = node.parent
        if not assignment or assignment.type != "assignment_expression" or assignment.children[0] != node:
            return None
        if node.type == "member_expression":
            return written(node.child_by_field_name("property"))
        return next(iter(texts(self._value(node.child_by_field_name("index")))), UNKNOWN_KEY)

    def _calls_on(self, node: Node) -> Iterator[tuple[str, list[Value]]]:
        """The name and the arguments of each call in a chain, such as `alias.set(a, b).set(c, d)`."""
        while (outer := node.parent) and outer.type in ("member_expression", "call_expression"):
            if outer.type == "call_expression" and (listed := outer.child_by_field_name("arguments")):
                name = written(node.child_by_field_name("property") or node)
                yield name, [self._value(each) for each in operands(listed)]
            node = outer

    def _value(self, node: Node | None) -> Value:
        return self._evaluator.value(self._script, node)


def _keys_around(node: Node) -> list[str]:
    """The keys of the objects that hold the node, innermost first."""
    keys = []
    while node.parent:
        if (node := node.parent).type == "pair":
            keys.append(written(node.child_by_field_name("key")).strip("\"'"))
    return keys


def _table(view: View, folder: str, table: Value) -> Iterator[Alias]:
    """From an object, or from a list of objects or of entries such as `{ find, replacement }`."""
    match table:
        case list():
            for entry in table:
                yield from _table(view, folder, entry)
        case {"find": RegExp(source), "replacement": target}:
            yield from _patterns(view, folder, source, target)
        case {"find": key, "replacement": target} | {"name": key, "alias": target}:
            yield from _named(view, folder, next(iter(texts(key)), UNKNOWN_KEY), target)
        case dict():
            for key, target in table.items():
                yield from _named(view, folder, key, target)
        case Text() | bool():
            return  # Some other option of the same name.
        case _:
            yield ANY_NAME


def _named(view: View, folder: str, key: str, target: Value) -> Iterator[Alias]:
    if key == UNKNOWN_KEY:
        yield ANY_NAME
    elif key.startswith("^"):  # Babel's.
        yield from _patterns(view, folder, key, target)
    elif key.endswith("/*"):  # SvelteKit's and webpack's, whose targets end in the same way.
        for alias in aliases_to(view, folder, key[:-1], Fit.PREFIX, target):
            yield replace(alias, target=alias.target and alias.target.replace("/*/", "/"))
    elif key.endswith("$") and key != "$":
        yield from aliases_to(view, folder, key[:-1], Fit.EXACT, target)
    elif key:
        yield from aliases_to(view, folder, key, Fit.PREFIX if key.endswith("/") else Fit.FOLDER, target)


def _patterns(view: View, folder: str, source: str, target: Value) -> Iterator[Alias]:
    yield from aliases_to(view, folder, source, Fit.PATTERN, target) if python_pattern(source) else [ANY_NAME]


def _roots(view: View, folder: str, roots: Value) -> Iterator[Alias]:
    for root in items(roots):
        if not isinstance(root, Text) or "*" in root.value:
            yield ANY_NAME
        elif "node_modules" not in root.value:
            start = "" if root.value.startswith("/") else f"{absolute(folder)}/"
            yield from aliases_to(view, folder, "", Fit.PREFIX, replace(root, value=start + root.value))
