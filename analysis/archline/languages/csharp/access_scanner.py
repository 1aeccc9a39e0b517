"""Scans the runs of names, calls and indexes in C#, such as `a.B(c)[d]`, and records their access paths."""

from abc import ABC, abstractmethod
from functools import partial

from archline.languages.csharp.base_library import GIVES_ELEMENTS
from archline.languages.csharp.type_scanner import ATTRIBUTE, TypeScanner, array_of, element_of
from archline.languages.name_lookup.summary import UNKNOWN

# After one of these, a name is a qualifier: it may be a variable, a type or a namespace.
_STEPS = frozenset({".", "[", "!", "++", "--", "->"})
_SUFFIXES = _STEPS | {"(", "?"}
# Before any other token, `a < b > c` has two comparisons.
_AFTER_TYPE_ARGUMENTS = frozenset("( ) ] } : ; , . ? == != | ^ && || & [ => is as".split())  # noqa: SIM905


class AccessScanner(TypeScanner, ABC):
    """`given` is the type that a lambda's parameter, a pattern, `out var` or `new()` has if it names none."""

    @abstractmethod
    def expression(self, given: str = "") -> str: ...

    @abstractmethod
    def expression_or_typed_lambda(self, given: str) -> str: ...

    @abstractmethod
    def operand(self, given: str = "") -> str: ...

    def type_or_value(self) -> str:
        """An operand in `nameof` or in a pattern, where a name may be a type's."""
        return self.nested(partial(self.access, True) if self.tokens[self.at] in self.names else self.operand)

    def access(self, may_be_type: bool = False) -> str:
        """A run that starts with a name."""
        tokens = self.tokens
        name = tokens[start := self.at]
        self.at, arity, type_argument = start + 1, "", ""
        if (after := tokens[start + 1]) == "::":
            self.at = start
            name = self.plain_name()
        if after in ("<", "::"):
            arity, type_argument = self._any_type_arguments()
            after = tokens[self.at]
        if after == "(":
            return self.suffixes(self._call(None, name, start, type_argument), start)
        value = self.bound.get(name := name + arity)
        if value is None and (after in _STEPS or may_be_type or arity):
            value = self.bound.get(f":{name}")
            name = f"?{name}"
        if value is None:
            value = self.count(self.scope, name, start, self.at - 1)
        return self.suffixes(value, start, True, may_be_type) if after in _SUFFIXES else value

    def _any_type_arguments(self) -> tuple[str, str]:
        end = self.after_type_arguments(self.at) if self.tokens[self.at] == "<" else 0
        return self.type_arguments() if end and self.tokens[end] in _AFTER_TYPE_ARGUMENTS else ("", "")

    def suffixes(
        self, value: str, start: int, is_dotted_name: bool = False, may_be_type: bool = False
    ) -> str:
        """Pass the members, calls and indexes after an operand, which began at `start`."""
        tokens = self.tokens
        while (token := tokens[at := self.at]) in _SUFFIXES:
            is_dotted_name = is_dotted_name and token == "."
            if token not in (".", "->"):
                if token == "?" and not self._is_null_check():
                    break
                value = self._unnamed_suffix(value, start)
                continue
            if (name := tokens[at := at + 1]) not in self.names:
                self.pass_error(self.at)
                return ""
            self.at = at + 1
            arity, type_argument = self._any_type_arguments() if tokens[at + 1] == "<" else ("", "")
            if (after := tokens[self.at]) == "(":
                value, is_dotted_name = self._call(value, name, at, type_argument), False
            elif value:
                mark = "?" if is_dotted_name and (may_be_type or after in _STEPS) else ""
                first = start if is_dotted_name else at
                value = self.count(self.scope, f"{value}.{mark}{name}{arity}", first, self.at - 1)
        return value

    def _is_null_check(self) -> bool:
        """As in `a?.b` and `a?[0]`, and not in `a ? [0] : b` or `a ?[0] : b`."""
        after = self.at + 1
        if self.tokens[after] != "[" or not self.follows_closely(after):
            return self.tokens[after] == "."
        return self.follows_closely(self.at) or self.tokens[self.after_group(after)] != ":"

    def _unnamed_suffix(self, value: str, start: int) -> str:
        if (token := self.tokens[self.at]) == "(":
            self.arguments(")")
            return ""
        if token == "[":
            self.arguments("]")
            return value and self.use(f"{value}.[", start, self.at - 1)
        self.at += 1
        return value

    def _call(self, receiver: str | None, name: str, at: int, type_argument: str) -> str:
        """The name is at `at`. The receiver is None for a call without one."""
        if receiver is None and name == "nameof":
            for _ in self.items(")"):
                self.type_or_value()
            return ":string"
        values = self.arguments(")", element_of(receiver) if receiver and name in GIVES_ELEMENTS else "")
        if receiver is None:
            return "" if name in self.bound else self.count(self.scope, f"{name}({len(values)}", at, at)
        access_path = self.count(self.scope, f"{receiver or UNKNOWN}.{name}({len(values)}", at, at)
        if name == "Select" and values:
            return array_of(values[-1])
        if type_argument and name in ("OfType", "Cast"):
            return array_of(type_argument)
        return (
            type_argument if type_argument and name in ("GetService", "GetRequiredService") else access_path
        )

    def arguments(self, closer: str, given: str = "") -> list[str]:
        if self.tokens[self.at + 1] == closer:
            self.at += 2
            return []
        self.descend()
        values = [self.argument(given) for _ in self.items(closer)]
        self.depth -= 1
        return values

    def argument(self, given: str) -> str:
        tokens = self.tokens
        if tokens[self.at + 1] == ":" and tokens[self.at] in self.names:
            self.at += 2
        if tokens[self.at] in ("out", "ref", "in"):
            self.at += 1
            if self.declared_name():
                return self.declaration(given)
        if tokens[self.at + 1] in (",", ")"):
            return self.expression(given)
        return self.expression_or_typed_lambda(given)

    def declaration(self, given: str) -> str:
        """A type and a name, as in a pattern or `out var x`."""
        access_path = given if self.skip("var") else self.type()
        self.designation(access_path)
        return access_path

    def designation(self, access_path: str) -> None:
        """Bind one name, or those of a deconstruction."""
        if self.tokens[self.at] != "(":
            self.bind(self.name(), access_path)
            return
        self.descend()
        for _ in self.items(")"):
            self.designation("")
        self.depth -= 1

    def attributes(self) -> None:
        while self.tokens[self.at] == "[":
            self.attribute_list()

    def attribute_list(self) -> None:
        tokens = self.tokens
        # In a target, as in `[return: NotNull]`, the colon serves as the bracket.
        if tokens[self.at + 2] == ":":
            self.at += 2
        for _ in self.items("]"):
            if tokens[self.at] in self.names:
                self.dotted_type(ATTRIBUTE)
            for _ in self.items(")") if tokens[self.at] == "(" else ():
                self.at += 2 * (tokens[self.at + 1] == "=")
                self.argument("")
