"""TypeScript and JavaScript behind the language protocol."""

from msgspec.structs import replace

from archline.graph.imports import Kind, Link
from archline.graph.paths import parent
from archline.languages.protocol import Facts, View
from archline.languages.typescript import tsconfig
from archline.languages.typescript.barrels import origin
from archline.languages.typescript.files import implementation as unit
from archline.languages.typescript.resolution import Importer, follow, importer_of
from archline.languages.typescript.scanner import scan
from archline.languages.typescript.summary import Summary, as_summary

__all__ = ["module_name", "origin", "resolve", "scan", "unit"]


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    importer, summary, folder = view.memo(importer_of, path), as_summary(facts.summary), parent(path)
    required, erased = set(summary.required), _erased(view, importer, summary)
    links = []
    for index, site in enumerate(facts.imports):
        if lead := follow(view, importer, folder, site.module, index in required):
            site = replace(site, kind=Kind.TYPE) if index in erased else site
            module = view.real(lead.module) if lead.target else lead.module
            links.append(Link(site, module, lead.target, site.names, lead.unresolved))
    return tuple(links)


def _erased(view: View, importer: Importer, summary: Summary) -> set[int]:
    """The imports that are written as runtime ones, and that the compiler drops."""
    for path in importer.configs[:1] if summary.erased else ():
        config = view.memo(tsconfig.load, path)
        if config.keeps_imports:
            return set()
        if config.decorator_metadata:
            return set(summary.erased).difference(summary.decorated)
    return set(summary.erased)


def module_name(view: View, path: str) -> str:
    return path
