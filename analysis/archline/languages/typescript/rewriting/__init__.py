"""Moves TypeScript and JavaScript code, and changes how it is imported. See `rewriting.Rewriter`."""

from archline.languages.typescript.rewriting.editing_imports.import_cures import (
    import_for_types,
    import_from_definitions,
    import_in_function,
)
from archline.languages.typescript.rewriting.moving_declarations.declaration_moves import move_declarations
from archline.languages.typescript.rewriting.moving_declarations.declarations import declarations
from archline.languages.typescript.rewriting.moving_files.file_moves import move_files

__all__ = [
    "declarations",
    "import_for_types",
    "import_from_definitions",
    "import_in_function",
    "move_declarations",
    "move_files",
]
