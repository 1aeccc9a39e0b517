"""What a file's name says, in whichever language it is."""

from pathlib import Path

from archline.graph.paths import basename
from archline.languages.registry import LANGUAGES, language_of

_ENTRY_FILES = frozenset(name for language in LANGUAGES for name in language.entry_files)
_PACKAGE_MARKERS = tuple(name for language in LANGUAGES for name in language.package_markers)

# Stems such as `index` and `__init__`. A file with one is better known by the name of its folder.
FOLDER_STEMS = frozenset(
    name.partition(".")[0]
    for language in LANGUAGES
    for name in (*language.entry_files, *language.folder_files)
)


def is_entry(path: str) -> bool:
    """Is this the file that an import of its folder reaches, such as `__init__.py` or `index.ts`?"""
    return basename(path) in _ENTRY_FILES


def has_harmless_cycles(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.harmless_cycles


def outside_packages(folder: Path) -> Path:
    """The folder above the outermost package that holds `folder`, or `folder` itself if there is none."""
    for above in reversed((folder, *folder.parents)):
        if any((above / marker).exists() for marker in _PACKAGE_MARKERS):
            return above.parent
    return folder
