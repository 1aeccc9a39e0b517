"""One step of a plan, and its action in a maintainer's words."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct

from archline.graph.declarations import Declaration
from archline.graph.paths import basename
from archline.refactoring.declarations import declaration_graph
from archline.refactoring.planning.changes import Change, Reimport
from archline.refactoring.planning.model import Parts
from archline.refactoring.review_standards import (
    is_among_users,
    is_heart,
    is_home_for,
    is_open_to_outsiders,
    is_tiny,
)
from archline.refactoring.sources import ProjectSources
from archline.refactoring.themes import plural, sort_of, themes_of

Shown = Callable[[str], str]  # A path from the root, as the user would write it.

_MOST_NAMES = 3


class Step(Struct, frozen=True):
    action: str
    make: Callable[[ProjectSources], ProjectSources]  # The same change on another state. It can be refused.
    before: ProjectSources
    after: ProjectSources
    needs: frozenset[int] = frozenset()  # The earlier steps without which it cannot be made, or does no good.

    def made_files(self) -> set[str]:
        return self.after.codebase.edges.keys() - self.before.codebase.edges.keys()

    def is_tidy(self) -> bool:
        """Would a reviewer have no objection? The search sees to that, but a cure only ends its finding."""
        then, now = declaration_graph(self.before), declaration_graph(self.after)
        moves = self.after.moves_since(self.before)
        for path in self.made_files().difference(moves.values()):
            group = now.file(path).declarations
            if is_tiny(group) or (group[1:] and not themes_of(path, group, ())):
                return False
        for path in self._edited():
            gone = [each for each in then.file(path).declarations if each.names[0] not in now.by_name(path)]
            come = [each for each in now.file(path).declarations if each.names[0] not in then.by_name(path)]
            if is_heart(path, then.file(path), gone) or (come and not is_home_for(path, come)):
                return False
        return (
            all(is_among_users(path, self.after.codebase) for path in moves.values()) and not self.withdrawn()
        )

    def withdrawn(self) -> list[str]:
        """The modules and public names that code outside the project can no longer import as it did."""
        moves, modules = self.after.moves_since(self.before), self.before.codebase.modules
        then, now = declaration_graph(self.before), declaration_graph(self.after)
        found = [modules[path] for path in moves if path in modules and is_open_to_outsiders(path)]
        for path in filter(is_open_to_outsiders, self._edited()):
            offered = {*now.by_name(path), *(each.name for each in now.file(path).re_exports)}
            public = (name for name, declaration in then.by_name(path).items() if declaration.is_public)
            found += [f"{modules[path]}.{name}" for name in public if name not in offered]
        return sorted(found)

    def written(self) -> set[str]:
        return {path for rewrite in self.after.rewrites_since(self.before) for path in rewrite.texts}

    def _edited(self) -> set[str]:
        """The source files that were there before, and now have another text."""
        return self.written() & self.before.codebase.edges.keys()


def action_of(change: Change, parts: Parts, shown: Shown) -> str:
    if not change.moves:
        return _reimports(change.reimports, shown)
    first, *more = ((_declarations(parts.declared(m.group)), basename(m.destination)) for m in change.moves)
    others = {each.path for each in change.reimports} - {move.destination for move in change.moves}
    follow_up = (
        f", and import it from there in {_files(sorted(others), shown, 'more files')}" if others else ""
    )
    further = "".join(f",{' and' * (each is more[-1])} {each[0]} to {each[1]}" for each in more)
    return f"Move {first[0]} from {shown(change.moves[0].source)} to {first[1]}{further}{follow_up}"


def _reimports(reimports: Sequence[Reimport], shown: Shown) -> str:
    where, targets = _files([each.path for each in reimports], shown, "files"), [e.target for e in reimports]
    if reimports[0].is_for_types:
        return f"In {where}, import {_files(targets, shown, 'files')} only for types"
    return f"In {where}, import from the definitions and not through {_files(targets, shown, 'barrels')}"


def _files(paths: Sequence[str], shown: Shown, noun: str) -> str:
    return f"{len(set(paths))} {noun}" if len(set(paths)) > 1 else shown(paths[0])


def _declarations(group: Sequence[Declaration]) -> str:
    """By name if they are few, and else by what they are. Private ones are only helpers."""
    heads = [each for each in group if each.is_public] or group
    named = [each.names[0] for each in heads]
    if len(heads) > _MOST_NAMES:
        counts = Counter(map(sort_of, heads)).most_common()
        named = [f"{count} {plural(sort) if count > 1 else sort}" for sort, count in counts]
    helpers = len(group) - len(heads)
    *first, last = named + [f"{helpers} helper{'s' * (helpers > 1)}"] * bool(helpers)
    return f"{', '.join(first)} and {last}" if first else last
