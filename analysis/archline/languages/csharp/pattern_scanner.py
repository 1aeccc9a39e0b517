"""Scans C#'s patterns and queries, and binds the local names that they declare."""

from archline.languages.csharp.expression_scanner import ARITHMETIC, ExpressionScanner
from archline.languages.csharp.tokens import BUILT_IN_TYPES, CONNECTIVES
from archline.languages.csharp.type_scanner import element_of

_BEFORE_PATTERN = frozenset({"not", "<", "<=", ">", "=", ".."})
_AFTER_PATTERN = frozenset(") ] } , ; : ? => && || and or when".split())  # noqa: SIM905
_CLAUSES = frozenset("from join on equals into let where orderby select group by".split())  # noqa: SIM905


class PatternScanner(ExpressionScanner):
    """`given` is the type of the value that a pattern is matched against."""

    def switch_arms(self, given: str) -> None:
        outer_arrow = self.arm_arrow  # This `switch` may stand in the guard of another's arm.
        for _ in self.items("}"):
            mark = self.mark()
            self.arm_arrow = self.find(self.at, ("=>", ","))
            self.guarded_pattern(given)
            self.expect("=>")
            self.expression()
            self.unbind(mark)
        self.arm_arrow = outer_arrow

    def guarded_pattern(self, given: str) -> None:
        self.pattern(given)
        if self.skip("when"):
            self.expression()

    def pattern(self, given: str) -> None:
        self.descend()
        while True:
            while self.tokens[self.at] in _BEFORE_PATTERN:
                self.at += 1
            self._single_pattern(given)
            if not (self.skip("and") or self.skip("or")):
                break
        self.depth -= 1

    def _single_pattern(self, given: str) -> None:
        token = self.tokens[self.at]
        if token in (",", "]") and self.tokens[self.at - 1] == "..":
            return
        if token == "var":
            self.declaration(given)
        elif self._is_type(token):
            self._parts(self.type(may_be_nullable=False))
        elif token in ("{", "[") or (token == "(" and not self.is_cast()):
            self._parts(given)
        else:
            self.type_or_value()
            while self.tokens[self.at] in ARITHMETIC:
                self.at += 1
                self.operand()

    def _is_type(self, token: str) -> bool:
        """Does the pattern surely start with one? A name alone may be a constant too."""
        if token == "(":
            return self.tokens[self.after_group(self.at)] == "["
        if token not in self.names:
            return token in BUILT_IN_TYPES and self.tokens[self.at + 1] != "."
        end = self.after_dotted_name(self.at)
        if self.tokens[end] in ("{", "(", "[") or self._is_designation(end):
            return token != "nameof"
        return self.tokens[end - 1] == ">" or self.tokens[end : end + 3] == ["?", "[", "]"]

    def _is_designation(self, at: int) -> bool:
        token, after = self.tokens[at : at + 2]
        return token in self.names and (token not in CONNECTIVES or after in _AFTER_PATTERN)

    def _parts(self, owner: str) -> None:
        """The patterns for the parts of a value, and a name for the whole."""
        tokens = self.tokens
        if tokens[self.at] == "(":
            is_whole = tokens[self.find(self.at + 1, (",",))] == ")"
            for _ in self.items(")"):
                self._subpattern(owner, owner if is_whole else "")
        if tokens[self.at] == "[":
            for _ in self.items("]"):
                self.pattern(element_of(owner))
        if tokens[self.at] == "{":
            for _ in self.items("}"):
                self._subpattern(owner, "")
        if self._is_designation(self.at):
            self.designation(owner)

    def _subpattern(self, owner: str, given: str) -> None:
        """One with a label, as in `Till.Total: 1`, is given that member of the owner."""
        start = self.at
        if self.tokens[start] in self.names and self.tokens[end := self.after_dotted_name(start)] == ":":
            given, self.at = owner, end + 1
            for name in self.tokens[start:end:2]:
                given = given and self.use(f"{given}.{name}", start, end - 1)
        self.pattern(given)

    def query(self) -> None:
        mark = self.mark()
        while (word := self.tokens[self.at]) in _CLAUSES:
            self.at += 1
            if word in ("from", "join"):
                self.range_variable()
            elif word == "into":
                self.designation("")
            elif word == "let":
                name = self.name()
                self.expect("=")
                self.bind(name, self.expression())
            elif word == "orderby":
                self._orderings()
            else:
                self.expression()
            if word in ("select", "by") and self.tokens[self.at] != "into":
                break
        self.unbind(mark)

    def _orderings(self) -> None:
        while True:
            self.expression()
            if self.tokens[self.at] in ("ascending", "descending"):
                self.at += 1
            if not self.skip(","):
                return

    def range_variable(self) -> None:
        """In `foreach` or a query: a name for each element of what follows `in`."""
        while self.tokens[self.at] in ("ref", "readonly", "scoped"):
            self.at += 1
        written, name = self.type() if self.declared_name() else "", ""
        if self.tokens[self.at + 1] == "in":
            name = self.name()
        else:
            self.expression()  # A deconstruction.
        self.expect("in")
        source = self.expression()
        self.bind(name, written or element_of(source))
