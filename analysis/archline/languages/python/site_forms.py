"""What `Import.extra` holds for the few imports that are not looked up in the ordinary way."""

from enum import Enum, auto
from typing import NamedTuple

from archline.graph.imports import Link


class Form(Enum):
    MODEL = auto()  # A Django model, as `app.Model` or `Model`.
    CIMPORT = auto()
    FILE = auto()  # A path, after Cython's `include` or a notebook's `%run`.
    LOADED = auto()  # A key of `sys.modules`.
    DETOUR = auto()  # Set by resolution, not by a scanner. See `is_detour`.


class AddedFolders(NamedTuple):
    """What a file has put on `sys.path` by the time of an import, before and after all that was there."""

    front: tuple[str, ...] = ()
    back: tuple[str, ...] = ()


def is_detour(link: Link) -> bool:
    """Does it lead there only by an edit of `sys.path`, or because a manifest renames a folder?

    The import then knows its target by a name that does not follow from the target's place.
    """
    return link.site.extra is Form.DETOUR
