"""Which files a file takes in, directly or through others. It can use only what those declare."""

from collections.abc import Collection

from archline.languages.c.includes import IncludeTarget, ending_in, forced_into, header_name, locate
from archline.languages.c.nearness import nearest
from archline.languages.c.summary import Form, Key, summary_of
from archline.languages.protocol import View


def imported(view: View, path: str, written: str, form: object) -> IncludeTarget:
    """Where an include, or an import of a module, leads."""
    if form is not Form.MODULE:
        return locate(view, path, written, form is Form.INCLUDE_NEXT)
    if units := view.providers(Key.MODULE + written):
        return IncludeTarget(tuple(nearest(view, path, units)))
    return IncludeTarget(unresolved=written.partition(".")[0] != "std")


def included_by(view: View, path: str) -> frozenset[str]:
    found = (imported(view, path, written, form) for written, form in summary_of(view, path).imports)
    targets = [target for each in found for target in each.targets]
    return frozenset(map(view.real, [*targets, *view.memo(forced_into, path)]))


def visible_from(view: View, path: str) -> set[str]:
    """Itself too. This is not kept for each source, as the sources of a large project share little memory."""
    return {path}.union(*(view.memo(_reached_from, each) for each in view.memo(_may_be_included, path)))


def way_to(view: View, path: str, declarers: Collection[str]) -> list[str]:
    """The files that this one includes, and through which it sees any of these."""
    direct = sorted(view.memo(included_by, path))
    return [each for each in direct if not view.memo(_reached_from, each).isdisjoint(declarers)]


def _reached_from(view: View, header: str) -> frozenset[str]:
    reached, waiting = {header}, [header]
    while waiting:
        new = view.memo(_may_be_included, waiting.pop()) - reached
        reached |= new
        waiting += sorted(new)
    return frozenset(reached)


def _may_be_included(view: View, path: str) -> frozenset[str]:
    """An ambiguous include makes no edge, but it would be wrong to think that it declares nothing."""
    doubtful = [
        each
        for written, form in summary_of(view, path).imports
        if form is Form.INCLUDE and locate(view, path, written, False).unresolved
        for each in view.memo(ending_in, header_name(written))
    ]
    return view.memo(included_by, path).union(doubtful)
