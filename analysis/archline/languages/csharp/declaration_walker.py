"""Walks C# declarations, and records the namespaces, usings, types and members that a file has."""

from typing import ClassVar, Final

from tree_sitter import Node

from archline.graph.imports import Import, Kind
from archline.languages.csharp.code_walker import CodeWalker
from archline.languages.csharp.type_walker import name_parts, with_arity
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.use_walker import Handlers, parts
from archline.languages.syntax import Source

# Flags that only this language reads, clear of those in `summary`.
GLOBAL: Final = 1 << 20  # A using that holds in its whole project.
PARTIAL: Final = 1 << 22

NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration")
_TYPES = frozenset(f"{kind}_declaration" for kind in ("class", "struct", "interface", "enum", "record"))
_METHODS = ("method", "constructor", "destructor", "operator", "conversion_operator")
_PROPERTIES = ("property", "indexer", "event")
_OPEN = frozenset({"public", "protected", "internal"})


class DeclarationWalker(CodeWalker):
    def __init__(self, source: Source, namespace: str = "") -> None:
        """`namespace` is that of the whole file, where a syntax error hides its declaration."""
        super().__init__(source)
        # What each imports is written after the namespace in which it stands, as in `Shop.Web:System.IO`.
        self.usings: list[tuple[summary.ImportRow, Import]] = []
        self.namespaces: list[str] = []
        self._namespace, self.scope = namespace, f":{namespace}"
        self._in_interface = False
        self._extended: str | None = None  # The receiver of the `extension` block that is being walked.
        self.bound["_"] = ""

    def _dotted_name(self, node: Node | None) -> str:
        written = self.text(node)
        if not node or written.replace(".", "").isidentifier():
            return written
        return ".".join(map(self.plain_name, name_parts(node)))

    def _modifiers(self, node: Node) -> set[str]:
        return {self.text(child) for child in node.named_children if child.type == "modifier"}

    def namespace(self, node: Node) -> None:
        name, outer = node.child_by_field_name("name"), (self._namespace, self.scope)
        self._namespace = summary.qualified(self._namespace, self._dotted_name(name))
        self.namespaces.append(self._namespace)
        self.scope = f":{self._namespace}"
        self.walk_all(child for child in node.named_children if child != name)
        if node.type == "namespace_declaration":
            self._namespace, self.scope = outer

    def using(self, node: Node) -> None:
        alias, keywords = node.child_by_field_name("name"), {child.type for child in node.children}
        target = next((part for part in parts(node) if part != alias and not part.is_error), None)
        if target is None:
            return
        name = self._dotted_name(target) if target.type.endswith(("name", "identifier")) else ""
        flags = summary.PACKAGE_ALIAS if alias else summary.STATIC if "static" in keywords else 0
        if flags:
            self.type_of(target)
        flags |= GLOBAL if "global" in keywords else 0
        row = f"{self._namespace}:{name}", self.name(alias) or summary.WILDCARD, flags
        self.usings.append((row, Import(name.lstrip("^"), (), Kind.RUNTIME, *self.span(target))))

    def top_level_statement(self, node: Node) -> None:
        """The compiler puts these into a class `Program`, which other code can name."""
        if not (node.has_error or self.types):
            self.types.append(("Program", summary.STATIC | summary.SPLIT | PARTIAL, (), ""))
        self.walk_all(node.named_children)

    # Types

    def _declare(self, node: Node, brackets: Node | None, supertypes: tuple[str, ...] = ()) -> str:
        """Record a type, and return its inner name."""
        name = with_arity(self.name(node.child_by_field_name("name")) or "_", brackets)
        modifiers = self._modifiers(node)
        flags = summary.STATIC | (PARTIAL | summary.SPLIT if "partial" in modifiers else 0)
        if self.scope[0] != ":":
            name, flags = f"{self.scope}/{name}", flags | self._flags(modifiers)
        elif "file" in modifiers:
            flags = summary.STATIC | summary.PRIVATE
        else:
            # Even without `partial`, other files may declare it for other platforms.
            flags |= summary.SPLIT | (0 if "public" in modifiers else summary.INTERNAL)
        self.types.append((name, flags, supertypes, "" if "/" in name else self._namespace))
        return name

    def type_declaration(self, node: Node) -> None:
        mark, outer = self.mark(), (self.scope, self._in_interface)
        brackets = self.type_parameters(node)
        children = {child.type: child for child in node.named_children}
        bases, arguments = self._bases(children.get("base_list"))
        self.scope = self._declare(node, brackets, bases)
        self._in_interface = node.type == "interface_declaration"
        self.walk_all(child for child in node.named_children if child.type in ("attribute_list", "ERROR"))
        # The parameters of a primary constructor serve as fields, and in a record as properties.
        inner_mark, flags = self.mark(), 0 if node.type == "record_declaration" else summary.PRIVATE
        for name, access_path in self.parameters(children.get("parameter_list")):
            self.members.append((self.scope, name, flags, access_path, ()))
        self.walk_all(arguments)
        self.unbind(inner_mark)
        surroundings = f"{self.scope} {node.type} {self.bound}"
        for member in parts(node.child_by_field_name("body")):
            if member.type in _TYPES or member.type == "delegate_declaration" or member.has_error:
                before = self.mark()
                self.walk(member)
                self.unbind(before)
            else:
                self.walk_cached(member, surroundings)
        self.unbind(mark)
        self.scope, self._in_interface = outer

    def _bases(self, node: Node | None) -> tuple[tuple[str, ...], list[Node]]:
        """The access paths of the supertypes, and the arguments for the base class."""
        listed = [
            each
            for part in parts(node)
            for each in (parts(part) if part.type == "primary_constructor_base_type" else (part,))
        ]
        arguments = [each for each in listed if each.type == "argument_list"]
        bases = [self.type_of(each) for each in listed if each not in arguments]
        # A list of some type inherits nothing from that type.
        return tuple(":Collection" if base.endswith("]") else base for base in bases), arguments

    def delegate(self, node: Node) -> None:
        self._declare(node, node.child_by_field_name("type_parameters"))
        self._signature_and_body(node)

    def extension_block(self, node: Node) -> None:
        mark = self.mark()
        self.type_parameters(node)
        for child in parts(node):
            if child.type == "receiver_parameter":
                self._extended = self.walk(child)
            else:
                self.walk(child)
        self._extended = None
        self.unbind(mark)

    # Members

    def _flags(self, modifiers: set[str]) -> int:
        flags = summary.STATIC if "static" in modifiers or "const" in modifiers else 0
        is_open = not _OPEN.isdisjoint(modifiers) or (self._in_interface and "private" not in modifiers)
        return flags if is_open else flags | summary.PRIVATE

    def enum_member(self, node: Node) -> None:
        name = self.name(node.child_by_field_name("name"))
        self.members.append((self.scope, name, summary.STATIC, f"={self.scope}", ()))
        self.typed(node)

    def field(self, node: Node) -> None:
        flags, mark = self._flags(self._modifiers(node)), self.mark()
        for child in node.named_children:
            access_path = self.walk(child)
            for declarator in parts(child)[1:] if child.type == "variable_declaration" else ():
                if name := self.name(declarator.child_by_field_name("name")):
                    self.members.append((self.scope, name, flags, access_path, ()))
        self.unbind(mark)

    def member(self, node: Node) -> None:
        """A method, a property, or anything else that has a signature and perhaps a body."""
        result, parameters = self._signature_and_body(node)
        kind, name = node.type, self.name(node.child_by_field_name("name"))
        if kind == "method_declaration":
            name += "("
        elif kind == "indexer_declaration":
            name, parameters = "[", ()
        elif kind not in ("property_declaration", "event_declaration"):
            return
        if any(child.type == "explicit_interface_specifier" for child in node.named_children):
            return  # It is reached only through the interface.
        flags, listed = self._flags(self._modifiers(node)), node.child_by_field_name("parameters")
        if parameters and listed:
            flags |= self._parameter_flags(listed)
        if self._extended is not None:
            flags, parameters = flags | summary.EXTENSION, (self._extended, *parameters)
        elif flags & summary.EXTENSION:  # It can be called as any static method too.
            self.members.append((self.scope, name, flags & ~summary.EXTENSION, result, parameters))
        self.members.append((self.scope, name, flags, result, parameters))

    def _parameter_flags(self, listed: Node) -> int:
        each = [child for child in listed.named_children if child.type == "parameter"]
        flags = summary.VARARGS if any(child.type == "params" for child in listed.children) else 0
        if each and any(child.type == "=" for child in each[-1].children):
            flags |= summary.DEFAULTS
        return flags | summary.EXTENSION if each and "this" in self._modifiers(each[0]) else flags

    def _signature_and_body(self, node: Node) -> tuple[str, tuple[str, ...]]:
        """Walk them, and return the access paths of the result and of the parameters."""
        mark = self.mark()
        self.type_parameters(node)
        kind = node.child_by_field_name("returns") or node.child_by_field_name("type")
        name, listed = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        result, parameters = self.type_of(kind), self.parameters(listed)
        if node.child_by_field_name("accessors"):
            self.bind("value", result)
        for child in node.named_children:
            if child.type != "modifier" and child not in (kind, name, listed):
                self.value(child, result)
        self.unbind(mark)
        return result, tuple(access_path for _, access_path in parameters)

    handlers: ClassVar[Handlers] = {
        **CodeWalker.handlers,
        "using_directive": using,
        "global_statement": top_level_statement,
        "delegate_declaration": delegate,
        "extension_declaration": extension_block,
        "enum_member_declaration": enum_member,
        "modifier": CodeWalker.nothing,
        **dict.fromkeys(NAMESPACES, namespace),
        **dict.fromkeys(_TYPES, type_declaration),
        **dict.fromkeys(("field_declaration", "event_field_declaration"), field),
        **dict.fromkeys([f"{kind}_declaration" for kind in (*_METHODS, *_PROPERTIES)], member),
    }
