"""What a file tells the others: its summary, and the keys under which it is found."""

from enum import IntEnum, StrEnum
from typing import NamedTuple, cast

from archline.languages.protocol import View


class Key(StrEnum):
    """A file provides one of these, followed by a name."""

    FOLDER = "c folder "  # Each in its path.
    MODULE = "c module "  # The C++20 module or partition that an import of this name reaches.
    DECLARES = "c declares "  # A function, variable or class, by its qualified name.
    CLASS = "c class "
    MEMBER = "c member "  # A member function, by its simple name.
    DEFINES = "c defines "  # What the linker would take from it.
    MACRO = "c macro "
    INLINE = "c inline "
    USING = "c using"  # With no name: it has a `using namespace` that acts on the files that include it.
    ALIAS = "c alias "  # Another name for a class, function or namespace.


class Form(IntEnum):
    """What an `Import` stands for. It is its `extra`, but for a use, which has its scope there."""

    INCLUDE = 0
    INCLUDE_NEXT = 1
    MODULE = 2


Mentioned = tuple[tuple[str, tuple[str, ...]], ...]  # Names, each with those that its body mentions.


class Summary(NamedTuple):
    imports: tuple[tuple[str, Form | str], ...] = ()  # Each as written, with its form.
    macros: Mentioned = ()
    inlines: Mentioned = ()
    members: tuple[str, ...] = ()
    namespaces_used: tuple[str, ...] = ()
    aliases: tuple[tuple[str, str], ...] = ()
    own: tuple[str, ...] = ()  # What a source defines, privately too.


def summary_of(view: View, path: str) -> Summary:
    return cast(Summary, view.summary(path) or Summary())
