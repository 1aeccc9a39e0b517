"""Checks the rules that a team declares. Each type of rule has a module of its name."""
