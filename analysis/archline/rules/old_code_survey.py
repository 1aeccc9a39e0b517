"""Decides which inferred findings fail a survey: a check in which nothing tells new code from old.

Maintainers have lived with that code, and most of what goes against the order there is by design. So a
finding fails only for a harm that can be named, or a lopsided case. See docs/methods/warnings.md.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from archline.graph.algorithms import components, shortest_path
from archline.graph.codebase import Codebase
from archline.graph.imports import FileEdge, Import, Kind, Role
from archline.graph.paths import basename, is_within
from archline.languages.file_names import has_harmless_cycles, is_entry
from archline.languages.registry import language_of
from archline.rules.build.imported_tests import framework_loaded_by, ships_with
from archline.rules.build.product import may_serve_tests
from archline.rules.codes import CYCLE, INFERRED, TEST_IMPORT, UPWARD
from archline.rules.findings import Finding, Span, Step, span_of
from archline.structure.order.nesting import Nesting, named_apart
from archline.structure.order.policy import can_form_cycle, usual_place
from archline.structure.order.sibling_graph import SiblingEdge, is_folder

_FEW, _SEVERAL = 3, 5
_MAIN_SHARE = 0.75  # The children of a folder with this share of a product's files are its main parts.
# How many imports must go down for each one that goes up. A name such as `utils` is evidence too.
_LOPSIDED, _LOPSIDED_IF_NAMED_LOW = 25, 10
_SMALL_TANGLE = 10  # In a larger one, parting two files changes little.
_MOST_NAMES = 2
_DEFINITION = re.compile(r"(?:def|class) ")
_EXCUSE = re.compile(r"(?:#|//|/\*).*(?:circular|\bcycl|import.cycle|no-cycle|E402|isort)", re.IGNORECASE)
_IMPLEMENTATION = re.compile(r"(?:^|/)_?(?:internals?|impl|private|detail)/$")
_SEEDING = re.compile(r"(?:^|[/_-])(?:seed|populate)")


def surveyed(
    findings: Sequence[Finding],
    codebase: Codebase,
    nesting: Nesting,
    text_of: Callable[[str], str | None],
    is_shown: Callable[[str], bool],
) -> list[Finding]:
    """The same findings, in the same order. Those without strong evidence have become hints.

    Bad imports never excuse each other: if only their number lets the shown files pass, one still fails.
    """
    evidence = _Evidence(findings, codebase, nesting, text_of)
    # A project with hardly any findings keeps to its order, so each exception stands out. A flagrant one is
    # no sign of the contrary.
    counted = (each for each in findings if each.code in INFERRED and not evidence.is_flagrant(each))
    is_orderly = _are_few(counted)

    def judged(finding: Finding) -> Finding:
        hint = replace(finding, severity="hint")
        if finding.code == TEST_IMPORT and (reason := _why_harmless(finding, codebase)):
            return replace(hint, message=reason)
        if finding.code not in INFERRED or finding.severity == "hint":
            return finding
        if is_orderly:
            return finding if evidence.is_exception(finding) else hint
        return evidence.proven(finding) or hint

    verdicts = list(map(judged, findings))
    if any(each.severity != "hint" and is_shown(each.path) for each in verdicts):
        return verdicts
    clearest = _clearest([each for each in findings if each.code in INFERRED], evidence, is_shown)
    return [clearest.get(finding, verdict) for finding, verdict in zip(findings, verdicts, strict=True)]


def _are_few(findings: Iterable[Finding]) -> bool:
    return not any(islice(findings, _FEW, None))


def _clearest(
    inferred: Sequence[Finding], evidence: "_Evidence", is_shown: Callable[[str], bool]
) -> dict[Finding, Finding]:
    """Of the findings that would each fail but for other bad imports, the clearest, and how it is told.

    Failing them all would bury an old project in findings that are mostly by design.
    """
    candidates = [each for each in inferred if each.severity != "hint" and is_shown(each.path)]
    told = {each: proven for each in candidates if (proven := evidence.proven(each, is_alone=True))}
    by_design = (each for each in inferred if each.severity == "hint" or not evidence.is_exception(each))
    if not told and _are_few(by_design):
        told = {each: each for each in candidates if evidence.is_exception(each)}
    if not told:
        return {}
    clearest = min(told, key=evidence.doubt)
    others = f" It stands for {len(told):,} such findings, and the others are hints." * (len(told) > 1)
    message = told[clearest].message + others
    return {clearest: replace(told[clearest], message=message, cause=message)}


def _why_harmless(test_import: Finding, codebase: Codebase) -> str | None:
    source, target = test_import.path, test_import.target or ""
    if _SEEDING.search(source) and not _users(codebase, source):
        return "A command that seeds data imports a test. The rest of the product does not load it."
    if ships_with(codebase, source, target) and not framework_loaded_by(codebase, target):
        return "Product code imports a test's helper, which is in its package and loads no test framework."
    return None


def _users(codebase: Codebase, path: str) -> list[str]:
    """The sources that need the file for more than its types."""
    importers = (each for each in codebase.importers.get(path, ()) if codebase.roles[each] is Role.SOURCE)
    return [each for each in importers if codebase.edges[each][path].kind > Kind.TYPE]


def _may_be_mutual(edge: SiblingEdge) -> bool:
    """A facade and the folders beside it use each other by design, as do an interface and its `internal/`.

    And where the higher sibling has a name such as `utils`, the order is more likely wrong than the import.
    """
    if place := usual_place(edge[1]):
        return place < 0
    return not all(map(is_folder, edge)) or any(map(_IMPLEMENTATION.search, edge))


def _is_main_export(name: str, path: str) -> bool:
    """A file exists for its default export or its namesake, so moving that out would only move the cycle."""
    return name in ("default", basename(path).partition(".")[0])


class _Case(NamedTuple):
    told: str  # The evidence and the cure.
    back: FileEdge | None  # An import that goes the other way, from the one file or to the other.


class _Evidence:
    """What the code around an import says about whether it is worth mending."""

    def __init__(
        self,
        findings: Sequence[Finding],
        codebase: Codebase,
        nesting: Nesting,
        text_of: Callable[[str], str | None],
    ) -> None:
        self._codebase, self._nesting, self._text_of = codebase, nesting, text_of
        self._imports: dict[str, dict[str, list[FileEdge]]] = {}  # By the sibling at either end.
        self._higher_siblings: dict[str, set[str]] = defaultdict(set)  # Those that each file imports.
        self._blamed = {(each.path, each.target) for each in findings if each.code in INFERRED}
        for each in findings:
            if each.code == UPWARD:
                self._higher_siblings[each.path].add(nesting.fork(each.path, each.target or "")[1][1])

    def is_exception(self, finding: Finding) -> bool:
        """In an orderly project: does it close a cycle of files, or join siblings that have an order?"""
        source, target = finding.path, finding.target or ""
        if (language := language_of(source)) and language.forbids_package_cycles:
            return False  # Its packages have an order, and a subfolder is often made just to keep to that.
        return (
            finding.code == CYCLE
            or not _may_be_mutual(self._nesting.fork(source, target)[1])
            or (not is_entry(target) and target in self._tangle_of(source))
        )

    def is_flagrant(self, finding: Finding) -> bool:
        """Does it go up between two folders as the file loads, with no sign that this is by design?"""
        source, target = finding.path, finding.target or ""
        edge = self._nesting.fork(source, target)[1]
        return (
            finding.code == UPWARD
            and finding.severity != "hint"
            and all(map(is_folder, edge))
            and not (_may_be_mutual(edge) or has_harmless_cycles(target) or self._is_usual(source, target))
            and not self._has_excuse(source, target)
        )

    def _is_usual(self, source: str, target: str) -> bool:
        """A deferred import is a workaround already, and an entry file is what its folder offers."""
        return self._codebase.edges[source][target].kind < Kind.RUNTIME or is_entry(target)

    def doubt(self, finding: Finding) -> tuple[bool, int, Span]:
        """Least for a plain import with a short way back."""
        source, target = finding.path, finding.target or ""
        is_deliberate = self._is_usual(source, target) or self._has_excuse(source, target)
        return is_deliberate, len(finding.chain), finding.span

    def proven(self, finding: Finding, is_alone: bool = False) -> Finding | None:
        """The finding, told in terms of its strong evidence, if it has any.

        If it `is_alone`, no other import that goes against the order weakens that evidence.
        """
        source, target = finding.path, finding.target or ""
        if self._is_usual(source, target):
            return None
        case = self._needless_cycle(source, target, is_alone)
        # One more cycle through the two files can shift the blame to the import that leads back.
        if case is None and is_alone and (turned := self._needless_cycle(target, source, is_alone)):
            case = _Case(turned.told, (target, source))
        if case is None and finding.code == UPWARD:
            case = self._lopsided_order(source, target, is_alone)
        if case is None or self._has_excuse(source, target):
            return None
        chain = (self._step(*case.back),) if case.back else ()
        return replace(finding, message=case.told, cause=case.told, chain=chain)

    def _step(self, source: str, target: str) -> Step:
        site = self._site(source, target)
        return Step(span_of(source, site), target)

    # Imports that go up between folders

    def _lopsided_order(self, source: str, target: str, is_alone: bool) -> _Case | None:
        """One main part of the product builds on another, and only a few imports go the other way."""
        folder, edge = self._nesting.fork(source, target)
        lower, higher = edge
        if _may_be_mutual(edge) or not self._is_at_fault(source, target, edge, is_alone):
            return None
        up, down = len(self._imports_along(edge)), self._imports_along((higher, lower))
        ratio = _LOPSIDED_IF_NAMED_LOW if usual_place(lower) < 0 else _LOPSIDED
        counted = min(up, 1) if is_alone else up
        if not (
            0 < counted <= _FEW and len(down) >= ratio * counted and self._holds_main_parts(folder, source)
        ):
            return None
        here, there = named_apart(edge)
        order = f"{here} is below {there}: {len(down):,} imports go down, and {up:,} up."
        if any(self._holds(higher, each) for each in self._codebase.edges[target]):
            cure = "Have the higher part pass in what the lower one uses."
        else:
            cure = f"{basename(target)} needs nothing of {there}, so what is used of it belongs lower."
        related = (each for each in down if each[0] == target or each[1] == source)
        back = min(related, key=lambda each: (each[0] != target, each[1] != source, each), default=None)
        return _Case(f"{order} {cure}", back)

    def _is_at_fault(self, source: str, target: str, edge: SiblingEdge, is_alone: bool) -> bool:
        """Is it the import that should change, and can it?"""
        others = [
            user for user in _users(self._codebase, target) if not any(self._holds(end, user) for end in edge)
        ]
        if is_alone:
            others = [user for user in others if (user, target) not in self._blamed]
        return not (
            # A script, a shim or a test's helper holds up nothing.
            not _users(self._codebase, source)
            or may_serve_tests(basename(source))
            # A file that reaches up in many directions is itself what lies too low.
            or (len(self._higher_siblings[source]) >= _FEW and not is_alone)
            # What many other folders use is their interface to this one, and rightly lies there.
            or len(others) >= _SEVERAL
            # In Java and C a cycle loads well, and a file that moves changes its name for every user.
            or has_harmless_cycles(target)
        )

    def _holds_main_parts(self, folder: str, source: str) -> bool:
        """The main parts of a product are its layers. The folders within one part work together as peers."""
        module, language = self._codebase.build_modules.of(source), language_of(source)
        top = module.folder if module and is_within(folder, module.folder) else ""
        product = [path for path in self._sources if is_within(path, top) and language_of(path) is language]
        return sum(path.startswith(folder) for path in product) >= _MAIN_SHARE * len(product)

    @cached_property
    def _sources(self) -> list[str]:
        return [path for path, role in self._codebase.roles.items() if role is Role.SOURCE]

    def _holds(self, sibling: str, path: str) -> bool:
        return path.startswith(sibling) and sibling in self._nesting.lineage(path)

    def _imports_along(self, edge: SiblingEdge) -> list[FileEdge]:
        lower, higher = edge
        if lower not in self._imports:
            edges, roles = self._codebase.edges, self._codebase.roles
            self._imports[lower] = defaultdict(list)
            for source in self._sources_in[lower]:
                for target, each in edges[source].items():
                    if each.kind > Kind.TYPE and roles[target] is not Role.TEST:
                        for sibling in self._nesting.lineage(target):
                            self._imports[lower][sibling].append((source, target))
        return self._imports[lower][higher]

    @cached_property
    def _sources_in(self) -> dict[str, list[str]]:
        sources: dict[str, list[str]] = defaultdict(list)
        for path in self._sources:
            for sibling in self._nesting.lineage(path):
                sources[sibling].append(path)
        return sources

    # Cycles of files

    def _needless_cycle(self, source: str, target: str, is_alone: bool) -> _Case | None:
        """Two files that each serve several others, and that only a minor name or two tie together."""
        if is_entry(source) or target not in self._loads(source) or source not in self._loads(target):
            return None
        names = sorted({name for link in self._codebase.links_between(source, target) for name in link.names})
        is_needless = (
            0 < len(names) <= _MOST_NAMES
            and not any(_is_main_export(name, target) for name in names)
            and all(len(_users(self._codebase, path)) >= _SEVERAL for path in (source, target))
            and (is_alone or self._is_only_tie(source, target))
            and not (self._is_late(source, target) or self._is_late(target, source))
            and not self._has_excuse(target, source)
        )
        if not is_needless:
            return None
        tie = f"{source} and {target} import each other, the first only for {' and '.join(names)}."
        return _Case(f"{tie} Move that to a third file, or pass it in.", (target, source))

    def _loads(self, path: str) -> list[str]:
        edges = self._codebase.edges[path]
        return [each for each in edges if edges[each].kind == Kind.RUNTIME and can_form_cycle(path, each)]

    def _tangle_of(self, path: str) -> list[str]:
        return components([path], self._loads)[-1]

    def _is_only_tie(self, source: str, target: str) -> bool:
        """Is their tangle small, and would they be in none together without this import?"""
        tangle = self._tangle_of(source)
        if len(tangle) > _SMALL_TANGLE:
            return False
        rest = {path: [each for each in self._loads(path) if each in tangle] for path in tangle}
        rest[source].remove(target)
        return shortest_path(source, target, rest.__getitem__) is None

    # Signs that the author knows

    def _is_late(self, source: str, target: str) -> bool:
        """An import below a definition was put there to make a cycle load."""
        site, lines = self._written(source, target)
        return any(map(_DEFINITION.match, lines[: site.line]))

    def _has_excuse(self, source: str, target: str) -> bool:
        """Does a comment on the import, or just above it, speak of a cycle or hold it in its place?"""
        site, lines = self._written(source, target)
        return any(map(_EXCUSE.search, lines[max(site.line - _FEW, 0) : site.end_line + 1]))

    def _written(self, source: str, target: str) -> tuple[Import, list[str]]:
        return self._site(source, target), (self._text_of(source) or "").split("\n")

    def _site(self, source: str, target: str) -> Import:
        site = self._codebase.strongest_import(source, target)
        assert site is not None
        return site
