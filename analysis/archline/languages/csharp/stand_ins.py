"""What may rightly stand in for a type whose file has gone, and where such a type is still used."""

import re
from collections.abc import Sequence
from typing import cast

from archline.graph.imports import Link
from archline.graph.paths import ancestors, basename, join
from archline.languages.csharp import scanner
from archline.languages.csharp.base_library import IMPLICIT_USINGS, PLATFORM_ROOTS
from archline.languages.name_lookup.links import public_site
from archline.languages.name_lookup.summary import Summary
from archline.languages.stand_ins import TextOf

_REFERENCE = re.compile(r"""<(?:(?:Global)?PackageReference|Reference)\s++Include=["']([\w.-]++)""")
_VERSION = re.compile(r"""<PackageVersion\s++Include=["']([\w.-]++)""")


def is_replaced(text: TextOf, importer: str, link: Link, lost: str) -> bool:
    """Is the name the platform's, or does the build ask for a package that is named like it?"""
    name = link.module.lower()
    if link.module.partition(".")[0] in PLATFORM_ROOTS and not _is_named_after_project(text, name, lost):
        return True
    if _uses_release(text, importer, lost):
        return True
    packages = _possible_holders(text, importer, name, lost)
    if link.unresolved:
        return any(_is_within(name, package) for package in packages)
    makers = {package.partition(".")[0] for package in packages}
    return not _projects(text, importer) or name.partition(".")[0] in makers


def _uses_release(text: TextOf, importer: str, lost: str) -> bool:
    """Is the importer built against a package of the lost file's project, and not against its source?"""
    released = _projects(text, lost).keys() & _packages(text, importer, _REFERENCE)
    return any(
        name not in _projects(text, importer) and not _refers_to(text, importer, name) for name in released
    )


def _possible_holders(text: TextOf, importer: str, name: str, lost: str) -> list[str]:
    """The packages, less those that look right only because the lost file's project is named after them.

    The package `Shop` does not hold the namespace of a project `Shop.Mail`. And a library often gives a
    version for its own releases, which only its samples use.
    """
    homes = _homes(text, importer, lost)
    owners = [home for home in homes if _is_within(name, home)]
    referenced = _packages(text, importer, _REFERENCE) + _packages(text, lost, _REFERENCE)
    projects = homes.union(_projects(text, importer))
    versioned = _packages(text, importer, _VERSION)
    return [
        *(each for each in referenced if not any(owner.startswith(f"{each}.") for owner in owners)),
        *(each for each in versioned if not any(_is_within(project, each) for project in projects)),
    ]


def _homes(text: TextOf, importer: str, lost: str) -> set[str]:
    """The lost file's projects. One that has gone counts for as long as the importer's refers to it."""
    names = (basename(each).lower() for each in ancestors(lost))
    return {*_projects(text, lost), *(name for name in names if _refers_to(text, importer, name))}


def _refers_to(text: TextOf, importer: str, project: str) -> bool:
    return f"/{project}.csproj" in "".join(_projects(text, importer).values()).lower().replace("\\", "/")


def _is_within(name: str, outer: str) -> bool:
    return f"{name}.".startswith(f"{outer}.")


def _projects(text: TextOf, path: str) -> dict[str, str]:
    """The text of each project around the file, by its name in lower case.

    Folders cannot be listed here, so a project's file is taken to be named after its folder.
    """
    found = ((basename(each), text(join(each, f"{basename(each)}.csproj"))) for each in ancestors(path))
    return {name.lower(): content for name, content in found if content}


def _packages(text: TextOf, path: str, item: re.Pattern[str]) -> list[str]:
    """Those that the projects around the file name in such an item, or the files that they share do."""
    shared = (
        text(join(each, f"Directory.{kind}.props"))
        for each in ancestors(path)
        for kind in ("Build", "Packages")
    )
    manifests = (*_projects(text, path).values(), *shared)
    return [each.lower() for found in manifests for each in item.findall(found or "")]


def _is_named_after_project(text: TextOf, name: str, path: str) -> bool:
    """So is `Microsoft.Shop.Data.Rows` in a project `Data`. It is then no polyfill."""
    return any(f".{project}." in f".{name}" for project in _projects(text, path))


def unknown_use(path: str, text: str, earlier: Link, links: Sequence[Link]) -> Link | None:
    """The first use of a type that the earlier link gave, if its name now means nothing."""
    facts = scanner.scan(path, text)
    (_, usings, types), _ = cast(Summary, facts.summary)
    known = {row[0].rpartition("/")[2] for row in types} | {alias for _, alias, _ in usings}
    known.update(step for link in links for name in (link.module, *link.names) for step in name.split("."))
    lost = {name.partition(".")[0] for name in earlier.names} - known
    for site in facts.imports[len(usings) :]:
        first = site.module.partition(".")[0]
        # Where a qualifier has no type any more, it may have been a property all along.
        if first[1:] in lost and (first[0] == ":" or site.module.count(".") == 1):
            name = f"{earlier.module.rpartition('.')[0]}.{first[1:].partition('`')[0]}".removeprefix(".")
            return Link(public_site(site, name), name, None, unresolved=True)
    return None


def knows_package(text: TextOf, importer: str, name: str) -> bool:
    standard = PLATFORM_ROOTS.union(*IMPLICIT_USINGS.values())
    packages = _packages(text, importer, _REFERENCE) + _packages(text, importer, _VERSION)
    return name in standard or any(_is_within(package, name.lower()) for package in packages)
