"""Adds and removes a file's imports and exports in its own style, and cures findings by that alone."""
