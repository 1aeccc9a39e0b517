"""Runs the declared and the inferred checks, and turns their violations into findings.

A violation belongs to an edge between two files. It becomes a finding on each import behind that edge,
unless an ignore comment excuses the import.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import FileEdge, Kind, Link, kinds_named
from archline.graph.paths import parent
from archline.rules.baseline.file_format import ORDER, Baseline, BaselineEntry
from archline.rules.baseline.partings import lifted_by
from archline.rules.baseline_matching import BaselineEntries
from archline.rules.broken_imports import BrokenImports, Files
from archline.rules.build.checker import BuildChecker
from archline.rules.codes import BROKEN, CYCLE, FAILS, INFERRED, OF_THE_BUILD, UPWARD
from archline.rules.declared.context import CheckContext
from archline.rules.declared.rule_set import RuleSet
from archline.rules.findings import Finding, Span, Step, Violation, span_of, whole_imports
from archline.rules.ignore_comments import IgnoreComment, are_covered, ignores_in
from archline.rules.precedence import Precedence
from archline.rules.unused_ignores import findings_on_comment
from archline.settings.loaded import LoadedSettings
from archline.structure.layers.layering import DeclaredLayer
from archline.structure.order.module_order import module_order
from archline.structure.order.nesting import Nesting
from archline.structure.order.policy import Policy

if TYPE_CHECKING:
    from archline.languages.load_events import Sources
    from archline.rules.inferred.since_baseline import SinceBaseline
    from archline.rules.load_order.checker import FailingImports
    from archline.rules.precedence import Inference

# Takes a file and its findings as far as they are known. Those to come may refine them, or add to them.
Preview = Callable[[str, Sequence[Finding]], None]


class Checker:
    """The findings of a codebase. After each `update` they equal those of a new checker."""

    def __init__(
        self,
        codebase: Codebase,
        loaded: LoadedSettings,
        reference: Reference | None,
        baseline: Baseline,
        excuse_reference: bool,
        files: Files | None = None,
        sources: "Sources | None" = None,
        earlier: "Sources | None" = None,
    ) -> None:
        """Broken imports need `files`. Failing ones need `sources`, and those of a reference as `earlier`."""
        self.codebase, self.loaded, self.reference = codebase, loaded, reference
        self._excuse_reference = excuse_reference
        self._files, self._sources, self._earlier = files, sources, earlier
        self._folders = folders = {loaded.opened, *(each.folder for each in loaded.by_folder)}
        # Whether any file gets inferred findings. `inferred_codes` tells which.
        self.infers = any(self.inferred_codes(folder).intersection(INFERRED) for folder in folders)
        self._checks_build = any(self.inferred_codes(folder).intersection(OF_THE_BUILD) for folder in folders)
        is_upward_off = all(loaded.is_disabled(UPWARD, folder) for folder in folders)
        self._upward_kinds = kinds_named(() if is_upward_off else loaded.settings.inference.kinds)
        self.entries = BaselineEntries(codebase, baseline, reference)
        self._precedence = Precedence(self, codebase, loaded, reference, excuse_reference)
        self.ignores: dict[str, list[IgnoreComment]] = {}
        self._commented_edges: dict[str, set[FileEdge]] = {}  # Left out of the inferred order, by source.
        self._read_comments(codebase.comments)
        self.rule_set = self._new_rule_set()
        # These are made when first needed.
        self._broken: BrokenImports | None = None
        self._build: BuildChecker | None = None
        self._failing: FailingImports | None = None
        self._policy: Policy | None = None
        self._inferred: Inference | None = None
        self._inferred_flagged: set[str] | None = None
        self._findings: dict[tuple[str, bool], tuple[Finding, ...]] = {}  # By the arguments of `findings`.
        # For each file, those whose findings have a chain through it, and so hold its line numbers.
        self._quoted_by: dict[str, set[str]] = defaultdict(set)
        self._flagged: set[str] = set()
        # The files to check again before `_flagged` is right. None until `flagged` is first called.
        self._outdated: set[str] | None = None

    def inferred_codes(self, path: str) -> set[str]:
        """Those that the settings ask for in this file or folder."""
        return self._codes_wanted(path, has_reference=self.reference is not None)

    def _codes_wanted(self, path: str, has_reference: bool) -> set[str]:
        settings, above = self.loaded.own_at(path).settings, self.loaded.above(path)
        wanted = settings.inference.findings
        if has_reference or wanted == "all" or not (wanted or any(each.rules for each in above)):
            codes = {CYCLE, UPWARD, *OF_THE_BUILD}
        else:
            # Our own rules take the place of the inferred order. Another tool's give that tool's verdict.
            codes = {CYCLE} if not wanted and any(each.settings.rules for each in above) else set()
        return codes.difference(settings.disable)

    def looks_for(self, code: str, path: str, contract: str | None = None) -> bool:
        """Could this checker report the code in this file? If not, it cannot tell that one is mended."""
        if code in INFERRED or (code in OF_THE_BUILD and not contract):
            return code in self.inferred_codes(path)
        if code == FAILS:
            return self._looks_for_failures(path)
        return code != BROKEN or self.broken_imports() is not None

    def _looks_for_failures(self, path: str) -> bool:
        """Always, except that a plain check under only another tool's rules gives that tool's verdict."""
        settings, is_other_tool = self.loaded.own_at(path).settings, self.loaded.has_only_other_rules(path)
        is_wanted = bool(self.reference) or settings.inference.findings == "all" or not is_other_tool
        return is_wanted and FAILS not in settings.disable and self._sources is not None

    def failing_imports(self) -> "FailingImports | None":
        if self._failing is None and self._sources:
            from archline.rules.load_order.checker import Exceptions, FailingImports

            exceptions = Exceptions(self.ignores, lambda: self.accepted, self.entries.is_unlisted)
            is_wanted_in = (
                self._looks_for_failures if any(map(self._looks_for_failures, self._folders)) else None
            )
            self._failing = FailingImports(
                self._sources, self._earlier, self.reference, exceptions, is_wanted_in, self.loaded.opened
            )
        return self._failing

    def broken_imports(self) -> BrokenImports | None:
        if self._broken is None and self.reference and self._files:
            self._broken = BrokenImports(self.codebase, self.reference, self._files)
        return self._broken

    def build_checker(self) -> BuildChecker:
        if self._build is None:
            self._build = BuildChecker(self.codebase, self.reference, self.entries.in_force)
        return self._build

    def _new_rule_set(self) -> RuleSet:
        entries = self.entries.in_force if self.entries.has_baseline else None
        context = CheckContext(self.codebase, self.reference, self._excuse_reference, entries, self.ignores)
        return RuleSet(self.loaded, context)

    def _read_comments(self, paths: Iterable[str]) -> bool:
        """Returns whether the edges that comments take out of the inferred order have changed."""
        has_changed = False
        for path in paths:
            self.ignores.pop(path, None)
            before, edges = self._commented_edges.pop(path, set()), set()
            if comments := self.codebase.comments.get(path):
                ignores = self.ignores[path] = ignores_in(comments, bool(self.loaded.tach_comments_at(path)))
                # Given a reference, the order is inferred from its edges alone.
                ordered = self.reference.edges.get(path, ()) if self.reference else self.codebase.edges[path]
                for target in self.codebase.edges[path].keys() & ordered:
                    if any(are_covered(ignores, c, self.inferred_links(c, path, target)) for c in INFERRED):
                        edges.add((path, target))
                self._commented_edges[path] = edges
            has_changed |= edges != before
        return has_changed

    def commented_edges(self) -> set[FileEdge]:
        """Those that ignore comments take out of the inferred order."""
        return set[FileEdge]().union(*self._commented_edges.values())

    def _inferred_checker(self, path: str = "") -> "Inference | None":
        """None if inference is off, unless the file has an ignore comment that only it can show unused."""
        if not self.infers and not any(ignore.may_be_for(INFERRED) for ignore in self.ignores.get(path, ())):
            return None
        if self._inferred is None:
            self._inferred = self._new_inference()
        return self._inferred

    def _new_inference(self) -> "Inference":
        from archline.rules.inferred.checker import InferredChecker

        codebase, reference, policy = self.codebase, self.reference, self.upward_policy
        lifted = lifted_by(self.accepted, codebase.edges)
        has_order = any(entry.code == ORDER for entry in self.accepted)
        if reference is None:
            return (
                self._since_baseline(lifted) if has_order else InferredChecker(codebase, None, policy, lifted)
            )
        if not (moved := {now for then, now in reference.renames.items() if parent(then) != parent(now)}):
            return InferredChecker(codebase, reference, policy)
        from archline.rules.inferred.moved_files import WithMovedFiles, without_new_crossings

        if not has_order:
            return InferredChecker(codebase, without_new_crossings(reference, moved, policy), policy)
        since, plain = InferredChecker(codebase, reference, policy), self._since_baseline(lifted)
        return WithMovedFiles(since, plain, moved, partial(self._codes_wanted, has_reference=False))

    def _since_baseline(self, lifted: Mapping[str, str]) -> "SinceBaseline":
        from archline.rules.baseline.orders import RecordedOrder
        from archline.rules.inferred.since_baseline import SinceBaseline

        commented = self.commented_edges()
        order, is_sought_in = RecordedOrder(self.entries.in_force), partial(self.looks_for, UPWARD)
        return SinceBaseline(self.codebase, self.upward_policy, lifted, order, commented, is_sought_in)

    @property
    def upward_policy(self) -> Policy:
        return replace(self.policy, kinds=self._upward_kinds)

    @property
    def nesting(self) -> Nesting:
        """Among which siblings the inferred findings were judged."""
        return Nesting({**self.policy.modules.lifted(), **self.parted()})

    def parted(self) -> dict[str, str]:
        """The siblings that inference, and not the build, lifts out of their folders, and where to."""
        inferred = self._inferred_checker()
        return inferred.parted() if inferred else {}

    @property
    def policy(self) -> Policy:
        """That of the inferred order: the same object until a manifest, baseline or comment changes it."""
        if self._policy is None:
            accepted = {(e.source, e.target) for e in self.entries.in_force if e.code in INFERRED}
            excused = frozenset(accepted | self.commented_edges())
            kinds = kinds_named(self.loaded.settings.inference.kinds)
            self._policy = Policy(kinds, excused, module_order(self.codebase.build_modules))
        return self._policy

    def prepare(self) -> None:
        """Do now the work that the first edit would otherwise wait for."""
        self.problems()
        self.broken_imports()
        if self._checks_build:
            self.build_checker()
        if failing := self.failing_imports():
            failing.prepare()
        if inferred := self._inferred_checker():
            inferred.prepare()

    def update(self, change: Change, preview: Preview | None = None) -> set[str]:
        """Catch up with a change already made. Returns the files whose findings may now differ.

        If one file's imports have changed, `preview` may get its findings before the slow searches run.
        """
        affected = {*change.touched, *self._precedence.take_outdated()}
        if broken := self.broken_imports():
            affected |= broken.update(change)
        self._inferred_flagged = None
        has_baseline_changed = self.entries.update(change)
        if has_baseline_changed or (self._checks_build and self._build is None):
            self._build = None
            affected.update(self.build_checker().flagged() if self._checks_build else ())
        elif self._build:
            affected |= self._build.update(change)
        starts_over = self._read_comments(change.touched) or has_baseline_changed or change.build_changed
        if failing := self.failing_imports():
            affected |= failing.update(change)
        if starts_over:
            self._policy = self._inferred = None
        elif self._inferred:
            affected |= self._inferred.update(change)
        if change.reshaped or has_baseline_changed:
            self.rule_set = self._new_rule_set()
            starts_over |= bool(self.loaded.rules)
        else:
            affected |= self.rule_set.update(change.touched)
        if starts_over or (self.infers and self._inferred is None):
            # Of the files that were asked about, return only those that differ. They can be thousands.
            before, self._findings = self._findings, {}
            affected.update(asked[0] for asked, found in before.items() if self.findings(*asked) != found)
            affected.update(self.candidate_files() - {path for path, _ in before})
        elif preview and failing and len(change.edges_before) == 1 and not change.reshaped:
            for path in filter(failing.can_wait, change.edges_before):
                preview(path, self.shown(self._find(path, with_known=True, failing=None)))
        affected.update(*(each.settle() for each in (failing, self._inferred) if each))
        for path in list(affected) if self.loaded.rules else change.touched:
            affected.update(self._quoted_by.pop(path, ()))
        for path in affected:
            self._findings.pop((path, True), None)
            self._findings.pop((path, False), None)
        if self._outdated is not None:
            self._outdated |= affected
        return affected

    def _flagged_by_inference(self) -> set[str]:
        if self._inferred_flagged is None:
            inferred = self._inferred_checker()
            self._inferred_flagged = set(inferred.flagged() if inferred else ())
        return self._inferred_flagged

    def candidate_files(self) -> set[str]:
        """Every file that has a finding which is not known, and perhaps others."""
        declared = (checker.candidate_files() for checker in self.rule_set.checkers)
        others = (each.flagged() for each in (self.broken_imports(), self.failing_imports()) if each)
        against_build = self.build_checker().flagged() if self._checks_build else ()
        return self._flagged_by_inference().union(self.ignores, against_build, *others, *declared)

    def flagged(self) -> Iterable[str]:
        """The files that have a finding which is not known."""
        for path in self.candidate_files() if self._outdated is None else self._outdated:
            (self._flagged.add if self.findings(path, with_known=False) else self._flagged.discard)(path)
        self._outdated = set()
        return frozenset(self._flagged)

    def findings(self, path: str, with_known: bool = True) -> tuple[Finding, ...]:
        """A file's findings, in the order of the text. The known ones can be many, and slow to explain."""
        if (path, with_known) not in self._findings:
            is_there = path in self.codebase.edges
            found = self._find(path, with_known, self.failing_imports()) if is_there else ()
            self._findings[path, with_known] = self.shown(found)
        return self._findings[path, with_known]

    def shown(self, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        """Those that are not turned off, in the order of the text."""
        shown = [f for f in findings if not self.loaded.turns_off(f.code, f.contract, f.span.path)]
        return tuple(
            sorted(shown, key=lambda f: (f.span, f.code, f.contract or "", f.target or "", f.message))
        )

    def _find(self, path: str, with_known: bool, failing: "FailingImports | None") -> Iterator[Finding]:
        ignores, used = self.ignores.get(path, ()), set()
        # A comment on a known violation is in use, so a file with comments needs all its violations.
        violations = self._violations(path, with_known or bool(ignores))
        for violation in violations + (failing.violations(path) if failing else []):
            unexcused: dict[Span, None] = {}  # The leaves of one `use` in Rust share a span.
            is_of_build = violation.code in OF_THE_BUILD and not violation.contract
            codes = (violation.code, *(INFERRED if is_of_build else ()))
            for link, name in violation.sites:
                covering = [
                    ignore
                    for ignore in ignores
                    if any(ignore.covers(code, link, name) for code in codes)
                    and (not ignore.is_tach or violation.contract == "tach")
                ]
                used.update(covering[:1])
                if not covering:
                    unexcused[span_of(path, link.site)] = None
            if not self.looks_for(violation.code, path, violation.contract) or (
                violation.known and not with_known
            ):
                continue
            if violation.code in INFERRED and failing and failing.explains((path, violation.target)):
                continue
            spans = list(unexcused) if violation.sites else [Span(path)]
            chain = tuple([self.step(path, edge) for edge in violation.chain]) if spans else ()
            # Each import of a banned file is wrong in itself, but a chain or cycle is one fault.
            is_one_fault = bool(violation.chain) or not violation.contract
            for span in spans[:1] if is_one_fault else spans:
                yield Finding(
                    violation.code,
                    "hint" if violation.known else violation.severity,
                    span,
                    violation.message,
                    violation.target or None,
                    violation.contract,
                    chain,
                    violation.known,
                    violation.cause,
                    tuple(spans[1:]) if is_one_fault else (),
                )
        for ignore in ignores:
            is_used = ignore in used or (failing is not None and failing.is_in_use(path, ignore))
            yield from findings_on_comment(path, ignore, is_used, self.loaded, self.rule_set.context)

    def _violations(self, path: str, with_known: bool) -> list[Violation]:
        """The declared violations, the inferred ones that rules leave standing, and the broken imports."""
        declared = self._precedence.declared(path)
        # Even if the build is not asked about, its violations show that a comment is in use.
        needs_build = self._checks_build or path in self.ignores
        against_build = self._precedence.against_build(path, declared) if needs_build else []
        found = [*declared, *against_build]
        declared = [*declared, *(each for each in against_build if self.looks_for(each.code, path))]
        needs_inference = with_known or path in self._flagged_by_inference()
        if needs_inference and (inferred := self._inferred_checker(path)):
            found += self._inferred_violations(path, inferred, declared)
        broken = self.broken_imports()
        for violation in broken.violations(path) if broken else ():
            is_accepted = BaselineEntry(path, violation.target, BROKEN) in self.accepted
            found.append(replace(violation, known=is_accepted))
        return found

    def _inferred_violations(
        self, path: str, inferred: "Inference", declared: list[Violation]
    ) -> Iterator[Violation]:
        found = list(inferred.violations(path))
        if self.accepted and (commented := self._commented_edges.get(path)):
            # A comment is also in use if it excuses a cycle that runs through an accepted import.
            silent = commented.difference((path, each.target) for each in found)
            found += filter(None, map(inferred.cycle_closed_by, sorted(silent)))
        for violation in found:
            on_edge = [each for each in declared if each.target == violation.target]
            for kept in self._precedence.beside_rules(violation, on_edge, inferred):
                sites = whole_imports(self.inferred_links(kept.code, path, kept.target))
                yield replace(kept, sites=sites, severity="hint" if kept.severity == "hint" else "warning")

    def inferred_links(self, code: str, source: str, target: str) -> list[Link]:
        """The imports that can earn an inferred finding, strongest first."""
        links = sorted(self.codebase.links_between(source, target), key=lambda link: -link.site.kind)
        kinds = self._upward_kinds if code == UPWARD else (Kind.RUNTIME,)
        return [link for link in links if link.site.kind in kinds] or links

    def note_quoted(self, path: str, shown_in: str) -> None:
        """The findings in `shown_in` tell of the other file's imports, and so change with them."""
        self._quoted_by[path].add(shown_in)

    def step(self, shown_in: str, edge: FileEdge) -> Step:
        """The strongest import behind an edge of a chain, for a finding in the file `shown_in`."""
        source, target = edge
        self.note_quoted(source, shown_in)
        links = (link for link in self.codebase.links[source] if target in (link.target, link.module))
        return Step(span_of(source, max(links, key=lambda link: link.site.kind).site), target)

    def unproven_files(self) -> list[str]:
        """Those in cycles, where a failure to load can escape both the errors and the hints."""
        failing = self.failing_imports()
        return failing.unproven() if failing else []

    def problems(self) -> tuple[Finding, ...]:
        """The findings in the settings."""
        return self.rule_set.problems()

    def declared_layers(self) -> Mapping[str, DeclaredLayer]:
        """Each file's declared layer. This looks at no import, and changes only when files come or go."""
        return self.rule_set.layers

    def declared_subsystems(self) -> Mapping[str, str]:
        """The name of each file's declared subsystem."""
        return self.rule_set.subsystems

    @property
    def accepted(self) -> frozenset[BaselineEntry]:
        """The baseline's entries, under the present paths."""
        return self.entries.accepted

    def is_in_baseline(self, finding: Finding) -> bool:
        codes = INFERRED if finding.code in INFERRED else (finding.code,)  # One can turn into the other.
        path, target, contract = finding.path, finding.target or "", finding.contract or ""
        return any(BaselineEntry(path, target, code, contract) in self.entries.in_force for code in codes)
