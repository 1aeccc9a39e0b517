"""Reads one file: its syntax, its top-level statements, and the names and paths that they use."""
