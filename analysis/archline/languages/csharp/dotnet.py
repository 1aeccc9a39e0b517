"""The projects of a workspace, as the modules of its build."""

from archline.graph.build_modules import BuildModule
from archline.graph.paths import basename, is_within, parent
from archline.languages.csharp.projects import load
from archline.languages.csharp.references import reach_of
from archline.languages.csharp.roles_and_suffixes import PROJECT_FILES
from archline.languages.protocol import PathTest, View


def read_modules(view: View, is_fixture: PathTest) -> tuple[BuildModule, ...]:
    """They are one build, as a reference needs no solution. Projects that share a folder are one module."""
    by_folder: dict[str, list[str]] = {}
    for project in view.named(PROJECT_FILES):
        by_folder.setdefault(parent(project), []).append(project)
    members = {folder: paths for folder, paths in by_folder.items() if not is_fixture(paths[0])}
    fixtures = by_folder.keys() - members.keys()
    return tuple(_module(view, folder, members, fixtures) for folder in members)


def _module(view: View, folder: str, members: dict[str, list[str]], fixtures: set[str]) -> BuildModule:
    paths = members[folder]
    projects, reaches = [view.memo(load, p) for p in paths], [view.memo(reach_of, p) for p in paths]
    references = [each for project in projects for each in project.references]
    declared = {parent(each.project) for each in references} & members.keys() - {folder}
    in_reach = {other for reach in reaches for other in reach.projects}
    lenders = {each for other in in_reach for each in view.memo(_lenders, other)}
    return BuildModule(
        name=basename(paths[0]).removesuffix(".csproj"),
        folder=folder,
        manifest=paths[0],
        build=PROJECT_FILES,
        dependencies=frozenset(declared),
        optional_dependencies=frozenset(declared - {parent(r.project) for r in references if r.is_sure}),
        available=frozenset({*map(parent, in_reach), *lenders} - {folder}),
        is_understood=all(reach.is_understood for reach in reaches),
        foreign_folders=tuple(sorted(other for other in fixtures if is_within(other, folder))),
        product_folder=folder,
    )


def _lenders(view: View, project: str) -> frozenset[str]:
    """The folders of the projects whose files this one may compile: those that it links, and those inside."""
    own = parent(project).lower()
    linked = {top for top in view.memo(load, project).sources.tops() if not is_within(top, own)}
    folders = {parent(each): parent(each).lower() for each in view.named(PROJECT_FILES)}
    return frozenset(
        folder
        for folder, lower in folders.items()
        if is_within(lower, own) or any(is_within(top, lower) or is_within(lower, top) for top in linked)
    )
