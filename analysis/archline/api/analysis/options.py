"""What the settings, the baseline and the ignore comments say about structure."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import astuple, replace

from archline.api.analysis.layer_labels import read_training
from archline.api.scope import Scope
from archline.errors import ArchlineError
from archline.graph.imports import kinds_named
from archline.settings.keys import LayerInference, SpecialFiles
from archline.settings.loaded import LoadedSettings
from archline.structure.layers.layering import DeclaredLayer
from archline.structure.layers.learned.examples import Training
from archline.structure.order.policy import Policy

if TYPE_CHECKING:
    from archline.rules.checker import Checker


class AnalysisOptions(Struct, frozen=True):
    special: SpecialFiles = SpecialFiles()
    inference: LayerInference = LayerInference()
    training: Training | None = None
    layers: Mapping[str, DeclaredLayer] = {}
    subsystems: Mapping[str, str] = {}
    policy: Policy = Policy()
    blames_upward: bool = True  # False if the settings disable `upward-import`.


def order_policy(loaded: LoadedSettings, checker: "Checker | None", scope: Scope) -> Policy:
    """The checker's policy, with paths from the scope. A graph file has no checker, and excuses nothing."""
    if checker is None:
        return Policy(kinds_named(loaded.settings.inference.kinds))
    ends = ((scope.inside(source), scope.inside(target)) for source, target in checker.policy.excused)
    excused = frozenset((a, b) for a, b in ends if a and b)
    return replace(checker.policy, excused=excused, modules=checker.policy.modules.renamed(scope.inside))


def analysis_options(
    loaded: LoadedSettings, checker: "Checker | None", scope: Scope
) -> tuple[AnalysisOptions, ArchlineError | None]:
    """With paths from the scope. If the labels have a fault, it is returned, and `structure` stands in."""
    settings, from_settings = loaded.settings, scope.below(loaded.own.folder)
    special = (
        tuple(from_settings.inside(path) or path for path in paths) for paths in astuple(settings.special)
    )
    options = AnalysisOptions(
        SpecialFiles(*special),
        layers=scope.keys_inside(checker.declared_layers()) if checker else {},
        subsystems=scope.keys_inside(checker.declared_subsystems()) if checker else {},
        policy=order_policy(loaded, checker, scope),
        blames_upward="upward-import" not in settings.disable,
    )
    try:
        training = read_training(loaded.root / loaded.own.folder, settings.inference, from_settings.folder)
    except ArchlineError as error:
        return options, error
    return replace(options, inference=settings.inference, training=training), None
