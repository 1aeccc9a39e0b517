"""Finds what a Kotlin file declares and what it uses."""

import re
from collections.abc import Iterator

from archline.graph.imports import Comment, Import, Kind
from archline.languages.generated import C_LIKE_OPENING, has_banner
from archline.languages.java.class_path import FAMILY
from archline.languages.kotlin.class_scanner import ClassScanner
from archline.languages.kotlin.error_recovery import without_strays
from archline.languages.kotlin.java_view import facade_name
from archline.languages.kotlin.statement_scanner import DECLARES, MODIFIERS
from archline.languages.kotlin.tokens import is_name
from archline.languages.lines import Lines
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.sites import sites_in
from archline.languages.protocol import DIRECTIVE, Facts

# Nearly every import is written so, and is then read at once.
_PLAIN_NAME = re.compile(r" ((?:[a-zA-Z_]\w*+\.)++(?:[a-zA-Z_]\w*+|\*))(?=\n++\w)")
_DIRECTIVE_WORDS = DIRECTIVE.pattern.split("|")  # These are found many times faster than the pattern.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?s:.*?)(?:"{3,}|\Z) | "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]|\\.)' | `[^`\n]*+`
    | (?P<comment>//[^\n]*+ | /\*(?s:.*?)(?:\*/|\Z))''',
    re.VERBOSE,
)


def scan(path: str, text: str) -> Facts:
    scanner = _FileScanner(path, text)
    is_unbalanced = scanner.is_unbalanced
    if is_unbalanced and (recovered := without_strays(text)) != text:
        scanner = _FileScanner(path, recovered)
    file_summary, lines = scanner.summary(), Lines(text)
    statements = (Import(name, (), Kind.RUNTIME, *lines.span(*span)) for name, *span in scanner.statements)
    return Facts(
        (*statements, *sites_in(lines, scanner.uses)),
        tuple(_directives(text, lines)) if any(word in text for word in _DIRECTIVE_WORDS) else (),
        summary.provided_keys(FAMILY, file_summary),
        file_summary,
        has_banner(text, C_LIKE_OPENING) or scanner.is_generated,
        is_marker=scanner.declares_only_annotations(),
        has_syntax_error=is_unbalanced,
    )


def _directives(text: str, lines: Lines) -> Iterator[Comment]:
    for found in _STRING_OR_COMMENT.finditer(text):
        if found["comment"] and DIRECTIVE.search(found[0]):
            line, column, _, _ = lines.span(*found.span())
            yield Comment(found[0], line, column, not text[found.start() - column : found.start()].strip())


class _FileScanner(ClassScanner):
    def __init__(self, path: str, text: str) -> None:
        super().__init__(text)
        self.statements: list[tuple[str, int, int]] = []  # What each import says, and its start and end.
        self._imports: list[summary.ImportRow] = []
        self.resume_at(len(text.partition("\n")[0]) if text.startswith("#!") else 0)
        self._annotations = self._file_annotations()
        self.facade = facade_name(path, self._annotations)
        self._package = self._dotted_name() if self.token == "package" else ""
        with self.reusing_last_scan(path):
            while self.token:
                if self.token == "import":
                    self._import()
                elif self.token == "}":
                    self.is_unbalanced = True
                    self.advance()
                elif not self.skip(";"):
                    self.declarations()

    @property
    def is_generated(self) -> bool:
        return "@Generated" in self._annotations or any("@Generated" in each for each in self.top_types[:1])

    def declares_only_annotations(self) -> bool:
        has_members = any(not owner for owner, *_ in self.members)
        return (
            bool(self.top_types) and not has_members and all("annotation" in each for each in self.top_types)
        )

    def summary(self) -> summary.Summary:
        types = self.types
        if any(owner == self.facade for owner, *_ in self.members):
            is_shared = "@JvmMultifileClass" in self._annotations
            types = [*types, (self.facade, summary.FACADE | summary.SPLIT if is_shared else 0, (), "")]
        return (self._package, tuple(self._imports), tuple(types)), tuple(self.members)

    def _file_annotations(self) -> dict[str, str]:
        found: dict[str, str] = {}
        while self.token == "@" and self.peek() == "file":
            found.update((f"@{name}", arguments) for name, arguments in self.annotation())
        return found

    def _dotted_name(self) -> str:
        """What follows the keyword. A half-typed name ends with its line, and spares the next."""
        if plain := _PLAIN_NAME.match(self.text, self.end):
            self.resume_at(plain.end())
            return plain[1]
        names: list[str] = []
        self.advance()
        while (is_name(self.token) or self.token == "*") and not self._starts_next_statement():
            names.append("*" if self.skip("*") else self.name())
            if not self.skip("."):
                break
        return ".".join(names)

    def _starts_next_statement(self) -> bool:
        return (
            self.token == "import" or self.token in MODIFIERS or self.token in DECLARES
        ) and self.starts_line()

    def _import(self) -> None:
        start, name = self.start, self._dotted_name()
        holder, _, alias = name.rpartition(".")
        imported = holder if alias == summary.WILDCARD else name
        if self.skip("as") and not self.starts_line():
            alias = self.name() or alias
        if imported and self.text[self.last_end - 1] != ".":
            self._imports.append((imported, alias, summary.STATIC))
            self.statements.append((name, start, self.last_end))
