"""Finds the submodules that `from package import *` loads, which are those that its `__all__` lists."""

import re

from archline.languages.protocol import COMPUTED, View
from archline.languages.python import resolution

_ASSIGNS = r"(?:\[[^\]\n]*+\])?[ \t]*+(?::[^=\n]*+|\+)?=(?: *+\w++ *+=(?!=))*+"
_ADDS = r"\.(?:append\(|extend\(|insert\([^,\n]++,)"
_LISTING = re.compile(
    rf"""(?m)^[ \t]*+__all__(?:{_ASSIGNS}|{_ADDS})[\s\\]*+[\[(]?((?:[\s,]|#.*+|["']\w++["'])*+)"""
)
_ITEM = re.compile(r"""#.*+|["'](\w++)["']""")
_LISTS_A_FOLDER = re.compile(r"\b(?:listdir|scandir|iterdir|i?glob|iter_modules|walk_packages)\(")


def listed_submodules(view: View, init: str, folders: tuple[str, ...]) -> tuple[tuple[str, str | None], ...]:
    """Each name with its file. A list that is made from the folder's contents gives `COMPUTED`, with none."""
    text = view.text(init) or ""
    listings = _LISTING.findall(text)
    names = dict.fromkeys(name for listing in listings for name in _ITEM.findall(listing) if name)
    if listings and not names and _LISTS_A_FOLDER.search(text):
        return ((COMPUTED, None),)
    modules = ((name, view.memo(resolution.submodule, folders, name)) for name in names)
    return tuple((name, module.file) for name, module in modules if module and module.file)
