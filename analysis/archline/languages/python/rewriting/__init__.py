"""Moves Python code, and rewrites what refers to it. The modules here start each job; the folders do it."""

from archline.languages.python.rewriting.declaration_moves import move_declarations
from archline.languages.python.rewriting.file_moves import move_files
from archline.languages.python.rewriting.import_cures import (
    import_for_types,
    import_from_definitions,
    import_in_function,
)
from archline.languages.python.rewriting.reading.declarations import declarations

__all__ = [
    "declarations",
    "import_for_types",
    "import_from_definitions",
    "import_in_function",
    "move_declarations",
    "move_files",
]
