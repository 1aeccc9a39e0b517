"""A file as its top-level statements: what each declares, and which names it refers to."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import cast

from msgspec import Struct
from tree_sitter import Node

from archline.graph.imports import Kind
from archline.languages.rewriting import Parsed, Sources
from archline.languages.typescript.rewriting.reading.clauses import Clause, Item, clause_of
from archline.languages.typescript.rewriting.reading.effects import Effect, effect_of
from archline.languages.typescript.rewriting.reading.scopes import Form, Reference, references
from archline.languages.typescript.rewriting.reading.syntax_trees import Code, starts_line
from archline.languages.typescript.tree_queries import variables_in

_WORDS = {
    **dict.fromkeys(("function_declaration", "generator_function_declaration"), "function"),
    **dict.fromkeys(("function_signature", "function_expression", "arrow_function"), "function"),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration", "class"), "class"),
    **dict.fromkeys(("internal_module", "module"), "namespace"),
    "interface_declaration": "interface",
    "type_alias_declaration": "type",
    "enum_declaration": "enum",
}
TYPE_WORDS = ("interface", "type")
_NO_STATEMENTS = ("comment", "html_comment", "hash_bang_line", "empty_statement")
_COMMONJS_EXPORT = re.compile(r"(?:(?:module\.)?exports[\w$.]*|export)\s*=(?!=)")
_VAR = re.compile(r"\bvar\s+([\w$]+)")
_LITERAL = re.compile(
    r"""(?:export )?const \w+(?:: [\w. |]+)? =\s*(?:-?[\d._]+|"[^"]*"|'[^']*'|true|false)(?: as const)?;?"""
)
_STATIC_FIELD = re.compile(r"\bstatic\s[^(){}=;]*+=")
LICENCE = re.compile(r"@license|@preserve|(?i:copyright\b|\blicensed under\b|SPDX-)")
PRAGMA = re.compile(r"@(?:flow|ts-nocheck|ts-check|jsx\w*)\b[^\n*]*|\A/\*\s*(?:eslint(?:-disable)?|global)\s")
# A comment that speaks of more than the next statement, or that declares something itself.
_STANDS_ALONE = re.compile(
    rf"{LICENCE.pattern}|{PRAGMA.pattern}|\A///|eslint-enable|#(?:end)?region\b|archline:\s*ignore-file"
    r"|@(?:file|fileoverview|module|packageDocumentation|\w+-environment|typedef|callback|import)\b"
    r"|\A//\s*[-=*#/]{4,}"
)


class Statement(Struct, frozen=True, gc=False):
    node: Node
    start: int  # With the comments above it.
    end: int  # With a comment on its last line.
    names: tuple[str, ...] = ()  # Those that it declares.
    word: str = ""
    extends: str | None = None  # The declaration to which it adds, as `Button.displayName = ...` does.
    export: tuple[int, int] | None = None  # Where `export ` or `export default ` stands.
    is_default: bool = False
    is_ambient: bool = False  # It says `declare`, or binds its names in some way that cannot be exported.

    @property
    def owners(self) -> tuple[str, ...]:
        """The names with which it moves."""
        return (self.extends,) if self.extends else self.names


class Module:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self.code = code = Code(path, text)
        self.clauses: list[Clause] = []
        self.statements: list[Statement] = []  # All but the clauses and the directives.
        self.directives: list[Node] = []  # Such as "use client".
        self.declared: dict[str, list[Statement]] = {}
        self._derived: dict[object, object] = {}
        nodes = code.root.children
        for index, node in enumerate(nodes):
            if node.type in _NO_STATEMENTS:
                continue
            if clause := clause_of(code, node):
                self.clauses.append(clause)
            elif not self.statements and _is_directive(node):
                self.directives.append(node)
            else:
                statement = self._statement(node, *_extent(code, nodes, index))
                self.statements.append(statement)
                for name in statement.owners:
                    self.declared.setdefault(name, []).append(statement)
        self.imported: dict[str, tuple[Clause, Item]] = {
            item.alias: (clause, item)
            for clause in self.clauses
            if not clause.is_export
            for item in clause.items
        }

    def derived(self, analyse: Callable[["Module"], Parsed]) -> Parsed:
        """`analyse(self)`, which runs only once."""
        if analyse not in self._derived:
            self._derived[analyse] = analyse(self)
        return cast(Parsed, self._derived[analyse])

    def _statement(self, node: Node, start: int, end: int) -> Statement:
        code, inner, export, is_default = self.code, node, None, False
        if node.type == "export_statement":
            inner = node.child_by_field_name("declaration") or node.child_by_field_name("value") or node
            keywords = [child for child in node.children if child.type in ("export", "default")]
            after = keywords[-1].next_sibling if keywords else None
            export = (keywords[0].start_byte, after.start_byte) if after else None
            is_default = len(keywords) == 2
        is_ambient = inner.type == "ambient_declaration"
        if is_ambient or inner.type == "expression_statement":
            inner = inner.named_child(0) or inner
        names, word = _declared_by(code, inner) if is_default or inner.type != "class" else ((), "")
        if not export and node.type == "expression_statement" and word != "namespace":
            return Statement(node, start, end, extends=self._extended_by(inner))
        if is_default and not names:
            names, word = ("default",), word or "constant"
        elif not names and node.type.endswith(("if_statement", "try_statement", "for_statement", "block")):
            names = () if is_ambient else tuple(dict.fromkeys(_VAR.findall(code.of(node))))
            word = "alias" if names else ""
        is_ambient = (is_ambient and word not in TYPE_WORDS) or word == "alias"
        return Statement(node, start, end, names, word, None, export, is_default, is_ambient)

    def _extended_by(self, expression: Node) -> str | None:
        """The function, class or constant to a property of which the expression assigns."""
        target = (
            expression.child_by_field_name("left") if expression.type == "assignment_expression" else None
        )
        if target is None or target.type != "member_expression":
            return None
        name = self.code.of(target).partition(".")[0]
        return name if name in self.declared and self.declared[name][0].word != "variable" else None

    @cached_property
    def exports(self) -> dict[str, str]:
        """The name within the file, declared or imported, of each name that it exports without `from`."""
        exports = {
            "default" if each.is_default else name: name
            for each in self.statements
            if each.export
            for name in each.names
        }
        listed = (clause for clause in self.clauses if clause.is_export and clause.specifier is None)
        return exports | {item.alias: item.name for clause in listed for item in clause.items}

    @property
    def top(self) -> int:
        """Where the code starts, below any directives and the comments about the whole file."""
        starts = [each.start for each in self.clauses[:1]] + [each.start for each in self.statements[:1]]
        return min(starts, default=len(self.text))

    @property
    def is_es_module(self) -> bool:
        if any(_COMMONJS_EXPORT.match(self.text, each.node.start_byte) for each in self.statements):
            return False
        return bool(self.clauses or self.code.is_component or any(each.export for each in self.statements))

    def is_type(self, name: str) -> bool:
        return name in self.declared and all(each.word in TYPE_WORDS for each in self.declared[name])

    def holds_state(self, name: str) -> bool:
        """Is it declared here as something that code can change, such as a variable, a list or a registry?"""
        first = self.declared[name][0] if name in self.declared else None
        if first and first.word == "class":
            return _STATIC_FIELD.search(self.code.of(first.node)) is not None
        return bool(first and first.word in ("variable", "constant") and not self.is_literal(first))

    def is_literal(self, statement: Statement) -> bool:
        """Does it declare one constant that is a plain number, string or boolean?"""
        return _LITERAL.fullmatch(self.code.of(statement.node)) is not None

    @cached_property
    def references(self) -> list[Reference]:
        """To the names that the file declares or imports. The items of `export { ... }` are left out."""
        found = references(self.code, self.declared.keys() | self.imported.keys())
        listed = {item.start + skip for c in self.clauses for item in c.items for skip in (0, len("type "))}
        types = set(filter(self.is_type, self.declared)) - self.imported.keys()
        return [
            each
            for each in found
            if each.start not in listed
            # A value with the name of one of the file's types is a global.
            and not (each.name in types and each.kind is not Kind.TYPE and each.form is not Form.TEXT)
        ]

    @cached_property
    def has_decorators(self) -> bool:
        return "@" in self.text and "(decorator" in str(self.code.root)

    @cached_property
    def _reference_starts(self) -> list[int]:
        return [each.start for each in self.references]

    def references_in(self, statement: Statement) -> list[Reference]:
        starts = self._reference_starts
        return self.references[bisect_left(starts, statement.start) : bisect_left(starts, statement.end)]

    def effect(self, statement: Statement) -> Effect:
        if statement.extends or _COMMONJS_EXPORT.match(self.text, statement.node.start_byte):
            assignment = statement.node.named_children[0]
            return effect_of(self.code, assignment.child_by_field_name("right") or assignment)
        return effect_of(self.code, statement.node)

    @cached_property
    def actions(self) -> list[Statement]:
        """The statements that declare nothing, and are there for what they do as the file loads."""
        bare = (each for each in self.statements if not each.owners and not self.code.is_component)
        return list(filter(self._is_action, bare))

    def _is_action(self, statement: Statement) -> bool:
        if _COMMONJS_EXPORT.match(self.text, statement.node.start_byte):
            return self.effect(statement) is Effect.ACTS
        return statement.node.type == "expression_statement" or self.effect(statement) is not Effect.NONE

    def needed_at_load(self, statements: list[Statement]) -> set[str]:
        """The names that these read as the file loads, themselves or in the functions that they call."""
        waiting = [r for each in statements for r in self.references_in(each) if r.kind is Kind.RUNTIME]
        needed, entered = set(), set()
        while waiting:
            reference = waiting.pop()
            needed.add(reference.name)
            is_called = reference.form is Form.CALLED or self.text.startswith("(", reference.member_end or -1)
            if is_called and reference.name not in entered:
                entered.add(reference.name)
                for each in self.declared.get(reference.name, ()):
                    waiting += [inner for inner in self.references_in(each) if inner.kind is not Kind.TYPE]
        return needed


def module_at(sources: Sources, path: str) -> Module:
    return sources.parsed(Module, path)


def _is_directive(node: Node) -> bool:
    return node.type == "expression_statement" and node.children[0].type == "string"


def _declared_by(code: Code, node: Node) -> tuple[tuple[str, ...], str]:
    if node.type in ("lexical_declaration", "variable_declaration"):
        declarators = [each for each in node.named_children if each.type == "variable_declarator"]
        names = tuple(code.of(each) for one in declarators for each in _bound_by(one))
        value = declarators[0].child_by_field_name("value") if len(declarators) == 1 else None
        is_function = value is not None and _WORDS.get(value.type) == "function"
        if node.children[0].type != "const":
            return names, "variable"
        return names, "function" if is_function else "constant"
    if node.type in ("import_alias", "import_statement"):  # As in `import name = require("...")`.
        found = re.match(r"import\s+(?:type\s+)?([\w$]+)", code.of(node))
        return (found[1],) if found else (), "alias"
    name = node.child_by_field_name("name") if node.type in _WORDS else None
    is_named = name is not None and name.type != "string"
    return (code.of(name).partition(".")[0],) if is_named else (), _WORDS.get(node.type, "")


def _bound_by(declarator: Node) -> Iterator[Node]:
    return iter(
        sorted(variables_in(declarator.child_by_field_name("name")), key=lambda each: each.start_byte)
    )


def _extent(code: Code, nodes: list[Node], index: int) -> tuple[int, int]:
    """The statement with the comments that touch it. JSDoc belongs to it even across an empty line."""
    text, (start, end) = code.script, nodes[index].byte_range
    end_of_licence = start
    for position in range(index - 1, -1, -1):
        comment = nodes[position]
        if comment.type != "comment" or not starts_line(text, comment.start_byte):
            break
        is_jsdoc = position == index - 1 and position > 0 and text.startswith("/**", comment.start_byte)
        is_apart = text.count("\n", comment.end_byte, start) > 1 + is_jsdoc
        if is_apart or _STANDS_ALONE.search(code.of(comment)):
            if not is_apart and LICENCE.search(code.of(comment)):  # The lines below it are more of the same.
                start = end_of_licence
            break
        end_of_licence = end_of_licence if code.of(comment).startswith("//") else comment.start_byte
        start = comment.start_byte
    # Without semicolons, one that starts the next line counts as the end of this statement.
    if (last := text[nodes[index].start_byte : end]).endswith(";") and last[:-1].rstrip(" \t").endswith("\n"):
        return start, nodes[index].start_byte + len(last[:-1].rstrip())
    for after in nodes[index + 1 : index + 4]:
        if after.type not in ("comment", "empty_statement") or "\n" in text[end : after.start_byte]:
            break
        end = after.end_byte if text[after.start_byte] == code.text[after.start_byte] else end
    return start, end
