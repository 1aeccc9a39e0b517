"""What a file's name says, in whichever language it is."""

import re
from functools import lru_cache
from pathlib import Path

from archline.graph.paths import basename, join
from archline.languages.protocol import PathTest
from archline.languages.registry import LANGUAGES, language_of
from archline.languages.tests_and_vendor_folders import (
    ALWAYS_FIXTURES,
    OFTEN_FIXTURES,
    PLAYGROUNDS,
    TEST_INPUTS,
)

_ENTRY_FILES = frozenset(name for language in LANGUAGES for name in language.entry_files)
_PACKAGE_MARKERS = tuple(name for language in LANGUAGES for name in language.package_markers)
_TEST_FOLDERS = frozenset(name for language in LANGUAGES for name in language.test_folders)

# Stems such as `index` and `__init__`. A file with one is better known by the name of its folder.
# Those that are taken out mean that only with one language's suffix.
FOLDER_STEMS = frozenset(
    name.partition(".")[0]
    for language in LANGUAGES
    for name in (*language.entry_files, *language.folder_files)
) - {"lib", "main", "mod"}
_VARIANT_SUFFIXES = tuple(suffix for each in LANGUAGES if each.variant_folders for suffix in each.suffixes)
_HEADING_SUFFIXES = tuple(suffix for each in LANGUAGES if each.heads_folders for suffix in each.suffixes)


@lru_cache(maxsize=1 << 16)  # It is asked at both ends of every edge.
def is_entry(path: str) -> bool:
    """Is this the file that an import of its folder reaches, such as `__init__.py` or `index.ts`?"""
    return basename(path) in _ENTRY_FILES


def folder_headed_by(path: str) -> str | None:
    """The folder, ending in `/`, that would hold the submodules of this file, as `db/` does for `db.rs`."""
    return f"{path.rpartition('.')[0]}/" if path.endswith(_HEADING_SUFFIXES) else None


def is_fixture(path: str, is_project: PathTest = lambda folder: True) -> bool:
    """Does the path lie among tests' inputs, playgrounds or templates, where files are broken on purpose?

    A test's own code is no fixture. Nor is `src/templates`, where the name is the product's own word.
    Given `is_project`, which tells the folders that have a manifest, `shop/db/templates` is none either.
    """
    is_in_tests = is_in_product = False
    folder = ""
    for name in path.split("/")[:-1]:
        if (
            re.fullmatch(ALWAYS_FIXTURES, name)
            or (is_in_tests and re.fullmatch(f"{PLAYGROUNDS}|{OFTEN_FIXTURES}|{TEST_INPUTS}", name))
            or (not is_in_product and re.fullmatch(PLAYGROUNDS, name))
            or (not is_in_product and re.fullmatch(OFTEN_FIXTURES, name) and is_project(folder))
        ):
            return True
        folder = join(folder, name)
        is_in_tests |= name in _TEST_FOLDERS
        is_in_product |= name in ("src", "lib", "app")
    return False


def is_among_tests(path: str) -> bool:
    """Does a folder above it have a name that means tests, in any language?"""
    return not _TEST_FOLDERS.isdisjoint(path.split("/")[:-1])


def is_runnable_test(path: str, is_imported: bool) -> bool:
    """Is this file, which is among the tests, one to run, and no helper or fixture?"""
    language, name = language_of(path), basename(path)
    if not language or is_fixture(path) or (language.test_helpers and re.search(language.test_helpers, name)):
        return False
    return bool(re.search(language.test_files, name)) or not (is_imported or is_entry(path))


def has_harmless_cycles(path: str) -> bool:
    """A header is only read by a compiler, so no order of loading can make it fail."""
    language = language_of(path)
    return language is not None and (language.harmless_cycles or path.endswith(language.header_suffixes))


@lru_cache(maxsize=1 << 16)
def is_route_table(path: str) -> bool:
    language = language_of(path)
    return bool(language and language.route_tables and re.search(language.route_tables, path))


def joins_variants(source: str, target: str) -> bool:
    """Are these in two source sets of one module, such as its shared code and that of a platform?"""
    ours = _variant_folder(source) if source.endswith(_VARIANT_SUFFIXES) else None
    theirs = ours and _variant_folder(target)
    return bool(ours and theirs and ours[1] == theirs[1] and ours[0] != theirs[0])


@lru_cache(maxsize=1 << 14)
def _variant_folder(path: str) -> re.Match[str] | None:
    language = language_of(path)
    return re.match(language.variant_folders, path) if language and language.variant_folders else None


def outside_packages(folder: Path) -> Path:
    """The folder above the outermost package that holds `folder`, or `folder` itself if there is none."""
    for above in reversed((folder, *folder.parents)):
        if any((above / marker).exists() for marker in _PACKAGE_MARKERS):
            return above.parent
    return folder
