"""The part of a scanner that is the same in each language that is read from a list of its tokens.

One pass over the tokens records the uses as it goes, in about half the time that it takes to build a
syntax tree and walk it. Whatever does not fit the grammar is counted as an error, and passed.
"""

import re
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from operator import itemgetter
from typing import ClassVar, TypeVar

from msgspec.structs import replace

from archline.graph.imports import Comment, Import
from archline.languages.lines import Lines
from archline.languages.name_lookup.sites import sites_in
from archline.languages.name_lookup.stray_braces import stray_braces
from archline.languages.name_lookup.use_recorder import UseRecorder
from archline.languages.protocol import DIRECTIVE

# Its group is the token, and all before that is space and comments. An empty token is an end.
Token = re.Match[str]
Result = TypeVar("Result")

COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
# For a character class. The ranges add the marks that `\w` lacks, such as the vowels of Hindi and Thai.
IN_NAME = r"\w\u0300-\u167f\u1681-\u1dff\u3099\u309a"
_COMMENT = re.compile(COMMENT)
_DIRECTIVE_WORDS = DIRECTIVE.pattern.split("|")  # These are found many times faster than the pattern.
OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")
_BRACES = frozenset("{}")
_LOOKAHEAD = [""] * 4  # So that a look past the last token needs no check.
_LONGEST_SEARCH = 1000  # It bounds the work on broken code.
_KEY_LENGTH = 24  # So many tokens tell most members of a class apart.


class TokenScanner(UseRecorder):
    """Places are numbers of tokens. No method passes an empty token unless it says so."""

    keywords: ClassVar[frozenset[str]]
    list_ends: ClassVar[frozenset[str]]  # No item of a list starts with one of these.

    def __init__(self, text: str, found: list[Token]) -> None:
        super().__init__()
        self.text, self.found, self.lines = text, found, Lines(text)
        self.tokens: list[str] = [*map(itemgetter(1), found), *_LOOKAHEAD]
        self.names = set(filter(str.isidentifier, set(self.tokens))) - self.keywords
        self.at = 0  # The place of the next token.
        self.errors = 0
        self._group_ends: dict[int, int] = {}

    # Reading

    def skip(self, token: str) -> bool:
        """Pass this token, if it is the next."""
        if self.tokens[self.at] != token:
            return False
        self.at += 1
        return True

    def expect(self, token: str) -> None:
        if self.tokens[self.at] == token:
            self.at += 1
        else:
            self.errors += 1

    def name(self) -> str:
        """Pass a name and return it. It is empty if the next token is none."""
        if (token := self.tokens[self.at]) not in self.names:
            return ""
        self.at += 1
        return token

    def items(self, closer: str) -> Iterator[str]:
        """Pass a list in brackets. Gives the first token of each item, which the caller then scans."""
        tokens = self.tokens
        self.at += 1
        while (token := tokens[start := self.at]) != closer:
            if token in self.list_ends:
                self.errors += 1
                return
            yield token
            if (token := tokens[self.at]) == ",":
                self.at += 1
            elif token != closer:
                self.pass_error(start)
        self.at += 1

    def statements(self, scan_one: Callable[[], object], ends: Container[str]) -> None:
        """Pass a block in braces, and forget its local names. If it is left open, other `ends` close it."""
        tokens, mark = self.tokens, self.mark()
        self.descend()
        self.at += 1
        while tokens[start := self.at] not in ends:
            scan_one()
            if self.at == start:
                self.pass_error(start)
        self.expect("}")
        self.depth -= 1
        self.unbind(mark)

    def nested(self, scan: Callable[[], Result]) -> Result:
        """Scan a part that can hold its like, one level deeper."""
        self.descend()
        result = scan()
        self.depth -= 1
        return result

    def pass_error(self, start: int) -> None:
        """Count one in what began at `start`, and see to it that the scan gets on."""
        self.errors += 1
        self.at = max(self.at, start + 1)

    def follows_closely(self, at: int) -> bool:
        """Is there no space before this token?"""
        return self.found[at][0] == self.tokens[at]

    def is_unbalanced(self, opener: str, closer: str) -> bool:
        return self.tokens.count(opener) != self.tokens.count(closer)

    def replace_stray_braces(self) -> None:
        """Make each a `;`, before the scan. The text follows suit, as it tells which members have changed."""
        if not self.is_unbalanced("{", "}"):
            return
        tokens, found = self.tokens, self.found
        places = {found[at].start(1): at for at, token in enumerate(tokens) if token in _BRACES}
        pieces, copied = [], 0
        for offset in sorted(stray_braces(self.text, [(each, self.text[each]) for each in places])):
            pieces.append(self.text[copied:offset])
            tokens[places[offset]], copied = ";", offset + 1
            self.errors += 1
        self.text = ";".join([*pieces, self.text[copied:]])

    # Looking ahead

    def after_group(self, opener: int) -> int:
        """The place after the bracket that closes this one, or else that of the end."""
        ends, opened, at = self._group_ends, [opener], opener + 1
        while opener not in ends:
            token = self.tokens[at]
            if token in OPENERS:
                opened.append(at)
            elif token in CLOSERS:
                ends[opened.pop()] = at + 1
            elif not token:
                ends.update(dict.fromkeys(opened, at))
            at += 1
        return ends[opener]

    def find(self, at: int, wanted: Container[str]) -> int:
        """The place of the first such token outside brackets, or else of the end of the item or statement."""
        for _ in range(_LONGEST_SEARCH):
            if (token := self.tokens[at]) in wanted or token in self.list_ends:
                break
            at = self.after_group(at) if token in OPENERS else at + 1
        return at

    @contextmanager
    def visiting(self, at: int) -> Iterator[None]:
        """For tokens that must be scanned out of their order."""
        self.at, back = at, self.at
        yield
        self.at = back

    # Recording

    def use(self, access_path: str, first: int, last: int) -> str:
        """Count an occurrence of the access path, which is written from `first` to `last`, and return it."""
        return self.count(self.scope, access_path, first, last)

    def scan_cached(self, scan: Callable[[], object], surroundings: str) -> None:
        """Record a member, reusing the last scan of the file if it and its surroundings are unchanged."""
        if not self.caches_members:
            scan()
            return
        start, errors = self.at, self.errors
        key = surroundings, self._read_from(start, _KEY_LENGTH)
        scanned = self.scanned_earlier(key)
        if scanned and scanned.text == self._read_from(start, scanned.length):
            self.at += scanned.length
        else:
            scanned = self.scan_member(start, scan)
            if self.errors == errors:
                length = self.at - start
                scanned = replace(scanned, length=length, text=self._read_from(start, length))
        self.add_member(key, scanned, start)

    def _read_from(self, start: int, length: int) -> str:
        """The scan of a member that has no error looks no further than the token after it."""
        found = self.found
        return self.text[found[start].start(1) : found[min(start + length, len(found) - 1)].end()]

    def span(self, first: int, last: int) -> tuple[int, int, int, int]:
        return self.lines.span(self.found[first].start(1), self.found[last].end(1))

    def sites(self) -> tuple[Import, ...]:
        """The uses, as `Facts.imports` has them."""
        found = self.found
        uses = {
            use: [count, found[first].start(1), found[last].end(1)]
            for use, (count, first, last) in self.uses.items()
        }
        return sites_in(self.lines, uses)

    def directives(self) -> Iterator[Comment]:
        """The comments that hold one."""
        text = self.text
        for token in self.found if any(word in text for word in _DIRECTIVE_WORDS) else ():
            for comment in _COMMENT.finditer(text, token.start(), token.start(1)):
                if DIRECTIVE.search(comment[0]):
                    start = comment.start()
                    line, column, _, _ = self.lines.span(start, start)
                    yield Comment(comment[0], line, column, not text[start - column : start].strip())
