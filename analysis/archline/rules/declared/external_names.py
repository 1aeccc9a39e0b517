"""Finds the names in a rule's `external` that would never match, such as `PyYAML` for `yaml`.

A banned package is rightly imported nowhere. So a name is a mistake only if no import could have it, or if
the project imports the package under another.
"""

import re
from collections.abc import Set
from difflib import get_close_matches
from functools import lru_cache

from msgspec import Struct

from archline.languages.java.roles_and_suffixes import LANGUAGE as JAVA
from archline.languages.protocol import Language
from archline.languages.python.distributions import known_import_name, likely_distributions, normalised
from archline.languages.python.roles_and_suffixes import LANGUAGE as PYTHON
from archline.rules.declared.external_imports import ExternalModule
from archline.settings.patterns import Pattern, has_wildcard

_DOTTED_NAME = re.compile(r"[\w$*?]+(\.[\w$*?]+)*")
# As in `requests>=2`, `celery[redis]`, `lodash@4` and `<stdio.h>`. A URL can have any of these.
_OF_A_MANIFEST = re.compile(r"[<>=\[]|\w@[\d^~]")
_SIMILAR = 0.85
_MOST_PARTS = 4  # Of the name of a package, as in `google.cloud.storage`.


class NameFault(Struct, frozen=True, order=True):
    is_doubtful: bool
    words: str  # They follow the name in a message.


class ExternalName:
    """Judges one name. It compares that with each imported module only once."""

    def __init__(self, pattern: Pattern, languages: Set[Language], is_own_module: bool) -> None:
        """`languages` are those of the files that the rule keeps from the package."""
        self.pattern, self._text = pattern, pattern.text
        self._languages, self._is_own_module = languages, is_own_module
        self._separators = {language.module_separator for language in self._languages}
        self._compared: set[ExternalModule] = set()
        self._last_imported: frozenset[ExternalModule] = frozenset()
        self._covered: set[ExternalModule] = set()
        self._faults: dict[ExternalModule, NameFault] = {}

    def fault(self, imported: frozenset[ExternalModule]) -> NameFault | None:
        """`imported` has every external module of the project."""
        if "," in self._text or " " in self._text:
            return NameFault(False, "is no name of a package. Give each name an entry")
        if not self.is_unmatched(imported):
            return None
        if self._is_own_module:
            return NameFault(True, "is a module of the project, and so never external")
        if PYTHON in self._languages and (meant := known_import_name(self._text)):
            return _meant(meant)
        shown = min((fault for module, fault in self._faults.items() if module in imported), default=None)
        if self._is_impossible() and (shown is None or shown.is_doubtful):
            return NameFault(False, "is no name that an import can have. Write the package as it is imported")
        return shown

    def is_unmatched(self, imported: frozenset[ExternalModule]) -> bool:
        """Does nothing bear the name out? Round brackets do, and a bare wildcard cannot be misspelt."""
        if imported is not self._last_imported:
            self._last_imported = imported
            for module in imported - self._compared:
                self._compare(*module)
        is_vouched_for = self.pattern.is_optional or not self._text.strip("*")
        return not is_vouched_for and imported.isdisjoint(self._covered)

    def _is_impossible(self) -> bool:
        if self._separators == {"."}:
            return not _DOTTED_NAME.fullmatch(self._text)
        return ":" not in self._text and bool(_OF_A_MANIFEST.search(self._text))

    def _compare(self, module: str, separator: str) -> None:
        self._compared.add((module, separator))
        if self.pattern.covers(module, separator):
            self._covered.add((module, separator))
        elif separator in self._separators and not has_wildcard(self._text):
            parts = module.split(separator)[:_MOST_PARTS]
            packages = (separator.join(parts[: end + 1]) for end in range(len(parts)))
            faults = (_shown_by(package, self._text, PYTHON in self._languages) for package in packages)
            if fault := min(filter(None, faults), default=None):
                self._faults[module, separator] = fault


@lru_cache(4096)
def _shown_by(package: str, text: str, is_python: bool) -> NameFault | None:
    """The fault in a rule's text that an import of this package shows, if any."""
    wanted = normalised(text)
    is_distribution = is_python and wanted in likely_distributions(package.partition(".")[0])
    if wanted == normalised(package) or (is_distribution and "-" in text):
        return _meant(package)
    domain, _, library = package.partition(".")
    is_library = domain in JAVA.domain_folders and text in library.split(".")[:2]
    # `pyarrow` is not `arrow`, so these can be right.
    if is_distribution or is_library or _is_misspelt(text, package):
        return NameFault(
            True, f"matches no import, unlike {package!r}. If it is right, put it in round brackets"
        )
    return None


def _is_misspelt(text: str, package: str) -> bool:
    """A name that holds another is mostly a package of its own, as `httpx` is. So is a dotted sibling."""
    if abs(len(text) - len(package)) > 1 or text in package or package in text or re.search("[./]", text):
        return False
    return bool(get_close_matches(text, [package], cutoff=_SIMILAR))


def _meant(name: str) -> NameFault:
    return NameFault(False, f"is not the name that an import has. Write {name!r}")
