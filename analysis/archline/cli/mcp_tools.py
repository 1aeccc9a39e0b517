"""The tools of `archline mcp`. Their docstrings and signatures are all that the model knows of them."""

import os
from pathlib import Path

from archline.api.agents.proposals import tried
from archline.api.kept_projects import KeptProjects
from archline.api.project import Project
from archline.api.system import is_below
from archline.errors import ArchlineError
from archline.report import agent_tools as report

_MOST_RELATED = 20
_MOST_STEPS = 10


class Tools:
    """For one call at a time."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise ArchlineError(f"no such folder: {folder}")
        self._folder = folder.resolve()
        self._projects = KeptProjects()

    def outline(self, path: str = "") -> str:
        """The project's subsystems from the top down, and its rules. Read it before adding a file.

        With `path` (a file, folder, module or FILE:NAME): where that stands, what it uses and what uses it.
        """
        project = self._project(None)
        if path in ("", "."):
            return report.project_outline(project.snapshot())
        return report.path_outline(project.snapshot().explain(self._inside(path, project)))

    def check(
        self,
        imports: dict[str, str] | None = None,
        texts: dict[str, str | None] | None = None,
        since: str = "HEAD",
    ) -> str:
        """The imports that break the architecture, each with its cure. By default, the uncommitted ones.

        To ask before editing, give `imports` (file path to the import statements to add) or `texts` (file
        path to its whole new text, or null to delete it). `since` is a git revision, or "" for old code too.
        """
        revision = self._revision(since)
        project = self._project(revision)
        if not (imports or texts):
            return report.check_answer(project.snapshot().check_report(), revision)
        trial = tried(
            project,
            {self._inside(path, project): statements for path, statements in (imports or {}).items()},
            {self._inside(path, project): text for path, text in (texts or {}).items()},
        )
        return report.trial_answer(trial)

    def related(self, files: list[str] | None = None, tests: bool = False) -> str:
        """The files that probably must change with `files`, from git's history and the imports.

        With no files: what the uncommitted changes may have forgotten. With `tests`: the tests to run first.
        """
        project = self._project(None if files else self._revision("HEAD"))
        given = [self._inside(path, project) for path in files or ()]
        return report.related_answer(
            project.snapshot().related(*given, top=_MOST_RELATED + 1, tests=tests), _MOST_RELATED
        )

    def plan_fixes(self, since: str = "HEAD") -> str:
        """Verified steps that end findings and import cycles, best first. `since` is as in check."""
        revision = self._revision(since)
        return report.plan_answer(self._project(revision).fix(_MOST_STEPS), revision)

    def _revision(self, since: str) -> str | None:
        """Outside a repository there is no HEAD, and all code is checked."""
        has_git = any(os.path.lexists(each / ".git") for each in (self._folder, *self._folder.parents))
        return since if since and (has_git or since != "HEAD") else None

    def _project(self, since: str | None) -> Project:
        return self._projects.current(self._folder, since)

    def _inside(self, path: str, project: Project) -> str:
        """The path from the folder, with symbolic links followed."""
        if "\0" in path:
            raise ArchlineError(f"{path!r} is not a path")
        file = Path(os.path.realpath(self._folder / path))
        if not is_below(file, project.snapshot().root):
            raise ArchlineError(f"{path} is outside the project")
        return Path(os.path.relpath(file, self._folder)).as_posix()
