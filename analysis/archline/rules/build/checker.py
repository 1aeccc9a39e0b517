"""Finds the imports that go against the build, and tells the new ones from the known."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from archline.graph.build_modules import BuildModule, with_transitive
from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.feedback_arcs import Arc
from archline.graph.imports import FileEdge, Kind, Link
from archline.rules.baseline.file_format import BaselineEntry
from archline.rules.build import messages
from archline.rules.build.cycles import ModuleGraph, key_of
from archline.rules.build.imported_tests import ImportedTests, framework_loaded_by
from archline.rules.build.uses import Use, goes_around_exports, is_undeclared, is_unlisted, uses_of
from archline.rules.codes import INFERRED, MODULE_CYCLE, PROTECTED, TEST_IMPORT, UNDECLARED
from archline.rules.findings import Violation, whole_imports

# A code, and the two things between which the fault lies: modules by name, or files by path.
_Cause = tuple[str, str, str]


class _Fault(Struct, frozen=True):
    code: str
    link: Link
    message: str
    cause: _Cause

    @property
    def target(self) -> str:
        return self.link.target or self.link.module


class _Faults:
    """The faults of one codebase. Those of a file follow from its links, and from the blamed cycles."""

    def __init__(
        self, codebase: Codebase, earlier: "_Faults | None", accepted: Iterable[FileEdge] = ()
    ) -> None:
        ends = ((codebase.build_modules.of(a), codebase.build_modules.of(b)) for a, b in accepted)
        self._accepted_arcs = {(key_of(module), key_of(other)) for module, other in ends if module and other}
        self.codebase, self._earlier = codebase, earlier
        self._tests = ImportedTests(codebase, earlier.codebase if earlier else None)
        # By the file that makes them.
        self.uses: dict[str, list[Use]] = {}
        self._arcs: dict[str, set[Arc]] = {}
        self._use_counts: Counter[Arc] = Counter()
        if codebase.build_modules:
            self._count_uses(codebase.edges)
        self._find_cycles()

    def update(self, change: Change) -> set[str]:
        """Catch up with a change that left the build alone. Returns the files whose faults may differ."""
        codebase, affected = self.codebase, set(change.touched)
        if change.reshaped:
            self._tests.update(change.touched)
            affected.update(*(codebase.importers.get(path, ()) for path in change.touched))
        affected.update(self._tests.importers_affected_by(change))
        if codebase.build_modules and self._count_uses(affected):
            before = self._blamed
            self._find_cycles()
            turned = {arc for arc, _ in before.items() ^ self._blamed.items()}
            affected.update(path for path, arcs in self._arcs.items() if turned and arcs & turned)
        return affected

    def _count_uses(self, paths: Iterable[str]) -> bool:
        """Returns whether any count has changed."""
        has_changed = False
        for path in paths:
            before = self._arcs.pop(path, set())
            uses = self.uses[path] = list(uses_of(self.codebase, path))
            if after := {_arc(use) for use in uses if _loads(use)}:
                self._arcs[path] = after
            if before != after:
                self._use_counts.update(after)
                self._use_counts.subtract(before)
                has_changed = True
        return has_changed

    def _find_cycles(self) -> None:
        self.graph = ModuleGraph(self.codebase.build_modules, +self._use_counts)
        new = self.graph.weights.keys() - self._earlier.graph.weights.keys() if self._earlier else set()
        # The blame stays where the baseline has it, however the numbers of imports change.
        self._blamed = self.graph.blamed(new | self._accepted_arcs)

    def suspects(self) -> list[str]:
        """Every file that has a fault, and perhaps others."""
        return sorted({*self._tests.possible_importers(), *filter(self.uses.get, self.uses)})

    def of(self, path: str) -> Iterator[_Fault]:
        if path not in self.codebase.edges:
            return
        tests = list(self._tests.imported_by(path))
        for link in tests:
            target = link.target or ""
            message = messages.test_imported(framework_loaded_by(self.codebase, target))
            yield _Fault(TEST_IMPORT, link, message, (TEST_IMPORT, path, target))
        for use in self.uses.get(path, ()):
            if use.link not in tests and (fault := self._fault_in(path, use)):
                yield fault

    def _fault_in(self, path: str, use: Use) -> _Fault | None:
        link, names = use.link, (use.module.name, use.other.name)
        way_back = self._blamed.get(_arc(use)) if _loads(use) else None
        if goes_around_exports(use):
            return _Fault(PROTECTED, link, messages.around_exports(use), (PROTECTED, names[0], use.target))
        if is_undeclared(use, self._was_declared(path, use)):
            return _Fault(UNDECLARED, link, messages.undeclared(use, way_back), (UNDECLARED, *names))
        if way_back:
            return _Fault(MODULE_CYCLE, link, messages.cycle(use, way_back), (MODULE_CYCLE, *names))
        return None

    def _was_declared(self, path: str, use: Use) -> bool:
        module = self._earlier.codebase.build_modules.of(path) if self._earlier else None
        return (
            module is not None and module.name == use.module.name and use.other.folder in module.dependencies
        )


def _arc(use: Use) -> Arc:
    return key_of(use.module), key_of(use.other)


def _loads(use: Use) -> bool:
    """An import inside a function makes no cycle, as it makes none of files."""
    return use.link.site.kind is Kind.RUNTIME


class BuildChecker:
    """A fault is known if its cause is. So one more import of a module that is undeclared fails nothing."""

    def __init__(
        self, codebase: Codebase, reference: Reference | None, accepted: Iterable[BaselineEntry]
    ) -> None:
        self._codebase, self._reference = codebase, reference
        self._accepted = {(each.source, each.target, each.code) for each in accepted if not each.contract}
        self._earlier = _Faults(reference.codebase, None) if reference else None
        self._by_file: dict[str, list[_Fault]] = {}  # Only the files that have any.
        self._declared: dict[BuildModule, frozenset[str]] = {}
        self._faults = self._new_faults()
        self._check(self._faults.suspects())

    def _new_faults(self) -> _Faults:
        on_cycles = ((a, b) for a, b, code in self._accepted if code in (MODULE_CYCLE, UNDECLARED))
        return _Faults(self._codebase, self._earlier, on_cycles)

    def update(self, change: Change) -> set[str]:
        """Catch up with a change already made. Returns the files whose violations may now differ."""
        if change.build_changed:
            self._faults, self._declared = self._new_faults(), {}
            affected = {*self._codebase.edges, *change.touched}
        else:
            affected = self._faults.update(change)
        accepted_before = self._accepted_causes
        self._check(affected)
        return affected if accepted_before == self._accepted_causes else affected.union(self._by_file)

    def _check(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._by_file.pop(path, None)
            if faults := list(self._faults.of(path)):
                self._by_file[path] = faults
        self._accepted_causes = {
            fault.cause
            for path, faults in (self._by_file.items() if self._accepted else ())
            for fault in faults
            if any((path, fault.target, code) in self._accepted for code in (fault.code, *INFERRED))
        }

    def flagged(self) -> list[str]:
        """The files with a violation that is not known."""
        return [path for path, faults in self._by_file.items() if not all(map(self._is_known, faults))]

    def violations(self, path: str) -> list[Violation]:
        grouped: dict[tuple[str, str, str], list[_Fault]] = {}
        for fault in self._by_file.get(path, ()):
            grouped.setdefault((fault.code, fault.target, fault.message), []).append(fault)
        return [
            Violation(
                code,
                path,
                target,
                message,
                known=self._is_known(faults[0]),
                sites=whole_imports(fault.link for fault in faults),
                severity="warning",
            )
            for (code, target, message), faults in grouped.items()
        ]

    def _is_known(self, fault: _Fault) -> bool:
        return fault.cause in self._accepted_causes or fault.cause in self._earlier_causes

    @cached_property
    def _earlier_causes(self) -> set[_Cause]:
        """Those of the reference, under the present paths."""
        if self._earlier is None or self._reference is None:
            return set()
        faults, renames = self._earlier, self._reference.renames
        causes = (fault.cause for path in faults.suspects() for fault in faults.of(path))
        # Any arc of an old cycle is known, as the one to blame can change with the number of imports.
        cycles = {(MODULE_CYCLE, *names) for names in faults.graph.on_cycles()}
        # A manifest that begins to list its dependencies makes no old use worse.
        uses = (use for each in faults.uses.values() for use in each)
        unlisted = {(UNDECLARED, use.module.name, use.other.name) for use in uses if is_unlisted(use)}
        return cycles | unlisted | {(code, renames.get(a, a), renames.get(b, b)) for code, a, b in causes}

    def declares(self, source: str, target: str) -> bool:
        """Do the manifests lead from the one file's module to the other's?"""
        modules = self._codebase.build_modules
        module, other = modules.of(source), modules.of(target)
        if module is None or other is None or module == other:
            return False
        if module not in self._declared:
            needs = {folder: each.dependencies for folder, each in modules.in_language_of(source).items()}
            own = module.dependencies | module.dev_dependencies
            self._declared[module] = own | (with_transitive(own, needs) & module.available)
        return other.folder in self._declared[module]
