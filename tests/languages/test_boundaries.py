"""Facts about a language live in its package, so that adding one touches nothing else."""

import ast
import re

from archline.languages.registry import LANGUAGES
from tests.support import REPOSITORY

# These read the settings of tools that know only Python.
_OTHER_TOOLS = {"import_linter.py", "tach.py"}
_SUFFIXES = "|".join(re.escape(suffix) for language in LANGUAGES for suffix in language.suffixes)
_FACT = re.compile(rf"[\w/*]*({_SUFFIXES})|/?__init__\.?")


def test_no_other_package_names_a_source_suffix_or_an_entry_file():
    sources = [file for top in ("analysis", "server") for file in (REPOSITORY / top).rglob("*.py")]
    named = {
        (file.name, node.value)
        for file in sources
        if "languages" not in file.relative_to(REPOSITORY).parts and file.name not in _OTHER_TOOLS
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and _FACT.fullmatch(node.value)
    }
    assert named == {("page.py", "map.js"), ("review_standards.py", ".mdx")}  # Our script, and a manual.
