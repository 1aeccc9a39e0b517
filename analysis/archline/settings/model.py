"""The settings. Their reference page and their JSON Schema are generated from this file."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

LayerMethod = Literal["structure", "rules", "tree", "knn", "svm"]
Lens = Literal["cluster", "layer", "dependents"]


class Section(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    pass


class SpecialFiles(Section, frozen=True):
    """Corrections to the files that are kept out of the search for subsystems."""

    omnipresent: Annotated[tuple[str, ...], Meta(description="Files to treat as omnipresent.")] = ()
    libraries: Annotated[tuple[str, ...], Meta(description="Files to treat as libraries.")] = ()
    ordinary: Annotated[tuple[str, ...], Meta(description="Files never to treat as either.")] = ()


class Thresholds(Section, frozen=True):
    """The thresholds of the `rules` method. Each defaults to a quantile of the project's own values."""

    in_lower: Annotated[float | None, Meta(description="An in-degree above this means lower.")] = None
    in_upper: Annotated[float | None, Meta(description="An in-degree below this means upper.")] = None
    out_lower: Annotated[float | None, Meta(description="An out-degree below this means lower.")] = None
    out_upper: Annotated[float | None, Meta(description="An out-degree above this means upper.")] = None
    betweenness: Annotated[float | None, Meta(description="A betweenness above this is high.")] = None
    closeness: Annotated[float | None, Meta(description="A closeness above this is high.")] = None
    eigenvector: Annotated[float | None, Meta(description="An eigenvector above this is high.")] = None


class LayerInference(Section, frozen=True):
    """How layers are inferred for the files that no rule places."""

    method: Annotated[LayerMethod, Meta(description="The method whose layers are shown.")] = "structure"
    labels: Annotated[
        str | None, Meta(description="The labels file that `tree`, `knn` and `svm` learn from, or `rules`.")
    ] = None
    thresholds: Thresholds = field(default_factory=Thresholds)


class Settings(Section, frozen=True):
    """Everything is optional."""

    exclude: Annotated[
        tuple[str, ...], Meta(description="Files and folders to leave out, in the syntax of `.gitignore`.")
    ] = ()
    source_roots: Annotated[
        tuple[str, ...],
        Meta(description="Folders to search for Python modules, before those that are found."),
    ] = ()
    disable: Annotated[tuple[str, ...], Meta(description="The codes of findings to turn off.")] = ()
    lenses: Annotated[tuple[Lens, ...], Meta(description="The lenses to show.")] = (
        "cluster",
        "layer",
        "dependents",
    )
    special: SpecialFiles = field(default_factory=SpecialFiles)
    inference: LayerInference = field(default_factory=LayerInference)
