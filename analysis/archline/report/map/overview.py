"""What the text map and the diagrams say about the imports between the parts of a stack."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from archline.api.analysis.architecture import Architecture
from archline.api.analysis.stack import Part, Stack, common_folder, set_aside, stack_of
from archline.api.snapshot import GraphSnapshot, Snapshot
from archline.graph.imports import Kind
from archline.report.map.marked_imports import NodePair, against_order, reported, wrong_term
from archline.report.terminal_text import counted, printable

_PLACES_NAMED = 2


class Overview(Struct, frozen=True):
    """Pairs are of the stack's parts, and the counts are of direct edges between files."""

    architecture: Architecture
    stack: Stack
    of_files: bool  # Each part is one file.
    sound: Mapping[NodePair, int]
    wrong: Mapping[NodePair, int]
    users: Sequence[int]  # Of each node, as a lens counts them.
    wrong_in_all: int  # With those inside a part.
    term: str  # What to call a wrong import.

    def builds_on(self, number: int) -> list[str]:
        """The names of the parts on its level or below that it soundly imports, the most used first."""
        above, uses = self.stack.parts[number], Counter[str]()
        for (user, used), count in self.sound.items():
            below = self.stack.parts[used]
            if user == number and below.name != above.name and below.row >= above.row:
                uses[below.name] += count
        return [name for name, _ in uses.most_common()]

    def first_to_read(self, part: Part) -> str:
        return self.architecture.graph.nodes[starting_node(self.architecture, part)]

    def fold_label(self, parts: Sequence[Part]) -> str:
        """The name of several parts that have no room of their own."""
        if len(parts) == 1:
            return parts[0].name
        folder = "" if self.of_files else common_folder(self.architecture, parts)
        if folder.count("/") > 1:
            return f"{len(parts):,} more in {folder.split('/')[-2]}/"
        return counted(len(parts), "more file" if self.of_files else "more subsystem")


def starting_node(architecture: Architecture, part: Part) -> int:
    """Its file that is both most used and most built from others."""
    centrality = architecture.centrality
    return max(part.nodes, key=lambda n: (centrality.in_degree[n] + 1) * (centrality.out_degree[n] + 1))


def aside_sentence(architecture: Architecture) -> str:
    """How many files are set aside, and where most of them are. Empty if there are none."""
    told = []
    for role, sizes in set_aside(architecture).items():
        places = [name for name, _ in sizes.most_common() if name != role][:_PLACES_NAMED]
        names = ["/".join(place.split("/")[-2:]) for place in places]
        more = ", …" * (len(names) < len(sizes))
        told.append(counted(sizes.total(), f"{role} file") + f" ({', '.join(names)}{more})" * bool(names))
    return printable(f"Set aside: {' and '.join(told)}.") if told else ""


def snapshot_overview(snapshot: GraphSnapshot, seed: int = 0) -> Overview:
    architecture, graph = snapshot.architecture(seed), snapshot.state.direct
    if isinstance(snapshot, Snapshot):
        wrong = reported(architecture, snapshot.check())
    else:
        wrong = against_order(architecture, zip(graph.sources, graph.targets, graph.kinds, strict=True))
    edges = zip(graph.sources, graph.targets, graph.kinds, strict=True)
    users = [snapshot.state.users.count(snapshot.state.scope.from_root(path)) for path in graph.nodes]
    return overview_of(architecture, [(a, b) for a, b, kind in edges if kind != Kind.TEST], wrong, users)


def overview_of(
    architecture: Architecture, edges: Sequence[NodePair], wrong: Mapping[NodePair, str], users: Sequence[int]
) -> Overview:
    stack = stack_of(architecture)
    of_files = stack.says_little()
    if of_files:
        stack = stack_of(architecture, of_files=True)
    part = stack.part_of

    def tally(pairs: Iterable[NodePair]) -> Counter[NodePair]:
        return Counter((part[a], part[b]) for a, b in pairs if 0 <= part[a] != part[b] >= 0)

    sound = tally(edge for edge in edges if edge not in wrong)
    return Overview(
        architecture, stack, of_files, sound, tally(sorted(wrong)), users, len(wrong), wrong_term(wrong)
    )
