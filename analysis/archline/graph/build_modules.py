"""The modules of a project's build, such as Maven modules or the packages of an npm workspace."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from archline.graph.paths import ancestors


class Exports(Struct, frozen=True):
    """The ways into a module that is imported by its name, as an npm package is."""

    # Import specifiers, each with whether it is given. One may have a `*`. The first that matches decides.
    specifiers: tuple[tuple[str, bool], ...]
    files: frozenset[str] | None = None  # Those that they lead to, if they can be listed.

    def gives(self, specifier: str) -> bool:
        for pattern, is_given in self.specifiers:
            start, star, end = pattern.partition("*")
            if specifier == pattern or (star and specifier.startswith(start) and specifier.endswith(end)):
                return is_given
        return False


class BuildModule(Struct, frozen=True):
    """What a manifest says of one module. Other modules of the same build are named by their folders."""

    name: str  # As other manifests spell it.
    folder: str
    manifest: str  # The file in which its dependencies are declared.
    build: str  # The same for all the modules that are built together, and for no others.
    dependencies: frozenset[str] = frozenset()  # What it declares for its product.
    # Those of them that its users choose to add, such as peers and extras. These may well need it in turn.
    optional_dependencies: frozenset[str] = frozenset()
    dev_dependencies: frozenset[str] = frozenset()  # What it declares only for its tests and tools.
    # All that its product may use by the rules of the build tool, which may give more than is declared.
    available: frozenset[str] = frozenset()
    aliased: frozenset[str] = frozenset()  # What it reaches through aliases, in place of declaring it.
    # Whether it is the custom to try an import inside a function or a block, and to do without if it fails.
    has_optional_imports: bool = False
    is_understood: bool = True  # If not, the build may give it more than is listed here.
    # Folders inside it that have a manifest of their own and are no part of the build, such as templates.
    foreign_folders: tuple[str, ...] = ()
    product_folder: str | None = None  # Where the code that it ships is. None if it only gathers others.
    exports: Exports | None = None  # None where the language lets any file be imported.


class BuildModules(Struct, frozen=True, dict=True):
    """All the modules of a workspace. It is false if there are none, as where a build has only one."""

    # By the suffix of source files, then by folder: one folder can be a module in each of two languages.
    by_suffix: Mapping[str, Mapping[str, BuildModule]] = {}

    def __bool__(self) -> bool:
        return bool(self.by_suffix)

    def __iter__(self) -> Iterator[BuildModule]:
        return iter(dict.fromkeys(each for modules in self.by_suffix.values() for each in modules.values()))

    def of(self, path: str) -> BuildModule | None:
        """The innermost module that holds a source file."""
        if path not in self._by_file:
            modules = self.in_language_of(path)
            holders = (modules[folder] for folder in ancestors(path) if folder in modules)
            self._by_file[path] = next(holders, None) if modules else None
        return self._by_file[path]

    @cached_property
    def _by_file(self) -> dict[str, BuildModule | None]:
        """The answers of `of`, which is asked at both ends of every import."""
        return {}

    def in_language_of(self, path: str) -> Mapping[str, BuildModule]:
        """The modules that can hold such a source file, by folder."""
        return self.by_suffix.get(path[path.rfind(".") :], {})


def with_transitive(folders: Iterable[str], passed_on: Mapping[str, Iterable[str]]) -> frozenset[str]:
    """These modules, with those that each passes on to its users, and so on."""
    found = set(folders)
    waiting = list(found)
    while waiting:
        more = set(passed_on.get(waiting.pop(), ())) - found
        found |= more
        waiting += more
    return frozenset(found)
