"""What a file's name says, in whichever language it is."""

from archline.graph.paths import basename
from archline.languages.registry import LANGUAGES, language_of

_ENTRY_FILES = frozenset(name for language in LANGUAGES for name in language.entry_files)

# Names, less any suffix, that say nothing of a file but its folder.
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
