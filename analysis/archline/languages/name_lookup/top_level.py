"""Finds the functions, variables and extensions that a file sees outside its own types."""

from collections.abc import Iterator, Sequence

from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import Declared, providers_by_package
from archline.languages.name_lookup.members import Member, common, top_level_members
from archline.languages.name_lookup.type_names import NO_IMPORT, TypeNames, hierarchy_of

# A member, and the number of the import that gives it.
Found = tuple[Member, int]


def in_package(names: TypeNames, package: str, step: str) -> Member | None:
    """A top-level function or variable of a package."""
    return common([each for each in _visible(names, package, step) if not each.receiver])


def extension(
    names: TypeNames, scope: str, step: str, receiver: Declared | None, library_type: str
) -> Found | None:
    """The extension in scope that fits a receiver best.

    The receiver is a type of the workspace, or else a library's by its simple name, or else is not known.
    """
    hierarchy = names.view.memo(hierarchy_of, receiver) if receiver else ()
    fitting = [
        (rank, member, number)
        for package, declared_step, number in _searched(names, scope, step)
        for member in _visible(names, package, declared_step)
        if member.receiver and (rank := _misfit(member.receiver, hierarchy, library_type)) is not None
    ]
    if not fitting:
        return None
    least, _, number = min(fitting, key=lambda each: each[0])
    best = common([member for rank, member, _ in fitting if rank == least])
    # With nothing known of the receiver, only a name that one file declares says which is meant.
    return (best, number) if best and (hierarchy or library_type or len(best.declarations) == 1) else None


def _misfit(
    declared: tuple[Declared | None, str], hierarchy: Sequence[Declared], library_type: str
) -> int | None:
    """How badly an extension's receiver fits, from 0. None if it cannot be meant."""
    type_, access_path = declared
    if not (hierarchy or library_type):
        return 0
    if type_:
        return hierarchy.index(type_) if type_ in hierarchy else None
    # What a library's types extend is not known, so any of them may fit, as a type parameter does.
    return len(hierarchy) + (not library_type or simple_name(access_path) != library_type)


def simple_name(access_path: str) -> str:
    """The last name of a written type, or `]` for an array."""
    return access_path.rpartition(".")[2].removeprefix(":")


def _searched(names: TypeNames, scope: str, step: str) -> Iterator[tuple[str, str, int]]:
    """Each package in which the file looks for a step, with the step as declared there, and the import."""
    name, bracket, count = step.partition("(")
    imports = names.file_scope.imports
    for number in names.file_scope.single_imports.get(name, ()):
        package, _, declared_name = imports[number][0].rpartition(".")
        yield package, declared_name + bracket + count, number
    # Few names are extensions at all, so this one lookup spares most steps a search of every package.
    if packages := names.view.memo(providers_by_package, summary.member_key(names.dialect.family, name)):
        own = [(package, NO_IMPORT) for package in names.own_packages(scope)]
        imported = [(imports[number][0], number) for number in names.file_scope.wildcards]
        yield from ((package, step, number) for package, number in own + imported if package in packages)


def _visible(names: TypeNames, package: str, step: str) -> Iterator[Member]:
    found = names.declarers(package, summary.member_key(names.dialect.family, step.partition("(")[0]))
    for path in found.paths if found else ():
        for member in names.view.memo(top_level_members, path, step):
            if names.is_visible(member.flags, member.owner):
                yield member
