"""What may rightly stand in for a package or a file that has gone, and where its names are still used."""

import re
from collections.abc import Callable, Sequence

from archline.graph.imports import Link
from archline.graph.paths import ancestors, join, parent
from archline.languages.go import scanner
from archline.languages.go.standard_library import is_common
from archline.languages.name_lookup.links import public_site


def is_replaced(text: Callable[[str], str | None], importer: str, link: Link, lost: str) -> bool:
    """An import that is not of the project's own modules is downloaded, if `go.mod` asks for its module."""
    if link.unresolved and (text(lost) is None or link.names):
        modules = [link.module] * (not link.names)  # Only a package that became a module of its own.
    else:
        modules = [link.module, *filter(None, ancestors(link.module))]
    return _is_required(text, importer, modules)


def _is_required(text: Callable[[str], str | None], importer: str, modules: Sequence[str]) -> bool:
    manifest = next(filter(None, (text(join(folder, "go.mod")) for folder in ancestors(importer))), "")
    return any(re.search(rf'(?m)^\s*(?:require\s+)?"?{re.escape(each)}"?\s+v', manifest) for each in modules)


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


def knows_package(text: Callable[[str], str | None], importer: str, name: str) -> bool:
    return is_common(name) or _is_required(text, importer, [name])
