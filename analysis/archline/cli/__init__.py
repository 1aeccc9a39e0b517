"""The `archline` command."""
