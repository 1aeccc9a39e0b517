"""Scans Kotlin's blocks, lambdas and control flow, and the annotations and modifiers before a declaration."""

from abc import abstractmethod

from archline.languages.kotlin.expression_scanner import ExpressionScanner
from archline.languages.kotlin.tokens import is_name
from archline.languages.kotlin.type_scanner import is_function_type

DECLARES = frozenset({"val", "var", "fun", "class", "interface", "object", "typealias"})
MODIFIERS = frozenset(
    """abstract actual annotation companion const crossinline data enum expect external final infix inline
    inner internal lateinit noinline open operator override private protected public sealed suspend
    tailrec value vararg""".split()  # noqa: SIM905
)
_AFTER_MODIFIER = DECLARES | MODIFIERS | {"@", "constructor", "get", "set"}
_MAY_DECLARE = DECLARES | MODIFIERS | {"@"}
_AFTER_LAMBDA_PARAMETER = (",", ":", "->")
_USE_SITES = frozenset(
    {"all", "delegate", "field", "file", "get", "param", "property", "receiver", "set", "setparam"}
)

# Modifiers, and annotations by `@` and their simple name, each with the text of its arguments.
Modifiers = dict[str, str]


class StatementScanner(ExpressionScanner):
    is_unbalanced = False  # Whether a brace had no partner.

    @abstractmethod
    def declaration(self, modifiers: Modifiers, *, is_local: bool) -> None: ...

    @abstractmethod
    def object_literal(self) -> str: ...

    def annotation(self) -> list[tuple[str, str]]:
        self.advance()
        if self.token in _USE_SITES and self.peek() == ":":
            self.advance()
            self.advance()
        if not self.skip("["):
            return [self._one_annotation()]
        found = []
        while is_name(self.token):
            found.append(self._one_annotation())
        self.skip("]")
        return found

    def _one_annotation(self) -> tuple[str, str]:
        name, start = self.type_name().rpartition(":")[2], self.start
        # After a space, a parenthesis starts a function type, as in `@Composable () -> Unit`.
        if self.token != "(" or start != self.last_end:
            return name, ""
        self.arguments()
        return name, self.text[start : self.last_end]

    def modifiers(self, *, of_parameter: bool = False) -> Modifiers:
        """A modifier's word may as well be a name, so what follows it decides."""
        found: Modifiers = {}
        while True:
            if (token := self.token) == "@":
                found.update((f"@{name}", arguments) for name, arguments in self.annotation())
            elif token in MODIFIERS and (
                (after := self.peek()) in _AFTER_MODIFIER or (of_parameter and is_name(after))
            ):
                found[token] = ""
                self.advance()
            else:
                return found

    def bind_variable(self, name: str, access_path: str) -> None:
        self.bind(name, access_path)
        if is_function_type(access_path):
            self.bind(f"{name}(", "")

    def variables(self, access_path: str = "") -> None:
        """One name, or several in parentheses that take a value apart. Each may have a type."""
        is_several = self.skip("(")
        while True:
            self.modifiers()
            name = self.name()
            self.bind_variable(name, self.type() if self.skip(":") else "" if is_several else access_path)
            if not (is_several and self.skip(",")):
                break
        if is_several:
            self.skip(")")

    def statement(self) -> str:
        if self.token in _MAY_DECLARE:
            modifiers = self.modifiers()
            if self.token in DECLARES and not (self.token == "object" and self.peek() in (":", "{")):
                self.declaration(modifiers, is_local=True)
                return ""
        return self.expression()

    def _statements(self) -> str:
        """Up to and past the closing brace."""
        value, outer, self.enclosure = "", self.enclosure, "{"
        while self.token not in ("}", ""):
            start = self.start
            value = self.statement()
            if self.start == start:
                self.advance()
        self.close_brace()
        self.enclosure = outer
        return value

    def close_brace(self) -> None:
        self.is_unbalanced |= not self.skip("}")

    def body(self) -> str:
        """A block, or one statement."""
        self.descend()
        mark = self.mark()
        value = self._statements() if self.skip("{") else self.statement()
        self.unbind(mark)
        self.depth -= 1
        return value

    def lambda_literal(self, parameter: str = "", receiver: str = "") -> str:
        self.descend()
        mark, outer = self.mark(), (self.receivers, self.has_own_receiver)
        self.advance()
        if self._has_lambda_parameters():
            self.variables(parameter)
            while self.skip(","):
                self.variables()
        elif parameter or not receiver or "it" not in self.bound:
            self.bind("it", parameter)
        self.skip("->")
        if receiver:
            self.add_receiver(receiver)
        value = self._statements()
        self.receivers, self.has_own_receiver = outer
        self.unbind(mark)
        self.depth -= 1
        return value

    def _has_lambda_parameters(self) -> bool:
        if self.token != "(":
            return is_name(self.token) and self.peek() in _AFTER_LAMBDA_PARAMETER
        place = self.place()
        self.advance()
        found = bool(self.name()) and (
            self.token in (",", ":") or (self.token == ")" and self.peek() in _AFTER_LAMBDA_PARAMETER)
        )
        self.go_back(place)
        return found

    def keyword_expression(self) -> str:
        """Nothing is passed if the token starts no expression."""
        match self.token.partition("@")[0]:
            case "if":
                return self._if()
            case "when":
                return self._when()
            case "try":
                return self._try()
            case "object":
                return self.object_literal()
            case "for" | "while" | "do":
                self._loop()
            case "fun" if self.peek() == "(" or not self.starts_line():
                self.declaration({}, is_local=True)
            case "return" | "throw":
                self.advance()
                if not self.starts_line():
                    self.expression()
            case "null" | "true" | "false" | "break" | "continue":
                self.advance()
        return ""

    def _if(self) -> str:
        value = ""
        while True:  # Ladders of `else if` can be too long to recurse into.
            self.advance()
            mark, start = self.mark(), self.start
            if self.token == "(":
                self.arguments()
            is_guard = "!is" in self.text[start : self.last_end]
            branch = self.body()
            if not is_guard:
                self.unbind(mark)  # Its smart casts end with the branch.
            if self.token != "else" or self.peek() == "->":
                return value or branch
            value = value or branch
            self.advance()
            if self.token != "if":
                branch = self.body()
                return value or branch

    def _when(self) -> str:
        self.advance()
        mark, subject, value = self.mark(), "", ""
        if self.skip("("):
            subject = self.peek() if self.token == "val" else self.token if self.peek() == ")" else ""
            self.statement()
            self.skip(")")
        if self.skip("{"):
            outer, self.enclosure = self.enclosure, "{"
            while self.token not in ("}", ""):
                start, branch = self.start, self._when_entry(subject)
                value = value or branch
                if self.start == start:
                    self.advance()
            self.close_brace()
            self.enclosure = outer
        self.unbind(mark)
        return value

    def _when_entry(self, subject: str) -> str:
        mark = self.mark()
        while True:
            if self.token in ("is", "!is"):
                self.advance()
                if (tested := self.type()) and is_name(subject):
                    self.bind(subject, tested)
            else:
                if self.token in ("in", "!in", "else"):
                    self.advance()
                if self.token != "if" or self.starts_line():
                    self.expression()
            if not self.skip(","):
                break
        if self.skip("if"):
            self.expression()
        value = self.body() if self.skip("->") else ""
        self.unbind(mark)
        return value

    def _try(self) -> str:
        self.advance()
        value = self.body()
        while self.token == "catch" and self.peek() == "(":
            mark = self.mark()
            self.advance()
            self.variables()
            self.body()
            self.unbind(mark)
        if self.skip("finally"):
            self.body()
        return value

    def _loop(self) -> None:
        keyword, mark = self.token, self.mark()
        self.advance()
        if keyword == "do":
            # Its condition sees the variables of its block.
            if self.skip("{"):
                self._statements()
            else:
                self.statement()
            self.skip("while")
        if keyword == "for" and self.skip("("):
            name = self.token if self.peek() == "in" else ""
            if name:
                self.advance()
            else:
                self.variables()
            self.skip("in")
            source = self.expression()
            self.bind(name, source and f"{source}.[")
            self.skip(")")
        elif self.token == "(":
            self.arguments()
        if keyword != "do":
            self.body()
        self.unbind(mark)
