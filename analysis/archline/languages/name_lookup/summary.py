"""What a scanner tells resolution about a file whose names are looked up in packages.

One file alone cannot tell what its names refer to. So the scanner records each type name or expression as an
*access path*, which is resolved later: a string of steps joined by dots. With a local variable `Shop shop`,
the expression `shop.owner().name` has the access path `:Shop.owner(0.name`. The steps are:

    :Name     a type, or else a package
    ?name     a qualifier: a field or variable, or else a type, or else a package
    name      a field or variable
    name(2    a call with two arguments; `name(` is a reference to a function, and `new(2` a constructor
    =A/B      a type of this file, by its inner name
    super     the superclass
    ]  [      an array of what came before, and an element of it
    *         a value whose type is not known, on which an extension may still be called

A `^` before a first name, as in `:^System`, says that only the root package is searched for it.
The empty access path stands for a type that is not known, or that cannot be in the workspace.

A type's *inner name* is its name within its file: `A/B` for a class `B` nested in `A`. Local and anonymous
classes are numbered, as in `A/1`. A *scope* is the inner name of the type whose body holds some code, and is
empty outside all types. In a file with several packages, `:a.b` is the scope outside all types in `a.b`.

The `Facts.imports` of a file are its import statements, and then its *uses*. A use is the first occurrence
of an access path in a scope. Its `module` is the access path, and its `extra` is the scope and the number of
occurrences.
"""

from typing import Final, cast

from archline.languages.protocol import View

# The flags of types and members.
PRIVATE: Final = 1
PACKAGE: Final = 2  # Only its own package sees it.
STATIC: Final = 4  # On an import: it gives functions and variables as well as types.
CONSTANT: Final = 8  # A field whose value the compiler copies into its users.
VARARGS: Final = 16  # Its last parameter takes any number of arguments.
DEFAULTS: Final = 32  # A call may leave out some of its parameters.
SPLIT: Final = 64  # A type that other files may declare too, or give members.
EXTENSION: Final = 128  # Its first parameter is the receiver, which is written before the dot.
INFERRED: Final = 256  # In place of its type stands the access path of the expression that gives its value.
PACKAGE_ALIAS: Final = 512  # An import that may give a name to a whole package.
INTERNAL: Final = 1024  # Only its own module of the build sees it.
ALIAS: Final = 1 << 12  # A type that is only another name for its first supertype.
# A class that the compiler makes to hold the top-level members of several files, or a member of one.
FACADE: Final = 1 << 13
COMPILED: Final = 1 << 14  # A member that only other languages see, such as the getter of a property.

WILDCARD: Final = "*"
UNKNOWN: Final = "*"

# What is imported, the name that it gets here, and flags. `WILDCARD` as that name gives all that it holds.
ImportRow = tuple[str, str, int]
# The inner name, flags, supertypes with the superclass first, and the package. That last is empty unless the
# file has several packages, in which case each top-level type has its own.
TypeRow = tuple[str, int, tuple[str, ...], str]
# The owner's inner name, `name` or `name(`, flags, and the access paths of its type and its parameters.
# The owner is empty for a top-level function or variable. A member named `[` gives the type's elements.
MemberRow = tuple[str, str, int, str, tuple[str, ...]]
# The package, imports and types, and then the members, which are kept apart because they change more often.
Summary = tuple[tuple[str, tuple[ImportRow, ...], tuple[TypeRow, ...]], tuple[MemberRow, ...]]
UseExtra = tuple[str, int]


def summary_of(view: View, path: str) -> Summary:
    return cast("Summary | None", view.summary(path)) or (("", (), ()), ())


def qualified(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


def package_key(family: str, name: str) -> str:
    """The key under which a file provides its package."""
    return f"{family} package {name}"


def last_name_key(family: str, name: str) -> str:
    """Where packages nest, the key under which a file provides each name in that of its package."""
    return f"{family} package name {name}"


def type_key(family: str, name: str) -> str:
    """The key under which a file provides a top-level type, by its simple name."""
    return f"{family} type {name}"


def member_key(family: str, name: str) -> str:
    """The key under which a file provides a top-level function or variable, or an extension."""
    return f"{family} member {name}"


def owner_key(family: str, name: str) -> str:
    """The key under which a file provides members for a type that it does not declare, as Go's can."""
    return f"{family} owner {name}"


def provided_keys(family: str, file_summary: Summary) -> tuple[str, ...]:
    """The `Facts.provides` of a file with this summary."""
    (package, _, types), members = file_summary
    declared = {name for name, *_ in types}
    keys = {package_key(family, each) for each in (package, *(row[3] for row in types if row[3]))}
    keys.update(type_key(family, name) for name in declared if "/" not in name)
    for owner, name, flags, _, _ in members:
        if not owner or flags & EXTENSION:
            keys.add(member_key(family, name.removesuffix("(")))
        elif owner not in declared:
            keys.add(owner_key(family, owner))
    return tuple(sorted(keys))
