"""Finds the functions, variables and extensions that a file sees outside its own types."""

from collections.abc import Collection, Iterator, Sequence

from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import Declared, declarers, package_of, providers_by_package
from archline.languages.name_lookup.dialect import Dialect
from archline.languages.name_lookup.members import Member, common, top_level_members
from archline.languages.name_lookup.type_names import NO_IMPORT, TypeNames, hierarchy_of
from archline.languages.protocol import View

# A member, and the number of the import that gives it.
Found = tuple[Member, int]
# The same, after how many packages out it is found.
Candidate = tuple[int, Member, int]
# A type of the workspace, the dimensions of an array of it, and else the simple name of a library's type.
Receiver = tuple[Declared | None, int, str]

# Fits that are worse than any ancestor's: of an extension for all types, and where nothing is sure.
_LOOSE, _DOUBTFUL = 1000, 1001


def may_be_top_level(names: TypeNames, name: str) -> bool:
    """Few names are, so this one lookup spares most steps a search of every package in scope."""
    view, family, file_scope = names.view, names.dialect.family, names.file_scope
    if view.memo(_is_declared, family, name):
        return True
    numbers = file_scope.single_imports.get(name)
    return numbers is not None and any(
        view.memo(_is_declared, family, file_scope.imports[number][0].rpartition(".")[2])
        for number in numbers
    )


def _is_declared(view: View, family: str, name: str) -> bool:
    return bool(view.providers(summary.member_key(family, name)))


def in_package(names: TypeNames, package: str, step: str) -> Member | None:
    """A top-level function or variable of a package."""
    members = visible_members(names, package, step)
    return common([each for each in members if not each.receiver]) if members else None


def best_extension(
    names: TypeNames, candidates: Sequence[Candidate], step: str, receiver: Receiver
) -> Found | None:
    """The one that fits a receiver best."""
    fitting = [
        ((rank == _DOUBTFUL, depth, rank), member, number)
        for depth, member, number in candidates
        if member.receiver and (rank := _misfit(names, member.receiver, receiver)) is not None
    ]
    if not fitting:
        return None
    least, _, number = min(fitting, key=lambda each: each[0])
    best = common([member for rank, member, _ in fitting if rank == least])
    if best and least[0]:
        # Only a name that one file declares, and that the platform seldom has, says which is meant.
        is_common = step.partition("(")[0] in names.dialect.built_in_members
        return None if is_common or len(best.declarations) > 1 else (best, number)
    return (best, number) if best else None


def _misfit(names: TypeNames, declared: tuple[Declared | None, str], receiver: Receiver) -> int | None:
    """How badly an extension's receiver fits, from 0. None if it cannot be meant."""
    (wanted, access_path), (type_, dimensions, library_type) = declared, receiver
    wanted_name, spare = simple_name(access_path), dimensions - access_path.count(".]")
    final_types = names.dialect.final_types
    if not (type_ or dimensions or library_type):
        return _DOUBTFUL
    if spare < 0:  # The receiver may be a collection without our knowing.
        return None if not dimensions and library_type in final_types else _DOUBTFUL
    if not wanted_name:  # A type parameter.
        return _LOOSE
    if not spare and not (type_ or library_type):
        return _DOUBTFUL
    if wanted:
        hierarchy = names.view.memo(hierarchy_of, type_) if type_ and not spare else ()
        return hierarchy.index(wanted) if wanted in hierarchy else None
    if not spare and final_types.get(wanted_name, wanted_name) == final_types.get(library_type, library_type):
        return 0
    # What a library's types extend is not known.
    return None if wanted_name in final_types else _DOUBTFUL


def simple_name(access_path: str) -> str:
    """The last name of a written type, or of an array's elements. Empty if that is not known."""
    return access_path.replace(".]", "").rpartition(".")[2].lstrip(":^").removeprefix(summary.UNKNOWN)


def extensions_in_scope(names: TypeNames, scope: str, step: str) -> Sequence[Candidate]:
    if not may_be_top_level(names, step.partition("(")[0]):
        return ()
    return [each for each in _candidates(names, scope, step) if each[1].receiver]


def _candidates(names: TypeNames, scope: str, step: str) -> Iterator[Candidate]:
    name, bracket, count = step.partition("(")
    for number in names.file_scope.single_imports.get(name, ()):
        package, _, declared_name = names.file_scope.imports[number][0].rpartition(".")
        yield from (
            (0, each, number) for each in visible_members(names, package, declared_name + bracket + count)
        )
    packages = names.view.memo(packages_with, names.dialect.family, step)
    for depth, level in enumerate(names.levels(scope) if packages else ()):
        for package in packages:
            if package == level.package or package in level.packages:
                number = NO_IMPORT if package == level.package else level.packages[package]
                yield from ((depth, each, number) for each in visible_members(names, package, step))
        for holder, number in level.types.items():
            held = visible_members(names, package_of(names.view, *holder), step)
            yield from ((depth, each, number) for each in held if each.owner[1] == holder[1])


def visible_members(names: TypeNames, package: str, step: str) -> Sequence[Member]:
    view, dialect = names.view, names.dialect
    if package not in view.memo(packages_with, dialect.family, step):
        return ()
    members = view.memo(_members_in, dialect, names.file_scope.place, package, step)
    return [each for each in members if names.is_visible(each.flags, each.owner)]


def packages_with(view: View, family: str, step: str) -> Collection[str]:
    """Those that have a top-level member or an extension of the step's name."""
    return list(view.memo(providers_by_package, summary.member_key(family, step.partition("(")[0])))


def _members_in(view: View, dialect: Dialect, place: str, package: str, step: str) -> list[Member]:
    found = declarers(
        view, dialect, place, package, summary.member_key(dialect.family, step.partition("(")[0])
    )
    return [
        each for path in (found.paths if found else ()) for each in view.memo(top_level_members, path, step)
    ]
