"""Walks the items of a Rust file: what each scope declares and imports. Bodies are leapt over."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from archline.languages.rust import summary
from archline.languages.rust.lexing import Source, balanced, check_depth
from archline.languages.rust.summary import Path, inner_scope
from archline.languages.rust.use_trees import leaves

_PARENS, _BRACKETS = balanced("(", ")", 6, "{}"), balanced("[", "]", 6)
_ANGLES = balanced("<", ">", 6)
# A line that starts so ends the item before it, which then lacks its semicolon.
_NEW_ITEM = (
    r"(?:const|static|type|unsafe|extern) "
    r"|[ \t]*+(?:(?:pub|use|mod|fn|async|struct|enum|trait|impl)[ (<]|macro_rules!|\#\[)"
)
_ITEM = re.compile(
    rf"[\s;,)\]}}]*+(?P<attributes>(?:\#!?\s*+{_BRACKETS}\s*+)*+)(?P<public>pub\b\s*+(?:\([^()]*+\))?\s*+)?"
    r"(?:(?:default|async|unsafe|safe|auto|(?:const|extern)(?=\s++(?:fn|unsafe|async|extern)\b))\s++)*+"
    r"(?:(?P<keyword>(?:fn|struct|enum|union|trait|type|const|static|mod|use|impl|extern(?:\s++crate)?)\b"
    r"|macro_rules\s*+!|macro(?=\s))[ \t]*+(?:(?:mut|ref)\s++)?(?P<name>\w++)?"
    r"|(?P<macro>[\w:]++)!\s*+(?=[({\[]))?"
    rf"(?(macro)|(?:[^;{{}}(\[\n]++|{_PARENS}|{_BRACKETS}|[(\[]|\n(?!{_NEW_ITEM}))*+)"
)
_BEFORE_KEYWORD = re.compile(rf"(?:\s*+\#{_BRACKETS})++\s*+(?:pub\b\s*+(?:\([^()]*+\))?\s*+)?")
_USE_TREE = re.compile(rf"(?:[\w:{{}},*$ \t]++|\n(?!{_NEW_ITEM}))*+")
_USE, _MOD = re.compile(r"use(?<!\wuse)\s"), re.compile(r"mod(?<!\wmod)\s++\w++\s*+[;{]")
_TEMPLATE_MODULE = re.compile(r"mod(?<![\w$]mod)\s++[^;{}]++\{")
_IMPL = re.compile(
    rf"\s*+(?:{_ANGLES})?\s*+(?:!?(?P<trait>[\w:]++)\s*+(?P<arguments>{_ANGLES})?\s*+for\b)?"
    r"\s*+(?:dyn\s++)?(?P<type>\w++(?:::\w++)*+)"
)
_PATH_ATTRIBUTE = re.compile(r'(?<=[\[,\s])path\s*+=\s*+(?:r#*+)?"([^"]*+)"')
_PLAIN_PATH_ATTRIBUTE = re.compile(r"#\[\s*+path\b")
_DERIVED = re.compile(r"proc_macro_derive\s*+\(\s*+(\w++)")
_ALIAS = re.compile(r"\sas\s++(\w++)")
_LITERAL = re.compile(r'.\s*+(?:r#*+)?"([^"]*+)"')
_KINDS = dict.fromkeys(("struct", "enum", "union", "trait", "type"), summary.TYPE)
_KINDS |= dict.fromkeys(("fn", "const", "static", "macro"), summary.VALUE)


class Context(NamedTuple):
    """What gives meaning to the paths in a stretch of code."""

    scope: str
    self_type: Path = ()
    is_template: bool = False  # The body of a macro, whose names are looked up where it is called.
    folder: str = ""  # Where the files of the scope's modules are.
    is_beside_file: bool = False  # The folder starts at the file's own, whichever module the file is.
    is_in_template_module: bool = False  # One that a macro's body declares. There `super` is the caller.


class Statement(NamedTuple):
    """One leaf of a `use`, with the offsets of the whole statement."""

    scope: str
    use: summary.Use
    start: int
    end: int


class Items:
    """All that one walk finds."""

    def __init__(self, source: Source, test_bounds: list[int]) -> None:
        self._source, self._code, self._test_bounds = source, source.code, test_bounds
        self.names: dict[str, dict[str, int]] = {"": {}}  # By scope, each with its bits.
        self.open_scopes: set[str] = set()  # Those to which a macro may add any name.
        self.uses: list[Statement] = []
        self.modules: list[tuple[summary.ModuleRow, int, int]] = []  # Each with its offsets.
        self.macros: list[summary.MacroRow] = []
        self.impls: list[summary.ImplRow] = []
        # The offsets at which another context starts. With None, what follows has been read.
        self.marks: list[tuple[int, Context | None]] = [(0, Context(""))]
        self._statements = sorted(
            found.start() for pattern in (_USE, _MOD) for found in pattern.finditer(self._code)
        )
        self._macro_bits = summary.MACRO_USE * ("#![macro_use]" in self._code)
        self._depth = 0
        self._walk(0, len(self._code), Context(""), self.names[""])

    def _walk(
        self, at: int, limit: int, context: Context, names: dict[str, int], in_macro: bool = False
    ) -> None:
        self._depth += 1
        check_depth(self._depth)
        while at < limit and (item := _ITEM.match(self._code, at, limit)):
            at = max(self._read(item, limit, context, names, in_macro), at + 1)
        self._depth -= 1

    def _read(
        self, item: re.Match[str], limit: int, context: Context, names: dict[str, int], in_macro: bool
    ) -> int:
        """Returns the offset after the item."""
        attributes, public, keyword, name, macro = item.groups()
        if keyword == "use":
            return self._use(item, limit, context)
        body = end = item.end()
        if macro or self._code.startswith("{", body, limit):
            end = self._source.group_end(body, limit)
        if keyword in _KINDS:
            if name:
                names[name] = names.get(name, 0) | _KINDS[keyword] | bool(public)
            if attributes and (derived := _DERIVED.search(attributes)):
                names[derived[1]] = summary.VALUE | summary.PUBLIC
            if keyword == "trait":
                self._walk(body + 1, end, context, {})
            elif end > body:
                self._block(body, end, context)
        elif keyword == "impl":
            self._impl(item, end, context)
        elif keyword == "mod" and name:
            self._module(item, end, context)
        elif macro == "include":
            self._include(item, end, context)
        elif keyword and keyword.endswith("crate") and name:
            alias = _ALIAS.search(self._code, item.end("name"), end)
            self._add_use(item, end, context, [(alias[1] if alias else name, (summary.EXTERN, name))])
        elif keyword and keyword.endswith("!") and name:
            self._macro(item, end, context)
        elif macro or keyword == "extern":
            self._walk(body + 1, end - 1, context, names, in_macro=True)
            if macro and not self._code[body + 1 : end - 1].strip():
                self.open_scopes.add(context.scope)
        elif in_macro and self._code.startswith(("if ", "else"), item.end("attributes")):
            self._walk(body + 1, end - 1, context, names, in_macro=True)
        elif in_macro and end > item.end("attributes"):
            self.open_scopes.add(context.scope)
            if self._code[item.end("attributes") : body].rstrip().endswith("=>"):  # An arm of `cfg_select!`.
                self._walk(body + 1, end - 1, context, names, in_macro=True)
            else:
                self._block(item.end("attributes"), end, context)
        return end

    def _bits(self, item: re.Match[str]) -> int:
        is_for_tests = bisect_right(self._test_bounds, item.end("attributes")) % 2
        keeps_macros = "macro_use" in item["attributes"]
        return bool(item["public"]) | summary.FOR_TESTS * is_for_tests | summary.MACRO_USE * keeps_macros

    def _use(self, item: re.Match[str], limit: int, context: Context) -> int:
        tree = _USE_TREE.match(self._code, item.end("keyword"), limit)
        assert tree is not None
        end = tree.start() + len(tree[0].rstrip())
        self._add_use(item, end, context, list(leaves(tree[0])))
        return end

    def _add_use(
        self, item: re.Match[str], end: int, context: Context, found: list[tuple[str, Path]]
    ) -> None:
        start, bits = item.end("attributes"), self._bits(item)
        self.uses += [Statement(context.scope, (name, path, bits), start, end) for name, path in found]
        self.marks += (start, None), (end, context)

    def _block(self, start: int, end: int, context: Context) -> None:
        """The body of a function. Only its imports and modules are read."""
        first, last = bisect_left(self._statements, start), bisect_left(self._statements, end)
        if first == last:
            return
        inner = context._replace(scope=inner_scope(context.scope, f"{{{len(self.names)}}}"))
        names = self.names[inner.scope] = {}
        self.marks.append((start, inner))
        done = start
        for at in self._statements[first:last]:
            if at >= done and (item := _ITEM.match(self._code, self._with_attributes(at, done), end)):
                done = self._read(item, end, inner, names, False)
        self.marks.append((end, context))

    def _with_attributes(self, keyword: int, earliest: int) -> int:
        """Where the statement starts that has its keyword at this offset."""
        after = max(earliest, *(self._code.rfind(each, earliest, keyword) + 1 for each in ";{}"))
        return after if _BEFORE_KEYWORD.fullmatch(self._code, after, keyword) else keyword

    def _impl(self, item: re.Match[str], end: int, context: Context) -> None:
        header = _IMPL.match(self._code[item.end("keyword") : item.end()].replace("->", "  "))
        self_type = tuple(header["type"].split("::")) if header else ()
        inner, members = context._replace(self_type=self_type), dict[str, int]()
        self.marks.append((item.end(), inner))
        self._walk(item.end() + 1, end, inner, members)
        self.marks.append((end, context))
        # A type can have a generic trait many times over, as with `From`, and only inference tells which.
        if header and members and not header["arguments"]:
            self.impls.append((context.scope, self_type, tuple(members), bool(header["trait"])))

    def _module(self, item: re.Match[str], end: int, context: Context) -> None:
        name, bits = item["name"], self._bits(item)
        start = item.start("attributes")
        given = [
            found[1].replace("\\\\", "/")
            for found in _PATH_ATTRIBUTE.finditer(self._source.text, start, item.end("attributes"))
            if self._code[found.start()] == "p"  # And not in a comment.
        ]
        is_beside = context.is_beside_file or not context.folder
        if end > item.end():
            scope, names = inner_scope(context.scope, name), self.names[context.scope]
            names[name] = names.get(name, 0) | summary.MODULE | bits
            folder = posixpath.join(context.folder, given[0] if given else name)
            inner = Context(scope, (), False, folder, is_beside if given else context.is_beside_file)
            self.marks.append((item.end(), inner))
            self._walk(item.end() + 1, end, inner, self.names.setdefault(scope, {}))
            self.marks.append((end, context))
            return
        choices = [((path,), summary.HAS_PATH | summary.BESIDE_FILE * is_beside) for path in given]
        usual_bits = summary.BESIDE_FILE * context.is_beside_file | summary.FALLBACK * bool(given)
        usual = (f"{name}.rs", f"{name}/mod.rs"), usual_bits
        for paths, more in choices if _PLAIN_PATH_ATTRIBUTE.search(item["attributes"]) else [*choices, usual]:
            row = (
                context.scope,
                name,
                tuple(posixpath.join(context.folder, each) for each in paths),
                bits | more,
            )
            self.modules.append((row, item.end("attributes"), end))

    def _include(self, item: re.Match[str], end: int, context: Context) -> None:
        literal = _LITERAL.match(self._source.text, item.end(), end)
        if not literal:
            self.open_scopes.add(context.scope)
        bits = self._bits(item) | summary.HAS_PATH | summary.BESIDE_FILE | summary.MACRO_USE
        row = context.scope, "", (literal[1],) if literal else (), bits
        self.modules.append((row, item.end("attributes"), end))

    def _macro(self, item: re.Match[str], end: int, context: Context) -> None:
        name, names = item["name"], self.names[context.scope]
        names[name] = names.get(name, 0) | summary.VALUE
        bits = summary.EXPORTED * ("macro_export" in item["attributes"]) | self._macro_bits
        self.macros.append((context.scope, name, bits))
        template, at = context._replace(is_template=True), item.end("name")
        self.marks.append((at, template))
        while module := _TEMPLATE_MODULE.search(self._source.code, at, end):
            at = self._source.group_end(module.end() - 1, end)
            self.marks += (module.end(), template._replace(is_in_template_module=True)), (at, template)
        self.marks.append((end, context))
