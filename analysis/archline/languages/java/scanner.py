"""Finds what a Java file declares and what it uses."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from archline.graph.imports import Import
from archline.graph.paths import basename
from archline.languages.java import lombok
from archline.languages.java.class_path import FAMILY
from archline.languages.java.header import read_header
from archline.languages.java.statement_scanner import Parameter, StatementScanner
from archline.languages.java.tokens import PRIMITIVES
from archline.languages.java.type_scanner import Modifiers, array_of
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.sites import unfollowed_site
from archline.languages.protocol import Facts

_TYPES = ("class", "interface", "enum", "record")
_ANNOTATION_TYPE = "@interface"


def scan(path: str, text: str) -> Facts:
    header, has_lombok = read_header(path, text), "lombok." in text
    scanner = _FileScanner(path, header.text, has_lombok)

    types, stem = scanner.types, basename(path).removesuffix(".java")
    if scanner.errors and all(name != stem for name, *_ in types):
        types.append((stem, 0, (), ""))  # Its users keep their edges while its declaration is half typed.
    file_summary: summary.Summary = (
        (header.package, header.statements, tuple(types)),
        tuple(scanner.members),
    )
    return Facts(
        (*header.sites, *scanner.sites(), *_unfollowed(scanner)),
        tuple(scanner.directives()),
        summary.provided_keys(FAMILY, file_summary),
        file_summary,
        header.generated,
        is_marker=scanner.top_keywords == {_ANNOTATION_TYPE},
        has_syntax_error=bool(scanner.errors),
    )


def _unfollowed(scanner: StatementScanner) -> Iterator[Import]:
    """The places that may use a type without the scanner seeing it."""
    tokens = scanner.tokens
    for at in range(len(scanner.found)) if scanner.errors or "forName" in scanner.names else ():
        if tokens[at : at + 4] == ["Class", ".", "forName", "("] and (name := tokens[at + 4])[:1] == '"':
            yield unfollowed_site(
                f"Class.forName({name})", scanner.span(at, at + 4), name.strip('"').replace("$", ".")
            )
        elif tokens[at] == "\\" and tokens[at + 1].startswith("u"):
            yield unfollowed_site("a name with a Unicode escape", scanner.span(at, at + 1))


class _FileScanner(StatementScanner):
    """Also records the types and members that are declared."""

    def __init__(self, path: str, text: str, has_lombok: bool) -> None:
        super().__init__(text)
        self.top_keywords: set[str] = set()  # Those that declare its top-level types.
        self._has_lombok = has_lombok
        self._in_interface = False
        self.replace_stray_braces()
        with self.reusing_last_scan(path):
            while self.tokens[self.at]:
                self._members(lombok.Declared({}))
                self.errors += self.skip("}")

    def _flags(self, modifiers: Modifiers) -> int:
        flags = summary.STATIC if "static" in modifiers else 0
        if "private" in modifiers:
            return flags | summary.PRIVATE
        is_open = self._in_interface or "public" in modifiers or "protected" in modifiers
        return flags if is_open else flags | summary.PACKAGE

    def _header_statement(self) -> bool:
        """Pass one that can stand only at top level, if it comes next. The header has read the imports."""
        token, after = self.tokens[self.at : self.at + 2]
        if self.scope:
            return False
        if token in ("package", "import"):
            self.at = self.find(self.at + 1, (";",))
        elif (token == "module" and after in self.names) or (token, after) == ("open", "module"):
            self._module()
        else:
            return False
        return True

    def _module(self) -> None:
        self.at = self.find(self.at, ("{",))
        self.expect("{")
        while True:
            while self.skip("uses") or self.skip("provides") or self.skip("with"):
                self.type_list()
            self.at = self.find(self.at, (";",))
            if not self.skip(";"):
                break
        self.expect("}")

    # Types

    def local_type(self, modifiers: Modifiers) -> bool:
        return self._type_declaration(modifiers, is_local=True)

    def _type_keyword(self) -> str:
        """Pass the word that declares a type, if one comes next."""
        token, name, after = self.tokens[self.at : self.at + 3]
        if (token, name) == ("@", "interface"):
            self.at += 2
            return _ANNOTATION_TYPE
        if token not in _TYPES or (token == "record" and not (name in self.names and after in ("(", "<"))):
            return ""
        self.at += 1
        return token

    def _type_declaration(self, modifiers: Modifiers, is_local: bool = False) -> bool:
        """False if none comes next."""
        if not (keyword := self._type_keyword()):
            return False
        name = self.name() or "_"
        inner = self.local_name() if is_local else f"{self.scope}/{name}" if self.scope else name
        if is_local:
            self.bind(f":{name}", f"={inner}")
        elif not self.scope:
            self.top_keywords.add(keyword)
        mark = self.mark()
        self.type_parameters()
        components_at = self.at if self.tokens[self.at] == "(" else 0
        self.at = self.after_group(self.at) if components_at else self.at
        supertypes = self._supertypes(keyword)
        self.types.append((inner, self._flags(modifiers) | summary.STATIC, supertypes, ""))
        first, declared = len(self.members), lombok.Declared(modifiers)
        self._body(keyword, inner, declared, components_at)
        self.unbind(mark)
        if self._has_lombok and not is_local:
            has_constructor = any(row[:2] == (inner, "new(") for row in self.members[first:])
            types, added = lombok.added_to(declared, inner, supertypes[0], has_constructor)
            names = {name for name, *_ in self.types}  # A class may write a part of its builder itself.
            self.types += (row for row in types if row[0] not in names)
            self.members += added
        return True

    def _supertypes(self, keyword: str) -> tuple[str, ...]:
        """The superclass first, which is empty if none is written."""
        superclass = self.type() if keyword == "class" and self.skip("extends") else ""
        interfaces = self.type_list() if self.skip("implements") or self.skip("extends") else []
        if self.skip("permits"):
            self.type_list()
        return superclass, *interfaces

    def anonymous_class(self, supertype: str) -> str:
        inner = self.local_name()
        self.types.append((inner, summary.PRIVATE, (supertype,), ""))
        self._body("class", inner, lombok.Declared({}))
        return f"={inner}"

    def _body(self, keyword: str, inner: str, declared: lombok.Declared, components_at: int = 0) -> None:
        outer, mark = (self.scope, self._in_interface), self.mark()
        self.scope, self._in_interface = inner, keyword in ("interface", _ANNOTATION_TYPE)
        self.descend()
        if self.bound:
            self._hide_shadowed_locals()
        if components_at:
            with self.visiting(components_at):
                self._components(declared)
        if self.skip("{"):
            if keyword == "enum":
                self._enum_constants()
            self._members(declared)
        self.expect("}")
        self.depth -= 1
        self.unbind(mark)
        self.scope, self._in_interface = outer

    def _hide_shadowed_locals(self) -> None:
        """Hide the local names around a class that its own fields and types shadow."""
        tokens, at = self.tokens, self.at + 1
        while tokens[self.at] == "{" and (token := tokens[at]) not in ("}", ""):
            before = tokens[at - 1]
            if before in _TYPES:
                self.bind(f":{token}", None)
            elif token in self.bound and self._names_field(at):
                self.bind(token, None)
            at = self.after_group(at) if token in ("(", "[", "{") else at + 1

    def _names_field(self, at: int) -> bool:
        before, _, after = self.tokens[at - 1 : at + 2]
        follows_type = before in self.names or before in PRIMITIVES or before in (">", "]", ",")
        return follows_type and after in ("=", ";", ",", "[")

    def _components(self, declared: lombok.Declared) -> None:
        """Those of a record, for which the compiler adds members."""
        scope, mark, components = self.scope, self.mark(), self.parameters()
        self.unbind(mark)
        self._declare_method("new", 0, "", components)
        for name, access_path, modifiers, _ in components:
            self.members.append((scope, name, summary.PRIVATE, access_path, ()))
            self.members.append((scope, f"{name}(", 0, access_path, ()))
            declared.fields.append(lombok.Field(name, access_path, modifiers, is_final=True))

    def _enum_constants(self) -> None:
        scope = self.scope
        self.members.append((scope, "values(", summary.STATIC, f"={scope}.]", ()))
        self.members.append((scope, "valueOf(", summary.STATIC, f"={scope}", ("",)))
        while self.tokens[self.at] == "@" or self.tokens[self.at] in self.names:
            self.modifiers()
            if not (name := self.name()):
                break
            self.members.append((scope, name, summary.STATIC, f"={scope}", ()))
            if self.tokens[self.at] == "(":
                self.arguments()
            if self.tokens[self.at] == "{":
                self.anonymous_class(f"={scope}")
            self.skip(",")
        self.skip(",")

    # Members

    def _members(self, declared: lombok.Declared) -> None:
        """Up to a closing brace, or the end of the file."""
        # The members of a local class are cached as part of the member that holds the class.
        is_cached = self.caches_members and not any(part.isdigit() for part in self.scope.split("/"))
        surroundings = f"{self.scope} {self._in_interface} {self.bound}" if is_cached else ""
        while self.tokens[start := self.at] not in ("}", ""):
            modifiers = self.modifiers()
            if self.skip(";") or self._type_declaration(modifiers) or self._header_statement():
                continue
            if (name := self.declared_name()) and self.tokens[name + 1] != "(":
                self._field(modifiers, declared)
            elif is_cached and "@Builder" not in modifiers:
                self.scan_cached(
                    partial(self._method, modifiers, declared), f"{surroundings} {self._flags(modifiers)}"
                )
            else:
                self._method(modifiers, declared)
            if self.at == start:
                self.pass_error(start)

    def _field(self, modifiers: Modifiers, declared: lombok.Declared) -> None:
        start, written = self.at, self.type()
        kind = self.tokens[start] if self.at == start + 1 else ""
        flags = self._flags(modifiers) | (summary.STATIC if self._in_interface else 0)
        is_final = self._in_interface or "final" in modifiers
        while name := self.name():
            access_path, has_value = array_of(written, self.dimensions()), self.skip("=")
            row_at, start = len(self.members), self.at
            if has_value:
                self.value()
            is_copied = has_value and is_final and (kind in PRIMITIVES or kind == "String")
            is_constant = is_copied and not self._is_computed(start)
            self.members.insert(
                row_at, (self.scope, name, flags | summary.CONSTANT * is_constant, access_path, ())
            )
            if self._has_lombok:
                is_static = bool(flags & summary.STATIC)
                declared.fields.append(
                    lombok.Field(
                        name, access_path, modifiers, is_static, is_final, kind == "boolean", has_value
                    )
                )
            if not self.skip(","):
                break
        self.expect(";")

    def _is_computed(self, start: int) -> bool:
        """Has the value from there to here a call, an element or a null? Then it is no constant."""
        return any(
            token in ("[", "null", "new") or (token == "(" and before in self.names)
            for before, token in pairwise(self.tokens[start - 1 : self.at])
        )

    def _method(self, modifiers: Modifiers, declared: lombok.Declared) -> None:
        """Or a constructor, or an initializer."""
        tokens, mark = self.tokens, self.mark()
        self.type_parameters()
        if tokens[self.at] in self.names and tokens[self.at + 1] == "{":  # A record's compact constructor.
            self.at += 1
        elif tokens[self.at] != "{":
            is_constructor = tokens[self.at + 1] == "("
            result, name = "" if is_constructor else self.type(), self.name()
            if name:
                parameters = self.parameters()
                self._declare_method(
                    "new" if is_constructor else name, self._flags(modifiers), result, parameters
                )
                if "@Builder" in modifiers:
                    fields = [lombok.Field(*each[:3]) for each in parameters]
                    declared.factories.append((modifiers, fields, result))
            self.dimensions()
            if self.skip("throws"):
                self.type_list()
            if self.skip("default"):
                self.value()
        if tokens[self.at] == "{":
            self.block()
        else:
            self.expect(";")
        self.unbind(mark)

    def _declare_method(self, name: str, flags: int, result: str, parameters: list[Parameter]) -> None:
        flags |= summary.VARARGS if parameters and parameters[-1].is_spread else 0
        self.members.append(
            (self.scope, f"{name}(", flags, result, tuple([each.type for each in parameters]))
        )
