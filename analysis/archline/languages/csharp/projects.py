"""What each `.csproj` compiles and refers to. A project goes by the path of that file."""

import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from archline.graph.paths import ancestors, basename, join, parent
from archline.languages.csharp import msbuild
from archline.languages.csharp.base_library import IMPLICIT_USINGS
from archline.languages.csharp.msbuild import Evaluation, Item, is_computed, located
from archline.languages.csharp.roles_and_suffixes import PROJECT_FILES
from archline.languages.globs import matches
from archline.languages.name_lookup import summary
from archline.languages.protocol import View

_OUTPUT_FOLDERS = ("bin", "obj")
_TEST_NAME = re.compile(r"Tests(?:\.|$)|[._-](?:Unit|Integration)?[Tt]ests?$|\.Specs$")


class Sources(Struct, frozen=True):
    """A project's `Compile` items, in lower case. Of those that match a file, the last decides."""

    files: dict[str, tuple[int, bool]]  # With the number of the item, and whether it includes.
    globs: tuple[tuple[int, bool, str, tuple[str, ...]], ...]  # With their exceptions too.

    def holds(self, path: str) -> bool:
        path = path.lower()
        verdicts = [
            (number, includes)
            for number, includes, glob, exceptions in self.globs
            if matches(glob, path) and not any(matches(each, path) for each in exceptions)
        ]
        return max((self.files.get(path, (-1, False)), *verdicts))[1]

    def tops(self) -> set[str]:
        """The files that it includes by name, and the folders in which its globs start."""
        globs = (glob.split("/") for _, includes, glob, _ in self.globs if includes)
        named = {path for path, (_, includes) in self.files.items() if includes}
        return named | {"/".join(takewhile(_is_literal, steps)) for steps in globs}


class Reference(Struct, frozen=True):
    project: str
    is_sure: bool  # If not, it holds only in some configurations.
    is_passed_on: bool


class Project(Struct, frozen=True):
    names: frozenset[str]  # Of its file, its assembly and its package, in lower case.
    root_namespace: str  # In lower case. It is empty unless it ends as the project's name does.
    sources: Sources
    references: tuple[Reference, ...]
    libraries: frozenset[str]  # The packages and assemblies that it refers to by name, in lower case.
    usings: tuple[summary.ImportRow, ...]
    has_friends: bool  # It shows its internal types to some other project.
    is_test: bool
    is_understood: bool  # If not, it may refer to more than is listed here.


def load(view: View, path: str) -> Project:
    evaluation = msbuild.evaluate(view, path)
    names = (evaluation.properties.get(key) for key in ("msbuildprojectname", "assemblyname", "packageid"))
    references = [
        (item, _referred(view, path, item, written))
        for item in evaluation.items
        if item.kind == "projectreference" and not _says(item, "referenceoutputassembly", "false")
        for written in _listed(item, "include")
    ]
    libraries = [item for item in evaluation.items if item.kind in ("packagereference", "reference")]
    return Project(
        names=frozenset(name.lower() for name in names if name),
        root_namespace=_root_namespace(evaluation),
        sources=_sources(parent(path), evaluation),
        references=tuple(
            Reference(other, item.is_sure, not _says(item, "privateassets", "all"))
            for item, others in references
            for other in others
            if other != path
        ),
        libraries=frozenset(n.partition(",")[0].lower() for i in libraries for n in _listed(i, "include")),
        usings=tuple(_usings(evaluation)),
        has_friends=any(item.kind == "internalsvisibleto" for item in evaluation.items)
        or "InternalsVisibleTo" in (view.text(path) or ""),
        is_test=_is_test(evaluation, libraries),
        is_understood=evaluation.is_complete and all(others for _, others in references),
    )


def _root_namespace(evaluation: Evaluation) -> str:
    """One that is not named after its project, such as `System`, may well be a library's."""
    root, name = (
        evaluation.properties.get(key, "").lower() for key in ("rootnamespace", "msbuildprojectname")
    )
    return root if root.endswith(f".{name.rpartition('.')[2]}") else ""


def _is_test(evaluation: Evaluation, libraries: list[Item]) -> bool:
    """A library of helpers may refer to a test framework too, but only tests refer to its runner."""
    name = evaluation.properties["msbuildprojectname"]
    has_runner = any(item.is_sure and _says(item, "include", "microsoft.net.test.sdk") for item in libraries)
    is_declared = evaluation.properties.get("istestproject", "").lower() == "true"
    return (
        has_runner
        or bool(_TEST_NAME.search(name))
        or (is_declared and "istestproject" not in evaluation.varying)
    )


def _says(item: Item, key: str, value: str) -> bool:
    return item.values.get(key, "").lower() == value


def _listed(item: Item, key: str) -> list[str]:
    return [each.strip() for each in item.values.get(key, "").split(";") if each.strip()]


def _is_literal(text: str) -> bool:
    return "*" not in text and "?" not in text


def _referred(view: View, project: str, item: Item, written: str) -> list[str]:
    """The projects that a reference leads to. Where its folder is computed, the file's name decides."""
    path, by_name = located(parent(project), written), view.memo(_by_file_name)
    if path is None:
        return []
    if not _is_literal(path):
        return [each for each in view.named(PROJECT_FILES) if matches(path.lower(), each.lower())]
    named = by_name.get(basename(path).lower(), [])
    if is_computed(written):
        return named
    found = [each for each in named if each.lower() == path.lower()]
    if not found and item.is_sure and path.endswith(".csproj") and view.text(path) is None:
        text = view.text(item.file) or ""
        line = text.count("\n", 0, max(0, text.find(basename(path)))) + 1
        view.complain(item.file, f"There is no project {path}.", line, may_hide_imports=False)
    return found


def _by_file_name(view: View) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in view.named(PROJECT_FILES):
        found.setdefault(basename(path).lower(), []).append(path)
    return found


def _sources(folder: str, evaluation: Evaluation) -> Sources:
    def places(patterns: list[str]) -> list[str]:
        found = (located(folder, each) for each in patterns if not is_computed(each))
        return [each.lower() for each in found if each is not None]

    files: dict[str, tuple[int, bool]] = {}
    globs = []
    for number, item in enumerate(_compile_items(evaluation)):
        exceptions = tuple(places(_listed(item, "exclude")))
        # A file that only some configurations remove is a variant, and counts.
        for includes, key in ((True, "include"), *([(False, "remove")] if item.is_sure else ())):
            for place in places(_listed(item, key)):
                if _is_literal(place):
                    files[place] = number, includes
                else:
                    globs.append((number, includes, place, exceptions))
    return Sources(files, tuple(globs))


def _compile_items(evaluation: Evaluation) -> Iterator[Item]:
    """With the SDK's own. That also stands in for items that cannot be read."""
    properties, items = evaluation.properties, [item for item in evaluation.items if item.kind == "compile"]
    switches = (properties.get(f"enabledefault{kind}items", "").lower() for kind in ("", "compile"))
    is_listed = items and not any(is_computed(item.values.get("include", "")) for item in items)
    has_defaults = not is_listed or (evaluation.sdks and "false" not in switches)
    for item in evaluation.items:
        if item.kind == "compile":
            yield item
        elif item.kind == msbuild.DEFAULT_ITEMS and has_defaults:
            values = {"include": "**/*.cs", "exclude": properties.get("defaultitemexcludes", "")}
            yield Item("compile", values, True, item.file)


def _usings(evaluation: Evaluation) -> list[summary.ImportRow]:
    """The SDK's implicit usings matter, as projects put their extension methods into those namespaces."""
    is_implicit = evaluation.properties.get("implicitusings", "").lower() in ("enable", "true")
    implicit = (name for sdk, names in IMPLICIT_USINGS.items() if sdk in evaluation.sdks for name in names)
    rows = [(name, summary.WILDCARD, 0) for name in implicit if is_implicit]
    for item in evaluation.items:
        if item.kind == "using":
            alias = item.values.get("alias")
            flags = summary.PACKAGE_ALIAS if alias else summary.STATIC * _says(item, "static", "true")
            rows = [row for row in rows if not (item.is_sure and row[0] in _listed(item, "remove"))]
            rows += [(name, alias or summary.WILDCARD, flags) for name in _listed(item, "include")]
    return rows


def projects_in(view: View, folder: str) -> tuple[str, ...]:
    return tuple(join(folder, name) for name in view.children(folder) if name.endswith(".csproj"))


def home_of(view: View, folder: str) -> tuple[str, ...]:
    """The projects in the nearest folder that has any."""
    return projects_in(view, folder) or (view.memo(home_of, parent(folder)) if folder else ())


def is_output(view: View, path: str) -> bool:
    """Has a build written this file?"""
    home = view.memo(home_of, parent(path))
    return bool(home) and path[len(parent(home[0])) :].lstrip("/").partition("/")[0] in _OUTPUT_FOLDERS


def compilers_of(view: View, path: str) -> tuple[str, ...]:
    """The projects that compile a file. One in whose folder it lies comes before those that link it."""
    if is_output(view, path):
        return ()
    home, by_top = view.memo(home_of, parent(path)), view.memo(_by_top)
    candidates = {each for top in (path, *ancestors(path)) for each in by_top.get(top.lower(), ())}
    found = (each for each in candidates if view.memo(load, each).sources.holds(path))
    return tuple(sorted(found, key=lambda each: (each not in home, each)))


def _by_top(view: View) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for project in view.named(PROJECT_FILES):
        for top in view.memo(load, project).sources.tops():
            found.setdefault(top, []).append(project)
    return found
