"""The rules that a team can declare. Those of other tools are translated into these."""

from typing import Annotated, Literal
from unicodedata import normalize

from msgspec import Meta, Struct, field

KindName = Literal["runtime", "deferred", "type"]
Patterns = tuple[str, ...]
NonEmpty = Meta(min_length=1)

ALL_KINDS: tuple[KindName, ...] = ("runtime", "deferred", "type")
UNCLAIMED = "<root>"  # The module of the files that no other module holds.

Indirect = Annotated[bool, Meta(description="Whether a chain of imports through other files counts too.")]


class SettingsTable(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """A table of the settings. Its keys are written with hyphens, and an unknown one is an error."""


class BaseRule(SettingsTable, frozen=True, kw_only=True, tag_field="type"):
    """Every rule has a `type`, and takes these keys."""

    name: Annotated[str, NonEmpty, Meta(description="Shown in findings, and recorded in the baseline.")]
    reason: Annotated[str, Meta(description="Why the rule exists, or what to do instead.")] = ""
    kinds: Annotated[tuple[KindName, ...], NonEmpty, Meta(description="The kinds of import that count.")] = (
        ALL_KINDS
    )
    tests: Annotated[bool, Meta(description="Whether the imports of test files count.")] = True
    ignore: Annotated[
        tuple[str, ...], Meta(description="Imports that the rule does not see, as `importer -> imported`.")
    ] = ()


class Layer(SettingsTable, frozen=True):
    """A layer with a name of its own."""

    name: Annotated[str, NonEmpty, Meta(description="Shown on the lens.")]
    modules: Annotated[Patterns, NonEmpty, Meta(description="What the layer holds.")]
    independent: Annotated[bool, Meta(description="Whether those may not import each other.")] = False


class Layers(BaseRule, frozen=True, tag="layers"):
    """No layer imports one above it."""

    layers: Annotated[
        tuple[str | Layer, ...],
        NonEmpty,
        Meta(description="Highest first. In `a | b` the two may not import each other; in `a : b` they may."),
    ]
    containers: Annotated[
        Patterns, Meta(description="The layers are looked for inside each of these, and checked apart.")
    ] = ()
    exhaustive: Annotated[bool, Meta(description="Whether all that lies beside a layer must be in one.")] = (
        False
    )
    exempt: Annotated[Patterns, Meta(description="What `exhaustive` lets stay outside the layers.")] = ()
    indirect: Indirect = True


class Forbidden(BaseRule, frozen=True, tag="forbidden"):
    """Some files do not import others, or certain external packages."""

    sources: Annotated[Patterns, NonEmpty, Meta(description="The importers.")] = field(name="from")
    to: Annotated[Patterns, Meta(description="What they may not import.")] = ()
    external: Annotated[Patterns, Meta(description="The external packages that they may not import.")] = ()
    indirect: Indirect = True


class Independent(BaseRule, frozen=True, tag="independent"):
    """None of the modules imports another."""

    modules: Annotated[Patterns, NonEmpty, Meta(description="Each match of a wildcard is one module.")]
    indirect: Indirect = True


class Protected(BaseRule, frozen=True, tag="protected"):
    """Only certain files import a module directly. It may always import itself."""

    modules: Annotated[Patterns, Meta(description="What is protected.")] = ()
    external: Annotated[Patterns, Meta(description="The external packages that are protected.")] = ()
    importers: Annotated[Patterns, Meta(description="The files that may import them.")] = ()


class Private(BaseRule, frozen=True, tag="private"):
    """A module whose name starts with `_` is imported only from within its parent."""

    within: Annotated[Patterns, NonEmpty, Meta(description="Where private modules are guarded.")]


class Acyclic(BaseRule, frozen=True, tag="acyclic"):
    """The children of a package or folder, each taken with all below it, form no cycle."""

    within: Annotated[Patterns, NonEmpty, Meta(description="The packages or folders to start from.")]
    depth: Annotated[int, Meta(ge=0, description="How many levels further down are checked too.")] = 10
    skip: Annotated[Patterns, Meta(description="Packages or folders not to descend into.")] = ()


class Module(SettingsTable, frozen=True):
    """One or more modules of a `dependencies` rule. A file belongs to the nearest module above it."""

    paths: Annotated[Patterns, NonEmpty, Meta(description="Each match is one module.")]
    depends_on: Annotated[
        Patterns | None, Meta(description="The modules that it may import. Without the key, any.")
    ] = None
    deprecated: Annotated[Patterns, Meta(description="Modules that it may import, with a hint.")] = ()
    cannot_depend_on: Annotated[Patterns, Meta(description="The modules that it may not import.")] = ()
    layer: Annotated[str | None, Meta(description="One of the rule's `layers`.")] = None
    utility: Annotated[bool, Meta(description="Whether others may import it without saying so.")] = False
    unchecked: Annotated[bool, Meta(description="Whether its own imports go unchecked.")] = False
    visible_to: Annotated[
        Patterns | None, Meta(description="The modules that may list it. Without the key, any.")
    ] = None


class Interface(SettingsTable, frozen=True):
    """What other modules may take from a module of a `dependencies` rule."""

    expose: Annotated[
        tuple[str, ...], Meta(description="Regular expressions for the dotted names below the module.")
    ]
    modules: Annotated[
        tuple[str, ...], Meta(description="Regular expressions for the modules that have this interface.")
    ] = (".*",)
    visible_to: Annotated[
        tuple[str, ...] | None, Meta(description="The modules for which it holds. Without the key, all.")
    ] = None
    exclusive: Annotated[bool, Meta(description="Whether it displaces the other interfaces.")] = False


class Dependencies(BaseRule, frozen=True, tag="dependencies"):
    """Each module directly imports only the modules that it lists."""

    modules: Annotated[tuple[Module, ...], Meta(description="The modules.")]
    interfaces: Annotated[tuple[Interface, ...], Meta(description="Their public names.")] = ()
    layers: Annotated[
        tuple[str, ...], Meta(description="Names, highest first. A module may import any in a lower layer.")
    ] = ()
    closed_layers: Annotated[tuple[str, ...], Meta(description="The layers that no import may skip.")] = ()
    explicit: Annotated[bool, Meta(description="Whether lower layers must be listed too.")] = False
    exact: Annotated[bool, Meta(description="Whether an entry that no import needs is reported.")] = False
    acyclic: Annotated[bool, Meta(description="Whether the lists may form no cycle.")] = False
    unclaimed: Annotated[
        bool, Meta(description="Whether the files outside all modules are checked, as the module `<root>`.")
    ] = False


Rule = Layers | Forbidden | Independent | Protected | Private | Acyclic | Dependencies


def composed(name: str) -> str:
    """A rule's name in one Unicode form, so that names which look the same are the same."""
    return normalize("NFC", name)
