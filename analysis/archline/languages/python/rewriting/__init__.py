"""Moves Python code, and rewrites what refers to it."""
