"""Decides which file an include names: beside the file, by the build's commands, or by a unique suffix."""

import posixpath

from msgspec import Struct

from archline.languages.c import LANGUAGE
from archline.languages.c.database import SearchPaths, commands_of, database_for
from archline.languages.c.system import is_system_header
from archline.languages.protocol import View


class Outcome(Struct, frozen=True):
    target: str | None = None
    unresolved: bool = False


_OUTSIDE = Outcome()
_UNRESOLVED = Outcome(unresolved=True)


def locate(view: View, path: str, written: str, is_next: bool) -> Outcome:
    """`#include_next` passes over the file that says it, and over the folder that it is in."""
    if written[0] not in '"<':
        return _UNRESOLVED  # A macro that another file or the command line defines.
    name, quoted = header_name(written), written[0] == '"'
    folder = posixpath.dirname(path)
    if name.startswith("/"):
        return _OUTSIDE
    if quoted and not is_next and (beside := view.memo(_at, folder, name)):
        return beside
    passed = path if is_next else ""
    if database := view.memo(database_for, folder):
        searches, exact = view.memo(_searches, database, path)
        if outcome := view.memo(_on_paths, searches, name, quoted, passed):
            return outcome
        if exact and not quoted:
            return _OUTSIDE
        if outcome := view.memo(_in_any_command, database, name, quoted, passed):
            return outcome
    return _by_suffix(view, path, name, quoted and not is_next)


def header_name(written: str) -> str:
    return written.strip('"<>').replace("\\", "/")


def _at(view: View, folder: str, name: str) -> Outcome | None:
    path = posixpath.normpath(posixpath.join(folder, name))
    if path.endswith(LANGUAGE.suffixes) and view.is_file(path):
        return Outcome(path)
    # The compiler also stops at a file that is not analysed, such as a generated one or a table.
    return _OUTSIDE if not path.startswith("..") and view.text(path) is not None else None


def _searches(view: View, database: str, path: str) -> tuple[SearchPaths, bool]:
    """A file's own commands. A header has none, and borrows those of the nearest folder that has some."""
    place = path
    while not (searches := commands_of(view, database, place)) and place:
        place = posixpath.dirname(place)
    return searches, place == path


def _in_any_command(view: View, database: str, name: str, quoted: bool, passed: str) -> Outcome | None:
    # Some other part of the build may replace a system header, which says nothing about this file.
    if not quoted and is_system_header(name):
        return None
    return _on_paths(view, commands_of(view, database, ""), name, quoted, passed)


def _on_paths(view: View, searches: SearchPaths, name: str, quoted: bool, passed: str) -> Outcome | None:
    outcomes = set()
    for search in searches:
        folders = search.quoted if quoted else search.angled
        hits = [hit for folder in folders if (hit := view.memo(_at, folder, name))]
        if Outcome(passed) in hits:
            hits = hits[hits.index(Outcome(passed)) + 1 :]
        outcomes.update(hits[:1])
    if len(outcomes) > 1:
        return _UNRESOLVED
    return outcomes.pop() if outcomes else None


def _by_suffix(view: View, path: str, name: str, quoted: bool) -> Outcome:
    system = is_system_header(name)
    if system and not quoted:
        return _OUTSIDE
    # A wrapper that includes the header of its own name means another one.
    matches = [match for match in view.memo(_ending_in, name) if match != path]
    if len(matches) == 1:
        return Outcome(matches[0])
    is_missed = quoted and not system and not view.memo(_is_library, name.rpartition("/")[0])
    return _UNRESOLVED if matches or is_missed else _OUTSIDE


def folder_key(name: str) -> str:
    """The key that a file provides for each folder in its path."""
    return f"c folder {name}"


def _is_library(view: View, folder: str) -> bool:
    """Many projects quote a library's headers, as in `"gtest/gtest.h"`. They have no folder of that name."""
    first = folder.partition("/")[0]
    return first not in ("", ".", "..") and not view.providers(folder_key(first))


def _ending_in(view: View, name: str) -> tuple[str, ...]:
    """Up to three files whose paths end in this name, which is enough to tell that it is ambiguous."""
    if not name.endswith(LANGUAGE.suffixes):
        return ()
    suffix = posixpath.normpath(f"/{name}")
    return tuple(path for path in view.named(posixpath.basename(name)) if f"/{path}".endswith(suffix))[:3]
