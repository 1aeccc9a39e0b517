"""Finds `broken-import`: an import that led to a file in the reference, and leads nowhere now."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import Protocol

from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import FileEdge, Link
from archline.graph.paths import ancestors, basename, is_within, parent
from archline.languages.file_names import is_entry
from archline.rules.codes import BROKEN
from archline.rules.findings import Violation, whole_imports


class Files(Protocol):
    """What is needed of a workspace, beside its codebase."""

    @property
    def skipped(self) -> Mapping[str, str]: ...

    @property
    def unusable_manifests(self) -> frozenset[str]: ...

    def text(self, path: str, /) -> str | None: ...


class BrokenImports:
    """A *suspect* is an import that no longer reaches its file. It is broken unless something stands in."""

    def __init__(self, codebase: Codebase, reference: Reference, files: Files) -> None:
        self._codebase, self._reference, self._files = codebase, reference, files
        self._earlier = reference.codebase
        self._earlier_paths = {now: then for then, now in reference.renames.items()}
        # For each file with a suspect: its broken imports, by the earlier path of the file that they lost.
        self._broken: dict[str, dict[str, list[Link]]] = {}
        # The texts that verdicts rest on, such as manifests, each with the files that were judged by it.
        self._texts: dict[str, tuple[str | None, set[str]]] = {}
        self._has_unusable_manifest = self._is_a_manifest_newly_unusable()
        for path in codebase.relinked_since(self._earlier):
            self._judge(path)

    def update(self, change: Change) -> set[str]:
        """Catch up with a change already made. Returns the files whose violations may now differ."""
        had_unusable = self._has_unusable_manifest
        self._has_unusable_manifest = self._is_a_manifest_newly_unusable()
        is_any_stale = change.reshaped or had_unusable != self._has_unusable_manifest
        stale = {*change.touched, *(self._broken if is_any_stale else ())}
        for path, (text, judged) in list(self._texts.items()):
            if judged.isdisjoint(self._broken) or self._files.text(path) != text:
                stale |= self._texts.pop(path)[1]
        for path in stale:
            self._judge(path)
        return stale

    def _is_a_manifest_newly_unusable(self) -> bool:
        """One that the reference could not use either explains no loss, and fails no check."""
        return not self._files.unusable_manifests <= self._reference.unusable_manifests

    def flagged(self) -> list[str]:
        return [path for path, broken in self._broken.items() if broken]

    def lost_edges(self) -> set[FileEdge]:
        """The edges of the reference that broke, under its paths."""
        earlier = self._earlier_paths
        return {(earlier.get(path, path), lost) for path, broken in self._broken.items() for lost in broken}

    def violations(self, path: str) -> list[Violation]:
        return [
            Violation(
                BROKEN, path, _target_of(links[0]), self._message(path, lost), sites=whole_imports(links)
            )
            for lost, links in self._broken.get(path, {}).items()
        ]

    def _message(self, path: str, lost: str) -> str:
        if moved := self._reference.renames.get(lost):
            return f"{lost} has moved to {moved}, so this import leads nowhere."
        if lost not in self._codebase.edges:
            return f"{lost} is gone, so this import leads nowhere."
        since = f" This file has moved from {then}." if (then := self._earlier_paths.get(path)) else ""
        return f"This import no longer leads to {lost}, or to any other file.{since}"

    def _judge(self, path: str) -> None:
        self._broken.pop(path, None)
        for lost, link in self._suspects(path) if path in self._codebase.links else ():
            # Imported here, as few runs have a suspect.
            from archline.languages.stand_ins import is_replaced

            broken = self._broken.setdefault(path, {})
            if link and not (
                self._is_only_hidden(path, link, lost)
                or is_replaced(partial(self._text_for, path), path, link, lost)
            ):
                broken.setdefault(lost, []).append(link)

    def _suspects(self, path: str) -> Iterator[tuple[str, Link | None]]:
        """Each file that may be lost, with an import that asks for it. With None, none does at present."""
        links = self._codebase.links[path]
        before = self._earlier.links.get(self._earlier_paths.get(path, path), ())
        led_to = {(link.site.module, _submodule(link)): link.target for link in before}
        asked = set()
        for link in links:
            written = link.site.module
            # A name that was a submodule is now looked for in the package's own file.
            losses = [led_to.get((written, name)) for name in link.names]
            if link.target is None and not _submodule(link):
                losses.append(led_to.get((written, "")))
                # A new import can name a lost file too. A name without a package is too common to tell.
                is_new = link.unresolved and (written, "") not in led_to and "." in link.module
                for named in self._earlier_files.get(link.module, ()) if is_new else ():
                    asked.add(named)
                    yield named, link if self._has_lost_name(named) else None
            for lost in filter(None, losses):
                asked.add(lost)
                yield lost, link
        for earlier in before:
            if earlier.target and earlier.target not in asked and self._has_lost_name(earlier.target):
                from archline.languages.stand_ins import use_without_link

                asked.add(earlier.target)
                yield earlier.target, use_without_link(partial(self._text_for, path), path, earlier, links)

    def _has_lost_name(self, earlier_path: str) -> bool:
        return self._codebase.modules.get(earlier_path) != self._earlier.modules.get(earlier_path)

    @cached_property
    def _earlier_files(self) -> dict[str, list[str]]:
        """By module. One can have a file for each platform."""
        files: dict[str, list[str]] = {}
        for path, module in sorted(self._earlier.modules.items()):
            files.setdefault(module, []).append(path)
        return files

    def _is_only_hidden(self, path: str, link: Link, lost: str) -> bool:
        """Does the import probably work, though we cannot follow it?"""
        codebase, skipped = self._codebase, self._files.skipped
        if any(each in skipped for each in (self._reference.renames.get(lost, lost), *ancestors(lost))):
            return True
        if lost not in codebase.edges and self._text_for(path, lost) is not None:
            return True  # It is there, and is left out.
        if lost in codebase.edges and self._has_unusable_manifest and path not in self._earlier_paths:
            return True  # Neither file has moved. The manifest is the cause, and has its own finding.
        if lost in codebase.edges and not self._has_lost_name(lost):
            # A new file of the same name makes a search ambiguous, where the build knows which to take.
            added = codebase.edges.keys() - self._earlier.edges.keys() - self._earlier_paths.keys()
            return (
                not is_entry(lost)
                and path not in self._earlier_paths
                and basename(lost) in map(basename, added)
            )
        # A package that has lost only its own file can still be imported as a whole.
        is_package = self._earlier.modules.get(lost) == link.module and not link.unresolved and not link.names
        return is_package and is_entry(lost) and any(is_within(each, parent(lost)) for each in codebase.edges)

    def _text_for(self, judged: str, path: str) -> str | None:
        if path not in self._texts:
            self._texts[path] = self._files.text(path), set()
        self._texts[path][1].add(judged)
        return self._texts[path][0]


def _target_of(link: Link) -> str:
    """A relative path stays as it is written, which means the same from whichever folder it is reported."""
    return link.site.module if link.site.module.startswith(("./", "../")) else link.module


def _submodule(link: Link) -> str:
    """The listed name that the link stands for, as `b` in Python's `from a import b`, or ""."""
    name = link.module.rpartition(".")[2]
    return name if not link.names and name in link.site.names else ""
