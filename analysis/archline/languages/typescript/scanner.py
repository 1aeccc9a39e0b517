"""Reads the imports and exports of one file."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace
from tree_sitter import Node

from archline.graph.imports import Import, Kind
from archline.languages.generated import C_LIKE_OPENING, has_banner
from archline.languages.protocol import COMPUTED, MINIFIED, Facts, Unreadable
from archline.languages.syntax import Source
from archline.languages.typescript import bundler_calls, import_patterns, tree_queries
from archline.languages.typescript.components import ComponentScripts
from archline.languages.typescript.grammars import TYPESCRIPT, grammar_of
from archline.languages.typescript.idle_imports import IdleImports
from archline.languages.typescript.import_patterns import Binding, bindings, bound_by, names_of, unquoted
from archline.languages.typescript.jsdoc import jsdoc_imports
from archline.languages.typescript.minified import is_minified
from archline.languages.typescript.roles_and_suffixes import COMPONENTS
from archline.languages.typescript.suffix_lookup import AS_WORKER, is_declaration, suffix_of
from archline.languages.typescript.summary import (
    ANYTHING,
    EVERYTHING,
    MODULE_ALIAS,
    MODULE_ID,
    UNPLUGIN,
    UNPLUGINS,
    ModuleSummary,
)

# A search is quick only if it starts with fixed letters, so words share one only where they share those.
# The keyword is the group that matched, if there is one.
_KEYWORDS = tuple(
    map(
        re.compile,
        (
            rb"or(?=[tk])(?:t\b(?<=(import|export))|ker(?=\()(?:(?<=(SharedWorker))|(?<=(Worker))))",
            rb"require\b",
            rb"declare(?=\s+module\b)",
            rb"///(?=\s*<reference\b)",
        ),
    )
)
_DEFINE = re.compile(rb"define(?=\s*\()")
_GIVES_CREATE_REQUIRE = frozenset({"module", "node:module"})
_ASTRO_KEYWORDS = (*_KEYWORDS, re.compile(rb"Astro(?=\.glob\b)"))
_CALLERS = ("call_expression", "import", "member_expression", "meta_property")
_PROMISE_METHODS = (b"then", b"catch", b"finally")
_AFTER_TYPEOF = re.compile(rb"\btypeof\s*\Z")
_EXPORTED_AS = re.compile(rb"\b(?:module\.exports|exports\.(?P<alias>[\w$]+))\s*=\s*\Z|__exportStar\(\Z")
_DECORATOR = re.compile(rb"\n[ \t]*+(?:export (?:default )?)?@[A-Za-z_]")
_GENERATED_PATH = re.compile(r"\.gen(?:erated)?\.[^/]*+$|(?:^|/)__generated__/")


def scan(path: str, text: str) -> Facts:
    suffix = suffix_of(path)
    if is_minified(path, text):
        raise Unreadable(MINIFIED)
    text = text.replace("\xa0", " ")  # Pasted code has these, and the language takes them for spaces.
    component = ComponentScripts(text, suffix) if suffix in COMPONENTS else None
    dialect = component.suffix if component else suffix
    source = Source(grammar_of(dialect), path, component.code if component else text)
    erases_types = suffix in TYPESCRIPT  # Not for a component, whose markup may use its imports as values.
    ceiling = Kind.TYPE if is_declaration(path) else Kind.RUNTIME
    scanner = _ImportScanner(source, dialect in TYPESCRIPT, erases_types, ceiling)
    scanner.read(_ASTRO_KEYWORDS if suffix == ".astro" else _KEYWORDS)
    scanner.erase_type_imports()
    for specifier, line, column in component.sources if component else ():
        scanner.imports.append(
            Import(specifier, (), Kind.RUNTIME, line, column, line, column + len(specifier))
        )
    imports = scanner.imports
    if component and (first := component.first_client_line) is not None:
        imports = [
            replace(each, kind=min(each.kind, Kind.DEFERRED)) if each.line >= first else each
            for each in imports
        ]
    provides = tuple(sorted(scanner.provides))
    generated = bool(_GENERATED_PATH.search(path)) or has_banner(text, C_LIKE_OPENING)
    return Facts(tuple(imports), source.directives(), provides, tuple(scanner.summary()), generated)


class _ImportScanner:
    """Visits each keyword in turn. `ceiling` is the strongest kind that the file's imports can have."""

    def __init__(self, source: Source, is_typescript: bool, erases_types: bool, ceiling: Kind) -> None:
        self.imports: list[Import] = []
        self.provides: set[str] = set()
        self._whole = source
        self._head = range(0)  # The leading imports.
        self._keywords: list[int] = []  # The places of the others.
        self._data = source.data
        self._is_typescript = is_typescript
        self._ceiling = ceiling
        self._exported: list[Binding] = []
        self._reexports: list[tuple[str, str, str]] = []
        self._imported: dict[str, tuple[str, str]] = {}  # By local name: the specifier, and the name there.
        self._idle = IdleImports(source, is_wanted=erases_types)
        self._augmentations: list[re.Match[bytes]] = []
        self._is_module = False
        self._shadowed_until = 0  # The end of the scope of a `require` that is not Node's.
        self._required: list[int] = []
        self._erased: list[int] = []
        self._decorated: list[int] = []

    def read(self, keywords: Iterable[re.Pattern[bytes]]) -> None:
        handlers: dict[bytes, Callable[[Node, int], int | None]] = {
            b"import": self._import,
            b"export": self._export,
            b"require": self._require,
            b"declare": self._augmentation,
            b"Astro": self._computed_call,
            b"Worker": self._worker,
            b"SharedWorker": self._worker,
        }
        data, offset = self._data, 0
        leading, self._head = import_patterns.leading_imports(data)
        found = (match.span(match.lastindex or 0) for each in keywords for match in each.finditer(data))
        spans = sorted(span for span in found if _stands_alone(data, span[0]))
        self._keywords = [start for start, _ in spans if start not in self._head]
        for start, end in spans:
            if start in leading:
                self._add_import(leading[start], is_ambient=False)
            if start < offset or start in self._head:
                continue
            token, offset = self._source.token_at(start), end
            if tree_queries.is_not_code(self._source, token, start):
                if token.type == "comment":
                    self._comment(token)
                    offset = max(offset, token.end_byte)
            elif handler := handlers.get(data[start:end]):
                offset = handler(token, start) or offset
        # In a module, `declare module` adds to another module. In a script it describes one.
        for match in self._augmentations:
            if self._is_module or match["specifier"][1:2] == b".":
                self._add(unquoted(match["specifier"]), (), Kind.TYPE, *match.span())
        if not (self._is_module or self._is_typescript):
            self._read_amd_lists()
        if any(each.module in _GIVES_CREATE_REQUIRE for each in self.imports):
            self._read_created_requires()

    def _read_amd_lists(self) -> None:
        for keyword in _DEFINE.finditer(self._data):
            listed = import_patterns.amd_dependencies(self._data, keyword.start())
            if listed and (kind := self._kind_of_code_at(keyword.start())) is not None:
                for specifier, start, end in listed:
                    self._add(specifier or COMPUTED, (), kind, start, end, MODULE_ID)

    def _read_created_requires(self) -> None:
        for specifier, start, end in import_patterns.created_require_calls(self._data):
            if (kind := self._kind_of_code_at(start)) is not None:
                self._required.append(len(self.imports))
                self._add(specifier or COMPUTED, (), kind, start, end)

    def _kind_of_code_at(self, start: int) -> Kind | None:
        """For a word that is no keyword, and so may have been folded away. None if it is no call."""
        if not _stands_alone(self._data, start):
            return None
        token = self._whole.token_at(start)
        around = tree_queries.ancestors(self._whole, token)
        is_declared = bool(around) and around[0].type in tree_queries.FUNCTIONS
        if is_declared or tree_queries.is_not_code(self._whole, token, start):
            return None
        return tree_queries.kind_within(around)

    @cached_property
    def _source(self) -> Source:
        """With the keywords in its tree, and the first uses of the imports that have been read by now."""
        return self._idle.tree_with(self._keywords, self._head)

    def erase_type_imports(self) -> None:
        """The compiler drops an import whose names are all used as types. An unused one stays as written."""
        erased = []
        for index, is_named in self._idle.find(lambda: self._source, self._head):
            self.imports[index] = replace(self.imports[index], is_idle=True)
            erased += [index] if is_named else []
        self._erased += erased
        self._decorated += erased if erased and _DECORATOR.search(b"\n" + self._data) else ()

    def summary(self) -> ModuleSummary:
        passed_on = [each for each in self._exported if each.name in self._imported]
        reexports = (*self._reexports, *[(each.alias, *self._imported[each.name]) for each in passed_on])
        declared = {each.alias for each in self._exported if each.name not in self._imported}
        values = [each.alias for each in self._exported if not each.is_type]
        return ModuleSummary(
            tuple(sorted(declared)),
            tuple(sorted(declared.difference(values, [alias for alias, _, _ in reexports]))),
            reexports,
            tuple(self._required),
            tuple(self._erased),
            tuple(self._decorated),
        )

    def _add(
        self, specifier: str, names: tuple[str, ...], kind: Kind, start: int, end: int, extra: Hashable = None
    ) -> int:
        position = self._whole.position
        if specifier == MODULE_ALIAS:
            self.provides.add(MODULE_ALIAS)
        elif specifier.startswith(UNPLUGINS):
            self.provides.add(UNPLUGIN)
        if "?" in specifier and AS_WORKER.search(specifier):
            kind = min(kind, Kind.DEFERRED)
        self.imports.append(
            Import(specifier, names, min(kind, self._ceiling), *position(start), *position(end), False, extra)
        )
        return end

    def _import(self, token: Node, start: int) -> int | None:
        if not (match := import_patterns.IMPORT.match(self._data, start)):
            return self._call(token, start)
        return self._add_import(match, self._is_ambient(token, start))

    def _add_import(self, match: re.Match[bytes], is_ambient: bool) -> int:
        self._is_module |= not self._is_indented(match.start())
        specifier, bound = unquoted(match["specifier"]), bound_by(match)
        self._imported.update({binding.alias: (specifier, binding.name) for binding in bound})
        kind = Kind.DEFERRED if match["modifier"] == b"defer" else Kind.RUNTIME
        if match["modifier"] in (b"type", b"typeof") or is_ambient:
            kind = Kind.TYPE
        if match["required"]:
            self._required.append(len(self.imports))
        return self._add_statement(specifier, bound, kind, match)

    def _add_statement(self, specifier: str, bound: list[Binding], kind: Kind, match: re.Match[bytes]) -> int:
        if bound and kind is not Kind.TYPE and self._ceiling is not Kind.TYPE:
            if all(binding.is_type for binding in bound):
                self._erased.append(len(self.imports))
            elif match.re is import_patterns.IMPORT:
                values = [each.alias for each in bound if not each.is_type]
                self._idle.trace(len(self.imports), values, range(*match.span()))
        return self._add(specifier, names_of(bound), kind, *match.span())

    def _is_ambient(self, token: Node, start: int) -> bool:
        """Is this statement inside `declare module`?"""
        return self._is_indented(start) and tree_queries.kind_within(self._around(token)) is Kind.TYPE

    def _is_indented(self, start: int) -> bool:
        return self._data[start - 1 : start] in (b" ", b"\t")

    def _around(self, token: Node) -> list[Node]:
        return tree_queries.ancestors(self._source, token)

    def _export(self, token: Node, start: int) -> int | None:
        if not (match := import_patterns.EXPORT.match(self._data, start)):
            return None
        self._is_module |= not self._is_indented(start)
        if match["specifier"]:
            specifier, bound = unquoted(match["specifier"]), bindings(match["braces"] or b"")
            self._reexports += [(binding.alias, specifier, binding.name) for binding in bound]
            if match["star"]:
                self._reexports.append((unquoted(match["namespace"] or b"*"), specifier, EVERYTHING))
            kind = Kind.TYPE if match["modifier"] or self._is_ambient(token, start) else Kind.RUNTIME
            return self._add_statement(specifier, bound, kind, match)
        if self._is_indented(start) and any(node.type.endswith("module") for node in self._around(token)):
            return None  # It is a namespace's export, and not the file's.
        if match["braces"]:
            self._exported += bindings(match["braces"])
            return match.end()
        if match["default"]:
            self._exported.append(Binding(unquoted(match["value"] or b""), "default"))
        elif match["keyword"]:
            is_type = match["keyword"] in (b"interface", b"type")
            self._exported += [Binding(name, name, is_type) for name in self._declared(token, match)]
        return None

    def _declared(self, token: Node, match: re.Match[bytes]) -> Iterator[str]:
        if match["declared"]:
            yield unquoted(match["declared"])
        if match["keyword"] in (b"const", b"let", b"var"):
            statement = token.parent
            declaration = statement.child_by_field_name("declaration") if statement else None
            for declarator in declaration.named_children if declaration else ():
                yield from map(
                    self._source.text, tree_queries.variables_in(declarator.child_by_field_name("name"))
                )

    def _require(self, token: Node, start: int) -> int | None:
        if start < self._shadowed_until:
            return None
        if match := import_patterns.RESOLVE.match(self._data, start):
            specifier = unquoted(match["specifier"]) if match["specifier"] else COMPUTED
            self._required.append(len(self.imports))
            return self._add(specifier, (), Kind.DEFERRED, *match.span(), MODULE_ID)
        if (end := self._call(token, start)) is None:
            self._shadowed_until = tree_queries.end_of_own_scope(self._source, token)
        return end

    def _worker(self, token: Node, start: int) -> int | None:
        """A plain path starts at the page or at the working folder, so only running the code would tell."""
        match = import_patterns.WORKER_BY_PATH.match(self._data, start)
        return self._add(COMPUTED, (), Kind.DEFERRED, *match.span()) if match else None

    def _call(self, token: Node, start: int) -> int | None:
        data = self._data
        if not (match := import_patterns.CALL.match(data, start)):
            return self._computed_call(token, start)
        specifier, around = unquoted(match["specifier"]), self._around(token)
        found = import_patterns.MEMBER.match(data, match.end())
        member = found["member"] if found else None
        kind = tree_queries.kind_within(around)
        if data.startswith(b"require", start):
            self._required.append(len(self.imports))
            if kind is Kind.RUNTIME:
                self._reexport_required(specifier, member, start, found.end() if found else match.end())
        else:
            member = None if member in _PROMISE_METHODS else member
            # A promise has no other members, so this holds even where the grammar fails.
            is_type = member or _AFTER_TYPEOF.search(data, max(0, start - 20), start)
            kind = Kind.TYPE if is_type else min(kind, Kind.DEFERRED)
        is_whole = data[match.end() : match.end() + 1] not in (b"(", b")")  # Not called, nor passed on.
        names = (
            (unquoted(member),)
            if member
            else tree_queries.destructured(self._source, around)
            if is_whole
            else ()
        )
        return self._add(specifier, names, kind, *match.span())

    def _computed_call(self, token: Node, start: int) -> int | None:
        """A call whose specifier is no literal. A method or a function may be declared in the same words."""
        if bundler_calls.START.match(self._data, start):
            # Its arguments may have been folded away.
            around = tree_queries.ancestors(self._whole, self._whole.token_at(start))
            if call := bundler_calls.bundler_call(around):
                return self._add(call.module, (), call.kind, *call.node.byte_range, call.extra)
        match = import_patterns.COMPUTED_CALL.match(self._data, start)
        if match and token.parent and token.parent.type in _CALLERS:
            return self._add(COMPUTED, (), Kind.DEFERRED, *match.span())
        return None

    def _reexport_required(self, specifier: str, member: bytes | None, start: int, end: int) -> None:
        """Note `module.exports = require(...)` and `exports.name = require(...)`, the barrels of CommonJS."""
        found = _EXPORTED_AS.search(self._data, max(0, start - 100), start)
        if found and self._data[end : end + 1] not in (b"(", b".", b"["):
            alias = unquoted(found["alias"]) if found["alias"] else ANYTHING
            self._reexports.append((alias, specifier, unquoted(member) if member else EVERYTHING))

    def _augmentation(self, token: Node, start: int) -> None:
        match = import_patterns.AUGMENTATION.match(self._data, start)
        if match and b"*" not in match["specifier"]:
            self._augmentations.append(match)

    def _comment(self, comment: Node) -> None:
        start, end = comment.byte_range
        if match := import_patterns.REFERENCE.match(self._data, start, end):
            written = unquoted(match["specifier"])
            self._add(
                written if written.startswith((".", "/")) else f"./{written}", (), Kind.TYPE, *match.span()
            )
        elif not self._is_typescript and self._data.startswith(b"/**", start):
            for specifier, names, first, last in jsdoc_imports(self._data[start:end]):
                self._add(specifier, names, Kind.TYPE, start + first, start + last)


def _stands_alone(data: bytes, start: int) -> bool:
    return not (tree_queries.is_word_byte(data, start - 1) or _is_property(data, start))


def _is_property(data: bytes, start: int) -> bool:
    """As in `loader.import(...)`, but not `...require(...)` or `module.require(...)`."""
    return data.endswith(b".", 0, start) and not data.endswith((b"...", b"module."), 0, start)
