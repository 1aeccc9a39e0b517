"""Finds what a Java file declares and what it uses."""

import re

from tree_sitter import Node

from archline.graph.paths import basename
from archline.languages.java.class_path import FAMILY
from archline.languages.java.code_walker import CodeWalker, array_of
from archline.languages.java.error_recovery import without_strays
from archline.languages.java.header import read_header
from archline.languages.java.lombok import added_by_lombok
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.use_walker import parts
from archline.languages.protocol import Facts
from archline.languages.syntax import Source, grammar

_TYPES = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)
_FIELDS = ("field_declaration", "constant_declaration")
_METHODS = ("method_declaration", "constructor_declaration", "annotation_type_element_declaration")
_BLOCKS = ("block", "constructor_body", "switch_block_statement_group")
_PRIMITIVES = frozenset({"integral_type", "floating_point_type", "boolean_type"})
# A value with a call, an element or a null outside its strings is no constant.
_COMPUTED = re.compile(rb"""(?:"(?:[^"\\]|\\.)*+"|'\\?.'|(?!\w\(|\[|\bnull\b)[^"])*+.""", re.DOTALL)


def scan(path: str, text: str) -> Facts:
    header = read_header(path, text)
    source = Source(grammar("tree_sitter_java"), path, header.text)
    if source.has_error and (recovered := without_strays(header.text)) != header.text:
        source = Source(grammar("tree_sitter_java"), path, recovered)
    walker = _DeclarationWalker(source)
    walker.has_lombok = "lombok." in text
    walker.walk_file(path)

    types, stem = walker.types, basename(path).removesuffix(".java")
    if source.has_error and all(name != stem for name, *_ in types):
        types.append((stem, 0, (), ""))  # Its users keep their edges while its declaration is half typed.
    file_summary: summary.Summary = ((header.package, header.statements, tuple(types)), tuple(walker.members))
    return Facts(
        header.sites + walker.sites(),
        source.directives(),
        summary.provided_keys(FAMILY, file_summary),
        file_summary,
        header.generated,
        is_marker=_declares_only_annotations(source),
    )


def _declares_only_annotations(source: Source) -> bool:
    declarations = {node.type for node in source.root.named_children if node.type.endswith("_declaration")}
    return declarations - {"package_declaration", "import_declaration"} == {"annotation_type_declaration"}


class _DeclarationWalker(CodeWalker):
    """Also records the types and members that are declared."""

    has_lombok = False
    _in_interface = False

    def type_declaration(self, node: Node) -> None:
        name, holder = self.text(node.child_by_field_name("name")), node.parent
        is_local = holder is not None and holder.type in _BLOCKS
        inner = self.local_name() if is_local else f"{self.scope}/{name}" if self.scope else name
        if is_local:
            self.bind(f":{name}", f"={inner}")
        mark = self.mark()
        self._type_parameters(node)
        flags, superclass, interfaces = self._flags(node) | summary.STATIC, "", []
        for child in parts(node):
            if child.type == "superclass":
                superclass = self.last_part(child)
            elif child.type in ("super_interfaces", "extends_interfaces"):
                interfaces += [self.walk(each) for types in parts(child) for each in parts(types)]
            elif child.type in ("modifiers", "permits", "ERROR"):
                self.walk(child)
        self.types.append((inner, flags, (superclass, *interfaces), ""))
        first = len(self.members)
        members = self._body(node, node.child_by_field_name("body"), inner)
        self.unbind(mark)
        if self.has_lombok and not is_local:
            rows = [row for row in self.members[first:] if row[0] == inner]
            types, added = added_by_lombok(node, members, inner, superclass, rows)
            declared = {name for name, *_ in self.types}  # A class may write a part of its builder itself.
            self.types += (row for row in types if row[0] not in declared)
            self.members += added

    def creation(self, node: Node) -> str:
        """`new T(...)` or `outer.new T(...)`, perhaps with a body."""
        kind, arguments = node.child_by_field_name("type"), node.child_by_field_name("arguments")
        children = parts(node)
        body = children.pop() if children and children[-1].type == "class_body" else None
        others = [self.walk(child) for child in children if child not in (kind, arguments)]
        if kind is None or node.children[0].type == "new":
            access_path = self.walk(kind)
        else:
            name, *type_arguments = parts(kind) or [kind]
            self.walk_all(type_arguments)
            access_path = (
                others[0] and self.use(f"{others[0]}.:{self.text(name)}", name, name) if others else ""
            )
        step = self.arguments(node)
        if access_path and kind:
            self.use(f"{access_path}.new{step}", kind, kind)
        # The supertypes of a class are looked up among types alone, never through an expression.
        return (
            self._anonymous(node, body, access_path if node.children[0].type == "new" else "")
            if body
            else access_path
        )

    def enum_constant(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        self.members.append((self.scope, self.text(name), summary.STATIC, f"={self.scope}", ()))
        self.walk_all(child for child in parts(node) if child not in (name, body))
        if body:
            self._anonymous(node, body, f"={self.scope}")

    def field(self, node: Node) -> None:
        kind = node.child_by_field_name("type")
        flags, access_path = self._flags(node), ""
        is_final = self._in_interface or "final" in _modifiers(node)
        is_copied = is_final and kind is not None and (kind.type in _PRIMITIVES or kind.text == b"String")
        flags |= summary.STATIC if self._in_interface else 0
        for child in parts(node):
            if child.type != "variable_declarator":
                access_path = self.walk(child) or access_path
                continue
            name, value = self.text(child.child_by_field_name("name")), child.child_by_field_name("value")
            is_constant = is_copied and value is not None and not _COMPUTED.match(value.text or b"")
            own = array_of(access_path, child.child_by_field_name("dimensions"))
            self.members.append((self.scope, name, flags | (summary.CONSTANT if is_constant else 0), own, ()))
            self.walk(value)

    def method(self, node: Node) -> None:
        mark = self.mark()
        self._type_parameters(node)
        name, kind = node.child_by_field_name("name"), node.child_by_field_name("type")
        result, flags = "", self._flags(node)
        parameters: tuple[str, ...] = ()
        rest = []
        for child in parts(node):
            if child == kind:
                result = self.walk(child)
            elif child.type == "formal_parameters":
                parameters, varargs = self._parameters(child)
                flags |= varargs
            elif child != name and child.type != "type_parameters":
                rest.append(child)
        if node.type != "compact_constructor_declaration":
            self.members.append(
                (self.scope, f"{self.text(name)}(" if kind else "new(", flags, result, parameters)
            )
        self.walk_all(rest)
        self.unbind(mark)

    def _parameters(self, node: Node) -> tuple[tuple[str, ...], int]:
        """The access paths of their types, and `VARARGS` if the last takes any number."""
        if not node.named_child_count:
            return (), 0
        given = [(each.type, self.walk(each)) for each in parts(node)]
        access_paths = tuple(
            access_path for kind, access_path in given if kind in ("formal_parameter", "spread_parameter")
        )
        return access_paths, summary.VARARGS if given and given[-1][0] == "spread_parameter" else 0

    def _type_parameters(self, node: Node) -> None:
        """Bind each type parameter to its first bound, as erasure does."""
        if (listed := node.child_by_field_name("type_parameters")) is None:
            return
        declared = [parts(each) for each in parts(listed)]
        names = [
            next((f":{self.text(p)}" for p in each if p.type == "type_identifier"), "") for each in declared
        ]
        for name in names:
            self.bind(name, "")
        for name, each in zip(names, declared, strict=True):
            for part in each:
                if part.type == "type_bound":
                    self.bind(name, self.first_part(part))
                else:
                    self.walk(part)

    def _flags(self, node: Node) -> int:
        modifiers = _modifiers(node)
        flags = summary.STATIC if "static" in modifiers else 0
        if "private" in modifiers:
            return flags | summary.PRIVATE
        is_open = self._in_interface or "public" in modifiers or "protected" in modifiers
        return flags if is_open else flags | summary.PACKAGE

    def _anonymous(self, node: Node, body: Node, supertype: str) -> str:
        inner = self.local_name()
        self.types.append((inner, summary.PRIVATE, (supertype,), ""))
        self._body(node, body, inner)
        return f"={inner}"

    def _body(self, declaration: Node, body: Node | None, inner: str) -> list[Node]:
        """Returns the nodes of the members."""
        outer, mark = (self.scope, self._in_interface), self.mark()
        self.scope = inner
        self._in_interface = declaration.type in ("interface_declaration", "annotation_type_declaration")
        members = parts(body)
        if members and members[-1].type == "enum_body_declarations":
            members += parts(members.pop())
        if self.bound:
            self._hide_shadowed_locals(members)
        self._implicit_members(declaration)
        # The members of a local class are cached as part of the member that holds the class.
        is_cached = self.caches_members and not any(part.isdigit() for part in inner.split("/"))
        surroundings = f"{inner} {declaration.type} {self.bound}" if is_cached else ""
        for member in members:
            if surroundings and member.type not in _TYPES and not member.has_error:
                self.walk_cached(member, surroundings)
            else:
                self.walk_apart(member)
        self.unbind(mark)
        self.scope, self._in_interface = outer
        return members

    def _hide_shadowed_locals(self, members: list[Node]) -> None:
        """Hide the local names around a class that its own fields and types shadow."""
        for member in members:
            if member.type in _TYPES:
                self.bind(f":{self.text(member.child_by_field_name('name'))}", None)
            elif member.type in _FIELDS:
                for declarator in member.children_by_field_name("declarator"):
                    self.bind(self.text(declarator.child_by_field_name("name")), None)

    def _implicit_members(self, declaration: Node) -> None:
        """Record the members that the compiler adds to an enum or a record."""
        scope = self.scope
        if declaration.type == "enum_declaration":
            self.members.append((scope, "values(", summary.STATIC, f"={scope}.]", ()))
            self.members.append((scope, "valueOf(", summary.STATIC, f"={scope}", ("",)))
        elif components := declaration.child_by_field_name("parameters"):
            mark = self.mark()
            access_paths, varargs = self._parameters(components)
            self.members.append((scope, "new(", varargs, "", access_paths))
            for name, access_path in self.bound_since(mark):
                self.members += (
                    (scope, name, summary.PRIVATE, access_path, ()),
                    (scope, f"{name}(", 0, access_path, ()),
                )
            self.unbind(mark)

    def annotations_only(self, node: Node) -> None:
        self.walk_all(child for child in parts(node) if "identifier" not in child.type)

    handlers = CodeWalker.handlers | {
        "object_creation_expression": creation,
        "enum_constant": enum_constant,
        "package_declaration": annotations_only,
        "module_declaration": annotations_only,
        "compact_constructor_declaration": method,
        **dict.fromkeys(_TYPES, type_declaration),
        **dict.fromkeys(_FIELDS, field),
        **dict.fromkeys(_METHODS, method),
    }


def _modifiers(node: Node) -> list[str]:
    first = node.child(0)
    return [child.type for child in first.children] if first and first.type == "modifiers" else []
