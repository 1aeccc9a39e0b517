"""The earlier state of a workspace, against which its edges are new or known."""

from collections.abc import Iterable, Mapping

from archline.graph.codebase import Codebase, Reference
from archline.graph.imports import Edges
from archline.graph.paths import ancestors
from archline.workspace import git
from archline.workspace.base_commits import Commits, editor_sides, lacks_files, sides_since
from archline.workspace.committed_state import CommittedState
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.merge_in_progress import merged
from archline.workspace.rename_detection import Renames
from archline.workspace.workspace import Workspace

_NO_COMMITS: Commits = ({},)
_WITHOUT_COMMIT = "Only imports that you add from now on count as new, as there is no commit to compare with"


def editor_base(workspace: Workspace, present: "BaseRevision | None") -> "BaseRevision":
    """The base for an editor, which is `present` if that has not moved. It never fails."""

    def base_at(commits: Commits) -> BaseRevision:
        return present if present and present.commits == commits else BaseRevision(workspace, commits)

    try:
        base = base_at(editor_sides(workspace.root, workspace.finder))
        cause = _why_no_commit(workspace, base.commits)
    except git.GitError as error:
        base, cause = base_at(_NO_COMMITS), error.reason or "git failed"
    base.notice = cause and f"{_WITHOUT_COMMIT}: {cause}."
    return base


def _why_no_commit(workspace: Workspace, commits: Commits) -> str | None:
    folders = commits[0].keys()
    if folders and not any(folders.isdisjoint(ancestors(path)) for path in workspace.codebase.edges):
        return None
    if "" in workspace.finder.checkouts:
        return "the repository has no commit yet; make one"
    return "this folder is not in a git repository; run `git init` and commit"


def commits_since(workspace: Workspace, revision: str) -> Commits:
    """Unlike an editor, a command gives no verdict on a comparison that lacks some files."""
    commits = sides_since(workspace.root, workspace.finder, revision)
    if isinstance(fault := workspace.absent.fault, git.MissingObjects):
        raise _lacks_files(workspace, commits)
    if fault:
        raise fault
    return commits


def _lacks_files(workspace: Workspace, commits: Commits) -> git.GitError:
    revisions = dict.fromkeys(each for side in commits for each in side.values() if each.commit)
    wanted: dict[str, list[str]] = {}
    for folder, commit in revisions:
        wanted.setdefault(folder, []).append(commit)
    return lacks_files(
        {workspace.root / folder: each for folder, each in wanted.items()}, bool(workspace.absent.fault)
    )


class BaseRevision:
    """Files that no commit covers count as they are now."""

    def __init__(self, workspace: Workspace, commits: Commits) -> None:
        self.commits = commits
        self.notice: str | None = None  # Why some or all files have no commit to be compared with.
        self._present = workspace
        try:
            self._sides = [CommittedState(workspace, side) for side in commits]
        except git.MissingObjects:
            raise _lacks_files(workspace, commits) from None
        self.workspace = self._sides[0].workspace  # As the commits have it.
        for side in self._sides[1:]:
            self.workspace = merged(self.workspace, side.workspace, workspace.freeze())
        self._codebase = self.workspace.codebase
        self._earlier_texts: dict[str, str] = {}
        self._renames = Renames({})
        self._added: set[str] = set()
        self.reference = self._reference_with({})
        self.update((), is_reshaped=True)

    def reference_for(self, imagined: FrozenWorkspace) -> Reference:
        """With the renames that lead to another state than the present one."""
        then, now = self._codebase.edges.keys(), imagined.codebase.edges.keys()
        renames = Renames(self._texts(then - now)).pair(now - then, imagined.text) if then - now else {}
        return self._reference_with(renames)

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
        self.reference = self._reference_with(renames)
        return True

    def _reference_with(self, renames: Mapping[str, str]) -> Reference:
        commits = tuple(side[""].commit for side in self.commits if "" in side and side[""].commit)
        edges = _renamed(self._codebase, renames)
        return Reference(self._codebase, renames, edges, commits, self.workspace.unusable_manifests)

    def _texts(self, paths: set[str]) -> dict[str, str]:
        """Earlier texts: from git, else from a file that still has the same bytes."""
        texts = self._earlier_texts
        for side in self._sides:
            texts |= side.stored_texts(paths - texts.keys())
        if unknown := paths - texts.keys():
            added_by_digest = {self._present.digest(path): path for path in self._added}
            for path in unknown:
                if (digest := self._sides[0].digests.get(path)) and digest in added_by_digest:
                    texts[path] = self._present.text(added_by_digest[digest]) or ""
        return {path: texts.get(path, "") for path in paths}


def _renamed(codebase: Codebase, renames: Mapping[str, str]) -> Edges:
    if not renames:
        return codebase.edges
    edges = dict(codebase.edges)
    for source in {source for old in renames for source in codebase.importers.get(old, ())}:
        edges[source] = {renames.get(target, target): edge for target, edge in edges[source].items()}
    return {renames.get(source, source): targets for source, targets in edges.items()}
