"""Go: its packages, modules and build constraints."""
