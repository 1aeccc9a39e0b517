"""Finds the tests that product code imports."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from archline.graph.codebase import Codebase
from archline.graph.imports import Kind, Link, Role
from archline.graph.paths import parent
from archline.languages.registry import language_of
from archline.rules.build.product import is_product, may_serve_tests


class ImportedTests:
    """An import from the product can turn a test folder into product, so the reference's roles count too."""

    def __init__(self, codebase: Codebase, earlier: Codebase | None) -> None:
        self._codebase, self._earlier_roles = codebase, earlier.roles if earlier else {}
        self._tests: set[str] = set()
        self.update(codebase.roles)

    def update(self, paths: Iterable[str]) -> None:
        """Take in files that came, went or have another role."""
        for path in paths:
            (self._tests.add if self._is_test(path) else self._tests.discard)(path)

    def imported_by(self, path: str) -> Iterator[Link]:
        codebase, modules = self._codebase, self._codebase.build_modules
        if path in self._tests or self._tests.isdisjoint(codebase.edges[path]):
            return
        if not is_product(codebase, path) or may_serve_tests(path):
            return
        for link in codebase.links[path]:
            if link.target is None or link.target not in self._tests or link.site.kind is Kind.TYPE:
                continue
            # What another module gives under its name is its product, whatever the folder is called.
            if link.site.module.startswith(".") or modules.of(link.target) is modules.of(path):
                yield link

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
