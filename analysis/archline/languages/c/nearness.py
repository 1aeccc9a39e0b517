"""Chooses among files that offer the same name, as programs, platforms, mocks and copies of a library do."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from archline.graph.paths import ancestors, is_within
from archline.languages.c.cmake.projects import may_be_linked
from archline.languages.c.roles_and_suffixes import LANGUAGE
from archline.languages.protocol import View

_TRIAL_FOLDERS = re.compile(
    rf"(?i:{'|'.join(LANGUAGE.test_folders)}|examples?|samples|demos?|bench|benchmarks?|fuzz|mocks?|fakes|stubs)"
)


@lru_cache(1 << 14)
def is_test_or_example(path: str) -> bool:
    *folders, name = path.split("/")
    return any(map(_TRIAL_FOLDERS.fullmatch, folders)) or bool(re.search(LANGUAGE.test_files, name))


def is_vendored(path: str) -> bool:
    return not frozenset(path.split("/")[:-1]).isdisjoint(LANGUAGE.vendored_folders)


def preferring(paths: Sequence[str], is_better: Callable[[str], bool]) -> Sequence[str]:
    """Those that are better, if any is."""
    return (len(paths) > 1 and list(filter(is_better, paths))) or paths


def nearest(view: View, user: str, paths: Sequence[str]) -> Sequence[str]:
    """Several are left where nothing tells them apart, as with one file for each platform."""
    paths = preferring(paths, lambda path: is_test_or_example(user) or not is_test_or_example(path))
    paths = preferring(paths, lambda path: view.memo(may_be_linked, user, path))
    paths = preferring(paths, lambda path: is_vendored(path) == is_vendored(user))
    return in_nearest_folder(user, paths)


def in_nearest_folder(start: str, paths: Sequence[str]) -> Sequence[str]:
    inside = ([path for path in paths if is_within(path, folder)] for folder in ancestors(start))
    return next(filter(None, inside), paths)
