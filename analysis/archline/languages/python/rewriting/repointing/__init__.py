"""Updates imports and other references after a file, a folder or a declaration has moved."""
