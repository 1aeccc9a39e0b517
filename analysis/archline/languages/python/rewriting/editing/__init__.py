"""Edits the text of one file in its own style: its imports, its `__all__` and its top-level statements."""
