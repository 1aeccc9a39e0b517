"""What a full search finds. Every local run until the next full one starts from it."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import basename, join, parent
from archline.settings.model import SpecialFiles
from archline.structure.clustering.rows import Row, uses_of
from archline.structure.clustering.subsystems.assign import Homes
from archline.structure.clustering.subsystems.folder_cut import home_of
from archline.structure.clustering.subsystems.groups import Interior
from archline.structure.clustering.subsystems.naming import TOP_LEVEL, first_free, kept_names, name_homes
from archline.structure.clustering.subsystems.node_names import place_of
from archline.structure.clustering.subsystems.special import Census
from archline.structure.clustering.subsystems.test_files import majority, mirrored, namesake, pull, tested

TESTS = "tests"


class Plan(Struct, frozen=True):
    graph: Graph
    corrections: SpecialFiles
    bar: float  # The degree above which a file is omnipresent.
    dotted: bool
    opened: frozenset[str]
    crowded: frozenset[str]
    of_home: Mapping[str, str]  # The subsystem of each closed folder, and of an opened one's own files.
    of_place: Mapping[str, str]  # The subsystem of each own file of an opened folder.
    by_last_step: Mapping[str, str]  # The subsystems that the last step of their name is enough to tell.
    # These are by path.
    special: Mapping[str, str]
    degrees: Mapping[str, int]  # Of every file but the tests.
    subsystems: Mapping[str, str]
    groups: Mapping[str, str] = {}
    leads: Mapping[str, str] = {}

    def by_folder(self, path: str) -> str:
        """The subsystem that the file's folder suggests. A new folder beside subsystems is a new one."""
        home = home_of(parent(place_of(path, self.dotted)), self.opened)
        if home in self.of_home:
            return self.of_home[home]
        # Its name follows its siblings': `contrib/polls` beside `contrib/admin`.
        beside = (name for other, name in self.of_home.items() if other and parent(other) == parent(home))
        name = join(parent(next(beside, "")), basename(home)) or TOP_LEVEL
        return first_free([name, home or name], set(self.subsystems.values()))

    def by_ties(self, graph: Graph, row: Row) -> str | None:
        """The subsystem that has most of a file's ties, if one has. All files have ties to special ones."""
        pulls = self._pulls(graph, row)
        return majority((subsystem, force) for path, subsystem, force in pulls if path not in self.special)

    def of_test(self, graph: Graph, node: int) -> str:
        """The subsystem whose folder the test is in, or else the one that it imports or is named after."""
        place = place_of(graph.nodes[node], self.dotted)
        home = home_of(parent(place), self.opened)
        if home not in self.opened and home in self.of_home:
            return self.of_home[home]
        if named := namesake(place, self.of_place) or mirrored(place, self.by_last_step):
            return named
        pulls = self._pulls(graph, uses_of(graph, node))
        imports = [
            (place_of(path, self.dotted), name, force, path in self.special) for path, name, force in pulls
        ]
        return tested(place, imports) or TESTS

    def _pulls(self, graph: Graph, row: Row) -> list[tuple[str, str, float]]:
        named = [(graph.nodes[other], weight) for other, weight in row]
        return [
            (path, self.subsystems[path], pull(weight, self.degrees[path]))
            for path, weight in named
            if path in self.degrees
        ]


def draw_plan(graph: Graph, corrections: SpecialFiles, seed: int, earlier: Mapping[str, str]) -> Plan:
    """`earlier` has the subsystems that files had, whose names are kept where they still fit."""
    census = Census(graph)
    homes = Homes(graph, census, corrections, seed)
    names = name_homes({*homes.of_node.values(), *homes.of_folder.values()}, homes.crowded, homes.tree)
    found = {graph.nodes[node]: names[home] for node, home in sorted(homes.of_node.items())}
    kept = kept_names(found, {path: earlier[path] for path in found if path in earlier})
    names = {home: kept.get(name, name) for home, name in names.items()}
    narrow = [name for home, name in names.items() if not homes.tree.is_trunk(home)]
    steps = Counter(map(basename, narrow))
    subsystems = {path: kept.get(name, name) for path, name in found.items()}
    plan = Plan(
        graph,
        corrections,
        census.bar,
        homes.dotted,
        homes.opened,
        homes.crowded,
        {home_of(folder, homes.opened): names[home] for folder, home in homes.of_folder.items()},
        {place: names[home] for place, home in homes.loose_places()},
        {basename(name): name for name in narrow if steps[basename(name)] == 1},
        {graph.nodes[node]: kind for node, kind in homes.special.items()},
        {graph.nodes[node]: census.degrees[node] for node in homes.of_node},
        subsystems,
    )
    tests = (node for node, role in enumerate(graph.roles) if role == Role.TEST)
    subsystems = subsystems | {graph.nodes[node]: plan.of_test(graph, node) for node in tests}
    interior = Interior(graph, dict(enumerate(map(subsystems.__getitem__, graph.nodes))), plan.special)
    groups = interior.named(interior.search(seed), plan.dotted, {})
    return replace(plan, subsystems=subsystems, groups=groups, leads=interior.leads(groups))
