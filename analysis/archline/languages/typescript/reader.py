"""The reader of TypeScript and JavaScript."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from archline.graph.imports import Import, Kind, Link
from archline.graph.paths import parent
from archline.languages.comment_places import SLASHES, c_like_comments, own_line
from archline.languages.protocol import COMPUTED, Facts, Insertion, View
from archline.languages.typescript import tsconfig
from archline.languages.typescript.barrels import is_type, origin
from archline.languages.typescript.file_sets import links_of_set
from archline.languages.typescript.platforms import variants
from archline.languages.typescript.resolution import importer_of, may_name_source, resolve_specifier
from archline.languages.typescript.scanner import scan
from archline.languages.typescript.suffix_lookup import implementation as unit
from archline.languages.typescript.summary import MODULE_ID, WORKER, as_summary
from archline.languages.typescript.tool_configs.lookup import Audience

__all__ = ["comment_places", "cut_hint", "module_name", "origin", "resolve", "scan", "unit"]


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    importer, summary, folder = view.memo(importer_of, path), as_summary(facts.summary), parent(path)
    config = view.memo(tsconfig.load, importer.configs[0]) if importer.configs else tsconfig.DEFAULTS
    required = set(summary.required)
    erased = set(summary.erased).difference(summary.decorated if config.decorator_metadata else ())
    links = []
    for index, site in enumerate(facts.imports):
        if site.module == COMPUTED:
            links.append(Link(site, COMPUTED, None, unresolved=True))
        elif site.extra not in (None, WORKER, MODULE_ID):
            links += links_of_set(view, path, site)
        elif resolved := resolve_specifier(view, importer, folder, site.module, index in required):
            if site.extra == MODULE_ID and not (resolved.target or resolved.unresolved):
                if may_name_source(view, importer, resolved.module):
                    links.append(Link(site, resolved.module, None, unresolved=True))
                continue
            if not config.keeps_imports and (
                index in erased or _takes_only_types(view, site, resolved.target)
            ):
                site = replace(site, kind=Kind.TYPE)
            if resolved.target and importer.has_platforms:
                files = variants(view, path, site.module, view.real(resolved.target))
                links += (Link(site, file, file, site.names) for file in files)
            else:
                module = view.real(resolved.module) if resolved.target else resolved.module
                links.append(Link(site, module, resolved.target, site.names, resolved.unresolved))
    if importer.app is not None:
        # Few projects need it.
        from archline.languages.typescript.auto_imports.links import auto_links, computed_links

        links += computed_links(view, importer.app, path)
        if importer.audience is not Audience.TOOL:
            links += (
                link for link in auto_links(view, importer.app, path, facts.imports) if link.target != path
            )
    return tuple(links)


def _takes_only_types(view: View, site: Import, target: str | None) -> bool:
    """Does the target declare all the names as types?

    The scanner cannot tell that from their uses in a re-export, in markup, or in half-typed code.
    """
    if site.kind is not Kind.RUNTIME or not site.names or target is None:
        return False
    return all(view.memo(is_type, view.real(target), name) for name in site.names)


def module_name(view: View, path: str) -> str:
    return path


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    return None


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    if site is None and path.endswith((".vue", ".svelte")):
        for number, line in enumerate(lines[:-1]):
            if line.lstrip().startswith("<script") and line.rstrip().endswith(">"):
                yield own_line(SLASHES, lines, number + 1, words)
    if site is None and path.endswith(".astro") and lines[0].strip() == "---" and lines[1:]:
        yield own_line(SLASHES, lines, 1, words)
    yield from c_like_comments(lines, site, words)
