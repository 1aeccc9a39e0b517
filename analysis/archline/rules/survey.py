"""Decides which inferred findings fail a survey: a check in which nothing tells new code from old.

Maintainers have lived with that code, and most of what goes against the order there is by design. So a
finding fails only if the evidence is strong and the cure is small. See docs/methods/warnings.md.
"""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from archline.graph.algorithms import components, shortest_path
from archline.graph.codebase import Codebase
from archline.graph.imports import Import, Kind, Role
from archline.graph.paths import basename
from archline.languages.file_names import has_harmless_cycles, is_entry
from archline.rules.build.product import may_serve_tests
from archline.rules.codes import CYCLE, INFERRED, TEST_IMPORT, UPWARD
from archline.rules.findings import Finding
from archline.structure.order.nesting import Nesting, named_apart
from archline.structure.order.policy import can_form_cycle, usual_place
from archline.structure.order.sibling_graph import SiblingEdge, is_folder

_FEW, _SEVERAL = 3, 5
# How many imports must go down between two folders for each one that goes up:
_PRIVATE = 3  # to a helper that nothing else uses from outside,
_SHARED = 10  # to a helper that is free to move,
_LONE = 30  # alone, to any file but an interface,
_OVERWHELMING = 50  # or to a helper that mostly serves its own folder.
_SMALL_TANGLE = 10  # In a larger one, parting two files changes little.
_MOST_NAMES = 2
_DEFINITION = re.compile(r"(?:def|class) ")
_EXCUSE = re.compile(r"(?:#|//|/\*).*(?:circular|\bcycl|import.cycle|no-cycle|E402|isort)", re.IGNORECASE)
_IMPLEMENTATION = re.compile(r"(?:^|/)_?(?:internals?|impl|private|detail)/$")


def surveyed(
    findings: Sequence[Finding], codebase: Codebase, nesting: Nesting, text_of: Callable[[str], str | None]
) -> list[Finding]:
    """The same findings, in the same order. Those without strong evidence have become hints."""
    evidence = _Evidence(codebase, nesting, text_of)
    # A project with hardly any findings keeps to its order, so each exception stands out.
    is_orderly = sum(each.code in INFERRED for each in findings) <= _FEW

    def judged(finding: Finding) -> Finding:
        hint = replace(finding, severity="hint")
        if finding.code == TEST_IMPORT and _extends_test_library(finding, codebase):
            return hint
        if finding.code not in INFERRED or finding.severity == "hint":
            return finding
        if is_orderly:
            return finding if evidence.is_exception(finding) else hint
        cause = evidence.against(finding)
        return replace(finding, cause=cause) if cause else hint

    return list(map(judged, findings))


def _extends_test_library(finding: Finding, codebase: Codebase) -> bool:
    """A library may ship `testing/` for its users, with plug-ins for it that the product never loads."""
    return "testing" in (finding.target or "").split("/")[:-1] and not _users(codebase, finding.path)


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


class _Evidence:
    """What the code around an import says about whether it is worth mending."""

    def __init__(self, codebase: Codebase, nesting: Nesting, text_of: Callable[[str], str | None]) -> None:
        self._codebase, self._nesting, self._text_of = codebase, nesting, text_of
        self._counts: dict[SiblingEdge, int] = {}

    def is_exception(self, finding: Finding) -> bool:
        """In an orderly project: does it close a cycle of files, or join siblings that have an order?"""
        source, target = finding.path, finding.target or ""
        return (
            finding.code == CYCLE
            or not _may_be_mutual(self._nesting.fork(source, target)[1])
            or (not is_entry(target) and target in self._tangle_of(source))
        )

    def against(self, finding: Finding) -> str | None:
        """The strong evidence and the cure, if there are any."""
        source, target = finding.path, finding.target or ""
        # A deferred import is a workaround already, and an entry file is what its folder offers to others.
        if self._codebase.edges[source][target].kind < Kind.RUNTIME or is_entry(target):
            return None
        upward = self._against_order(source, target) if finding.code == UPWARD else None
        cause = upward or self._needless_cycle(source, target)
        return cause if cause and not self._has_excuse(source, target) else None

    # Imports that go up between folders

    def _against_order(self, source: str, target: str) -> str | None:
        edge = lower, higher = self._nesting.fork(source, target)[1]
        if _may_be_mutual(edge) or may_serve_tests(basename(source)):
            return None
        # A file that nothing uses, such as a script or a shim, holds up nothing.
        if not (_users(self._codebase, source) and 0 < (up := self._imports_along(edge)) <= _SEVERAL):
            return None
        down, users = self._imports_along((higher, lower)), _users(self._codebase, target)
        outside = [each for each in users if not self._holds(higher, each)]
        # What many other folders use is their interface to this one, and rightly lies there.
        is_interface = sum(not self._holds(lower, each) for each in outside) >= _SEVERAL
        # In Java and C, a file that moves changes its name for everyone who uses the library.
        can_move = not (is_interface or has_harmless_cycles(target))
        is_helper = len(users) - len(outside) > 1
        is_stray = all(self._holds(lower, each) for each in users)
        here, there = named_apart(edge)
        order = f"{here} is below {there}: {down:,} imports go down, and {up:,} up."
        if self._needs_little(target, higher) and (
            (is_helper and up == len(outside) == 1 and down >= _PRIVATE)
            or ((is_helper or is_stray) and can_move and up <= _FEW and down >= _SHARED * up)
            or (is_helper and len(outside) < len(users) / 2 and down >= _OVERWHELMING * up)
        ):
            return f"{order} {basename(target)} needs little of its folder, so move it or the part used down."
        if up == 1 and down >= _LONE and not is_interface:
            return f"{order} Move the imported code down, or pass it in."
        return None

    def _needs_little(self, path: str, folder: str) -> bool:
        needed = (each for each, edge in self._codebase.edges[path].items() if edge.kind == Kind.RUNTIME)
        return sum(self._holds(folder, each) for each in needed) <= 1

    def _holds(self, sibling: str, path: str) -> bool:
        return path.startswith(sibling) and sibling in self._nesting.lineage(path)

    def _imports_along(self, edge: SiblingEdge) -> int:
        if edge not in self._counts:
            edges, roles = self._codebase.edges, self._codebase.roles
            sources = (path for path in edges if self._holds(edge[0], path) and roles[path] is Role.SOURCE)
            self._counts[edge] = sum(
                self._holds(edge[1], target) and each.kind > Kind.TYPE and roles[target] is not Role.TEST
                for source in sources
                for target, each in edges[source].items()
            )
        return self._counts[edge]

    # Cycles of files

    def _needless_cycle(self, source: str, target: str) -> str | None:
        """Two files that each serve several others, and that only a name or two tie together."""
        if is_entry(source) or target not in self._loads(source) or source not in self._loads(target):
            return None
        names = sorted({name for link in self._codebase.links_between(source, target) for name in link.names})
        is_needless = (
            0 < len(names) <= _MOST_NAMES
            and all(len(_users(self._codebase, path)) >= _SEVERAL for path in (source, target))
            and self._is_only_tie(source, target)
            and not (self._is_late(source, target) or self._is_late(target, source))
            and not self._has_excuse(target, source)
        )
        tie = f"{source} and {target} import each other, the first only for {' and '.join(names)}."
        return f"{tie} Move that to a third file, or pass it in." if is_needless else None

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
        site = self._codebase.strongest_import(source, target)
        assert site is not None
        return site, (self._text_of(source) or "").split("\n")
