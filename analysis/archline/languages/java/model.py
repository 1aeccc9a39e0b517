"""What the scanner tells resolution about a Java file.

One file cannot tell what its names mean, so the scanner writes each name or expression as a *chain*: steps
joined by dots. With a local `Shop shop`, the expression `shop.owner().name` is `:Shop.owner(0.name`.

    :Name     a type, or else a package
    ?name     a qualifier: a field, or else a type, or else a package
    name      a field
    name(2    a call with two arguments; `name(` is a method reference, and `new(2` a constructor
    =A/B      a type of this file by its inner name; local and anonymous classes have numbers, as in `A/1`
    super     the superclass
    ]  [      an array of what came before, and an element of it

The empty chain is a type that cannot be in the workspace, or is not known.
"""

from typing import Final, cast

from archline.languages.protocol import View

# The `Facts.imports` of a file are its import statements, whose `names` are empty, and then its uses.
# A use is the first occurrence of a chain in a type, with the `names` (inner name of that type, count).

PRIVATE: Final = 1
PACKAGE: Final = 2  # No access modifier.
STATIC: Final = 4
CONSTANT: Final = 8  # A field whose value the compiler copies into its users.
VARARGS: Final = 16

Statement = tuple[str, bool]  # The imported name, which may end in `.*`, and whether the import is static.
TypeRow = tuple[str, int, tuple[str, ...]]  # Inner name, flags, and supertypes with the superclass first.
# The inner name of the owner, `name` or `name(`, flags, the type or result, and the parameters.
MemberRow = tuple[str, str, int, str, tuple[str, ...]]
Summary = tuple[tuple[str, tuple[Statement, ...], tuple[TypeRow, ...]], tuple[MemberRow, ...]]


def summary_of(view: View, path: str) -> Summary:
    return cast(Summary | None, view.summary(path)) or (("", (), ()), ())


def qualified(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


def type_key(name: str) -> str:
    """The key under which a file provides a top-level type, by its simple name."""
    return f"java type {name}"


def package_key(name: str) -> str:
    return f"java package {name}"
