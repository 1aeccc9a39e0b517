"""Reads `pom.xml`, and the modules of a Maven build."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.build_modules import BuildModule, with_transitive
from archline.graph.paths import ancestors, basename, join, normalised, parent
from archline.languages.manifests import manifest_text
from archline.languages.protocol import PathTest, View

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MANIFEST = "pom.xml"
# A manifest in a source set is test data or a template, and may be broken on purpose.
IN_SOURCE_SET = re.compile(r"(?:^|/)src/(?:main|test|it)/")
_PROPERTY = re.compile(r"\$\{([^{}]++)\}")
_DEEPEST_PROPERTY = 8
_LONGEST_VALUE = 1000
_COMPILED_AGAINST = ("", "compile", "provided", "system", "compile-only")


class Artifact(Struct, frozen=True):
    """A project, its parent or one of its dependencies. What is not written is empty."""

    group: str = ""
    name: str = ""
    version: str = ""
    scope: str = ""
    is_optional: bool = False
    variant: str = ""  # Its type and classifier, by which a module's tests differ from its product.


class Pom(Struct, frozen=True):
    """One file as written, with all its profiles taken to be active."""

    artifact: Artifact = Artifact()
    parent: Artifact | None = None
    parent_path: str = ".."
    modules: tuple[str, ...] = ()
    properties: dict[str, str] = {}
    dependencies: tuple[Artifact, ...] = ()
    managed: tuple[Artifact, ...] = ()  # `dependencyManagement` gives defaults, and depends on nothing.
    borrows_sources: bool = False  # It compiles files from outside its folder.


def load(view: View, folder: str) -> Pom:
    path = join(folder, MANIFEST)
    text = manifest_text(view, path) if view.is_file(path) else ""
    if not text:
        return Pom()
    from xml.etree import ElementTree

    try:
        # Maven knows HTML's entities, and no artifact's name has one.
        project = ElementTree.fromstring(re.sub(r"&\w++;", "", text))
    except ElementTree.ParseError as error:
        reason = str(error).partition(":")[0]
        view.complain(path, f"This is not XML: {reason}. Its dependencies are not used.", error.position[0])
        return Pom()
    sections = [project, *project.iterfind("{*}profiles/{*}profile")]

    def each(steps: str) -> list["Element"]:
        query = "/".join(f"{{*}}{step}" for step in steps.split("/"))
        return [element for section in sections for element in section.iterfind(query)]

    above = project.find("{*}parent")
    sources = each("build/sourceDirectory") + each(
        "build/plugins/plugin/executions/execution/configuration/sources/source"
    )
    return Pom(
        artifact=_artifact(project),
        parent=None if above is None else _artifact(above),
        parent_path=project.findtext("{*}parent/{*}relativePath", "..").strip(),
        modules=tuple(map(_text, each("modules/module") + each("subprojects/subproject"))),
        properties={one.tag.rpartition("}")[2]: _text(one) for one in reversed(each("properties/*"))},
        dependencies=tuple(map(_artifact, each("dependencies/dependency"))),
        managed=tuple(map(_artifact, each("dependencyManagement/dependencies/dependency"))),
        borrows_sources=any(".." in _text(source) for source in sources),
    )


def _text(element: "Element") -> str:
    return (element.text or "").strip()


def _artifact(element: "Element") -> Artifact:
    written = {child.tag.rpartition("}")[2]: _text(child) for child in element}
    group, name, version, scope = (
        written.get(tag, "") for tag in ("groupId", "artifactId", "version", "scope")
    )
    variant = f"{written.get('type', 'jar')}:{written.get('classifier', '')}"
    return Artifact(group, name, version, scope, written.get("optional") == "true", variant)


def read_modules(view: View, is_fixture: PathTest) -> tuple[BuildModule, ...]:
    folders = [parent(path) for path in view.named(MANIFEST) if not IN_SOURCE_SET.search(path)]
    poms = {folder: view.memo(load, folder) for folder in folders}
    by_name = {pom.artifact.name: folder for folder, pom in poms.items()}
    lineages = {folder: _lineage(folder, poms, by_name) for folder in poms}
    listed = {folder: _listed(folder, poms) for folder in poms}
    modules: dict[str, BuildModule] = {}
    for top in sorted(poms.keys() - {each for folders in listed.values() for each in folders}):
        if is_fixture(join(top, MANIFEST)):
            continue
        members = sorted(with_transitive([top], listed) - modules.keys())
        effective = {folder: _effective(lineages[folder]) for folder in members}
        modules |= {module.folder: module for module in _modules(view, top, effective, sorted(poms))}
    return tuple(modules.values())


def _folder_at(folder: str, written: str) -> str | None:
    """Where a module or a parent is, which may be written as its folder or as its file."""
    return normalised(join(folder, parent(written) if written.endswith(".xml") else written) or ".")


def _listed(folder: str, poms: Mapping[str, Pom]) -> list[str]:
    places = (_folder_at(folder, written) for written in poms[folder].modules)
    return [place for place in places if place is not None and place in poms and place != folder]


def _lineage(folder: str, poms: Mapping[str, Pom], by_name: Mapping[str, str]) -> list[Pom]:
    """The project and its parents in the workspace, nearest first."""
    folders = [folder]
    while wanted := (pom := poms[folders[-1]]).parent:
        place = _folder_at(folders[-1], pom.parent_path)
        if place is None or place not in poms or wanted.name not in ("", poms[place].artifact.name):
            place = by_name.get(wanted.name)
        if place is None or place in folders:
            break
        folders.append(place)
    return [poms[each] for each in folders]


def _effective(lineage: Sequence[Pom]) -> Pom:
    """A project with what it inherits, and with its properties filled in where they are known."""
    own = lineage[0]
    inherited = [each for pom in lineage for each in (pom.artifact, pom.parent) if each]
    group = next(filter(None, (each.group for each in inherited)), "")
    version = next(filter(None, (each.version for each in inherited)), "")
    properties = {name: value for pom in reversed(lineage) for name, value in pom.properties.items()}
    itself = Artifact(group, own.artifact.name, version)
    for prefix, each in (("project", itself), ("project.parent", own.parent or Artifact())):
        properties |= {
            f"{prefix}.groupId": each.group,
            f"{prefix}.artifactId": each.name,
            f"{prefix}.version": each.version,
        }

    def filled(artifact: Artifact) -> Artifact:
        parts = (artifact.group, artifact.name, artifact.version, artifact.scope)
        group, name, version, scope = (_expanded(part, properties) for part in parts)
        return replace(artifact, group=group, name=name, version=version, scope=scope)

    managed = (filled(each) for pom in reversed(lineage) for each in pom.managed)
    scopes = {(each.name, each.variant): each.scope for each in managed}
    dependencies = (filled(each) for pom in lineage for each in pom.dependencies)
    return Pom(
        artifact=filled(itself),
        dependencies=tuple(
            replace(each, scope=each.scope or scopes.get((each.name, each.variant), ""))
            for each in dependencies
        ),
        borrows_sources=any(pom.borrows_sources for pom in lineage),
    )


def _expanded(value: str, properties: Mapping[str, str]) -> str:
    for _ in range(_DEEPEST_PROPERTY):
        if "${" not in value or len(value) > _LONGEST_VALUE:
            break
        value = _PROPERTY.sub(lambda found: properties.get(found[1], found[0]), value)
    return value


def _agree(one: str, other: str) -> bool:
    """Are two values the same, as far as we can tell?"""
    return one == other or not one or not other or "${" in one + other or one[0] in "[("


def _modules(
    view: View, top: str, members: Mapping[str, Pom], all_folders: Sequence[str]
) -> Iterator[BuildModule]:
    by_name: dict[str, list[str]] = {}
    for folder, pom in members.items():
        by_name.setdefault(pom.artifact.name, []).append(folder)
    # For each module, the members that it names, each with the words in which it does.
    named = {
        folder: [
            (other, wanted)
            for wanted in pom.dependencies
            for other in by_name.get(wanted.name, ())
            if other != folder and _agree(wanted.group, members[other].artifact.group)
        ]
        for folder, pom in members.items()
    }

    def passed_on(*scopes: str) -> dict[str, list[str]]:
        return {
            folder: [other for other, wanted in pairs if wanted.scope in scopes and not wanted.is_optional]
            for folder, pairs in named.items()
        }

    to_product, to_tests = passed_on("", "compile"), passed_on("", "compile", "runtime")
    understood = {folder for folder, pom in members.items() if _is_understood(pom)}
    outside = (folder for folder in all_folders if folder not in members)
    holders = {other: next((f for f in ancestors(other) if f in members), None) for other in outside}
    for folder, pairs in named.items():
        # A dependency on an earlier release of a member gives its types, and says nothing of the order.
        current = [pair for pair in pairs if _agree(pair[1].version, members[pair[0]].artifact.version)]
        dependencies = frozenset(other for other, wanted in current if not wanted.scope.startswith("test"))
        compiled = (
            other for other, wanted in pairs if wanted.scope in _COMPILED_AGAINST or "$" in wanted.scope
        )
        in_reach = with_transitive((other for other, _ in pairs), to_tests)
        yield BuildModule(
            name=members[folder].artifact.name or basename(folder) or "the root project",
            folder=folder,
            manifest=join(folder, MANIFEST),
            build=join(top, MANIFEST),
            dependencies=dependencies,
            dev_dependencies=frozenset(other for other, _ in current) - dependencies,
            available=with_transitive(compiled, to_product),
            is_understood=understood >= {folder, *in_reach},
            foreign_folders=tuple(other for other, holder in holders.items() if holder == folder),
            product_folder=product_folder(view, folder),
        )


def product_folder(view: View, folder: str) -> str | None:
    """Any other source set, such as one of benchmarks, has dependencies of its own."""
    return next(filter(view.is_folder, (join(folder, "src/main"), join(folder, "src"))), None)


def _is_understood(pom: Pom) -> bool:
    own = pom.artifact
    return (
        bool(own.name)
        and not pom.borrows_sources
        and not any("${" in each.name and _agree(each.group, own.group) for each in (own, *pom.dependencies))
    )
