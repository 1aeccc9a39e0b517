"""Which declarations a file can see, by the references between projects.

A file's *place* is the project that compiles it. Without one, it is the file's folder with a `/` after it.
"""

from collections.abc import Sequence

from msgspec import Struct

from archline.graph.paths import basename, parent
from archline.languages.csharp.base_library import PLATFORM_ROOTS
from archline.languages.csharp.declaration_scanner import PARTIAL
from archline.languages.csharp.projects import compilers_of, home_of, is_output, load
from archline.languages.csharp.roles_and_suffixes import PROJECT_FILES
from archline.languages.csharp.scanner import FAMILY, FRIENDS_KEY
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.dialect import Declarers
from archline.languages.protocol import View

# Distances beyond that of any reference: to what the build may give without our knowing, and to the rest.
_PERHAPS, _OUT_OF_REACH = 10_000, 10_001


class Reach(Struct, frozen=True):
    """What the code of one project can use."""

    projects: dict[str, int]  # Each with the number of references that lead to it.
    libraries: frozenset[str]
    is_understood: bool  # If not, there may be more.


def place_of(view: View, path: str, package: str = "") -> str:
    projects = view.memo(compilers_of, path) or view.memo(home_of, parent(path))
    return projects[0] if projects else f"{parent(path)}/"


def is_project(place: str) -> bool:
    return not place.endswith("/")


def reach_of(view: View, place: str) -> Reach:
    """A package that a project of the workspace builds is taken to be that project."""
    if not is_project(place):
        return Reach({}, frozenset(), False)
    steps, waiting, by_name = {place: 0}, [place], view.memo(_by_name)
    for current in waiting:
        project = view.memo(load, current)
        others = [each.project for each in project.references if each.is_passed_on or current == place]
        for other in others + [each for name in sorted(project.libraries) for each in by_name.get(name, ())]:
            if other not in steps:
                steps[other] = steps[current] + 1
                waiting.append(other)
    loaded = [view.memo(load, each) for each in steps]
    libraries = frozenset(name for each in loaded for name in each.libraries if name not in by_name)
    return Reach(steps, libraries, all(each.is_understood for each in loaded))


def _by_name(view: View) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for project in view.named(PROJECT_FILES):
        for name in view.memo(load, project).names:
            found.setdefault(name, []).append(project)
    return found


def sees_namespace(view: View, place: str, namespace: str) -> bool:
    reach, declaring = view.memo(reach_of, place), view.memo(_projects_with, namespace)
    return not declaring.isdisjoint(reach.projects) if reach.is_understood else bool(declaring)


def _projects_with(view: View, namespace: str) -> frozenset[str]:
    paths = view.providers(summary.package_key(FAMILY, namespace))
    return frozenset(each for path in paths for each in view.memo(_places, path))


def _places(view: View, path: str) -> tuple[str, ...]:
    return () if is_output(view, path) else view.memo(compilers_of, path) or (place_of(view, path),)


def is_a_library_s(view: View, place: str, namespace: str) -> bool:
    """Does the platform or a package probably have this namespace? Its name is all that tells.

    A package `Shop.Mail` accounts for the namespaces that start so, and one of another maker for all of that
    maker's. A project of the workspace whose name or root namespace fits better takes a namespace back.
    """
    ours = view.memo(_fit_of_projects, namespace)
    if namespace.partition(".")[0] in PLATFORM_ROOTS:
        return not ours
    names = namespace.lower().split(".")
    libraries = view.memo(_libraries_by_maker, place).get(names[0], ())
    return any((shared := _shared(names, each)) > ours or shared == ours == len(each) for each in libraries)


def _libraries_by_maker(view: View, place: str) -> dict[str, list[list[str]]]:
    """The parts of each library's name, by the first of them."""
    found: dict[str, list[list[str]]] = {}
    for name in sorted(view.memo(reach_of, place).libraries):
        found.setdefault(name.partition(".")[0], []).append(name.split("."))
    return found


def _fit_of_projects(view: View, namespace: str) -> int:
    """How many of a namespace's first names a project of the workspace accounts for."""
    names = namespace.lower().split(".")
    fits = [(_shared(names, each), len(each)) for each in view.memo(_claims) if each[0] == names[0]]
    if namespace.partition(".")[0] in PLATFORM_ROOTS:
        return max((shared for shared, length in fits if shared == length), default=0)
    # A project `Data` that declares `Acme.Shop.Data.Rows` accounts for three.
    stems = (basename(each).lower().removesuffix(".csproj") for each in view.memo(_projects_with, namespace))
    ends = (names.index(last) + 1 for each in stems if (last := each.rpartition(".")[2]) in names)
    return max((*(shared for shared, _ in fits), *ends), default=0)


def _claims(view: View) -> list[list[str]]:
    """The parts of the projects' names and root namespaces."""
    roots = {view.memo(load, project).root_namespace for project in view.named(PROJECT_FILES)}
    return [name.split(".") for name in sorted(roots.union(view.memo(_by_name))) if name]


def _shared(one: list[str], other: list[str]) -> int:
    """How many names two lists start with alike."""
    count = 0
    for first, second in zip(one, other, strict=False):
        if first != second:
            break
        count += 1
    return count


def choose(view: View, place: str, namespace: str, name: str, paths: Sequence[str]) -> Declarers | None:
    """Which of these files give a type, or extensions of a name, as seen from a place."""
    ranked = sorted(
        (distance, path)
        for path in paths
        if (distance := _distance(view, place, path, name)) is not None
        if distance < _PERHAPS or not _belongs_elsewhere(view, place, namespace, distance)
    )
    if not ranked:
        return None
    least = ranked[0][0]
    flags = {path: view.memo(_top_level_flags, path).get(name) for _, path in ranked}
    if None in flags.values():  # Extensions of one name stand beside each other.
        chosen = [path for distance, path in ranked if distance < _OUT_OF_REACH or distance == least]
        return Declarers(tuple(chosen), least < _OUT_OF_REACH)
    tied = [path for distance, path in ranked if distance == least]
    nearest = max(tied, key=lambda path: _shared(path.split("/"), place.split("/")))
    # The parts and variants of a type are in one project.
    if projects := set(view.memo(compilers_of, nearest)):
        same = [path for path in tied if not projects.isdisjoint(view.memo(compilers_of, path))]
    else:
        same = [path for path in tied if path == nearest or (flags[path] or 0) & PARTIAL]
    return Declarers(tuple(same), least < _OUT_OF_REACH)


def _belongs_elsewhere(view: View, place: str, namespace: str, distance: int) -> bool:
    """Is a name more likely a library's than one of a project that nothing refers to?

    The sign of a forgotten reference is a namespace that only such a project can give.
    """
    if distance == _OUT_OF_REACH and (not namespace or view.memo(sees_namespace, place, namespace)):
        return True
    return is_project(place) and view.memo(is_a_library_s, place, namespace)


def _distance(view: View, place: str, path: str, name: str) -> int | None:
    """How many references lead to the file's declaration. None if no reference could make it visible."""
    flags, places = view.memo(_top_level_flags, path).get(name, 0), view.memo(_places, path)
    if flags & summary.PRIVATE or not places:
        return None
    if place in places:
        return 0 if view.memo(compilers_of, path) else _PERHAPS
    if (
        flags & summary.INTERNAL
        and is_project(places[0])
        and not any(view.memo(_has_friends, p) for p in places)
    ):
        return None
    reach = view.memo(reach_of, place)
    unlisted = _OUT_OF_REACH if reach.is_understood else _PERHAPS
    return min(
        (reach.projects.get(each, unlisted) for each in view.memo(compilers_of, path)), default=unlisted
    )


def _top_level_flags(view: View, path: str) -> dict[str, int]:
    return {name: flags for name, flags, _, _ in summary.summary_of(view, path)[0][2] if "/" not in name}


def _has_friends(view: View, project: str) -> bool:
    in_code = (project in view.memo(compilers_of, path) for path in view.providers(FRIENDS_KEY))
    return view.memo(load, project).has_friends or any(in_code)
