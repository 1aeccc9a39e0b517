"""Judges the edits of a coding agent, one after another. See docs/agents.md."""
