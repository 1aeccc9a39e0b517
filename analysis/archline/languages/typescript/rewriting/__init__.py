"""Moves code in TypeScript and JavaScript."""
