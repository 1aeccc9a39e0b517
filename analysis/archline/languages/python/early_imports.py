"""Finds files that take a name from their package's `__init__.py` before it has that name.

Most cycles through that file are harmless. But it always runs before the rest of its package, so the order
of loading is fixed, and it can be told which ones raise `ImportError`.
"""

from collections.abc import Container, Iterator, Mapping, Sequence

from msgspec import Struct

from archline.graph.algorithms import trace
from archline.graph.imports import Kind, Link

PACKAGE_FILE = "__init__.py"


class EarlyImport(Struct, frozen=True):
    name: str
    path: list[str]  # From the package's file to the one that asks it for the name.


def early_imports(
    links: Mapping[str, Sequence[Link]], package_file: str, importers: Container[str]
) -> Iterator[EarlyImport]:
    """Those made by these importers. The package's file is followed in order, with all that it loads."""
    package, own_links = package_file.removesuffix(PACKAGE_FILE), links.get(package_file, ())
    missing = {name for link in own_links if _always_runs(link) for name in link.names}
    loaded_by = {package_file: package_file}
    for first in own_links:
        pending = [(package_file, first)]
        for source, link in pending if missing else ():
            if link.target is None or not _always_runs(link):
                continue
            if link.target not in loaded_by and link.target.startswith(package):
                loaded_by[link.target] = source
                pending += ((link.target, following) for following in links.get(link.target, ()))
            elif link.target == package_file and source in importers:
                for name in sorted(missing.intersection(link.names))[:1]:
                    yield EarlyImport(name, trace(loaded_by, source))
        if "*" in first.site.names:  # It may bring any name.
            return
        missing.difference_update(first.names)


def _always_runs(link: Link) -> bool:
    """An indented import may be under a condition, or have its failure caught."""
    return link.site.kind == Kind.RUNTIME and not link.site.column and not link.site.is_call
