"""Scans Go's statements, and binds the local names that they declare."""

from abc import abstractmethod

from archline.languages.go.access_paths import KEY, companion, yielded_by
from archline.languages.go.expression_scanner import ExpressionScanner
from archline.languages.go.tokens import SEPARATORS
from archline.languages.go.type_scanner import Parameter

_ASSIGNMENTS = frozenset("= += -= *= /= %= &= |= ^= <<= >>= &^= <-".split())  # noqa: SIM905
_JUMPS = frozenset({"break", "continue", "goto", "fallthrough"})
_ENDS = SEPARATORS | {"}", ""}


class StatementScanner(ExpressionScanner):
    @abstractmethod
    def declaration(self, is_local: bool) -> None:
        """One that starts with `type`, `var` or `const`."""

    def function_body(self, parameters: list[Parameter]) -> None:
        mark = self.mark()
        for name, access_path in parameters:
            self.bind(name, access_path)
        self._block()
        self.unbind(mark)

    def _block(self, switched: str | None = None) -> None:
        """In a switch on a type, `switched` is the name that takes the type of each case, or is empty."""
        if self.tokens[self.at] != "{":
            self.errors += 1
            return
        self.descend()
        mark = self.mark()
        for token in self.entries("}"):
            while token in ("case", "default") or (self.tokens[self.at + 1] == ":" and token in self.names):
                if not self.name():  # And not a label.
                    self.unbind(mark)
                    self._case(switched)
                self.expect(":")
                token = self.tokens[self.at]
            if token in self.names:
                self._simple_statement()
            elif token not in _ENDS:
                self._statement(token)
        self.unbind(mark)
        self.depth -= 1

    def _case(self, switched: str | None) -> None:
        if self.skip("default"):
            return
        self.at += 1
        self.skip("\n")
        if switched is None:
            self._simple_statement()
            return
        kinds = [self.type()]
        while self.skip(","):
            kinds.append(self.type())
        if len(kinds) == 1:
            self.bind(switched, kinds[0])

    def _statement(self, token: str) -> None:
        """One that starts with no name."""
        if token in ("if", "for", "switch", "select"):
            self._control()
        elif token in ("return", "go", "defer"):
            self.at += 1
            if self.tokens[self.at] not in _ENDS:
                self.values(0)
        elif token in ("var", "const", "type"):
            self.declaration(is_local=True)
        elif token in _JUMPS:
            self.at += 1
            self.name()
        elif token == "{":
            self._block()
        else:
            self._simple_statement()

    def _control(self) -> None:
        """A header and its block. A loop follows `else if`, as ladders can be too long to recurse into."""
        mark = self.mark()
        while True:
            self.at += 1
            self._block(self._header())
            if not self.skip("else"):
                break
            if self.tokens[self.at] != "if":
                self._block()
                break
        self.unbind(mark)

    def _header(self) -> str | None:
        """Returns what `_block` takes."""
        tokens, start = self.tokens, self.at
        while (token := tokens[self.at]) != "{":
            if token != ";":
                start = self.at
                self._simple_statement(in_header=True)
            if not self.skip(";"):
                break
        if tokens[self.at - 2] != "type":
            return None
        return tokens[start] if tokens[start + 1] == ":=" else ""

    def _simple_statement(self, in_header: bool = False) -> None:
        tokens, last = self.tokens, self.at
        while tokens[last + 1] == "," and tokens[last] in self.names:
            last += 2
        if tokens[last + 1] == ":=" and tokens[last] in self.names:
            names, self.at = tokens[self.at : last + 1 : 2], last + 2
            for name, access_path in zip(names, self._assigned(len(names), in_header), strict=False):
                self.bind(name, access_path)
            return
        if tokens[self.at] == "range":
            self._assigned(0, in_header)
            return
        self.expression(in_header)
        if (token := tokens[self.at]) == ",":
            self.at += 1
            self.values(0, in_header)
            token = tokens[self.at]
        if token in _ASSIGNMENTS:
            self.at += 1
            self._assigned(0, in_header)
        elif token in ("++", "--"):
            self.at += 1

    def _assigned(self, count: int, in_header: bool) -> list[str]:
        """As `values`, or what a `range` gives."""
        if not (in_header and self.skip("range")):
            return self.values(count, in_header)
        source = self.expression(in_header)
        return [companion(source, KEY), yielded_by(source)]
