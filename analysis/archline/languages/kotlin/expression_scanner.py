"""Scans Kotlin's expressions. Precedence is ignored, as it seldom decides what a name refers to."""

import re
from abc import abstractmethod
from functools import cache

from archline.languages.kotlin import standard_library as library
from archline.languages.kotlin.steps import BEFORE_RECEIVER, LAMBDA_PARAMETER, LAMBDA_RECEIVER, THIS
from archline.languages.kotlin.tokens import KEYWORDS, is_name, plain_name
from archline.languages.kotlin.type_scanner import TypeScanner
from archline.languages.name_lookup.summary import UNKNOWN

_ENDS = frozenset({")", "}", ",", "]", ";", "->", "else", "val", "var", "fun", "class", ""})
_PREFIXES = frozenset({"-", "+", "!", "!!", "++", "--", "*"})
_SUFFIXES = frozenset({".", "?.", "(", "{", "[", "<", "::", "!!", "++", "--", "?"})
_MAY_START_LINE = frozenset({"&&", "||", "?:", "as"})
# The function that each operator calls.
_UNARY = {"-": "unaryMinus", "+": "unaryPlus"}
_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_OVERLOADED = {
    **_ARITHMETIC,
    **{f"{sign}=": f"{name}Assign" for sign, name in _ARITHMETIC.items()},
    **dict.fromkeys(("<", ">", "<="), "compareTo"),
    "..": "rangeTo",
    "..<": "rangeUntil",
}
_OPERATORS = _MAY_START_LINE.union(_OVERLOADED, ("=", "==", "!=", "===", "!==", "in", "!in", "is", "!is"))
_MOST_RECEIVERS = 12


@cache
def _string_parts(opening: str) -> re.Pattern[str]:
    """Finds the templates and the end of a string. Dollars before the quote say how many start a template."""
    template = rf"\${{{max(1, opening.count('$'))}}}(?:(?P<name>[^\W\d]\w*+)|(?P<brace>\{{))"
    return re.compile(
        rf'{template}|(?P<end>"{{3,}}|\Z)'
        if opening.endswith('"""')
        else rf'{template}|\\.|(?P<end>["\n]|\Z)'
    )


class ExpressionScanner(TypeScanner):
    """Each method returns the access path of the type of what it scans."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.receivers = ""  # The implicit ones, as a scope has them.
        self.has_own_receiver = False  # Whether any of them is nearer than the innermost class.
        self.extended = ""  # The receiver of the innermost extension.
        self.enclosure = "{"  # The innermost bracket, or `:` in a class's header, where a brace is no lambda.

    @abstractmethod
    def keyword_expression(self) -> str: ...

    @abstractmethod
    def lambda_literal(self, parameter: str = "", receiver: str = "") -> str:
        """Returns the access path of its result."""

    def use(self, access_path: str, start: int, end: int) -> str:
        return self.count(self.scope + self.receivers, access_path, start, end)

    def add_receiver(self, access_path: str) -> None:
        if self.receivers.count(BEFORE_RECEIVER) < _MOST_RECEIVERS:
            self.receivers += BEFORE_RECEIVER + access_path
            self.has_own_receiver = True

    def expression(self, expected: str = "") -> str:
        """The type that is expected of a lambda gives it its receiver or its parameter."""
        self.descend()
        if expected and self.token == "{":
            self._lambda_for(expected)
        operand_start = self.start
        value = last = self._operand()
        while (operator := self.token) not in _ENDS:
            is_infix = operator not in _OPERATORS
            if (is_infix and not is_name(operator)) or (self.starts_line() and not self._continues_line()):
                break
            start, end, operand_end = self.start, self.end, self.last_end
            self.advance()
            if operator in ("as", "is", "!is"):
                self.skip("?")
                value = last = self.type()
                # A smart cast: the variable has that type for the rest of its block.
                if value and (name := self.text[operand_start:operand_end]) in self.bound:
                    self.bind(name, value)
                continue
            if operator == ">":
                self.skip("=")
            result = value if operator in ("?:", "+", "-") else ""
            if is_infix:
                result = self.use(f"{last or UNKNOWN}.{plain_name(operator)}(1", start, end)
            elif last and operator in _OVERLOADED:
                self.use(f"{last}.{_OVERLOADED[operator]}(1", start, end)
            operand_start, last = self.start, self._operand()
            if last and operator in ("in", "!in"):
                self.use(f"{last}.contains(1", start, end)
            value = result or (last if operator == "?:" else "")
            last = result if is_infix else last
        self.depth -= 1
        return value

    def _continues_line(self) -> bool:
        """Is this an operator, though it starts a line? A space tells an infix call from a statement."""
        if self.enclosure != "(":
            return self.token in _MAY_START_LINE
        return self.token in _OPERATORS or self.text.startswith(" ", self.end)

    def _operand(self) -> str:
        sign = None
        while (token := self.token) in _PREFIXES or token[-1:] == "@":
            sign = self.place() if token in _UNARY else None
            if token == "@":
                self.annotation()
            else:
                self.advance()
        start = self.start
        if is_name(token):
            value = self._member(None, start)
        else:
            value, start = self._primary(), -1
        while (token := self.token) in _SUFFIXES:
            if token in (".", "?."):
                self.advance()
                value = self._member(value, start) if is_name(self.token) else ""
            elif self.starts_line() or (after := self._suffix(value)) is None:
                break
            else:
                value = after
            if start >= 0 and "(" in value:
                start = -1
        if sign and value:
            self.use(f"{value}.{_UNARY[sign[0]]}(0", sign[1], sign[2])
        return value

    def _suffix(self, value: str) -> str | None:
        """Any but a dot. None if the token turns out to be no suffix."""
        token, start, end = self.token, self.start, self.end
        if token == "::":
            return self._reference(value or UNKNOWN)
        if token == "[":
            count = len(self.arguments())
            step = f"set({count + 1}" if self.token == "=" else f"get({count}"
            return value and self.use(f"{value}.{step}", start, end)
        if token == "(":
            self.arguments()
            return ""
        if self._has_lambda():
            self.lambda_literal()
            return ""
        if token in ("{", "<"):
            return None
        self.advance()
        return value

    def _primary(self) -> str:
        token = self.token
        if token == "(":
            return "".join(self.arguments()[:1])
        if token == "{":
            self.lambda_literal()
            return f"{UNKNOWN}.{LAMBDA_PARAMETER}"
        if token == "[":
            self.arguments()
            return ""
        if token == "::":
            return self._reference("")
        if token[-1:] == '"':
            self._string()
            return ":String"
        if token[:1].isdigit() or token[:1] == "'" or token[1:2].isdigit():
            self.advance()
            return ":Char" if token[0] == "'" else ":Int"
        keyword, _, label = token.partition("@")
        if keyword in ("this", "super"):
            self.advance()
            return self._this(label) if keyword == "this" else self._super()
        if label and keyword not in KEYWORDS:  # A label, with no space after it.
            self.resume_at(self.end - len(label))
            return self.expression()
        return self.keyword_expression()

    def _this(self, label: str) -> str:
        classes = self.scope.split("/")
        if label in classes and label:
            return "=" + "/".join(classes[: classes.index(label) + 1])
        if label:
            return self.extended
        return THIS if self.has_own_receiver else self.scope and f"={self.scope}"

    def _super(self) -> str:
        return self.type_arguments()[0] if self.token == "<" else self.scope and f"={self.scope}.super"

    def _reference(self, owner: str) -> str:
        self.advance()
        start, end = self.start, self.end
        if not self.skip("class") and (name := self.name()) and (owner or f"{name}(" not in self.bound):
            self.use(f"{owner}.{name}(" if owner else f"{name}(", start, end)
        return ""

    def _string(self) -> None:
        opening, offset = self.token, self.end
        if opening.lstrip("$") in ('"', '"""'):
            search = _string_parts(opening).search
            while part := search(self.text, offset):
                offset = part.end()
                if part["end"] is not None:
                    offset -= part["end"] == "\n"
                    break
                if part["brace"]:
                    self.resume_at(offset)
                    self.expression()
                    if self.token != "}":
                        return
                    offset = self.end
                elif (name := part["name"]) and name not in self.bound and name != THIS:
                    self.use(f"?{name}", *part.span("name"))
        self.resume_at(offset)

    def arguments(self) -> list[str]:
        """From a parenthesis or a square bracket. If it is not closed, it ends where the arguments do."""
        closing, values = ")" if self.token == "(" else "]", []
        outer, self.enclosure = self.enclosure, "("
        self.advance()
        while self.token != closing:
            if self._is_named_argument():
                self.advance()
                self.advance()
            values.append(self.expression())
            if not self.skip(","):
                break
        self.skip(closing)
        self.enclosure = outer
        return values

    def _is_named_argument(self) -> bool:
        after = self.text[self.end : self.end + 3].lstrip(" ")
        return after[:1] == "=" and after[1:2] != "=" and is_name(self.token)

    def _lambda_for(self, taker: str) -> str:
        """A lambda that is given to a call, or that has a function type."""
        holder, _, last = taker.rpartition(".")
        if last in (LAMBDA_PARAMETER, LAMBDA_RECEIVER):
            return self.lambda_literal(*((holder, "") if last == LAMBDA_PARAMETER else ("", holder)))
        return self.lambda_literal(
            *(taker and f"{taker}.{step}" for step in (LAMBDA_PARAMETER, LAMBDA_RECEIVER))
        )

    def _member(self, owner: str | None, qualifier_start: int) -> str:
        """A name and its arguments. The owner is None if no dot comes before it."""
        name, start, end = self.token, self.start, self.end
        if name[0] == "`":
            name = plain_name(name)
        self.advance()
        type_arguments = self.type_arguments() if self.token == "<" and self.has_type_arguments() else []
        if (self.token == "(" and not self.starts_line()) or self._has_lambda():
            value = self._call(owner, name, start, end)
            is_maker = owner is None and type_arguments and name in library.EMPTY_COLLECTION_MAKERS
            return f"{type_arguments[0] or UNKNOWN}.]" if is_maker else value
        if owner is None:
            known = self.bound.get(name)
            if known is None and name[0].isupper():
                known = self.bound.get(f":{name}")
            return self.use(f"?{name}", start, end) if known is None else known
        # A type that is named in full is underlined with its package.
        start = qualifier_start if qualifier_start >= 0 and name[0].isupper() else start
        return self.use(f"{owner or UNKNOWN}.?{name}", start, end)

    def _has_lambda(self) -> bool:
        """Does a lambda follow as a last argument? If so, its label is passed."""
        if self.token[-1:] == "@" and not self.starts_line() and self.peek() == "{":
            self.advance()
        return self.token == "{" and self.enclosure != ":" and not self.starts_line()

    def _call(self, owner: str | None, name: str, start: int, end: int) -> str:
        given = self.arguments() if self.token == "(" else []
        has_lambda = self._has_lambda()
        step = f"{name}({len(given) + has_lambda}"
        if owner is not None:
            call = self.use(f"{owner or UNKNOWN}.{step}", start, end)
        elif (call := self.bound.get(f"{name}(", step)) is step:
            call = self.use(step, start, end)
        if not has_lambda:
            is_maker = owner is None and name in library.COLLECTION_MAKERS
            return f"{given[0]}.]" if is_maker and given and given[0] else call
        subject = given[0] if name == "with" and given else THIS if owner is None else owner
        if name in library.PASSES_RECEIVER:
            result = self.lambda_literal(subject)
        elif name in library.LENDS_RECEIVER or name == "with":
            result = self.lambda_literal("", "" if subject == THIS else subject or UNKNOWN)
        elif name in library.VISITS_ELEMENTS and owner is not None:
            result = self.lambda_literal(owner and f"{owner}.[")
        else:
            result = self._lambda_for(call)
        if name in library.GIVES_RECEIVER:
            return subject
        return result if name in library.GIVES_LAMBDA_RESULT else call
