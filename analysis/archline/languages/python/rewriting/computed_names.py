"""Finds the code that depends on a module's name or place without spelling it out."""

import re
from collections.abc import Iterator

from archline.graph.paths import basename, parent
from archline.languages.protocol import COMPUTED
from archline.languages.python.conventions import LANGUAGE
from archline.languages.python.rewriting.locations import location_of
from archline.languages.python.rewriting.relocation import Relocation
from archline.languages.python.rewriting.repointing import mention_at
from archline.languages.rewriting import Mention

_OWN_NAME = re.compile(r"(?<![\w.])__(?:file|name|package|path|spec)__\b")
_HARMLESS_NAME = re.compile(r"__main__|get_?[lL]ogger\(|sys\.modules\[__name__\]")
_LISTING = re.compile(r"\b(?:iter_modules|walk_packages)\(")
# Tools find these by where they are.
_FOUND_BY_PLACE = ("__main__.py", "conftest.py")


def self_references(relocation: Relocation) -> Iterator[Mention]:
    """Uses of `__file__` and the like whose meaning changes, in the files that move."""
    locator = relocation.locator
    for path, new_path in relocation.files.items():
        if not path.endswith(".py"):
            continue
        text, location = locator.sources.text(path) or "", location_of(path)
        is_renamed = locator.name_of(location) != relocation.name_after(location_of(new_path))
        stays_in_folder = relocation.location_after(parent(path)) == parent(new_path)
        keeps_depth = stays_in_folder and path.count("/") == new_path.count("/")
        if basename(path) in _FOUND_BY_PLACE and (
            not stays_in_folder or basename(new_path) != basename(path)
        ):
            yield mention_at(path, text, 0)
        for match in _OWN_NAME.finditer(text):
            mention = mention_at(path, text, match.start())
            if match[0] == "__name__":
                has_changed = is_renamed and not _HARMLESS_NAME.search(mention.text)
            else:
                has_changed = not (keeps_depth if match[0] == "__file__" else stays_in_folder)
            if has_changed and not mention.text.startswith("#"):
                yield mention


def computed_imports(relocation: Relocation) -> Iterator[Mention]:
    """Imports that may find a module in its old package by a name that they work out."""
    locator = relocation.locator
    for head in relocation.heads:
        package, _, name = locator.name_of(head.location).rpartition(".")
        if not package:
            continue
        init = locator.file_at(parent(head.location))
        prefix = re.compile(rf"""["']{re.escape(package)}\.[{{%"']""")
        for path in {*locator.containing(f"{package}."), *filter(None, [init])}:
            text = locator.sources.text(path) or ""
            if not path.endswith(LANGUAGE.suffixes):
                continue
            found = [mention_at(path, text, match.start()) for match in prefix.finditer(text)]
            if path == init:
                found += (mention_at(path, text, match.start()) for match in _LISTING.finditer(text))
                links = locator.sources.codebase.links.get(path, ())
                lines = [link.site.line for link in links if link.module == COMPUTED]
                found += (Mention(path, line, text.split("\n")[line].strip()) for line in lines)
            if found:
                listed = re.finditer(rf"""(?i)["']\.?{re.escape(name)}["']""", text)
                found += (mention_at(path, text, match.start()) for match in listed)
            yield from found
