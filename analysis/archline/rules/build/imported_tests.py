"""Finds the tests that product code imports."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from archline.graph.codebase import Change, Codebase
from archline.graph.imports import Kind, Link, Role
from archline.graph.paths import ancestors, basename, is_within, parent
from archline.languages.registry import language_of
from archline.rules.build.product import is_product, may_serve_tests

# Packages that are installed only to run tests, so a product that loads one fails where it is deployed.
_FRAMEWORK = re.compile(
    r"_?pytest|nose2?|hypothesis|vitest|mocha|chai|sinon|@jest/globals|@playwright/test|@testing-library/[\w-]+"
)


def _is_in_library(path: str) -> bool:
    """In a package, `testing` is the customary name for what it offers to its users' tests."""
    return "testing" in parent(path).split("/")


def framework_loaded_by(codebase: Codebase, test: str) -> str | None:
    """A test framework that loading the test needs, directly or through the test files that it imports."""
    queue = [test]
    for path in queue:
        for link in codebase.links[path]:
            if link.site.kind is not Kind.RUNTIME:
                continue
            if link.target is None:
                if _FRAMEWORK.fullmatch(package := link.module.partition(".")[0]):
                    return package
            elif link.target not in queue and (
                codebase.roles[link.target] is Role.TEST or _is_in_library(link.target)
            ):
                queue.append(link.target)
    return None


def ships_with(codebase: Codebase, source: str, helper: str) -> bool:
    """Is it no test itself, and in one package with `source`? A package is installed whole."""
    language = language_of(helper)
    if language is None or re.search(language.test_files, basename(helper)):
        return False
    shared = (folder for folder in ancestors(helper) if is_within(source, folder))
    return any(f"{folder}/{name}" in codebase.edges for folder in shared for name in language.package_markers)


class ImportedTests:
    """An import from the product can turn a test folder into product, so the reference's roles count too."""

    def __init__(self, codebase: Codebase, earlier: Codebase | None) -> None:
        self._codebase, self._earlier_roles = codebase, earlier.roles if earlier else {}
        self._tests: set[str] = set()
        self._importers: set[str] = set()  # The product files that have been seen to import a test.
        # Nearly every file is a source, as it was before.
        source, earlier_role = Role.SOURCE, self._earlier_roles.get
        self.update(
            path
            for path, role in codebase.roles.items()
            if role is not source or (earlier and earlier_role(path) is not source)
        )

    def update(self, paths: Iterable[str]) -> None:
        """Take in files that came, went or have another role."""
        for path in paths:
            (self._tests.add if self._is_test(path) else self._tests.discard)(path)

    def possible_importers(self) -> list[str]:
        """The files for which `imported_by` may give something."""
        return list(filter(self._imports_a_test, self._codebase.edges)) if self._tests else []

    def _imports_a_test(self, path: str) -> bool:
        """And is none itself."""
        return path not in self._tests and not self._tests.isdisjoint(self._codebase.edges[path])

    def importers_affected_by(self, change: Change) -> set[str]:
        """What a test loads, and which package holds it, can change while its importers do not."""
        if not change.reshaped and self._tests.isdisjoint(change.touched):
            return set()
        return {path for path in self._importers if path in self._codebase.edges}

    def imported_by(self, path: str) -> Iterator[Link]:
        codebase, modules = self._codebase, self._codebase.build_modules
        if not self._imports_a_test(path):
            return
        if not is_product(codebase, path) or may_serve_tests(path):
            return
        self._importers.add(path)
        for link in codebase.links[path]:
            if link.target is None or link.target not in self._tests or link.site.kind <= Kind.TYPE:
                continue
            if self._is_shipped_support(path, link.target):
                continue
            # What another module gives under its name is its product, whatever the folder is called.
            if link.site.module.startswith(".") or modules.of(link.target) == modules.of(path):
                yield link

    def _is_shipped_support(self, source: str, target: str) -> bool:
        return (
            _is_in_library(target)
            and ships_with(self._codebase, source, target)
            and not framework_loaded_by(self._codebase, target)
        )

    def _is_test(self, path: str) -> bool:
        role = self._codebase.roles.get(path)
        if role is not Role.SOURCE:
            return role is Role.TEST
        if path in self._earlier_roles or not self._earlier_roles:
            return self._earlier_roles.get(path) is Role.TEST
        language, folder = language_of(path), parent(path)
        is_in_test_folder = language is not None and not set(folder.split("/")).isdisjoint(
            language.test_folders
        )
        return is_in_test_folder and folder in self._earlier_test_folders

    @cached_property
    def _earlier_test_folders(self) -> set[str]:
        """Those that held nothing but tests."""
        roles = self._earlier_roles
        return set(map(parent, roles)) - {parent(path) for path in roles if roles[path] is not Role.TEST}
