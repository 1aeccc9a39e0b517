"""What the map takes from a project in an editor. It is a copy, so edits can go on while the map is made."""

from msgspec import Struct

from archline.api.live_project import LiveProject
from archline.api.results import Finding, Gaps
from archline.graph.codebase import Codebase
from archline.graph.users import Users
from archline.rules.baseline.file_format import findings_in

# In a larger project, listing the old findings would hold up edits, so the map estimates them.
_MOST_FILES_CHECKED = 2500


class MapInput(Struct, frozen=True):
    codebase: Codebase
    users: Users
    findings: list[Finding]
    is_checked: bool  # The imports that go up need no estimate.
    gaps: Gaps


def map_input(project: LiveProject) -> MapInput:
    codebase = project.codebase.copy()
    is_small = len(codebase.edges) <= _MOST_FILES_CHECKED
    findings = _unaccepted_findings(project) if is_small else project.findings()
    # No finding of declared layers counts as old, so an estimate would add only those that are excused.
    is_checked = is_small or bool(project.checker.declared_layers())
    return MapInput(codebase, project.users.copy(), findings, is_checked, project.gaps())


def _unaccepted_findings(project: LiveProject) -> list[Finding]:
    """As in `archline map`, an old finding is marked until the baseline accepts it."""
    accepted = {(entry.source, entry.target) for entry in findings_in(project.checker.accepted)}
    found = (finding for path in project.codebase.edges for finding in project.findings_in(path))
    return [each for each in found if not (each.known and (each.path, each.target) in accepted)]
