"""What the scanner tells resolution about a Java file.

One file alone cannot tell what its names refer to. So the scanner records each type name or expression as an
*access path*, which is resolved later: a string of steps joined by dots. With a local variable `Shop shop`,
the expression `shop.owner().name` has the access path `:Shop.owner(0.name`. The steps are:

    :Name     a type, or else a package
    ?name     a qualifier: a field, or else a type, or else a package
    name      a field
    name(2    a call with two arguments; `name(` is a method reference, and `new(2` a constructor
    =A/B      a type of this file, by its inner name
    super     the superclass
    ]  [      an array of what came before, and an element of it

The empty access path stands for a type that is not known, or that cannot be in the workspace.

A type's *inner name* is its name within its file: `A/B` for a class `B` nested in `A`. Local and anonymous
classes are numbered, as in `A/1`. A *scope* is the inner name of the type whose body holds some code.

The `Facts.imports` of a file are its import statements, and then its *uses*. A use is the first occurrence
of an access path in a scope. Its `module` is the access path, and its `extra` is the scope and the number of
occurrences.
"""

from typing import Final, cast

from archline.languages.protocol import View

# The flags of types and members.
PRIVATE: Final = 1
PACKAGE: Final = 2  # No access modifier.
STATIC: Final = 4
CONSTANT: Final = 8  # A field whose value the compiler copies into its users.
VARARGS: Final = 16

ImportStatement = tuple[str, bool]  # The imported name, which may end in `.*`, and whether it is static.
TypeRow = tuple[str, int, tuple[str, ...]]  # Inner name, flags, and supertypes with the superclass first.
# The owner's inner name, `name` or `name(`, flags, and the access paths of its type and its parameters.
MemberRow = tuple[str, str, int, str, tuple[str, ...]]
# The package, imports and types, and then the members, which are kept apart because they change more often.
JavaSummary = tuple[tuple[str, tuple[ImportStatement, ...], tuple[TypeRow, ...]], tuple[MemberRow, ...]]


def summary_of(view: View, path: str) -> JavaSummary:
    return cast(JavaSummary | None, view.summary(path)) or (("", (), ()), ())


def qualified(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


def type_key(name: str) -> str:
    """The key under which a file provides a top-level type, by its simple name."""
    return f"java type {name}"


def package_key(name: str) -> str:
    """The key under which a file provides its package."""
    return f"java package {name}"
