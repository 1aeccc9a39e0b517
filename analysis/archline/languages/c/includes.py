"""Finds the file that an include names.

It looks beside the including file, then on the search paths of the compile commands and of CMake, and last
for the one file whose path ends in the name. If that finds nothing, it tries the name in other cases, as
compilers do on Windows and macOS. It does so on every system, so that a project has one graph on all.
"""

import posixpath
import re

from msgspec import Struct

from archline.graph.paths import join
from archline.languages.c.cmake.projects import cmake_search_paths
from archline.languages.c.compile_commands import SearchPath, SearchPaths, database_for, search_paths_of
from archline.languages.c.roles_and_suffixes import INCLUDED_SUFFIXES, LANGUAGE
from archline.languages.c.summary import Key
from archline.languages.c.system_headers import is_system_header
from archline.languages.protocol import View


class IncludeTarget(Struct, frozen=True):
    """Where an include leads. With neither field set, it leads outside the workspace."""

    targets: tuple[str, ...] = ()  # Several, if the build chooses among them by platform or by program.
    unresolved: bool = False


_OUTSIDE = IncludeTarget()
_UNRESOLVED = IncludeTarget(unresolved=True)
_QUOTED_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*"')


def locate(view: View, path: str, written: str, is_next: bool) -> IncludeTarget:
    """`is_next` is for `#include_next`, which skips the including file and its folder."""
    if written[0] not in '"<':
        return _UNRESOLVED  # A macro that another file or the command line defines.
    name, quoted = header_name(written), written[0] == '"'
    if name.startswith("/"):
        return _OUTSIDE
    found = _search(view, path, name, quoted, is_next) or _in_other_case(view, path, name, quoted, is_next)
    if found:
        return found
    is_missed = quoted and not is_next and not is_system_header(name)
    return _UNRESOLVED if is_missed and not view.memo(_is_library, name.rpartition("/")[0]) else _OUTSIDE


def forced_into(view: View, path: str) -> tuple[str, ...]:
    """The project's headers that the build includes before a source's first line."""
    if path.endswith(INCLUDED_SUFFIXES):
        return ()  # A target may list its headers too.
    database = view.memo(database_for, posixpath.dirname(path))
    searches = search_paths_of(view, database, path) if database else ()
    from_cmake, is_own = view.memo(cmake_search_paths, path)
    headers = (header for search in (*searches, *(from_cmake if is_own else ())) for header in search.forced)
    return tuple(
        sorted({each for each in headers if each.endswith(LANGUAGE.suffixes) and view.is_file(each)})
    )


def header_name(written: str) -> str:
    return written.strip('"<>').replace("\\", "/")


def _search(
    view: View, path: str, name: str, quoted: bool, is_next: bool, may_guess: bool = True
) -> IncludeTarget | None:
    """None if nothing has this name. Unless it `may_guess`, a match by suffix alone is unresolved."""
    folder = posixpath.dirname(path)
    if quoted and not is_next and (beside := view.memo(_beside, folder, name)):
        return beside
    skipped = path if is_next else ""
    if database := view.memo(database_for, folder):
        searches, is_own = view.memo(_search_paths_for, database, path)
        if found := view.memo(_on_paths, searches, name, quoted, skipped, is_own):
            return found
        if is_own and not quoted:
            return None
        if found := view.memo(_in_any_command, database, name, quoted, skipped):
            return found
    is_system = is_system_header(name) and (is_next or not quoted)
    searches, is_own = view.memo(cmake_search_paths, path)
    if searches and (is_own or not is_system):
        found = view.memo(_on_paths, searches, name, quoted, skipped, is_own)
        # CMake is read only in part, so where its folders leave doubt, the name's ending may still tell.
        if found and not (found.unresolved and name.endswith(LANGUAGE.suffixes)):
            return found
    if is_system:
        return None
    # A wrapper that includes the header of its own name means another one.
    matches = [match for match in view.memo(ending_in, name) if match != path]
    if not matches:
        return None
    return IncludeTarget((matches[0],)) if may_guess and len(matches) == 1 else _UNRESOLVED


def _in_other_case(view: View, path: str, name: str, quoted: bool, is_next: bool) -> IncludeTarget | None:
    """Where the name leads when it is spelled as the project's files are. Unresolved if they disagree."""
    is_system = is_system_header(name)
    if is_system and not quoted and name.islower():
        return None  # `<string.h>` does not mean a project's `String.h`.
    # A library's `<Python.h>` and a project's `python.h` are likelier to be two files than one.
    may_guess = not is_system and (quoted or "/" in name)
    spellings = view.memo(_other_spellings, name)
    found = {_search(view, path, spelling, quoted, is_next, may_guess) for spelling in spellings}
    found -= {None, IncludeTarget((path,))}
    return _UNRESOLVED if len(found) > 1 else next(iter(found), None)


def _other_spellings(view: View, name: str) -> tuple[str, ...]:
    """The ends of the project's paths that differ from this name only in case."""
    parts = posixpath.normpath(name).split("/")
    way_up = parts[: parts.count("..")]
    paths = view.memo(_namesakes, parts[-1].lower())
    spellings = {"/".join(way_up + path.split("/")[len(way_up) - len(parts) :]) for path in paths}
    written = "/".join(parts)
    return tuple(sorted(each for each in spellings if each != written and each.lower() == written.lower()))


def _namesakes(view: View, lower_name: str) -> tuple[str, ...]:
    """The files that have this base name in some case."""
    return tuple(view.memo(_paths_by_lower_name).get(lower_name, ()))


def _paths_by_lower_name(view: View) -> dict[str, list[str]]:
    """Every file of C or C++."""
    paths: dict[str, list[str]] = {}
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        for name in view.children(folder):
            waiting.append(path := join(folder, name))
            if name.endswith(LANGUAGE.suffixes):
                paths.setdefault(name.lower(), []).append(path)
    return paths


def _beside(view: View, folder: str, name: str) -> IncludeTarget | None:
    """A table in the includer's own folder is a part of it, and hides nothing unless it includes more."""
    found = view.memo(_in_folder, folder, name)
    if found != _UNRESOLVED or posixpath.dirname(posixpath.normpath(name)):
        return found
    return (
        found if _QUOTED_INCLUDE.search(view.text(join(folder, posixpath.basename(name))) or "") else _OUTSIDE
    )


def _in_folder(view: View, folder: str, name: str) -> IncludeTarget | None:
    path = posixpath.normpath(posixpath.join(folder, name))
    if path.endswith(LANGUAGE.suffixes) and view.is_file(path):
        return IncludeTarget((path,))
    if path.lower() in map(str.lower, view.memo(_namesakes, posixpath.basename(path).lower())):
        return None  # A disk that ignores case would give that file's text below, and no other disk would.
    # The compiler also stops at a file that is not analysed, such as a generated one or a table.
    text = None if path.startswith("..") else view.text(path)
    if text is None:
        return None
    # A table such as `ops.inc` is no source, so no edge can lead to it, and that gap is counted.
    return _OUTSIDE if path.endswith(LANGUAGE.suffixes) else _UNRESOLVED


def _search_paths_for(view: View, database: str, path: str) -> tuple[SearchPaths, bool]:
    """The search paths for a file, and whether they are its own.

    A header is not compiled by itself, so it borrows those of the nearest folder that has any.
    """
    place = path
    while not (searches := search_paths_of(view, database, place)) and place:
        place = posixpath.dirname(place)
    return searches, place == path


def _in_any_command(view: View, database: str, name: str, quoted: bool, skipped: str) -> IncludeTarget | None:
    # Some other part of the build may replace a system header, which says nothing about this file.
    if not quoted and is_system_header(name):
        return None
    return _on_paths(view, search_paths_of(view, database, ""), name, quoted, skipped)


def _on_paths(
    view: View, searches: SearchPaths, name: str, quoted: bool, skipped: str, are_own: bool = False
) -> IncludeTarget | None:
    """The first hit on each search path, after the file `skipped`.

    If a file's own paths disagree, it is compiled in several ways. If borrowed ones do, we cannot tell.
    """
    outcomes = {hits for search in searches if (hits := _first_hits(view, search, name, quoted, skipped))}
    every_hit = frozenset[IncludeTarget]().union(*outcomes)
    if len(every_hit) < 2:
        return next(iter(every_hit), None)
    targets = sorted(target for hit in every_hit for target in hit.targets)
    return IncludeTarget(tuple(targets)) if targets and (are_own or len(outcomes) == 1) else _UNRESOLVED


def _first_hits(
    view: View, search: SearchPath, name: str, quoted: bool, skipped: str
) -> frozenset[IncludeTarget]:
    """The search goes on past a folder that only some platforms have."""
    folders = search.quoted if quoted else search.angled
    hits = [(folder, hit) for folder in folders if (hit := view.memo(_in_folder, folder, name))]
    start = next((at + 1 for at, (_, hit) in enumerate(hits) if hit.targets == (skipped,)), 0)
    taken = set()
    for folder, hit in hits[start:]:
        taken.add(hit)
        if folder not in search.optional:
            break
    return frozenset(taken)


def _is_library(view: View, folder: str) -> bool:
    """Is this the folder of a library, as in `"gtest/gtest.h"`? The workspace has none of that name."""
    first = folder.partition("/")[0]
    return first not in ("", ".", "..") and not view.providers(Key.FOLDER + first)


def ending_in(view: View, name: str) -> tuple[str, ...]:
    """The files whose paths end in this name. A few are enough to tell that it is ambiguous."""
    if not name.endswith(LANGUAGE.suffixes):
        return ()
    suffix = posixpath.normpath(f"/{name}")
    return tuple(path for path in view.named(posixpath.basename(name)) if f"/{path}".endswith(suffix))[:8]
