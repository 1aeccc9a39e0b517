"""Keeps projects open for a process that is asked about them again and again."""

from pathlib import Path

from archline.api.project import Project

_MOST_PROJECTS = 2  # One with a reference and one without is the usual need.


class KeptProjects:
    """For one thread at a time."""

    def __init__(self) -> None:
        self._projects: dict[tuple[Path, str | None], Project] = {}  # The last was used last.

    def current(self, folder: Path, since: str | None) -> Project:
        """As it is on disk now. One that fails to refresh is dropped, and opened anew next time."""
        if project := self._projects.pop((folder, since), None):
            project.refresh()
        else:
            project = Project(folder, since)
        self._projects = dict([*self._projects.items(), ((folder, since), project)][-_MOST_PROJECTS:])
        return project
