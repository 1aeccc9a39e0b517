"""What a check rested on, so that a later process can tell that it would find the same.

Most edits change neither what a file imports nor what it does as it loads. Seeing that takes a digest of
each file and a scan of the few that differ, and none of the resolving or the rules.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from archline.languages.protocol import Facts
from archline.languages.registry import loader_of
from archline.workspace import git
from archline.workspace.base_commits import Commits, sides_since
from archline.workspace.discovery import Finder
from archline.workspace.file_scan import LARGEST_MANIFEST, Content, content_digest, read_file, scan, text_of

if TYPE_CHECKING:
    from archline.api.imagining import Present
    from archline.api.state import ProjectState

_LONGEST_KEPT = 1 << 19  # Characters of one text.


class LastCheck(Struct, frozen=True):
    """Paths start at the root, and digests are in hexadecimal."""

    exclude: tuple[str, ...]
    others: str  # The symbolic links, the folders that cannot be listed, and the commits of the reference.
    digests: Mapping[str, str]  # Of the bytes of each file that the walk found.
    read: Mapping[str, str]  # Of each text that was read as a whole, such as a manifest's, even if missing.
    near_cycles: frozenset[str]
    texts: Mapping[str, str]  # Of some files, where git does not have them.

    def still_holds(self, root: Path, since: str | None) -> bool:
        """Would a check find the same again, though perhaps on other lines? If in doubt, no."""
        finder = Finder(root, self.exclude)
        if self.digests.keys() != set(finder.walk()):
            return False
        if self.others != _others(finder, sides_since(root, finder, since) if since else ()):
            return False
        for path, digest in self.read.items():
            content = read_file(str(root / path), LARGEST_MANIFEST)
            if _hex(text_of(content) if isinstance(content, bytes) else content) != digest:
                return False
        contents = ((path, read_file(f"{root}/{path}")) for path in self.digests)
        return all(
            _hex(content) == self.digests[path] or self._is_alike(root, path, content)
            for path, content in contents
        )

    def _is_alike(self, root: Path, path: str, content: Content) -> bool:
        before = self.texts[path] if path in self.texts else self._committed(root, path)
        if before is None or not isinstance(content, bytes):
            return False
        old, new = (result and result.facts for result in (scan(path, before), scan(path, content)))
        if not (old and new) or _without_places(old) != _without_places(new):
            return False
        loader, is_near = loader_of(path), path in self.near_cycles
        return loader is None or (
            loader.gist(path, text_of(before), old.imports, is_near)
            == loader.gist(path, text_of(content), new.imports, is_near)
        )

    def _committed(self, root: Path, path: str) -> bytes | None:
        """The file as it was checked, if HEAD has that. A checkout may have changed its line ends."""
        with suppress(git.GitError):
            stored = git.run(root, "cat-file", "blob", f"HEAD:./{path}")
            forms = stored, stored.replace(b"\n", b"\r\n")
            return next((form for form in forms if _hex(form) == self.digests[path]), None)
        return None


def last_check(
    present: "Present", state: "ProjectState", read: Mapping[str, str | None], edited: Collection[str]
) -> LastCheck:
    """`read` has the texts that the rules asked for. Those of the `edited` are kept, as they may be again."""
    workspace, reference = state.workspace, state.earlier.workspace if state.earlier else None
    digests = present.workspace.digests
    whole = {*workspace.consulted, *workspace.settings_files, *state.loaded.paths}
    if reference and reference.codebase.edges.keys() - state.codebase.edges.keys():
        whole |= state.codebase.edges.keys() - reference.codebase.edges.keys()  # Their texts pair renames.
    texts = {path: workspace.text(path) for path in whole} | dict(read)
    contents = {path: read_file(f"{state.root}/{path}") for path in edited if path in state.codebase.edges}
    return LastCheck(
        state.loaded.reading.exclude,
        _others(present.workspace.finder, present.base.commits if present.base else ()),
        {path: (digest or b"").hex() for path, digest in digests.items()},
        {path: _hex(text) for path, text in texts.items()},
        _near_cycles(state),
        {
            path: text_of(content)
            for path, content in contents.items()
            if isinstance(content, bytes)
            and len(content) <= _LONGEST_KEPT
            and content_digest(content) == digests[path]
        },
    )


def _others(finder: Finder, commits: Commits) -> str:
    tables = finder.aliases, finder.unlisted, *commits
    return repr((sorted(finder.linked_sources), [sorted(table.items()) for table in tables]))


def _hex(content: Content) -> str:
    return (content_digest(content) or b"").hex()


def _without_places(facts: Facts) -> Facts:
    """A comment excuses an import by its line, so beside one, the lines matter."""
    if facts.comments:
        return facts
    sites = (
        replace(site, line=0, column=min(site.column, 1), end_line=0, end_column=0) for site in facts.imports
    )
    return replace(facts, imports=tuple(sites))


def _near_cycles(state: "ProjectState") -> frozenset[str]:
    """The files that can make a cycle fail by what they do as they load."""
    from archline.graph.algorithms import components
    from archline.rules.load_order.load_graph import LoadGraph

    graph = LoadGraph(state.workspace.sources)
    members = frozenset[str]().union(*graph.cycles_of(filter(graph.has, state.codebase.links)))
    # A cycle can need a file outside it where imports are hoisted. With no reference, the way to it counts.
    open_ended = [path for path in members if state.reference is None or graph.loader(path).HOISTS_IMPORTS]
    above = components(open_ended, lambda path: state.codebase.importers.get(path, ()))
    return members.union(graph.reached_from(open_ended), *above)
