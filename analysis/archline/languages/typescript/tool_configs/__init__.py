"""Reads the aliases in the settings of bundlers, frameworks and Deno. No settings file is ever run."""
