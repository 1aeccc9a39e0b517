"""Scans the types that C# code names, and records their access paths (see `name_lookup`).

Types that differ only in their number of type parameters are different types, so a generic type's name ends
as it does in compiled code: ``List`1``.

Only what follows a type tells it from an expression. So the methods named `after_...` look ahead: each gives
the place after its construct, or 0 if there is none, and records nothing.
"""

from collections.abc import Iterator

from archline.languages.csharp.base_library import CONTAINERS
from archline.languages.csharp.tokens import (
    BUILT_IN_TYPES,
    DECLARATION_KEYWORDS,
    KEYWORDS,
    STATEMENT_KEYWORDS,
    tokens_of,
)
from archline.languages.name_lookup.summary import UNKNOWN
from archline.languages.name_lookup.token_scanner import TokenScanner

# It stands before the access path of an attribute, whose class has a longer name than is written, or not.
ATTRIBUTE = "%"
_DOTS = (".", "::")
_DEEPEST_TYPE = 20


def array_of(access_path: str) -> str:
    return f"{access_path or UNKNOWN}.]"


def element_of(access_path: str) -> str:
    return access_path and (access_path[:-2] if access_path.endswith(".]") else f"{access_path}.[")


def built_in(keyword: str) -> str:
    return "" if keyword in ("void", "object") else f":{keyword}"


class TypeScanner(TokenScanner):
    keywords = KEYWORDS
    list_ends = STATEMENT_KEYWORDS | DECLARATION_KEYWORDS | {")", "]", "}", ";", ""}

    def __init__(self, text: str) -> None:
        super().__init__(text, tokens_of(text))
        if "@" in text:
            self._take_escaped_names()

    def _take_escaped_names(self) -> None:
        """`@name` is the same as `name`. It keeps its `@` only if it would otherwise be a keyword."""
        escaped = (each for each in set(self.tokens) if each[:1] == "@" and each[1:].isidentifier())
        if plain := {each: each if each[1:] in KEYWORDS else each[1:] for each in escaped}:
            self.tokens = [plain.get(each, each) for each in self.tokens]
            self.names.update(plain.values())

    # Looking ahead

    def after_type(self, at: int, depth: int = 0) -> int:
        tokens = self.tokens
        if (token := tokens[at]) in self.names:
            at = self.after_dotted_name(at, depth)
        elif token in BUILT_IN_TYPES:
            at += 1
        elif token == "(" and depth < _DEEPEST_TYPE:
            at = self._after_tuple(at, depth + 1)
        elif token == "delegate" and tokens[at + 1] == "*":
            at = self.after_type_arguments(self.find(at, ("<",)), depth)
        else:
            return 0
        while at and (token := tokens[at]) in ("?", "*", "["):
            if token != "[":
                at += 1
            elif tokens[at + 1] in (",", "]"):
                at = self.after_group(at)
            else:
                break
        return at

    def after_dotted_name(self, at: int, depth: int = 0) -> int:
        tokens = self.tokens
        while True:
            at += 1
            if tokens[at] == "<":
                at = self.after_type_arguments(at, depth) or at
            if tokens[at] not in _DOTS or tokens[at + 1] not in self.names:
                return at
            at += 1

    def after_type_arguments(self, opener: int, depth: int = 0) -> int:
        tokens, at = self.tokens, opener
        while depth < _DEEPEST_TYPE and tokens[at] == ("<" if at == opener else ","):
            at += 2 if tokens[at + 1] in ("in", "out", "ref") else 1
            at = self.after_type(at, depth + 1) or at  # There is none in `List<>`.
        return at + 1 if tokens[at] == ">" else 0

    def _after_tuple(self, opener: int, depth: int) -> int:
        at, size = opener, 0
        while at == opener or self.tokens[at] == ",":
            if not (at := self.after_type(at + 1, depth)):
                return 0
            at += self.tokens[at] in self.names
            size += 1
        return at + 1 if size > 1 and self.tokens[at] == ")" else 0

    def declared_name(self) -> int:
        """If a type and a name come next, the place of the name. Else 0."""
        end = self.after_type(self.at)
        return end if end and self.tokens[end] in self.names and self.tokens[self.at] != "await" else 0

    # Scanning

    def type(self, may_be_nullable: bool = True) -> str:
        """It is empty for `var`. After `is` or `as`, a `?` mostly starts a condition's branches."""
        tokens = self.tokens
        token = tokens[at := self.at]
        if token in BUILT_IN_TYPES:
            self.at, access_path = at + 1, built_in(token)
        elif token not in self.names:
            access_path = self._compound_type(token)
        elif tokens[at + 1] in (".", "::", "<"):
            access_path = self.dotted_type()
        else:
            self.at, step = at + 1, f":{token}"
            known = "" if token == "var" else self.bound.get(step)
            access_path = self.count(self.scope, step, at, at) if known is None else known
        while (token := tokens[at := self.at]) in ("?", "*", "["):
            if token == "[" and tokens[at + 1] in (",", "]"):
                self.at, access_path = self.after_group(at), array_of(access_path)
            elif token != "[" and (may_be_nullable or self.tokens[at + 1 : at + 3] == ["[", "]"]):
                self.at += 1
            else:
                break
        return access_path

    def _compound_type(self, token: str) -> str:
        """A tuple or a pointer to a function. Neither has members of the workspace."""
        self.descend()
        if token == "(":
            for _ in self.items(")"):
                self.type()
                self.name()
        elif token == "delegate" and self.tokens[opener := self.find(self.at, ("<",))] == "<":
            self.at = opener
            self.type_arguments()
        else:
            self.errors += 1
        self.depth -= 1
        return ""

    def dotted_type(self, mark: str = "", end: int = 0) -> str:
        """It stops short of the dot at `end`."""
        start, access_path = self.at, ""
        for step, last_argument, is_last in self.steps(end):
            access_path = f"{access_path}.:{step}" if access_path else f":{step}"
            self.use(mark + access_path if is_last else access_path, start, self.at - 1)
            if is_last and step in CONTAINERS:
                return array_of(last_argument)
        return access_path

    def steps(self, end: int = 0) -> Iterator[tuple[str, str, bool]]:
        """Pass a dotted name. Gives each step without a mark, its last type argument, and whether it ends."""
        tokens, is_last = self.tokens, False
        while not is_last:
            step, last_argument = self.plain_name(), ""
            if tokens[self.at] == "<":
                arity, last_argument = self.type_arguments()
                step += arity
            is_last = tokens[self.at] != "." or tokens[self.at + 1] not in self.names or self.at == end
            yield step, last_argument, is_last
            self.at += not is_last

    def plain_name(self) -> str:
        """Pass a name. Any `alias::` before it is taken for `global::`."""
        tokens, at = self.tokens, self.at
        is_rooted = tokens[at + 1] == "::" and tokens[at + 2] in self.names
        self.at += 3 if is_rooted else 1
        return f"^{tokens[at + 2]}" if is_rooted else tokens[at]

    def type_arguments(self) -> tuple[str, str]:
        """Returns what they add to a name, and the last of them."""
        self.descend()
        count, last = 0, ""
        for token in self.items(">"):
            if token != ",":
                self.at += token in ("in", "out", "ref")
                last = self.type()
            count += self.tokens[self.at] == ","
        self.depth -= 1
        return f"`{count + 1}", last
