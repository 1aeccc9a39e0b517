"""Chooses among files that declare the same type, by the class path that Maven or Gradle would build."""

import re
from collections.abc import Sequence

from msgspec import Struct

from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.java import maven
from archline.languages.java.conventions import LANGUAGE
from archline.languages.manifests import manifest_text
from archline.languages.name_lookup.dialect import Declarers
from archline.languages.protocol import View

FAMILY = "jvm"

_STANDARD_LAYOUT = re.compile(r"(?:(.*?)/)??src/([^/]+)/(?:java\d*|kotlin|groovy|scala)(?:/|$)")
_LATER_RELEASE = re.compile(r"/java\d+$")
_TEST_SET = re.compile(r"^test|Test|^it$|-test")
_GRADLE_COMMENT = re.compile(r"(?m)^[ \t]*+//.*")
_GRADLE_PROJECT = re.compile(
    r"""\bproject\s*+\(\s*+(?:path\s*+[:=]\s*+)?["']([\w:.-]+)["']|\bprojects\.([\w.]+)"""
)
_OFF_CLASS_PATH = 1_000_000


class _SourceSet(Struct, frozen=True):
    """Where a source root stands in the build, such as the set `test` of the module `core`."""

    module: str  # Its folder.
    name: str
    is_test: bool
    has_build: bool  # It has a manifest or the standard layout, so its neighbours are separate modules.


def source_root(view: View, path: str, package: str) -> str:
    """The file's folder, less the folders that spell its package."""
    folder = parent(path)
    tail = "/" + package.replace(".", "/")
    return f"/{folder}".removesuffix(tail)[1:] if package else folder


def nearest(view: View, root: str, package: str, name: str, paths: Sequence[str]) -> Declarers | None:
    """Which of these files gives a top-level type, as seen from a source root."""
    own = view.memo(_source_set, root)
    ranked = []
    for path in paths:
        other_root = source_root(view, path, package)
        other = view.memo(_source_set, other_root)
        if other.module == own.module and other.is_test and not own.is_test:
            continue
        shared = sum(is_within(other_root, folder) for folder in (root, *ancestors(root)))
        distance = -2 if other_root == root else _distance(view, own, other)
        is_fallback = bool(_LATER_RELEASE.search(other_root)) or basename(path) != f"{name}.java"
        ranked.append(((distance, other.is_test, -shared, is_fallback), path))
    if not ranked:
        return None
    ranked.sort()
    (rank, path), is_tied = ranked[0], len(ranked) > 1 and ranked[0][0] == ranked[1][0]
    return Declarers(
        () if is_tied else (path,), rank[0] < _OFF_CLASS_PATH or bool(package and not own.has_build)
    )


def _distance(view: View, own: _SourceSet, other: _SourceSet) -> int:
    """How far along the class path the other source set is. Less is nearer."""
    if other.module == own.module:
        return -1 if other.name == own.name else 0
    if other.is_test and not own.is_test:
        return _OFF_CLASS_PATH
    return view.memo(_class_path, own.module).get(other.module, _OFF_CLASS_PATH)


def _source_set(view: View, root: str) -> _SourceSet:
    if standard := _STANDARD_LAYOUT.match(root):
        return _SourceSet(standard[1] or "", standard[2], bool(_TEST_SET.search(standard[2])), True)
    for folder in (root, *ancestors(root)):
        if any(view.is_file(join(folder, manifest)) for manifest in LANGUAGE.manifests):
            return _SourceSet(folder, root, False, True)
    return _SourceSet(root, root, False, False)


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
