"""What a file does as it loads, in terms that hold for any language, and how a language tells us.

A file is reduced to *events*: it loads other files, binds names, and reads names. Events hold no positions,
so an edit that only moves text leaves them equal. docs/methods/load-order.md has the whole method.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from archline.graph.codebase import Codebase
from archline.languages.protocol import Answer, Arguments, View

if TYPE_CHECKING:
    from archline.languages.code_pieces import PieceSyntax

# The name that a `Listing` is bound to.
LISTING = "*"
# Starts a name that no other file can take: a variable that is kept apart from the exports, or a method.
OWN = "."


class Name(Struct, frozen=True, gc=False, tag=True, array_like=True):
    """A dotted name, such as `shapes.Circle`. With no parts, it stands for the file's module."""

    parts: tuple[str, ...]
    file: str = ""  # Where the first part is looked up. "" is the file that uses the name.
    target: str = ""  # The target of the import that leads to `file`, which may be a submodule of it.


class Function(Struct, frozen=True, gc=False, tag=True, array_like=True):
    """Code that can be called. Few functions are called while loading, so each stays text until it is."""

    source: str


class Listing(Struct, frozen=True, gc=False, tag=True, array_like=True):
    """The names that a `BindAll` takes from the file that has this listing."""

    names: tuple[str, ...]


class Load(Struct, frozen=True, gc=False):
    """An import. It runs each of the files in turn, unless that one has already started."""

    target: str
    # The packages above the target, outermost first, then the target. Less those above the importer too.
    files: tuple[str, ...]


class Read(Struct, frozen=True, gc=False, tag=True, array_like=True):
    """A use of a name, which raises if the name is not bound yet."""

    name: Name
    error: str = ""  # What it would raise, as `Attempt.catches` spells it.
    is_call: bool = False
    is_sure: bool = True  # If not, it may never happen, and its failure is only a doubt.


class Bind(Struct, frozen=True, gc=False, tag=True, array_like=True):
    name: str
    value: Name | Function | Listing | None = None  # None for a value that we do not follow.
    # It is bound before any file runs. If its value is a name, that is looked up anew at each use.
    is_hoisted: bool = False
    # Until it is bound, it reads as a placeholder, and only a call or a read of a member raises.
    has_placeholder: bool = False


class BindAll(Struct, frozen=True, gc=False, tag=True, array_like=True):
    """Binds the names of another file: those that it has so far, or if hoisted, all that it will have."""

    file: str | None  # None if we cannot tell which names, so that any may be bound from here on.
    error: str = ""  # What it raises if a name in that file's listing is not bound yet.
    is_hoisted: bool = False


class Maybe(Struct, frozen=True, gc=False):
    """Events under a condition that we cannot decide."""

    events: "Events"
    is_optional: bool = False  # The code is written to work without them, so some people run it that way.


class Attempt(Struct, frozen=True, gc=False):
    """Events whose errors may be caught."""

    events: "Events"
    catches: frozenset[str]
    recovery: "Events"  # What runs after an error is caught.
    otherwise: "Events"  # What runs if there is none.


Event = Load | Read | Bind | BindAll | Maybe | Attempt
Events = tuple[Event, ...]


class Outline(Struct, frozen=True, gc=False):
    """What a file's links alone tell of how it loads. It spares parsing most files."""

    loads: tuple[Load, ...]  # In order. All that the file may load as it runs, and perhaps more.
    doubtful: frozenset[str]  # The files among those that it may not load after all.
    # It can fail only while one of these files is unfinished. None if only its events can tell.
    watched: frozenset[str] | None


class DeferredLoads(Struct, frozen=True):
    """The targets of the imports that a file has in its functions."""

    called: tuple[str, ...] = ()  # Those that the file may run itself, as it loads.
    by_callable: Mapping[str, tuple[str, ...]] = {}  # Those that a call of each of its names may run.


class Project(Protocol):
    """What a loader may look at."""

    @property
    def codebase(self) -> Codebase: ...

    def ask(self, query: Callable[[View, str], Answer], argument: str) -> Answer:
        """The answer to a query about manifests."""

    def parsed(self, parse: Callable[[*Arguments], Answer], *arguments: *Arguments) -> Answer:
        """The answer of a pure function of strings and flags, which an earlier run may have stored.

        msgspec must be able to decode its return type, so the structs in a union have tags.
        """


class Sources(Project, Protocol):
    """One state of a workspace, live or frozen."""

    def source_text(self, path: str) -> str | None:
        """The text from which the file's links were made, or None if that is no longer to be had."""

    def derived(self, make: Callable[["Sources"], Answer]) -> Answer:
        """`make(self)`. If the state never changes, each thread makes that only once."""

    def digest(self, path: str) -> bytes | None:
        """Equal in two states if the file's content is."""


class Loader(Protocol):
    """The `load_semantics` module of a language in which the order of loading can make a cycle fail."""

    # Whether people import any file by its name, and so may load it before all the others.
    ANY_FILE_IS_AN_ENTRY: bool
    # Whether an import binds its names before any file runs. A name can then lead through a cycle to a file
    # outside it that has yet to load.
    HOISTS_IMPORTS: bool

    def piece_syntax(self) -> "PieceSyntax":
        """Few runs need it, so it is loaded on demand."""

    def outline(self, codebase: Codebase, path: str) -> Outline: ...

    def deferred_loads(self, sources: Sources, path: str) -> DeferredLoads: ...

    def names_called(self, sources: Sources, path: str, names: Collection[str]) -> Iterable[str]:
        """Those of these imported names that the file may call as it loads."""

    def may_assign(self, text: str, is_own: bool, owner: str, name: str) -> bool:
        """May this code put another value in a name of the file `owner`, whose own code it may be?"""

    def may_hand_out(self, text: str, owner: str) -> bool:
        """May this code put the module of the file `owner` in a variable, or pass it to a function?"""

    def may_assign_member(self, text: str, name: str) -> bool:
        """May this code assign to this member of whatever a variable holds?"""

    def is_replaced(self, project: Project, path: str) -> bool:
        """Is a compiled file loaded in its place, so that a change to this one does nothing?"""

    def events(self, project: Project, path: str, text: str) -> Events:
        """Never fails on broken code. What cannot be understood may bind names, and reads none."""

    def call_events(self, project: Project, path: str, function: Function) -> Events:
        """What a call of one of the file's functions does. It binds nothing."""

    def packages_above(self, codebase: Codebase, path: str) -> tuple[str, ...]:
        """The files that always start before this one, outermost first."""

    def submodule(self, codebase: Codebase, path: str, name: str) -> str | None:
        """The file that becomes this member of a package, once it has loaded."""

    def is_public(self, name: str) -> bool:
        """Does a `BindAll` take this name from a file that has no listing?"""

    def entries(self, project: Project) -> Iterable[str]:
        """The files that people surely load first, such as those that a manifest names."""
