"""What a language provides if its code can be moved (`Rewriter`), and what it may look at (`Sources`).

Texts here have only `\\n` line ends, and no byte order mark: the caller puts those back. A byte that is not
UTF-8 stands as a lone surrogate, and must be passed on as it is.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Protocol, TypeVar

from msgspec import Struct

from archline.errors import ArchlineError
from archline.graph.codebase import Codebase
from archline.graph.declarations import FileDeclarations
from archline.languages.protocol import View

Parsed = TypeVar("Parsed")
ANY_SUFFIX = ("",)


class Refusal(ArchlineError):
    """The change could break the code, so it is not made. The message says why."""


class Mention(Struct, frozen=True, order=True):
    """Text that may refer to what was moved, and that was left for a person to judge."""

    path: str
    line: int  # Counting from 0. It and the path are those from before the change.
    text: str


class Rewrite(Struct, frozen=True):
    """A change that is only worked out so far."""

    texts: Mapping[str, str] = {}  # The whole new text of each file that is edited or made, by its new path.
    moves: Mapping[str, str] = {}  # The new path of each file that moves.
    mentions: tuple[Mention, ...] = ()
    folders: Mapping[str, str] = {}  # Those that move as a whole, with even their ignored files.


class Sources(Protocol):
    """A project at one moment, with any unsaved text. Paths start at its root."""

    @property
    def view(self) -> View: ...

    @property
    def codebase(self) -> Codebase: ...

    def text(self, path: str) -> str | None:
        """None if there is no such file."""

    def files(self) -> Collection[str]:
        """Every file that is not ignored, whether source or not."""

    def containing(self, word: str, suffixes: tuple[str, ...] = ANY_SUFFIX) -> list[str]:
        """The sorted paths of those of the files with these suffixes whose text has this in it."""

    def parsed(self, parse: Callable[[str, str], Parsed], path: str) -> Parsed:
        """`parse(path, text)`, which runs only once for each text."""

    def after(self, rewrite: Rewrite) -> "Sources":
        """The project as it would be."""


class Rewriter(Protocol):
    """The `rewriting` module of a language's package. It changes no line that it need not change.

    All but `declarations` raise `Refusal` where the result might not work as the code does now. The caller
    checks what every language shares: that no file is overwritten, and no import fails or is led astray.
    """

    def declarations(self, sources: Sources, path: str) -> FileDeclarations:
        """Never fails on broken code."""

    def move_files(self, sources: Sources, moves: Mapping[str, str], folders: Mapping[str, str]) -> Rewrite:
        """Rewrite the language's references from and to these files, which can be of any kind.

        `folders` are those that move as a whole. Their files are all among the moves.
        """

    def move_declarations(
        self, sources: Sources, path: str, names: Collection[str], destination: str, keep_importable: bool
    ) -> Rewrite:
        """Move exactly these to a new or an old file, with the imports that they need.

        What they use of their old file is imported from it. With `keep_importable`, the old file goes on
        offering the public ones, for code outside the project.
        """

    # Each of these changes the imports of `target` in `path`, so that loading it no longer loads the target.

    def import_from_definitions(self, sources: Sources, path: str, target: str) -> Rewrite:
        """Take the names that the target only re-exports from the files that define them."""

    def import_for_types(self, sources: Sources, path: str, target: str) -> Rewrite:
        """Import the names only for a type checker."""

    def import_in_function(self, sources: Sources, path: str, target: str) -> Rewrite:
        """Import the names inside the one function that uses them."""
