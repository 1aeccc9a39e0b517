"""Scans Java's expressions, and records their access paths (see `name_lookup`).

Precedence is ignored, as it decides nothing about what a name refers to.
"""

from abc import abstractmethod

from archline.languages.java.tokens import PRIMITIVES
from archline.languages.java.type_scanner import TypeScanner

_ARITHMETIC = "+ - * / % & | ^ <<".split()  # noqa: SIM905
_OPERATORS = frozenset("= == != < <= > && || ? instanceof".split()).union(  # noqa: SIM905
    _ARITHMETIC, (f"{each}=" for each in _ARITHMETIC)
)
_PREFIXES = frozenset({"!", "-", "+", "~", "++", "--"})
# After one of these, a name is a qualifier: it may be a variable, a type or a package.
_STEPS = frozenset({".", "[", "::"})
_SUFFIXES = _STEPS | {"++", "--"}
_CONSTANTS = frozenset({"null", "true", "false"})
_LITERAL_STARTS = frozenset("\"'.0123456789")
_AFTER_CAST = _CONSTANTS | PRIMITIVES | {"(", "!", "~", "new", "this", "super", "switch"}


class ExpressionScanner(TypeScanner):
    """Each method returns the access path of the type of what it scans."""

    case_arrow = 0  # The place of the `->` of the `case` that is being scanned, which starts no lambda.

    @abstractmethod
    def lambda_function(self) -> None: ...

    @abstractmethod
    def switch(self) -> None: ...

    @abstractmethod
    def anonymous_class(self, supertype: str) -> str: ...

    def value(self) -> str:
        """An expression, the elements of an array, or an annotation in another."""
        if (token := self.tokens[self.at]) == "@":
            self.modifiers()
        elif token == "{":
            self.descend()
            for token in self.items("}"):
                if token != ",":
                    self.value()
            self.depth -= 1
        else:
            return self.expression()
        return ""

    def expression(self) -> str:
        """A loop, as long sums and ladders of conditions are too deep to recurse into."""
        self.descend()
        tokens, value = self.tokens, self._operand()
        while (operator := tokens[self.at]) in _OPERATORS:
            self.at, value = self.at + 1, ""
            if operator == "instanceof":
                self.pattern()
                continue
            if operator == "?":
                self.expression()
                self.expect(":")
            while operator == ">" and tokens[self.at] in (">", "="):
                self.at += 1
            self._operand()
        self.depth -= 1
        return value

    def pattern(self) -> None:
        """A type, perhaps with a name or with patterns for the components of a record."""
        self.descend()
        self.modifiers()
        access_path = "" if self.skip("_") else self.type()
        for _ in self.items(")") if self.tokens[self.at] == "(" else ():
            self.pattern()
        is_guard = self.tokens[self.at - 1 : self.at + 1] == [")", "when"]
        if self.tokens[self.at] in self.names and not is_guard:
            self.bind(self.name(), access_path)
        self.depth -= 1

    def _operand(self) -> str:
        tokens = self.tokens
        token = tokens[start := self.at]
        if token not in self.names:
            value = self._primary(token)
            return self._suffixes(value) if tokens[self.at] in _SUFFIXES else value
        after = tokens[start + 1]
        if after == "(":
            return self._suffixes(self._call(None, start))
        if after in (".", "<", "[") and self._is_type_operand():
            return self._suffixes(self.type())
        if after == "->" and start + 1 != self.case_arrow:
            self.lambda_function()
            return ""
        self.at, known = start + 1, self.bound.get(token)
        if known is None and after in _STEPS:
            known, token = self.bound.get(f":{token}"), f"?{token}"
        value = self.count(self.scope, token, start, start) if known is None else known
        return self._suffixes(value, start) if after in _SUFFIXES else value

    def _is_type_operand(self) -> bool:
        """As in `A.class`, `List<A>::size` and `A[]::new`."""
        tokens, end = self.tokens, self.after_type(self.at)
        return (
            tokens[end + 1] == "class"
            if tokens[end] == "."
            else tokens[end] == "::" and tokens[end - 1] in (">", "]")
        )

    def _primary(self, token: str) -> str:
        """An operand that starts with no name, without its suffixes."""
        if token in _CONSTANTS or (token[:1] in _LITERAL_STARTS and token != "."):
            self.at += 1
        elif token == "new":
            return self._creation(None)
        elif token == "(":
            return self._bracketed()
        elif token in ("this", "super"):
            return self._this_or_super()
        elif token in _PREFIXES:
            while self.tokens[self.at] in _PREFIXES:
                self.at += 1
            self.nested(self._operand)
        elif token == "switch":
            self.switch()
        elif token == "<":  # As in `<T>this(...)`.
            self.type_arguments()
            self.nested(self._operand)
        else:
            return self.type()  # As in `int.class`, or else an error.
        return ""

    def _this_or_super(self) -> str:
        keyword = self.tokens[at := self.at]
        self.at += 1
        own = self.scope and (f"={self.scope}.super" if keyword == "super" else f"={self.scope}")
        if self.tokens[self.at] != "(":
            return own
        ending = self.arguments()
        if own and keyword == "super":
            self.use(f"{own}.new{ending}", at, at)
        return ""

    def _bracketed(self) -> str:
        """A lambda, a cast, or an expression in brackets."""
        after = self.after_group(self.at)
        if self.tokens[after] == "->" and after != self.case_arrow:
            self.lambda_function()
            return ""
        is_cast = self._is_cast(self.tokens[after])
        self.at += 1
        value = self.type_list("&")[0] if is_cast else self.expression()
        self.expect(")")
        if is_cast:
            self.nested(self._operand)
        return value

    def _is_cast(self, after: str) -> bool:
        tokens, end = self.tokens, self.after_type(self.at + 1)
        if not end or tokens[end] not in (")", "&"):
            return False
        is_literal = after[:1] in _LITERAL_STARTS and after != "."
        return after in self.names or after in _AFTER_CAST or is_literal or (tokens[end - 1] in PRIMITIVES)

    def _suffixes(self, value: str, name_start: int | None = None) -> str:
        """Pass the members, calls and indexes after an operand. `name_start` is its place if it is a name."""
        tokens = self.tokens
        while (token := tokens[at := self.at]) in _SUFFIXES:
            self.at = at = at + 1
            if token != "." or (name := tokens[at]) not in self.names:
                value, name_start = self._other_suffix(token, value), None
            elif (after := tokens[at + 1]) == "(":
                value, name_start = self._call(value, at), None
            else:
                self.at = at + 1
                mark = "?" if name_start is not None and after in _STEPS else ""
                first = at if name_start is None else name_start
                value = value and self.count(self.scope, f"{value}.{mark}{name}", first, at)
        return value

    def _other_suffix(self, token: str, value: str) -> str:
        """One that is no dot and name. Its first token is passed already."""
        if token == "[":
            self.expression()
            self.expect("]")
            return value and f"{value}.["
        if token not in _STEPS:
            return ""
        if self.tokens[self.at] == "<":
            self.type_arguments()
        name = self.tokens[at := self.at]
        is_called = self.tokens[at + 1] == "("
        if token == "::" and (name in self.names or name == "new"):
            self.at += 1
            if value:
                self.use(f"{value}.{name}(", at, at)
        elif name == "new":
            return self._creation(value)
        elif is_called and name == "super":
            return self._this_or_super()
        elif is_called and name in self.names:
            return self._call(value, at)
        elif name in ("this", "super", "class"):
            self.at += 1
            return "" if name == "class" else value
        else:
            self.errors += 1
        return ""

    def _call(self, receiver: str | None, at: int) -> str:
        """The name is at `at`. The receiver is None for a call without one."""
        self.at = at + 1
        step = self.tokens[at] + self.arguments()
        if receiver == "":
            return ""
        return self.count(self.scope, step if receiver is None else f"{receiver}.{step}", at, at)

    def arguments(self) -> str:
        """Pass those of a call, and return the end of its step, such as `(2`."""
        if self.tokens[self.at + 1] == ")":
            self.at += 2
            return "(0"
        count = 0
        for _ in self.items(")"):
            self.expression()
            count += 1
        return f"({count}"

    def _creation(self, outer: str | None) -> str:
        """`new T(...)` or `outer.new T(...)`, perhaps with a body, or a new array."""
        tokens = self.tokens
        self.at += 1
        if tokens[self.at] == "<":
            self.type_arguments()
        start = self.at
        access_path = self.element_type() if outer is None else self._inner_type(outer)
        if tokens[last := self.at] != "(":
            self._rest_of_array()
            return ""
        ending = self.arguments()
        if access_path:
            self.use(f"{access_path}.new{ending}", start, last - 1)
        if tokens[self.at] != "{":
            return access_path
        # The supertypes of a class are looked up among types alone, never through an expression.
        return self.anonymous_class(access_path if outer is None else "")

    def _inner_type(self, outer: str) -> str:
        self.modifiers()
        at, name = self.at, self.name()
        if self.tokens[self.at] == "<":
            self.type_arguments()
        return outer and name and self.use(f"{outer}.:{name}", at, at)

    def _rest_of_array(self) -> None:
        self.modifiers()
        while self.tokens[self.at] == "[":
            for _ in self.items("]"):
                self.expression()
            self.modifiers()
        if self.tokens[self.at] == "{":
            self.value()
