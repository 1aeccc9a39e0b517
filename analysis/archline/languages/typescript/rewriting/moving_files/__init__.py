"""Moves files and folders. Start at `file_moves`."""
