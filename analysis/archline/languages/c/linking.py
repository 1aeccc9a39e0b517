"""Finds the files that define what a source file uses, much as a compiler and then a linker would.

A name counts only if the file can see a declaration of it. That keeps a library's function, a field or a
word of a macro from being taken for some other file's function of the same name.
"""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from archline.graph.imports import Import
from archline.languages.c.nearness import is_test_or_example, is_vendored, nearest, preferring
from archline.languages.c.summary import Key, summary_of
from archline.languages.c.visibility import included_by, visible_from
from archline.languages.protocol import View

# Most calls of these go to the standard library, whatever classes the project has.
_OF_CONTAINERS_AND_STREAMS = """append assign at back begin c_str capacity clear close compare contains
    count data emplace emplace_back empty end erase fill find first flush front get insert join length load
    lock max merge min name open pop pop_back pop_front push push_back push_front read release remove
    replace reserve reset resize second size sort store str string substr swap top type unlock value wait
    what write"""
_STANDARD_MEMBERS = frozenset(_OF_CONTAINERS_AND_STREAMS.split())


class Definition(NamedTuple):
    path: str
    name: str  # Qualified.
    declared_in: tuple[str, ...]  # The files in which the user sees it declared.


class Linker:
    """For one source file."""

    def __init__(self, view: View, path: str) -> None:
        self._view, self._path = view, path
        self._visible = visible_from(view, path)
        self._own = frozenset(summary_of(view, path).own)
        self._has_classes = not path.endswith(".c")
        self._seen: set[tuple[str, str]] = set()
        self._classes_named: set[str] = set()
        self._namespaces_of_classes: set[str] = set()
        self._prefixes: dict[str, list[str]] = {}
        # Which class a member belongs to is judged last, by all the classes that the file names.
        self._member_calls: dict[str, Import] = {}

    def definitions(self, uses: Iterable[Import]) -> Iterator[tuple[Import, Definition]]:
        """The definitions in other files, each with a use that reaches it."""
        for site in uses:
            yield from ((site, each) for each in self._reached(site))
        for name, site in self._member_calls.items():
            yield from ((site, each) for each in self._member_definitions(name))

    def _reached(self, site: Import) -> Iterator[Definition]:
        """What a use reaches that no earlier one did, through any macros and inline functions."""
        waiting = [(str(site.extra), site.module)]
        while waiting:
            if (use := waiting.pop()) in self._seen:
                continue
            self._seen.add(use)
            scope, mention = use
            name, is_call = mention.removesuffix("("), mention[-1] == "("
            if name[0] == ".":
                self._member_calls.setdefault(name[1:], site)
                continue
            macros = self._seen_with(Key.MACRO, name)
            for file in macros:
                waiting += ((scope, each) for each in self._view.memo(_macro_body, file, name))
            for qualified in self._meanings(scope, name):
                inlines = self._seen_with(Key.INLINE, qualified) if is_call else ()
                for file in inlines:
                    inner = qualified[: qualified.rfind(":") + 1]
                    waiting += ((inner, each) for each in self._view.memo(_inline_body, file, qualified))
                declarers = self._seen_with(Key.DECLARES, qualified)
                # To name a class is not yet to use its constructor.
                if declarers and (not self._note_class(qualified) or is_call):
                    yield from self._defined(qualified, declarers)
                if inlines or declarers or qualified in self._own:
                    break
            else:
                if is_call and not macros and self._has_classes:
                    yield from self._found_by_arguments(name)
                    if self._is_in_class(scope):  # It may be inherited.
                        self._member_calls.setdefault(name.rpartition("::")[2], site)

    def _found_by_arguments(self, name: str) -> Iterator[Definition]:
        """C++ also looks for a function in the namespaces of its arguments, whose classes the file names."""
        for namespace in sorted(self._namespaces_of_classes):
            if declarers := self._seen_with(Key.DECLARES, qualified := f"{namespace}::{name}"):
                yield from self._defined(qualified, declarers)

    def _member_definitions(self, name: str) -> Iterator[Definition]:
        """We do not know the type of `x` in `x.add()`, so it counts where only one class is likely."""
        owners: dict[str, list[str]] = {}
        for file in self._seen_with(Key.MEMBER, name):
            for owner in self._view.memo(_classes_with, file, name):
                owners.setdefault(owner, []).append(file)
        likely = [owner for owner in owners if owner in self._classes_named]
        if not likely and name not in _STANDARD_MEMBERS:
            at_hand = preferring(list(owners), lambda owner: not self._at_hand.isdisjoint(owners[owner]))
            likely = list(at_hand) if len(at_hand) == 1 else []
        for owner in likely:
            yield from self._defined(f"{owner}::{name}", owners[owner])

    def _seen_with(self, key: Key, name: str) -> Sequence[str]:
        files = self._view.providers(key + name)
        return files and [file for file in files if file in self._visible]

    def _meanings(self, scope: str, name: str) -> Iterable[str]:
        """The qualified names that a name may stand for, from the innermost scope outwards."""
        if not self._has_classes or name[0] == ":":
            return (name.lstrip(":"),)
        first, colons, rest = name.partition("::")
        aliased = (self._view.memo(_alias, file, first) for file in self._seen_with(Key.ALIAS, first))
        spellings = [name, *(each + colons + rest for each in aliased)]
        if scope not in self._prefixes:
            # After `using namespace shop`, the scope `Cart::` may be `shop::Cart::`.
            starts = ["", *self._namespaces_used]
            self._prefixes[scope] = [start + outer for outer in _outwards(scope) for start in starts]
        return (prefix + spelling for spelling in spellings for prefix in self._prefixes[scope])

    @cached_property
    def _namespaces_used(self) -> list[str]:
        used = (self._view.memo(_namespaces_used_by, file) for file in self._seen_with(Key.USING, ""))
        return sorted({f"{namespace}::" for each in used for namespace in each})

    def _note_class(self, qualified: str) -> bool:
        """Is it a class? Naming one, or a member of one, makes it a likely owner of other members."""
        if not self._has_classes:
            return False
        is_class = bool(self._seen_with(Key.CLASS, qualified))
        self._classes_named.add(qualified if is_class else qualified.rpartition("::")[0])
        if is_class and "::" in qualified:
            self._namespaces_of_classes.add(qualified.rpartition("::")[0])
        return is_class

    def _is_in_class(self, scope: str) -> bool:
        return bool(scope) and any(
            self._seen_with(Key.CLASS, each) for each in self._meanings("", scope[:-2])
        )

    @cached_property
    def _at_hand(self) -> frozenset[str]:
        """What the file and its own header include themselves."""
        direct = self._view.memo(included_by, self._path)
        headers = sorted(each for each in direct if _stem(each) == _stem(self._path))
        return direct.union([self._path], *(self._view.memo(included_by, each) for each in headers))

    def _defined(self, name: str, declarers: Sequence[str]) -> Iterator[Definition]:
        if name not in self._own and (definers := self._view.providers(Key.DEFINES + name)):
            for path in self._chosen(definers, declarers):
                yield Definition(path, name, tuple(declarers))

    def _chosen(self, definers: Sequence[str], declarers: Sequence[str]) -> Sequence[str]:
        view, user = self._view, self._path
        if not is_test_or_example(user):
            # A product's hook is no reason to think that it depends on the tests that fill it in.
            stems = set(map(_stem, declarers))
            definers = [path for path in definers if not is_test_or_example(path) or _stem(path) in stems]
        if is_vendored(user) and all(map(is_vendored, declarers)):
            # Nor does a library depend on the project that fills in its hooks.
            definers = list(filter(is_vendored, definers))
        if len(definers) < 2:
            return definers
        # A copy of a library has its own copy of the header.
        definers = preferring(definers, lambda path: any(view.memo(_sees, path, each) for each in declarers))
        programs = view.providers(Key.DEFINES + "main")
        return preferring(nearest(view, user, definers), lambda path: path not in programs)


def _outwards(scope: str) -> Iterator[str]:
    while scope:
        yield scope
        scope = scope[: scope.rfind(":", 0, -2) + 1]
    yield ""


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _sees(view: View, path: str, header: str) -> bool:
    return header in visible_from(view, path)


# A file's users ask for one thing at a time, so that an edit of it disturbs only those whom it concerns.


def _macro_body(view: View, path: str, name: str) -> tuple[str, ...]:
    return view.memo(_bodies, path)[0].get(name, ())


def _inline_body(view: View, path: str, name: str) -> tuple[str, ...]:
    return view.memo(_bodies, path)[1].get(name, ())


def _bodies(view: View, path: str) -> tuple[dict[str, tuple[str, ...]], ...]:
    summary = summary_of(view, path)
    return dict(summary.macros), dict(summary.inlines)


def _classes_with(view: View, path: str, member: str) -> tuple[str, ...]:
    ending = f"::{member}"
    return tuple(
        each.removesuffix(ending) for each in summary_of(view, path).members if each.endswith(ending)
    )


def _alias(view: View, path: str, name: str) -> str:
    return dict(summary_of(view, path).aliases).get(name, name)


def _namespaces_used_by(view: View, path: str) -> tuple[str, ...]:
    return summary_of(view, path).namespaces_used
