"""Scans Go's types and signatures, and records their access paths (see `access_paths.py`)."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from archline.languages.go.access_paths import (
    KEY,
    array_of,
    companions_of,
    function_giving,
    is_followed,
    with_companions,
)
from archline.languages.go.tokens import KEYWORDS, SEPARATORS
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.token_scanner import TokenScanner

# A package could declare these anew. Unlike with `any`, `min` or `copy`, none does.
_PREDECLARED = frozenset(
    """_ bool byte error false float32 float64 int int8 int16 int32 int64 iota nil rune string true uint uint8
    uint16 uint32 uint64 uintptr""".split()  # noqa: SIM905
)
# The first tokens of the types that are spelt out, and cannot be taken for expressions.
TYPE_LITERALS = frozenset({"[", "map", "chan", "func", "struct", "interface"})
_TYPE_STARTS = TYPE_LITERALS | {"*", "(", "<-", "~", "..."}
_ITERATORS = (":iter.:Seq", ":iter.:Seq2")

Parameter = tuple[str, str]  # Its name, if it has one, and the access path of its type.


def visibility(name: str) -> int:
    return 0 if name[:1].isupper() else summary.PACKAGE


class TypeScanner(TokenScanner, ABC):
    """Go has one name space, so `bound` has types and variables alike under their bare names."""

    keywords = KEYWORDS
    list_ends = SEPARATORS | {")", "]", "}", ""}
    declaring = ""  # The top-level declaration that is being scanned. Unnamed types are numbered below it.

    @abstractmethod
    def expression(self, in_header: bool = False) -> str: ...

    def local_name(self) -> str:
        return self.declaring + super().local_name()

    def declare(self, owner: str, name: str, access_path: str, flags: int = 0) -> None:
        """Record a member, or with no owner, a name of the package. The member `[` is a type's element."""
        flags |= visibility(name) if name != "[" else 0
        if is_followed(access_path) or name == "[":
            self.members.append((owner, name, flags, str(access_path), ()))
        else:
            self.members.append((owner, name, visibility(name), "", ()))
        for suffix, each in companions_of(access_path).items():
            self.members.append((owner, name + suffix, flags, str(each), ()))

    def entries(self, closer: str) -> Iterator[str]:
        """As `items`, for a list whose items end with their lines."""
        tokens = self.tokens
        self.at += 1
        while (token := tokens[start := self.at]) != closer and token:
            if token in SEPARATORS:
                self.at += 1
                continue
            yield token
            if (token := tokens[self.at]) not in SEPARATORS and token != closer:
                self.pass_error(start)
        self.expect(closer)

    def name_list(self) -> list[str]:
        names = [self.name()]
        while self.skip(","):
            names.append(self.name())
        return names

    def use_name(self, mark: str) -> str:
        """Pass a name, and count it unless it is local."""
        name = self.tokens[at := self.at]
        self.at = at + 1
        known = self.bound.get(name)
        if known is None:
            return "" if name in _PREDECLARED else self.count("", mark + name, at, at)
        return known

    # Types

    def starts_type(self, at: int) -> bool:
        return self.tokens[at] in self.names or self.tokens[at] in _TYPE_STARTS

    def type(self) -> str:
        while (token := self.tokens[self.at]) in ("*", "~", "<-"):
            self.at += 1
        if token in self.names:
            return self.named_type()
        self.descend()
        access_path = self._spelt_type(token)
        self.depth -= 1
        return access_path

    def named_type(self) -> str:
        tokens, start = self.tokens, self.at
        access_path = self.use_name(":")
        if tokens[start + 1] == "." and (name := tokens[start + 2]) in self.names:
            self.at = start + 3
            if is_followed(access_path):
                access_path = self.count("", f"{access_path}.:{name}", start, start + 2)
        if tokens[self.at] == "[":
            arguments = self._types("]")
            if arguments and access_path in _ITERATORS:
                return with_companions(array_of(arguments[-1]), {KEY: arguments[0]})
        return access_path

    def _types(self, closer: str) -> list[str]:
        self.descend()
        access_paths = [self.type() for _ in self.items(closer)]
        self.depth -= 1
        return access_paths

    def _spelt_type(self, token: str) -> str:
        if token == "[":
            for _ in self.items("]"):
                if not self.skip("..."):
                    self.expression()
            return array_of(self.type())
        if token == "(":
            return next(iter(self._types(")")), "")
        if token in ("struct", "interface"):
            return self._unnamed_type()
        if self.skip("..."):
            return array_of(self.type())
        if self.skip("func"):
            return self.signature()[0]
        if self.skip("chan"):  # Its elements are what a `range` gives first.
            return with_companions(array_of(element := self.type()), {KEY: element})
        if self.skip("map") and self.skip("["):
            key = self.type()
            self.expect("]")
            return with_companions(array_of(self.type()), {KEY: key})
        self.errors += 1
        return ""

    def _union(self) -> str:
        """A type, or in a constraint perhaps several, for which the first stands."""
        access_path = self.type()
        while self.skip("|"):
            self.type()
        return access_path

    def base_name(self, start: int) -> str:
        """Of the embedded field or the receiver from there to here, such as `List` for `*lists.List[T]`."""
        written = self.tokens[start : self.at]
        return next(filter(self.names.__contains__, reversed(written[: [*written, "["].index("[")])), "")

    # Signatures

    def signature(self) -> tuple[str, list[Parameter]]:
        """The function's access path, and its parameters and results."""
        parameters = self.parameters() if self.tokens[self.at] == "(" else []
        if self.tokens[self.at] == "(":
            results = self.parameters()
        else:
            results = [("", self.type())] if self.starts_type(self.at) else []
        return function_giving([access_path for _, access_path in results]), parameters + results

    def parameters(self) -> list[Parameter]:
        found: list[Parameter] = []
        waiting: list[int] = []  # Lone words, which are names if a name with a type follows, and else types.
        for token in self.items(")"):
            if token in self.names and self.tokens[self.at + 1] == ",":
                waiting.append(self.at)
                self.at += 1
            elif self._is_name_before_type():
                names = [*(self.tokens[at] for at in waiting), self.name()] if waiting else [self.name()]
                access_path, waiting = self.type(), []
                found += [(name, access_path) for name in names]
            else:
                found += self._lone_types(waiting)
                found.append(("", self.type()))
                waiting = []
        return [*found, *self._lone_types(waiting)] if waiting else found

    def _lone_types(self, places: list[int]) -> Iterator[Parameter]:
        for at in places:
            with self.visiting(at):
                access_path = self.type()
            yield "", access_path

    def _is_name_before_type(self) -> bool:
        """As in `rows [2]int`, and not in `List[int]`."""
        after = self.at + 1
        return self.tokens[self.at] in self.names and self.starts_type(
            self.after_group(after) if self.tokens[after] == "[" else after
        )

    def hide_type_parameters(self, opener: int) -> None:
        """Bind the names that a list declares."""
        at = opener
        while at == opener or self.tokens[at] == ",":
            self.bind(self.tokens[at + 1], "")
            at = self.find(at + 1, (",",))

    def type_parameters(self) -> None:
        """Bind each to its constraint, which has the methods that can be called on it."""
        self.hide_type_parameters(self.at)
        for _ in self.items("]"):
            names, constraint = self.name_list(), self._union()
            for name in names:  # At once, as the next constraint may name them: `[E Node, S ~[]E]`.
                self.bind(name, constraint)

    # Definitions

    def _unnamed_type(self) -> str:
        if self.tokens[self.at + 1 : self.at + 3] == ["{", "}"]:
            self.at += 3
            return ""
        inner = self.local_name()
        self.define(inner, 0)
        return f"={inner}"

    def define(self, inner: str, flags: int) -> None:
        """Record a type. What it embeds, or is defined as, gives it members as an interface would."""
        embedded = []
        if (keyword := self.tokens[self.at]) in ("struct", "interface"):
            self.at += 1
            member = self._field if keyword == "struct" else self._interface_member
            embedded = [member(inner) for _ in self.entries("}")] if self.tokens[self.at] == "{" else []
        elif (underlying := self.type()).endswith(".]"):
            self.declare(inner, "[", underlying[:-2])
        else:
            embedded = [underlying]
        self.types.append((inner, flags, ("", *map(str, filter(is_followed, embedded))), ""))

    def _field(self, owner: str) -> str:
        """Returns the type that it embeds, if any."""
        start = self.at
        names = self.name_list() if self._is_name_before_type() or self.tokens[start + 1] == "," else []
        access_path = self.type()
        for name in filter(None, names or [self.base_name(start)]):
            self.declare(owner, name, access_path)
        if self.tokens[self.at].startswith(("`", '"')):  # A tag.
            self.at += 1
        return "" if names else access_path

    def _interface_member(self, owner: str) -> str:
        """Returns the type that it embeds, if any."""
        if self.tokens[self.at + 1] == "(" and (name := self.name()):
            self.declare(owner, name, self.signature()[0])
            return ""
        return self._union()
