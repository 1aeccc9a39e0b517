"""Reads workspaces, and projects that depend on each other by path, as the modules of a build."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct

from archline.graph.build_modules import BuildModule, with_transitive
from archline.graph.paths import ancestors, basename, join, normalised, parent
from archline.languages.manifests import manifest_text
from archline.languages.protocol import PathTest, View
from archline.languages.python.manifests import strings_at, table_at

MANIFEST = "pyproject.toml"
_BY_PATH = "path dependencies"  # The build of the projects that no workspace lists.
_REQUIREMENT_NAME = re.compile(r"\s*+(?:-e\s++)?([A-Za-z0-9][\w.-]*+)")
_REQUIREMENT_PATH = re.compile(r"@\s*+(?:file:(?://)?(?:/\$\{PROJECT_ROOT\}/)?|\{root:uri\}/)?(\.?[\w./-]++)")


class _Project(Struct, frozen=True):
    """What `pyproject.toml` says. Names are normalised, and paths start at the root."""

    name: str = ""
    requirements: frozenset[str] = frozenset()  # With its extras.
    optional: frozenset[str] = frozenset()  # Those that only its extras have.
    dev_requirements: frozenset[str] = frozenset()
    paths: frozenset[str] = frozenset()  # Of the projects that it takes from a folder.
    members: tuple[str, ...] | None = None  # Globs, if it is the root of a workspace.
    excluded: tuple[str, ...] = ()
    uses_poetry: bool = False
    is_understood: bool = False


def read_modules(view: View, is_fixture: PathTest) -> tuple[BuildModule, ...]:
    manifests = [
        path
        for path in view.named(MANIFEST)
        if not is_fixture(path) or not is_fixture(view.memo(listing_manifest, parent(path)) or path)
    ]
    if len(manifests) < 2:
        return ()
    projects = {parent(path): view.memo(_load, path) for path in manifests}
    taken_by_path = {path for project in projects.values() for path in project.paths}
    builds: dict[str, dict[str, _Project]] = {}
    for folder, project in projects.items():
        top = next((top for top in (folder, *ancestors(folder)) if _lists(projects, top, folder)), None)
        if top is not None:
            builds.setdefault(join(top, MANIFEST), {})[folder] = project
        elif project.uses_poetry or folder in taken_by_path or not project.paths.isdisjoint(projects):
            builds.setdefault(_BY_PATH, {})[folder] = project
    others = {parent(path) for name in (MANIFEST, "setup.py") for path in view.named(name)}
    others -= {folder for members in builds.values() for folder in members}
    others -= {parent(path) for path in view.named("__init__.py")}  # There, `setup.py` is any module.
    return tuple(
        module for build, members in builds.items() for module in _modules(view, build, members, others)
    )


def listing_manifest(view: View, folder: str) -> str | None:
    """The manifest above a project that lists it as a member, or takes it by its path."""
    for top in ancestors(folder):
        if view.is_file(manifest := join(top, MANIFEST)):
            root = view.memo(_load, manifest)
            if folder in root.paths or _lists({top: root}, top, folder):
                return manifest
    return None


def import_name(view: View, folder: str) -> str:
    """The name that a project's module has unless its manifest says otherwise."""
    return view.memo(_load, join(folder, MANIFEST)).name.replace("-", "_")


def _lists(projects: Mapping[str, _Project], top: str, folder: str) -> bool:
    """Is `top` the root of a workspace that has this folder as a member?"""
    root = projects.get(top)
    if root is None or root.members is None:
        return False

    def matches(globs: Iterable[str]) -> bool:
        places = (place for glob in globs if (place := normalised(join(top, glob))))
        return any(
            fnmatchcase(folder, place.replace("**/", "*"))
            if "**" in place
            else PurePosixPath(f"/{folder}").match(f"/{place}")
            for place in places
        )

    return folder == top or (matches(root.members) and not matches(root.excluded))


def _modules(
    view: View, build: str, members: Mapping[str, _Project], others: Iterable[str]
) -> Iterator[BuildModule]:
    def folders_of(names: frozenset[str]) -> frozenset[str]:
        return frozenset(folder for name in names for folder in by_name.get(name, ()))

    by_name: dict[str, list[str]] = {}
    for folder, project in members.items():
        by_name.setdefault(project.name, []).append(folder)
    holders = {other: next((f for f in ancestors(other) if f in members), None) for other in sorted(others)}
    declared = {folder: folders_of(each.requirements) - {folder} for folder, each in members.items()}
    for folder, project in members.items():
        dev_dependencies = folders_of(project.dev_requirements) - declared[folder] - {folder}
        available = with_transitive(declared[folder], declared)
        yield BuildModule(
            name=project.name or basename(folder) or "the root project",
            folder=folder,
            manifest=join(folder, MANIFEST),
            build=build,
            dependencies=declared[folder],
            optional_dependencies=folders_of(project.optional) - {folder},
            dev_dependencies=dev_dependencies,
            available=available,
            has_optional_imports=True,
            is_understood=all(members[each].is_understood for each in (folder, *available)),
            foreign_folders=tuple(other for other, holder in holders.items() if holder == folder),
            product_folder=_root_product(view, folder, project.name) if project.members else folder,
        )


def _root_product(view: View, folder: str, name: str) -> str | None:
    """The root of a workspace also holds whatever is in no member, such as scripts."""
    places = (join(folder, each) for each in ("src", name.replace("-", "_")) if each)
    return next(filter(view.is_folder, places), None)


def _load(view: View, path: str) -> _Project:
    import tomllib

    try:
        content = tomllib.loads(manifest_text(view, path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        message = "This file is not valid TOML, so its dependencies are not checked"
        view.complain(path, message, int(line[1]) if line else 1, may_hide_imports=False)
        return _Project()
    project, poetry, uv = (
        table_at(content, "project"),
        table_at(content, "tool", "poetry"),
        table_at(content, "tool", "uv"),
    )
    always = list(strings_at(project, ("dependencies",)))
    required = [*always, *_listed(project, "optional-dependencies")]
    dev_required = [
        *_listed(content, "dependency-groups"),
        *_listed(content, "tool", "pdm", "dev-dependencies"),
        *strings_at(uv, ("dev-dependencies",)),
        *strings_at(content, ("build-system", "requires")),
    ]
    main = table_at(poetry, "dependencies")
    groups = [table_at(group, "dependencies") for group in table_at(poetry, "group").values()]
    groups.append(table_at(poetry, "dev-dependencies"))
    sources = [source for table in (main, *groups, table_at(uv, "sources")) for source in table.values()]
    hatch = table_at(content, "tool", "hatch")
    environments = list(table_at(hatch, "envs").values())
    redirected = [source for each in (hatch, *environments) for source in table_at(each, "sources").values()]
    tools = (uv, table_at(content, "tool", "rye"), *environments)
    workspaces = [table_at(each, "workspace") for each in tools if "workspace" in table_at(each)]
    members = (*strings_at(workspaces, ("members",)), *strings_at(workspaces, ("members", "path")))
    paths = [*strings_at([sources, redirected], ("path",)), *strings_at(redirected, ())]
    paths += (found[1] for each in (*required, *dev_required) if (found := _REQUIREMENT_PATH.search(each)))
    computed = {*strings_at(project, ("dynamic",))} & {"dependencies", "optional-dependencies"}
    name = next(strings_at([project, poetry], ("name",)), "")
    return _Project(
        name=_normalised_name(name),
        requirements=_names([*required, *main]),
        optional=_names([*required, *main])
        - _names([*always, *(n for n in main if not table_at(main, n).get("optional"))]),
        dev_requirements=_names([*dev_required, *(each for group in groups for each in group)]),
        paths=frozenset(
            place for each in paths if (place := normalised(join(parent(path), each))) is not None
        ),
        members=members if workspaces else None,
        excluded=tuple(strings_at(workspaces, ("exclude",))),
        uses_poetry=bool(poetry),
        is_understood=bool(name) and (bool(main) or not computed),
    )


def _listed(content: dict[str, Any], *keys: str) -> Iterator[str]:
    """The requirements in all the lists of a table."""
    return strings_at(list(table_at(content, *keys).values()), ())


def _names(requirements: Iterable[str]) -> frozenset[str]:
    return frozenset(
        _normalised_name(found[1]) for each in requirements if (found := _REQUIREMENT_NAME.match(each))
    )


def _normalised_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
