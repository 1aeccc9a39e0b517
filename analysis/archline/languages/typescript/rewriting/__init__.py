"""Moves TypeScript and JavaScript code, and changes how it is imported. See `rewriting.Rewriter`."""

from archline.languages.typescript.rewriting.cures import (
    import_for_types,
    import_from_definitions,
    import_in_function,
)
from archline.languages.typescript.rewriting.declaration_moves import move_declarations
from archline.languages.typescript.rewriting.file_moves import move_files
from archline.languages.typescript.rewriting.uses import declarations

__all__ = [
    "declarations",
    "import_for_types",
    "import_from_definitions",
    "import_in_function",
    "move_declarations",
    "move_files",
]
