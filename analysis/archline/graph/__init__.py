"""The values that every other package speaks in, and graph files."""
