"""Finds and reads files, and keeps their dependencies current."""
