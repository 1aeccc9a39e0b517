"""What each language provides (`Language` and `Reader`), and what it may look at (`View`).

A reader works in two steps. *Scanning* turns the text of one file into its `Facts`. *Resolving* turns the
imports among those into links to other files.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Protocol, TypeVar, TypeVarTuple

from msgspec import Struct

from archline.graph.build_modules import BuildModule
from archline.graph.imports import Comment, Import, Link

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")
PathTest = Callable[[str], bool]

# What makes a comment a directive to Archline. Scanners keep no other comments.
DIRECTIVE = re.compile("archline:|tach-ignore")

# Stands for the module of an import whose name is only known when the code runs. It is always unresolved.
COMPUTED = "a computed name"


class Facts(Struct, frozen=True, gc=False, array_like=True):
    """All that resolution needs from one file's text."""

    imports: tuple[Import, ...] = ()
    comments: tuple[Comment, ...] = ()
    # The keys under which `View.providers` lists this file, such as the types that it declares.
    provides: tuple[str, ...] = ()
    # Whatever else the language needs, as nested tuples of strings and numbers, or as a struct, named
    # tuple or enum of its own. The cache would lose the class of one that stood inside a plain tuple.
    # It holds no positions, so that an edit which only moves text makes no other file resolve again.
    summary: Any = None
    generated: bool = False
    is_marker: bool = False  # It declares only a label for other code, such as a Java annotation.
    has_syntax_error: bool = False  # The scanner lost its way somewhere, and may have missed a use.


class Insertion(Struct, frozen=True):
    """Text to add to a file. The position counts from 0, in code points."""

    line: int
    column: int
    text: str


class Unreadable(Exception):
    """Raised by a scanner to have its file skipped and listed. The message completes "it ..."."""


class NoText(str):
    """The text of a file that is there but cannot be read. It is empty, and knows why."""

    reason: str  # It completes "it ...".

    def __new__(cls, fault: Unreadable) -> "NoText":
        text = super().__new__(cls)
        text.reason = str(fault)
        return text


# A file that is skipped for this reason is listed, but gets no warning, as nobody expects it to be read.
MINIFIED = "is a minified bundle"
BINARY = "is binary, or is text in UTF-16; save it as UTF-8"


class View(Protocol):
    """The workspace as resolution sees it. Paths are relative and normalised, and "" is the root.

    Every lookup is recorded, misses too, and the query that made it runs again when its answer changes.
    """

    @property
    def root(self) -> str:
        """The absolute path of the workspace, with `/`. It is for comparing paths, not opening files."""

    @property
    def source_roots(self) -> tuple[tuple[str, str], ...]:
        """The folders that settings name as roots, each after the folder to which those settings apply."""

    def is_file(self, path: str) -> bool:
        """Is this a source file, or a language's manifest?"""

    def real(self, path: str) -> str:
        """The path with symbolic links followed. Other lookups follow them by themselves."""

    def installed(self, path: str) -> str | None:
        """Where a symbolic link below `node_modules` leads, if in the workspace. It is not watched."""

    def unignored(self, folder: str, suffixes: tuple[str, ...]) -> list[str]:
        """The names on disk in a folder that end so, of any kind, unless git ignores them.

        It is neither watched nor recorded, so no link may depend on it.
        """

    def is_folder(self, path: str) -> bool:
        """Is there a source file or a manifest anywhere below this path?"""

    def children(self, folder: str) -> tuple[str, ...]:
        """The sorted names of the source files, manifests and folders of them that are directly inside."""

    def named(self, name: str) -> tuple[str, ...]:
        """The sorted paths of the source files and manifests that have this base name."""

    def has_folder_named(self, name: str) -> bool:
        """Does any folder for which `is_folder` holds have this base name?"""

    def providers(self, key: str) -> tuple[str, ...]:
        """The sorted paths of the files whose facts provide this key."""

    def summary(self, path: str) -> Hashable:
        """The summary in a source file's facts, or None."""

    def text(self, path: str) -> str | None:
        """The text of any file in the workspace, an ignored one too. It can be `NoText`, or None."""

    def memo(self, query: Callable[["View", *Arguments], Answer], *arguments: *Arguments) -> Answer:
        """`query(view, *arguments)`, computed once and kept current.

        The queries that asked for it run again only if its answer changes. Arguments must be hashable,
        answers must compare by value, and a query must never ask for itself, even through others.
        """

    def complain(self, path: str, message: str, line: int = 1, *, may_hide_imports: bool = True) -> None:
        """Report a fault in a manifest. The report lasts until the running query runs again without it.

        `may_hide_imports` is false only if every import leads where it would without the fault.
        """


class Reader(Protocol):
    """The `reader` module of a language's package.

    Where the code or the build can tell what a file is for, it also has `role(view, path) -> Role | None`.
    """

    def scan(self, path: str, text: str) -> Facts:
        """Never fails on broken code. The text has only `\\n` line ends, and no byte order mark."""

    def resolve(self, view: View, path: str, facts: Facts) -> tuple[Link, ...]:
        """The links of the file's imports, in order. A target is always a source file."""

    def module_name(self, view: View, path: str) -> str:
        """The name by which declared rules know the file."""

    def origin(self, view: View, path: str, name: str) -> str | tuple[str, ...]:
        """The file that defines a name taken from `path`, through any re-exports. Or each that does.

        It is asked only of the language's `reexporting_files`, so a language that has none leaves it out.
        """

    def unit(self, view: View, path: str) -> str:
        """The file whose subsystem and layer this one shares, such as a header's source. Often itself."""

    def cut_hint(self, path: str, text: str, links: Sequence[Link]) -> str | None:
        """A remark that helps to remove the imports behind one edge, such as "used only in annotations"."""

    def comment_places(
        self, path: str, lines: Sequence[str], site: Import | None, words: str
    ) -> Iterable[Insertion]:
        """Ways to add a comment on an import, or with None, on the file. The best comes first.

        The caller scans the result of each, so one may turn out to lie in a string or in markup. But none
        may do harm that a scan cannot see, such as parting another tool's comment from its line.
        """


class BuildTool(Protocol):
    """A module of a language's package that knows one build tool, such as Maven."""

    def read_modules(self, view: View, is_fixture: PathTest) -> tuple[BuildModule, ...]:
        """The modules of each of the tool's builds in the workspace. A fixture starts no build."""


class Language(Struct, frozen=True, cache_hash=True):
    """What is known of a language without loading its reader. Its `roles_and_suffixes.py` has one."""

    name: str  # As users see it.
    package: str  # The Python package that holds its `reader` module.
    suffixes: tuple[str, ...]  # Of its source files, each with one dot.
    manifests: tuple[str, ...]  # The base names of the files that configure resolution, such as `pom.xml`.
    test_files: str  # A regular expression that is found in the base names of tests.
    test_folders: tuple[str, ...]  # The names of folders that hold tests.
    vendored_folders: tuple[str, ...]  # The names of folders that hold copies of other projects.
    ambiguous_folders: tuple[str, ...] = ()  # Those of the last two that are also words for product code.
    product_folders: tuple[str, ...] = ()  # Below one of these, no name makes a file a test or vendored.
    test_helpers: str | None = None  # As `test_files`, for those of them that no test runner is given.
    inline_tests: str | None = None  # A regular expression that is found in a source that holds tests too.
    harmless_cycles: bool = False  # Whether files may import each other in a cycle, and still load.
    forbids_package_cycles: bool = False  # If so, its imports say what they join. See `package_imports`.
    has_loader: bool = False  # Whether its `load_semantics` module is a `load_events.Loader`.
    has_rewriter: bool = False  # Whether its `rewriting` module can move code. See `rewriting.Rewriter`.
    # The suffix of a new file, from an old file's suffix and text and the code that leaves it. Else the same.
    suffix_for: Callable[[str, str, str], str] | None = None
    manifest_suffixes: tuple[str, ...] = ()  # For manifests that can have any name, such as `.csproj`.
    bulky_suffixes: tuple[str, ...] = ()  # Of source files that hold data too, and so may be larger.
    archive_suffixes: tuple[str, ...] = ()  # Of compiled archives, which its `archive` module reads.
    build_tools: tuple[str, ...] = ()  # The modules of its package that are each a `BuildTool`.
    built_with: "Language | None" = None  # Another language whose build tools and modules it shares.
    module_separator: str = "/"  # What divides the parts of a module's name.

    # Regular expressions for the files and folders that serve the product, and are no part of it.
    auxiliary_paths: tuple[str, ...] = ()  # The last names of a path, which say so wherever they stand.
    auxiliary_top_names: tuple[str, ...] = ()  # These say so only at the root, or beside a manifest.
    # A regular expression that is found in the paths of route tables. One may mount any other.
    route_tables: str | None = None

    # Base names with a special meaning.
    entry_files: tuple[str, ...] = ()  # An import of their folder reaches them, as with `index.ts`.
    reexporting_files: tuple[str, ...] = ()  # The names of files that can pass on another's names end so.
    heads_folders: bool = False  # Whether a file is also the entry file of a folder that has its stem.
    package_markers: tuple[str, ...] = ()  # They make their folder's name a part of module names.
    folder_files: tuple[str, ...] = ()  # They describe their folder, as `package-info.java` does.
    fixed_stems: tuple[str, ...] = ()  # Less the suffix. They work only where they are, as `__main__` does.

    # Folders that sort files by kind, and so say nothing of what the files are for.
    layout_folders: tuple[str, ...] = ()  # Single names, such as `src` or `include`.
    # Folders that convention puts above a project's own, so that no subsystem is named after one.
    generic_folders: tuple[str, ...] = ()
    # Those that say only who may import what they hold. The order looks through them.
    access_folders: tuple[str, ...] = ()
    domain_folders: tuple[str, ...] = ()  # The folder below one of these is named after a company.
    source_sets: str | None = None  # A regular expression for a run of them, such as `src/main/java/`.

    # A regular expression for a folder of one platform's or flavour's code, or of what they share. Its one
    # group is the folder of their module.
    variant_folders: str | None = None

    # A header belongs with the implementation file that has the same stem.
    header_suffixes: tuple[str, ...] = ()
    implementation_suffixes: tuple[str, ...] = ()
