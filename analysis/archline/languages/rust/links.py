"""Turns the imports and paths of one Rust file into links.

A path that starts with an imported name is linked at that import, so that one comment there excuses it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

from msgspec.structs import replace

from archline.graph.imports import Import, Kind, Link
from archline.languages.protocol import Facts, View
from archline.languages.rust import macros, names, paths, scanner, summary
from archline.languages.rust.module_tree import Scope, place_of
from archline.languages.rust.paths import End
from archline.languages.rust.scopes import contents_of
from archline.languages.rust.summary import GLOB, Path

# The name of a member is a path in the file of its `impl`. This start tells it from that of a re-export.
IMPL = "impl "


class Carrier(NamedTuple):
    """An import that brings a name into a file."""

    scope: str
    name: str  # Or GLOB.
    path: Path


class Lead(NamedTuple):
    """A link without its place in the text, so that it outlasts an edit."""

    carrier: Carrier | None  # Where it is shown, if not at the path itself.
    module: str
    target: str | None
    name: str = ""
    is_unresolved: bool = False
    is_filler: bool = False  # The name counts only if the link has no other.


def links_of(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    is_for_tests = view.memo(place_of, path).is_for_tests
    statements: dict[Carrier | None, Import] = {}
    taken: dict[tuple[Import, Kind, str, str | None, bool], tuple[dict[str, None], dict[str, None]]] = {}
    for site in facts.imports:
        form, scope, detail = cast(tuple[int, str, str], site.extra)
        if form == scanner.USE:
            carrier = Carrier(scope, detail, tuple(site.module.split("::")))
            if carrier not in statements or site.kind > statements[carrier].kind:
                statements[carrier] = site
        if form == scanner.WORDS:
            leads = [lead for word in site.names for lead in view.memo(_of_word, path, scope, word)]
        else:
            leads = view.memo(_LEADS[form], path, scope, site.module, detail)
        for lead in leads:
            shown = statements.get(lead.carrier, site)
            kind = Kind.TEST if is_for_tests else min(site.kind, shown.kind)
            found = taken.setdefault((shown, kind, lead.module, lead.target, lead.is_unresolved), ({}, {}))
            if lead.name:
                found[lead.is_filler][lead.name] = None
    links = (
        Link(
            site if site.kind is kind else replace(site, kind=kind),
            module,
            target,
            tuple(own or fillers or ([GLOB] if target else [])),
            is_lost,
        )
        for (site, kind, module, target, is_lost), (own, fillers) in taken.items()
    )
    return tuple(sorted(links, key=lambda link: (link.site.line, link.site.column)))


def _lead(view: View, end: End, carrier: Carrier | None = None) -> Lead:
    if end.is_lost:
        return Lead(None, paths.name_of(view, end), None, is_unresolved=True)
    name = summary.inner_scope(end.module.name, end.name) if end.name else ""
    return Lead(
        carrier, paths.name_of(view, end), end.module.file, IMPL + end.name if end.is_member else name
    )


def _leads(
    view: View, file: str, scope: str, path: Path, is_use: bool, carrier: Carrier | None = None
) -> list[Lead]:
    start, rest = paths.start_of(view, Scope(file, scope), path, is_use or carrier is not None)
    if start and all(each.sort is names.EXTERNAL for each in start):
        return (
            []
            if carrier
            else [Lead(None, ".".join(each for each in path if each not in ("", summary.EXTERN)), None)]
        )
    ends = view.memo(paths.ends_of, start, rest, is_use)
    return [_lead(view, end, carrier) for end in ends if end.module.file != file or end.is_lost]


def _of_use(view: View, file: str, scope: str, written: str, name: str) -> list[Lead]:
    path = tuple(written.split("::"))
    if len(path) == 1 and (homes := macros.in_textual_scope(view, Scope(file, scope), written)):
        return [_lead(view, End(home, written)) for home in homes if home.file != file]
    return _through_imports(view, file, scope, path, True, name)


def _of_path(view: View, file: str, scope: str, written: str, is_template: bool) -> list[Lead]:
    leads = _through_imports(view, file, scope, tuple(written.split("::")), False)
    # The body of a macro may name what only its callers have.
    return [lead for lead in leads if lead.target and written.startswith("crate::")] if is_template else leads


def _through_imports(
    view: View, file: str, scope: str, path: Path, is_use: bool, binds: str = ""
) -> list[Lead]:
    carriers = () if binds == path[0] else view.memo(_carriers, file, scope, path[0])
    leads: list[Lead] = []
    for carrier in carriers:
        rest = path if carrier.name == GLOB else path[1:]
        found = _leads(view, file, carrier.scope, carrier.path + rest, is_use, carrier)
        for own in _leads(view, file, carrier.scope, carrier.path, True, carrier):
            if own.is_unresolved:  # That is reported once.
                found = []
            elif found and not own.name and all(lead.target != own.target for lead in found):
                found.append(own._replace(name="::".join(rest), is_filler=True))
        leads += found
    if is_use or not carriers:
        direct = _leads(view, file, scope, path, is_use)
        # A crate can have the name of a function that is imported from it.
        if not carriers or not leads:
            return direct
    elif not leads and not any(
        each.sort is names.TYPE for each in paths.start_of(view, Scope(file, scope), path, False)[0]
    ):
        return [lead for lead in _leads(view, file, scope, path, False) if lead.target]
    return leads


def _of_word(view: View, file: str, scope: str, word: str) -> list[Lead]:
    globs = [carrier for carrier in view.memo(_carriers, file, scope, word) if carrier.name == GLOB]
    return [
        lead for each in globs for lead in _leads(view, file, each.scope, (*each.path, word), False, each)
    ]


def _of_call(view: View, file: str, scope: str, name: str, is_template: bool) -> list[Lead]:
    homes = macros.in_textual_scope(view, Scope(file, scope), name)
    if not homes and view.memo(_carriers, file, scope, name):
        return _of_word(view, file, scope, name)
    root = view.memo(place_of, file).roots[0]
    homes = homes or macros.exported(view, root, name)
    ends = [End(home, name) for home in homes] or view.memo(_from_other_crates, root, name)
    return [_lead(view, end) for end in ends if end.module.file != file]


def _from_other_crates(view: View, root: str, name: str) -> list[End]:
    """The macro that a `#[macro_use] extern crate` brings."""
    uses = (use for each in contents_of(view, Scope(root)).uses.values() for use in each)
    crates = [
        paths.start_of(view, Scope(root), path, True)[0] for _, path, bits in uses if bits & summary.MACRO_USE
    ]
    return [
        end
        for crate in crates
        if any(each.sort is names.MODULE and view.memo(names.member, each.scope, name) for each in crate)
        for end in paths.ends_of(view, crate, (name,), False)
    ]


def _of_method(view: View, file: str, scope: str, written: str, is_template: bool) -> list[Lead]:
    *owner, method = written.split("::")
    types = (
        each for each in paths.meanings_of(view, Scope(file, scope), tuple(owner)) if each.sort is names.TYPE
    )
    ends = (end for each in types for end in view.memo(paths.implementers, each, method, True))
    return [_lead(view, end) for end in ends if end.module.file != file]


def _of_declaration(view: View, file: str, scope: str, written: str, name: str) -> list[Lead]:
    """`mod a;` makes no edge, but its file must exist. `include!` makes one."""
    here = Scope(file, scope)
    files = [each.file for each in contents_of(view, here).modules.get(name, ()) if each.file]
    if name:
        return [] if files else [_lead(view, End(here, name, is_lost=True))]
    included = [each for each in files if each.rpartition("/")[2] == written.rpartition("/")[2]]
    return [_lead(view, End(Scope(each))) for each in included] or [
        Lead(None, written, None, is_unresolved=True)
    ]


def _carriers(view: View, file: str, scope: str, name: str) -> tuple[Carrier, ...]:
    """The imports of this file through which a scope has a name."""
    if name in ("", "crate", "self", "super", summary.EXTERN):
        return ()
    return tuple(_search(view, Scope(file, scope), name, set()))


def _search(view: View, scope: Scope, name: str, seen: set[Scope]) -> list[Carrier]:
    contents = contents_of(view, scope)
    if (
        scope in seen
        or name in contents.modules
        or contents.items.get(name, 0) & (summary.TYPE | summary.MODULE)
    ):
        return []
    if name in contents.uses or name in contents.items:
        return [Carrier(scope.name, name, path) for _, path, _ in contents.uses.get(name, ())]
    seen.add(scope)
    found = []
    for (_, path, _), sources in view.memo(names.glob_sources, scope) if GLOB in contents.uses else ():
        for source in sources:
            if source.sort is names.MODULE and source.scope.file == scope.file:
                found += _search(view, source.scope, name, seen)
            elif source.sort is names.MODULE and names.member_for(view, scope, source.scope, name):
                found.append(Carrier(scope.name, GLOB, path))
    if not found and summary.is_block(scope.name):
        return _search(view, Scope(scope.file, summary.outer_scope(scope.name)), name, seen)
    return list(dict.fromkeys(found))


_LEADS: dict[int, Callable[[View, str, str, str, Any], list[Lead]]] = {
    scanner.USE: _of_use,
    scanner.DECLARATION: _of_declaration,
    scanner.PATH: _of_path,
    scanner.CALL: _of_call,
    scanner.METHOD: _of_method,
}
