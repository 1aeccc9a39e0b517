"""What must hold of a change in any language. These checks trust no rewriter: they read its result anew."""

from collections import Counter
from collections.abc import Mapping

from archline.graph.codebase import Codebase
from archline.languages.file_names import is_entry
from archline.languages.rewriting import Refusal
from archline.refactoring.sources import ProjectSources
from archline.rules.load_order.crashes import Crash
from archline.rules.load_order.tracker import CrashTracker


def verify(before: ProjectSources, after: ProjectSources) -> None:
    """Refuse a change after which a file cannot be read, an import leads nowhere, or loading may fail."""
    moves = after.moves_since(before)
    earlier_paths = {new: old for old, new in moves.items()}
    for path, reason in sorted(after.frozen.skipped.items()):
        if earlier_paths.get(path, path) not in before.frozen.skipped:
            raise Refusal(f"{path} could no longer be analysed: it {reason}")
    for path, links in after.codebase.links.items():
        earlier = earlier_paths.get(path, path)
        if links is not before.codebase.links.get(earlier):
            now, then = _unresolved(after.codebase, path), _unresolved(before.codebase, earlier)
            # A rewrite can give an import that never resolved another name, or carry it to another file.
            if now.total() > then.total() and (lost := (now - then).keys() - _all_unresolved(before)):
                raise Refusal(f"{path} would import {min(lost)}, which leads nowhere")
    tracker = CrashTracker(after.frozen.sources, before.frozen.sources, moves, lambda _: True)
    for crash in tracker.crashes():
        raise _refusal_of(crash, "would")
    for crash in tracker.possible_crashes(lambda _: True):
        raise _refusal_of(crash, "might")


def _refusal_of(crash: Crash, would: str) -> Refusal:
    failure = crash.failure
    return Refusal(
        f"loading {crash.entry} {would} fail: {failure.running[-1]} {would} need {failure.name} "
        f"before {failure.owner} has defined it"
    )


def verify_same_edges(before: ProjectSources, after: ProjectSources) -> None:
    """Moving whole files must leave every import leading where it did."""
    moves = after.moves_since(before)
    for path in sorted(before.codebase.edges):
        present = moves.get(path, path)
        if present not in after.codebase.edges:
            raise Refusal(f"{present} would not be read as a source file")
        expected = _renamed(before.codebase.edges[path], moves)
        found = after.codebase.edges[present].keys()
        # A package's entry file is imported or not according to the form of an import.
        for lost in sorted(target for target in expected - found if not is_entry(target)):
            if not _takes_through_barrel(after.codebase, present, lost):
                raise Refusal(f"{path} would no longer reach {lost}")
        if before.content(path) == after.content(present):
            for gained in sorted(target for target in found - expected if not is_entry(target)):
                raise Refusal(f"an import in {path} would lead to {gained} instead")


def _takes_through_barrel(codebase: Codebase, path: str, target: str) -> bool:
    """Does the file take a name from a barrel that has it from the target?

    If a barrel says `from .layout import layout`, its users seem to import that module, until it is renamed.
    """
    return any(
        "*" in inner.site.names or not set(inner.site.names).isdisjoint(link.names)
        for link in codebase.links.get(path, ())
        if link.target and link.names and is_entry(link.target)
        for inner in codebase.links_between(link.target, target)
    )


def _renamed(paths: Mapping[str, object], moves: Mapping[str, str]) -> set[str]:
    return {moves.get(path, path) for path in paths}


def _unresolved(codebase: Codebase, path: str) -> Counter[str]:
    return Counter(link.module for link in codebase.links.get(path, ()) if link.unresolved)


def _all_unresolved(sources: ProjectSources) -> set[str]:
    return {link.module for links in sources.codebase.links.values() for link in links if link.unresolved}
