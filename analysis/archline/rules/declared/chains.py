"""Judges the rules that follow chains of imports: layers, independence and bans."""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import pairwise
from operator import or_

from archline.graph.imports import FileEdge, Role
from archline.rules.declared.base import (
    BASELINED,
    NEW,
    CheckContext,
    DeclaredLayer,
    RuleChecker,
    Ruling,
    whole,
)
from archline.rules.declared.indirect_imports import RECORDED, Corridor
from archline.rules.module_tree import Unit, owners
from archline.rules.suppression.baseline import CHAIN_END
from archline.settings import rules
from archline.settings.loaded import DeclaredRule
from archline.settings.patterns import is_wild, parse_layer

# Most files lead to a shared core, and few lead to any one container. Past this many, search backwards.
_FEW_CONTAINERS = 8
_MOST_GUESSES = 5

Members = tuple[dict[str, int], dict[str, int]]  # The targets that each file is, and those forbidden to it.


class ChainChecker(RuleChecker):
    def __init__(
        self, declared: DeclaredRule, context: CheckContext, is_indirect: bool, external: Iterable[str] = ()
    ) -> None:
        super().__init__(declared, context, external)
        self._standings: dict[str, dict[str, int]] = {}
        self._guesses: dict[FileEdge, int] = {}  # The edges taken for new, each with its true standing.
        self._groups: list[Members] = []  # Each is checked apart.
        self._is_indirect = is_indirect
        self._corridors: list[Corridor] = []
        self._holders: dict[str, list[int]] = {}  # For each file, the corridors that hold its edges.
        self._goals: dict[str, list[int]] = {}  # When searching backwards, those that start from it.

    def why_idle(self) -> str | None:
        for targets, forbidden in self._groups:
            present = reduce(or_, set(targets.values()), 1 if self._external else 0)
            if any(bits & present and self.reads(path) for path, bits in forbidden.items()):
                return None
        return "no file that it reads has another that it may not import"

    def start(self) -> None:
        importers = self._importers if len(self._groups) > _FEW_CONTAINERS else None
        self._corridors = [
            Corridor(*each, self._edges, self._is_indirect, importers) for each in self._groups
        ]
        for number, corridor in enumerate(self._corridors):
            for path in corridor.edges:
                self._holders.setdefault(path, []).append(number)
            for path in corridor.goals() if importers else ():
                self._goals.setdefault(path, []).append(number)
        self._guess_new_links()

    def _headline(self, number: int, source: str, target: str) -> str:
        """What is wrong with a chain between these two members of a corridor."""
        raise NotImplementedError

    def _edges(self, path: str) -> Mapping[str, int]:
        if path not in self._standings:
            standings = self._standings[path] = self.standings(path)
            for target in standings.keys() & self.baselined(path, CHAIN_END):
                standings[target] += RECORDED
            for module in standings.keys() - self.units.projects.keys() if self._external else ():
                self._groups[0][0][module] = 1  # Every banned package is the first target.
        return self._standings[path]

    def _importers(self, path: str) -> Iterable[str]:
        return self.context.codebase.importers.get(path, ())

    def update(self, touched: Iterable[str]) -> set[str]:
        super().update(touched)
        affected = {
            path for file_edge in list(self._guesses) for path in self._guess(file_edge, is_new=False)
        }
        before = {path: self._standings.pop(path, None) for path in touched}
        affected |= self._refresh([path for path, edges in before.items() if edges != self._edges(path)])
        return affected | self._guess_new_links()

    def _refresh(self, paths: list[str]) -> set[str]:
        affected: set[str] = set()
        numbers: Iterable[int] = range(len(self._corridors) if paths else 0)
        if len(self._corridors) > _FEW_CONTAINERS:
            near = {*paths, *(target for path in paths for target in self._edges(path))}
            numbers = {
                n for path in near for each in (self._holders, self._goals) for n in each.get(path, ())
            }
        for number in numbers:
            for path in self._corridors[number].update(paths):
                affected.add(path)
                if number not in (holders := self._holders.setdefault(path, [])):
                    holders[:] = sorted([*holders, number])
        return affected

    def suspects(self) -> Iterable[str]:
        return self._holders

    def _verdicts(self, path: str) -> dict[str, tuple[int, int, int]]:
        """By target: the first corridor that blames the edge, the edge's standing, and the bits."""
        return {
            target: (number, standing, bits)
            for number in reversed(self._holders.get(path, ()))
            for target, standing, bits in self._corridors[number].verdicts(path)
        }

    def rulings(self, path: str) -> Iterator[Ruling]:
        verdicts = self._verdicts(path)
        imports = self.imports(path) if verdicts else {}
        for target, (number, standing, bits) in verdicts.items():
            files = self._corridors[number].chain(path, target, standing, bits)
            message, chain = self._headline(number, files[0], files[-1]), tuple(pairwise(files))
            if len(chain) > 1:
                names = " -> ".join([self.units.modules.get(file, file) for file in files])
                message += f" It does so through {names}."
            violation = self.violation(
                (path, target), message, self.is_known(standing), chain if chain[1:] else ()
            )
            yield Ruling(violation, whole(imports[target]))

    def chain_ends(self, file_edges: Iterable[FileEdge]) -> set[FileEdge]:
        starts: dict[int, set[str]] = {}
        for source, target in file_edges:
            for number in self._holders.get(source, ()):
                starts.setdefault(number, set()).add(target)
        return {
            file_edge
            for number, files in starts.items()
            for file_edge in self._corridors[number].last_links(files)
        }

    def _guess_new_links(self) -> set[str]:
        """With a baseline and no history, blame the one link that many new chains share."""
        affected: set[str] = set()
        if self.context.reference or not self.context.has_baseline:
            return affected
        while len(self._guesses) < _MOST_GUESSES and len(chains := self._open_chains()) > 1:
            number, verdict = chains[0][0], chains[0][1:]
            counts = {}
            for file_edge in pairwise(self._corridors[number].chain(*verdict)):
                if (
                    file_edge not in self._guesses
                    and self._edges(file_edge[0])[file_edge[1]] % RECORDED < BASELINED
                ):
                    affected |= self._guess(file_edge, is_new=True)
                    counts[file_edge] = (
                        len(self._open_chains()) + self._is_blamed(file_edge) + len(self._guesses)
                    )
                    affected |= self._guess(file_edge, is_new=False)
            best = min(counts, key=counts.__getitem__)
            if counts[best] > len(chains) + len(self._guesses):
                break
            affected |= self._guess(best, is_new=True)
        return affected

    def _is_blamed(self, file_edge: FileEdge) -> bool:
        return file_edge[1] in self._verdicts(file_edge[0])

    def _open_chains(self) -> list[tuple[int, str, str, int, int]]:
        """The verdicts on indirect breaches that are neither excused nor yet put down to a new link."""
        return sorted(
            (number, path, target, standing, bits)
            for path in self._holders
            for target, (number, standing, bits) in self._verdicts(path).items()
            if standing < NEW and not (path in self._groups[number][0] and target in self._groups[number][0])
        )

    def _guess(self, file_edge: FileEdge, is_new: bool) -> set[str]:
        source, target = file_edge
        edges = self._standings[source] = dict(self._standings[source])
        if is_new:
            self._guesses[file_edge] = edges[target]
            edges[target] += NEW
        else:
            edges[target] = self._guesses.pop(file_edge)
        return self._refresh([source])


def _members(ranks: list[tuple[list[list[Unit]], bool]]) -> tuple[Members, dict[str, Unit]]:
    """Ranks come highest first, each with its parts and whether those are independent."""
    bits: dict[Unit, int] = {}
    forbidden: dict[Unit, int] = {}
    above, count = 0, 0
    for parts, is_independent in ranks:
        rank = (1 << len(parts)) - 1 << count
        for part in parts:
            for unit in part:
                bits[unit] = 1 << count
                forbidden[unit] = above | (rank ^ bits[unit] if is_independent else 0)
            count += 1
        above |= rank
    homes = owners(bits)
    return (
        {p: bits[unit] for p, unit in homes.items()},
        {p: forbidden[unit] for p, unit in homes.items()},
    ), homes


class IndependentChecker(ChainChecker):
    code = "independence-violation"

    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Independent) -> None:
        super().__init__(declared, context, rule.indirect)
        members, self._homes = _members([([[unit] for unit in self.find(rule.modules)], True)])
        self._groups.append(members)

    def _headline(self, number: int, source: str, target: str) -> str:
        return (
            f"{self._homes[source].name} may not import {self._homes[target].name}, as they are independent."
        )


class LayersChecker(ChainChecker):
    code = "layer-violation"

    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Layers) -> None:
        super().__init__(declared, context, rule.indirect)
        layers = [parse_layer(layer) for layer in rule.layers]
        named = [isinstance(layer, rules.Layer) for layer in rule.layers]
        self._homes: list[dict[str, Unit]] = []
        self._ranks: dict[Unit, DeclaredLayer] = {}
        self._strays: dict[str, Unit] = {}
        self._is_exhaustive = rule.exhaustive
        literal = [[text for text in layer.modules if not is_wild(text)] for layer in layers]
        wild = [[text for text in layer.modules if is_wild(text)] for layer in layers]
        for container in self.find(rule.containers) if rule.containers else [None]:
            ranks = []
            listed = [self.find(texts, container) for texts in literal]
            taken = {unit.name for units in listed for unit in units}  # A name counts before a wildcard.
            for depth, layer in enumerate(layers):
                matched = [unit for unit in self.find(wild[depth], container) if unit.name not in taken]
                units = listed[depth] + matched
                ranks.append(
                    ([[unit] for unit in units] if layer.independent else [units], layer.independent)
                )
                start = len(container.name) + 1 if container and container.depth else 0
                for unit in units:
                    name = layer.name if named[depth] else unit.name[start:]
                    self._ranks[unit] = DeclaredLayer(name, len(layers) - depth, len(layers))
            members, homes = _members(ranks)
            self._groups.append(members)
            self._homes.append(homes)
            if rule.exhaustive:
                self._find_strays(container, homes, self.find(rule.exempt, container))

    def _find_strays(self, container: Unit | None, homes: dict[str, Unit], exempt: list[Unit]) -> None:
        """Note a file of each unit that lies beside the layers."""
        placed = homes.keys() | owners(exempt).keys()
        roles = self.context.codebase.roles
        parents = [container] if container else {self.units.parent_of(unit) for unit in set(homes.values())}
        for child in (child for parent in parents for child in parent.children.values()):
            files = [path for path in child.files() if path not in placed]
            # Layers that are written out in full often have tests beside them.
            if files := [path for path in files if container or roles[path] != Role.TEST]:
                first = min(files, key=lambda path: (path not in child.own, path))
                self._strays[first] = max(child, self._strays.get(first, child), key=lambda unit: unit.depth)

    def _headline(self, number: int, source: str, target: str) -> str:
        lower, upper = self._homes[number][source], self._homes[number][target]
        (here, level, _), (there, other_level, _) = self._ranks[lower], self._ranks[upper]
        if level == other_level:
            return f"{lower.name} may not import {upper.name}, as they are independent."
        if lower.name.endswith(here) and upper.name.endswith(there):
            return f"{lower.name} may not import {upper.name}, which is a higher layer."
        return f"{lower.name} (layer {here}) may not import {upper.name} (layer {there}), which is higher."

    def why_idle(self) -> str | None:
        return None if self._is_exhaustive else super().why_idle()

    def suspects(self) -> Iterable[str]:
        return [*super().suspects(), *self._strays]

    def rulings(self, path: str) -> Iterator[Ruling]:
        yield from super().rulings(path)
        if stray := self._strays.get(path):
            was_there = self.context.excuses_reference and any(map(self.context.earlier_path, stray.files()))
            known = was_there or any("" in self.baselined(file, self.code) for file in stray.files())
            yield Ruling(self.violation((path, ""), f"{stray.name} is in no layer.", known), ())

    def approves(self, source: str, target: str) -> bool:
        spans = (
            homes[source] is not homes[target] for homes in self._homes if source in homes and target in homes
        )
        return any(spans) or super().approves(source, target)

    def layers(self) -> Mapping[str, DeclaredLayer]:
        return {path: self._ranks[unit] for homes in self._homes for path, unit in homes.items()}


class ForbiddenChecker(ChainChecker):
    code = "forbidden-import"

    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Forbidden) -> None:
        super().__init__(declared, context, rule.indirect, rule.external)
        sources, banned = self.find(rule.sources), self.find(rule.to)
        self._sources, self._banned = owners(sources), owners(banned)
        self._groups.append(_bans([set(u.files()) for u in sources], [set(u.files()) for u in banned]))

    def _headline(self, number: int, source: str, target: str) -> str:
        banned = self._banned[target].name if target in self._banned else target
        return f"{self._sources[source].name} may not import {banned}."


def _bans(sources: list[set[str]], banned: list[set[str]]) -> Members:
    """Each pair stands alone. Where one holds the other, the inner one is taken out of the outer."""
    every_source = set[str]().union(*sources)
    # Targets that overlap no source are alike to all, and share the first bit with external packages.
    overlapping = [files for files in banned if not files.isdisjoint(every_source)]
    targets = dict.fromkeys(every_source, 0)
    targets.update((path, 1) for files in banned if files.isdisjoint(every_source) for path in files)
    within: dict[str, list[int]] = {}
    for number, files in enumerate(overlapping, 1):
        for path in files:
            targets[path] = targets.get(path, 0) | 1 << number
            within.setdefault(path, []).append(number)
    count = len(overlapping) + 1
    every_target, forbidden = (1 << count) - 1, dict.fromkeys(every_source, 0)
    for files in sources:
        bits = every_target
        for number in sorted({number for path in files for number in within.get(path, ())}):
            if rest := overlapping[number - 1] - files:
                bits = bits & ~(1 << number) | 1 << count
                for path in rest:
                    targets[path] |= 1 << count
                count += 1
        for path in files:
            forbidden[path] |= bits & ~targets[path]
    return targets, forbidden
