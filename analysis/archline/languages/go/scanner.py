"""Finds what a Go file declares and what it uses."""

import re
from functools import partial

from tree_sitter import Node, Parser

from archline.languages.go.access_paths import STANDARD
from archline.languages.go.code_walker import PLAIN_NEW, CodeWalker
from archline.languages.go.error_recovery import closers, declaration_spans, declared_names
from archline.languages.go.header import read_header
from archline.languages.go.standard_library import standard_names
from archline.languages.go.summary import FAMILY, FileRow, package_id
from archline.languages.go.type_walker import base_name, visibility
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.use_walker import UseWalker, parts
from archline.languages.protocol import Facts
from archline.languages.syntax import Source, grammar

_INIT = "init"
# Unless what follows can only be a type.
_NEW = re.compile(r"new(?<!\wnew)(?=\((?![\s*]*+(?:\[|<-\s*chan\b|(?:map|chan|struct|interface|func)\b)))")


def scan(path: str, text: str) -> Facts:
    header = read_header(path, text)
    source = Source(grammar("tree_sitter_go"), path, _NEW.sub(PLAIN_NEW, text))
    walker = _DeclarationWalker(source, len(text[: header.end].encode(errors="replace")))
    with walker.reusing_last_scan(path):
        walker.walk_declarations(standard_names(header.sites))

    package = package_id(path, header.package_name, header.constraint)
    statements = tuple((site.module, str(site.extra), 0) for site in header.sites)
    members = tuple(row for row in walker.members if row[:2] not in (("", _INIT), ("", "_")))
    file_summary: summary.Summary = ((package, statements, tuple(walker.types)), members)
    has_init = any(row[:2] == ("", _INIT) for row in walker.members)
    row: FileRow = (header.package_name, header.constraint, has_init, header.include_folders)
    return Facts(
        header.sites + walker.sites(),
        source.directives(),
        summary.provided_keys(FAMILY, file_summary),
        (*file_summary, row),
        header.generated,
    )


class _DeclarationWalker(CodeWalker):
    """Also records the types, functions and variables that are declared."""

    def __init__(self, source: Source, start: int) -> None:
        super().__init__(source)
        self._start = start  # Of the first declaration.
        self._is_local = False

    def walk_declarations(self, standard_packages: list[str]) -> None:
        source, surroundings = self._source, " ".join(standard_packages)
        self.bound |= dict.fromkeys(standard_packages, STANDARD)
        if source.has_error:
            for start, end in declaration_spans(source.data, self._start):
                key = surroundings, source.data[start:end]
                scanned = self.scanned_earlier(key) or self.scan_member(0, partial(self._walk_alone, key[1]))
                self.add_member(key, scanned, start)
        else:
            for node in source.root.named_children:
                if node.start_byte >= self._start and not node.is_extra:
                    self.walk_cached(node, surroundings)

    def _walk_alone(self, declaration: bytes) -> None:
        """Its names stay declared while it is half typed, so that its users keep their edges."""
        ending = closers(declaration)
        self.data = declaration + ending + b"\n"
        root = Parser(grammar("tree_sitter_go")).parse(self.data).root_node
        self.declaring = ""
        self.walk_all(root.named_children)
        if ending or root.has_error:
            keyword, owner, names = declared_names(declaration.decode(errors="replace"))
            found = {row[0] for row in self.types} | {row[1] for row in self.members if row[0] == owner}
            for name in (each for each in names if each not in found):
                if keyword == "type":
                    self.define(name, summary.SPLIT | visibility(name), None)
                else:
                    self.declare(owner, name, "")

    def function_declaration(self, node: Node) -> None:
        mark, name = self.mark(), self.text(node.child_by_field_name("name"))
        receiver = node.child_by_field_name("receiver")
        kind = next((each.child_by_field_name("type") for each in parts(receiver)), None)
        self.declaring, self._is_local = name, True
        self._receiver_parameters(kind)
        self.type_parameters(node)
        access_path = self.signature(node, receiver)
        if (owner := base_name(kind)) or receiver is None:
            self.declare(owner, name, access_path)
        self.walk_all(child for child in node.named_children if child.type in ("block", "ERROR"))
        self._is_local = False
        self.unbind(mark)

    def _receiver_parameters(self, kind: Node | None) -> None:
        """In `func (l *List[T])`, `T` is declared and not used."""
        for name in self.text(kind).partition("[")[2].rstrip("]) ").split(","):
            self.bind(name.strip(), "")

    def type_spec(self, node: Node) -> None:
        inner = name = self.text(node.child_by_field_name("name"))
        if self._is_local:
            inner = self.local_name()
            self.bind(name, f"={inner}")
        else:
            self.declaring = name
        mark = self.mark()
        self.type_parameters(node)
        flags = 0 if self._is_local else summary.SPLIT | visibility(name)
        self.define(inner, flags, node.child_by_field_name("type"))
        self.unbind(mark)

    def constants(self, node: Node) -> None:
        """One without a value repeats the one above it."""
        above: list[str] = []
        for spec in parts(node):
            if spec.type == "const_spec":
                above = self._value_spec(spec, above)
            else:
                self.walk(spec)

    def variables(self, node: Node) -> None:
        self._value_spec(node, [])

    def _value_spec(self, node: Node, above: list[str]) -> list[str]:
        """Returns the access path of each name."""
        names = [self.text(name) for name in node.children_by_field_name("name") if name.is_named]
        kind, value = node.child_by_field_name("type"), node.child_by_field_name("value")
        was_local, self._is_local = self._is_local, True
        if not was_local:
            self.declaring = names[0] if names else ""
        written = self.walk(kind)
        access_paths = self.values(value, len(names)) if value else (above + [""] * len(names))[: len(names)]
        access_paths = [written] * len(names) if kind else access_paths
        self._is_local = was_local
        for name, access_path in zip(names, access_paths, strict=True):
            if was_local:
                self.bind(name, access_path)
            else:
                self.declare("", name, access_path, 0 if kind else summary.INFERRED)
        # `var _ = register(x)` is there only for its effect, as an `init` is.
        is_for_effect = names == ["_"] and not (kind or was_local)
        if is_for_effect and any(each.type == "call_expression" for each in parts(value)):
            self.declare("", _INIT, "")
        return access_paths

    def local_block(self, node: Node) -> None:
        """Even where an error has cut it off from its function, it declares nothing for the package."""
        was_local, self._is_local = self._is_local, True
        self.block(node)
        self._is_local = was_local

    handlers = CodeWalker.handlers | {
        "block": local_block,
        "const_declaration": constants,
        "var_spec": variables,
        "import_declaration": UseWalker.nothing,
        **dict.fromkeys(("function_declaration", "method_declaration"), function_declaration),
        **dict.fromkeys(("type_spec", "type_alias"), type_spec),
    }
