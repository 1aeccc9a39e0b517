"""What a CMake project says of one file: where its includes are looked for, and what it is linked with."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from msgspec import Struct

from archline.graph.paths import ancestors, basename, join
from archline.languages.c.cmake.targets import LISTS, Project, Target
from archline.languages.c.cmake.variables import Word
from archline.languages.c.compile_commands import SearchPath, SearchPaths
from archline.languages.c.roles_and_suffixes import LANGUAGE
from archline.languages.protocol import View


class _Build(Struct, frozen=True):
    folders: frozenset[str]  # Those whose `CMakeLists.txt` is a part of it.
    own: dict[str, SearchPaths]  # By each source that a target lists.
    nearby: dict[str, SearchPaths]  # By folder: those of the targets that are made or have sources there.
    linked_into: dict[str, frozenset[str]]  # By source: the targets that it is a part of, even at a remove.


def cmake_search_paths(view: View, path: str) -> tuple[SearchPaths, bool]:
    """The search paths for a file, and whether they are its own.

    A header, or a source that no target lists, borrows those of the nearest folder.
    """
    if (top := view.memo(_top_of, posixpath.dirname(path))) is None:
        return (), False
    build = view.memo(_build, top)
    if path in build.own:
        return build.own[path], True
    # A copy of a library that the build does not name is built in some other way.
    folders = takewhile(lambda folder: basename(folder) not in LANGUAGE.vendored_folders, ancestors(path))
    return next((build.nearby[folder] for folder in folders if folder in build.nearby), ()), False


def may_be_linked(view: View, user: str, definer: str) -> bool:
    """False if targets list both files, and none takes in both."""
    if (top := view.memo(_top_of, posixpath.dirname(user))) is None:
        return True
    targets = view.memo(_build, top).linked_into
    return user not in targets or definer not in targets or not targets[user].isdisjoint(targets[definer])


def _top_of(view: View, folder: str) -> str | None:
    """The top folder of the project that builds this one. A `CMakeLists.txt` that none reads starts one."""
    above = view.memo(_top_of, posixpath.dirname(folder)) if folder else None
    if view.text(join(folder, LISTS)) is None:
        return above
    return above if above is not None and folder in view.memo(_build, above).folders else folder


def _build(view: View, top: str) -> _Build:
    project = Project(view, top)
    own: dict[str, set[SearchPath]] = {}
    nearby: dict[str, set[SearchPath]] = {}
    takers: dict[str, set[str]] = {}
    for name in project.targets:
        for part in _parts_of(name, project.targets):
            takers.setdefault(part, set()).add(name)
    linked_into: dict[str, frozenset[str]] = {}
    for name, target in project.targets.items():
        takers_of_target = frozenset(takers[name])
        search = _search_path(_folders_of(target, project.targets), target.precompiled)
        if target.sources or target.folders or not all(each == "INTERFACE" for each, _ in target.libraries):
            nearby.setdefault(target.folder, set()).add(search)
        for source in target.sources:
            own.setdefault(source, set()).add(search)
            nearby.setdefault(posixpath.dirname(source), set()).add(search)
            earlier = linked_into.get(source)
            linked_into[source] = earlier | takers_of_target if earlier else takers_of_target
    for folder, inherited in project.include_folders.items():
        nearby.setdefault(folder, {_search_path(inherited)})
    return _Build(
        frozenset(project.include_folders),
        {path: tuple(sorted(searches)) for path, searches in own.items()},
        {folder: tuple(sorted(searches)) for folder, searches in nearby.items()},
        linked_into,
    )


def _search_path(folders: Iterable[Word], forced: Iterable[str] = ()) -> SearchPath:
    words = list(folders)
    paths = tuple(dict.fromkeys(word.text for word in words))
    certain = {word.text for word in words if not word.is_optional}
    return SearchPath(paths, paths, tuple(path for path in paths if path not in certain), tuple(forced))


def _folders_of(target: Target, targets: Mapping[str, Target]) -> Iterator[Word]:
    """Its own, and then those that its libraries pass on. A library of headers has only the second kind."""
    yield from target.inherited
    yield from (
        folder for visibility, folder in target.folders if visibility != "INTERFACE" or not target.sources
    )
    waiting = [word for visibility, word in reversed(target.libraries) if visibility in ("PRIVATE", "PUBLIC")]
    seen = set()
    while waiting:
        name = waiting.pop()
        if name.text in seen or not (library := targets.get(name.text)):
            continue
        seen.add(name.text)
        yield from _passed_on(library.folders, name.is_optional)
        waiting += reversed(_passed_on(library.libraries, name.is_optional))


def _passed_on(words: Iterable[tuple[str, Word]], is_optional: bool) -> list[Word]:
    public = (word for visibility, word in words if visibility in ("PUBLIC", "INTERFACE"))
    return [Word(word.text, word.is_optional or is_optional) for word in public]


def _parts_of(name: str, targets: Mapping[str, Target]) -> set[str]:
    """The target, and all that is linked into it."""
    linked, waiting = {name}, [name]
    while waiting:
        new = {word.text for _, word in targets[waiting.pop()].libraries if word.text in targets} - linked
        linked |= new
        waiting += new
    return linked
