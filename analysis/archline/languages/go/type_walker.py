"""Walks Go's types and signatures, and records their access paths (see `access_paths.py`)."""

from typing import ClassVar

from tree_sitter import Node

from archline.languages.go.access_paths import (
    KEY,
    array_of,
    companions_of,
    function_giving,
    is_followed,
    with_companions,
)
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.use_walker import Handlers, UseWalker, node_text, parts

# A package could declare these anew. Unlike with `any`, `min` or `copy`, none does.
_PREDECLARED = frozenset(
    """_ bool byte error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32
    uint64 uintptr nil""".split()  # noqa: SIM905
)
_WRAPPERS = ("pointer_type", "parenthesized_type", "generic_type")
_WITH_MEMBERS = ("struct_type", "interface_type")


def visibility(name: str) -> int:
    return 0 if name[:1].isupper() else summary.PACKAGE


def base_name(node: Node | None) -> str:
    """The name of a receiver's type or of an embedded field, such as `List` for `*lists.List[T]`."""
    while node is not None and node.type in _WRAPPERS:
        node = next(iter(parts(node)), None)
    return node_text(node).rpartition(".")[2]


class TypeWalker(UseWalker):
    """Go has one name space, so `bound` has types and variables alike under their bare names."""

    declaring = ""  # The top-level declaration that is being walked. Unnamed types are numbered below it.
    type_mark = ":"  # It is `?` where the grammar takes for a type what may be a value.

    def local_name(self) -> str:
        return self.declaring + super().local_name()

    def declare(self, owner: str, name: str, access_path: str, flags: int = 0) -> None:
        """Record a member, or with no owner, a name of the package. The member `[` is a type's element."""
        flags |= visibility(name) if name != "[" else 0
        if is_followed(access_path) or name == "[":
            self.members.append((owner, name, flags, str(access_path), ()))
        else:
            self.members.append((owner, name, visibility(name), "", ()))
        for suffix, each in companions_of(access_path).items():
            self.members.append((owner, name + suffix, flags, str(each), ()))

    def name(self, node: Node, mark: str = "?") -> str:
        start, end = node.start_byte, node.end_byte
        name = self.data[start:end].decode()
        known = self.bound.get(name)
        if known is None:
            return "" if name in _PREDECLARED else self.count("", mark + name, start, end)
        return known

    def type_name(self, node: Node) -> str:
        return self.name(node, self.type_mark)

    def qualified_type(self, node: Node) -> str:
        first, *_, last = node.children
        package = self.name(first, self.type_mark)
        if not is_followed(package):
            return package
        return self.use(f"{package}.{self.type_mark}{node_text(last)}", first, last)

    def generic_type(self, node: Node) -> str:
        generic = node.child_by_field_name("type")
        access_path = self.walk(generic)
        arguments = [self.walk(each) for each in parts(node.child_by_field_name("type_arguments"))]
        if arguments and access_path in (":iter.:Seq", ":iter.:Seq2"):
            return with_companions(array_of(arguments[-1]), {KEY: arguments[0]})
        return access_path

    def array_type(self, node: Node) -> str:
        return array_of(self.last_part(node))

    def keyed_type(self, node: Node) -> str:
        """A map, or a channel, whose elements are what a `range` gives first."""
        types = [self.walk(part) for part in parts(node)] or [""]
        return with_companions(array_of(types[-1]), {KEY: types[0]})

    def function_type(self, node: Node) -> str:
        mark = self.mark()
        access_path = self.signature(node)
        self.unbind(mark)
        return access_path

    def signature(self, node: Node, receiver: Node | None = None) -> str:
        """Binds the parameters and the named results. None of them hides a name in another's type."""
        named = self._parameters(receiver) + self._parameters(node.child_by_field_name("parameters"))
        result = node.child_by_field_name("result")
        if result is None:
            results = []
        else:
            results = (
                self._parameters(result) if result.type == "parameter_list" else [("", self.walk(result))]
            )
        for name, access_path in named + results:
            if name:
                self.bind(name, access_path)
        return function_giving([access_path for _, access_path in results])

    def _parameters(self, node: Node | None) -> list[tuple[str, str]]:
        declared = [(each, each.children_by_field_name("name")) for each in parts(node)]
        are_named = any(names for _, names in declared)
        found: list[tuple[str, str]] = []
        waiting: list[Node] = []  # In a long list of names, the grammar takes the first for types.
        for each, names in declared:
            kind = each.child_by_field_name("type")
            if kind and are_named and not names and kind.type == "type_identifier":
                waiting.append(kind)
                continue
            access_path = self.walk(kind or each)
            if each.type == "variadic_parameter_declaration":
                access_path = array_of(access_path)
            found += [(node_text(name), access_path) for name in waiting + names] or [("", access_path)]
            waiting = []
        self.walk_all(waiting)
        return found

    def type_parameters(self, node: Node) -> None:
        """Bind each to its constraint, which has the methods that can be called on it."""
        declared = [
            (list(map(node_text, each.children_by_field_name("name"))), each.child_by_field_name("type"))
            for each in parts(node.child_by_field_name("type_parameters"))
        ]
        for names, _ in declared:
            for name in names:
                self.bind(name, "")
        for names, constraint in declared:
            access_path = self.walk(constraint)
            for name in names:
                self.bind(name, access_path)

    def unnamed_type(self, node: Node) -> str:
        if not parts(_body_of(node)):
            return ""
        inner = self.local_name()
        self.define(inner, 0, node)
        return f"={inner}"

    def define(self, inner: str, flags: int, node: Node | None) -> None:
        """Record a type. What it embeds, or is defined as, gives it members as an interface would."""
        embedded = []
        if node is not None and node.type in _WITH_MEMBERS:
            embedded = [self._member(inner, member) for member in parts(_body_of(node))]
        elif (underlying := self.walk(node)).endswith(".]"):
            self.declare(inner, "[", underlying[:-2])
        else:
            embedded = [underlying]
        self.types.append((inner, flags, ("", *map(str, filter(is_followed, embedded))), ""))

    def _member(self, owner: str, node: Node) -> str:
        """Record a field or an interface's method. Returns the type that it embeds, if any."""
        names = [node_text(name) for name in node.children_by_field_name("name")]
        if node.type == "field_declaration":
            kind = node.child_by_field_name("type")
            access_path = self.walk(kind)
            for name in names or [base_name(kind)]:
                self.declare(owner, name, access_path)
            return "" if names else access_path
        if not names:
            return self.walk(node)
        self.declare(owner, names[0], self.function_type(node))
        return ""

    handlers: ClassVar[Handlers] = {
        "type_identifier": type_name,
        "qualified_type": qualified_type,
        "generic_type": generic_type,
        "function_type": function_type,
        **dict.fromkeys(("map_type", "channel_type"), keyed_type),
        **dict.fromkeys(("slice_type", "array_type", "implicit_length_array_type"), array_type),
        **dict.fromkeys(("pointer_type", "parenthesized_type", "negated_type"), UseWalker.first_part),
        **dict.fromkeys(("type_elem", "type_constraint"), UseWalker.first_part),
        **dict.fromkeys(_WITH_MEMBERS, unnamed_type),
    }


def _body_of(node: Node) -> Node | None:
    return node if node.type == "interface_type" else next(reversed(parts(node)), None)
