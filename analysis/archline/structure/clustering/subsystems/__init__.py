"""The subsystems that a maintainer would draw."""
