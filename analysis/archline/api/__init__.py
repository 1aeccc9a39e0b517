"""Owns a workspace and its reference, for both the command and the server."""
