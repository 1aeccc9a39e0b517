"""Finds the subsystems that change together though neither imports the other."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import combinations, product

from msgspec import Struct

from archline.graph.algorithms import components
from archline.history.bulk_commits import MOST_COUPLED_FILES, MOST_COUPLED_SUBSYSTEMS
from archline.history.commits import Commit, History, day_of
from archline.history.recent import YEAR

# Busy subsystems meet by chance, but then in other files each time. So two of their files must keep
# meeting: this many times, and in this share of the commits to the quieter one.
_FEWEST, _LEAST_SHARE = 5, 0.15
_LONGEST_PAUSE = 3 * YEAR  # Files that have not met for longer have been parted, or no longer hurt.

Pair = tuple[str, str]


class Coupling(Struct, frozen=True):
    subsystems: Pair
    commits: int  # Those that changed both, with no chain of imports through the changed files to say why.
    files: Pair  # The file of each that is most tied to the other's,
    file_commits: int  # how many of those commits changed both,
    last: str  # and the day of the newest that did.


def couplings(history: History, subsystems: Mapping[str, str], imports: Iterable[Pair]) -> list[Coupling]:
    """The strongest first. Only the files that have a subsystem count."""
    neighbours: dict[str, set[str]] = {path: set() for path in subsystems}
    for source, target in imports:
        if source in subsystems and target in subsystems:
            neighbours[source].add(target)
            neighbours[target].add(source)
    linked = {(subsystems[path], subsystems[other]) for path in neighbours for other in neighbours[path]}
    shared: Counter[Pair] = Counter()
    meetings: defaultdict[tuple[Pair, Pair], list[Commit]] = defaultdict(list)  # Of files, by subsystems.
    for commit in (each for each in history.commits if each.size <= MOST_COUPLED_FILES):
        for pair, of_files in _unexplained(subsystems.keys() & commit.files, subsystems, neighbours, linked):
            shared[pair] += 1
            for files in of_files:
                meetings[pair, files].append(commit)
    tied = [
        Coupling(pair, shared[pair], files, len(commits), day_of(commits[0]))
        for (pair, files), commits in meetings.items()
        if len(commits) >= max(_FEWEST, _LEAST_SHARE * min(map(history.changes, files)))
        and commits[0].time > history.commits[0].time - _LONGEST_PAUSE
    ]
    strongest: dict[Pair, Coupling] = {}
    for each in sorted(tied, key=lambda each: (-each.file_commits, each.files)):
        strongest.setdefault(each.subsystems, each)
    return list(strongest.values())


def _unexplained(
    changed: set[str],
    subsystems: Mapping[str, str],
    neighbours: Mapping[str, set[str]],
    linked: Collection[Pair],
) -> Iterator[tuple[Pair, Iterable[Pair]]]:
    """One commit's pairs of subsystems, each with its pairs of files.

    Two that only follow a change to something that they both import are no pair.
    """
    files: defaultdict[str, list[str]] = defaultdict(list)
    for path in changed:
        files[subsystems[path]].append(path)
    pairs = [pair for pair in combinations(sorted(files), 2) if pair not in linked]
    if not pairs or len(files) > MOST_COUPLED_SUBSYSTEMS:
        return
    groups = components(changed, lambda path: neighbours[path] & changed)
    joined = [{subsystems[path] for path in group} for group in groups]
    for first, second in pairs:
        if not any({first, second} <= each for each in joined):
            yield (first, second), product(files[first], files[second])
