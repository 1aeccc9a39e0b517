"""Reads Python code: its syntax, its names, where they come from, and who uses them."""
