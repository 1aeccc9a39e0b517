"""Walks the types and attributes that C# code names, and records their access paths (see `name_lookup`).

Types that differ only in their number of type parameters are different types, so a generic type's name ends
as it does in compiled code: ``List`1``.
"""

from typing import ClassVar

from tree_sitter import Node

from archline.languages.csharp.base_library import CONTAINERS
from archline.languages.name_lookup.summary import UNKNOWN
from archline.languages.name_lookup.use_walker import Handlers, UseWalker, parts

# It stands before the access path of an attribute, whose class has a longer name than is written, or not.
ATTRIBUTE = "@"
NAMES = frozenset({"identifier", "generic_name", "alias_qualified_name"})
_WRAPPERS = frozenset({"nullable_type", "pointer_type", "ref_type", "scoped_type"})


def with_arity(name: str, brackets: Node | None) -> str:
    """`brackets` holds the type parameters or arguments. Commas are counted, as `List<>` has none."""
    return f"{name}`{1 + sum(child.type == ',' for child in brackets.children)}" if brackets else name


def array_of(access_path: str) -> str:
    return f"{access_path or UNKNOWN}.]"


def element_of(access_path: str) -> str:
    return access_path and (access_path[:-2] if access_path.endswith(".]") else f"{access_path}.[")


def name_parts(node: Node) -> list[Node]:
    """The names of which a dotted name consists."""
    names = []
    while node.type == "qualified_name":
        node, *_, last = node.children
        names.append(last)
    return [node, *reversed(names)]


class TypeWalker(UseWalker):
    def name(self, node: Node | None) -> str:
        return self.data[node.start_byte : node.end_byte].decode().removeprefix("@") if node else ""

    def plain_name(self, node: Node) -> str:
        """The step for one of `NAMES`, without its mark. Any `alias::` is taken for `global::`."""
        kind = node.type
        if kind == "generic_name":
            return with_arity(self.name(node.child(0)), node.children[-1])
        return f"^{self.plain_name(node.children[-1])}" if kind == "alias_qualified_name" else self.name(node)

    def type_of(self, node: Node | None) -> str:
        """Walk a node that stands where only a type can."""
        while node is not None and (kind := node.type) in _WRAPPERS:
            node = node.child_by_field_name("type")
        if node is None:
            return ""
        if kind == "identifier":
            step = f":{self.name(node)}"
            return self.bound[step] if step in self.bound else self.use(step, node, node)
        return self.dotted_type(node) if kind in NAMES else self.walk(node)

    def dotted_type(self, node: Node, mark: str = "") -> str:
        names, access_path, last_argument, step = name_parts(node), "", "", ""
        for name in names:
            last_argument, step = self.type_arguments(name), self.plain_name(name)
            access_path = f"{access_path}.:{step}".removeprefix(".")
            self.use(mark + access_path if name is names[-1] else access_path, node, name)
        return array_of(last_argument) if step in CONTAINERS else access_path

    def type_arguments(self, name: Node) -> str:
        """Walk those of one of `NAMES`, and return the last."""
        if name.type == "alias_qualified_name":
            name = name.children[-1]
        return self.walk(name.children[-1]) if name.type == "generic_name" else ""

    def type_list(self, node: Node) -> str:
        access_paths = [self.type_of(part) for part in parts(node)]
        return access_paths[-1] if access_paths else ""

    def keyword_type(self, node: Node) -> str:
        keyword = self.text(node)
        return "" if keyword in ("void", "object") else f":{keyword}"

    def array_type(self, node: Node) -> str:
        self.walk(node.child_by_field_name("rank"))
        return array_of(self.type_of(node.child_by_field_name("type")))

    def typed(self, node: Node) -> str:
        """Anything that has a type and perhaps other parts, such as a cast. Its own name is left alone."""
        kind, name = node.child_by_field_name("type"), node.child_by_field_name("name")
        access_path = self.type_of(kind)
        self.walk_all(child for child in node.named_children if child not in (kind, name))
        return access_path

    def attribute(self, node: Node) -> None:
        name, *arguments = parts(node)
        self.dotted_type(name, ATTRIBUTE)
        self.walk_all(arguments)

    def type_parameters(self, declaration: Node) -> Node | None:
        """Bind each type parameter to its first constraint, and return the list of them."""
        children = declaration.named_children
        declared = next((child for child in children if child.type == "type_parameter_list"), None)
        if declared is None:
            return None
        for each in parts(declared):
            self.bind(f":{self.name(each.child_by_field_name('name'))}", "")
            self.typed(each)
        for clause in children:
            if clause.type == "type_parameter_constraints_clause":
                name, *constraints = parts(clause)
                self.bind(f":{self.name(name)}", next(filter(None, [*map(self.typed, constraints)]), ""))
        return declared

    handlers: ClassVar[Handlers] = {
        "qualified_name": dotted_type,
        "predefined_type": keyword_type,
        "array_type": array_type,
        "attribute": attribute,
        **dict.fromkeys(("type_argument_list", "explicit_interface_specifier"), type_list),
        **dict.fromkeys((*_WRAPPERS, "tuple_element", "function_pointer_parameter", "type_pattern"), typed),
        **dict.fromkeys(("type_parameter_list", "type_parameter_constraints_clause"), UseWalker.nothing),
    }
