"""Finds what a Go file declares and what it uses."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from archline.graph.imports import Import
from archline.languages.go.access_paths import STANDARD
from archline.languages.go.header import Header, read_header
from archline.languages.go.standard_library import standard_names
from archline.languages.go.statement_scanner import StatementScanner
from archline.languages.go.summary import FAMILY, FileRow, package_id
from archline.languages.go.tokens import SEPARATORS, tokens_of
from archline.languages.go.type_scanner import TYPE_LITERALS, Parameter, visibility
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.sites import unfollowed_site
from archline.languages.protocol import Facts

_INIT = "init"
_NOT_IN_LENGTH = TYPE_LITERALS - {"["} | {",", "~"}
_LINK_NAME = re.compile(r"(?m)^//go:linkname \w++ (\S*/[^\s.]++|[^\s.]++)\.\S++")
_IN_GROUP = re.compile(r"\n(?:\t| {2,4})(\w++)")


def scan(path: str, text: str) -> Facts:
    header = read_header(path, text)
    scanner = _FileScanner(path, text, header, by_layout=True)
    if scanner.errors and not (scanner.is_unbalanced("{", "}") or scanner.is_unbalanced("(", ")")):
        # The code may be sound, and only not laid out as `gofmt` would.
        whole = _FileScanner(path, text, header, by_layout=False)
        scanner = scanner if whole.errors else whole

    package = package_id(path, header.package_name, header.constraint)
    statements = tuple((site.module, str(site.extra), 0) for site in header.sites)
    members = tuple(row for row in scanner.members if row[0] or row[1] not in (_INIT, "_"))
    file_summary: summary.Summary = ((package, statements, tuple(scanner.types)), members)
    has_init = any(row[:2] == ("", _INIT) for row in scanner.members)
    row: FileRow = (header.package_name, header.constraint, has_init, header.include_folders)
    return Facts(
        (*header.sites, *scanner.sites(), *_linked_names(scanner, header)),
        tuple(scanner.directives()),
        summary.provided_keys(FAMILY, file_summary),
        (*file_summary, row),
        header.generated,
        has_syntax_error=header.has_open_path or bool(scanner.errors),
    )


def _linked_names(scanner: StatementScanner, header: Header) -> Iterator[Import]:
    """The compiler allows `//go:linkname` only in a file that imports `unsafe`."""
    if any(site.module == "unsafe" for site in header.sites):
        for found in _LINK_NAME.finditer(scanner.text):
            yield unfollowed_site(found[0], scanner.lines.span(*found.span()), found[1])


class _FileScanner(StatementScanner):
    """Also records the types, functions and variables that are declared."""

    def __init__(self, path: str, text: str, header: Header, by_layout: bool) -> None:
        super().__init__(text, tokens_of(text, by_layout))
        standard_packages = standard_names(header.sites)
        self.bound |= dict.fromkeys(standard_packages, STANDARD)
        surroundings = f"{by_layout} {standard_packages}"
        self.at = bisect_left(self.found, header.end, key=lambda token: token.start(1))
        with self.reusing_last_scan(path):
            while (start := self.at) < len(self.found):
                if (token := self.tokens[start]) and token not in SEPARATORS:
                    self.scan_cached(self._top_level, surroundings)
                self.at = max(self.at, start + 1)

    def _top_level(self) -> None:
        self.declaring = ""
        if (token := self.tokens[self.at]) == "func":
            self._function()
        elif token in ("type", "var", "const"):
            self.declaration(is_local=False)
        else:
            self.errors += 1
            self.expression()

    def _function(self) -> None:
        mark = self.mark()
        self.at += 1
        owner, receiver = self._receiver() if self.tokens[self.at] == "(" else ("", [])
        name = self.declaring = self.name()
        if self.tokens[self.at] == "[":
            self.type_parameters()
        access_path, parameters = self.signature()
        if name and (owner or not receiver):
            self.declare(owner, name, access_path)
        if self.tokens[self.at] == "{":
            self.function_body(receiver + parameters)
        self.unbind(mark)

    def _receiver(self) -> tuple[str, list[Parameter]]:
        """With the name of its type. In `func (l *List[T])`, `T` is declared and not used."""
        start = self.at
        if self.tokens[bracket := self.find(start + 1, ("[",))] == "[":
            self.hide_type_parameters(bracket)
        receiver = self.parameters()
        return self.base_name(start), receiver

    def declaration(self, is_local: bool) -> None:
        keyword, start, errors = self.tokens[self.at], self.at, self.errors
        self.at += 1
        above: list[str] = []
        declared = len(self.types), len(self.members)
        is_group = self.tokens[self.at] == "("
        for _ in self.entries(")") if is_group else (keyword,):
            if keyword == "type":
                self._type_spec(is_local)
            else:
                above = self._value_spec(is_local, above if keyword == "const" else [])
        if is_group and self.errors > errors and not is_local:
            self._declare_lost(keyword, start, *declared)

    def _declare_lost(self, keyword: str, start: int, types: int, members: int) -> None:
        """A half-typed line in a group may swallow the next. Its name stays declared, for its users' sake."""
        known = {row[0] for row in self.types[types:]} | {
            row[1] for row in self.members[members:] if not row[0]
        }
        for name in _IN_GROUP.findall(self.text, self.found[start].end(), self.found[self.at - 1].end()):
            if name not in known and keyword == "type":
                self.types.append((name, summary.SPLIT | visibility(name), ("",), ""))
            elif name not in known:
                self.declare("", name, "")

    def _type_spec(self, is_local: bool) -> None:
        if not (name := self.name()):
            return
        inner = self.local_name() if is_local else name
        if is_local:
            self.bind(name, f"={inner}")
        else:
            self.declaring = name
        mark = self.mark()
        if self._starts_type_parameters():
            self.type_parameters()
        self.skip("=")
        self.define(inner, 0 if is_local else summary.SPLIT | visibility(name))
        self.unbind(mark)

    def _starts_type_parameters(self) -> bool:
        """An array's length, as in `[size * 2]`, looks much like them, but has no comma and no type."""
        opener, first, second = self.tokens[self.at : self.at + 3]
        if opener != "[" or first not in self.names:
            return False
        if second in ("*", "(", ","):
            return self.tokens[self.find(self.at + 2, _NOT_IN_LENGTH)] in _NOT_IN_LENGTH
        return self.starts_type(self.at + 2)

    def _value_spec(self, is_local: bool, above: list[str]) -> list[str]:
        """Returns the access path of each name. A constant without a value repeats the one above it."""
        names = [name for name in self.name_list() if name]
        if names and not is_local:
            self.declaring = names[0]
        written = self.type() if self.starts_type(self.at) else None
        count = len(names)
        access_paths = self.values(count) if self.skip("=") else (above + [""] * count)[:count]
        access_paths = access_paths if written is None else [written] * count
        for name, access_path in zip(names, access_paths, strict=True):
            if is_local:
                self.bind(name, access_path)
            else:
                self.declare("", name, access_path, summary.INFERRED if written is None else 0)
        # `var _ = register(x)` is there only for its effect, as an `init` is.
        if names == ["_"] and written is None and not is_local and self.has_just_called:
            self.declare("", _INIT, "")
        return access_paths
