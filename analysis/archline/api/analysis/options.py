"""What the settings say about structure."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from archline.api.analysis.architecture import DeclaredLayer
from archline.api.analysis.layer_labels import read_training
from archline.errors import ArchlineError
from archline.graph.codebase import Codebase
from archline.settings.loaded import LoadedSettings
from archline.settings.model import LayerInference, SpecialFiles
from archline.structure.layers.learned.examples import Training

Value = TypeVar("Value")


class AnalysisOptions(Struct, frozen=True):
    special: SpecialFiles = SpecialFiles()
    inference: LayerInference = LayerInference()
    training: Training | None = None
    layers: Mapping[str, DeclaredLayer] = {}
    subsystems: Mapping[str, str] = {}

    def seen_from(self, shown: Callable[[str], str | None]) -> "AnalysisOptions":
        """For a folder below the settings, with its own paths."""

        def keys(table: Mapping[str, Value]) -> dict[str, Value]:
            return {inside: value for path, value in table.items() if (inside := shown(path))}

        special = SpecialFiles(
            *(tuple(shown(path) or path for path in paths) for paths in astuple(self.special))
        )
        return replace(self, special=special, layers=keys(self.layers), subsystems=keys(self.subsystems))


def analysis_options(
    loaded: LoadedSettings, codebase: Codebase | None, scope: str = ""
) -> tuple[AnalysisOptions, ArchlineError | None]:
    """With the fault in the labels, if there is one. The default method then stands in."""
    settings = loaded.settings
    options = AnalysisOptions(settings.special)
    if codebase and (loaded.rules or settings.subsystems):
        from archline.rules.checker import Checker
        from archline.rules.suppression.baseline import parse_baseline

        checker = Checker(codebase, loaded, None, parse_baseline(None), excuse_reference=False)
        options = replace(options, layers=checker.declared_layers(), subsystems=checker.declared_subsystems())
    try:
        training = read_training(loaded.root, settings.inference, scope)
    except ArchlineError as error:
        return options, error
    return replace(options, inference=settings.inference, training=training), None
