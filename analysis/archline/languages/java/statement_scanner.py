"""Scans Java's statements, and binds the local names that they declare."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from archline.languages.java.expression_scanner import ExpressionScanner
from archline.languages.java.tokens import ACCESS_KEYWORDS
from archline.languages.java.type_scanner import Modifiers, array_of

_INFERRED = ("var", "val")  # The second is Lombok's.
# A member starts with one of these. So a block that is left open swallows few.
_BLOCK_ENDS = ACCESS_KEYWORDS | {"}", ""}


class Parameter(NamedTuple):
    name: str
    type: str  # Its access path.
    modifiers: Modifiers
    is_spread: bool


class StatementScanner(ExpressionScanner):
    @abstractmethod
    def local_type(self, modifiers: Modifiers) -> bool:
        """Scan the declaration of a type, if one comes next."""

    def parameters(self) -> list[Parameter]:
        """Bind those of a list, if one comes next."""
        tokens, found = self.tokens, []
        for token in self.items(")") if tokens[self.at] == "(" else ():
            modifiers = {} if token in self.names else self.modifiers()
            access_path = "" if tokens[self.at + 1] in (",", ")") else self.type_list("|")[0]
            if tokens[self.at] == "@":
                self.modifiers()
            is_spread, name = self.skip("..."), self.name()
            if tokens[self.at] in ("this", "."):  # The receiver, which is written only to be annotated.
                self.at = self.find(self.at, (",",))
                continue
            access_path = array_of(access_path, is_spread + self.dimensions())
            self.bind(name, access_path)
            found.append(Parameter(name, access_path, modifiers, is_spread))
        return found

    def lambda_function(self) -> None:
        mark = self.mark()
        if name := self.name():
            self.bind(name, "")
        else:
            self.parameters()
        self.expect("->")
        if self.tokens[self.at] == "{":
            self.block()
        else:
            self.expression()
        self.unbind(mark)

    def block(self) -> None:
        self.statements(self.statement, _BLOCK_ENDS)

    def statement(self) -> None:
        token = self.tokens[self.at]
        if special := self._statements.get(token):
            special(self)
        elif self.tokens[self.at + 1] == ":" and token in self.names:  # A label.
            self.at += 2
        else:
            self._declaration_or_expression()
            self.expect(";")

    def _declaration(self) -> None:
        """A statement that starts with a modifier, or as the declaration of a type does."""
        if not self.local_type(self.modifiers()):
            self._declaration_or_expression()
            self.expect(";")

    def _declaration_or_expression(self) -> None:
        if not self.declared_name():
            self.expression()
            return
        is_inferred, written = self.tokens[self.at] in _INFERRED, self.type()
        while name := self.name():
            own = array_of(written, self.dimensions())
            if self.skip(":"):  # In a `for`.
                source = self.expression()
                self.bind(name, own or (source and f"{source}.["))
                return
            self.bind(name, own)
            given = self.value() if self.skip("=") else ""
            if is_inferred:
                self.bind(name, given)
            if not self.skip(","):
                return

    def _guarded_statement(self) -> None:
        """A keyword, perhaps an expression in brackets, and a statement."""
        keyword = self.tokens[self.at]
        self.at += 1
        if self.tokens[self.at] == "(" and keyword != "do":
            self.arguments()
        self.nested(self.statement)

    def _if(self) -> None:
        """A loop follows `else if`, as ladders can be too long to recurse into."""
        self._guarded_statement()
        while self.skip("else"):
            if self.tokens[self.at] != "if":
                self.nested(self.statement)
                return
            self._guarded_statement()

    def _with_own_names(self) -> None:
        """`for` or `try`, whose header may declare names."""
        mark = self.mark()
        self.at += 1
        if self.skip("("):
            while True:
                if self.tokens[self.at] not in (";", ")"):
                    self.modifiers()
                    self._declaration_or_expression()
                if not (self.skip(";") or self.skip(",")):
                    break
            self.expect(")")
        self.nested(self.statement)
        self.unbind(mark)

    def _catch(self) -> None:
        mark = self.mark()
        self.at += 1
        self.parameters()
        self.nested(self.statement)
        self.unbind(mark)

    def switch(self) -> None:
        self._guarded_statement()

    def _case(self) -> None:
        mark, outer_arrow = self.mark(), self.case_arrow
        self.case_arrow = self.find(self.at + 1, ("->",))
        if not self.skip("default"):
            while self.skip("case") or self.skip(","):
                self._case_label()
            if self.skip("when"):
                self.expression()
        self.case_arrow = outer_arrow
        if self.skip("->"):
            self.nested(self.statement)
            self.unbind(mark)
        else:
            self.expect(":")

    def _case_label(self) -> None:
        end = self.after_type(self.at)
        if self.skip("final") or self.declared_name() or (end and self.tokens[end] == "("):
            self.pattern()
        elif not self.skip("default"):
            self.expression()

    def _with_values(self) -> None:
        """`return`, `throw`, `assert` or `yield`. The last may be a mere name."""
        self.at += self.tokens[self.at] != "yield" or self.tokens[self.at + 1] not in ("=", ".", "[")
        if self.tokens[self.at] != ";":
            self.expression()
        if self.skip(":"):
            self.expression()
        self.expect(";")

    def _jump(self) -> None:
        self.at += 1
        self.name()
        self.expect(";")

    _statements: ClassVar[dict[str, Callable[[Any], object]]] = {
        "{": block,
        ";": lambda self: self.skip(";"),
        "if": _if,
        "catch": _catch,
        **dict.fromkeys(("while", "do", "synchronized", "switch", "finally", "else"), _guarded_statement),
        **dict.fromkeys(("for", "try"), _with_own_names),
        **dict.fromkeys(("case", "default"), _case),
        **dict.fromkeys(("return", "throw", "assert", "yield"), _with_values),
        **dict.fromkeys(("break", "continue"), _jump),
        **dict.fromkeys(("@", "final", "abstract", "static", "strictfp"), _declaration),
        **dict.fromkeys(("class", "interface", "enum", "record"), _declaration),
    }
