"""See the architecture of your code while you edit it. docs/api.md describes this Python API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from archline.api.analysis.architecture import FilePosition as FilePosition
    from archline.api.baseline_update import update_baseline as update_baseline
    from archline.api.comparing import compare as compare
    from archline.api.project import Project as Project
    from archline.api.project import open_project as open_project
    from archline.api.project import read_graph as read_graph
    from archline.api.project import read_snapshot as read_snapshot
    from archline.api.queries.declarations import DeclarationExplanation as DeclarationExplanation
    from archline.api.queries.declarations import DeclarationLink as DeclarationLink
    from archline.api.queries.diff import DiffReport as DiffReport
    from archline.api.queries.fix import Plan as Plan
    from archline.api.queries.fix import PlanStep as PlanStep
    from archline.api.queries.folder import FolderExplanation as FolderExplanation
    from archline.api.queries.hotspots import Hotspot as Hotspot
    from archline.api.queries.hotspots import Hotspots as Hotspots
    from archline.api.queries.related import Related as Related
    from archline.api.refactorings import Doubt as Doubt
    from archline.api.refactorings import Refactoring as Refactoring
    from archline.api.results import *  # noqa: F403
    from archline.api.snapshot import GraphSnapshot as GraphSnapshot
    from archline.api.snapshot import Snapshot as Snapshot
    from archline.errors import ArchlineError as ArchlineError
    from archline.errors import ArchlineWarning as ArchlineWarning
    from archline.history.commits import Commit as Commit
    from archline.history.commits import History as History
    from archline.history.coupling import Coupling as Coupling
    from archline.history.related import RelatedFile as RelatedFile
    from archline.structure.layers.evaluation import Evaluation as Evaluation
    from archline.structure.layers.learned.examples import Training as Training
    from archline.structure.misplaced import Misplacement as Misplacement
    from archline.structure.similarity import Moved as Moved
    from archline.structure.stability import Study as Study

VERSION = "0.2.0"

# Every command and helper process imports this package, so a name is loaded only when it is asked for.
_EXPORTS = {
    "api.project": "open_project read_snapshot read_graph Project",
    "api.snapshot": "Snapshot GraphSnapshot",
    "api.baseline_update": "update_baseline",
    "api.refactorings": "Refactoring Doubt",
    "api.queries.fix": "Plan PlanStep",
    "api.queries.declarations": "DeclarationExplanation DeclarationLink",
    "api.queries.folder": "FolderExplanation",
    "api.queries.related": "Related",
    "history.commits": "History Commit",
    "api.queries.hotspots": "Hotspots Hotspot",
    "history.coupling": "Coupling",
    "history.related": "RelatedFile",
    "api.comparing": "compare",
    "api.results": """to_json ArchitectureMap BaselineUpdate CentralityTable ChainLink Chains CheckReport
        Clusters ComparisonReport Cut Cuts DependencyGraph Explanation FileCentrality FileLayer FileSummary
        Finding Gaps GraphEdge GroupCentrality LayerAssignment Reach SkippedFile Span Step
        SubsystemSummary UnresolvedImport""",
    "errors": "ArchlineError ArchlineWarning",
    "api.queries.diff": "DiffReport",
    "api.analysis.architecture": "FilePosition",
    "structure.layers.evaluation": "Evaluation",
    "structure.layers.learned.examples": "Training",
    "structure.misplaced": "Misplacement",
    "structure.similarity": "Moved",
    "structure.stability": "Study",
}
_MODULES = {name: f"archline.{module}" for module, names in _EXPORTS.items() for name in names.split()}


def __dir__() -> list[str]:
    return ["VERSION", *_MODULES]


# A type checker that saw these would accept any misspelt name, and could not work out the list.
if not TYPE_CHECKING:
    __all__ = __dir__()

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'archline' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)
