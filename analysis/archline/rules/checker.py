"""Joins the judges, applies the comments and the baseline, and places what is left in the text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import FileEdge, Import, Kind, Link
from archline.rules.codes import INFERRED, NOT_ON_IMPORTS
from archline.rules.declared.base import CheckContext, DeclaredLayer, Ruling, whole
from archline.rules.declared.rule_set import RuleSet
from archline.rules.findings import Finding, Span, Step
from archline.rules.suppression.baseline import CHAIN_END, Baseline, BaselineEntry
from archline.rules.suppression.baseline_renames import Follower
from archline.rules.suppression.comments import Ignore, are_covered, ignores_in
from archline.rules.unused_ignores import comment_faults
from archline.settings.loaded import LoadedSettings

if TYPE_CHECKING:
    from archline.rules.inferred.checker import InferredChecker


class Checker:
    """The findings of a codebase. After each `update` they equal those of a fresh review."""

    def __init__(
        self,
        codebase: Codebase,
        loaded: LoadedSettings,
        reference: Reference | None,
        baseline: Baseline,
        excuse_reference: bool,
    ) -> None:
        self._codebase, self._loaded, self._reference = codebase, loaded, reference
        self._baseline, self._excuse_reference = baseline, excuse_reference
        settings = loaded.settings
        self._disabled = frozenset(settings.disable)
        wanted = settings.inference.findings or ("new" if loaded.rules else "all")
        self.infers = (wanted == "all" or reference is not None) and not self._disabled.issuperset(INFERRED)
        kinds = () if "upward-import" in self._disabled else settings.inference.kinds
        self._upward_kinds = frozenset(Kind[kind.upper()] for kind in kinds)
        self._follower = Follower(codebase, baseline, reference)
        self._ignores: dict[str, list[Ignore]] = {}
        self._commented: dict[str, set[FileEdge]] = {}
        self._read_comments(codebase.comments)
        self._rule_set = self._open_rule_set()
        self._inferred: InferredChecker | None = None  # Made when first asked for, as is each declared judge.
        self._findings: dict[tuple[str, bool], tuple[Finding, ...]] = {}
        self._quoted: dict[str, set[str]] = defaultdict(set)  # The files whose chains show each file.
        self._flagged: set[str] = set()
        self._unsure: set[str] | None = None  # The files to look at before `_flagged` is right.

    def _open_rule_set(self) -> RuleSet:
        entries = self._follower.entries if self._baseline.exists else None
        context = CheckContext(
            self._codebase, self._reference, self._excuse_reference, entries, self._ignores
        )
        return RuleSet(self._loaded, context)

    def _read_comments(self, paths: Iterable[str]) -> bool:
        """Returns whether the edges that comments take out of the inferred order have changed."""
        has_changed = False
        for path in paths:
            self._ignores.pop(path, None)
            before, file_edges = self._commented.pop(path, set()), set()
            if comments := self._codebase.comments.get(path):
                ignores = self._ignores[path] = ignores_in(comments, self._loaded.tach_comments is not None)
                ordered = (
                    self._reference.edges.get(path, ()) if self._reference else self._codebase.edges[path]
                )
                for target in self._codebase.edges[path].keys() & ordered:
                    if any(are_covered(ignores, c, self._inferred_links(c, path, target)) for c in INFERRED):
                        file_edges.add((path, target))
                self._commented[path] = file_edges
            has_changed |= file_edges != before
        return has_changed

    def _inferred_judge(self, path: str = "") -> "InferredChecker | None":
        """When findings are not inferred, it is needed only to tell whether a file's comments are stale."""
        if not self.infers and not any(ignore.may_be_for(INFERRED) for ignore in self._ignores.get(path, ())):
            return None
        if self._inferred is None:
            from archline.rules.inferred.checker import InferredChecker

            accepted = {(e.source, e.target) for e in self._follower.entries if e.code in INFERRED}
            excused = frozenset(accepted.union(*self._commented.values()))
            self._inferred = InferredChecker(self._codebase, self._reference, excused, self._upward_kinds)
        return self._inferred

    def prepare(self) -> None:
        """Do now the work that the first edit would otherwise wait for."""
        self.problems()
        if inferred := self._inferred_judge():
            inferred.prepare()

    def update(self, change: Change) -> set[str]:
        """Catch up with a change already made. Returns the files whose findings may now differ."""
        affected = set(change.touched)
        vars(self).pop("_inferred_flagged", None)
        has_moved = self._follower.update(change)
        starts_over = self._read_comments(change.touched) or has_moved
        if starts_over:
            self._inferred = None
        elif self._inferred:
            affected |= self._inferred.update(change)
        if change.reshaped or has_moved:
            self._rule_set = self._open_rule_set()
            starts_over |= bool(self._loaded.rules)
        else:
            affected |= self._rule_set.update(change.touched)
        if starts_over or (self.infers and self._inferred is None):
            # Of the files that were asked about, return only those that differ. They can be thousands.
            before, self._findings = self._findings, {}
            affected.update(asked[0] for asked, found in before.items() if self.findings(*asked) != found)
            affected.update(self._suspects() - {path for path, _ in before})
        for path in change.touched:
            affected.update(self._quoted.pop(path, ()))
        for path in affected:
            self._findings.pop((path, True), None)
            self._findings.pop((path, False), None)
        if self._unsure is not None:
            self._unsure |= affected
        return affected

    @cached_property
    def _inferred_flagged(self) -> set[str]:
        inferred = self._inferred_judge()
        return set(inferred.flagged() if inferred else ())

    def _suspects(self) -> set[str]:
        return self._inferred_flagged.union(
            self._ignores, *(judge.suspects() for judge in self._rule_set.judges)
        )

    def flagged(self) -> Iterable[str]:
        """The files that have a finding which is not known."""
        for path in self._suspects() if self._unsure is None else self._unsure:
            (self._flagged.add if self.findings(path, with_known=False) else self._flagged.discard)(path)
        self._unsure = set()
        return frozenset(self._flagged)

    def findings(self, path: str, with_known: bool = True) -> tuple[Finding, ...]:
        """Those in a file, in the order of the text. The known ones can be many, and slow to explain."""
        if (path, with_known) not in self._findings:
            found = list(self._place(path, with_known)) if path in self._codebase.edges else []
            found.sort(
                key=lambda each: (each.span, each.code, each.contract or "", each.target or "", each.message)
            )
            self._findings[path, with_known] = tuple(
                each for each in found if each.code not in self._disabled
            )
        return self._findings[path, with_known]

    def _place(self, path: str, with_known: bool) -> Iterator[Finding]:
        ignores, used = self._ignores.get(path, ()), set()
        for ruling in self._rulings(path, with_known or bool(ignores)):
            violation, sites = ruling.violation, {}
            for link, name in ruling.sites:
                covering = [
                    ignore
                    for ignore in ignores
                    if ignore.covers(violation.code, link, name)
                    and (not ignore.is_tach or violation.contract == "tach")
                ]
                used.update(covering[:1])
                if not covering:
                    sites[link.site] = _span(path, link.site)
            if not (violation.contract or self.infers) or (violation.known and not with_known):
                continue
            spans = list(sites.values()) if ruling.sites else [Span(path)]
            chain = tuple([self._step(path, file_edge) for file_edge in violation.chain]) if spans else ()
            severity = "hint" if violation.known else ruling.severity
            # Each import of a banned file is wrong in itself, but a chain or cycle is one fault.
            for span in spans if violation.contract and not violation.chain else spans[:1]:
                target = violation.target or None
                yield Finding(
                    violation.code,
                    severity,
                    span,
                    violation.message,
                    target,
                    violation.contract,
                    chain,
                    violation.known,
                )
        for ignore in ignores:
            yield from comment_faults(path, ignore, ignore in used, self._loaded, self._rule_set.context)

    def _rulings(self, path: str, with_known: bool) -> list[Ruling]:
        rulings = [ruling for judge in self._rule_set.judges for ruling in judge.rulings(path)]
        inferred = self._inferred_judge(path) if with_known or path in self._inferred_flagged else None
        for violation in inferred.violations(path) if inferred else ():
            if any(ruling.violation.target == violation.target for ruling in rulings):
                continue
            if violation.code == "upward-import" and any(
                j.approves(path, violation.target) for j in self._rule_set.judges
            ):
                continue
            rulings.append(
                Ruling(
                    violation, whole(self._inferred_links(violation.code, path, violation.target)), "warning"
                )
            )
        return rulings

    def _inferred_links(self, code: str, source: str, target: str) -> list[Link]:
        """The imports that can earn an inferred finding, strongest first."""
        links = sorted(self._codebase.links_between(source, target), key=lambda link: -link.site.kind)
        kinds = self._upward_kinds if code == "upward-import" else (Kind.RUNTIME,)
        return [link for link in links if link.site.kind in kinds] or links

    def _step(self, reader: str, file_edge: FileEdge) -> Step:
        source, target = file_edge
        self._quoted[source].add(reader)
        links = (link for link in self._codebase.links[source] if target in (link.target, link.module))
        return Step(_span(source, max(links, key=lambda link: link.site.kind).site), target)

    def problems(self) -> tuple[Finding, ...]:
        """The findings in the settings."""
        return self._rule_set.problems()

    def declared_layers(self) -> Mapping[str, DeclaredLayer]:
        """It changes only when files come or go, and looks at no import."""
        return self._rule_set.layers

    def declared_subsystems(self) -> Mapping[str, str]:
        return self._rule_set.subsystems

    @property
    def accepted(self) -> frozenset[BaselineEntry]:
        """The baseline's entries, under the present paths."""
        return self._follower.entries

    def baseline_of(self, findings: Iterable[Finding], kept: Iterable[BaselineEntry] = ()) -> Baseline:
        """A baseline that accepts these findings, and has these other entries."""
        entries = {
            BaselineEntry(each.span.path, each.target or "", each.code, each.contract or "")
            for each in findings
            if each.code not in NOT_ON_IMPORTS
        }
        for judge in self._rule_set.judges:
            file_edges = [(entry.source, entry.target) for entry in entries if entry.contract == judge.name]
            ends = judge.chain_ends(file_edges) - set(file_edges)
            entries.update(BaselineEntry(*file_edge, CHAIN_END, judge.name) for file_edge in ends)
        return self._follower.holding(entries.union(kept))


def _span(path: str, site: Import) -> Span:
    return Span(path, site.line, site.column, site.end_line, site.end_column)
