"""Scans C#'s statements and functions, and binds the local names that they declare."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from archline.languages.csharp.pattern_scanner import PatternScanner
from archline.languages.csharp.tokens import DECLARATION_KEYWORDS
from archline.languages.name_lookup import summary

_PASSING_MODES = frozenset({"this", "params", "ref", "out", "in", "readonly", "scoped"})
_LOCAL_MODIFIERS = frozenset({"const", "static", "async", "unsafe", "extern", "ref", "readonly", "scoped"})
_AFTER_LOCAL_NAME = frozenset({"=", ";", ",", "(", "<", ")"})
# A member starts with one of these. So a block that is left open swallows few.
_BLOCK_ENDS = DECLARATION_KEYWORDS - {"extern"} | {"}", ""}
_ITEM_ENDS = (",", ")")
_BODY_STARTS = ("{", "=>")


class Parameters(NamedTuple):
    names: list[str]
    types: tuple[str, ...]  # Their access paths.
    flags: int  # Those that they give their function.


class StatementScanner(PatternScanner):
    _switched = ""  # The type of the value that the innermost `switch` statement tests.

    # Functions

    def parameters(self, given: str = "") -> Parameters:
        """Bind those of a list, if one comes next. The first is `given` its type, if it names none."""
        tokens, names, types, flags = self.tokens, [], [], 0
        closer = {"(": ")", "[": "]"}.get(tokens[self.at])
        for token in self.items(closer) if closer else ():
            if token == "[":
                self.attributes()
            while (token := tokens[self.at]) in _PASSING_MODES and tokens[self.at + 1] not in _ITEM_ENDS:
                flags |= summary.EXTENSION if token == "this" else summary.VARARGS if token == "params" else 0
                self.at += 1
            is_untyped = token in self.names and tokens[self.at + 1] in _ITEM_ENDS
            access_path, given = given if is_untyped else self.type(), ""
            names.append(name := self.name())
            types.append(access_path)
            self.bind(name, access_path)
            if self.skip("="):
                flags |= summary.DEFAULTS
                self.expression()
        return Parameters(names, tuple(types), flags)

    def type_parameters(self, opener: int) -> tuple[str, int]:
        """Bind each to its first constraint. Returns what they add to a name, and the place after them.

        They are scanned ahead of their turn, as a method's result may already use them.
        """
        if self.tokens[opener] != "<":
            return "", opener
        with self.visiting(opener):
            count = 0
            for _ in self.items(">"):
                self.attributes()
                self.at += self.tokens[self.at] in ("in", "out")
                self.bind(f":{self.name()}", "")
                count += 1
            after, self.at = self.at, self.find(self.at, ("where", *_BODY_STARTS))
            while self.skip("where"):
                name, constraints = self.name(), []
                while self.skip(":") or self.skip(","):
                    constraints.append(self._constraint())
                self.bind(f":{name}", next(filter(None, constraints), ""))
        return f"`{count}", after

    def _constraint(self) -> str:
        if self.after_type(self.at) and self.tokens[self.at] not in ("notnull", "unmanaged", "allows"):
            return self.type()
        self._pass_constraints((",", "where", *_BODY_STARTS))
        return ""

    def _pass_constraints(self, ends: tuple[str, ...]) -> None:
        while self.tokens[end := self.find(self.at, ends)] in ("class", "struct"):
            self.at = end + 1
        self.at = end

    def pass_any_constraints(self) -> None:
        """`type_parameters` has scanned them."""
        if self.tokens[self.at] == "where":
            self._pass_constraints(_BODY_STARTS)

    def body(self, result: str) -> None:
        self.pass_any_constraints()
        if self.tokens[self.at] == "{":
            self.block()
            return
        if self.skip("=>"):
            self.value(result)
        self.expect(";")

    def lambda_function(self, given: str) -> str:
        """Returns the type of its body, if that is an expression."""
        tokens, mark, value = self.tokens, self.mark(), ""
        self.attributes()
        while tokens[self.at] in ("async", "static", "delegate") and tokens[self.at + 1] != "=>":
            self.at += 1
        if tokens[self.at] in self.names and tokens[self.at + 1] == "=>":
            self.bind(self.name(), given)
        else:
            if (end := self.after_type(self.at)) and tokens[end] == "(":
                self.type()
            self.parameters(given)
        self.skip("=>")
        if tokens[self.at] == "{":
            self.block()
        else:
            value = self.expression()
        self.unbind(mark)
        return value

    def _local_function(self, name: int) -> None:
        self.bind(self.tokens[name], "")
        mark = self.mark()
        after = self.type_parameters(name + 1)[1]
        self.type()
        self.at = after
        self.parameters()
        self.body("")
        self.unbind(mark)

    def variables(self, written: str) -> list[str]:
        """Bind the names that are declared after a type, and return them."""
        names = []
        while name := self.name():
            if self.tokens[self.at] == "[":  # A buffer of fixed size.
                self.arguments("]")
            given = self.value(written) if self.skip("=") else ""
            self.bind(name, written or given)
            names.append(name)
            if not self.skip(","):
                break
        return names

    # Statements

    def block(self) -> None:
        self.statements(self.statement, _BLOCK_ENDS)

    def statement(self) -> None:
        tokens = self.tokens
        if special := self._statements.get(tokens[self.at]):
            special(self)
        elif tokens[self.at + 1] == ":" and tokens[self.at] in self.names:  # A label.
            self.at += 2
        else:
            self._plain_statement()

    def _plain_statement(self) -> None:
        if self._declaration_or_expression():
            self.expect(";")

    def _declaration_or_expression(self) -> bool:
        """False if it was a function, which has its own end."""
        tokens = self.tokens
        while tokens[self.at] in _LOCAL_MODIFIERS and not self._is_mere_name():
            self.at += 1
        name = self.declared_name()
        if not name or tokens[name + 1] not in _AFTER_LOCAL_NAME:
            self.expression()
        elif tokens[name + 1] not in ("(", "<"):
            self.variables(self.type())
        elif tokens[name - 1] in ("?", "*") and not self._has_body(name):
            self.expression()  # As in `a ? F(b) : c`.
        else:
            self._local_function(name)
            return False
        return True

    def _is_mere_name(self) -> bool:
        """`async` and `scoped` are modifiers only before another word."""
        return self.tokens[self.at] in self.names and not self.tokens[self.at + 1].isidentifier()

    def _has_body(self, name: int) -> bool:
        starts = ("where", *_BODY_STARTS)
        return self.tokens[self.find(name + 1, (":", *starts))] in starts

    def _condition(self) -> str:
        """Pass a keyword, and the expression in brackets after it."""
        self.at += 1
        values = self.arguments(")") if self.tokens[self.at] == "(" else []
        return values[0] if len(values) == 1 else ""

    def _guarded_statement(self) -> None:
        self._condition()
        self.nested(self.statement)

    def _if(self) -> None:
        """A loop follows `else if`, as ladders can be too long to recurse into."""
        while True:
            self._guarded_statement()
            if not self.skip("else"):
                return
            if self.tokens[self.at] != "if":
                self.nested(self.statement)
                return

    def _with_own_names(self) -> None:
        """`for`, `foreach`, `using`, `fixed` or `catch`, whose header may declare names."""
        keyword = self.tokens[self.at]
        self.at += 1
        if keyword == "using" and self.tokens[self.at] != "(":
            self._plain_statement()
            return
        mark = self.mark()
        if self.skip("("):
            self._header(keyword)
            self.expect(")")
        if self.tokens[self.at] == "when" and keyword == "catch":
            self._condition()
        self.nested(self.statement)
        self.unbind(mark)

    def _header(self, keyword: str) -> None:
        if keyword == "foreach":
            self.range_variable()
        elif keyword == "catch":
            self.declaration("")
        else:
            while True:
                if self.tokens[self.at] not in (";", ")"):
                    self._declaration_or_expression()
                if not (self.skip(";") or self.skip(",")):
                    return

    def _switch(self) -> None:
        outer, self._switched = self._switched, self._condition()
        self.nested(self.statement)
        self._switched = outer

    def _case(self) -> None:
        self.at += 1
        self.guarded_pattern(self._switched)
        self.expect(":")

    def _jump(self) -> None:
        if self.skip("goto"):
            self.at = self.find(self.at + (self.tokens[self.at] == "case"), (";",))
        else:
            self.at += 1
        if self.tokens[self.at] != ";":
            self.expression()
        self.expect(";")

    def _prefix(self) -> None:
        """A word that adds nothing to the statement after it, or that starts an expression instead."""
        token, after = self.tokens[self.at : self.at + 2]
        if token in ("do", "try", "finally", "else") or after in ("{", "return", "break", "using", "foreach"):
            self.at += 1
            self.nested(self.statement)
        elif token == "default" and after == ":":
            self.at += 2
        else:
            self._plain_statement()

    def _attributed(self) -> None:
        self.attributes()
        self._plain_statement()

    _statements: ClassVar[dict[str, Callable[[Any], object]]] = {
        "{": block,
        "[": _attributed,
        ";": lambda self: self.skip(";"),
        "switch": _switch,
        "case": _case,
        "if": _if,
        **dict.fromkeys(("while", "lock"), _guarded_statement),
        **dict.fromkeys(("for", "foreach", "using", "fixed", "catch"), _with_own_names),
        **dict.fromkeys(("return", "break", "continue", "goto"), _jump),
        **dict.fromkeys(
            ("do", "try", "finally", "else", "unsafe", "checked", "unchecked", "yield", "await", "default"),
            _prefix,
        ),
    }
