"""The earlier state of a workspace, against which its edges are new or known."""

from collections.abc import Iterable, Mapping

from archline.graph.codebase import Codebase, Reference
from archline.graph.imports import Edges
from archline.graph.paths import ancestors, join
from archline.workspace import git
from archline.workspace.file_scan import Content, digest_of, text_of
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.renames import Renames
from archline.workspace.workspace import Workspace

Commits = Mapping[str, str]  # For the workspace ("") and each repository inside it that has a commit.


def editor_base(workspace: Workspace, present: "BaseRevision | None") -> "BaseRevision":
    """The base for an editor, which is `present` if that has not moved. It never fails."""
    commits = _editor_commits(workspace)
    if present and present.commits == commits:
        return present
    try:
        return BaseRevision(workspace, commits)
    except git.GitError as error:
        return BaseRevision(workspace, {}, str(error))


def _editor_commits(workspace: Workspace) -> dict[str, str]:
    folders = sorted({"", *workspace.finder.repositories})
    return {folder: commit for folder in folders if (commit := git.editor_base(workspace.root / folder))}


def commits_since(workspace: Workspace, revision: str) -> dict[str, str]:
    """A submodule stands where the outer repository had it, if that commit is at hand."""
    commits = {"": git.merge_base(workspace.root, revision)}
    if inner := sorted(workspace.finder.repositories - {""}):
        entries = git.tree(workspace.root, commits[""])
        for folder in inner:
            recorded = entries[folder][1].hex() if folder in entries else "HEAD"
            if commit := git.commit_of(workspace.root / folder, recorded):
                commits[folder] = commit
    return commits


class BaseRevision:
    """Files that no commit covers count as they are now."""

    def __init__(self, workspace: Workspace, commits: Commits, notice: str | None = None) -> None:
        self.commits = commits
        self.notice = notice  # Why some or all files have no commit to be compared with.
        self._present = workspace
        self._earlier = _differences(workspace, commits)
        self.workspace = workspace.overlaid(self._earlier)  # As the commits have it.
        self._codebase = self.workspace.codebase
        self._digests = dict(workspace.digests)
        # An editor's text that no commit covers could not be found again.
        unsaved = [path for path, digest in self._digests.items() if not digest and path not in self._earlier]
        self._unsaved = {path: workspace.text(path) for path in unsaved}
        self._renames = Renames({})
        self._added: set[str] = set()
        self.reference = Reference(self._codebase, {}, self._codebase.edges)
        self.update((), is_reshaped=True)

    def reference_for(self, imagined: FrozenWorkspace) -> Reference:
        """With the renames that lead to another state than the present one."""
        then, now = self._codebase.edges.keys(), imagined.codebase.edges.keys()
        renames = Renames(self._texts(then - now)).pair(now - then, imagined.text) if then - now else {}
        return Reference(self._codebase, renames, _renamed(self._codebase, renames))

    def update(self, edited: Iterable[str], is_reshaped: bool) -> bool:
        """Pair renamed files again. Returns whether that changed the reference."""
        then, now = self._codebase.edges.keys(), self._present.codebase.edges.keys()
        if is_reshaped:
            self._added = now - then
            if (gone := then - now) or self._renames.gone:
                self._renames = Renames(self._texts(gone))
        changed = self._added.intersection(edited)
        for path in changed:
            self._renames.forget(path)
        if not is_reshaped and not changed:
            return False
        renames = self._renames.pair(self._added, self._present.text) if self._renames.gone else {}
        if renames == self.reference.renames:
            return False
        self.reference = Reference(self._codebase, renames, _renamed(self._codebase, renames))
        return True

    def _present_digest(self, path: str) -> bytes | None:
        return self._present.digests[path] or digest_of(
            (self._present.text(path) or "").encode(errors="replace")
        )

    def _texts(self, paths: set[str]) -> dict[str, str]:
        """Earlier texts: from a file that still has the same bytes, else from git."""
        self._earlier.update({path: self._unsaved[path] for path in paths & self._unsaved.keys()})
        if unread := {path: self._digests.get(path) for path in paths - self._earlier.keys()}:
            added_by_digest = {self._present_digest(path): path for path in self._added}
            for path, digest in unread.items():
                if digest in added_by_digest and digest:
                    self._earlier[path] = self._present.text(added_by_digest[digest])
            for folder, owned in _by_repository(paths - self._earlier.keys(), self._present).items():
                names = {
                    path: digest for path in owned if folder in self.commits and (digest := unread[path])
                }
                contents = git.blobs(self._present.root / folder, set(names.values()))
                self._earlier.update({path: contents[name] for path, name in names.items()})
        earlier = {path: self._earlier.get(path) for path in paths}
        return {
            path: text_of(text) if isinstance(text, bytes | str) else "" for path, text in earlier.items()
        }


def _by_repository(paths: Iterable[str], workspace: Workspace) -> dict[str, list[str]]:
    folders = {"", *workspace.finder.repositories}
    if folders == {""}:
        return {"": list(paths)}
    owned: dict[str, list[str]] = {}
    for path in paths:
        owned.setdefault(next(above for above in ancestors(path) if above in folders), []).append(path)
    return owned


def _differences(workspace: Workspace, commits: Commits) -> dict[str, Content]:
    """What the commits hold for each file that is otherwise now."""
    consulted = {path for path in workspace.consulted() if not workspace.finder.admits(path)}
    owned = _by_repository(workspace.digests, workspace)
    earlier: dict[str, Content] = {}
    for folder, commit in commits.items():
        entries = {
            join(folder, path): entry for path, entry in git.tree(workspace.root / folder, commit).items()
        }
        earlier.update(dict.fromkeys(path for path in owned.get(folder, ()) if path not in entries))
        names = {
            path: name
            for path, (mode, name) in entries.items()
            if name != workspace.digests.get(path)
            and mode not in (git.SYMBOLIC_LINK, git.SUBMODULE)
            and (path in consulted or workspace.finder.admits(path))
        }
        contents = git.blobs(workspace.root / folder, set(names.values()))
        earlier.update({path: contents[name] for path, name in names.items()})
    return earlier


def _renamed(codebase: Codebase, renames: Mapping[str, str]) -> Edges:
    if not renames:
        return codebase.edges
    edges = dict(codebase.edges)
    for source in {source for old in renames for source in codebase.importers.get(old, ())}:
        edges[source] = {renames.get(target, target): edge for target, edge in edges[source].items()}
    return {renames.get(source, source): targets for source, targets in edges.items()}
