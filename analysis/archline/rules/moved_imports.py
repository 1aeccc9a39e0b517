"""Recognises an import that has followed its code into another file, so that it stays accepted."""

from collections.abc import Callable, Collection, Iterator

from msgspec.structs import replace

from archline.graph.codebase import Codebase, Reference
from archline.graph.imports import FileEdge, Link
from archline.graph.paths import parent
from archline.languages.package_imports import PackageImport
from archline.languages.registry import imports_packages
from archline.rules.baseline.file_format import BaselineEntry
from archline.rules.baseline.listings import Listings


def may_have_moved(codebase: Codebase, reference: Reference, edge: FileEdge) -> bool:
    """Is one of its ends new, or does it import a whole package, within which code moves unnoticed?"""
    has_new_end = any(end in codebase.edges and end not in reference.edges for end in edge)
    return has_new_end or edge[1] in _reached_with(codebase, *edge)


def _reached_with(codebase: Codebase, source: str, target: str) -> set[str]:
    """The files of the target's package that the source reaches by importing that package as a whole."""
    if not (imports_packages(source) and imports_packages(target)):
        return set()
    links = (link for link in codebase.links.get(source, ()) if isinstance(link.site.extra, PackageImport))
    return {link.target for link in links if link.target and parent(link.target) == parent(target)}


def origins(codebase: Codebase, reference: Reference, edge: FileEdge) -> Iterator[FileEdge]:
    """The imports of the reference, under its paths, that took the same names before code moved.

    Either the importing code has moved to a new file, or the imported code has. A target can be external.
    An import of a whole package stays the same import, whichever of its files it reaches.
    """
    source, target = edge
    earlier, renames = reference.codebase, reference.renames
    earlier_paths = {now: then for then, now in renames.items()}
    old_source, old_target = (earlier_paths.get(end, end) for end in edge)
    if source in reference.edges:
        yield from ((old_source, other) for other in sorted(_reached_with(earlier, old_source, old_target)))
        candidates = [(old_source, other) for other in earlier.edges[old_source]]
    else:
        edited = (path for path, links in earlier.links.items() if links is not codebase.links.get(path))
        candidates = [(path, old_target) for path in edited]
    links = _links(codebase, source, target)
    for origin in sorted(candidates):
        start, end = (renames.get(each, each) for each in origin)
        # If the old import stands as it was, the new one is a copy, unless the file was split in two.
        has_left = not _covers(_links(codebase, start, end), links) or source in codebase.edges[start]
        if has_left and _covers(_links(earlier, *origin), links):
            yield origin


def _links(codebase: Codebase, source: str, target: str) -> list[Link]:
    return [link for link in codebase.links.get(source, ()) if target == (link.target or link.module)]


def _covers(old: list[Link], new: list[Link]) -> bool:
    """Do the old imports take every name that the new ones do, and as early?"""
    if not (old and new) or max(link.site.kind for link in old) < max(link.site.kind for link in new):
        return False
    return {name for link in new for name in link.names} <= {name for link in old for name in link.names}


def followed_entries(
    codebase: Codebase, reference: Reference | None, entries: Collection[BaselineEntry], listings: Listings
) -> set[BaselineEntry]:
    """Further entries for a baseline, for the imports that have left its files or now reach others."""
    if not entries:
        return set()
    moved = _moved_entries(codebase, reference, entries, listings)
    return moved | {
        replace(each, target=path)
        for each in (*entries, *moved)
        for path in _reached_with(codebase, each.source, each.target)
    }


def _moved_entries(
    codebase: Codebase, reference: Reference | None, entries: Collection[BaselineEntry], listings: Listings
) -> set[BaselineEntry]:
    if reference is None:
        named = {entry.source for entry in entries}

        def may_be_new(path: str) -> bool:
            return path not in named and not listings.had(path)

        return {
            replace(each, source=path)
            for each in entries
            for path in _likely_heirs(codebase, each, may_be_new)
        }
    accepted: dict[FileEdge, list[BaselineEntry]] = {}
    for entry in entries:
        accepted.setdefault((entry.source, entry.target), []).append(entry)
    added, targets = codebase.edges.keys() - reference.edges.keys(), {target for _, target in accepted}
    outgoing = {(path, link.target or link.module) for path in added for link in codebase.links[path]}
    incoming = {
        (source, path)
        for source, _ in accepted
        for path in added.intersection(codebase.edges.get(source, ()))
    }
    renames = reference.renames
    return {
        replace(entry, source=edge[0], target=edge[1])
        for edge in incoming.union(each for each in outgoing if each[1] in targets)
        for start, end in origins(codebase, reference, edge)
        for entry in accepted.get((renames.get(start, start), renames.get(end, end)), ())
    }


def _likely_heirs(codebase: Codebase, entry: BaselineEntry, may_be_new: Callable[[str], bool]) -> list[str]:
    """The new files nearby that now have the import: those that the old file imports, or the only one."""
    source, target = entry.source, entry.target
    if not target or source not in codebase.edges or _links(codebase, source, target):
        return []
    folders = parent(source), source.rpartition(".")[0]  # A file can be split into a folder of its name.
    near = [
        p for p in codebase.links if parent(p) in folders and _links(codebase, p, target) and may_be_new(p)
    ]
    used = [path for path in near if path in codebase.edges[source]]
    # Beside the imported file itself, another that imports it may always have been right to.
    is_outside = target not in codebase.edges or parent(target) not in folders
    return used or (near if len(near) == 1 and is_outside else [])
