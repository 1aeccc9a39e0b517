"""What the judges of all declared rules share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.codebase import Codebase, Reference
from archline.graph.imports import FileEdge, Kind, Link, Role
from archline.rules.findings import Severity, Violation
from archline.rules.module_tree import Unit, Units
from archline.rules.settings_problems import Problem
from archline.rules.suppression.baseline import BaselineEntry
from archline.rules.suppression.comments import Ignore, are_covered
from archline.settings.loaded import DeclaredRule, RuleScope
from archline.settings.patterns import is_wild, parse_arrow, parse_pattern

# The standing of an edge under one rule.
OLD, NEW, BASELINED, COMMENTED = range(4)


class Ruling(Struct, frozen=True):
    """A breach, with the imports behind it."""

    violation: Violation
    sites: tuple[tuple[Link, str], ...]  # Each with the name at fault, or "" for all that it takes.
    severity: Severity = "error"


class DeclaredLayer(NamedTuple):
    name: str
    level: int  # From 1 at the bottom.
    levels: int  # How many its rule has.


class CheckContext:
    """All that the rules are judged against."""

    def __init__(
        self,
        codebase: Codebase,
        reference: Reference | None,
        excuses_reference: bool,
        entries: frozenset[BaselineEntry] | None,  # None without a baseline.
        ignores: Mapping[str, Sequence[Ignore]],
    ) -> None:
        self.codebase, self.reference, self.ignores = codebase, reference, ignores
        self.excuses_reference = excuses_reference and reference is not None
        self.has_baseline = entries is not None
        self.baselined: dict[tuple[str, str], dict[str, set[str]]] = {}
        for entry in entries or ():
            by_source = self.baselined.setdefault((entry.contract, entry.code), {})
            by_source.setdefault(entry.source, set()).add(entry.target)
        self._earlier = {now: then for then, now in reference.renames.items()} if reference else {}
        self._units: dict[RuleScope, Units] = {}

    def units(self, scope: RuleScope) -> Units:
        if scope not in self._units:
            self._units[scope] = Units(self.codebase, scope)
        return self._units[scope]

    def earlier_path(self, path: str) -> str | None:
        """The file's path in the reference, if it was there."""
        if self.reference is None or (path in self.reference.renames and path not in self._earlier):
            return None
        earlier = self._earlier.get(path, path)
        return earlier if earlier in self.reference.codebase.edges else None


class _Exception:
    """One entry of a rule's `ignore`."""

    def __init__(self, written: str, units: Units) -> None:
        self.importer, self.imported, self.is_optional = parse_arrow(written)
        self.sources = {path for unit in units.find(self.importer) for path in unit.files()}
        self.targets = {path for unit in units.find(self.imported) for path in unit.files()}
        self.users: set[str] | None = None  # The files whose imports it matches, once they are asked for.
        self._projects = units.projects

    def matches(self, link: Link, separator: str) -> bool:
        if link.target in self._projects:
            return link.target in self.targets
        return not link.unresolved and self.imported.covers(link.module, separator)


class RuleChecker:
    """Judges one declared rule, for as long as no file comes or goes."""

    code = ""

    def __init__(self, declared: DeclaredRule, context: CheckContext, external: Iterable[str] = ()) -> None:
        self.declared, self.context = declared, context
        self.name = declared.rule.name
        self.units = context.units(declared.scope)
        self._is_foreign = declared.scope != RuleScope()
        self._links = context.codebase.links
        self._kinds = {Kind[kind.upper()] for kind in declared.rule.kinds}
        self._external = [parse_pattern(text.removeprefix("node:")) for text in external]
        self._packages: dict[tuple[str, str], bool] = {}
        self.mistakes: list[Problem] = []
        self._check_external()
        self._exceptions = [_Exception(text, self.units) for text in declared.rule.ignore]
        self._exceptions_of: dict[str, list[_Exception]] = {}
        for exception in self._exceptions:
            for path in exception.sources:
                self._exceptions_of.setdefault(path, []).append(exception)

    def _check_external(self) -> None:
        """A banned package is rightly imported nowhere, so only a name that can never match is a mistake."""
        for pattern in self._external:
            if "," in pattern.text or " " in pattern.text:
                self.note(pattern.text, "is no name of a package. Give each name an entry", self._is_foreign)
            elif not (self._is_foreign or pattern.is_path or is_wild(pattern.text)) and any(
                unit.own and not unit.is_path for unit in self.units.find(pattern)
            ):
                self.note(pattern.text, "is a module of the project, and so never external", is_hint=True)

    def why_idle(self) -> str | None:
        """Why no import that the present files could have would break the rule."""
        raise NotImplementedError

    def start(self) -> None:
        """Look at the imports. Until then, the judge knows only which files its rule names."""

    def update(self, touched: Iterable[str]) -> set[str]:
        """Catch up with edits to these files. Returns the other files whose rulings may differ."""
        for path in touched:
            for exception in self._exceptions_of.get(path, ()):
                if exception.users is not None:
                    (exception.users.add if self._uses(path, exception) else exception.users.discard)(path)
        return set()

    def suspects(self) -> Iterable[str]:
        """All files that have a ruling, and perhaps others."""
        return self.units.projects

    def rulings(self, path: str) -> Iterable[Ruling]:
        """Those on a file, also the known ones and those that a comment excuses."""
        raise NotImplementedError

    def approves(self, source: str, target: str) -> bool:
        """Does the rule say in so many words that the one file may import the other?"""
        return any(target in exception.targets for exception in self._exceptions_of.get(source, ()))

    def layers(self) -> Mapping[str, DeclaredLayer]:
        return {}

    def chain_ends(self, file_edges: Iterable[FileEdge]) -> set[FileEdge]:
        """The last links of the illegal chains that go on from these edges."""
        return set()

    def problems(self) -> Iterator[Problem]:
        yield from self.mistakes
        for exception in self._exceptions:
            if exception.is_optional:
                continue
            if exception.users is None:
                exception.users = {path for path in exception.sources if self._uses(path, exception)}
            if not exception.users:
                arrow = f"{exception.importer.text} -> {exception.imported.text}"
                severity: Severity = "hint" if self.declared.tolerates_stale else "warning"
                message = f"The rule {self.name!r} ignores '{arrow}', which matches no import."
                yield self.problem(arrow, message, severity, "unused-ignore")

    def _uses(self, path: str, exception: _Exception) -> bool:
        return any(
            link.site.kind in self._kinds and exception.matches(link, _separator(path))
            for link in self._written(self._links[path])
        )

    def problem(self, words: str, message: str, severity: Severity, code: str = "invalid-config") -> Problem:
        return Problem(code, severity, (self.declared.place, *self.declared.more_places), words, message)

    def note(
        self, words: str, fault: str, is_hint: bool = False, suggestion: Callable[[], str] | None = None
    ) -> None:
        """Note a mistake in the rule."""
        severity: Severity = "hint" if is_hint or self.declared.tolerates_missing else "error"
        problem = self.problem(words, f"In the rule {self.name!r}, {words!r} {fault}.", severity)
        self.mistakes.append(replace(problem, suggestion=suggestion))

    def find(self, texts: Iterable[str], container: Unit | None = None) -> list[Unit]:
        """The units that the patterns name. One that names none is noted as a mistake."""
        found = []
        for pattern in map(parse_pattern, texts):
            units = self.units.find(pattern, container)
            found += units
            if not units and not pattern.is_optional:
                where = f" in {container.name}" if container else ""
                suggestion = partial(self.units.suggestion, pattern, container)
                self.note(pattern.text, f"matches no file{where}", suggestion=suggestion)
        return list({unit.name: unit for unit in found}.values())

    def reads(self, path: str) -> bool:
        """Does the rule see the file's imports?"""
        # tach can import a stub, but does not read one.
        if path not in self.units.projects or (self.declared.scope.roots and path.endswith(".pyi")):
            return False
        return self.declared.rule.tests or self.context.codebase.roles[path] != Role.TEST

    def imports(self, path: str) -> dict[str, list[Link]]:
        """The file's imports that the rule sees, by target. An external target is its module's name."""
        if not self.reads(path):
            return {}
        projects, kinds = self.units.projects, self._kinds
        project = projects[path]
        links = self._written(self._links[path])
        for exception in self._exceptions_of.get(path, ()):
            links = [link for link in links if not exception.matches(link, _separator(path))]
        found: dict[str, list[Link]] = {}
        for link in links:
            target = link.target
            if target is not None and target in projects:
                if target != path and link.site.kind in kinds and projects[target] == project:
                    found.setdefault(target, []).append(link)
            elif (
                self._external
                and link.site.kind in kinds
                and not link.unresolved
                and self._is_named(link.module, _separator(path))
            ):
                found.setdefault(link.module, []).append(link)
        return found

    def _written(self, links: Sequence[Link]) -> Sequence[Link]:
        """Other tools see only import statements, and teams rely on that."""
        return [link for link in links if not link.site.is_call] if self._is_foreign else links

    def _is_named(self, module: str, separator: str) -> bool:
        """Is it one of the rule's external packages?"""
        if (module, separator) not in self._packages:
            is_own = f"{module}.".startswith(tuple(f"{name}." for name in self.declared.scope.packages))
            is_covered = any(each.covers(module, separator) for each in self._external)
            self._packages[module, separator] = is_covered and not is_own
        return self._packages[module, separator]

    def earlier_imports(self, path: str) -> set[tuple[str, str]]:
        """The targets that the file had in the reference, each with "" and with every name taken."""
        reference, earlier = self.context.reference, self.context.earlier_path(path)
        if reference is None or earlier is None:
            return set()
        found = set()
        for link in self._written(reference.codebase.links[earlier]):
            if link.site.kind in self._kinds:
                target = reference.renames.get(link.target or "", link.target or "")
                target = target if target in self.units.projects else link.module
                found.update([(target, name) for name in ("", *link.names)])
        return found

    def baselined(self, path: str, code: str) -> set[str] | tuple[()]:
        return self.context.baselined.get((self.name, code), {}).get(path, ())

    def standings(self, path: str) -> dict[str, int]:
        """The standing of each of the file's edges."""
        imports, reference = self.imports(path), self.context.reference
        standings = dict.fromkeys(imports, OLD)
        if imports and reference and reference.codebase.links.get(path) != self._links[path]:
            earlier = self.earlier_imports(path)
            standings.update((target, NEW) for target in imports if (target, "") not in earlier)
        standings.update(
            (target, BASELINED) for target in self.baselined(path, self.code) if target in imports
        )
        if ignores := self.context.ignores.get(path):
            covered = (target for target, links in imports.items() if are_covered(ignores, self.code, links))
            standings.update(dict.fromkeys(covered, COMMENTED))
        return standings

    def is_known(self, standing: int) -> bool:
        return standing >= BASELINED or (standing == OLD and self.context.excuses_reference)

    def violation(
        self, file_edge: FileEdge, message: str, known: bool, chain: tuple[FileEdge, ...] = (), code: str = ""
    ) -> Violation:
        """The message's first sentence should say what is wrong, alike for all breaches of a kind."""
        return Violation(
            code or self.code, *file_edge, f"{message} {self._citation}", chain, self.name, known
        )

    @cached_property
    def _citation(self) -> str:
        reason = " ".join(self.declared.rule.reason.split()).removesuffix(".")
        return f"Rule {self.name!r}: {reason}." if reason else f"Rule {self.name!r}."


def _separator(importer: str) -> str:
    """What divides the names of external modules. `lodash.merge` is no part of `lodash`."""
    return "." if importer.endswith((".py", ".pyi", ".java")) else "/"


def whole(links: Iterable[Link]) -> tuple[tuple[Link, str], ...]:
    return tuple([(link, "") for link in links])
