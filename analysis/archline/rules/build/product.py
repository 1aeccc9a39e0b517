"""Tells the code that a project ships from the code that builds, shows and tests it.

Only the product is held to the manifests. Tests and tools mostly run from the root of a repository, where
every module is at hand, and they look inside modules on purpose.
"""

import re
from functools import lru_cache

from archline.graph.build_modules import BuildModule
from archline.graph.codebase import Codebase
from archline.graph.imports import Role
from archline.graph.paths import is_within, parent
from archline.languages.file_names import is_fixture

# The auxiliary role has taken the files whose names leave no doubt. These may be on the map, but ship seldom.
_IN_TOOL_FOLDER = re.compile("(?:tools|tooling)/")
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+")
_ABOUT_TESTS = re.compile(
    r"(?:vi|py|unit|conf)?test(?:s|ing|utils?|helpers?|lib|suite)?|jest|e2e|fuzz\w*|mocks?|fakes?|fixtures?"
    r"|stories|storybook|dev|scripts?|tools|tooling|docs?|examples?|samples?|demos?|bench(?:es|marks?)?"
)


@lru_cache(1 << 14)  # It is asked at both ends of every import between modules.
def _holds_fixtures(folder: str) -> bool:
    return is_fixture(f"{folder}/")


def is_product(codebase: Codebase, path: str) -> bool:
    return codebase.roles.get(path) is Role.SOURCE and not _holds_fixtures(parent(path))


def shipping_module(codebase: Codebase, path: str) -> BuildModule | None:
    """The module whose product this file is part of."""
    module = codebase.build_modules.of(path)
    if module is None or module.product_folder is None or not is_within(path, module.product_folder):
        return None
    is_tool = _IN_TOOL_FOLDER.match(path[len(module.folder) :].lstrip("/"))
    if is_tool or any(is_within(path, f) for f in module.foreign_folders):
        return None
    return module if is_product(codebase, path) else None


def may_serve_tests(path: str) -> bool:
    """Does the path speak of tests or tools, as `setupTests.ts` does? Such a file may well import a test."""
    return any(_ABOUT_TESTS.fullmatch(word.lower()) for word in _WORD.findall(path))
