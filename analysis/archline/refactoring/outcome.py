"""What a change does to the architecture: the findings and cycles that come and go."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from archline.graph.algorithms import components
from archline.graph.codebase import Codebase
from archline.graph.imports import Kind
from archline.languages.file_names import has_harmless_cycles
from archline.refactoring.sources import ProjectSources
from archline.rules.codes import FAILS
from archline.rules.findings import Finding


class FindingChanges(Struct, frozen=True):
    new: tuple[Finding, ...]  # Under the later paths. A hint that now fails is among them.
    ended: tuple[Finding, ...]  # Under the earlier paths.

    @property
    def new_failing(self) -> list[Finding]:
        return [finding for finding in self.new if finding.severity != "hint"]


def finding_changes(before: ProjectSources, after: ProjectSources) -> FindingChanges:
    moves = after.moves_since(before)
    then, now = _by_identity(before.findings, moves), _by_identity(after.findings, {})

    def is_new(key: tuple[str, ...]) -> bool:
        return key not in then or then[key].severity == "hint" != now[key].severity

    return FindingChanges(
        tuple(finding for key, finding in now.items() if is_new(key)),
        tuple(finding for key, finding in then.items() if key not in now),
    )


def failing_findings(sources: ProjectSources) -> list[Finding]:
    return failing_among(sources.findings)


def failing_among(findings: Iterable[Finding]) -> list[Finding]:
    """Those that stop the code from loading come first, and then the other errors."""
    failing = (finding for finding in findings if finding.severity != "hint")
    return sorted(failing, key=lambda finding: (finding.code != FAILS, finding.severity != "error"))


def _by_identity(findings: Iterable[Finding], moves: Mapping[str, str]) -> dict[tuple[str, ...], Finding]:
    """Lines and messages change with any edit. A finding with no target has only its message to go by."""
    return {
        (
            moves.get(each.path, each.path),
            each.code,
            moves.get(each.target, each.target) if each.target else each.message,
            each.contract or "",
        ): each
        for each in findings
    }


def tangled_files(codebase: Codebase) -> set[str]:
    """Those in cycles. An import that is only deferred still ties two files together."""
    for_types = Kind.TYPE  # Looking up a member of an enum is slow.

    def successors(path: str) -> list[str]:
        targets = () if has_harmless_cycles(path) else codebase.edges[path].items()
        return [target for target, edge in targets if edge.kind != for_types]

    return {path for tangle in components(codebase.edges, successors) if len(tangle) > 1 for path in tangle}
