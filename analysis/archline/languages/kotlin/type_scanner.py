"""Scans Kotlin's types, and records their access paths (see `name_lookup`, and `steps`)."""

from abc import ABC, abstractmethod

from archline.languages.kotlin.standard_library import COLLECTIONS
from archline.languages.kotlin.steps import LAMBDA_PARAMETER, LAMBDA_RECEIVER
from archline.languages.kotlin.tokens import TokenReader, is_name
from archline.languages.name_lookup.summary import UNKNOWN

_IN_TYPE_ARGUMENTS = frozenset({",", ".", "?", "?.", "*", "->", ":", "@", "&", "in"})
_BRACKETS = {"<": 1, "(": 1, ">": -1, ")": -1}
_LONGEST_TYPE_ARGUMENTS = 200  # In tokens.
_AFTER_TYPE_ARGUMENTS = frozenset({"(", "{", "::", ".", "?.", "?", ")", ",", ";", "}", ""})
_CONTINUES_TYPE = frozenset({".", "<", "?", "?."})


def is_function_type(access_path: str) -> bool:
    return access_path.endswith((LAMBDA_RECEIVER, LAMBDA_PARAMETER))


def as_class(access_path: str) -> str:
    """The access path if it names a class itself, and not a collection of it or a function."""
    return "" if access_path.endswith("]") or is_function_type(access_path) else access_path


class TypeScanner(TokenReader, ABC):
    @abstractmethod
    def annotation(self) -> list[tuple[str, str]]:
        """Scan from `@`. Returns the simple name of each annotation, with the text of its arguments."""

    def type(self, *, is_before_name: bool = False) -> str:
        """`is_before_name` is for the receiver of an extension, whose last dot and name are left unread."""
        self.descend()
        while self.token == "@":
            self.annotation()
        if self.token == "suspend" and (self.peek() == "(" or is_name(self.peek())):
            self.advance()
        if self.token == "context" and self.peek() == "(":
            self.advance()
            self.parameter_types()
        access_path = self._in_parentheses() if self.token == "(" else self.type_name(is_before_name)
        while self.token == "?":
            self.advance()
        if self.token == "?.":
            self.token, self.start = ".", self.start + 1
        if self.token == "&":
            self.advance()
            self.type(is_before_name=is_before_name)
        elif self.token == "." and self.peek() == "(":
            self.advance()
            self._in_parentheses()
            access_path = f"{access_path or UNKNOWN}.{LAMBDA_RECEIVER}"
        self.depth -= 1
        return access_path

    def _in_parentheses(self) -> str:
        """A function type, or any type in parentheses."""
        first, *_ = self.parameter_types() or ("",)
        if not self.skip("->"):
            return first
        self.type()
        return f"{first or UNKNOWN}.{LAMBDA_PARAMETER}"

    def parameter_types(self) -> list[str]:
        access_paths: list[str] = []
        while self.token == "," or (self.token == "(" and not access_paths):
            self.advance()
            if is_name(self.token) and self.peek() == ":":
                self.advance()
                self.advance()
            access_paths.append(self.type())
        self.skip(")")
        return access_paths

    def type_name(self, is_before_name: bool = False) -> str:
        start, end = self.start, self.end
        if not (name := self.name()):
            return ""
        access_path = self.bound.get(f":{name}")
        if access_path is None:
            access_path = self.count(self.scope, f":{name}", start, end)
        while True:
            if self.token == "<" and (arguments := self.type_arguments()) and name in COLLECTIONS:
                return f"{arguments[0] or UNKNOWN}.]"
            if self.token != ".":
                return access_path
            place = self.place()
            self.advance()
            end = self.end
            if not (name := self.name()) or (is_before_name and self.token not in _CONTINUES_TYPE):
                self.go_back(place)
                return access_path
            access_path = access_path and self.count(self.scope, f"{access_path}.:{name}", start, end)

    def type_arguments(self) -> list[str]:
        access_paths: list[str] = []
        while self.token == "," or not access_paths:
            self.advance()
            if self.token in ("in", "out", "*"):
                self.advance()
            access_paths.append(self.type())
        self.skip(">")
        return access_paths

    def has_type_arguments(self) -> bool:
        """In an expression, does this `<` open type arguments? Otherwise it compares."""
        place, depth, is_closed = self.place(), 0, False
        for _ in range(_LONGEST_TYPE_ARGUMENTS):
            token = self.token
            if not (token in _BRACKETS or token in _IN_TYPE_ARGUMENTS or is_name(token)):
                break
            depth += _BRACKETS.get(token, 0)
            self.advance()
            if not depth:
                is_closed = token == ">" and (self.token in _AFTER_TYPE_ARGUMENTS or self.starts_line())
                break
        self.go_back(place)
        return is_closed

    def type_parameters(self) -> None:
        """Bind each type parameter to its bound."""
        if self.token != "<":
            return
        while True:
            self.advance()
            while self.token == "@":
                self.annotation()
            while self.token in ("in", "out", "reified"):
                self.advance()
            self._constraint()
            if self.token != ",":
                break
        self.skip(">")

    def constraints(self) -> None:
        if self.token == "where":
            self.advance()
            self._constraint()
            while self.skip(","):
                self._constraint()

    def _constraint(self) -> None:
        name = f":{self.name()}"
        self.bind(name, "")
        if self.skip(":"):
            self.bind(name, self.type())
