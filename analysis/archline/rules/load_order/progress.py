"""How far each file of a cycle has got in one run, and so which names are bound."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from archline.graph.imports import FileEdge
from archline.languages.load_events import LISTING, OWN, Function, Listing, Load, Name
from archline.rules.load_order.cycle_programs import Programs
from archline.rules.load_order.program import FINISHED, NOT_STARTED, Binding

Edges = tuple[FileEdge, ...]
Lookups = tuple[tuple[str, str], ...]  # Files, each with a name that was looked up there.

_LONGEST_LOOKUP = 64  # Names can stand for each other in a circle.
_ANYTHING = Binding(NOT_STARTED, None, False)


class Unbound(Struct, frozen=True):
    """A dotted name has a part that is not bound yet, and would be once every file had loaded."""

    parts: tuple[str, ...]  # As written, up to that part.
    owner: str  # The file that has yet to bind it.
    uses: Edges  # The imports that lead there.
    taken: str  # The name that the first of those takes, if it takes one.
    lookups: Lookups


class Callee(Struct, frozen=True):
    """A dotted name stands for this function."""

    function: Function
    owner: str
    uses: Edges
    lookups: Lookups


class _Found(Struct, frozen=True, gc=False):
    binding: Binding
    is_made: bool
    stars: Edges = ()  # The imports of all names by which it comes.


class Progress:
    def __init__(self, programs: Programs, preloaded: Iterable[str]) -> None:
        self._programs = programs
        self._loaded_outside = set(preloaded)  # Files outside the cycle that are known to have loaded.
        # The time of each file that has started. One that runs by its outline is at an import.
        self.times: dict[str, int | Load] = dict.fromkeys(programs.loaded, FINISHED)
        # The running files, and those that took all the names of one, and so may lack some for good.
        self.unfinished: set[str] = set()
        self.taken_at: dict[
            str, dict[str, int]
        ] = {}  # For each of the latter, the times of those it took from.

    def copy(self) -> "Progress":
        twin = Progress(self._programs, self._loaded_outside)
        twin.times, twin.unfinished = dict(self.times), set(self.unfinished)
        twin.taken_at = dict(self.taken_at)
        return twin

    def time_of(self, path: str) -> int:
        if path not in self._programs.cycle:
            return FINISHED if self._has_loaded_outside(path) else NOT_STARTED
        time = self.times.get(path, NOT_STARTED)
        return time if isinstance(time, int) else self._programs.program(path).time_of(time)

    def _has_loaded_outside(self, path: str) -> bool:
        """Runs do not enter the files outside the cycle, so this is worked out when a name leads to one."""
        programs, loaded = self._programs, self._loaded_outside
        if programs.hoists_imports and path not in loaded:
            waiting = [target for file in self.times for target in self._imported_so_far(file)]
            for file in waiting:
                if file not in loaded and file not in programs.cycle:
                    loaded.add(file)
                    waiting += programs.targets(file)
        return path in loaded or not programs.hoists_imports

    def _imported_so_far(self, path: str) -> tuple[str, ...]:
        targets, time = self._programs.targets(path), self.time_of(path)
        step = None if time == FINISHED else dict(self._programs.program(path).steps).get(time)
        return targets[: targets.index(step.target)] if isinstance(step, Load) else targets

    def is_safe(self, path: str) -> bool:
        """Does the file import nothing that is unfinished? Then it cannot fail, and need not be parsed."""
        watched = self._programs.outline(path).watched
        return watched is not None and watched.isdisjoint(self.unfinished)

    def listed_by(self, path: str) -> tuple[str, ...]:
        listing = self._latest(path, LISTING, self.time_of(path))
        return listing.value.names if listing and isinstance(listing.value, Listing) else ()

    def follow(self, path: str, name: Name, is_call: bool) -> Unbound | Callee | None:
        """Look up a name that a file reads now, part by part. None if it is bound, or if we cannot tell."""
        file, parts, is_member = name.file or path, name.parts, bool(name.file)
        uses: Edges = ((path, name.target),) if name.target else ()
        taken = "".join(parts[:1]) if uses else ""
        lookups: Lookups = ()
        copied = 0  # So many of the first parts lead to a value that was copied earlier, and so cannot fail.
        for _ in range(_LONGEST_LOOKUP):
            if not parts or self._is_settled(file, len(parts), is_call):
                break
            if not (found := self._find(file, parts[0], self.time_of(file), is_member)):
                break
            uses += found.stars
            lookups += ((file, parts[0]), *[(target, parts[0]) for _, target in found.stars])
            owner, rest, value = found.stars[-1][1] if found.stars else file, parts[1:], found.binding.value
            if not found.is_made:
                if copied or (found.binding.has_placeholder and not rest and not is_call):
                    break
                written = name.parts[: max(1, len(name.parts) - len(rest))]
                return Unbound(written, owner, uses, taken, lookups)
            if isinstance(value, Function) and is_call and not rest:
                return Callee(value, owner, uses, lookups)
            if not isinstance(value, Name):
                break
            if copied or found.binding.time != NOT_STARTED:
                copied = max(copied - 1, 0) + len(value.parts)
            if value.target:
                taken = taken if uses else "".join(value.parts)
                uses += ((owner, value.target),)
            file, parts, is_member = value.file or owner, value.parts + rest, bool(value.file)
        return None

    def _is_settled(self, path: str, parts: int, is_call: bool) -> bool:
        """Is it plain, without parsing the file, that reading or calling a name in it goes well?"""
        if self._programs.hoists_imports:
            return path not in self._programs.cycle and self._has_loaded_outside(path)
        if parts > 1 or path not in self._programs.cycle:
            return parts == 1
        return path in self.times and path not in self.unfinished and (not is_call or self.is_safe(path))

    def _latest(self, path: str, name: str, time: int) -> Binding | None:
        made = [each for each in self._programs.bindings(path, name) if each.time <= time]
        return made[-1] if made else None

    def _find(
        self, path: str, name: str, time: int, is_member: bool, seen: tuple[str, ...] = ()
    ) -> _Found | None:
        """The binding that a name has in a file at this time, or else the one that it is waiting for."""
        waited_for = None
        for found in self._candidates(path, name, time, is_member, (*seen, path)):
            if found.is_made:
                return found
            waited_for = waited_for or found
        return waited_for

    def _candidates(
        self, path: str, name: str, time: int, is_member: bool, seen: tuple[str, ...]
    ) -> Iterator[_Found]:
        """Each way in which the file gets the name. Of those that are made, the first is the one in force."""
        programs = self._programs
        bindings, latest = programs.bindings(path, name), self._latest(path, name, time)
        if bindings and not latest:
            yield _Found(bindings[0], is_made=False)
        for star in reversed(programs.stars_with(path, name)):
            is_hoisted = star.time == NOT_STARTED
            if (latest and star.time <= latest.time) or star.file in seen:
                continue
            if star.file is None:
                yield from [_Found(_ANYTHING, is_made=True)] if star.time <= time else []
                continue
            then = (
                self.time_of(star.file)
                if is_hoisted
                else self.taken_at.get(path, {}).get(star.file, FINISHED)
            )
            found = (
                self._find(star.file, name, then, False, seen)
                if self._offers(star.file, name, then)
                else None
            )
            if found and star.time > time:
                yield _Found(found.binding, is_made=False)
            elif found:
                yield _Found(found.binding, found.is_made, ((path, star.file), *found.stars))
        if latest:
            yield _Found(latest, is_made=True)
        elif is_member and (inner := programs.graph.submodule(path, name)):
            is_loaded = self.time_of(inner) == FINISHED
            # Of one that nothing has imported, we cannot say that the order is to blame.
            if is_loaded or inner in self.times or path in self.unfinished:
                yield _Found(Binding(NOT_STARTED, Name((), inner), False), is_loaded)

    def _offers(self, path: str, name: str, time: int) -> bool:
        """Is this among the names that an import of all the file's names takes?"""
        if (listing := self._latest(path, LISTING, time)) is None:
            return not name.startswith(OWN) and self._programs.graph.loader(path).is_public(name)
        return not isinstance(listing.value, Listing) or name in listing.value.names
