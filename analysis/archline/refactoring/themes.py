"""What a group of declarations is about. A group with no theme is a bag of unrelated things."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from msgspec import Struct

from archline.graph.algorithms import components
from archline.graph.declarations import Declaration
from archline.graph.paths import basename, parent
from archline.languages.file_names import is_entry
from archline.languages.words import singular

# These say what is done, or nothing at all, and never what it is done to.
_VERBS = """get set is has can should use make create to from as with do add new find check ensure build
    on handle maybe try generate compute calculate update apply run init"""
_VAGUE = """a an the of for in by and or at all any no not if base default util helper common misc data value
    item obj object type name key list map info impl internal main index func fn function class test file
    valid"""
_VERB_WORDS = frozenset(_VERBS.split())
EMPTY_WORDS = _VERB_WORDS | frozenset(map(singular, _VAGUE.split()))

_SORTS = {
    "exception": r"_?([A-Z]\w*)?(Error|Exception|Warning)",
    "hook": r"use[A-Z]\w*",
    "constant": r"_?[A-Z][A-Z\d_]+|[a-z]\w*RE",
}
GATHERED_SORTS = ("exception", "constant", "type")  # Projects keep files of nothing else.
_TYPE_WORDS = ("type", "interface", "type alias")
_SHORT_LINES = 12
_LEADING_SHARE = 0.6  # Of a group's lines: with this much, one declaration names a group that hangs together.


class Theme(Struct, frozen=True):
    """Either a subject, or a sort of declaration that files commonly gather."""

    words: tuple[str, ...]
    leader: Declaration | None = None  # The one that the words come from, if the others only serve it.
    is_sort: bool = False


def sort_of(declaration: Declaration) -> str:
    """What a maintainer would call it: "exception", "hook", "constant", "type", "class" and so on."""
    if declaration.word in _TYPE_WORDS:
        return "type"
    named = (sort for sort, pattern in _SORTS.items() if re.fullmatch(pattern, declaration.names[0]))
    sort = next(named, "value" if declaration.word == "constant" else declaration.word)
    return declaration.word if (sort == "exception") != (declaration.word == "class") else sort


def plural(noun: str) -> str:
    return noun + ("es" if noun.endswith("s") else "s")


def spelling(name: str) -> tuple[str, ...]:
    """All the words of a name, each with the digits that follow it."""
    return tuple(word.lower() for word in re.findall(r"(?:[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+)\d*", name))


@cache
def subjects(name: str) -> tuple[str, ...]:
    """The words of a name that say what it is about, in the singular."""
    found = (singular(word) for word in spelling(name) if len(word) > 2 and word not in EMPTY_WORDS)
    return tuple(dict.fromkeys(word for word in found if word not in EMPTY_WORDS))


def words_of_file(path: str) -> tuple[str, ...]:
    """All in a file may bear its name, and all in a barrel that of its folder."""
    return subjects(basename(parent(path) if is_entry(path) else path).partition(".")[0])


def themes_of(path: str, group: Sequence[Declaration], common: Collection[str]) -> list[Theme]:
    """Those that fit the whole group, best first. Sharing one of the `common` words ties nothing together."""
    by_name = {name: each.names[0] for each in group for name in each.names}
    needs = {
        each.names[0]: [by_name[use.name] for use in each.uses if use.path == path and use.name in by_name]
        for each in group
    }
    serving = {used for name in needs for used in needs[name] if used != name}
    heads = [each for each in group if each.is_public or each.names[0] not in serving] or list(group)
    led, shared = _leader_themes(group, heads, needs), _word_themes(group, heads, needs, common)
    phrases = [theme for theme in shared if theme.words[1:] and heads[1:]]
    # One function is named after itself, but one exception or constant goes where the others of its sort do.
    return [*_sort_themes(heads), *phrases, *led, *(theme for theme in shared if theme not in phrases)]


def _sort_themes(heads: Sequence[Declaration]) -> list[Theme]:
    sort, *others = {sort_of(each) for each in heads}
    if others or sort not in GATHERED_SORTS:
        return []
    return [Theme((plural(sort),), is_sort=True)]


def _reached(starts: Collection[str], needs: dict[str, list[str]]) -> set[str]:
    return {name for part in components(starts, needs.__getitem__) for name in part}


def _leader_themes(
    group: Sequence[Declaration], heads: Sequence[Declaration], needs: dict[str, list[str]]
) -> list[Theme]:
    """The largest declaration leads if it needs all the others, or if they need it and are named like it."""
    leader = max(heads, key=lambda each: each.line_count)
    name = leader.names[0]
    needed = _reached([name], needs)
    others = (each.names[0] for each in heads if each.names[0] not in needed)
    is_tied = all(name in _reached([other], needs) and _are_named_alike(name, other) for other in others)
    lines = sum(each.line_count for each in group if each.names[0] in needed)
    if not (is_tied and lines >= _LEADING_SHARE * sum(each.line_count for each in group) and spelling(name)):
        return []
    return [Theme(spelling(name), leader)]


def _are_named_alike(first: str, second: str) -> bool:
    """As `Downloader` and `download_file` are."""
    return any(a.startswith(b) or b.startswith(a) for a in subjects(first) for b in subjects(second))


def _word_themes(
    group: Sequence[Declaration],
    heads: Sequence[Declaration],
    needs: dict[str, list[str]],
    common: Collection[str],
) -> list[Theme]:
    """A word fits if each declaration bears it, serves one that does, or is a short one built on those."""
    counts = Counter(word for each in group for word in subjects(each.names[0]) if word not in common)
    short = {e.names[0]: _reached(e.names[:1], needs) for e in heads if e.line_count <= _SHORT_LINES}
    themes = []
    for word, count in counts.most_common():
        bearers = [each.names[0] for each in group if word in subjects(each.names[0])]
        covered = _reached(bearers, needs).union(name for name in short if short[name].intersection(bearers))
        if count >= max(2, len(heads) / 3) and all(each.names[0] in covered for each in heads):
            themes.append(Theme(_shared_phrase(word, bearers)))
    return themes


def _shared_phrase(word: str, names: Sequence[str]) -> tuple[str, ...]:
    """The word as the first name spells it, with the neighbours that it has in all of the names."""
    spelt = spelling(names[0])
    start = [singular(each) for each in spelt].index(word)
    end = start + 1

    def is_shared(phrase: Sequence[str]) -> bool:
        wanted = " ".join(map(singular, phrase))
        is_empty = any(singular(each) in EMPTY_WORDS or each in EMPTY_WORDS for each in phrase)
        return not is_empty and all(
            f" {wanted} " in f" {' '.join(map(singular, spelling(n)))} " for n in names
        )

    while start and is_shared(spelt[start - 1 : end]):
        start -= 1
    while end < len(spelt) and is_shared(spelt[start : end + 1]):
        end += 1
    return tuple(spelt[start:end])


def without_verb(name: Sequence[str]) -> tuple[str, ...]:
    """`get_package_version` is about the package version, but `build_id` is about more than an id."""
    return tuple(name[1:] if name[0] in _VERB_WORDS and subjects("_".join(name[1:])) else name)
