"""What may rightly stand in for a type whose file has gone, and where such a type is still used."""

import re
from collections.abc import Callable, Sequence
from typing import cast

from archline.graph.imports import Link
from archline.graph.paths import ancestors, basename, join
from archline.languages.csharp import scanner
from archline.languages.csharp.base_library import IMPLICIT_USINGS, PLATFORM_ROOTS
from archline.languages.name_lookup.links import public_site
from archline.languages.name_lookup.summary import Summary

_PACKAGE = re.compile(r"""<(?:PackageReference|PackageVersion|Reference)\s++Include=["']([\w.-]++)""")


def is_replaced(text: Callable[[str], str | None], importer: str, link: Link, lost: str) -> bool:
    """Is the name the platform's, or does the build ask for a package that is named like it?

    Folders cannot be listed here, so a project's file is taken to be named after its folder.
    """
    name = link.module.lower()
    if link.module.partition(".")[0] in PLATFORM_ROOTS and not _is_named_after_project(text, name, lost):
        return True
    projects = _projects(text, importer)
    packages = _packages(text, importer, projects)
    if link.unresolved:
        return any(f"{name}.".startswith(f"{package}.") for package in packages)
    return not projects or any(package.partition(".")[0] == name.partition(".")[0] for package in packages)


def _projects(text: Callable[[str], str | None], importer: str) -> list[str]:
    return [found for each in ancestors(importer) if (found := text(join(each, f"{basename(each)}.csproj")))]


def _packages(text: Callable[[str], str | None], importer: str, projects: list[str]) -> list[str]:
    """Those that the projects ask for, or the files that they share. In lower case."""
    shared = (
        text(join(each, f"Directory.{kind}.props"))
        for each in ancestors(importer)
        for kind in ("Build", "Packages")
    )
    return [each.lower() for found in (*projects, *shared) for each in _PACKAGE.findall(found or "")]


def _is_named_after_project(text: Callable[[str], str | None], name: str, path: str) -> bool:
    """So is `Microsoft.Shop.Data.Rows` in a project `Data`. It is then no polyfill."""
    stems = (basename(each) for each in ancestors(path) if text(join(each, f"{basename(each)}.csproj")))
    return any(f".{stem.lower()}." in f".{name}" for stem in stems)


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


def knows_package(text: Callable[[str], str | None], importer: str, name: str) -> bool:
    standard = PLATFORM_ROOTS.union(*IMPLICIT_USINGS.values())
    packages = _packages(text, importer, _projects(text, importer))
    return name in standard or any(f"{package}.".startswith(f"{name.lower()}.") for package in packages)
