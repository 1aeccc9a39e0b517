"""Turns the imports and mentions of one Rust file into links.

A path that starts with an imported name is linked at that import, so that one comment there excuses it.
"""

from typing import cast

from msgspec.structs import astuple

from archline.graph.imports import Import, Kind, Link
from archline.languages.protocol import Facts, View
from archline.languages.rust import leads, scanner
from archline.languages.rust.carriers import Carrier
from archline.languages.rust.leads import Destination
from archline.languages.rust.module_tree import Scope, place_of
from archline.languages.rust.summary import GLOB

_LEADS_OF = {
    scanner.USE: leads.of_use,
    scanner.MODULE: leads.of_module,
    scanner.INCLUDE: leads.of_include,
    scanner.PATH: leads.of_path,
    scanner.TEMPLATE: leads.of_template,
    scanner.CALL: leads.of_call,
    scanner.METHOD: leads.of_method,
    scanner.WORDS: leads.of_word,
}


def links_of(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    place = view.memo(place_of, path)
    statements: dict[Carrier | None, Import] = {}
    taken: dict[tuple[Import, Kind, Destination], dict[str, None]] = {}  # Ordered sets of names.
    for site in facts.imports:
        form, scope_name, binds = cast("tuple[int, str, str]", site.extra)
        scope = Scope(path, scope_name)
        if form == scanner.USE:
            carrier = Carrier(scope_name, binds, tuple(site.module.split("::")))
            if carrier not in statements or site.kind > statements[carrier].kind:
                statements[carrier] = site
        for written in site.names or (site.module,):
            for lead in view.memo(_LEADS_OF[form], scope, written):
                shown = statements.get(lead.carrier, site)
                is_for_tests = place.is_for_tests or lead.destination.is_for_tests
                kind = Kind.TEST if is_for_tests else min(site.kind, shown.kind)
                taken.setdefault((shown, kind, lead.destination), {})[lead.name] = None
    links = [_link(*key, tuple(filter(None, names))) for key, names in taken.items()]
    return tuple(sorted(links, key=lambda link: (link.site.line, link.site.column)))


def _link(site: Import, kind: Kind, destination: Destination, names: tuple[str, ...]) -> Link:
    module, target, is_unresolved, is_passed_on, _, imported = astuple(destination)
    if site.kind is not kind:
        site = Import(site.module, (), kind, site.line, site.column, site.end_line, site.end_column)
    names = names or (GLOB,) * bool(target)
    return Link(site, module, target, names, is_unresolved, is_passed_on=is_passed_on, header=imported)
