"""Scans Kotlin's functions and properties, and records them as members."""

from collections.abc import Mapping

from archline.languages.kotlin.java_view import Declaration, rows_for_java
from archline.languages.kotlin.statement_scanner import Modifiers, StatementScanner
from archline.languages.kotlin.steps import BEFORE_RECEIVER, EXPECTED, MEMBER_EXTENSION, SAME_AS_RECEIVER
from archline.languages.kotlin.tokens import is_name
from archline.languages.name_lookup import summary

_CONTINUES_RECEIVER = (".", "<", "?", "?.")


def visibility(modifiers: Mapping[str, str]) -> int:
    return summary.PRIVATE if "private" in modifiers else summary.INTERNAL if "internal" in modifiers else 0


class MemberScanner(StatementScanner):
    holder = ""  # What the innermost type is: `class`, `object` or `companion`.
    facade = ""  # The class in which Java finds the file's top-level members.

    def function(self, modifiers: Modifiers, *, is_local: bool) -> None:
        mark, outer = self.mark(), (self.receivers, self.has_own_receiver, self.extended)
        self.advance()
        self.type_parameters()
        receiver_name, receiver = self.token, self._receiver()
        name = self.declared_name(modifiers)
        parameters, flags = self.parameters()
        result = None
        if self.skip(":"):
            is_same = self.token == receiver_name and f":{receiver_name}" in self.bound
            result = self.type()
            result = SAME_AS_RECEIVER if is_same and not is_local else result
        self.constraints()
        self._extend(receiver)
        value = self._function_body()
        if result is None and value:
            result, flags = self._inferred(value, is_local), flags | summary.INFERRED
        self.receivers, self.has_own_receiver, self.extended = outer
        self.unbind(mark)
        if is_local:
            self.bind(f"{name}(", result or "")
        elif name:
            self.declare(Declaration(f"{name}(", flags, result or "", parameters, receiver, modifiers))

    def property(self, modifiers: Modifiers, *, is_local: bool) -> None:
        is_mutable = self.token == "var"
        mark, outer = self.mark(), (self.receivers, self.has_own_receiver, self.extended)
        self.advance()
        if self.token == "(" and is_local:
            self.variables()
            if self.skip("="):
                self.expression()
            return
        self.type_parameters()
        receiver = self._receiver()
        name = self.declared_name(modifiers)
        written = self.type() if self.skip(":") else None
        self.constraints()
        value = self._initial_value(written or "")
        if is_local:
            self.bind_variable(name, value if written is None else written)
            return
        self._extend(receiver)
        got = self._accessors(written or value)
        flags = summary.INFERRED if written is None and (value or got) else 0
        result = self._inferred(value or got, False) if flags else written or ""
        self.receivers, self.has_own_receiver, self.extended = outer
        self.unbind(mark)
        if name:
            self.declare(Declaration(name, flags, result, (), receiver, modifiers, is_mutable))

    def declared_name(self, modifiers: Modifiers) -> str:
        start, end = self.start, self.end
        name = self.name()
        if "actual" in modifiers and name and not self.scope:
            self.count("", EXPECTED + name, start, end)
        elif "expect" in modifiers and name and not self.scope:
            self.members.append(("", EXPECTED + name, 0, "", ()))
        return name

    def declare(self, declared: Declaration) -> None:
        name, parameters = declared.name, declared.parameters
        flags = declared.flags | visibility(declared.modifiers)
        if self.holder in ("object", "companion"):
            flags |= summary.STATIC
        if declared.receiver is not None and self.scope:
            name = MEMBER_EXTENSION + name
        elif declared.receiver is not None:
            flags, parameters = flags | summary.EXTENSION, (declared.receiver, *parameters)
        self.members.append((self.scope, name, flags, declared.result, parameters))
        if not flags & summary.PRIVATE:
            self.members += rows_for_java(declared, self.scope or self.facade, self.holder)

    def parameters(self, *, declares_properties: bool = False) -> tuple[tuple[str, ...], int]:
        """Bind them, and return the access paths of their types and the flags that they give a function."""
        access_paths, flags = [], 0
        outer, self.enclosure = self.enclosure, "("
        is_open = self.skip("(")
        while is_open:
            modifiers, keyword = self.modifiers(of_parameter=True), self.token
            is_property = declares_properties and (self.skip("val") or self.skip("var"))
            if not (name := self.name()):
                break
            access_path = self.type() if self.skip(":") else ""
            if "vararg" in modifiers:
                access_path, flags = f"{access_path or summary.UNKNOWN}.]", flags | summary.VARARGS
                flags |= summary.DEFAULTS  # It need not be the last parameter.
            if self.skip("="):
                self.expression(access_path)
                flags |= summary.DEFAULTS
            access_paths.append(access_path)
            self.bind_variable(name, access_path)
            if is_property:
                self.declare(Declaration(name, 0, access_path, (), None, modifiers, keyword == "var"))
            if not self.skip(","):
                break
        self.skip(")")
        self.enclosure = outer
        return tuple(access_paths), flags

    def _receiver(self) -> str | None:
        """The type that is extended, if any is. It is empty if that is any type."""
        if self.token == "(":
            if not self._is_receiver_in_parentheses():
                return None
        elif not (
            self.token in ("@", "suspend") or (is_name(self.token) and self.peek() in _CONTINUES_RECEIVER)
        ):
            return None
        access_path = self.type(is_before_name=True)
        self.skip(".")
        return "" if access_path == ":Any" else access_path

    def _is_receiver_in_parentheses(self) -> bool:
        """Otherwise the parenthesis opens the parameters of an anonymous function."""
        place = self.place()
        self.advance()
        is_parameters = self.token in (")", "@") or (is_name(self.token) and self.peek() in (":", ",", ")"))
        self.go_back(place)
        return not is_parameters

    def _extend(self, receiver: str | None) -> None:
        if receiver is not None:
            self.add_receiver(receiver or summary.UNKNOWN)
            self.extended = receiver

    def _inferred(self, value: str, is_local: bool) -> str:
        return f"{self.receivers}{BEFORE_RECEIVER}{value}" if self.receivers and not is_local else value

    def _function_body(self) -> str:
        if self.token == "{":
            self.body()
            return ""
        return self.expression() if self.skip("=") else ""

    def _initial_value(self, written: str) -> str:
        if self.skip("="):
            return self.expression(written)
        if not self.skip("by"):
            return ""
        is_lazy = self.token == "lazy"  # Any other delegate gives a type that only its own code tells.
        value = self.expression()
        return value if is_lazy else ""

    def _accessors(self, access_path: str) -> str:
        """Returns the getter's value."""
        value = ""
        if self.token == "field":  # A backing field with a type of its own.
            self.advance()
            self._initial_value(self.type() if self.skip(":") else "")
        while self._has_accessor():
            self.modifiers()
            is_getter, mark = self.token == "get", self.mark()
            self.advance()
            self.bind("field", access_path)
            if self.skip("("):
                if not is_getter:
                    self.variables(access_path)
                    self.skip(",")
                self.skip(")")
                if self.skip(":"):
                    self.type()
                result = self._function_body()
                value = result if is_getter else value
            self.unbind(mark)
        return value

    def _has_accessor(self) -> bool:
        place, uses = self.place(), self.uses
        self.uses = {}  # The annotations may belong to the next declaration.
        self.skip(";")
        self.modifiers()
        found = self.token in ("get", "set")
        self.go_back(place)
        self.uses = uses
        if found:
            self.skip(";")
        return found
