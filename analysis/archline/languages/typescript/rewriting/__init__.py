"""Moves TypeScript and JavaScript code, and changes how it is imported. See `rewriting.Rewriter`."""

from archline.languages.typescript.rewriting.uses import declarations

__all__ = ["declarations"]
