"""Tells the code that a project ships from the code that builds, shows and tests it.

Only the product is held to the manifests. Tests and tools mostly run from the root of a repository, where
every module is at hand, and they look inside modules on purpose.
"""

import re

from archline.graph.build_modules import BuildModule
from archline.graph.codebase import Codebase
from archline.graph.imports import Role
from archline.graph.paths import basename, is_within
from archline.languages.file_names import is_fixture

_EXAMPLES = r"examples?|samples?|demos?|bench(?:es|marks?)?"
_TOOL_FOLDER = rf"scripts?|tools|tooling|docs?|{_EXAMPLES}"
_IN_EXAMPLES, _IN_TOOL_FOLDER = (re.compile(f"(?:{names})/") for names in (_EXAMPLES, _TOOL_FOLDER))
_TOOL_SETTINGS = re.compile(r"\.(?:config|conf|setup)\.|^\.|^(?:gulp|grunt|nox)file\.", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+")
_ABOUT_TESTS = re.compile(
    rf"(?:vi|py|unit|conf)?test(?:s|ing|utils?|helpers?|lib|suite)?|jest|e2e|fuzz\w*|mocks?|fakes?|fixtures?"
    rf"|stories|storybook|dev|{_TOOL_FOLDER}"
)


def is_product(codebase: Codebase, path: str) -> bool:
    return (
        codebase.roles.get(path) is Role.SOURCE
        and not _TOOL_SETTINGS.search(basename(path))
        and not is_fixture(path)
    )


def shipping_module(codebase: Codebase, path: str) -> BuildModule | None:
    """The module whose product this file is part of."""
    module = codebase.build_modules.of(path)
    if module is None or module.product_folder is None or not is_within(path, module.product_folder):
        return None
    is_tool = _IN_TOOL_FOLDER.match(path[len(module.folder) :].lstrip("/")) or _IN_EXAMPLES.match(path)
    if is_tool or any(is_within(path, f) for f in module.foreign_folders):
        return None
    return module if is_product(codebase, path) else None


def may_serve_tests(path: str) -> bool:
    """Does the path speak of tests or tools, as `setupTests.ts` does? Such a file may well import a test."""
    return any(_ABOUT_TESTS.fullmatch(word.lower()) for word in _WORD.findall(path))
