"""Finds what a name refers to, for the languages that look names up in packages.

A language's scanner writes a file down as `summary.py` describes, and its `Dialect` says the rest.
"""
