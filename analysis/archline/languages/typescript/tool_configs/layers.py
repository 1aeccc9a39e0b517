"""Where an application keeps what is imported unasked. The word *layer* is Nuxt's."""

from msgspec import Struct


class ComponentFolder(Struct, frozen=True):
    path: str
    prefix: str = ""
    names_by_path: bool = True  # Whether the folders below it are a part of each component's name.


class Offer(Struct, frozen=True):
    """An auto-import or a component that is given by its name."""

    name: str
    place: str  # Of its file, maybe without the suffix.
    exported: str = "default"  # Its name there.


class Layer(Struct, frozen=True):
    """All are workspace paths."""

    folder: str
    sources: str
    server: str | None
    bases: tuple[str, ...]  # The layers that it extends.
    components: tuple[ComponentFolder, ...]
    # Folders, files or globs, whose exports are imported unasked.
    scanned: tuple[str, ...]
    scanned_for_server: tuple[str, ...] = ()
    offered: tuple[Offer, ...] = ()
    offered_to_server: tuple[Offer, ...] = ()
    offered_components: tuple[Offer, ...] = ()
    # For each addition that only running the code would tell: the settings file, and where it is made.
    computed: tuple[tuple[str, str], ...] = ()
    imports_unasked: bool = True  # If not, the names are still offered by `#imports`.
