"""Finds the imports whose names no running code uses, and parses no more of the file than that takes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain, islice, tee

from archline.languages.syntax import Source
from archline.languages.typescript.folding import folded_around, is_read_whole
from archline.languages.typescript.name_uses import has_name, has_value, is_plainly_used, places_of

# Each name is searched for through the whole file, so past this many, imports count as they are written.
_MOST_NAMES_TRACED = 500
_FIRST_USES = 2  # These mostly show that an import is of values, so the other uses need not be parsed.


class IdleImports:
    """An import is known by its index among the file's. `head` is the range of the leading imports."""

    def __init__(self, whole: Source, is_wanted: bool) -> None:
        self._whole = whole
        # For each import whose names may all be types, what finds their places.
        self._uses: dict[int, Callable[[], Iterator[int]]] = {}
        self._first_uses: dict[int, list[int]] = {}
        self._names_left = _MOST_NAMES_TRACED if is_wanted else 0

    @cached_property
    def _is_read_whole(self) -> bool:
        return is_read_whole(self._whole)

    def trace(self, index: int, names: list[str], statement: range) -> None:
        self._names_left -= len(names)
        if self._names_left < 0:
            return
        # A look at the text spares the parser some blocks, but it is slower than asking a whole tree.
        if self._is_read_whole or not is_plainly_used(self._whole.data, names, statement):
            self._uses[index] = partial(places_of, self._whole.data, names, statement)

    def tree_with(self, offsets: Iterable[int], head: range) -> Source:
        """It has the tokens at these offsets, and the first uses of the imports that are traced by now."""
        if self._is_read_whole:
            return self._whole
        self._first_uses = {index: list(islice(each(), _FIRST_USES)) for index, each in self._uses.items()}
        return folded_around(self._whole, chain(offsets, *self._first_uses.values()), head)

    def find(self, first_tree: Callable[[], Source], head: range) -> Iterator[tuple[int, bool]]:
        """Each, and whether a type names it. `first_tree` gives the result of `tree_with`."""
        if not self._uses:
            return
        source, in_doubt = self._uses_in_doubt(first_tree(), head)
        for index, places in in_doubt.items():
            for_values, for_names = tee(places)
            if not has_value(source, for_values):
                yield index, has_name(source, for_names)

    def _uses_in_doubt(self, source: Source, head: range) -> tuple[Source, Mapping[int, Iterable[int]]]:
        """The places of each import that may have no use as a value, and a tree that has them all."""
        if self._is_read_whole:
            return source, {index: places() for index, places in self._uses.items()}
        first = self._first_uses
        in_doubt = {
            index: list(places())
            for index, places in self._uses.items()
            if not has_value(source, first.get(index, ()))
        }
        if any(places != first.get(index, []) for index, places in in_doubt.items()):
            source = folded_around(self._whole, chain(*in_doubt.values()), head)
        return source, in_doubt
