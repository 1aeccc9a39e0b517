"""Finds the functions, variables and extensions that a file sees outside its own types."""

from collections.abc import Iterator

from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import Declared, package_of, providers_by_package
from archline.languages.name_lookup.members import Member, common, top_level_members
from archline.languages.name_lookup.type_names import NO_IMPORT, TypeNames, hierarchy_of

# A member, and the number of the import that gives it.
Found = tuple[Member, int]
# A type of the workspace, the dimensions of an array of it, and else the simple name of a library's type.
Receiver = tuple[Declared | None, int, str]

# Fits that are worse than any ancestor's: of an extension for all types, and where nothing is sure.
_LOOSE, _DOUBTFUL = 1000, 1001


def in_package(names: TypeNames, package: str, step: str) -> Member | None:
    """A top-level function or variable of a package."""
    return common([each for each in visible_members(names, package, step) if not each.receiver])


def extension(names: TypeNames, scope: str, step: str, receiver: Receiver) -> Found | None:
    """The extension in scope that fits a receiver best."""
    fitting = [
        ((rank == _DOUBTFUL, depth, rank), member, number)
        for depth, member, number in _candidates(names, scope, step)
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
    if not spare and wanted_name == library_type:
        return 0
    # What a library's types extend is not known.
    return None if wanted_name in final_types else _DOUBTFUL


def simple_name(access_path: str) -> str:
    """The last name of a written type, or of an array's elements. Empty if that is not known."""
    return access_path.replace(".]", "").rpartition(".")[2].lstrip(":^").removeprefix(summary.UNKNOWN)


def _candidates(names: TypeNames, scope: str, step: str) -> Iterator[tuple[int, Member, int]]:
    """What the step may name, each with how many packages out it is found, and with its import."""
    name, bracket, count = step.partition("(")
    for number in names.file_scope.single_imports.get(name, ()):
        package, _, declared_name = names.file_scope.imports[number][0].rpartition(".")
        yield from (
            (0, each, number) for each in visible_members(names, package, declared_name + bracket + count)
        )
    # Few names are extensions at all, so this one lookup spares most steps a search of every package.
    packages = names.view.memo(providers_by_package, summary.member_key(names.dialect.family, name))
    for depth, level in enumerate(names.levels(scope) if packages else ()):
        for package in packages:
            if package == level.package or package in level.packages:
                number = NO_IMPORT if package == level.package else level.packages[package]
                yield from ((depth, each, number) for each in visible_members(names, package, step))
        for holder, number in level.types.items():
            held = visible_members(names, package_of(names.view, *holder), step)
            yield from ((depth, each, number) for each in held if each.owner[1] == holder[1])


def visible_members(names: TypeNames, package: str, step: str) -> Iterator[Member]:
    found = names.declarers(package, summary.member_key(names.dialect.family, step.partition("(")[0]))
    for path in found.paths if found else ():
        for member in names.view.memo(top_level_members, path, step):
            if names.is_visible(member.flags, member.owner):
                yield member
