"""Decides which verdict speaks for an edge, where several checks find fault with it.

A declared rule comes first, then the build, and then inference. So one import gets one finding.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from msgspec.structs import replace

from archline.graph.codebase import Codebase, Reference
from archline.graph.imports import FileEdge, Link
from archline.graph.paths import parent
from archline.rules.broken_imports import BrokenImports
from archline.rules.build.checker import BuildChecker
from archline.rules.codes import UPWARD
from archline.rules.declared.rule_set import RuleSet
from archline.rules.findings import Violation
from archline.rules.ignore_comments import IgnoreComment, are_covered
from archline.rules.moved_imports import may_have_moved
from archline.settings.loaded import LoadedSettings
from archline.structure.order.sibling_graph import fork

if TYPE_CHECKING:
    from archline.rules.earlier_violations import EarlierViolations
    from archline.rules.inferred.checker import InferredChecker
    from archline.rules.inferred.moved_files import WithMovedFiles
    from archline.rules.inferred.since_baseline import SinceBaseline

    Inference = InferredChecker | SinceBaseline | WithMovedFiles


class Checks(Protocol):
    """The checks whose verdicts are weighed, as they stand after the last change."""

    @property
    def rule_set(self) -> RuleSet: ...

    @property
    def ignores(self) -> Mapping[str, Sequence[IgnoreComment]]: ...

    def build_checker(self) -> BuildChecker: ...

    def broken_imports(self) -> BrokenImports | None: ...

    def looks_for(self, code: str, path: str) -> bool: ...

    def inferred_links(self, code: str, source: str, target: str) -> list[Link]: ...

    def note_quoted(self, path: str, shown_in: str) -> None: ...


class Precedence:
    def __init__(
        self,
        checks: Checks,
        codebase: Codebase,
        loaded: LoadedSettings,
        reference: Reference | None,
        excuses_reference: bool,
    ) -> None:
        self._checks, self._codebase, self._loaded = checks, codebase, loaded
        self._reference, self._excuses_reference = reference, excuses_reference
        self._may_have_moved: set[str] = set()

    def take_outdated(self) -> set[str]:
        """The files whose verdicts depend on what any other file has lost, and so on every change."""
        outdated, self._may_have_moved = self._may_have_moved, set()
        return outdated

    def declared(self, path: str) -> list[Violation]:
        """A file's violations of the rules. A move can make one known, or new."""
        found = self._checks.rule_set.violations(path)
        # A chain through a header that many share says nothing of which calls the file itself makes.
        faults = {(each.code, each.contract, each.target) for each in found if not each.chain}
        return [
            replace(each, known=self._is_known(each))
            for each in found
            # An include or import that breaks a rule speaks for the calls that it makes possible.
            if not (
                each.sites and all((each.code, each.contract, at.header) in faults for at, _ in each.sites)
            )
        ]

    def against_build(self, path: str, declared: list[Violation]) -> list[Violation]:
        """A file's violations of the build, on those imports that have no other finding."""
        found, broken = self._checks.build_checker().violations(path), self._checks.broken_imports()
        others = [
            *filter(self._speaks_for_edge, declared),
            *(broken.violations(path) if found and broken else ()),
        ]
        taken = {link.site for each in others for link, _ in each.sites}
        return [each for each in found if taken.isdisjoint(link.site for link, _ in each.sites)]

    def beside_rules(
        self, inferred: Violation, declared: list[Violation], inference: "Inference"
    ) -> Iterator[Violation]:
        """What is left of an inferred violation, given the declared ones on the same edge.

        Rules and settings can say that an import is not upward, but not that it closes no cycle.
        """
        checks = self._checks
        edge = source, _ = inferred.source, inferred.target
        if any(inferred.known or self._speaks_for_edge(each) for each in declared):
            return
        if all(_follows_include(source, link) for link in self._codebase.links_between(*edge)):
            return
        is_upward = inferred.code == UPWARD
        if is_upward and not (declared or self._is_allowed(edge)):
            yield inferred  # Even if its code is not asked for, it shows that a comment is in use.
            links = checks.inferred_links(UPWARD, *edge)
            if checks.looks_for(UPWARD, source) or are_covered(checks.ignores.get(source, ()), UPWARD, links):
                return
        cycle = inference.cycle_closed_by(edge) if is_upward else inferred
        # With no reference the blame can fall on any step of a cycle, so a rule may have blamed another.
        avoided: set[FileEdge] = set()
        while cycle and not self._reference and (steps := self._steps_against_rules(source, cycle.chain)):
            avoided |= steps
            cycle = inference.cycle_closed_by(edge, avoided)
        if cycle:
            yield cycle

    def _is_known(self, declared: Violation) -> bool:
        """A new import may only have followed its code, and an old one can break a rule from a new path."""
        reference, rules = self._reference, self._checks.rule_set
        if reference is None or not self._excuses_reference:
            return declared.known
        if declared.known:
            accepted = rules.context.baselined.get((declared.contract or "", declared.code), {})
            is_accepted = declared.target in accepted.get(declared.source, ())
            return is_accepted or not (reference.renames and self._earlier.comes_of_rename(declared, rules))
        if not may_have_moved(self._codebase, reference, (declared.source, declared.target)):
            return False
        self._may_have_moved.add(declared.source)
        return self._earlier.has_followed_code(declared)

    @cached_property
    def _earlier(self) -> "EarlierViolations":
        from archline.rules.earlier_violations import EarlierViolations

        assert self._reference is not None
        return EarlierViolations(self._codebase, self._reference, self._loaded)

    def _is_allowed(self, edge: FileEdge) -> bool:
        """Does a rule or a manifest say that the one file may import the other?"""
        if self._codebase.build_modules and self._checks.build_checker().declares(*edge):
            return True
        return any(each.explicitly_allows(*edge) for each in self._checks.rule_set.checkers)

    def _steps_against_rules(self, shown_in: str, chain: Iterable[FileEdge]) -> set[FileEdge]:
        steps: set[FileEdge] = set()
        for source, target in chain:
            self._checks.note_quoted(source, shown_in)
            declared = self._checks.rule_set.violations(source)
            if any(each.target == target and self._speaks_for_edge(each) for each in declared):
                steps.add((source, target))
        return steps

    def _speaks_for_edge(self, declared: Violation) -> bool:
        """Is it reported, or has someone accepted it? Then the edge's cycles need no finding of their own."""
        return not (
            (declared.known and self._reference)
            or declared.severity == "hint"
            or self._loaded.turns_off(declared.code, declared.contract, declared.source)
        )


def _follows_include(source: str, link: Link) -> bool:
    """Does a call go the way of the include that declares it? Then the order has already judged that way."""
    if not (link.header and link.target):
        return False
    return parent(link.header) == parent(link.target) or fork(source, link.header) == fork(
        source, link.target
    )
