"""What may rightly stand in for a package or a file that has gone, and where its names are still used."""

from collections.abc import Sequence
from functools import lru_cache

from archline.graph.imports import Link
from archline.graph.paths import ancestors, is_within, join, parent
from archline.languages.go import scanner
from archline.languages.go.go_mod import Manifest, parse
from archline.languages.go.standard_library import is_common
from archline.languages.name_lookup.links import public_site
from archline.languages.stand_ins import TextOf

_parsed = lru_cache(64)(parse)


def is_replaced(text: TextOf, importer: str, link: Link, lost: str) -> bool:
    """An import that is not of the project's own modules is downloaded, if `go.mod` asks for its module."""
    if link.unresolved and (text(lost) is None or link.names):
        modules = [link.module] * (not link.names)  # Only a package that became a module of its own.
    else:
        modules = [link.module, *filter(None, ancestors(link.module))]
    required = _nearest(text, importer, "go.mod")[1].required
    return any(each in required and not _is_built_here(text, importer, each, lost) for each in modules)


def _is_built_here(text: TextOf, importer: str, module: str, lost: str) -> bool:
    """Does a `replace` or a `go.work` take the module from a folder of the project?"""
    home, manifest = _nearest(text, importer, "go.mod")
    _, workspace = _nearest(text, importer, "go.work")
    if home not in workspace.used:
        return manifest.replaced.get(module) is not None
    # A folder whose `go.mod` has gone with the file no longer says which module it was.
    members = (_manifest_in(text, each, "go.mod").module for each in workspace.used if is_within(lost, each))
    return (manifest.replaced | workspace.replaced).get(module) is not None or any(
        each in (module, "") for each in members
    )


def _nearest(text: TextOf, path: str, name: str) -> tuple[str, Manifest]:
    """The nearest manifest of that name above the file, with its folder. It is empty if there is none."""
    folder = next((each for each in ancestors(path) if text(join(each, name))), "")
    return folder, _manifest_in(text, folder, name)


def _manifest_in(text: TextOf, folder: str, name: str) -> Manifest:
    path = join(folder, name)
    return _parsed(path, text(path) or "")


def unknown_use(path: str, text: str, earlier: Link, links: Sequence[Link]) -> Link | None:
    """The first use of a name that the earlier link gave, if that name now means nothing."""
    if parent(earlier.target or "") != parent(path) or earlier.site.extra is not None:
        package = earlier.site.module
        missing = (each for each in links if each.unresolved and each.module.rpartition(".")[0] == package)
        return next((each for each in missing if each.names and each.names[0] in earlier.names), None)
    facts = scanner.scan(path, text)
    declared = {key.rpartition(" ")[2] for key in facts.provides if " owner " not in key}
    lost = set(earlier.names).difference(declared, *(link.names for link in links))
    for site in facts.imports:
        if site.module[:1] in ":?" and (name := site.module[1:]) in lost:
            full_name = f"{earlier.module.rpartition('.')[0]}.{name}"
            return Link(public_site(site, full_name), full_name, None, (name,), unresolved=True)
    return None


def knows_package(text: TextOf, importer: str, name: str) -> bool:
    return is_common(name) or name in _nearest(text, importer, "go.mod")[1].required
