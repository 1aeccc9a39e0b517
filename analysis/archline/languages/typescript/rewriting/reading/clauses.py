"""The statements that only pass names on: `import`, `export ... from`, `export {}`, `export default a`."""

import re

from msgspec import Struct
from tree_sitter import Node

from archline.languages.typescript.rewriting.reading.syntax_trees import Code
from archline.languages.typescript.summary import EVERYTHING

_FOR_TYPES = re.compile(r"""(?:import|export)\s+type\b\s*+(?!from\s*["']|,)""")


class Item(Struct, frozen=True, gc=False):
    """`name as alias`. A default import has the name "default", and a namespace the name `*`."""

    name: str
    alias: str  # For `export *`, it is `*` too.
    is_type: bool = False  # By its own `type`, or by that of its statement.
    start: int = 0
    end: int = 0


class Clause(Struct, frozen=True, gc=False):
    start: int
    end: int
    is_export: bool
    is_type: bool
    items: tuple[Item, ...]
    braces: tuple[int, int] | None = None
    specifier: str | None = None
    specifier_start: int = 0  # After the quote.
    attributes: str = ""  # Such as ` with { type: "json" }`.

    @property
    def is_bare(self) -> bool:
        """Is it there only to load a file?"""
        return self.specifier is not None and not self.items and not self.is_type

    def is_in_braces(self, item: Item) -> bool:
        return self.braces is not None and self.braces[0] < item.start


def clause_of(code: Code, node: Node) -> Clause | None:
    if node.type not in ("import_statement", "export_statement") or node.child_by_field_name("declaration"):
        return None
    is_export = node.type == "export_statement"
    is_type = _FOR_TYPES.match(code.text, node.start_byte) is not None
    if value := node.child_by_field_name("value"):
        item = Item(code.of(value), "default", False, *value.byte_range)
        return Clause(*node.byte_range, True, False, (item,)) if value.type == "identifier" else None
    source, braces = node.child_by_field_name("source"), None
    items: list[Item] = []
    for part in (each for child in node.children for each in _parts(child)):
        if part.type in ("named_imports", "export_clause"):
            braces = part.byte_range
            items += [_item(code, each, is_type) for each in part.named_children if "specifier" in each.type]
        elif part.type in ("namespace_import", "namespace_export", "*"):
            alias = code.of(part.children[-1] if part.children else part).strip("\"'")
            items.append(Item(EVERYTHING, alias, is_type, *part.byte_range))
        elif part.type == "identifier":
            items.append(Item("default", code.of(part), is_type, *part.byte_range))
    if source is None:
        return Clause(*node.byte_range, True, is_type, tuple(items), braces) if braces else None
    attributes = code.text[source.end_byte : node.end_byte].rstrip("; ")
    specifier = code.of(source)[1:-1]
    return Clause(
        *node.byte_range,
        is_export,
        is_type,
        tuple(items),
        braces,
        specifier,
        source.start_byte + 1,
        attributes,
    )


def _parts(node: Node) -> list[Node]:
    return node.children if node.type == "import_clause" else [node]


def _item(code: Code, node: Node, is_type: bool) -> Item:
    name = code.of(node.child_by_field_name("name")).strip("\"'")
    alias = code.of(node.child_by_field_name("alias")).strip("\"'") or name
    return Item(name, alias, is_type or node.children[0].type == "type", *node.byte_range)
