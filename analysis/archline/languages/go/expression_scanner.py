"""Scans Go's expressions, and records their access paths (see `access_paths.py`)."""

from abc import abstractmethod

from archline.languages.go.access_paths import STANDARD, companion, is_followed, yielded_by
from archline.languages.go.header import CGO
from archline.languages.go.type_scanner import TYPE_LITERALS, Parameter, TypeScanner

_PREFIXES = frozenset({"&", "*", "!", "-", "+", "^", "<-"})
_SUFFIXES = frozenset(".([")
_OPERATORS = frozenset("+ - * / % & | ^ << >> &^ && || == != < <= > >=".split())  # noqa: SIM905
_LITERAL_STARTS = frozenset("\"`'0123456789")
_LIKE_FIRST_ARGUMENT = frozenset({"?make", "?append", "?new"})


class ExpressionScanner(TypeScanner):
    """Each method returns the access path of the type of what it scans.

    `in_header` says that a brace after a name opens the block of an `if`, a `for` or a `switch`.
    """

    _last_call = (0, "")  # The place after it, and the access path of its function.

    @abstractmethod
    def function_body(self, parameters: list[Parameter]) -> None: ...

    @property
    def has_just_called(self) -> bool:
        return self._last_call[0] == self.at

    def expression(self, in_header: bool = False) -> str:
        self.descend()
        value = self._operand(in_header)
        while self.tokens[self.at] in _OPERATORS:
            self.at += 1
            self._operand(in_header)
            value = ""
        self.depth -= 1
        return value

    def values(self, count: int, in_header: bool = False) -> list[str]:
        """Scan a list of expressions. Returns the access paths of as many variables, which are given them."""
        given = [self.expression(in_header)]
        if count > 1 and self.has_just_called and self.tokens[self.at] != ",":
            return given + [companion(self._last_call[1], f"#{number}") for number in range(1, count)]
        while self.skip(","):
            given.append(self.expression(in_header))
        return (given + [""] * count)[:count]

    def _operand(self, in_header: bool) -> str:
        tokens = self.tokens
        token = tokens[start := self.at]
        if token in self.names:
            after = start + 3 if tokens[start + 1] == "." else start + 1
            if tokens[after] == "[":  # Perhaps type arguments.
                after = self.after_group(after)
            is_literal = tokens[after] == "{" and not in_header
            value = self._composite(self.named_type()) if is_literal else self.use_name("?")
        elif token[:1] in _LITERAL_STARTS:
            self.at += 1
            value = ""
        elif token in _PREFIXES:
            return self._prefixed(in_header)
        else:
            value = self._primary(token)
        while (token := tokens[at := self.at]) in _SUFFIXES:
            if token == "(":
                value = self._call(value)
            elif token == "[":
                value = self._index(value, start)
            elif (name := tokens[at + 1]) not in self.names:
                value = self._assertion(value)
            else:
                self.at = at + 2
                if not is_followed(value):
                    value = ""
                elif value[0] == "?" and "." not in value:  # It may be a package, so a type can follow.
                    value = self.count("", f"{value}.?{name}", start, at + 1)
                else:
                    value = self.count("", f"{value}.{name}", at + 1, at + 1)
        return value

    def _prefixed(self, in_header: bool) -> str:
        receipts = 0
        while (token := self.tokens[self.at]) in _PREFIXES:
            self.at += 1
            receipts += token == "<-" and self.tokens[self.at] != "chan"
        value = self._operand(in_header)
        for _ in range(receipts):
            value = yielded_by(value)
        return value

    def _primary(self, token: str) -> str:
        """One that starts with a bracket or a keyword."""
        if token == "(":
            return self._arguments()
        if self.skip("func"):
            value, parameters = self.signature()
            if self.tokens[self.at] != "{":
                return self._converted(value)
            self.function_body(parameters)
            return value
        if token in TYPE_LITERALS:
            value = self.type()
            return self._composite(value) if self.tokens[self.at] == "{" else self._converted(value)
        if token != ".":  # As in `.5`.
            self.errors += 1
        return ""

    def _converted(self, access_path: str) -> str:
        """Pass the value that is converted to this type, if there is one."""
        if self.tokens[self.at] == "(":
            self._arguments()
        return access_path

    def _arguments(self, first_is_type: bool = False) -> str:
        """Returns the first."""
        first = None
        for _ in self.items(")"):
            value = self.type() if first_is_type and first is None else self.expression()
            if first is None:
                first = value
            if self.tokens[self.at] == "...":
                self.at += 1
        return first or ""

    def _call(self, function: str) -> str:
        first = self._arguments(function == "?make")
        self._last_call = self.at, function
        return first if function in _LIKE_FIRST_ARGUMENT else yielded_by(function, "(")

    def _index(self, value: str, start: int) -> str:
        """An index, the bounds of a slice, or type arguments. The operand began at `start`."""
        is_named = self.at - start in (1, 3) and self.tokens[start] not in self.bound
        is_slice = False
        for _ in self.items("]"):
            while (token := self.tokens[self.at]) != "]":
                if token != ":":
                    self.expression()
                if not self.skip(":"):
                    break
                is_slice = True
        # `table[key](x)` is taken for `f[T](x)`, which is more common.
        return value if is_slice or (is_named and self.tokens[self.at] == "(") else yielded_by(value)

    def _assertion(self, value: str) -> str:
        """What follows a dot, if no name does."""
        self.at += 1
        if self.tokens[self.at : self.at + 3] == ["(", "type", ")"]:
            self.at += 3
            return value
        if self.tokens[self.at] == "(":
            return self._arguments(first_is_type=True)
        if self.tokens[self.at][:1].isdigit():
            self.at += 1
        else:
            self.errors += 1
        return ""

    def _composite(self, kind: str) -> str:
        """The elements of a literal of this type."""
        tokens = self.tokens
        self.descend()
        for token in self.items("}") if tokens[self.at] == "{" else ():
            if tokens[self.at + 1] == ":" and token in self.names:
                self._key(token, kind)
            else:
                self._element(kind)
            if tokens[self.at] == ":":
                self.at += 1
                self._element(kind)
        self.depth -= 1
        return kind

    def _element(self, kind: str) -> str:
        """A literal that names no type has that of the elements."""
        return self._composite(yielded_by(kind)) if self.tokens[self.at] == "{" else self.expression()

    def _key(self, name: str, kind: str) -> None:
        """A bare name is a field in a struct, and an expression in a map or an array."""
        # Another package's field can be named only if it is exported.
        is_no_field = name[0].islower() and (
            kind == STANDARD or (kind.count(":") == 2 and not kind.startswith(f":{CGO}."))
        )
        if is_no_field or kind.endswith(".]"):
            self.use_name("?")
            return
        if is_followed(kind):
            self.count("", f"{kind}.{'' if name in self.bound else '{'}{name}", self.at, self.at)
        self.at += 1
