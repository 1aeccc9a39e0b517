"""Chooses among files that declare the same type, by the class path that Maven or Gradle would build."""

import re
from collections.abc import Sequence

from msgspec import Struct

from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.java import maven
from archline.languages.java.roles_and_suffixes import LANGUAGE
from archline.languages.manifests import manifest_text
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.dialect import Declarers
from archline.languages.protocol import View

FAMILY = "jvm"

_STANDARD_LAYOUT = re.compile(r"(?:(.*?)/)??src/([^/]+)/(?:java\d*|kotlin|groovy|scala)(?:/|$)")
_FLAT_LAYOUT = re.compile(r"(?:.*/)?(?:src|test)(?:/|$)")
_LATER_RELEASE = re.compile(r"/java\d+$")
_TEST_SET = re.compile(r"^test|Test|^it$|-test")
_GRADLE_COMMENT = re.compile(r"(?m)^[ \t]*+//.*")
_GRADLE_PROJECT = re.compile(
    r"""\bproject\s*+\(\s*+(?:path\s*+[:=]\s*+)?["']([\w:.-]+)["']|\bprojects\.([\w.]+)"""
)
_FIXTURES = re.compile(
    r"(?:.*?/)??(?:(?:src/[^/]+|tests?)/resources(?:-[^/]+)?/|src/(?:test|it)/(?=.+/src/)|test-?[dD]ata/(?!src/main/))"
)
_DOMAINS = ("com", "org", "io", "net")
# The platforms' packages. A project puts a file there only to extend or to fake a library.
PLATFORM_PACKAGES = ("java.", "javax.", "kotlin.", "android.", "androidx.")
OFF_CLASS_PATH = 1_000_000

# The distance along the class path, and then what decides between equals. Less is better.
Rank = tuple[int, bool, int, bool]


class SourceSet(Struct, frozen=True):
    """Where a source root stands in the build, such as the set `test` of the module `core`."""

    module: str  # Its folder.
    name: str
    is_test: bool
    has_build: bool  # It has a manifest or the standard layout, so its neighbours are separate modules.


def source_root(view: View, path: str, package: str) -> str:
    """The file's folder, less the folders that spell its package. Kotlin's folders need not spell it."""
    folder = parent(path)
    is_java = path.endswith(LANGUAGE.suffixes)
    if not is_java and (top := _STANDARD_LAYOUT.match(folder) or _flat_root(folder)):
        return top[0].removesuffix("/")
    tail = "/" + package.replace(".", "/")
    return f"/{folder}".removesuffix(tail)[1:] if package else folder


def _flat_root(folder: str) -> re.Match[str] | None:
    """The last `src` or `test`, or else the resources directly inside it."""
    top, fixture = _FLAT_LAYOUT.match(folder), _FIXTURES.match(f"{folder}/")
    return fixture if fixture and not (top and top.end() > fixture.end()) else top


def in_test_set(path: str) -> bool:
    standard = _STANDARD_LAYOUT.match(path)
    return bool(standard and _TEST_SET.search(standard[2]))


def fixture_of(root: str) -> str:
    """The folder of resources or sample projects that holds a source root, if any. No build compiles it."""
    found = _FIXTURES.match(f"{root}/")
    return found[0] if found else ""


def nearest(view: View, root: str, package: str, name: str, paths: Sequence[str]) -> Declarers | None:
    """Which of these files gives a top-level type, as seen from a source root."""
    found = ranked(view, root, package, name, paths)
    if not found:
        return None
    (rank, path), is_tied = found[0], len(found) > 1 and found[0][0] == found[1][0]
    has_build = view.memo(source_set, root).has_build
    return Declarers(() if is_tied else (path,), rank[0] < OFF_CLASS_PATH or bool(package and not has_build))


def ranked(view: View, root: str, package: str, name: str, paths: Sequence[str]) -> list[tuple[Rank, str]]:
    """Those of the files that code in a source root could see, the nearest first."""
    found = []
    for path in paths:
        other_root = view.memo(source_root, path, package)
        if (rank := view.memo(_rank_of_root, root, other_root)) is None:
            continue
        if rank[0] == OFF_CLASS_PATH and _is_hidden(view, root, other_root, path, package, name):
            continue
        is_fallback = rank[3] or basename(path).partition(".")[0] != name
        found.append(((*rank[:3], is_fallback), path))
    return sorted(found)


def _rank_of_root(view: View, root: str, other_root: str) -> Rank | None:
    """None if code in the first source root cannot mean anything in the second."""
    own, other = view.memo(source_set, root), view.memo(source_set, other_root)
    is_own_test = other.module == own.module and other.is_test and not own.is_test
    if is_own_test or fixture_of(other_root) not in ("", fixture_of(root)):
        return None
    shared = sum(is_within(other_root, folder) for folder in (root, *ancestors(root)))
    distance = -2 if other_root == root else _distance(view, own, other)
    return distance, other.is_test, -shared, bool(_LATER_RELEASE.search(other_root))


def _is_hidden(view: View, root: str, other_root: str, path: str, package: str, name: str) -> bool:
    """Is a declaration off the class path no sign of a forgotten dependency, as none could be meant?"""
    in_tests = view.memo(_is_test_root, other_root)
    if in_tests and package.startswith(PLATFORM_PACKAGES):
        return True
    if not (view.memo(source_set, root).has_build and view.memo(source_set, other_root).has_build):
        return False
    # The product does not mean a test's fake of a library's class.
    is_fake = in_tests and not view.memo(_is_test_root, root) and _is_another_maker_s(view, root, package)
    return is_fake or name in view.memo(_internal_names, path)


def _is_another_maker_s(view: View, root: str, package: str) -> bool:
    """So is `org.slf4j` to a source root that has `com/acme` or `org/acme`, and no `org/slf4j`."""
    domain, _, rest = package.partition(".")
    spells_packages = basename(root) == "java" or any(view.is_folder(join(root, each)) for each in _DOMAINS)
    maker = join(root, f"{domain}/{rest.partition('.')[0]}")
    return spells_packages and domain in _DOMAINS and not view.is_folder(maker)


def _internal_names(view: View, path: str) -> set[str]:
    """The top-level names of which the file has only internal declarations."""
    (_, _, types), members = summary.summary_of(view, path)
    declared = [(name, flags) for name, flags, _, _ in types]
    declared += [(name.removesuffix("("), flags) for owner, name, flags, _, _ in members if not owner]
    public = {name for name, flags in declared if not flags & (summary.INTERNAL | summary.PRIVATE)}
    return {name for name, flags in declared if flags & summary.INTERNAL} - public


def _is_test_root(view: View, root: str) -> bool:
    return is_in_tests(f"{root}/")


def is_in_tests(path: str) -> bool:
    if standard := _STANDARD_LAYOUT.match(path):
        return bool(_TEST_SET.search(standard[2]))
    return any(name in LANGUAGE.test_folders for name in path.split("/"))


def _distance(view: View, own: SourceSet, other: SourceSet) -> int:
    """How far along the class path the other source set is. Less is nearer."""
    if other.module == own.module:
        return -1 if other.name == own.name else 0
    if other.is_test and not own.is_test:
        return OFF_CLASS_PATH
    return view.memo(_class_path, own.module).get(other.module, OFF_CLASS_PATH)


def source_set(view: View, root: str) -> SourceSet:
    if standard := _STANDARD_LAYOUT.match(root):
        return SourceSet(standard[1] or "", standard[2], bool(_TEST_SET.search(standard[2])), True)
    for folder in (root, *ancestors(root)):
        if any(view.is_file(join(folder, manifest)) for manifest in LANGUAGE.manifests):
            return SourceSet(folder, root, False, True)
    return SourceSet(root, root, False, False)


def _class_path(view: View, module: str) -> dict[str, int]:
    """The modules that this one depends on, each with the number of steps to it."""
    steps, waiting = {module: 0}, [module]
    for current in waiting:
        for needed in (*view.memo(_maven_dependencies, current), *view.memo(_gradle_dependencies, current)):
            if needed not in steps:
                steps[needed] = steps[current] + 1
                waiting.append(needed)
    return steps


def _maven_dependencies(view: View, module: str) -> tuple[str, ...]:
    """Its parent counts, as it passes its own on."""
    pom = view.memo(maven.load, module)
    artifacts = [each.name for each in (*pom.dependencies, pom.parent) if each and each.name]
    return tuple(folder for artifact in artifacts for folder in view.memo(_artifacts).get(artifact, ()))


def _artifacts(view: View) -> dict[str, list[str]]:
    """The folders of the Maven modules, by artifact name."""
    folders: dict[str, list[str]] = {}
    for path in view.named("pom.xml"):
        if not maven.IN_SOURCE_SET.search(path):
            folders.setdefault(view.memo(maven.load, parent(path)).artifact.name, []).append(parent(path))
    return folders


def _gradle_dependencies(view: View, module: str) -> tuple[str, ...]:
    scripts = [join(module, name) for name in ("build.gradle", "build.gradle.kts")]
    text = "\n".join(manifest_text(view, script) for script in scripts if view.is_file(script))
    needed = []
    for named, accessor in _GRADLE_PROJECT.findall(_GRADLE_COMMENT.sub("", text)):
        folder = named.strip(":").replace(":", "/") or accessor.replace(".", "/")
        # `projects.dataStore` stands for `data-store` or `data_store`.
        spellings = [folder, *(re.sub("([A-Z])", rf"{mark}\1", folder).lower() for mark in "-_" if accessor)]
        places = (join(top, spelling) for top in (*ancestors(module), module) for spelling in spellings)
        needed += [place for place in places if view.is_folder(place)][:1]
    return tuple(needed)
