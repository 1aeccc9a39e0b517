"""Finds where each form of import or mention leads. The answers hold no positions, so they outlast edits."""

from msgspec import Struct

from archline.languages.protocol import View
from archline.languages.rust import crates, macros, names, paths, summary
from archline.languages.rust.carriers import Carrier, carriers_of
from archline.languages.rust.meanings import EXTERNAL, MODULE, TYPE, Meaning
from archline.languages.rust.module_tree import Scope, dotted, place_of
from archline.languages.rust.paths import End
from archline.languages.rust.scopes import binding_of, extern_crates
from archline.languages.rust.summary import GLOB, Path

_KEYWORDS = ("", "crate", "self", "super")


class Destination(Struct, frozen=True, gc=False, cache_hash=True):
    module: str
    target: str | None
    is_unresolved: bool = False
    is_passed_on: bool = False
    is_for_tests: bool = False  # The target is compiled only for tests, so only they can mean it.
    imported: str | None = None  # For a path into a library: what the `use` that it starts with names.


class Lead(Struct, frozen=True, gc=False):
    destination: Destination
    name: str = ""  # What is taken there.
    carrier: Carrier | None = None  # Where it is shown, if not at the mention itself.


def of_use(view: View, scope: Scope, written: str) -> list[Lead]:
    path = tuple(written.split("::"))
    if len(path) == 1 and (homes := macros.in_textual_scope(view, scope, written)):
        return _leads(view, scope, [End(home, written) for home in homes])
    return _along(view, scope, path, True)


def of_path(view: View, scope: Scope, written: str) -> list[Lead]:
    path = tuple(written.split("::"))
    carriers = () if path[0] in _KEYWORDS else carriers_of(view, scope, path[0])
    if not carriers:
        return _along(view, scope, path, False)
    # A function can be imported under the name of a module or a crate.
    if usable := [each for each in carriers if _can_go_on(view, scope.file, each, path[0])]:
        return [lead for each in usable for lead in _through(view, scope.file, each, path)]
    own = [lead for lead in _along(view, scope, path, False) if lead.destination.target]
    return own or [lead for each in carriers for lead in _into_library(view, scope.file, each, path)]


def of_template(view: View, scope: Scope, written: str) -> list[Lead]:
    """The body of a macro may name what only its callers have."""
    return [lead for lead in of_path(view, scope, written) if lead.destination.target]


def of_word(view: View, scope: Scope, word: str) -> list[Lead]:
    if not view.memo(names.binders_of, word):  # Most are methods or a library's.
        return []
    globs = (each for each in carriers_of(view, scope, word) if each.name == GLOB)
    return [lead for each in globs for lead in _through(view, scope.file, each, (word,))]


def of_call(view: View, scope: Scope, name: str) -> list[Lead]:
    homes = macros.in_textual_scope(view, scope, name)
    if not homes and carriers_of(view, scope, name):
        return of_word(view, scope, name)
    root = view.memo(place_of, scope.file).roots[0]
    ends = [End(home, name) for home in homes or macros.exported(view, root, name)]
    return _leads(view, scope, ends or view.memo(_macro_of_other_crate, root, name))


def of_method(view: View, scope: Scope, written: str) -> list[Lead]:
    *owner, method = written.split("::")
    types = (
        each
        for each in paths.meanings_after(view, *paths.start_of(view, scope, tuple(owner), False))
        if each.sort is TYPE
    )
    return _leads(
        view, scope, [end for each in types for end in paths.implementers(view, each, method, True)]
    )


def of_module(view: View, scope: Scope, name: str) -> list[Lead]:
    """`mod a;` makes no edge, but its file must exist: under each `cfg`, if there are several."""
    modules = view.memo(binding_of, scope, name).modules
    is_there = modules and all(each.file or each.bits & summary.FALLBACK for each in modules)
    return [] if is_there else _leads(view, scope, [End(scope, name, is_lost=True)])


def of_include(view: View, scope: Scope, written: str) -> list[Lead]:
    files = (each.file for each in view.memo(binding_of, scope, "").modules if each.written == written)
    ends = [End(Scope(file), summary.WHOLE_FILE) for file in files if file]
    return _leads(view, scope, ends) if ends else [Lead(Destination(written, None, is_unresolved=True))]


def _can_go_on(view: View, file: str, carrier: Carrier, name: str) -> bool:
    start = paths.start_of(view, Scope(file, carrier.scope), carrier.path_to(name), True)
    return any(each.sort in (MODULE, TYPE) for each in paths.meanings_after(view, *start))


def _into_library(view: View, file: str, carrier: Carrier, path: Path) -> list[Lead]:
    """For `process::exit` after `use std::process`. After `use log::log`, `log::warn` starts at the crate."""
    if carrier.name == GLOB or crates.declared(view, view.memo(place_of, file).package, path[0]):
        return []
    imported = view.memo(of_use, Scope(file, carrier.scope), "::".join(carrier.path))
    return [
        Lead(Destination(".".join((where.module, *path[1:])), None, imported=where.module), "", carrier)
        for where in (lead.destination for lead in imported)
        if not (where.target or where.is_unresolved)
    ]


def _through(view: View, file: str, carrier: Carrier, path: Path) -> list[Lead]:
    """For a path in code whose first name an import brings."""
    scope, whole = Scope(file, carrier.scope), carrier.path_to(path[0]) + path[1:]
    ends = paths.ends_of(view, *paths.start_of(view, scope, whole, True), False)
    leads = _leads(view, scope, ends, whole)
    return [Lead(each.destination, each.name, carrier) if each.destination.target else each for each in leads]


def _along(view: View, scope: Scope, path: Path, is_use: bool) -> list[Lead]:
    start, rest = paths.start_of(view, scope, path, is_use)
    if start and all(each.sort is EXTERNAL for each in start):
        return [Lead(Destination(".".join(summary.without_prefix(path)), None))]
    return _leads(view, scope, paths.ends_of(view, start, rest, is_use), path)


def _leads(
    view: View, scope: Scope, ends: tuple[End, ...] | list[End], path: Path = ("crate",)
) -> list[Lead]:
    package = view.memo(place_of, scope.file).package
    crate = summary.without_prefix(path)[0]
    return [
        view.memo(_lead, end, package, crate) for end in ends if end.module.file != scope.file or end.is_lost
    ]


def _lead(view: View, end: End, package: str | None, first_name: str) -> Lead:
    """`package` is the user's, and `first_name` starts the path that it wrote."""
    if not end.module.file:  # A crate is lost.
        return Lead(Destination(end.name, None, is_unresolved=True))
    place = view.memo(place_of, end.module.file)
    module = dotted(place.name or "crate", end.module.name)
    if end.is_lost:
        return Lead(Destination(f"{module}.{end.name}", None, is_unresolved=True))
    named = crates.declared(view, package, first_name) or crates.undeclared(view, package, first_name)
    is_passed_on = place.package != package and named[0].scope.file not in place.roots
    name = summary.inner_scope(end.module.name, end.name) if end.name else ""
    destination = Destination(module, end.module.file, False, is_passed_on, place.is_for_tests)
    return Lead(destination, name)


def _macro_of_other_crate(view: View, root: str, name: str) -> list[End]:
    """The macro that a `#[macro_use] extern crate` brings."""
    return [
        end
        for crate in view.memo(_crates_with_macros, root)
        if view.memo(names.member, crate.scope, name)
        for end in paths.ends_of(view, (crate,), (name,), False)
    ]


def _crates_with_macros(view: View, root: str) -> list[Meaning]:
    statements = view.memo(extern_crates, root).values()
    starts = (
        paths.start_of(view, Scope(root), path, True)
        for _, path, bits in statements
        if bits & summary.MACRO_USE
    )
    return [each for meanings, _ in starts for each in meanings if each.sort is MODULE]
