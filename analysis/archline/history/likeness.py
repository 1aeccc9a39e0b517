"""How alike two files are in their paths and in their texts. What is rare counts for most."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import chain
from math import fsum, log, sqrt

from archline.graph.paths import basename, parent
from archline.languages.file_names import FOLDER_STEMS
from archline.languages.words import distinct_words, identifiers

_TEST_WORDS = frozenset({"test", "spec", "unittest", "it", "d"})  # The last is that of `.test-d.ts`.
_TOO_COMMON = 500
_LONGEST_TEXT = 300_000
# Only a name of several plain words is ever quoted. Anything else could be a key from a string.
_COMPOUND_NAME = re.compile(r"_*(?:[A-Z]?[a-z]+(?:_[a-z]+|[A-Z][a-z]{2,})+|[A-Z]+(?:_[A-Z]+)+)")
_LONGEST_QUOTED = 30
_MOST_HOLDERS_OF_QUOTED = 3


class Likeness:
    """The cosine of two files' sets of words, each word weighted by its inverse document frequency."""

    def __init__(self, words: Mapping[str, frozenset[str]]) -> None:
        self._words = words
        self._holders = Counter(chain.from_iterable(words.values()))
        by_count = {count: log((len(words) + 1) / count) ** 2 for count in set(self._holders.values())}
        self._weights = {word: by_count[count] for word, count in self._holders.items()}
        self._lengths = {path: sqrt(self._weight(own)) for path, own in words.items()}

    def to(self, path: str, others: Iterable[str]) -> dict[str, float]:
        """From 0 to 1, for each of the others that has a word in common with this file."""
        own, length = self._words[path], self._lengths[path]
        return {
            other: self._weight(shared) / (length * self._lengths[other])
            for other in others
            if (shared := own & self._words[other])
        }

    def near(self, path: str) -> set[str]:
        """The other files that have one of its words, but for the words that are too common to tell much."""
        words = (word for word in self._words[path] if self._holders[word] <= _TOO_COMMON)
        return set().union(*map(self._files_by_word.__getitem__, words)) - {path}

    @cached_property
    def _files_by_word(self) -> Mapping[str, list[str]]:
        files = defaultdict(list)
        for path, words in self._words.items():
            for word in words:
                files[word].append(path)
        return files

    def rare_names(self, one: str, other: str) -> list[str]:
        """The identifiers that both have and few others do, the rarest and longest first."""
        names = (
            name
            for name in self._words[one] & self._words[other]
            if self._holders[name] <= _MOST_HOLDERS_OF_QUOTED
            and len(name) <= _LONGEST_QUOTED
            and _COMPOUND_NAME.fullmatch(name)
        )
        return sorted(names, key=lambda name: (self._holders[name], -len(name), name))

    def _weight(self, words: Collection[str]) -> float:
        return fsum(map(self._weights.__getitem__, words))  # `sum` would depend on the order of a set.


@lru_cache(maxsize=1)  # An editor asks again at every hover.
def likeness_of_paths(paths: frozenset[str]) -> Likeness:
    return Likeness({path: _words_of(parent(path)) | _words_of(_stem(path)) for path in paths})


def likeness_of_texts(texts: Mapping[str, str]) -> Likeness:
    return Likeness({path: _identifiers_of(text[:_LONGEST_TEXT]) for path, text in texts.items()})


def are_namesakes(one: str, other: str) -> bool:
    """As `rows.py` and `test_rows.py` are, or `rows.h` and `rows.c`, or `rows/index.ts` and `Rows.ts`."""
    subject = _subject(one)
    return bool(subject) and subject == _subject(other)


def _subject(path: str) -> frozenset[str]:
    own = _words_of(_stem(path))
    return own if own and _stem(path) not in FOLDER_STEMS else _words_of(basename(parent(path)))


def _stem(path: str) -> str:
    return basename(path).rsplit(".", 1)[0]


@lru_cache(maxsize=1 << 15)
def _words_of(name: str) -> frozenset[str]:
    return frozenset(distinct_words(name)) - _TEST_WORDS


@lru_cache(maxsize=128)
def _identifiers_of(text: str) -> frozenset[str]:
    return frozenset(identifiers(text))
