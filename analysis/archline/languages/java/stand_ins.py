"""What may rightly stand in for a type whose file has gone, and where such a type is still used."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import cast

from archline.graph.imports import Link
from archline.graph.paths import ancestors, join
from archline.languages.java import scanner
from archline.languages.java.roles_and_suffixes import LANGUAGE
from archline.languages.name_lookup.summary import Summary

_STANDARD = frozenset(
    """java java.awt java.io java.lang.reflect java.net java.nio java.nio.file java.rmi java.security java.sql
    java.text java.time java.util java.util.concurrent java.util.logging javax javax.sql javax.swing kotlin
    sun""".split()  # noqa: SIM905
)
_IN_MAVEN = re.compile(r"<dependency>\s*<groupId>([^<]+)</groupId>\s*<artifactId>([^<]+)<")
_IN_GRADLE = re.compile(r"""["']([\w.-]+):([\w.-]+)[:"']""")
_OWN_GROUP = re.compile(r"""<groupId>([^<]+)<|\bgroup\s*=?\s*["']([\w.-]+)""")
_OWN_MODULE = re.compile(
    r"<module>(?:[^<]*/)?([^<]+)<|<artifactId>([^<]+)</artifactId>\s*<version>\$\{project\.version\}<"
)
_OWN_PACKAGE = re.compile(r"(?m)^[ \t]*package\s+([\w.]+)")


def is_replaced(text: Callable[[str], str | None], importer: str, link: Link, lost: str) -> bool:
    """Does the build ask for a library that is likely to have this type?

    Coordinates do not say which packages a library has, so this goes by convention. Another organisation's
    group starts as its packages do. The project's own organisation has many artifacts with like names, so one
    of those must be named after the package, and can take over only a package that has gone as a whole.
    """
    steps = link.module.split(".")
    if steps[0] in ("java", "kotlin"):
        return True
    manifests = _manifests(text, importer)
    own_modules = {module for manifest in manifests for module in _own_modules(manifest)}
    artifacts = [
        artifact
        for manifest in manifests
        for group, artifact in _libraries(manifest)
        if group.split(".")[:2] == steps[:2]
        and artifact not in own_modules
        and f"/{artifact}/" not in f"/{lost}"
    ]
    own_groups = {found[1] or found[2] for found in map(_OWN_GROUP.search, manifests) if found}
    # An app often declares no group, and a library may do so in a file that is not read.
    own_groups.update(_OWN_PACKAGE.findall(text(importer) or ""))
    if all(own.split(".")[:2] != steps[:2] for own in own_groups):
        return bool(artifacts)
    return not link.unresolved and any(set(artifact.split("-")) <= set(steps) for artifact in artifacts)


@lru_cache(64)
def _own_modules(manifest: str) -> list[str]:
    """The artifacts that a `pom.xml` builds, or that it asks for in the version that is being built."""
    return [listed or required for listed, required in _OWN_MODULE.findall(manifest)]


def _manifests(text: Callable[[str], str | None], importer: str) -> list[str]:
    return [text(join(folder, each)) or "" for folder in ancestors(importer) for each in LANGUAGE.manifests]


@lru_cache(64)
def _libraries(manifest: str) -> list[tuple[str, str]]:
    return _IN_MAVEN.findall(manifest) + _IN_GRADLE.findall(manifest)


def unknown_use(path: str, text: str, earlier: Link, links: Sequence[Link]) -> Link | None:
    """The first use of a type by its simple name, if that name now means nothing."""
    name = earlier.module
    simple = name.rpartition(".")[2]
    if any(simple in each.split(".") for link in links for each in (link.module, *link.names)):
        return None
    facts = scanner.scan(path, text)
    (_, _, declared), _ = cast(Summary, facts.summary)
    if any(inner_name.rpartition("/")[2] == simple for inner_name, *_ in declared):
        return None
    uses = (site for site in facts.imports if site.module.partition(".")[0] in (f":{simple}", f"?{simple}"))
    return next((Link(site, name, None, unresolved=True) for site in uses), None)


def knows_package(text: Callable[[str], str | None], importer: str, name: str) -> bool:
    libraries = (each for manifest in _manifests(text, importer) for each in _libraries(manifest))
    return name in _STANDARD or any(
        f"{group}.{artifact}.".startswith(f"{name}.") for group, artifact in libraries
    )
