"""Turns dependencies, their order and the settings into findings."""
