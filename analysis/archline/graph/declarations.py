"""The top-level declarations of a file, and what each of them uses."""

from msgspec import Struct

from archline.graph.imports import Kind


class Use(Struct, frozen=True, gc=False):
    """A mention of a top-level name of the project, in the same file or through an import."""

    path: str  # The file from which the name is taken: the one that the import leads to, or the same one.
    name: str | None  # The name there. None for the module as a whole, as when it is passed on as a value.
    # When the code needs it: while the file loads, once a function is called, or only to check types.
    kind: Kind
    line: int  # Of the mention, counting from 0.
    import_kind: Kind | None = None  # Of the import that brings it. None within one file.
    is_assigned: bool = False  # The code binds the name anew, and so cannot be parted from it.


class Declaration(Struct, frozen=True, gc=False):
    """A function, class, variable or type. Overloads, and other statements for one name, are one."""

    names: tuple[str, ...]  # Nearly always one, but `a, b = pair` declares two.
    word: str  # What a programmer calls it, such as "function", "class", "constant" or "type".
    line: int  # Counting from 0.
    line_count: int
    uses: tuple[Use, ...]
    is_public: bool  # The file offers it to others.
    why_fixed: str | None = None  # Why it works only in this file, if so. It completes "it ...".


class ReExport(Struct, frozen=True, gc=False):
    """A name that other files can take from this one, although it is only imported here."""

    name: str | None  # As this file offers it. None for every name of the other file.
    source: Use


class FileDeclarations(Struct, frozen=True, gc=False):
    declarations: tuple[Declaration, ...] = ()  # In the order of the text.
    re_exports: tuple[ReExport, ...] = ()
    # By the statements that declare nothing. An import that nothing here uses counts as such a use itself.
    other_uses: tuple[Use, ...] = ()
