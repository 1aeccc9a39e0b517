"""What is known about the files of a workspace, by path. Paths are relative, with `/`."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from archline.graph.build_modules import BuildModules
from archline.graph.imports import Comment, Edges, Import, Link, Role, Targets


class Codebase:
    """The workspace replaces entries in place but never alters one, so a copy is a snapshot."""

    def __init__(self) -> None:
        # Every analysed file is a key of these three, and of `roles`.
        self.edges: dict[str, Targets] = {}
        self.links: dict[str, Sequence[Link]] = {}
        self.modules: dict[str, str] = {}  # Dotted in Python and Java, else the path.
        self.judge_roles: Callable[[], dict[str, Role]] = dict  # It is called when `roles` is first read.
        self.markers: set[str] = set()  # The files that declare only a label, such as a Java annotation.
        self.comments: dict[str, tuple[Comment, ...]] = {}
        self.build_modules = BuildModules()
        self._has_importers = False  # Once they are asked for, they are kept current.

    @cached_property
    def roles(self) -> dict[str, Role]:
        return self.judge_roles()

    @cached_property
    def importers(self) -> dict[str, set[str]]:
        """The edges reversed. A file that nothing imports may be absent."""
        self._has_importers = True
        reverse: dict[str, set[str]] = {}
        for source, targets in self.edges.items():
            for target in targets:
                reverse.setdefault(target, set()).add(source)
        return reverse

    def set_edges(self, source: str, targets: Targets | None) -> None:
        """Replace a file's edges, or remove the file's entry."""
        if self._has_importers:
            for target in self.edges.get(source, ()):
                self.importers[target].discard(source)
            for target in targets or ():
                self.importers.setdefault(target, set()).add(source)
        if targets is None:
            del self.edges[source]
        else:
            self.edges[source] = targets

    def links_between(self, source: str, target: str) -> list[Link]:
        """The imports behind an edge, in the order of the text."""
        return [link for link in self.links.get(source, ()) if link.target == target]

    def strongest_import(self, source: str, target: str) -> Import | None:
        """The first of the imports that give the edge its kind."""
        sites = (link.site for link in self.links_between(source, target))
        return max(sites, key=lambda site: site.kind, default=None)

    def relinked_since(self, earlier: "Codebase") -> list[str]:
        """The files that are new, or have other links. Two states mostly share the very same ones."""
        before = earlier.links.get
        return [
            path for path, links in self.links.items() if links is not before(path) and links != before(path)
        ]

    def copy(self) -> "Codebase":
        twin = Codebase()
        twin.edges, twin.links, twin.modules = dict(self.edges), dict(self.links), dict(self.modules)
        twin.markers = set(self.markers)
        twin.roles, twin.comments = dict(self.roles), dict(self.comments)
        twin.build_modules = self.build_modules
        return twin


class Change(Struct, frozen=True):
    """What an update did to a codebase."""

    touched: frozenset[str]  # Files added, removed, or with other links or comments, if only moved.
    edges_before: Edges  # The earlier edges of each file whose edges changed.
    reshaped: bool  # Files came or went, or one has another role or module name.
    # The modules of the build, or what they declare, are different. Then `reshaped` is true too.
    build_changed: bool = False
    rewritten: frozenset[str] = frozenset()  # The files whose text may differ, manifests too.


class Reference(Struct, frozen=True):
    """An earlier state of the codebase, against which edges are new or known."""

    codebase: Codebase  # Under the paths of the time.
    renames: Mapping[str, str]  # Earlier path to present path.
    edges: Edges  # Its edges, under the present paths.
    commits: tuple[str, ...] = ()  # Those of the outermost repository that it was read from, if any.
    unusable_manifests: frozenset[str] = frozenset()
