"""Scans C# expressions, and records their access paths (see `name_lookup`).

Precedence is ignored, as it seldom decides what a name refers to.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from archline.languages.csharp.access_scanner import AccessScanner
from archline.languages.csharp.tokens import BUILT_IN_TYPES, CONNECTIVES, KEYWORDS
from archline.languages.csharp.type_scanner import array_of, built_in, element_of

ARITHMETIC = frozenset("+ - * / % & | ^ <<".split())  # noqa: SIM905
_ASSIGNMENTS = frozenset({"=", "??=", *(f"{each}=" for each in ARITHMETIC)})
_TESTS = frozenset({"is", "as", "switch", "with"})
_BINARY = ARITHMETIC | {"==", "!=", "<", ">", "<=", "&&", "||", "??", ".."}
_OPERATORS = _BINARY | _ASSIGNMENTS | _TESTS | {"?"}
_PREFIXES = frozenset({"!", "-", "+", "~", "++", "--", "&", "*", "^", "..", "ref", "throw", "await"})
_LITERAL_STARTS = frozenset("\"'$@.0123456789")
_CLOSING = frozenset({")", "]", "}", ",", ";", ":"})
# Before one of these, a `?` belongs to the type after `as` or `is`, and starts no branch of a condition.
_AFTER_NULLABLE = {"as": _CLOSING | _BINARY, "is": _CLOSING | (_BINARY - _PREFIXES) | {"?"}}
_AFTER_CAST = KEYWORDS - _TESTS - {"in"} | {"(", "~"}


class ExpressionScanner(AccessScanner):
    """Each method returns the access path of the type of what it scans."""

    arm_arrow = 0  # The place of the `=>` of the latest arm of a `switch`, which starts no lambda.

    @abstractmethod
    def lambda_function(self, given: str) -> str: ...

    @abstractmethod
    def pattern(self, given: str) -> None: ...

    @abstractmethod
    def switch_arms(self, given: str) -> None: ...

    @abstractmethod
    def query(self) -> None: ...

    def expression(self, given: str = "") -> str:
        self.descend()
        value = self.operand(given)
        if self.tokens[self.at] in _OPERATORS:
            value = self._operations(value)
        self.depth -= 1
        return value

    def expression_or_typed_lambda(self, given: str) -> str:
        """The second names its result, as in `int (x) => 1`. It is sought only where one is at all likely."""
        end = self.after_type(self.at)
        if end and self._starts_parameters(end) and not self._is_condition(end - 1):
            return self.lambda_function(given)
        return self.expression(given)

    def _is_condition(self, at: int) -> bool:
        """In `a ? (x) => 1 : b`, only the space tells that `a?` is no type."""
        return self.tokens[at] == "?" and not self.follows_closely(at)

    def value(self, expected: str) -> str:
        """An expression whose type is known from its place, as that of `new()` must be."""
        if (token := self.tokens[self.at]) != "{":
            return self.expression(expected) if token == "new" else self.expression_or_typed_lambda("")
        self._initializer(expected)
        return ""

    def _operations(self, value: str) -> str:
        """A loop, as long sums and ladders of conditions are too deep to recurse into."""
        tokens, first_branch = self.tokens, ""
        value = self._tested(value)
        while (operator := tokens[self.at]) in _OPERATORS and operator not in _TESTS:
            self.at += 1
            if operator in _ASSIGNMENTS:
                self.value(value)
                return first_branch
            if operator == "?":
                branch = self.expression()
                first_branch = first_branch or branch
                self.expect(":")
            while operator == ">" and tokens[self.at] in (">", "="):
                self.at += 1
            is_open_range = operator == ".." and tokens[self.at] in _CLOSING
            other = "" if is_open_range else self._tested(self.operand())
            if operator == "+":
                value = ":string" if ":string" in (value, other) else ""
            else:
                value = other if operator == "?" else (value or other) if operator == "??" else ""
        return first_branch or value

    def _tested(self, value: str) -> str:
        """Pass the operators that bind more tightly than those between two operands."""
        tokens = self.tokens
        while (operator := tokens[self.at]) in _TESTS:
            if operator in ("switch", "with") and tokens[self.at + 1] != "{":
                break
            self.at += 1
            if operator == "as":
                value = self.type(may_be_nullable=False)
            elif operator == "with":
                self._initializer("")
            else:
                (self.pattern if operator == "is" else self.switch_arms)(value)
                value = ""
            if tokens[self.at] == "?" and tokens[self.at + 1] in _AFTER_NULLABLE.get(operator, ()):
                self.at += 1
        return value

    def operand(self, given: str = "") -> str:
        token = self.tokens[start := self.at]
        if special := self._operands.get(token):
            value = special(self, given)
        elif token in self.names:
            return self._named(given)
        elif token in BUILT_IN_TYPES:
            self.at, value = start + 1, built_in(token)
        else:
            value = self._literal(token)
        return self.suffixes(value, start)

    def _named(self, given: str) -> str:
        if self.tokens[self.at + 1] == "=>" and self.at + 1 != self.arm_arrow:
            return self.lambda_function(given)
        return self.access()

    def _literal(self, token: str) -> str:
        if token[:1] not in _LITERAL_STARTS or token == ".":
            self.errors += 1
            return ""
        self.at += 1
        if token[0] not in '"$@':
            # A suffix, or more digits than an `int` is sure to hold, leaves a number's type unknown.
            return ":char" if token[0] == "'" else ":int" if token.isdigit() and len(token) < 10 else ""
        while self.tokens[self.at] == "{" and "$" in token[:2]:  # The holes of an interpolated string.
            for _ in self.items("}"):
                self.expression()
        return ":string"

    # Operands, by their first token

    def _constant(self, given: str) -> str:
        self.at += 1
        return "" if self.tokens[self.at - 1] == "null" else ":bool"

    def _this(self, given: str) -> str:
        self.at += 1
        own = f"={self.scope}" if self.scope[0] != ":" else ""
        return own and f"{own}.super" if self.tokens[self.at - 1] == "base" else own

    def _prefixed(self, given: str) -> str:
        prefix = self.tokens[self.at]
        self.at += 1
        if self.tokens[self.at] in _CLOSING:  # As in `throw;` or `all[..]`.
            return ""
        value = self.nested(self.operand)
        return element_of(value) if prefix == "await" else ""

    def _type_operator(self, given: str) -> str:
        keyword, access_path = self.tokens[self.at], ""
        self.at += 1
        for _ in self.items(")") if self.tokens[self.at] == "(" else ():
            access_path = self.type()
        return ":Type" if keyword == "typeof" else access_path

    def _checked(self, given: str) -> str:
        """Its brackets are then passed as if it were called."""
        self.at += 1
        return ""

    def _collection(self, given: str) -> str:
        if self._is_lambda_attribute():
            return self.lambda_function(given)
        self.arguments("]")
        return ""

    def _is_lambda_attribute(self) -> bool:
        """As in `[Pure] static (a) => a`, where the brackets hold no collection."""
        after = self.after_group(self.at)
        while self.tokens[after] == "[":
            after = self.after_group(after)
        if self.tokens[after] in ("static", "async") or self._starts_parameters(after):
            return True
        after_result = self.after_type(after)
        return bool(after_result) and self._starts_parameters(after_result)

    def _starts_parameters(self, opener: int) -> bool:
        """Is this the list of a lambda's parameters?"""
        if self.tokens[opener] != "(":
            return False
        after = self.after_group(opener)
        return self.tokens[after] == "=>" and after != self.arm_arrow

    def _bracketed(self, given: str) -> str:
        """A lambda, a cast, a tuple, or an expression in brackets."""
        if self._starts_parameters(self.at):
            return self.lambda_function(given)
        if self.is_cast():
            self.at += 1
            access_path = self.type()
            self.expect(")")
            self.nested(self.operand)
            return access_path
        values = [self._tuple_item(given) for _ in self.items(")")]
        return values[0] if len(values) == 1 else ""

    def is_cast(self) -> bool:
        tokens, end = self.tokens, self.after_type(self.at + 1)
        if not end or tokens[end] != ")":
            return False
        if tokens[end - 1] not in self.names:  # No expression ends as this type does.
            return tokens[end + 1] not in _CLOSING and tokens[end + 1] not in ("=>", "and", "or", "when")
        if (after := tokens[end + 1]) in self.names:
            return after not in CONNECTIVES or tokens[end + 2] in _CLOSING or tokens[end + 2] == "."
        if after == "!":  # As in `(Flag)!a`, and not in `(a)!.b`.
            return tokens[end + 2] in self.names and tokens[end + 2] not in CONNECTIVES
        return after in _AFTER_CAST or (after[:1] in _LITERAL_STARTS and after not in (".", ".."))

    def _tuple_item(self, given: str) -> str:
        tokens, name = self.tokens, self.declared_name()
        # Alone in brackets, `a * b` is a product.
        if name and tokens[name - 1] != "*" and tokens[name + 1] in (",", ")"):
            return self.declaration("")
        return self.argument(given)

    def _creation(self, given: str) -> str:
        """`new` or `stackalloc`."""
        tokens = self.tokens
        self.at += 1
        if (token := tokens[self.at]) == "{":
            self._initializer("")
            return ""
        if token == "[":
            self.at, access_path = self.after_group(self.at), ""
        elif token == "(" and not self._starts_array_of_tuples():
            access_path = given
        else:
            access_path = self.type()
        while token != "[" and tokens[self.at] == "[":
            self.arguments("]")
            access_path = array_of(access_path)
        if tokens[self.at] == "(":
            self.arguments(")")
        if tokens[self.at] == "{":
            self._initializer(access_path)
        return access_path

    def _starts_array_of_tuples(self) -> bool:
        """As in `new (A, B)[2]`, and not in `new(a, b)`."""
        end = self.after_type(self.at)
        return bool(end) and (self.tokens[end] == "[" or self.tokens[end - 1] == "]")

    def _initializer(self, owner: str) -> None:
        """In `{ Name = value }`, the name is a member of the new object and not of the code around it."""
        self.descend()
        for token in self.items("}"):
            at, expected = self.at, element_of(owner)
            if token in self.names and self.tokens[at + 1] == "=":
                self.at, expected = at + 2, owner and self.use(f"{owner}.{token}", at, at)
            elif token == "[" and self.tokens[self.after_group(at)] == "=":
                self.arguments("]")
                self.skip("=")
            self.value(expected)
        self.depth -= 1

    def _anonymous_function(self, given: str) -> str:
        """What starts with `delegate`, `static` or `async`. The last may be a mere name."""
        token, after = self.tokens[self.at : self.at + 2]
        is_modifier = after in ("static", "delegate") or self._starts_parameters(self.at + 1)
        if token != "async" or is_modifier or (after in self.names and after not in CONNECTIVES):
            return self.lambda_function(given)
        return self._named(given)

    def _deconstruction(self, given: str) -> str:
        if self.tokens[self.at + 1] != "(":
            return self._named(given)
        return self.declaration("")

    def _query(self, given: str) -> str:
        after = self.after_type(self.at + 1)
        if not after or "in" not in self.tokens[after : after + 2]:
            return self._named(given)
        self.query()
        return ""

    _operands: ClassVar[dict[str, Callable[[Any, str], str]]] = {
        "(": _bracketed,
        "[": _collection,
        "var": _deconstruction,
        "from": _query,
        **dict.fromkeys(("true", "false", "null"), _constant),
        **dict.fromkeys(("this", "base"), _this),
        **dict.fromkeys(("new", "stackalloc"), _creation),
        **dict.fromkeys(("typeof", "sizeof", "default"), _type_operator),
        **dict.fromkeys(("checked", "unchecked"), _checked),
        **dict.fromkeys(("async", "static", "delegate"), _anonymous_function),
        **dict.fromkeys(_PREFIXES, _prefixed),
    }
