"""The files of a workspace as languages see them."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from archline.graph.paths import basename, join
from archline.languages.protocol import Answer, Arguments, Facts
from archline.workspace.query_cache import Key, QueryCache, TrackingQueryCache
from archline.workspace.reading import Reading


class Files:
    """The state behind a view. Each public method is a lookup that a query may depend on."""

    def __init__(self, read_text: Callable[[str], str | None], aliases: Mapping[str, str]) -> None:
        self._read_text, self._aliases = read_text, aliases
        self._facts: dict[str, Facts | None] = {}  # None for a manifest.
        self._children: dict[str, set[str]] = {}

    def real(self, path: str) -> str:
        """The path with the symbolic links in it followed."""
        if not self._aliases:
            return path
        real = ""
        for name in path.split("/"):
            real = self._aliases.get(step := join(real, name), step)
        return real

    def facts(self, path: str) -> Facts | None:
        return self._facts.get(path)

    def is_file(self, path: str) -> bool:
        return path in self._facts

    def is_folder(self, path: str) -> bool:
        return path in self._children

    def children(self, folder: str) -> tuple[str, ...]:
        return tuple(sorted(self._children.get(folder, ())))

    def named(self, name: str) -> tuple[str, ...]:
        return tuple(sorted(self._by_name.get(name, ())))

    def providers(self, key: str) -> tuple[str, ...]:
        return tuple(sorted(self._by_key.get(key, ())))

    def summary(self, path: str) -> Hashable:
        facts = self._facts.get(path)
        return facts.summary if facts else None

    def text(self, path: str) -> str | None:
        return self._read_text(path)

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        index: dict[str, set[str]] = {}
        for path in self._facts:
            index.setdefault(basename(path), set()).add(path)
        return index

    @cached_property
    def _by_key(self) -> dict[str, set[str]]:
        index: dict[str, set[str]] = {}
        for path, facts in self._facts.items():
            for key in facts.provides if facts else ():
                index.setdefault(key, set()).add(path)
        return index


class WritableFiles(Files):
    def put(self, path: str, reading: Reading | None, stale: list[Key]) -> None:
        """Add, replace or remove a file, and note the lookups whose answers may have changed."""
        was_there, before = path in self._facts, self._facts.get(path)
        is_there, after = bool(reading and not reading.skipped), reading.facts if reading else None
        if is_there:
            self._facts[path] = after
        elif was_there:
            del self._facts[path]
        stale += (Files.facts, path), (Files.summary, path), (Files.text, path)
        if is_there != was_there:
            stale += (Files.is_file, path), (Files.named, basename(path))
            self._place(path, is_there, stale)
            if "_by_name" in vars(self):
                _enter(self._by_name, basename(path), path, is_there)
        old, new = before.provides if before else (), after.provides if after else ()
        if old != new and "_by_key" in vars(self):
            for key in set(old).symmetric_difference(new):
                _enter(self._by_key, key, path, key in new)
                stale.append((Files.providers, key))

    def presume(self, paths: Iterable[str]) -> None:
        """Take these files to be there, before anything has been asked. Their facts come later."""
        self._facts = dict.fromkeys(paths)
        for path in self._facts:
            self._place(path, True, [])

    def _place(self, path: str, is_there: bool, stale: list[Key]) -> None:
        while path:
            path, _, name = path.rpartition("/")
            stale.append((Files.children, path))
            if not _enter(self._children, path, name, is_there):
                return
            stale.append((Files.is_folder, path))


def _enter(index: dict[str, set[str]], key: str, member: str, is_member: bool) -> bool:
    """Add or remove a member. Returns whether the key came or went."""
    members = index.get(key)
    if members is None:
        index[key] = {member}
        return True
    if is_member:
        members.add(member)
    else:
        members.discard(member)
        if not members:
            del index[key]
    return not members


class WorkspaceView(WritableFiles):
    """A `View`. When it is live, each lookup is itself a query, which is how it comes to be recorded."""

    def __init__(
        self,
        root: str,
        source_roots: tuple[str, ...],
        read_text: Callable[[str], str | None],
        aliases: Mapping[str, str],
        is_live: bool,
    ) -> None:
        super().__init__(read_text, aliases)
        self.root, self.source_roots = root, source_roots
        self.has_links = bool(aliases)
        self.cache: QueryCache | TrackingQueryCache = (
            TrackingQueryCache(self) if is_live else QueryCache(self)
        )
        vars(self)["memo"] = self.cache.ask
        by_path = (Files.facts, Files.is_file, Files.is_folder, Files.children, Files.summary, Files.text)
        for lookup in (*by_path, Files.named, Files.providers):
            answer = partial(self.cache.ask, lookup) if is_live else getattr(self, lookup.__name__)
            setattr(
                self,
                lookup.__name__,
                self._through_links(answer) if aliases and lookup in by_path else answer,
            )

    if TYPE_CHECKING:

        def memo(self, query: Callable[[Any, *Arguments], Answer], *arguments: *Arguments) -> Answer: ...

    def installed(self, path: str) -> str | None:
        if not os.path.islink(link := f"{self.root}/{path}"):
            return None
        real = Path(os.path.realpath(link))
        return "/".join(real.relative_to(self.root).parts) if real.is_relative_to(self.root) else None

    def complain(self, path: str, message: str, line: int = 1) -> None:
        self.cache.complain((path, line, message))

    def _through_links(self, lookup: Callable[[str], object]) -> Callable[[str], object]:
        return lambda path: lookup(self.real(path))
