"""Short, distinct names, taken from the project's own folders and files."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence, Set

from archline.graph.paths import ancestors, basename, parent
from archline.structure.clustering.subsystems.folder_cut import FolderTree
from archline.structure.clustering.subsystems.node_names import singular, words

TOP_LEVEL = "top level"

# Folders that a language or a build tool asks for. Nobody calls a subsystem by one.
_DOMAINS = frozenset({"com", "org"})
_SCAFFOLDING = _DOMAINS | {"apps", "io", "java", "lib", "libs", "main", "net", "packages"}
_LONGEST_PAIR = 40


def name_homes(homes: Set[str], divided: Container[str], tree: FolderTree) -> dict[str, str]:
    """Call each folder by its last step or two, and by more where two would be alike."""
    ways = Counter(map(parent, {stop for home in homes for stop in (home, *ancestors(home))} - {""}))
    forks = {folder for folder, count in ways.items() if count + (folder in homes) > 1}
    choices = {home: _choices(home, forks, divided, tree) for home in sorted(homes)}
    names: dict[str, str] = {}
    taken: set[str] = set()
    while choices:
        rivals = defaultdict(list)
        for home, left in choices.items():
            rivals[left.pop(0) if left else first_free([home or TOP_LEVEL], taken)].append(home)
        for name, wanting in rivals.items():
            # The one nearest the top keeps the short name.
            winner, *others = sorted(wanting, key=lambda home: len(choices[home]))
            is_tied = others and 0 < len(choices[winner]) == len(choices[others[0]])
            if name not in taken and not is_tied:
                names[winner] = name
                taken.add(name)
                del choices[winner]
    return names


def _choices(home: str, forks: Container[str], divided: Container[str], tree: FolderTree) -> list[str]:
    """Ever longer names. A step is a run of folders with no fork, such as `main/java/org/shop`."""
    stops = [home, *filter(forks.__contains__, ancestors(home))]
    steps = [_step(stop, above, tree) for stop, above in zip(stops, [*stops[1:], None], strict=True) if stop]
    if not steps:
        return [TOP_LEVEL]
    names = ["/".join(reversed(steps[:count])) for count in range(1, len(steps) + 1)]
    # A parent that holds most of the project tells nothing, unless it lies deeper and this is a part of it.
    is_inner_part = len(steps) > 2 and stops[1] in divided
    tells = len(steps) > 1 and (is_inner_part or not tree.is_trunk(stops[1])) and steps[1] not in _SCAFFOLDING
    if tells and steps[1] != steps[0] and len(names[1]) <= _LONGEST_PAIR:
        return names[1:]
    return names


def _step(folder: str, fork: str | None, tree: FolderTree) -> str:
    if fork is None:
        return basename(folder)
    first = folder.removeprefix(fork).lstrip("/").partition("/")[0]
    is_bare = first in _SCAFFOLDING or basename(fork) in _DOMAINS
    return basename(tree.heart(folder)) if is_bare else first


def name_community(titles: Sequence[str], everywhere: Mapping[str, int], taken: Container[str]) -> str:
    """The word that marks these files out, or else the first file's name. Give the best connected first.

    `everywhere` counts the files of the whole folder that have each word.
    """
    ours = count_words(titles)
    marks = [
        word
        for word, count in ours.most_common()
        if len(word) > 2 and count >= max(2, len(titles) / 3) and count > everywhere[word] / 2
    ]
    spelling = {singular(word): word for title in reversed(titles) for word in words(title)}
    plain = [title.strip("_") or title for title in titles]
    return first_free([*map(spelling.__getitem__, marks), *plain], taken)


def count_words(titles: Iterable[str]) -> Counter[str]:
    return Counter(word for title in titles for word in dict.fromkeys(map(singular, words(title))))


def first_free(names: Sequence[str], taken: Container[str]) -> str:
    """The first of the names that is not taken, or else the last with a number."""
    for name in names:
        if name not in taken:
            return name
    number = 2
    while f"{names[-1]} {number}" in taken:
        number += 1
    return f"{names[-1]} {number}"


def kept_names(now: Mapping[str, str], before: Mapping[str, str]) -> dict[str, str]:
    """The earlier name of each subsystem that still has most of the same files. Both map files to names."""
    ours, theirs = Counter(now.values()), Counter(before.values())
    shared = Counter((name, before[path]) for path, name in now.items() if path in before)
    return {
        new: old
        for (new, old), count in shared.items()
        if old not in ours and 2 * count > max(ours[new], theirs[old])
    }
