"""The base class of the checkers of declared rules."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from archline.graph.imports import FileEdge, Kind, Link, Role
from archline.graph.paths import parent
from archline.languages.python.tool_scopes import is_read_by_tach, links_seen
from archline.languages.registry import language_of
from archline.rules.declared.context import CheckContext
from archline.rules.declared.edge_status import BASELINED, COMMENTED, NEW, OLD, EdgeStatus
from archline.rules.declared.external_imports import may_name
from archline.rules.declared.ignored_imports import IgnoredImports
from archline.rules.findings import Severity, Sites, Violation
from archline.rules.ignore_comments import are_covered
from archline.rules.module_tree import ModuleNode, module_separator
from archline.rules.settings_problems import SettingsProblem
from archline.settings.loaded import DeclaredRule
from archline.settings.patterns import Pattern, has_wildcard, parse_pattern
from archline.structure.layers.layering import DeclaredLayer

if TYPE_CHECKING:
    from archline.rules.declared.external_names import ExternalName


class RuleChecker:
    """Checks one declared rule. It follows edits, and is replaced when files come or go.

    A subclass finds the files that its rule names in `__init__`, and first looks at imports in `start`.
    """

    code = ""  # That of its findings.

    def __init__(self, declared: DeclaredRule, context: CheckContext, external: Iterable[str] = ()) -> None:
        self.declared, self.context = declared, context
        self.name = declared.rule.name
        self.tree = context.module_tree(declared.scope)
        self._is_from_other_tool = declared.scope.is_of_other_tool
        self._links = context.codebase.links
        self._kinds = {Kind[kind.upper()] for kind in declared.rule.kinds}
        self._external = [parse_pattern(text.removeprefix("node:")) for text in external]
        self._external_matches: dict[tuple[str, str, bool], bool] = {}
        self.mistakes: list[SettingsProblem] = []  # In the text of the rule.
        self._ignored = IgnoredImports(declared.rule.ignore, self.tree)

    # What each type of rule may define.

    def why_checks_nothing(self) -> str | None:
        """The reason, if no import between the present files could break the rule."""
        raise NotImplementedError

    def start(self) -> None:
        """Look at the imports. Until then, the checker knows only which files its rule names."""

    def update(self, touched: Iterable[str]) -> set[str]:
        """Catch up with edits to these files. Returns the other files whose violations may differ."""
        self._ignored.update(touched, self._counted_links)
        return set()

    def candidate_files(self) -> Iterable[str]:
        """Every file that has a violation, and perhaps others."""
        return self.tree.files

    def violations(self, path: str) -> Iterable[Violation]:
        """A file's violations, including the known ones and those that a comment excuses."""
        raise NotImplementedError

    def explicitly_allows(self, source: str, target: str) -> bool:
        """Does the rule say that the one file may import the other? That overrides the inferred order."""
        return self._ignored.covers(source, target)

    def restricted_files(self) -> Iterable[str]:
        """Those that the rule may keep from an external package."""
        return self.tree.files

    def layers(self) -> Mapping[str, DeclaredLayer]:
        """The layer of each file to which the rule gives one."""
        return {}

    def chain_ends(self, edges: Iterable[FileEdge]) -> set[FileEdge]:
        """The last edges of the illegal chains that go on from these edges, for the baseline to record."""
        return set()

    def problems(self) -> Iterator[SettingsProblem]:
        yield from self.mistakes
        yield from self._misnamed_packages() if self._external else ()
        severity: Severity = "hint" if self.declared.tolerates_unused_ignores else "warning"
        for entry in self._ignored.unused(self._counted_links):
            message = f"The rule {self.name!r} ignores '{entry}', which matches no import."
            yield self.problem(entry, message, severity, "unused-ignore")

    # Reading the rule.

    def find(self, texts: Iterable[str], container: ModuleNode | None = None) -> list[ModuleNode]:
        """The nodes that the patterns match. A pattern that matches none is noted as a mistake."""
        found = []
        for pattern in map(parse_pattern, texts):
            nodes = self.tree.find(pattern, container)
            found += nodes
            if not nodes and not pattern.is_optional:
                where = f" in {container.name}" if container else ""
                suggestion = partial(self.tree.suggestion, pattern, container)
                self.note_mistake(pattern.text, f"matches no file{where}", suggestion=suggestion)
        return list({node.name: node for node in found}.values())

    def _is_own_module(self, pattern: Pattern) -> bool:
        return not (self._is_from_other_tool or pattern.is_path or has_wildcard(pattern.text)) and any(
            node.own_files and not node.is_path for node in self.tree.find(pattern)
        )

    def _misnamed_packages(self) -> Iterator[SettingsProblem]:
        """In another tool's rule they are hints, as that tool passes them."""
        for name in self._external_names:
            if fault := name.fault(self.context.external_modules()):
                is_hint = self._is_from_other_tool or fault.is_doubtful
                yield self._mistake(name.pattern.text, fault.words, is_hint)

    def unverified_names(self, text: Callable[[str], str | None]) -> list[str]:
        """Those in `external` that may be misspelt, for all that the project shows."""
        names = self._external_names if self._external else ()
        unmatched = [each for each in names if each.is_unmatched(self.context.external_modules())]
        if not unmatched:
            return []
        from archline.languages.stand_ins import knows_package

        # The files of one folder and language share their manifests.
        importers = {(parent(path), language_of(path)): path for path in self.restricted_files()}.values()
        return [
            name
            for name in (each.pattern.text for each in unmatched)
            if not any(knows_package(text, path, name) for path in importers)
        ]

    @cached_property
    def _external_names(self) -> "list[ExternalName]":
        from archline.rules.declared.external_names import ExternalName

        languages = set(filter(None, map(language_of, self.restricted_files())))
        return [ExternalName(pattern, languages, self._is_own_module(pattern)) for pattern in self._external]

    def note_mistake(
        self, words: str, fault: str, is_hint: bool = False, suggestion: Callable[[], str] | None = None
    ) -> None:
        self.mistakes.append(replace(self._mistake(words, fault, is_hint), suggestion=suggestion))

    def _mistake(self, words: str, fault: str, is_hint: bool) -> SettingsProblem:
        severity: Severity = "hint" if is_hint or self.declared.tolerates_missing else "error"
        return self.problem(words, f"In the rule {self.name!r}, {words!r} {fault}.", severity)

    def problem(
        self, words: str, message: str, severity: Severity, code: str = "invalid-config"
    ) -> SettingsProblem:
        """A problem that is shown where the rule has these words."""
        places = (self.declared.place, *self.declared.more_places)
        return SettingsProblem(code, severity, places, words, message)

    # Reading the imports.

    def reads(self, path: str) -> bool:
        """Does the rule see the file's imports?"""
        if path not in self.tree.files or (self.declared.scope.roots and not is_read_by_tach(path)):
            return False
        return self.declared.rule.tests or self.context.codebase.roles[path] != Role.TEST

    def imports(self, path: str) -> dict[str, list[Link]]:
        """The file's imports that the rule sees, by target. An external target is its module's name."""
        if not self.reads(path):
            return {}
        project_of, kinds = self.tree.project_of, self._kinds
        project = project_of[path]
        found: dict[str, list[Link]] = {}
        for link in self._ignored.remove_from(path, self._visible(self._links[path])):
            target = link.target
            if target is not None and target in project_of:
                if target != path and link.site.kind in kinds and project_of[target] == project:
                    found.setdefault(target, []).append(link)
            elif (
                self._external
                and link.site.kind in kinds
                and self._names_external(link, module_separator(path))
            ):
                found.setdefault(link.module, []).append(link)
        return found

    def _visible(self, links: Sequence[Link]) -> Sequence[Link]:
        return links_seen(links, self.tree.files) if self._is_from_other_tool else links

    def _counted_links(self, path: str) -> Iterator[Link]:
        return (link for link in self._visible(self._links[path]) if link.site.kind in self._kinds)

    def _names_external(self, link: Link, separator: str) -> bool:
        """Is the imported module in one of the external packages that the rule names?"""
        key = module, _, _ = link.module, separator, link.unresolved
        if key not in self._external_matches:
            is_own = f"{module}.".startswith(tuple(f"{name}." for name in self.declared.scope.packages))
            is_covered = any(
                may_name(each, link) and each.covers(module, separator) for each in self._external
            )
            self._external_matches[key] = is_covered and not is_own
        return self._external_matches[key]

    def earlier_imports(self, path: str) -> set[tuple[str, str]]:
        """What the file imported in the reference: `(target, "")`, and `(target, name)` for each name."""
        reference, earlier = self.context.reference, self.context.earlier_path(path)
        if reference is None or earlier is None:
            return set()
        found = set()
        for link in self._visible(reference.codebase.links[earlier]):
            if link.site.kind in self._kinds:
                target = reference.renames.get(link.target or "", link.target or "")
                target = target if target in self.tree.files else link.module
                found.update([(target, name) for name in ("", *link.names)])
        return found

    def baselined(self, path: str, code: str) -> set[str] | tuple[()]:
        """The targets of the baseline's entries for this rule, file and code."""
        return self.context.baselined.get((self.name, code), {}).get(path, ())

    def edge_statuses(self, path: str) -> dict[str, EdgeStatus]:
        """The status of each edge from the file that the rule sees, by target."""
        imports, reference = self.imports(path), self.context.reference
        statuses = dict.fromkeys(imports, OLD)
        if imports and reference and reference.codebase.links.get(path) != self._links[path]:
            earlier = self.earlier_imports(path)
            statuses.update((target, NEW) for target in imports if (target, "") not in earlier)
        statuses.update(
            (target, BASELINED) for target in self.baselined(path, self.code) if target in imports
        )
        if ignores := self.context.ignores.get(path):
            covered = (target for target, links in imports.items() if are_covered(ignores, self.code, links))
            statuses.update(dict.fromkeys(covered, COMMENTED))
        return statuses

    # Reporting.

    def is_known(self, status: EdgeStatus) -> bool:
        """Is a violation on such an edge only a hint?"""
        return status >= BASELINED or (status is OLD and self.context.excuses_reference)

    def violation(
        self,
        edge: FileEdge,
        message: str,
        known: bool,
        sites: Sites,
        chain: tuple[FileEdge, ...] = (),
        code: str = "",
        severity: Severity = "error",
    ) -> Violation:
        """Reports group findings by the message's first sentence, so details belong in later ones."""
        message = f"{message} {self._citation}"
        return Violation(code or self.code, *edge, message, chain, self.name, known, sites, severity)

    @cached_property
    def _citation(self) -> str:
        reason = " ".join(self.declared.rule.reason.split()).removesuffix(".")
        return f"Rule {self.name!r}: {reason}." if reason else f"Rule {self.name!r}."
