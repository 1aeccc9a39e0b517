"""Short, distinct names, taken from the project's own folders and files."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence, Set

from archline.graph.paths import ancestors, basename, parent
from archline.languages.registry import LANGUAGES
from archline.languages.words import distinct_words, singular, words
from archline.structure.clustering.subsystems.choose_folders import FolderTree

TOP_LEVEL = "top level"

_DOMAINS = frozenset(name for language in LANGUAGES for name in language.domain_folders)
# Folders that are there by convention. Nobody calls a subsystem by one.
_GENERIC_FOLDERS = _DOMAINS.union(
    ("apps", "lib", "libs", "packages"), *(language.generic_folders for language in LANGUAGES)
)
_SHORT_PREFIX = re.compile(r"[^\W_]{1,2}[_-]")
_LONGEST_TWO_PART_NAME = 40


def name_of_root(paths: Collection[str]) -> str:
    """For the files with no logical folder: the layout folder, such as `src`, that has most of them."""
    tops = Counter(
        path.replace("\\", "/").removeprefix("./").rpartition("/")[0].partition("/")[0] for path in paths
    )
    return next((top for top, count in tops.items() if top.strip(".") and count > len(paths) / 2), TOP_LEVEL)


def name_subsystems(
    folders: Set[str], crowded: Container[str], tree: FolderTree, root: str
) -> dict[str, str]:
    """Call each subsystem folder by the last part or two of its path, and by more where two would clash.

    `root` is the name for the folder that has no path.
    """
    paths = {path for folder in folders for path in (folder, *ancestors(folder))} - {""}
    # A fork is a folder at which the paths to two or more subsystems part.
    forks = {path for path, count in Counter(map(parent, paths)).items() if count + (path in folders) > 1}
    candidates = {folder: _candidates(folder, forks, crowded, tree) or [root] for folder in sorted(folders)}
    names: dict[str, str] = {}
    taken: set[str] = set()
    while candidates:
        claims = defaultdict(list)
        for folder, left in candidates.items():
            claims[left.pop(0) if left else first_free([folder or TOP_LEVEL], taken)].append(folder)
        for name, claimants in claims.items():
            # The one nearest the top keeps the short name. If two are as near, both try a longer one.
            winner, *others = sorted(claimants, key=lambda folder: len(candidates[folder]))
            is_draw = others and 0 < len(candidates[winner]) == len(candidates[others[0]])
            if name not in taken and not is_draw:
                names[winner] = name
                taken.add(name)
                del candidates[winner]
    return names


def _candidates(folder: str, forks: Container[str], crowded: Container[str], tree: FolderTree) -> list[str]:
    """Ever longer names. Each run of folders with no fork, such as `main/java/org/shop`, gives one part."""
    ends = [folder, *filter(forks.__contains__, ancestors(folder))]
    parts = [_name_of_run(end, fork, tree) for end, fork in zip(ends, [*ends[1:], None], strict=True) if end]
    if not parts:
        return []
    names = ["/".join(reversed(parts[:count])) for count in range(1, len(parts) + 1)]
    if len(parts) == 1 or parts[1] in _GENERIC_FOLDERS or parts[1] == parts[0]:
        return names
    # A parent that holds most of the project adds nothing to a name, unless it is a crowded inner folder.
    parent_helps = not tree.is_dominant(ends[1]) or (len(parts) > 2 and ends[1] in crowded)
    return names[1:] if parent_helps and len(names[1]) <= _LONGEST_TWO_PART_NAME else names


def _name_of_run(end: str, fork: str | None, tree: FolderTree) -> str:
    """One word for the folders that lead from a fork down to `end`: the first, unless that is generic."""
    if fork is None:
        return basename(end)
    first = end.removeprefix(fork).lstrip("/").partition("/")[0]
    is_generic = first in _GENERIC_FOLDERS or basename(fork) in _DOMAINS
    return basename(tree.bulk_of(end)) if is_generic else first


def name_community(names: Sequence[str], in_folder: Mapping[str, int], taken: Container[str]) -> str:
    """The word that marks these files out, or else the first file's name.

    `names` are their short names, the most prominent first. `in_folder` counts the files of the whole
    folder that have each word.
    """
    distinctive = [
        word
        for word, count in count_words(names).most_common()
        if len(word) > 2 and count >= max(2, len(names) / 3) and count > in_folder[word] / 2
    ]
    spelling = {singular(word): word for name in reversed(names) for word in words(name)}
    plain = [name.strip("_") or name for name in names]
    return first_free([*map(spelling.__getitem__, distinctive), *_short_prefixes(names), *plain], taken)


def _short_prefixes(names: Sequence[str]) -> list[str]:
    """A pattern such as `t_*`, if most of the names start with letters that are too few for a name."""
    prefixes = Counter(found[0] for name in names if (found := _SHORT_PREFIX.match(name)))
    return [
        f"{prefix}*"
        for prefix, count in prefixes.items()
        if count > len(names) / 2 and prefix[:-1] not in names
    ]


def count_words(names: Iterable[str]) -> Counter[str]:
    """How many of the names have each word."""
    return Counter(word for name in names for word in distinct_words(name))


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
