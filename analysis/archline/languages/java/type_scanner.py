"""Scans the types and annotations that Java code names, and records their access paths (see `name_lookup`).

Only what follows a type tells it from an expression. So the methods named `after_...` look ahead: each gives
the place after its construct, or 0 if there is none, and records nothing.
"""

from abc import ABC, abstractmethod

from archline.languages.java.tokens import (
    ACCESS_KEYWORDS,
    KEYWORDS,
    PRIMITIVES,
    STATEMENT_KEYWORDS,
    tokens_of,
)
from archline.languages.name_lookup.token_scanner import TokenScanner

# Each keyword, and each annotation by its simple name after an `@`, with the text of any arguments.
Modifiers = dict[str, str]

_MODIFIERS = ACCESS_KEYWORDS.union(
    "abstract default final native non-sealed sealed static strictfp synchronized transient volatile".split()  # noqa: SIM905
)
_AFTER_SEALED = KEYWORDS | {"@"}  # Before anything else it is a mere name.
_DEEPEST_TYPE = 20
_MOST_DIMENSIONS = 8


def array_of(access_path: str, dimensions: int) -> str:
    return access_path and access_path + ".]" * min(dimensions, _MOST_DIMENSIONS)


class TypeScanner(TokenScanner, ABC):
    keywords = KEYWORDS
    list_ends = STATEMENT_KEYWORDS | ACCESS_KEYWORDS | {")", "]", "}", ";", ""}

    def __init__(self, text: str) -> None:
        super().__init__(text, tokens_of(text))
        if "$" in text:
            self.names.update(each for each in self.tokens if "$" in each and each[0] not in "\"'")

    @abstractmethod
    def value(self) -> str: ...

    # Looking ahead

    def after_type(self, at: int, depth: int = 0) -> int:
        tokens = self.tokens
        if tokens[at] == "@":
            at = self._after_annotations(at)
        if tokens[at] not in self.names and tokens[at] not in PRIMITIVES:
            return 0
        while True:
            at += 1
            if tokens[at] == "<":
                at = self._after_type_arguments(at, depth) or at
            if tokens[at] != ".":
                break
            name = self._after_annotations(at + 1) if tokens[at + 1] == "@" else at + 1
            if tokens[name] not in self.names:
                break
            at = name
        while tokens[at] in ("[", "@") and tokens[bracket := self._after_annotations(at)] == "[":
            if tokens[bracket + 1] != "]":
                break
            at = bracket + 2
        return at

    def _after_type_arguments(self, opener: int, depth: int) -> int:
        tokens, at = self.tokens, opener
        while depth < _DEEPEST_TYPE and tokens[at] == ("<" if at == opener else ","):
            at = self._after_annotations(at + 1)
            if tokens[at] == "?":
                at += 2 if tokens[at + 1] in ("extends", "super") else 1
            at = self.after_type(at, depth + 1) or at
        return at + 1 if tokens[at] == ">" else 0

    def _after_annotations(self, at: int) -> int:
        """The same place if there are none."""
        tokens = self.tokens
        while tokens[at] == "@" and tokens[at + 1] in self.names:
            at += 2
            while tokens[at] == "." and tokens[at + 1] in self.names:
                at += 2
            if tokens[at] == "(":
                at = self.after_group(at)
        return at

    def declared_name(self) -> int:
        """If a type and a name come next, the place of the name. Else 0."""
        end = self.after_type(self.at)
        return end if end and self.tokens[end] in self.names else 0

    # Types

    def type(self) -> str:
        """It is empty for `var`."""
        access_path = self.element_type()
        return array_of(access_path, self.dimensions()) if self.tokens[self.at] in ("[", "@") else access_path

    def element_type(self) -> str:
        """A type without the brackets of an array."""
        tokens = self.tokens
        if tokens[self.at] == "@":
            self.modifiers()
        if (token := tokens[start := self.at]) not in self.names:
            self.at += token in PRIMITIVES
            self.errors += token not in PRIMITIVES
            return ""
        self.at, step = start + 1, f":{token}"
        if (access_path := "" if token == "var" else self.bound.get(step)) is None:
            access_path = self.count(self.scope, step, start, start)
        while (token := tokens[self.at]) in ("<", "."):
            if token == "<":
                self.type_arguments()
            elif tokens[self._after_annotations(self.at + 1)] in self.names:
                self.at += 1
                self.modifiers()
                name = self.name()
                access_path = access_path and self.use(f"{access_path}.:{name}", start, self.at - 1)
            else:
                break
        return access_path

    def dimensions(self) -> int:
        """Pass any empty pairs of brackets, and count them."""
        tokens, count = self.tokens, 0
        while tokens[bracket := self._after_annotations(self.at)] == "[" and tokens[bracket + 1] == "]":
            self.modifiers()
            self.at, count = bracket + 2, count + 1
        return count

    def type_arguments(self) -> None:
        self.descend()
        for token in self.items(">"):
            if token == "@":
                self.modifiers()
            if not self.skip("?") or self.skip("extends") or self.skip("super"):
                self.type()
        self.depth -= 1

    def type_list(self, separator: str = ",") -> list[str]:
        access_paths = [self.type()]
        while self.skip(separator):
            access_paths.append(self.type())
        return access_paths

    def type_parameters(self) -> None:
        """If any come next, bind each to its first bound, as erasure does."""
        tokens, at, depth = self.tokens, self.at, 0
        while tokens[self.at] == "<" and tokens[at := self.find(at, ("<", ",", ">"))] in ("<", ",", ">"):
            # A bound may name a later one.
            depth += (tokens[at] == "<") - (tokens[at] == ">")
            if not depth:
                break
            if depth == 1 and tokens[at] != ">":
                self.bind(f":{tokens[self._after_annotations(at + 1)]}", "")
            at += 1
        for _ in self.items(">") if tokens[self.at] == "<" else ():
            self.modifiers()
            name = self.name()
            if self.skip("extends"):
                self.bind(f":{name}", self.type_list("&")[0])

    # Annotations

    def modifiers(self) -> Modifiers:
        tokens = self.tokens
        found: Modifiers = {}
        while True:
            token = tokens[self.at]
            if token == "@" and tokens[self.at + 1] in self.names:
                name, arguments = self._annotation()
                found[f"@{name}"] = arguments
            elif token in _MODIFIERS and (token != "sealed" or tokens[self.at + 1] in _AFTER_SEALED):
                found[token] = ""
                self.at += 1
            else:
                return found

    def _annotation(self) -> tuple[str, str]:
        """Returns its simple name, and the text of its arguments."""
        tokens = self.tokens
        start = self.at = self.at + 1
        step = f":{self.name()}"
        access_path = self.bound[step] if step in self.bound else self.use(step, start, start)
        while tokens[self.at] == "." and tokens[self.at + 1] in self.names:
            self.at += 2
            access_path = access_path and self.use(
                f"{access_path}.:{tokens[self.at - 1]}", start, self.at - 1
            )
        name, opener = tokens[self.at - 1], self.at
        if tokens[opener] != "(":
            return name, ""
        self.descend()
        for _ in self.items(")"):
            self.at += 2 * (tokens[self.at + 1] == "=")
            self.value()
        self.depth -= 1
        return name, " ".join(tokens[opener : self.at])
