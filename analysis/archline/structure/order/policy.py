"""Which imports decide the order of siblings, and how much each weighs."""

from collections import Counter
from enum import Enum
from functools import lru_cache
from math import isqrt
from operator import itemgetter

from msgspec import Struct

from archline.graph.imports import FileEdge, Kind, Role
from archline.languages.file_names import has_harmless_cycles, is_entry, is_route_table, joins_variants
from archline.structure.order.module_order import ModuleOrder
from archline.structure.order.sibling_graph import EdgeKinds, SiblingEdge, folder_of, is_folder, is_one_module

# Imports are often deferred, or kept for types, just because they run against the order.
KIND_WEIGHTS = {Kind.RUNTIME: 100, Kind.DEFERRED: 25, Kind.TYPE: 15}
# Using many files shows more dependence than using one file many times, as code below often does.
# Likewise, one file that plugs into a sibling says little about its whole folder.
# So a file with n of an edge's imports weighs n to this power.
_REPEATS = 0.25
# What these names nearly always mean. They settle only what the imports leave in doubt.
_USUAL_PLACES = {
    **dict.fromkeys(("base", "common", "compat", "config", "constants", "core", "errors", "exceptions"), -1),
    **dict.fromkeys(("helpers", "settings", "shared", "types", "util", "utils"), -1),
    **dict.fromkeys(("app", "cli", "examples", "gui", "main", "scripts", "server", "ui", "views", "web"), 1),
}


class Influence(Enum):
    """What an edge between two files does to the order of the siblings that hold them."""

    NONE = 0
    WEAK = 1  # It orders only siblings that the binding edges leave unordered, and is never blamed.
    BINDING = 2  # It decides the order, and is blamed if it goes against it.


# Looking up a member of an enum is slow, and `Policy.influence` runs for every edge of a project.
NONE, WEAK, BINDING = Influence
_SOURCE, _TEST, _VENDORED, _RUNTIME = Role.SOURCE, Role.TEST, Role.VENDORED, Kind.RUNTIME
_IN_TEST = Kind.TEST


class Policy(Struct, frozen=True):
    """What a project's settings, manifests, baseline and comments say about its order."""

    kinds: frozenset[Kind] = frozenset({Kind.RUNTIME, Kind.DEFERRED})  # Those that can be binding.
    excused: frozenset[FileEdge] = frozenset()  # By the baseline, or by a comment.
    modules: ModuleOrder = ModuleOrder()

    def influence(
        self, file_edge: FileEdge, edge: SiblingEdge, kind: int, source_role: int, target_role: int
    ) -> Influence:
        """Of a file edge, which joins the siblings of `edge`."""
        source, target = file_edge
        if source_role == _TEST or target_role == _TEST or kind == _IN_TEST or file_edge in self.excused:
            return NONE
        if source_role != _SOURCE:
            if source_role == Role.AUXILIARY:
                return NONE
            # A hook patched into another's library does not put that library above the project.
            return NONE if source_role == _VENDORED != target_role else WEAK
        if kind not in self.kinds or (edge[1] == target and is_entry(target)) or is_one_module(edge):
            return WEAK
        # Deferring an import of a file in the same folder, or below it, is the accepted cure for a cycle.
        # It is also how a registry loads the plug-ins that import it.
        if edge[0] == source and (
            kind != _RUNTIME or is_entry(source) or (edge[1] == target and has_harmless_cycles(source))
        ):
            return WEAK
        # A site's table of routes mounts those of its apps, though it often lies beside what they build on.
        if is_route_table(source) and is_route_table(target):
            return WEAK
        # The build orders these. Shared code uses what each platform supplies, though it lies below them.
        return WEAK if joins_variants(source, target) else BINDING


def can_form_cycle(source: str, target: str) -> bool:
    """Does this runtime edge count towards a cycle of files?

    It does not where the language loads cycles safely. And a package's files may take names from its
    entry file, even as that re-exports them.
    """
    return not (has_harmless_cycles(source) or (is_entry(target) and source.startswith(folder_of(target))))


def strength_of(imports: EdgeKinds) -> int:
    """The number of imports, weighed by kind. A warning needs much more of this against it than for it."""
    return sum(map(KIND_WEIGHTS.__getitem__, imports.values()))


def weight_of(edge: SiblingEdge, imports: EdgeKinds) -> int:
    """The weight by which a tangle is ordered. The breadth of what is used, less if few use it."""
    if len(imports) == 1:
        return strength_of(imports)
    users, used = _breadth(edge, imports, end=0), _breadth(edge, imports, end=1)
    return isqrt(min(users, used) * used)


def _breadth(edge: SiblingEdge, imports: EdgeKinds, end: int) -> int:
    """How much of the sibling at one end takes part in an edge."""
    files = list(map(itemgetter(end), imports))
    strongest = dict(zip(files, imports.values(), strict=True))
    if len(strongest) < len(files) and len(set(imports.values())) > 1:
        for path, kind in zip(files, imports.values(), strict=True):
            if kind > strongest[path]:
                strongest[path] = kind
    # A file that is itself the sibling has no broader way to take part, so each import counts in full.
    power = _REPEATS if is_folder(edge[end]) else 1
    return sum(round(KIND_WEIGHTS[strongest[path]] * count**power) for path, count in Counter(files).items())


def usual_place(sibling: str) -> int:
    """-1 for a name that usually stands at the bottom, 1 for one at the top, and otherwise 0."""
    return _place_of_name(sibling.removesuffix("/").rpartition("/")[2])


@lru_cache(maxsize=1 << 12)
def _place_of_name(name: str) -> int:
    return _USUAL_PLACES.get(name.partition(".")[0].strip("_").lower(), 0)
