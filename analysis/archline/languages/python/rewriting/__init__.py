"""Moves Python code, and rewrites what refers to it."""

from archline.languages.python.rewriting.file_moves import move_files
from archline.languages.python.rewriting.uses import declarations

__all__ = ["declarations", "move_files"]
