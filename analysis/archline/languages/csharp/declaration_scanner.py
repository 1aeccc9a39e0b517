"""Scans C# declarations, and records the namespaces, usings, types and members that a file has."""

from typing import Final

from archline.graph.imports import Import, Kind
from archline.languages.csharp.statement_scanner import Parameters, StatementScanner
from archline.languages.name_lookup import summary

# Flags that only this language reads, clear of those in `summary`.
GLOBAL: Final = 1 << 20  # A using that holds in its whole project.
PARTIAL: Final = 1 << 22

_MODIFIERS = frozenset(
    """abstract async const event explicit extern file fixed implicit internal new override partial private
    protected public readonly ref required sealed static unsafe virtual volatile ~""".split()  # noqa: SIM905
)
_TYPES = frozenset({"class", "struct", "interface", "enum", "record", "union", "delegate"})
_OPEN = frozenset({"public", "protected", "internal"})
_ACCESSORS = frozenset({"get", "set", "init", "add", "remove"})


class DeclarationScanner(StatementScanner):
    def __init__(self, key: str, text: str) -> None:
        """`key` tells this text's earlier scans from those of others."""
        super().__init__(text)
        # What each imports is written after the namespace in which it stands, as in `Shop.Web:System.IO`.
        self.usings: list[tuple[summary.ImportRow, Import]] = []
        self.namespaces: list[str] = []
        self._namespace, self.scope = "", ":"
        self._in_interface = False
        self._extended: str | None = None  # The receiver of the `extension` block that is being scanned.
        self.bound["_"] = ""
        self.replace_stray_braces()
        with self.reusing_last_scan(key):
            while self.tokens[self.at]:
                self._namespace_members()
                self.errors += self.skip("}")

    def _namespace_members(self) -> None:
        tokens, around = self.tokens, self._namespace
        while (token := tokens[start := self.at]) and token != "}":
            if token == "namespace":
                self._namespace_declaration(around)
            elif self._is_using():
                self._using()
            elif token == "[" and tokens[start + 1] in ("assembly", "module"):
                self.attribute_list()
            elif token == "extern" and tokens[start + 1] == "alias":
                self.at = self.find(start + 1, (";",))
            elif self._declares_type():
                self._type_declaration()
            elif not self.skip(";"):
                self._top_level_statement()
            if self.at == start:
                self._modifiers()
                self.pass_error(start)

    def _dotted_name(self) -> str:
        """Empty if none comes next. A half-typed one ends before its last dot."""
        name = ".".join(step for step, _, _ in self.steps()) if self.tokens[self.at] in self.names else ""
        self.errors += self.skip(".")
        return name

    def _namespace_declaration(self, around: str) -> None:
        """None may follow one that has no braces, unless they are in rival branches of an `#if`."""
        outer = self._namespace, self.scope
        self.errors += self._namespace != around
        self.at += 1
        self._namespace = summary.qualified(around, self._dotted_name())
        self.namespaces.append(self._namespace)
        self.scope = f":{self._namespace}"
        if self.skip("{"):
            self.descend()
            self._namespace_members()
            self.depth -= 1
            self.expect("}")
            self._namespace, self.scope = outer

    def _is_using(self) -> bool:
        """A directive, and not a statement."""
        tokens, at = self.tokens, self.at + (self.tokens[self.at] == "global")
        if tokens[at] != "using" or tokens[at + 1] == "(":
            return False
        end = self.after_type(at + 1)
        return not (end and tokens[end] in self.names and tokens[end + 1] == "=")

    def _using(self) -> None:
        flags = GLOBAL * self.skip("global")
        self.at += 1
        flags |= summary.STATIC * self.skip("static")
        self.skip("unsafe")
        if alias := self.tokens[self.at + 1] == "=" and self.name():
            self.at += 1
            flags |= summary.PACKAGE_ALIAS
        start, name = self.at, ""
        if flags & ~GLOBAL:
            self.type()
            if self.tokens[start] in self.names and self.after_dotted_name(start) == self.at:
                # Its type arguments are counted by now.
                uses, self.uses = self.uses, {}
                with self.visiting(start):
                    name = self._dotted_name()
                self.uses = uses
        else:
            name = self._dotted_name()
        if name or (alias and self.at > start):
            row = f"{self._namespace}:{name}", alias or summary.WILDCARD, flags
            self.usings.append(
                (row, Import(name.lstrip("^"), (), Kind.RUNTIME, *self.span(start, self.at - 1)))
            )
        self.expect(";")

    def _top_level_statement(self) -> None:
        """The compiler puts these into a class `Program`, which other code can name."""
        self.statement()
        if not (self.errors or self.types or self._namespace):
            self.types.append(("Program", summary.STATIC | summary.SPLIT | PARTIAL, (), ""))

    def _modifiers(self) -> set[str]:
        tokens, start = self.tokens, self.at
        while tokens[self.at] in _MODIFIERS:
            self.at += 1
        return set(tokens[start : self.at])

    # Types

    def _declares_type(self) -> bool:
        """Is a type declared next, after any attributes and modifiers?"""
        tokens, at = self.tokens, self.at
        while (token := tokens[at]) == "[" or token in _MODIFIERS:
            at = self.after_group(at) if token == "[" else at + 1
        if token in ("record", "union"):
            return tokens[at + 1].isidentifier() and tokens[at + 2] not in ("=", ",")
        return token in _TYPES and tokens[at + 1] != "*"

    def _declare(self, name: str, modifiers: set[str], supertypes: tuple[str, ...] = ()) -> str:
        """Record a type, and return its inner name."""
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

    def _type_declaration(self) -> None:
        tokens, start, mark = self.tokens, self.at, self.mark()
        while tokens[self.at] == "[":
            self.at = self.after_group(self.at)
        modifiers, keyword = self._modifiers(), tokens[self.at]
        self.at += 2 if keyword == "record" and tokens[self.at + 1] in _TYPES else 1
        outer = self.scope, self._in_interface
        self.descend()
        if keyword == "delegate":
            self._declare(self._signature_and_body()[0] or "_", modifiers)
        else:
            self._class_header(keyword, modifiers)
        with self.visiting(start):  # They may name the type's own members.
            self.attributes()
        if keyword != "delegate":
            self._class_body(keyword)
        self.depth -= 1
        self.unbind(mark)
        self.scope, self._in_interface = outer

    def _class_header(self, keyword: str, modifiers: set[str]) -> None:
        """Or a struct, interface, enum, record or union. It leaves the scope at that type."""
        name = self.name() or "_"
        arity, parameters_at = self.type_parameters(self.at)
        if keyword == "union" and self.tokens[parameters_at] == "(":  # Its brackets hold its cases.
            self.at = parameters_at
            self.type()
            parameters_at = self.at
        self.at = self.after_group(parameters_at) if self.tokens[parameters_at] == "(" else parameters_at
        bases, arguments_at = self._bases()
        self.scope, self._in_interface = self._declare(name + arity, modifiers, bases), keyword == "interface"
        # The parameters of a primary constructor serve as fields, and in a record as properties.
        mark, flags = self.mark(), 0 if keyword == "record" else summary.PRIVATE
        with self.visiting(parameters_at):
            names, types, _ = self.parameters()
            self.members += [
                (self.scope, each, flags, kind, ()) for each, kind in zip(names, types, strict=True)
            ]
            if arguments_at:
                self.at = arguments_at
                self.arguments(")")
        self.unbind(mark)
        self.pass_any_constraints()

    def _class_body(self, keyword: str) -> None:
        if self.tokens[self.at] != "{":
            self.expect(";")
        elif keyword == "enum":
            self._enum_members()
        else:
            self._members(f"{self.scope} {keyword} {self.bound}")

    def _bases(self) -> tuple[tuple[str, ...], int]:
        """The access paths of the supertypes, and the place of any arguments for the base class."""
        bases, arguments_at = [], 0
        while self.skip(":") or self.skip(","):
            base = self.type()
            # A list of some type inherits nothing from that type.
            bases.append(":Collection" if base.endswith("]") else base)
            if self.tokens[self.at] == "(":
                arguments_at, self.at = self.at, self.after_group(self.at)
        return tuple(bases), arguments_at

    def _enum_members(self) -> None:
        for _ in self.items("}"):
            self.attributes()
            if name := self.name():
                self.members.append((self.scope, name, summary.STATIC, f"={self.scope}", ()))
            if self.skip("="):
                self.expression()

    def _members(self, surroundings: str) -> None:
        tokens = self.tokens
        self.at += 1
        while (token := tokens[start := self.at]) not in ("}", "namespace", ""):
            if self._declares_type():
                self._type_declaration()
            elif token == "extension" and tokens[start + 1] in ("(", "<"):
                self._extension_block(surroundings)
            elif not self.skip(";"):
                self.scan_cached(self._member, surroundings)
            if self.at == start:
                self.pass_error(start)
        self.expect("}")

    def _extension_block(self, surroundings: str) -> None:
        mark = self.mark()
        self.descend()
        self.at = self.type_parameters(self.at + 1)[1]
        if self.skip("("):
            self.attributes()
            while self.tokens[self.at] in ("ref", "in", "readonly", "scoped"):
                self.at += 1
            self._extended = self.declaration("")
            self.expect(")")
        self.pass_any_constraints()
        if self.tokens[self.at] == "{":
            self._members(f"{surroundings} {self._extended} {self.bound}")
        self._extended = None
        self.depth -= 1
        self.unbind(mark)

    # Members

    def _flags(self, modifiers: set[str]) -> int:
        flags = summary.STATIC if "static" in modifiers or "const" in modifiers else 0
        is_open = not _OPEN.isdisjoint(modifiers) or (self._in_interface and "private" not in modifiers)
        return flags if is_open else flags | summary.PRIVATE

    def _member(self) -> None:
        mark = self.mark()
        self.attributes()
        flags, name = self._flags(self._modifiers()), self.declared_name()
        if name and self.tokens[name + 1] in ("=", ";", ",", "["):
            written = self.type()
            self.members += [(self.scope, each, flags, written, ()) for each in self.variables(written)]
            self.expect(";")
        else:
            self._declare_member(flags, *self._signature_and_body())
        self.unbind(mark)

    def _declare_member(self, flags: int, name: str, result: str, listed: Parameters | None) -> None:
        if not name:
            return
        parameters = listed.types if listed and name != "[" else ()
        if listed and name != "[":
            name, flags = f"{name.partition('`')[0]}(", flags | listed.flags
        if self._extended is not None:
            flags, parameters = flags | summary.EXTENSION, (self._extended, *parameters)
        elif flags & summary.EXTENSION:  # It can be called as any static method too.
            self.members.append((self.scope, name, flags & ~summary.EXTENSION, result, parameters))
        self.members.append((self.scope, name, flags, result, parameters))

    def _signature_and_body(self) -> tuple[str, str, Parameters | None]:
        """Of a method, a property or the like. Returns its name, its result and its parameters."""
        name, result = self._result_and_name()
        parameters = self.parameters() if self.tokens[self.at] in ("(", "[") else None
        if self.skip(":"):  # A call of another constructor.
            self.expression()
        if self.tokens[self.at] == "{" and (parameters is None or self.tokens[self.at - 1] == "]"):
            self._accessors(result)
        else:
            self.body(result)
        return name, result, parameters

    def _result_and_name(self) -> tuple[str, str]:
        """The name is empty if no code can name the member, and is `[` for an indexer."""
        tokens = self.tokens
        while tokens[self.at] in ("ref", "readonly"):
            self.at += 1
        if self.skip("operator"):  # A conversion.
            self.skip("checked")
            return "", self.type()
        first = self.after_type(self.at)
        if not first or tokens[first] == "(":  # A constructor.
            self.at = first or self.at
            return "", ""
        # Any names before the last are those of an interface, through which alone it is reached.
        last = first
        while tokens[last] in self.names:
            dot = self.after_type_arguments(last + 1) if tokens[last + 1] == "<" else last + 1
            if not dot or tokens[dot] not in (".", "::"):
                break
            last = dot + 1
        name = "[" if tokens[last] == "this" else tokens[last] if tokens[last] in self.names else ""
        arity, after = self.type_parameters(last + 1) if name else ("", last)
        result = self.type()
        if last > first and self.at == first:
            self.dotted_type(end=last - 1)
        self.at = self.find(last + 1, ("(",)) if tokens[last] == "operator" else after
        return name + arity if last == first else "", result

    def _accessors(self, result: str) -> None:
        self.bind("value", result)
        self.at += 1
        while True:
            start = self.at
            self.attributes()
            self._modifiers()
            if self.tokens[self.at] not in _ACCESSORS:
                self.at = start
                break
            self.at += 1
            self.body(result)
        self.expect("}")
        if self.skip("="):
            self.value(result)
            self.expect(";")
