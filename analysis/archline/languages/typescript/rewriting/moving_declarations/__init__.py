"""Moves top-level declarations from one file to another. Start at `declaration_moves`."""
