"""The settings. Their reference page and their JSON Schema are generated from these types."""

from typing import Annotated, Literal

from msgspec import Meta, field

from archline.settings.rule_kinds import KindName, Patterns, Rule, SettingsTable

LayerMethod = Literal["structure", "rules", "tree", "knn", "svm"]
Lens = Literal["cluster", "layer", "dependents"]
Tool = Literal["import-linter", "tach"]


class SpecialFiles(SettingsTable, frozen=True):
    """Corrects which files stay out of the search for subsystems, by path, folder or shell pattern."""

    omnipresent: Annotated[tuple[str, ...], Meta(description="Files to treat as omnipresent.")] = ()
    libraries: Annotated[tuple[str, ...], Meta(description="Files to treat as libraries.")] = ()
    ordinary: Annotated[tuple[str, ...], Meta(description="Files never to treat as either.")] = ()


class FileRoles(SettingsTable, frozen=True):
    """Sets the roles of files, in the syntax of `.gitignore`. The last key below that matches wins."""

    vendored: Annotated[tuple[str, ...], Meta(description="Copies of other projects' code.")] = ()
    generated: Annotated[tuple[str, ...], Meta(description="Files that a program writes.")] = ()
    auxiliary: Annotated[
        tuple[str, ...], Meta(description="Examples, scripts, migrations and other code beside the product.")
    ] = ()
    test: Annotated[tuple[str, ...], Meta(description="Tests and their fixtures.")] = ()
    source: Annotated[tuple[str, ...], Meta(description="The project's own code.")] = ()


class Thresholds(SettingsTable, frozen=True):
    """The thresholds of the `rules` method. Each defaults to a quantile of the project's own values."""

    in_lower: Annotated[float | None, Meta(description="An in-degree above this means lower.")] = None
    in_upper: Annotated[float | None, Meta(description="An in-degree below this means upper.")] = None
    out_lower: Annotated[float | None, Meta(description="An out-degree below this means lower.")] = None
    out_upper: Annotated[float | None, Meta(description="An out-degree above this means upper.")] = None
    betweenness: Annotated[float | None, Meta(description="A betweenness above this is high.")] = None
    closeness: Annotated[float | None, Meta(description="A closeness above this is high.")] = None
    eigenvector: Annotated[float | None, Meta(description="An eigenvector above this is high.")] = None


class LayerInference(SettingsTable, frozen=True):
    """How layers and findings are inferred where no rule applies."""

    method: Annotated[LayerMethod, Meta(description="The method whose layers are shown.")] = "structure"
    labels: Annotated[
        str | None, Meta(description="The labels file that `tree`, `knn` and `svm` learn from, or `rules`.")
    ] = None
    kinds: Annotated[
        tuple[KindName, ...], Meta(description="The kinds of import that can be an `upward-import`.")
    ] = ("runtime", "deferred")
    findings: Annotated[
        Literal["all", "new"] | None,
        Meta(
            description="With `new`, only the editor and `check --since` infer findings. With `all`, a plain "
            "`check` does too. If it is not set, a plain `check` reports both codes where no rule is "
            "declared, only `import-cycle` beside Archline's own rules, and neither beside another tool's."
        ),
    ] = None
    thresholds: Thresholds = field(default_factory=Thresholds)


class Settings(SettingsTable, frozen=True):
    """Everything is optional."""

    exclude: Annotated[
        tuple[str, ...], Meta(description="Files and folders to leave out, in the syntax of `.gitignore`.")
    ] = ()
    source_roots: Annotated[
        tuple[str, ...],
        Meta(description="Folders to search for Python modules, before those that are found."),
    ] = ()
    disable: Annotated[
        tuple[str, ...],
        Meta(description="The codes of findings to turn off. Errors in the settings stay on."),
    ] = ()
    lenses: Annotated[
        tuple[Lens, ...], Meta(description="The lenses to show. `cluster` is the subsystem.")
    ] = (
        "cluster",
        "layer",
        "dependents",
    )
    other_tools: Annotated[
        tuple[Tool, ...], Meta(description="The tools whose settings, in the same folder, are also applied.")
    ] = ("import-linter", "tach")
    subsystems: Annotated[
        dict[str, Patterns],
        Meta(description="Names for subsystems, each with its patterns. They override the inferred ones."),
    ] = field(default_factory=dict)
    rules: Annotated[tuple[Rule, ...], Meta(description="The declared rules.")] = ()
    roles: FileRoles = field(default_factory=FileRoles)
    special: SpecialFiles = field(default_factory=SpecialFiles)
    inference: LayerInference = field(default_factory=LayerInference)
