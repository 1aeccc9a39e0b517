"""Three ways to tell which subsystem a test is about. Every path here is a logical path."""

import re
from collections.abc import Iterable, Mapping

from archline.graph.paths import ancestors, basename, join, parent
from archline.languages.words import words
from archline.structure.clustering.subsystems.node_names import short_name
from archline.structure.clustering.subsystems.voting import plurality

NAME_BONUS = 4  # How much more an import counts when the test is named after its file or subsystem.
_TEST_AFFIX = re.compile(r"^test_?|[._-]?(?:[Tt]ests?|spec)$")


def by_file_name(test: str, subsystem_of_file: Mapping[str, str]) -> str | None:
    """The subsystem of the file that the test is named after, in its folder or one above."""
    subject = _TEST_AFFIX.sub("", basename(test))
    candidates = (join(folder, subject) for folder in ancestors(test))
    return next(filter(None, map(subsystem_of_file.get, candidates)), None)


def by_folder_name(test: str, subsystem_by_basename: Mapping[str, str]) -> str | None:
    """The subsystem that one of the test's folders is named after, as in `tests/components/hue`."""
    folders = [folder for folder in reversed(parent(test).split("/")) if not _TEST_AFFIX.fullmatch(folder)]
    return next(filter(None, map(subsystem_by_basename.get, folders)), None)


def by_imports(test: str, imports: Iterable[tuple[str, str, float, bool]]) -> str | None:
    """The subsystem that the test imports most.

    Each import is a file, its subsystem, the weight of its vote, and whether it is a special file.
    Every test needs the special files, so these count only if the test is named after them.
    """
    test_words, votes = set(words(test)), []
    for target, subsystem, weight, is_special in imports:
        matches = sum(
            test_words.issuperset(words(name) or [""]) for name in (short_name(target), basename(subsystem))
        )
        if not is_special or test_words.issuperset(words(basename(target))):
            votes.append((subsystem, weight * NAME_BONUS**matches))
    return plurality(votes)
